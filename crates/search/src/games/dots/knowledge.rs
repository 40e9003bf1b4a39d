//! Dots-and-Boxes for the agents.

use torneio_rules::bits::Bits;
use torneio_rules::dots::{Dots, Position};
use torneio_rules::spec::Options;
use torneio_rules::{Dice, Game, GameState, History, InputError, Move, Outcome, Step, Trace};

use super::coins::{Board, MoveKind};
use super::perfect::Endgames;
use super::rollout::Rollouts;
use crate::{Facts, Family, Knowledge, Purpose, Recent, Weighted};

/// Evaluates by the score after all captures, merges equivalent moves, plays rollouts as a
/// careful beginner would, and knows the endgame exactly.
#[derive(Clone, Debug)]
pub struct DotsKnowledge<B> {
    board: Board<B>,
    /// The chain analyzer, if it is switched on.
    endgames: Option<Endgames<B>>,
    /// Plays rollouts and finishes evaluations, if it is switched on.
    sensible: Option<Rollouts>,
}

impl<B: Bits> DotsKnowledge<B> {
    /// The knowledge of one board.
    pub fn new(game: &Dots<B>) -> Self {
        DotsKnowledge { board: Board::new(game.lattice()), endgames: None, sensible: None }
    }
}

/// The outcome when the mover is to gain `net` more boxes than the opponent.
fn outcome_with<B: Bits>(game: &Dots<B>, position: &Position<B>, net: i32) -> Outcome {
    Outcome::by_lead(game.mover(position), position.lead() + net)
}

impl<B: Bits> Knowledge<Dots<B>> for DotsKnowledge<B> {
    fn defaults(&self, _: &Dots<B>, family: Family) -> &'static str {
        match family {
            Family::Mcts => {
                "c=0.022,rave=true,rave_visits=1060,priors=true,bias=0.37,exact=true,\
                 exact_moves=38"
            }
            Family::AlphaBeta => "priors=true,exact_moves=38,sensible=false",
        }
    }

    fn moves_left(&self, _: &Dots<B>, position: &Position<B>) -> Option<u32> {
        Some(position.free().count())
    }

    /// The [sufficient steps](Facts::sufficient_steps). A line weighs less the more boxes it gives
    /// away.
    #[inline]
    fn policy(
        &mut self,
        _: &Dots<B>,
        position: &Position<B>,
        _: Recent,
        steps: &mut Vec<Weighted>,
    ) {
        let (free, coins) = (position.free(), self.board.coins(position.free()));
        self.board.candidate_lines(&coins, free, |line, kind| {
            let weight = if let MoveKind::Give(given) = kind { 0.5 / given as f32 } else { 1.0 };
            steps.push((Step(line as u16), weight));
        });
    }

    #[inline]
    fn rollout(
        &mut self,
        game: &Dots<B>,
        position: Position<B>,
        _: Option<Step>,
        history: &mut History,
        dice: &mut Dice,
        mut trace: Option<&mut Trace>,
    ) -> Outcome {
        let Some(sensible) = &mut self.sensible else {
            return game.rollout(position, history, dice, trace);
        };
        let mut seat = game.mover(&position);
        let net = sensible.play_out(game, &self.board, position.free(), |safe| {
            let line = safe.pick(dice);
            trace.iter_mut().for_each(|trace| trace.mark(seat, Step(line as u16)));
            seat = seat.other();
            Some(line)
        });
        outcome_with(game, &position, net)
    }

    fn read_options(
        &mut self,
        _: &Dots<B>,
        options: &mut Options,
        Purpose { plain, .. }: Purpose,
    ) -> Result<(), InputError> {
        let on =
            options.value("chains", !plain, "Value and play endgames by the chain analyzer")?;
        self.endgames = on.then(|| Endgames::new(self.board.clone()));
        let help = "In rollouts and evaluations take boxes, avoid third sides and keep control";
        self.sensible = options.value("sensible", !plain, help)?.then(Rollouts::new);
        Ok(())
    }

    #[inline]
    fn evaluate(&mut self, game: &Dots<B>, position: &Position<B>) -> i32 {
        let (board, free) = (&self.board, position.free());
        let taken = match &mut self.sensible {
            Some(sensible) => sensible.play_out(game, board, free, |_| None),
            None => board.take_all(free).1,
        };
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

    #[inline]
    fn facts(&mut self) -> &mut impl Facts<Dots<B>> {
        self
    }
}

impl<B: Bits> Facts<Dots<B>> for DotsKnowledge<B> {
    #[inline]
    fn outcome(&mut self, game: &Dots<B>, position: &Position<B>) -> Option<Outcome> {
        Some(outcome_with(game, position, self.endgames.as_mut()?.formula(position.free())?))
    }

    fn best_move(&mut self, state: &GameState<Dots<B>>) -> Option<(Move, Outcome)> {
        let (game, position) = (state.game(), state.position());
        let (line, net) = self.endgames.as_mut()?.best_line(position.free())?;
        Some((Step(line as u16).into(), outcome_with(game, position, net)))
    }

    /// The lines that the solver tries: those that the capture rules leave, and only one line of
    /// each chain and of each pair of twins.
    fn sufficient_steps(
        &mut self,
        _: &Dots<B>,
        position: &Position<B>,
        mut visit: impl FnMut(Step),
    ) {
        let (free, coins) = (position.free(), self.board.coins(position.free()));
        self.board.candidate_lines(&coins, free, |line, _| visit(Step(line as u16)));
    }

    #[inline]
    fn vouches_for_step_lists(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::Size;
    use torneio_rules::dots::Lattice;

    use super::*;

    /// Every position of a board, against the values that trying every line gives.
    #[test]
    fn the_policy_keeps_a_best_line_and_rollouts_of_chains_are_exact() {
        let game = Dots::<u64>::new(Lattice { size: Size::new(3, 2) }).unwrap();
        let (mut knowledge, mut sensible) = (DotsKnowledge::new(&game), Rollouts::new());
        let (lines, mut values) = (game.lattice().lines(), vec![0]);
        for free in 1..1u64 << lines {
            let worth = |line: u32| {
                let (next, boxes) = (free ^ 1 << line, game.boxes_beside(line));
                let taken = boxes.iter().filter(|&&sides| sides != 0 && sides & next == 0).count();
                if taken > 0 {
                    taken as i32 + values[next as usize]
                } else {
                    -values[next as usize]
                }
            };
            let best = free.members().map(worth).max();
            let (mut position, mut steps) = (game.start(), Vec::new());
            for line in (game.start().free() ^ free).members() {
                game.play(&mut position, Step(line as u16), &mut History::default());
            }
            knowledge.policy(&game, &position, [None; 2], &mut steps);
            assert_eq!(steps.iter().map(|(step, _)| worth(step.0.into())).max(), best, "{free:b}");
            if knowledge.board.coins(free).joints == 0 {
                assert_eq!(Some(sensible.play_out(&game, &knowledge.board, free, |_| None)), best);
            }
            values.extend(best);
        }
    }
}
