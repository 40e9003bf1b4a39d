//! What the solver knows about Pawns.
//!
//! The module `rulings` says why each rule is true, and `shape` why positions may share a key.

use arrayvec::ArrayVec;
use torneio_rules::bits::Bits;
use torneio_rules::pawns::{Pawns, Position};
use torneio_rules::{Game, Key, Seat, Step};

use super::board::Board;
use super::network::Evaluator;
use super::rulings::ruling;
use super::shape;
use crate::network::Weights;
use crate::solve::{Candidate, Method, Outlook, Rule, Ruling, Style, Theory, Verdict};

/// A square is the target of one push or of two captures at most.
const MOST_STEPS: usize = 128;

/// Races, breakthroughs and spare moves; symmetry; and a learned order of steps.
#[derive(Clone, Default)]
pub struct PawnsTheory {
    /// One for each mover, because a search's next position for a mover is mostly like its last.
    evaluators: [Evaluator; 2],
}

impl PawnsTheory {
    /// A theory that orders steps by these weights in place of the built-in ones.
    pub fn with_weights(weights: &Weights) -> PawnsTheory {
        let evaluator = Evaluator::new(weights);
        PawnsTheory { evaluators: [evaluator.clone(), evaluator] }
    }
}

/// The rules' name for a step to `target` on the mover's [`Board`].
#[inline]
fn step(game: &Pawns, mover: Seat, kind: usize, target: u32) -> Step {
    let flipped = (target ^ 56) - (64 - 8 * game.size().height);
    Step((kind as u16) << 6 | [target, flipped][mover] as u16)
}

impl Theory<Pawns> for PawnsTheory {
    const PRUNING: Rule = "forced-move";

    fn style(&self) -> Style {
        // A little history makes like positions get like answers, whose proofs then overlap.
        Style { method: Method::AlphaBeta, history: 200, ..Style::PLAIN }
    }

    #[inline]
    fn key(&mut self, game: &Pawns, position: &Position) -> Key {
        shape::key(&Board::of(game, position))
    }

    #[inline]
    fn judge(&mut self, game: &Pawns, position: &Position, _need: i32) -> Verdict {
        ruling(&Board::of(game, position))
            .map_or(Verdict::Open(Outlook::BLANK), |(wins, rule)| Verdict::by(rule, wins))
    }

    fn candidates(
        &mut self,
        game: &Pawns,
        position: &Position,
        _need: i32,
        candidates: &mut Vec<Candidate>,
    ) -> Option<Ruling> {
        let (board, mover) = (Board::of(game, position), game.mover(position));
        let mut open = ArrayVec::<_, MOST_STEPS>::new();
        for (kind, targets) in board.targets().into_iter().enumerate() {
            for target in targets.members() {
                let (step, next) = (step(game, mover, kind, target), board.after(kind, target));
                let promotes = board.own_goal().has(target);
                match if promotes { Some(true) } else { ruling(&next).map(|(wins, _)| !wins) } {
                    None => open.push((step, next)),
                    Some(false) => {}
                    Some(true) => {
                        candidates.push(Candidate { step, priority: 0 });
                        return None;
                    }
                }
            }
        }
        if open.len() < 2 {
            candidates.extend(open.iter().map(|&(step, _)| Candidate { step, priority: 0 }));
            return None;
        }
        let evaluator = &mut self.evaluators[mover];
        evaluator.set_base(&board.turned());
        for (step, next) in &open {
            let priority = evaluator.priority(next);
            candidates.push(Candidate { step: *step, priority });
        }
        None
    }
}
