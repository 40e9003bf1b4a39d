//! RAVE's update, all moves as first: a simulation also counts for each child whose step was played
//! later in it.
//!
//! The counts are changed by a load and a store, without a locked instruction. So two threads that
//! update one node at the same moment may lose a result, as in Enzenberger and Müller's lock-free
//! search.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::tree::{Column, LANES, Tree};
use crate::hardware::kernel::{Avx2, fastest};
use crate::hardware::shared::AtomicU32;

/// Adds a RAVE visit worth `reward` to each of `children` whose step is a bit of `played`.
#[inline]
pub(super) fn credit(tree: &Tree, children: Range<usize>, played: &[u64], reward: u32) {
    Counts::of(tree, &children).credit(played, reward);
}

/// RAVE results that one thread has gathered for a block of children, and will add to the tree later.
#[derive(Debug, Default)]
pub(super) struct Credits {
    children: Range<usize>,
    visits: Vec<AtomicU32>,
    rewards: Vec<AtomicU32>,
}

impl Credits {
    /// As [`credit`]. Until the next flush, `children` must be those of one node.
    #[inline]
    pub fn credit(&mut self, tree: &Tree, children: Range<usize>, played: &[u64], reward: u32) {
        if self.children.is_empty() {
            let len = self.visits.len().max(children.len().next_multiple_of(LANES));
            self.visits.resize_with(len, AtomicU32::default);
            self.rewards.resize_with(len, AtomicU32::default);
            self.children = children;
        }
        let (visits, rewards) = (&self.visits[..], &self.rewards[..]);
        Counts { visits, rewards, ..Counts::of(tree, &self.children) }.credit(played, reward);
    }

    /// Adds the results to the tree, and forgets them.
    #[inline]
    pub fn flush(&mut self, tree: &Tree) {
        let children = std::mem::take(&mut self.children);
        if children.is_empty() {
            return;
        }
        for (own, column) in
            [(&mut self.visits, Column::RaveVisits), (&mut self.rewards, Column::RaveReward)]
        {
            for (shared, own) in tree.column(column)[children.clone()].iter().zip(own) {
                shared.store(shared.load(Relaxed) + std::mem::take(own.get_mut()), Relaxed);
            }
        }
    }
}

/// The steps of `len` children, and their RAVE counts. The slices are padded to whole groups.
struct Counts<'a> {
    len: usize,
    steps: &'a [AtomicU32],
    visits: &'a [AtomicU32],
    rewards: &'a [AtomicU32],
}

impl<'a> Counts<'a> {
    #[inline(always)]
    fn of(tree: &'a Tree, children: &Range<usize>) -> Counts<'a> {
        let len = children.len();
        let padded = |column| &tree.column(column)[children.start..][..len.next_multiple_of(LANES)];
        let (visits, rewards) = (padded(Column::RaveVisits), padded(Column::RaveReward));
        Counts { len, steps: padded(Column::RaveStep), visits, rewards }
    }

    #[inline]
    fn credit(self, played: &[u64], reward: u32) {
        fastest(
            #[inline(always)]
            |avx2| self.credit_with(avx2, played, reward),
        );
    }

    #[inline(always)]
    fn credit_with(self, avx2: Option<Avx2>, played: &[u64], reward: u32) {
        match avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: an `Avx2` exists only once AVX2 has been detected.
            Some(_) if played.len() <= 4 => unsafe { self.credit_by_eights(played, reward) },
            _ => {
                let counts = self.visits.iter().zip(self.rewards);
                for (step, (visits, total)) in self.steps[..self.len].iter().zip(counts) {
                    let step = step.load(Relaxed);
                    let is_played = (played[step as usize / 64] >> (step % 64)) as u32 & 1;
                    visits.store(visits.load(Relaxed) + is_played, Relaxed);
                    total.store(total.load(Relaxed) + is_played * reward, Relaxed);
                }
            }
        }
    }

    /// Updates eight children at a time. A set of up to 256 steps fits in one register, in which
    /// each lane looks up the bit of its own step.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[inline]
    fn credit_by_eights(self, played: &[u64], reward: u32) {
        use std::arch::x86_64::*;

        use crate::hardware::shared::x86::{load, store};
        let word = |index: usize| played.get(index).map_or(0, |&word| word as i64);
        let played = _mm256_setr_epi64x(word(0), word(1), word(2), word(3));
        let (end, reward) = (_mm256_set1_epi32(self.len as i32), _mm256_set1_epi32(reward as i32));
        let mut index = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        let counts = self.visits.as_chunks::<8>().0.iter().zip(self.rewards.as_chunks::<8>().0);
        for (steps, (visits, rewards)) in self.steps.as_chunks::<8>().0.iter().zip(counts) {
            let steps = load(steps);
            let words = _mm256_permutevar8x32_epi32(played, _mm256_srli_epi32::<5>(steps));
            // The step's bit is shifted to the top of its lane, and an arithmetic shift then turns
            // it into a mask.
            let tops = _mm256_sllv_epi32(words, _mm256_andnot_si256(steps, _mm256_set1_epi32(31)));
            let hits =
                _mm256_and_si256(_mm256_srai_epi32::<31>(tops), _mm256_cmpgt_epi32(end, index));
            let (old_visits, old_rewards) = (load(visits), load(rewards));
            store(visits, _mm256_sub_epi32(old_visits, hits));
            store(rewards, _mm256_add_epi32(old_rewards, _mm256_and_si256(hits, reward)));
            index = _mm256_add_epi32(index, _mm256_set1_epi32(8));
        }
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::Dice;

    use super::*;

    #[test]
    fn groups_are_credited_as_single_children_are() {
        let mut dice = Dice::new(1);
        for len in 0..=128 {
            let played: Vec<u64> = (0..=len % 5).map(|_| dice.word()).collect();
            let steps = [(); 128].map(|()| dice.below(64 * played.len() as u32).into());
            let [quick, plain] = [fastest(|avx2| avx2), None].map(|avx2| {
                let (visits, rewards) = ([7; 128].map(Into::into), [9; 128].map(Into::into));
                let counts = Counts { len, steps: &steps, visits: &visits, rewards: &rewards };
                counts.credit_with(avx2, &played, len as u32 % 3);
                [visits, rewards].map(|counts| counts.map(AtomicU32::into_inner))
            });
            assert_eq!(quick, plain);
        }
    }
}
