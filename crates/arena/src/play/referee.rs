//! Plays one game between two agents, and says how it ended.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::{Error, Result};

use super::Workers;
use super::agent_cache::AgentCache;
use super::pauses::Pauses;
use crate::design::Fixture;
use crate::experiment::Plan;
use crate::openings::Line;
use crate::results::{Cost, Ending, Figures, Finished, Played};
use crate::sources;
use torneio_rules::{Key, Outcome, Seat, State};
use torneio_search::{Agent, Clock, Fault, Loaded, Random, Recipe, Turn};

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
        loop {
            let played = self.attempt(recipes, fixture, false)?;
            if played.is_some() || self.workers.stop.load(Relaxed) {
                return Ok(played);
            }
        }
    }

    /// Gets the fixture's agents ready, which gives their warnings, and plays nothing.
    pub(super) fn rehearse(&mut self, fixture: Fixture) -> Result<()> {
        self.attempt(&self.plan.games[fixture.game].agents, fixture, true).map(drop)
    }

    /// Gives `None` if the game was stopped, or spoilt by a pause of the whole process.
    fn attempt(
        &mut self,
        recipes: &[Loaded<Recipe>],
        fixture: Fixture,
        is_rehearsal: bool,
    ) -> Result<Option<Played>> {
        let (planned, Workers { stop, pauses, .. }) =
            (&self.plan.games[fixture.game], self.workers);
        let name = &self.plan.schedule.design().games[fixture.game].label.name;
        let next = fixture.opening + self.plan.schedule.design().shard.map_or(1, |shard| shard.1);
        let mut line =
            planned.openings.get(fixture.opening, next).map_err(|error| error.at(name))?;
        let mut seats = Seats {
            streams: self.streams(fixture),
            clocks: fixture.seats.map(|agent| recipes[agent].item.clock()),
            agents: self.agents.seat(recipes, fixture),
            costs: Default::default(),
            fault: None,
            figures: self.plan.schedule.design().figures.then(String::new),
            keeps_lines: fixture.seats.map(|agent| {
                self.plan.schedule.design().figures && sources::is_program(&recipes[agent].spec)
            }),
            pauses,
            depends_on_time: fixture.seats.iter().any(|&agent| {
                recipes[agent].item.is_timed() || sources::is_program(&recipes[agent].spec)
            }),
        };
        let unfit = |seat: Seat, fault: &Fault| {
            let agent = &self.plan.schedule.design().agents[fixture.seats[seat]].name;
            Error::Agent(format!("agent `{agent}` in {name}: {fault}"))
        };
        for seat in Seat::BOTH {
            let began = seats.depends_on_time.then(Instant::now);
            let ready = seats.prepare(seat, line.state(), stop);
            let was_paused =
                |began: Instant| pauses.within(began, began.elapsed()) > Some(Duration::ZERO);
            if stop.load(Relaxed)
                || ready.is_err()
                    && (self.workers.is_interrupted() || began.is_some_and(was_paused))
            {
                stop.fetch_or(self.workers.is_interrupted(), Relaxed);
                return Ok(None);
            }
            ready.map_err(|fault| unfit(seat, &fault))?;
        }
        let mut warnings = seats.take_warnings();
        self.workers.control.warn(&warnings);
        if is_rehearsal {
            return Ok(None);
        }
        let is_trivial = |agent: usize| recipes[agent].item.is_trivial();
        let end = match fixture.seats.into_iter().all(is_trivial) && seats.figures.is_none() {
            true => seats.finish_untimed(&mut line, stop),
            false => seats.finish(&mut line, stop, Instant::now),
        };
        warnings.extend(seats.take_warnings());
        if let Some((fault, seat)) =
            seats.fault.as_ref().filter(|it| it.is_fatal).zip(line.state().to_move())
        {
            return Err(unfit(seat, fault));
        }

        let (position, moves) = line.into_notation();
        Ok(end.map(|(outcome, ending)| Played {
            game: Finished { fixture, outcome, ending, costs: seats.costs },
            position,
            moves,
            figures: seats.figures.take().unwrap_or_default(),
            fault: seats.fault.take().map(Box::new),
            warnings,
        }))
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

/// Everything that belongs to a seat during one game.
struct Seats<'a> {
    agents: [&'a mut dyn Agent; 2],
    streams: [Random; 2],
    clocks: [Option<Clock>; 2],
    costs: [Cost; 2],
    /// What the loser said, if it resigned or failed.
    fault: Option<Fault>,
    figures: Option<String>,
    /// By seat: whether the figures keep its lines, as they do those of another program.
    keeps_lines: [bool; 2],
    pauses: &'a Pauses,
    /// Whether a pause can change the moves. Other programs are not paused with us, and have
    /// deadlines.
    depends_on_time: bool,
}

impl Drop for Seats<'_> {
    fn drop(&mut self) {
        self.agents.iter_mut().for_each(|agent| agent.end_game());
    }
}

