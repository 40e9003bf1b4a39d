//! One game in progress between two agents: their turns, their clocks and what they spend.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use torneio_rules::{Outcome, Seat};
use torneio_search::{Clock, Decision, Fault, Random, Turn};

use super::Workers;
use super::agent_cache::Seated;
use super::resignation::Resignation;
use crate::design::Fixture;
use crate::openings::Line;
use crate::results::{Cost, Ending, Figures, Target};

/// The arrays are by seat.
pub(super) struct Bout<'a> {
    pub fixture: Fixture,
    pub line: Line,
    pub agents: [Seated; 2],
    pub streams: [Random; 2],
    pub clocks: [Option<Clock>; 2],
    pub costs: [Cost; 2],
    /// What the loser said, if it resigned or failed.
    pub fault: Option<Fault>,
    pub warnings: Vec<String>,
    pub figures: Option<String>,
    pub targets: Option<Vec<Target>>,
    pub resignation: Option<Resignation>,
    /// Whether the figures keep its lines, as they do those of another program.
    pub keeps_lines: [bool; 2],
    /// Whether its searches are run by the caller, together with those of other games.
    pub is_gathered: [bool; 2],
    pub workers: &'a Workers<'a>,
    /// Whether a pause can change the moves. Other programs are not paused with us, and have
    /// deadlines.
    pub depends_on_time: bool,
}

/// Why a bout goes no further.
#[derive(Clone, Copy)]
pub(super) enum Halt {
    Ended(Outcome, Ending),
    /// It was stopped, or spoilt by a pause of the whole process.
    Void,
    /// It is the turn of a seat that is gathered.
    Awaits(Seat),
}

impl Bout<'_> {
    pub fn prepare(&mut self, seat: Seat) -> Result<(), Fault> {
        let mut turn = Turn::new(&mut self.streams[seat]);
        turn.stop = &self.workers.stop;
        self.agents[seat].agent().prepare(self.line.state(), turn)
    }

    /// Whether more is kept of a decision than its move.
    pub fn is_recorded(&self) -> bool {
        self.figures.is_some() || self.targets.is_some()
    }

    pub fn gather_warnings(&mut self) {
        self.warnings.extend(self.agents.iter_mut().flat_map(|it| it.agent().take_warnings()));
    }

    /// Reading the time costs as much as a trivial agent's move, so a game between two of those is
    /// timed as a whole, and each move gets an equal share.
    pub fn advance_untimed(&mut self) -> Halt {
        let began = Instant::now();
        let halt = self.advance(|| began);
        let spent = self.workers.time_since(began).as_nanos() as u64;
        let moves = self.costs[0].moves + self.costs[1].moves;
        self.costs.iter_mut().for_each(|cost| cost.nanoseconds = spent * cost.moves / moves.max(1));
        halt
    }

    /// Lets the agents move for as long as they can.
    pub fn advance(&mut self, now: impl Fn() -> Instant) -> Halt {
        let Workers { stop, pauses, .. } = self.workers;
        // One reading of the time serves the end of a move and the start of the next. The
        // referee's own work between them, under a microsecond, is cheaper than a second reading.
        let (mut last_reading, is_recorded) = (now(), self.is_recorded());
        while let Some(seat) = self.line.state().to_move() {
            if self.is_gathered[seat] {
                return Halt::Awaits(seat);
            }
            let mut turn = Turn::new(&mut self.streams[seat]);
            turn.wants_visits = is_recorded;
            (turn.stop, turn.clock) = (stop, self.clocks[seat]);
            turn.other_clock = self.clocks[seat.other()];
            let mut decision = self.agents[seat].agent().choose(self.line.state(), turn);
            let began = std::mem::replace(&mut last_reading, now());
            // Under `advance_untimed` the time stands still, and a subtraction is worth saving.
            let mut spent =
                if last_reading == began { Duration::ZERO } else { last_reading - began };
            if let Some(paused) = pauses.within(began, spent) {
                if self.depends_on_time && !paused.is_zero() {
                    return Halt::Void;
                }
                (spent, last_reading) = (spent - paused, now());
            }
            // A search that was cut short may have chosen otherwise, even on the game's last move.
            if stop.load(Relaxed) {
                return Halt::Void;
            } else if let Some(halt) = self.play(seat, &mut decision, spent) {
                return halt;
            } else if self.figures.is_some() {
                last_reading = now();
            }
        }
        self.line.state().outcome().map_or(Halt::Void, |end| Halt::Ended(end, Ending::Normal))
    }

    /// Charges the mover for its decision and plays the move, unless the decision loses the game.
    /// A decision is too large to copy at every move, so what is kept of it is taken out.
    #[inline(always)]
    pub fn play(&mut self, seat: Seat, decision: &mut Decision, spent: Duration) -> Option<Halt> {
        let loss = |ending| Some(Halt::Ended(Outcome::Win(seat.other()), ending));
        let spent = spent.saturating_sub(decision.waited);
        let nanoseconds = spent.as_nanos() as u64;
        self.costs[seat].add(Cost { moves: 1, nodes: decision.nodes, nanoseconds });
        if let Some(fault) = decision.fault.take() {
            return loss(self.fault.insert(fault).kind.into());
        }
        if let Some(clock) = &mut self.clocks[seat] {
            let Some(later) = clock.after(spent) else { return loss(Ending::Time) };
            *clock = later;
        }
        let state = self.line.state();
        if !state.is_legal(decision.best) {
            return loss(Ending::Illegal);
        }
        if let Some(cell) = &mut self.figures {
            Figures::write(cell, state, decision, spent);
            if self.keeps_lines[seat] {
                Figures::write_line(cell, state, &decision.line);
            }
        }
        if let Some(targets) = &mut self.targets {
            let (source, value) = (decision.source, decision.value);
            if self.resignation.as_mut().is_some_and(|rule| rule.is_due(seat, value)) {
                return loss(Ending::Resign);
            }
            targets.push(Target { source, policy: std::mem::take(&mut decision.policy), value });
        }
        self.line.play(decision.best);
        None
    }
}
