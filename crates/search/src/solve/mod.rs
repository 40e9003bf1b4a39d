//! Exact solving: who wins a position, and with which moves.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//! use torneio_rules::{Outcome, Seat};
//! use torneio_search::Registry;
//! use torneio_search::solve::{Scope, Settings};
//!
//! let game = Registry::standard().game("hex:size=4,swap=none", None)?.item;
//! let solver = game.solver(&Settings::with_memory(1 << 20))?;
//! let solution = solver.solve(&*game.start(), Scope::AllMoves, &AtomicBool::new(false));
//! assert_eq!(solution.winner, Some(Outcome::Win(Seat::First)));
//! assert_eq!(solution.moves.iter().filter(|found| found.optimal == Some(true)).count(), 4);
//! # Ok::<(), torneio_rules::InputError>(())
//! ```
//!
//! Inside, a solver asks only yes-or-no questions of one form: does the mover get a value of at
//! least `need`? A few such questions pin down a position's value. Either [`Method`] can answer
//! them, and all answers go into one transposition table. A game's [`Theory`] answers many without
//! search, and [`audit()`] tests that it answers truly.

mod audit;
mod coordinator;
mod distance;
mod entry;
mod helpers;
mod lines;
mod numbering;
mod question;
mod reason;
mod snapshot;
mod solver;
mod strategy;
mod subproblems;
mod table;
mod theory;
mod worker;

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use torneio_rules::{InputError, Move, Outcome, State};

pub use audit::{Audit, audit};
pub use reason::{Area, Reason};
pub(crate) use solver::solver;
pub use strategy::Extent;
pub use subproblems::Standing;
pub use theory::{Candidate, Outlook, Rule, Ruling, Style, Theory, Verdict};

/// Makes solvers for one game.
pub(crate) type SolverMaker =
    Arc<dyn Fn(&Settings) -> Result<Box<dyn Solver>, InputError> + Send + Sync>;

/// A way to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Depth-first proof-number search, with the 1+ε rule.
    ProofNumber,
    /// Alpha-beta to the end of the game, with null windows.
    AlphaBeta,
}

/// How to solve.
///
/// ```
/// use torneio_search::solve::{Method, Settings};
///
/// let mut settings = Settings::with_memory(64 << 20);
/// (settings.method, settings.threads) = (Some(Method::ProofNumber), 4);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// `None` takes the game's default.
    pub method: Option<Method>,
    /// Use nothing but the rules.
    pub plain: bool,
    /// The threads that search together.
    pub threads: usize,
    /// The bytes of the table, the theory's caches and the writing of a proof together.
    pub memory: u64,
    /// A folder of endgame tables, for a game that has them.
    pub tables: Option<PathBuf>,
    /// The folder of the proof, if one will be written. An eighth of `memory` is then kept for
    /// numbering its positions, and those that do not fit go to a nameless file there. Otherwise
    /// such a file is in the system's temporary folder.
    pub proof_folder: Option<PathBuf>,
    /// A result that takes the work of this many ordinary nodes is kept for [`Solver::take_costly`].
    pub costly_work: Option<u64>,
    /// Whether the solver gets only moments at a time, as an agent's does. A theory then does no slow
    /// work that pays only in a long solve.
    pub is_brief: bool,
    /// Any seed but 0 gives other hash keys and another order of moves, to confirm a result with.
    pub seed: u64,
}

impl Settings {
    /// The game's own method and theory, on one thread.
    pub fn with_memory(memory: u64) -> Settings {
        Settings {
            method: None,
            plain: false,
            threads: 1,
            memory,
            tables: None,
            proof_folder: None,
            costly_work: None,
            is_brief: false,
            seed: 0,
        }
    }
}

/// How much to find out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// The value, a best move and a line of best play.
    Best,
    /// Also what each legal move leads to.
    AllMoves,
}

/// What has been proved. Whatever was not, because the solver was stopped, is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The outcome under best play.
    pub winner: Option<Outcome>,
    /// The least and the most that the position can be worth to the first seat, in the game's
    /// [stakes](torneio_rules::Stakes). They are equal when the value is known.
    pub bounds: [i32; 2],
    /// Best play, as far as it was cheap to find. It is empty if the game is over, or if the
    /// solver was stopped before it had a best move.
    pub line: Vec<Move>,
    /// Under [`Scope::AllMoves`], each legal move.
    pub moves: Vec<MoveValue>,
    /// Whether all that was asked for was found.
    pub complete: bool,
    /// If not, the questions that come next: whether the position, or the one after a move, is worth
    /// at least some value to the first seat.
    pub open: Vec<(Option<Move>, i32)>,
}