impl Seats<'_> {
    fn prepare(&mut self, seat: Seat, state: &dyn State, stop: &AtomicBool) -> Result<(), Fault> {
        let mut turn = Turn::new(&mut self.streams[seat]);
        turn.stop = stop;
        self.agents[seat].prepare(state, turn)
    }

    fn take_warnings(&mut self) -> Vec<String> {
        self.agents.iter_mut().flat_map(|agent| agent.take_warnings()).collect()
    }

    /// Reading the time costs as much as a trivial agent's move, so a game between two of those is
    /// timed as a whole, and each move gets an equal share.
    fn finish_untimed(&mut self, line: &mut Line, stop: &AtomicBool) -> Option<(Outcome, Ending)> {
        let began = Instant::now();
        let end = self.finish(line, stop, || began);
        let whole = began.elapsed();
        let spent =
            (whole - self.pauses.within(began, whole).unwrap_or_default()).as_nanos() as u64;
        let moves = self.costs[0].moves + self.costs[1].moves;
        self.costs.iter_mut().for_each(|cost| cost.nanoseconds = spent * cost.moves / moves.max(1));
        end
    }

    fn finish(
        &mut self,
        line: &mut Line,
        stop: &AtomicBool,
        now: impl Fn() -> Instant,
    ) -> Option<(Outcome, Ending)> {
        // One reading of the time serves the end of a move and the start of the next. The
        // referee's own work between them, under a microsecond, is cheaper than a second reading.
        let mut last_reading = now();
        while let Some(seat) = line.state().to_move() {
            let mut turn = Turn::new(&mut self.streams[seat]);
            turn.wants_visits = self.figures.is_some();
            (turn.stop, turn.clock) = (stop, self.clocks[seat]);
            turn.other_clock = self.clocks[seat.other()];
            let decision = self.agents[seat].choose(line.state(), turn);
            let began = std::mem::replace(&mut last_reading, now());
            // Under `finish_untimed` the time stands still, and a subtraction is worth saving.
            let mut spent =
                if last_reading == began { Duration::ZERO } else { last_reading - began };
            if let Some(paused) = self.pauses.within(began, spent) {
                if self.depends_on_time && !paused.is_zero() {
                    return None;
                }
                (spent, last_reading) = (spent - paused, now());
            }
            // A search that was cut short may have chosen otherwise, even on the game's last move.
            if stop.load(Relaxed) {
                return None;
            }
            self.costs[seat].add(Cost {
                moves: 1,
                nodes: decision.nodes,
                nanoseconds: spent.as_nanos() as u64,
            });
            if let Some(fault) = decision.fault {
                let ending = fault.kind.into();
                self.fault = Some(fault);
                return Some((Outcome::Win(seat.other()), ending));
            }
            if let Some(clock) = &mut self.clocks[seat] {
                match clock.after(spent) {
                    Some(later) => *clock = later,
                    None => return Some((Outcome::Win(seat.other()), Ending::Time)),
                }
            }
            if !line.state().is_legal(decision.best) {
                return Some((Outcome::Win(seat.other()), Ending::Illegal));
            }
            if let Some(cell) = &mut self.figures {
                Figures::write(cell, line.state(), &decision, spent);
                if self.keeps_lines[seat] {
                    Figures::write_line(cell, line.state(), &decision.line);
                }
                last_reading = now();
            }
            line.play(decision.best);
        }
        line.state().outcome().map(|outcome| (outcome, Ending::Normal))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Control, Experiment};
    use torneio_search::{Decision, Registry};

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
