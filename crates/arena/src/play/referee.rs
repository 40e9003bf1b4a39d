//! Seats the agents of a fixture, and says how their game ended.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use torneio_rules::{Key, Seat};
use torneio_search::{Fault, Loaded, Random, Recipe};

use super::Workers;
use super::agent_cache::AgentCache;
use super::bout::{Bout, Halt};
use super::resignation::Resignation;
use crate::design::Fixture;
use crate::experiment::Plan;
use crate::results::{Finished, Played};
use crate::{Error, Result, sources};

/// Plays one thread's games.
pub(crate) struct Referee<'a> {
    plan: &'a Plan,
    agents: AgentCache,
    workers: &'a Workers<'a>,
}

impl<'a> Referee<'a> {
    pub fn new(plan: &'a Plan, workers: &'a Workers) -> Referee<'a> {
        Referee { plan, agents: AgentCache::default(), workers }
    }

    /// The finished game, or `None` if the stop flag cut it short.
    pub fn play(&mut self, fixture: Fixture) -> Result<Option<Played>> {
        self.play_between(&self.plan.games[fixture.game].agents, fixture)
    }

    /// Plays with `recipes` in place of the plan's. A referee keeps its agents from game to game,
    /// so other recipes need another referee.
    pub fn play_between(
        &mut self,
        recipes: &[Loaded<Recipe>],
        fixture: Fixture,
    ) -> Result<Option<Played>> {
        let is_trivial = fixture.seats.iter().all(|&agent| recipes[agent].item.is_trivial());
        while let Some(mut bout) = self.open(recipes, fixture)? {
            let halt = match is_trivial && !bout.is_recorded() {
                true => bout.advance_untimed(),
                false => bout.advance(Instant::now),
            };
            if let Some(played) = self.close(bout, halt)? {
                return Ok(Some(played));
            }
        }
        Ok(None)
    }

    /// Gets the fixture's agents ready, which gives their warnings, and plays nothing.
    pub(super) fn rehearse(&mut self, fixture: Fixture) -> Result<()> {
        let bout = self.open(&self.plan.games[fixture.game].agents, fixture)?;
        bout.map(|bout| self.close(bout, Halt::Void)).transpose().map(drop)
    }

    /// The game after its opening, with both agents ready, unless the stop flag is set.
    pub(super) fn open(
        &mut self,
        recipes: &[Loaded<Recipe>],
        fixture: Fixture,
    ) -> Result<Option<Bout<'a>>> {
        while !self.workers.stop.load(Relaxed) {
            let mut bout = self.seat(recipes, fixture)?;
            if self.prepare(&mut bout)? {
                return Ok(Some(bout));
            }
            self.close(bout, Halt::Void)?;
        }
        Ok(None)
    }

    fn seat(&mut self, recipes: &[Loaded<Recipe>], fixture: Fixture) -> Result<Bout<'a>> {
        let design = self.plan.schedule.design();
        let next = fixture.opening + design.shard.map_or(1, |shard| shard.1);
        let line = self.plan.games[fixture.game].openings.get(fixture.opening, next);
        let is_program = |agent: usize| sources::is_program(&recipes[agent].spec);
        Ok(Bout {
            fixture,
            line: line.map_err(|error| error.at(&design.games[fixture.game].label.name))?,
            streams: self.streams(fixture),
            clocks: fixture.seats.map(|agent| recipes[agent].item.clock()),
            agents: self.agents.take(recipes, fixture),
            costs: Default::default(),
            fault: None,
            warnings: Vec::new(),
            figures: design.figures.then(String::new),
            targets: self.plan.keeps_targets.then(Vec::new),
            resignation: self.plan.resign.and_then(|it| Resignation::new(it, fixture.opening)),
            keeps_lines: fixture.seats.map(|agent| design.figures && is_program(agent)),
            is_gathered: [false; 2],
            workers: self.workers,
            depends_on_time: (fixture.seats.iter())
                .any(|&agent| recipes[agent].item.is_timed() || is_program(agent)),
        })
    }

    /// Gets both agents ready. It gives false if that was stopped, or spoilt by a pause of the whole
    /// process.
    fn prepare(&self, bout: &mut Bout) -> Result<bool> {
        let Workers { stop, pauses, control, .. } = self.workers;
        for seat in Seat::BOTH {
            let began = bout.depends_on_time.then(Instant::now);
            let ready = bout.prepare(seat);
            let was_paused =
                |began: Instant| pauses.within(began, began.elapsed()) > Some(Duration::ZERO);
            if stop.load(Relaxed)
                || ready.is_err() && (self.workers.heed_control() || began.is_some_and(was_paused))
            {
                return Ok(false);
            }
            ready.map_err(|fault| self.unfit(bout.fixture, seat, &fault))?;
        }
        bout.gather_warnings();
        control.warn(&bout.warnings);
        Ok(true)
    }

    /// Takes the agents back. It gives the game if that has come to its end.
    pub(super) fn close(&mut self, mut bout: Bout, halt: Halt) -> Result<Option<Played>> {
        bout.gather_warnings();
        let Bout { fixture, line, agents, costs, fault, warnings, figures, targets, .. } = bout;
        self.agents.give_back(fixture, agents);
        let Halt::Ended(outcome, ending) = halt else { return Ok(None) };
        let fatal = fault.as_ref().filter(|fault| fault.is_fatal);
        if let Some((fault, seat)) = fatal.zip(line.state().to_move()) {
            // An agent may fail because the run is being stopped.
            let is_stopped = self.workers.heed_control();
            return if is_stopped { Ok(None) } else { Err(self.unfit(fixture, seat, fault)) };
        }
        let (position, moves) = line.into_notation();
        Ok(Some(Played {
            game: Finished { fixture, outcome, ending, costs },
            position,
            moves,
            figures: figures.unwrap_or_default(),
            fault: fault.map(Box::new),
            warnings,
            targets: targets.unwrap_or_default(),
        }))
    }

    fn unfit(&self, fixture: Fixture, seat: Seat, fault: &Fault) -> Error {
        let design = self.plan.schedule.design();
        let (agent, game) = (&design.agents[fixture.seats[seat]], &design.games[fixture.game]);
        Error::Agent(format!("agent `{}` in {}: {fault}", agent.name, game.label.name))
    }

    /// Each seat's random numbers. They follow from names, never from places in the plan, so a game
    /// is the same whatever else the experiment holds.
    fn streams(&self, Fixture { game, opening, seats, .. }: Fixture) -> [Random; 2] {
        let design = self.plan.schedule.design();
        let [first, second] = seats.map(|agent| &design.agents[agent].name);
        let game = Key::stable(&(&self.plan.games[game].rules.spec.short, opening, first, second));
        Seat::BOTH.map(|seat| Random::new(design.seed, Key::stable(&(game, seat.name()))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Ending;
    use crate::{Control, Experiment};
    use torneio_rules::{Outcome, State};
    use torneio_search::{Agent, Decision, Registry, Turn};

    /// Plays on the cell that was taken last.
    struct Echo;

    impl Agent for Echo {
        fn choose(&mut self, state: &dyn State, _: Turn) -> Decision {
            Decision::new(*state.moves().last().unwrap())
        }
    }

    fn echo_against_random(index: u64, stop: bool) -> Option<Played> {
        let registry = Registry::standard().with_agent("echo", "", |_, _| Ok(Recipe::new(|| Echo)));
        let (experiment, control) =
            (Experiment::of_match("hex:swap=none", &["echo", "random"]), Control::silent());
        let plan = experiment.unwrap().plan(&registry, &control).unwrap();
        let workers = Workers::new(1, &control).unwrap();
        workers.stop.store(stop, Relaxed);
        Referee::new(&plan, &workers).play(plan.schedule.get(index).unwrap()).unwrap()
    }

    #[test]
    fn an_illegal_move_loses_from_either_seat() {
        for (index, winner) in [(0, Seat::Second), (1, Seat::First)] {
            let played = echo_against_random(index, false).unwrap();
            assert_eq!(
                (played.game.outcome, played.game.ending),
                (Outcome::Win(winner), Ending::Illegal)
            );
            // The seat that is to move after the recorded moves is the one that lost.
            assert_eq!(played.moves.split(' ').count() % 2, index as usize);
            assert!(played.game.chosen_moves() <= 1);
        }
    }

    #[test]
    fn a_stopped_game_has_no_result() {
        assert!(echo_against_random(0, true).is_none());
    }
}
