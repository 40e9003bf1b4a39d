//! Solving a position within a limit of time and memory, with checkpoints, a proof and a map.
//!
//! ```
//! use torneio_arena::files::Guard;
//! use torneio_arena::solving::{Leaves, SolveOptions, check_proof, solve};
//! use torneio_arena::{Arena, Control};
//! use torneio_board::Position;
//!
//! # let scratch = tempfile::tempdir()?;
//! let (arena, control) = (Arena::new(torneio_search::Registry::standard()), Control::silent());
//! let position = Position::new(arena.registry(), "hex:size=3,swap=none", None, "")?;
//! let proof = scratch.path().join("hex3.proof");
//! let options = SolveOptions { memory: Some(1 << 24), proof: Some(proof.clone()), ..SolveOptions::default() };
//!
//! let solved = solve(&arena, &position, &options, Guard::default(), &control)?;
//! assert_eq!(solved.answer.winner, Some("first"));
//! assert_eq!(check_proof(&arena, &proof, Leaves::Trusted, &control)?.winner, "first");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod checkpoint;
mod dispatch;
mod explorer;
mod finding;
mod header;
mod leaves;
mod proof;
mod replay;
mod session;
mod store;
mod summary;
mod time_limit;
mod top_tree;
mod worker;

use std::path::PathBuf;
use std::time::Duration;

use torneio_board::solution::{Answer, Medium};
use torneio_board::{Position, drawing};
use torneio_rules::InputError;
use torneio_rules::spec::{Bytes, OptionValue};
use torneio_search::solve::{Extent, Method, Scope, Settings};
use torneio_search::threads::SOLVER_STACK;

use self::checkpoint::Checkpoints;
pub use self::explorer::Explorer;
pub use self::leaves::{Leaves, SolvedLeaf};
pub use self::proof::{Checked, check_proof};
pub use self::replay::{Estimate, Replayed, replay};
use self::session::{Remote, Session};
pub use self::summary::Summary;
use self::time_limit::TimeLimit;
pub use self::worker::SolveWorker;
use crate::files::{Guard, Kind, Target};
use crate::memory::{self, Need, Room};
use crate::remote::Executor;
use crate::{Arena, Control, Error, Result};

const DEFAULT_MEMORY: u64 = 1 << 30;
/// The default does not shrink below this.
const LEAST_MEMORY: u64 = 16 << 20;
/// A checkpoint stores the results that took the work of so many ordinary nodes, or about a second.
const COSTLY_WORK: u64 = 1 << 20;

/// What to find, within which limits, and what to write.
#[derive(Clone, Debug, Default)]
pub struct SolveOptions {
    /// Solves every legal move, and not only the position.
    pub all: bool,
    /// Stops after this long, with what is proved.
    pub time: Option<Duration>,
    /// The bytes for the table, the caches and a proof: by default 1 GiB, or what is free.
    pub memory: Option<u64>,
    /// The threads that search together: by default one for each core, or one in each job of an
    /// executor.
    pub threads: Option<usize>,
    /// The search: by default the best for the game.
    pub method: Option<Method>,
    /// Uses nothing but the rules: no theory of the game, and no symmetry.
    pub plain: bool,
    /// Any seed but 0 gives other hash keys and another order of moves.
    pub seed: u64,
    /// The folder of the game's endgame tables.
    pub tables: Option<PathBuf>,
    /// Draws the map of the moves in this file, and so solves them all.
    pub svg: Option<PathBuf>,
    /// Saves the table in this folder now and then, and goes on from what is there.
    pub checkpoint: Option<PathBuf>,
    /// Writes the strategy that proves the value in this file.
    pub proof: Option<PathBuf>,
    /// Writes only the top of that strategy in this file, in place of `proof`.
    pub top_tree: Option<PathBuf>,
}

/// Proves who wins `root`. A solve that runs out of time or is stopped gives what it has proved.
pub fn solve(
    arena: &Arena,
    root: &Position,
    options: &SolveOptions,
    guard: Guard,
    control: &Control,
) -> Result<Summary> {
    solve_anywhere(arena, root, (options, None), guard, control)
}

/// The same, as jobs for the [`SolveWorker`]s of an executor. The memory and the threads of `options`
/// are each worker's.
pub fn solve_on(
    executor: &mut (dyn Executor + Send),
    arena: &Arena,
    root: &Position,
    options: &SolveOptions,
    guard: Guard,
    control: &Control,
) -> Result<Summary> {
    let remote = Remote { executor, memory: options.memory, threads: options.threads.unwrap_or(1) };
    // This machine may be a small one, and has little more to hold than the top tree.
    let memory = options.memory.filter(|&bytes| bytes < DEFAULT_MEMORY);
    let here = SolveOptions { memory, threads: Some(1), ..options.clone() };
    solve_anywhere(arena, root, (&here, Some(remote)), guard, control)
}

