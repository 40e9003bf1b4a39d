//! The order in which the solver tries the moves of a position that is too large for an endgame.
//!
//! The network of proofs chooses far better than the weighted sum of counts, but takes five times as
//! long. So it sees only the moves that the sum puts first, and none where every move is likely to fail.

use std::cmp::Reverse;

use torneio_rules::amazons::{arrow, ends};
use torneio_rules::bits::Grid;

use super::field::Field;
use super::ordering::MoveOrdering;
use super::proofs::Predictor;
use super::safe_moves::{ToMove, plods_to_win};
use crate::solve::Candidate;

/// The priority of a move that wins by plodding, and of one that the network has not seen.
const WINS: i32 = 100_000;
const UNSEEN: i32 = -100_000;

/// The log-odds of winning below which a position's moves are not put in order.
const HOPELESS: f32 = -2.0;

/// The moves that the network sees with 12 empty squares. They double with every two more.
const SEEN: usize = 12;

/// How much a move's chance of winning counts against the size of its proof.
const CAUTION: f32 = 3.0;

#[derive(Clone, Debug)]
pub(super) struct Guide<B> {
    pub predictor: Predictor,
    ordering: MoveOrdering,
    /// For each number of live empty squares, whether the last such position was hopeless. A search
    /// asks about a position's slides before its arrows, so this tells the arrows.
    is_hopeless: [bool; 128],
    /// Each move's sum of counts, the place of its slide, and the field that it leaves.
    moves: Vec<(i32, usize, Field<B>)>,
}

impl<B: Grid> Guide<B> {
    pub fn new(predictor: Predictor, ordering: MoveOrdering) -> Self {
        Guide { predictor, ordering, is_hopeless: [false; 128], moves: Vec::new() }
    }

    /// Gives each slide the priority of its best arrow.
    pub fn rank_slides(&mut self, field: Field<B>, slides: &mut [Candidate]) {
        self.moves.clear();
        for (place, slide) in slides.iter_mut().enumerate() {
            let [from, to] = ends(slide.step);
            let slid = field.after_slide(from, to);
            for next in B::queen_reach(to, slid.empty).members().map(|it| slid.after_arrow(it)) {
                if plods_to_win(next, ToMove::Other) {
                    return slide.priority = WINS;
                }
                self.moves.push((0, place, next));
            }
        }
        let squares = field.empty.count() as usize;
        self.is_hopeless[squares] = self.predictor.of_field(field)[0] < HOPELESS;
        if self.is_hopeless[squares] {
            return;
        }
        self.moves.iter_mut().for_each(|(sum, _, next)| *sum = self.ordering.priority(*next));
        self.moves.sort_unstable_by_key(|it| Reverse(it.0));
        slides.iter_mut().for_each(|slide| slide.priority = 2 * UNSEEN);
        let seen = SEEN << (squares.saturating_sub(12) / 2).min(10);
        for (rank, &(sum, place, next)) in self.moves.iter().enumerate() {
            let priority = if rank < seen { self.priority(next, sum) } else { UNSEEN + sum };
            slides[place].priority = slides[place].priority.max(priority);
        }
    }

    /// Lists the arrows of the amazon that has just slid to `archer`.
    pub fn list_arrows(&self, field: Field<B>, archer: u32, arrows: &mut Vec<Candidate>) {
        let (first, is_hopeless) =
            (arrows.len(), self.is_hopeless[field.live().empty.count() as usize]);
        let targets = B::queen_reach(archer, field.empty).members();
        arrows.extend(targets.clone().map(|it| Candidate { step: arrow(it), priority: 0 }));
        if !is_hopeless
            && !targets.clone().any(|it| plods_to_win(field.after_arrow(it), ToMove::Other))
        {
            for (arrow, next) in
                arrows[first..].iter_mut().zip(targets.map(|it| field.after_arrow(it)))
            {
                arrow.priority = self.priority(next, self.ordering.priority(next));
            }
        }
    }

    /// How much its owner should want to leave this field, in hundredths of a natural logarithm.
    fn priority(&self, field: Field<B>, sum: i32) -> i32 {
        let [log_odds, size_if_lost, _] = self.predictor.of_field(field.turned());
        // This is close to minus the logarithm of the chance that the move wins.
        let doubt = 0.5 * (log_odds + (log_odds * log_odds + 2.0).sqrt());
        sum / 2 - (100.0 * (CAUTION * doubt + 2.0 * size_if_lost)) as i32
    }
}
