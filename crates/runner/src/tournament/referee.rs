//! Plays one game between two agents, and says how it ended.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Fixture;
use super::line::Line;
use super::roster::Roster;
use crate::experiment::Plan;
use crate::rules::{InputError, Key, Outcome, Seat};
use crate::search::{Agent, Random, Turn};

/// A finished game.
pub(crate) struct Played {
    pub fixture: Fixture,
    pub outcome: Outcome,
    pub ending: Ending,
    /// From the start, joined by spaces. An illegal move is not among them.
    pub moves: String,
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// By the rules.
    Normal,
    /// The loser chose a move that the rules do not allow.
    Illegal,
}

impl Ending {
    pub fn name(self) -> &'static str {
        match self {
            Ending::Normal => "normal",
            Ending::Illegal => "illegal",
        }
    }
}

/// Plays one thread's games.
pub(super) struct Referee<'a> {
    plan: &'a Plan,
    roster: Roster,
    stop: &'a AtomicBool,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, stop: &'a AtomicBool) -> Referee<'a> {
        Referee { plan, roster: Roster::default(), stop }
    }

    /// The finished game, or `None` if the stop flag cut it short.
    pub fn play(&mut self, fixture: Fixture) -> Result<Option<Played>, InputError> {
        let arena = &self.plan.games[fixture.game];
        let mut line =
            arena.openings.get(fixture.opening).map_err(|error| error.at(&arena.name))?;
        let streams = self.streams(fixture);
        let agents = self.roster.seat(arena, fixture);
        Ok(finish(&mut line, agents, streams, self.stop).map(|(outcome, ending)| Played {
            fixture,
            outcome,
            ending,
            moves: line.into_notation(),
        }))
    }

    /// Each seat's random numbers. They follow from names, never from places in the plan, so a game
    /// is the same whatever else the experiment holds.
    fn streams(&self, Fixture { game, opening, seats, .. }: Fixture) -> [Random; 2] {
        let [first, second] = seats.map(|agent| &self.plan.agents[agent]);
        let game = Key::of(&(&self.plan.games[game].rules.spec.short, opening, first, second));
        Seat::BOTH.map(|seat| Random::new(self.plan.seed, Key::of(&(game, seat.name()))))
    }
}

fn finish(
    line: &mut Line,
    mut agents: [&mut dyn Agent; 2],
    mut streams: [Random; 2],
    stop: &AtomicBool,
) -> Option<(Outcome, Ending)> {
    while let Some(seat) = line.state().to_move() {
        let mut turn = Turn::new(&mut streams[seat]);
        turn.stop = stop;
        let chosen = agents[seat].choose(line.state(), turn).best;
        // A search that was cut short may have chosen otherwise, even on the game's last move.
        if stop.load(Relaxed) {
            return None;
        }
        if !line.state().is_legal(chosen) {
            return Some((Outcome::Win(seat.other()), Ending::Illegal));
        }
        line.play(chosen);
    }
    line.state().outcome().map(|outcome| (outcome, Ending::Normal))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::{Entry, Experiment};
    use crate::rules::State;
    use crate::search::{Decision, Recipe, Registry};

    /// Plays on the cell that was taken last.
    struct Echo;

    impl Agent for Echo {
        fn choose(&mut self, state: &dyn State, _: Turn) -> Decision {
            Decision::new(*state.moves().last().unwrap())
        }
    }

    fn echo_against_random(index: u64, stop: bool) -> Option<Played> {
        let registry = Registry::standard().with_agent("echo", "", |_, _| Ok(Recipe::new(|| Echo)));
        let entry = |spec| Entry::new(spec, spec);
        let (games, agents) = (vec![entry("hex:swap=none")], vec![entry("echo"), entry("random")]);
        let experiment = Experiment { games, agents, pairs: 1, opening_plies: 2, seed: 1 };
        let plan = experiment.plan(&registry).unwrap();
        Referee::new(&plan, &AtomicBool::new(stop)).play(plan.schedule.get(index).unwrap()).unwrap()
    }

    #[test]
    fn an_illegal_move_loses_from_either_seat() {
        for (index, winner, moves) in [(0, Seat::Second, 2), (1, Seat::First, 3)] {
            let played = echo_against_random(index, false).unwrap();
            assert_eq!((played.outcome, played.ending), (Outcome::Win(winner), Ending::Illegal));
            assert_eq!(played.moves.split(' ').count(), moves);
        }
    }

    #[test]
    fn a_stopped_game_has_no_result() {
        assert!(echo_against_random(0, true).is_none());
    }
}
