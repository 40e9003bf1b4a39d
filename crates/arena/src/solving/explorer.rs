//! A solver for someone who walks through a solution, and whose table lasts from move to move.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use torneio_board::solution::Answer;
use torneio_rules::State;
use torneio_search::solve::{Progress, Reason, Scope, Solver};
use torneio_search::{Loaded, Ruleset};

use super::SolveOptions;
use super::checkpoint::Checkpoint;
use crate::{Control, Result};

/// A solve is cut into slices, after each of which it tells what it has. They double in length,
/// since a new slice must find its way back to where the last one stopped.
const FIRST_SLICE: Duration = Duration::from_millis(250);
const LONGEST_SLICE: Duration = Duration::from_secs(4);
const TICK: Duration = Duration::from_millis(10);

/// Solves every move of one position after another.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use torneio_arena::Control;
/// use torneio_arena::solving::{Explorer, SolveOptions};
///
/// let hex = torneio_search::Registry::standard().game("hex:size=3,swap=none", None)?;
/// let options = SolveOptions { memory: Some(1 << 24), ..SolveOptions::default() };
/// let (explorer, mut winner) = (Explorer::new(&hex, &options, &Control::silent())?, None);
/// explorer.explore(&*hex.item.start(), &AtomicBool::new(false), |answer, _| winner = answer.winner);
/// assert_eq!(winner, Some("first"));
/// # Ok::<(), torneio_arena::Error>(())
/// ```
pub struct Explorer {
    game: String,
    solver: Box<dyn Solver>,
}

impl Explorer {
    /// Begins with all that the checkpoint of `options` knows, if it has one. That is only read, so
    /// its solve may go on meanwhile.
    pub fn new(
        game: &Loaded<Ruleset>,
        options: &SolveOptions,
        control: &Control,
    ) -> Result<Explorer> {
        let mut settings = options.settings(control)?;
        settings.costly_work = None;
        let solver = game.item.solver(&settings)?;
        if let Some(folder) = &options.checkpoint {
            let Checkpoint { table, store } = Checkpoint::existing(folder, &game.spec.short)?;
            table.load(&*solver)?;
            store
                .read(|it| it.findings.iter().try_for_each(|it| it.teach(&game.item, &*solver)))?;
        }
        Ok(Explorer { game: game.spec.full.clone(), solver })
    }

    /// The full spec of its game.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// What the game's theory shows of an unfinished position.
    pub fn explain(&self, state: &dyn State, stop: &AtomicBool) -> Reason {
        self.solver.explain(state, stop)
    }

    /// Solves until every move is settled or `stop` is set, and tells `report` now and then what is
    /// proved so far.
    pub fn explore(
        &self,
        state: &dyn State,
        stop: &AtomicBool,
        mut report: impl FnMut(&Answer, Progress),
    ) {
        let mut slice = FIRST_SLICE;
        while !stop.load(Relaxed) {
            let (pause, until) = (AtomicBool::new(false), Instant::now() + slice);
            let solution = std::thread::scope(|scope| {
                let solving = scope.spawn(|| self.solver.solve(state, Scope::AllMoves, &pause));
                while !solving.is_finished() && !stop.load(Relaxed) && Instant::now() < until {
                    std::thread::sleep(TICK);
                }
                pause.store(true, Relaxed);
                solving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            report(
                &Answer::new(&self.game, state, Scope::AllMoves, Some(&solution)),
                self.solver.progress(),
            );
            // A solver that returns early has finished, or can get no further. One that was paused
            // may have every move's value, and still lack their refutations.
            if Instant::now() < until || solution.complete && slice == LONGEST_SLICE {
                return;
            }
            slice = (2 * slice).min(LONGEST_SLICE);
        }
    }
}