fn solve_anywhere<'a>(
    arena: &Arena,
    root: &Position,
    (options, remote): (&SolveOptions, Option<Remote<'a>>),
    guard: Guard,
    control: &'a Control,
) -> Result<Summary> {
    if options.proof.is_some() && options.top_tree.is_some() {
        return Err(InputError::new("a solve writes either a proof or its top tree").into());
    }
    if options.plain && options.tables.is_some() {
        return Err(InputError::new("a plain solve uses no tables").into());
    }
    let (settings, time) = (options.settings(control)?, TimeLimit::new(options.time, control));
    let mut session =
        Session { settings, scope: options.scope(), time, remote, failures: Vec::new() };
    if options.tables.is_some() && !root.game.item.uses_tables() {
        let cause = format!("`{}` has no endgame tables", root.game.spec.short);
        return Err(InputError::new(cause).at("--tables").into());
    }
    let is_whole_board =
        session.scope == Scope::AllMoves && root.state.key() == root.game.item.start().key();
    let companion = root.game.item.companion().filter(|_| is_whole_board);
    let companion =
        companion.map(|spec| Position::new(arena.registry(), &spec.to_string(), None, ""));
    let folder =
        options.checkpoint.as_ref().map(|path| Checkpoints::claim(path, options.plain, control));
    let folder = folder.transpose()?;
    let [proof, svg] = options.targets(guard, folder.as_ref())?;
    session.settings.proof_folder = proof.as_ref().and_then(|it| it.path.parent()).map(Into::into);
    let checkpoint_of = |position: &Position, is_companion| {
        folder.as_ref().map(|folder| folder.of(&position.game.spec.short, is_companion))
    };
    let companion =
        companion.transpose()?.map(|position| (checkpoint_of(&position, true), position));
    // A bad second table is refused now, before the first is solved and written over.
    if let Some((Some(checkpoint), position)) = &companion {
        session.try_checkpoint(position, checkpoint)?;
    }

    let extent = if options.top_tree.is_some() { Extent::TopTree } else { Extent::Whole };
    let written = proof.as_ref().map(|target| (target, extent));
    let mut summary = session.solve(root, checkpoint_of(root, false).as_ref(), written)?;
    if let Some((checkpoint, position)) = &companion {
        let answer = if session.time.is_over() {
            Answer::new(&position.game.spec.full, &*position.state, session.scope, None)
        } else {
            let second = session.solve(position, checkpoint.as_ref(), None)?;
            summary.nodes += second.nodes;
            summary.seconds += second.seconds;
            summary.collision_chance += second.collision_chance;
            second.answer
        };
        summary.answer.take_refutations(&answer, [&*root.state, &*position.state]);
        summary.companion = Some(answer);
    }
    if let Some(target) = &svg {
        summary.svg =
            session.record(target, target.write(drawing::svg(&summary.maps(Medium::Paper))));
    }
    let lacks_proof = proof.is_some() && summary.proof.is_none();
    let is_solved =
        summary.answer.is_complete() && summary.companion.as_ref().is_none_or(Answer::is_complete);
    if (!is_solved || lacks_proof) && session.time.is_over() {
        summary.stopped = Some(if control.is_stopped() { "interrupt" } else { "time" });
    } else if !is_solved {
        session.failures.push(Error::Unsolved);
    }
    Ok(Summary { failures: session.failures, ..summary })
}

impl SolveOptions {
    /// Reads a size such as `2GiB`. A bare `512` surely does not mean bytes, and a solve in so few
    /// would never end.
    pub fn read_memory(text: &str) -> Result<u64, String> {
        match text.trim().parse::<f64>() {
            Ok(bare) if bare < 1e6 => Err("it needs a unit, as in 512MB or 2GiB".to_owned()),
            _ => {
                Bytes::parse(text).map(|bytes| bytes.0).ok_or(format!("it must be {}", Bytes::FORM))
            }
        }
    }

    /// Sizes the table, and takes the threads that fit beside it.
    fn settings(&self, control: &Control) -> Result<Settings, InputError> {
        // One thread waits for the search, and another may save the checkpoint. The last thread to
        // start does without an allocator's arena if there is no room for one.
        let further = u64::from(self.checkpoint.is_some());
        let watchers = Need::mapped(memory::STACK) + Need::thread(memory::STACK) * further;
        let each = Need::thread(SOLVER_STACK as u64);
        let bytes = self.memory.unwrap_or_else(|| {
            (memory::left_beside(watchers + each) / 10 * 9).clamp(LEAST_MEMORY, DEFAULT_MEMORY)
        });
        let room =
            Room::find("the solver", watchers + Need::used(bytes), each, "give less --memory")?;
        if self.memory.is_none() && bytes < DEFAULT_MEMORY {
            control.warn([format!("memory is short, so the table has {} MiB", bytes >> 20)]);
        }
        let mut settings = Settings::with_memory(bytes);
        let unasked = || memory::cores().min(room.most().try_into().unwrap_or(usize::MAX));
        settings.threads = room.limit(self.threads.unwrap_or_else(unasked), "thread", control);
        settings.costly_work = self.checkpoint.as_ref().map(|_| COSTLY_WORK);
        (settings.plain, settings.seed) = (self.plain, self.seed);
        (settings.method, settings.tables) = (self.method, self.tables.clone());
        Ok(settings)
    }

    fn scope(&self) -> Scope {
        if self.all || self.svg.is_some() { Scope::AllMoves } else { Scope::Best }
    }

    /// The files for the proof and the map.
    fn targets(
        &self,
        guard: Guard,
        folder: Option<&Checkpoints>,
    ) -> Result<[Option<Target>; 2], InputError> {
        let proof = self.proof.as_ref().or(self.top_tree.as_ref());
        let [proof, svg] = [(proof, Kind::Proof), (self.svg.as_ref(), Kind::Picture)]
            .map(|(path, kind)| path.map(|path| guard.target(path, kind)));
        let targets = [proof.transpose()?, svg.transpose()?];
        let refuse = |target: &Target, cause| Err(InputError::new(cause).at(target.name.display()));
        let is_taken = |target: &&Target| folder.is_some_and(|folder| folder.owns(&target.path));
        match (&targets, targets.iter().flatten().find(is_taken)) {
            (_, Some(target)) => refuse(target, "the checkpoint needs that name"),
            ([Some(proof), Some(svg)], _) if proof.path == svg.path => {
                refuse(svg, "--proof and --svg need different files")
            }
            _ => Ok(targets),
        }
    }
}
