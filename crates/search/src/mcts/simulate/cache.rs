//! A network's recent answers, so that it need not see again a position that another order of moves
//! has reached. The tree stays a tree: only the time of the evaluation is saved.

use std::collections::HashMap;
use std::ops::Range;

use torneio_rules::Key;

/// One thread's answers. They are kept in two halves, and the older is dropped whenever a move begins
/// or the newer is full.
#[derive(Debug)]
pub(super) struct Cache {
    newer: Half,
    older: Half,
    /// The bytes at which a half is full.
    room: usize,
}

#[derive(Debug, Default)]
struct Half {
    /// Each position's value, and where its steps' logits lie.
    answers: HashMap<Key, (f32, Range<u32>)>,
    logits: Vec<f32>,
}

impl Cache {
    /// It holds about so many bytes at most, which must be under 4 GiB.
    pub fn new(bytes: u64) -> Cache {
        Cache { newer: Half::default(), older: Half::default(), room: (bytes / 2) as usize }
    }

    /// The logit of each of a position's steps, and its value.
    pub fn find(&self, key: Key) -> Option<(&[f32], f32)> {
        [&self.newer, &self.older].into_iter().find_map(|half| {
            let (value, place) = half.answers.get(&key)?;
            Some((&half.logits[place.start as usize..place.end as usize], *value))
        })
    }

    pub fn keep(&mut self, key: Key, logits: impl IntoIterator<Item = f32>, value: f32) {
        /// An entry of the map, and the free space that goes with it.
        const ENTRY: usize = 64;
        if ENTRY * self.newer.answers.len() + size_of_val(&self.newer.logits[..]) >= self.room {
            self.age();
        }
        let start = self.newer.logits.len() as u32;
        self.newer.logits.extend(logits);
        self.newer.answers.insert(key, (value, start..self.newer.logits.len() as u32));
    }

    /// Drops the older half, and begins a new one.
    pub fn age(&mut self) {
        std::mem::swap(&mut self.newer, &mut self.older);
        self.newer.answers.clear();
        self.newer.logits.clear();
    }

    pub fn clear(&mut self) {
        self.age();
        self.age();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_the_latest_answers_within_its_memory() {
        let mut cache = Cache::new(2 * 10 * (64 + 8));
        for number in 0..95u8 {
            cache.keep(Key(number.into()), [number.into(), -1.0], number.into());
        }
        for number in 0..95u8 {
            let (logits, value) = ([f32::from(number), -1.0], f32::from(number));
            assert_eq!(
                cache.find(Key(number.into())),
                (number >= 80).then_some((&logits[..], value))
            );
        }
        cache.clear();
        assert_eq!(cache.find(Key(94)), None);
    }
}
