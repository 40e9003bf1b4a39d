//! The order in which the solver tries the moves of a position that is too large for an endgame.
//!
//! The network of proofs chooses far better than the weighted sum of counts, but takes five times as
//! long. So it sees only the moves that the sum puts first, and none where every move is likely to fail.

use std::cmp::Reverse;

use torneio_rules::amazons::{arrow, ends};
use torneio_rules::bits::Grid;

use super::field::Field;
use super::lookahead::Lookahead;
use super::ordering::MoveOrdering;
use super::proofs::Predictor;
use super::safe_moves::{ToMove, plods_to_win};
use crate::network::doubt;
use crate::solve::Candidate;

/// The priority of a move that wins by plodding, and of one that the network has not seen.
const WINS: i32 = 100_000;
const UNSEEN: i32 = -100_000;

/// A position's moves are not put in order if the network's log-odds of winning, and its output for
/// the size of the proof, are below these. In a larger proof, the hardest reply should come first.
const HOPELESS: f32 = -2.0;
const SMALL_PROOF: f32 = 4.5;

/// About the most positions that one lookahead evaluates. It cannot be interrupted.
const LONGEST_LOOKAHEAD: usize = 300_000;

/// The moves that the network sees with 12 empty squares. They double with every two more.
const SEEN: usize = 12;

/// How much a move's chance of winning counts against the size of its proof.
const CAUTION: f32 = 2.5;

/// A whole move.
#[derive(Clone, Copy, Debug)]
struct Choice<B> {
    /// The place of its slide among the candidates.
    slide: usize,
    /// The field that it leaves.
    next: Field<B>,
    /// Its priority if it were sure to win, in hundredths of a natural logarithm.
    ease: i32,
    /// That it loses, in hundredths.
    log_odds: i32,
}

impl<B> Choice<B> {
    fn priority(&self) -> i32 {
        self.ease - (100.0 * CAUTION * doubt(self.log_odds as f32 / 100.0)) as i32
    }
}

#[derive(Clone, Debug)]
pub(super) struct Guide<B> {
    pub predictor: Predictor,
    ordering: MoveOrdering,
    lookahead: Lookahead<B>,
    /// For each number of live empty squares, the moves that the network saw in the last such position.
    /// A search asks about a position's slides before its arrows, so these order the arrows too.
    choices: Vec<Vec<Choice<B>>>,
}

impl<B: Grid> Guide<B> {
    pub fn new(predictor: Predictor, ordering: MoveOrdering) -> Self {
        Guide { predictor, ordering, lookahead: Lookahead::default(), choices: Vec::new() }
    }

    /// Gives each slide of a live field the priority of its best arrow.
    pub fn rank_slides(&mut self, field: Field<B>, slides: &mut [Candidate], may_look_ahead: bool) {
        let squares = field.empty.count() as usize;
        self.choices.resize_with(self.choices.len().max(squares + 1), Vec::new);
        let choices = &mut self.choices[squares];
        choices.clear();
        for (slide, candidate) in slides.iter_mut().enumerate() {
            let [from, to] = ends(candidate.step);
            let slid = field.after_slide(from, to);
            for next in B::queen_reach(to, slid.empty).members().map(|it| slid.after_arrow(it)) {
                if plods_to_win(next, ToMove::Other) {
                    choices.clear();
                    return candidate.priority = WINS;
                }
                choices.push(Choice { slide, next, ease: 0, log_odds: 0 });
            }
        }
        let [log_odds, size_if_lost, size_if_won] = self.predictor.of_field(field);
        if log_odds < HOPELESS && size_if_lost < SMALL_PROOF {
            return choices.clear();
        }

        choices.iter_mut().for_each(|it| it.ease = self.ordering.priority(it.next) / 2);
        choices.sort_unstable_by_key(|it| Reverse(it.ease));
        choices.iter().rev().for_each(|it| slides[it.slide].priority = UNSEEN + it.ease);
        let moves = choices.len().max(1);
        choices.truncate(SEEN << (squares.saturating_sub(12) / 2).min(10));
        for choice in choices.iter_mut() {
            let [log_odds, size_if_lost, _] = self.predictor.of_field(choice.next.turned());
            choice.ease -= (200.0 * size_if_lost) as i32;
            choice.log_odds = (100.0 * log_odds) as i32;
        }
        if may_look_ahead {
            // The network's sizes fall short of the real ones, and the more so the larger they are.
            let expansions =
                ((libm::expf(2.5 * size_if_won) / 100.0) as usize).min(LONGEST_LOOKAHEAD / moves);
            look_ahead(&mut self.lookahead, &self.predictor, choices, expansions);
        }
        for choice in choices {
            slides[choice.slide].priority = slides[choice.slide].priority.max(choice.priority());
        }
    }

    /// Lists the arrows of the amazon that has just slid to `archer`, in a live field.
    pub fn list_arrows(&self, field: Field<B>, archer: u32, arrows: &mut Vec<Candidate>) {
        let seen = self.choices.get(field.empty.count() as usize).map_or(&[][..], |it| it);
        arrows.extend(B::queen_reach(archer, field.empty).members().map(|target| {
            let choice = seen.iter().find(|it| it.next == field.after_arrow(target));
            Candidate { step: arrow(target), priority: choice.map_or(UNSEEN, Choice::priority) }
        }));
    }
}

/// Improves the log-odds of the choices, spending each expansion on the one that then looks best.
fn look_ahead<B: Grid>(
    tree: &mut Lookahead<B>,
    predictor: &Predictor,
    choices: &mut [Choice<B>],
    expansions: usize,
) {
    tree.begin(choices.iter().map(|it| (it.next.turned(), it.log_odds)));
    for _ in 0..expansions {
        match choices.iter_mut().enumerate().max_by_key(|(_, it)| it.priority()) {
            Some((node, best)) if tree.deepen(node, predictor) => {
                best.log_odds = tree.log_odds(node)
            }
            _ => return,
        }
    }
}