/// What one move leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move.
    pub played: Move,
    /// The outcome under best play after it.
    pub winner: Option<Outcome>,
    /// Whether it keeps the position's value.
    pub optimal: Option<bool>,
    /// For a move that loses or is not optimal, the reply that shows it, through the end of the
    /// opponent's turn. If its own player moves again first, those moves come before.
    pub refutation: Option<Vec<Move>>,
}

/// A result that took much work, with its position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Costly {
    /// The position's text. It needs no history.
    pub position: String,
    /// The value for the first seat that was asked about.
    pub least: i32,
    /// Whether the position is worth at least that.
    pub holds: bool,
    /// About how many nodes it took.
    pub nodes: u64,
}

/// How far a solver has got. Any thread may ask while it works.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The positions entered.
    pub nodes: u64,
    /// The least and the most that the position is worth to the first seat, once a question of the
    /// latest solve has been answered.
    pub bounds: Option<[i32; 2]>,
    /// The moves settled, and their number, while each move is being solved.
    pub moves: Option<[usize; 2]>,
    /// The share of the top of the proof that is settled, from 0 to 1, in the present question. It
    /// counts the loser's moves as equal, and falls if a move that looked winning is refuted.
    pub settled: f32,
    /// The size of the table, once it has grown in full.
    pub table_bytes: u64,
    /// The share of the table in use, from a sample.
    pub table_use: f64,
    /// A bound on the chance that the table has so far mistaken one position for another.
    pub collision_chance: f64,
}

/// When [`Solver::attempt`] or [`Solver::reaches`] gives up.
#[derive(Clone, Copy, Debug)]
pub struct Limits<'a> {
    /// After about the work of this many ordinary nodes on each thread: see [`Theory::COST`].
    pub work: u64,
    /// At this time.
    pub until: Option<Instant>,
    /// When this is set.
    pub stop: &'a AtomicBool,
}

/// A solver for one game. Its table lasts from call to call.
pub trait Solver: Send + Sync {
    /// How it searches.
    fn style(&self) -> Style;

    /// Solves a state of this solver's game, or as much of it as it can before `stop` is set.
    fn solve(&self, state: &dyn State, scope: Scope, stop: &AtomicBool) -> Solution;

    /// What an agent wants to know, if it is found within `limits`: the outcome under best play,
    /// and a move that keeps it unless the mover loses.
    fn attempt(&self, state: &dyn State, limits: Limits) -> Option<(Outcome, Option<Move>)>;

    /// Whether `state` is worth at least `least` to the first seat, if that is found within `limits`.
    /// Here and below, `least` is one of the game's values, and not the lowest.
    fn reaches(&self, state: &dyn State, least: i32, limits: Limits) -> Option<bool>;

    /// What is known of that question without search.
    fn standing(&self, state: &dyn State, least: i32) -> Standing;

    /// The moves of an unfinished `state` that this question needs searched, best first. The mover
    /// succeeds exactly if one of them does. It is `None` if the theory shows that he succeeds.
    fn options(&self, state: &dyn State, least: i32) -> Option<Vec<Move>>;

    /// What the theory can show of an unfinished `state` on the board. It may first have to build
    /// tables, and gives up if `stop` is set meanwhile.
    fn explain(&self, state: &dyn State, stop: &AtomicBool) -> Reason;

    /// Takes the answer on trust, as if it had been found in so many `nodes`.
    fn learn(&self, state: &dyn State, least: i32, holds: bool, nodes: u64);

    /// The [costly](Settings::costly_work) results since the last call. Any thread may ask.
    fn take_costly(&self) -> Vec<Costly>;

    /// Writes the strategies that prove `state` to be worth `value` to the first seat: the claims
    /// of a proof file, without its header. Fails with [`io::ErrorKind::Interrupted`] if stopped.
    fn write_proof(
        &self,
        state: &dyn State,
        value: i32,
        extent: Extent,
        out: &mut (dyn Write + Send),
        stop: &AtomicBool,
    ) -> io::Result<()>;

    /// How far it has got.
    fn progress(&self) -> Progress;

    /// Writes what the table knows, with a checksum. It may be called while the solver works.
    fn save(&self, out: &mut dyn Write) -> io::Result<()>;

    /// Adds to the table what a solver of the same game and `plain` setting and seed saved; its
    /// memory, method and threads may have differed. Damage gives [`io::ErrorKind::InvalidData`]
    /// or [`io::ErrorKind::UnexpectedEof`], and leaves the table empty.
    fn load(&self, input: &mut dyn Read) -> io::Result<()>;
}
