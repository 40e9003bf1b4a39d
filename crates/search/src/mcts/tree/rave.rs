//! RAVE's update, all moves as first: a simulation also counts for each child whose step was played
//! later in it.

use super::{LANES, Tree};
use crate::hardware::kernel::{Avx2, fastest};

/// The steps of a node's `len` children, and their RAVE counts. The slices are padded to whole
/// groups of eight.
struct Children<'a> {
    len: usize,
    steps: &'a [u16],
    visits: &'a mut [i32],
    rewards: &'a mut [i32],
}

impl Tree {
    /// Adds a RAVE visit worth `reward` to each child of `parent` whose step is a bit of `played`.
    #[inline]
    pub fn credit(&mut self, parent: usize, played: &[u64], reward: i32) {
        let range = self.nodes[parent].children();
        let padded = range.start..range.start + range.len().next_multiple_of(LANES);
        let children = Children {
            len: range.len(),
            steps: &self.rave_step[padded.clone()],
            visits: &mut self.rave_visits[padded.clone()],
            rewards: &mut self.rave_reward[padded],
        };
        fastest(
            #[inline(always)]
            |avx2| children.credit(avx2, played, reward),
        );
    }
}

impl Children<'_> {
    #[inline(always)]
    fn credit(self, avx2: Option<Avx2>, played: &[u64], reward: i32) {
        match avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: an `Avx2` exists only once AVX2 has been detected.
            Some(_) if played.len() <= 4 => unsafe { self.credit_by_eights(played, reward) },
            _ => {
                let counts = self.visits.iter_mut().zip(self.rewards);
                for (&step, (visits, total)) in self.steps[..self.len].iter().zip(counts) {
                    let is_played = (played[usize::from(step / 64)] >> (step % 64)) as i32 & 1;
                    *visits += is_played;
                    *total += is_played * reward;
                }
            }
        }
    }

    /// Updates eight children at a time. A set of up to 256 steps fits in one register, in which
    /// each lane looks up the bit of its own step.
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[inline]
    fn credit_by_eights(self, played: &[u64], reward: i32) {
        use std::arch::x86_64::*;

        use bytemuck::cast;
        let word = |index: usize| played.get(index).map_or(0, |&word| word as i64);
        let played = _mm256_setr_epi64x(word(0), word(1), word(2), word(3));
        let (end, reward) = (_mm256_set1_epi32(self.len as i32), _mm256_set1_epi32(reward));
        let mut index = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
        let counts =
            self.visits.as_chunks_mut::<8>().0.iter_mut().zip(self.rewards.as_chunks_mut::<8>().0);
        for (&steps, (visits, rewards)) in self.steps.as_chunks::<8>().0.iter().zip(counts) {
            let steps = _mm256_cvtepu16_epi32(cast(steps));
            let words = _mm256_permutevar8x32_epi32(played, _mm256_srli_epi32::<5>(steps));
            // The step's bit is shifted to the top of its lane, and an arithmetic shift then turns
            // it into a mask.
            let tops = _mm256_sllv_epi32(words, _mm256_andnot_si256(steps, _mm256_set1_epi32(31)));
            let hits =
                _mm256_and_si256(_mm256_srai_epi32::<31>(tops), _mm256_cmpgt_epi32(end, index));
            *visits = cast(_mm256_sub_epi32(cast(*visits), hits));
            *rewards = cast(_mm256_add_epi32(cast(*rewards), _mm256_and_si256(hits, reward)));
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
            let steps = [(); 128].map(|()| dice.below(64 * played.len() as u32) as u16);
            let [quick, plain] = [fastest(|avx2| avx2), None].map(|avx2| {
                let (mut visits, mut rewards) = ([7; 128], [9; 128]);
                let children =
                    Children { len, steps: &steps, visits: &mut visits, rewards: &mut rewards };
                children.credit(avx2, &played, len as i32 % 3);
                (visits, rewards)
            });
            assert_eq!(quick, plain);
        }
    }
}
