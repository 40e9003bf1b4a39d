//! Dots-and-Boxes for the agents.

use torneio_rules::bits::Bits;
use torneio_rules::dots::{Dots, Position};
use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, InputError, Outcome, Step};

use super::coins::Frame;
use super::perfect::Endgames;
use crate::mcts::Tuning;
use crate::{Decision, Knowledge};

/// Evaluates by the score after all captures, tries captures first and third sides last, and
/// knows the endgame exactly.
#[derive(Clone, Debug, Default)]
pub struct DotsKnowledge<B> {
    /// The sides of each box, filled on first use.
    boxes: Vec<B>,
    /// The chain analyzer, if it is switched on.
    endgames: Option<Endgames<B>>,
}

/// The outcome when the mover is to gain `net` more boxes than the opponent.
fn outcome_with<B: Bits>(game: &Dots<B>, position: &Position<B>, net: i32) -> Outcome {
    match (position.lead() + net).signum() {
        0 => Outcome::Draw,
        1 => Outcome::Win(game.mover(position)),
        _ => Outcome::Win(game.mover(position).other()),
    }
}

impl<B: Bits> Knowledge<Dots<B>> for DotsKnowledge<B> {
    fn read_options(
        &mut self,
        game: &Dots<B>,
        options: &mut Options,
        plain: bool,
    ) -> Result<(), InputError> {
        let on =
            options.value("chains", !plain, "Value and play endgames by the chain analyzer")?;
        self.endgames = on.then(|| Endgames::new(Frame::new(game.lattice())));
        Ok(())
    }

    #[inline]
    fn outcome(&mut self, game: &Dots<B>, position: &Position<B>) -> Option<Outcome> {
        Some(outcome_with(game, position, self.endgames.as_mut()?.formula(position.free())?))
    }

    fn decide(&mut self, state: &GameState<Dots<B>>) -> Option<Decision> {
        let (game, position) = (state.game(), state.position());
        let (line, net) = self.endgames.as_mut()?.best_line(position.free())?;
        let (mut decision, outcome) =
            (Decision::new(Step(line as u16).into()), outcome_with(game, position, net));
        (decision.value, decision.proven) =
            (Some(outcome.sign(game.mover(position)).into()), Some(outcome));
        Some(decision)
    }

    #[inline]
    fn evaluate(&mut self, game: &Dots<B>, position: &Position<B>) -> i32 {
        if self.boxes.is_empty() {
            let lattice = game.lattice();
            self.boxes.extend((0..lattice.boxes()).map(|number| B::of(lattice.sides(number))));
        }
        let mut free = position.free();
        let is_single = |sides: B| !sides.without_lowest().any();
        let mut offered = self.boxes.iter().fold(B::EMPTY, |offered, &sides| {
            offered | if is_single(sides & free) { sides & free } else { B::EMPTY }
        });
        let mut taken = 0;
        while offered.any() {
            let line = offered.lowest();
            free ^= B::bit(line);
            for sides in game.boxes_beside(line).into_iter().filter(|sides| sides.any()) {
                taken += i32::from(!(sides & free).any());
                offered |= if is_single(sides & free) { sides } else { B::EMPTY };
            }
            offered &= free;
        }
        200 * (position.lead() + taken)
    }

    #[inline]
    fn priority(&self, game: &Dots<B>, position: &Position<B>, Step(line): Step) -> i8 {
        match game.boxes_beside(line.into()).map(|sides| (sides & position.free()).count()) {
            [1, _] | [_, 1] => 1,
            [2, _] | [_, 2] => -1,
            _ => 0,
        }
    }

    fn mcts_tuning(&self) -> Tuning {
        Tuning { exploration: 0.1, rave: true, rave_visits: 1000, expand_visits: 1 }
    }
}
