//! What the threads of a solver have in common.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use torneio_rules::Key;

use super::busy::Busy;
use crate::solve::entry::Entry;
use crate::solve::table::Table;
use crate::solve::{Costly, Style};

/// What ends a search without an answer, besides its budget of nodes.
#[derive(Clone, Copy, Debug)]
pub(in crate::solve) struct SearchLimits<'a> {
    pub stop: &'a AtomicBool,
    until: Option<Instant>,
    /// Longer lines are left unanswered, which keeps the recursion within its stack.
    pub(super) longest_line: usize,
}

impl<'a> SearchLimits<'a> {
    /// The limits for a thread with a stack of [`SOLVER_STACK`](crate::threads::SOLVER_STACK).
    pub fn on_deep_stack(stop: &'a AtomicBool, until: Option<Instant>) -> SearchLimits<'a> {
        SearchLimits { stop, until, longest_line: 20_000 }
    }

    /// The limits for a caller's own thread, whose stack may be small.
    pub fn on_any_stack(stop: &'a AtomicBool, until: Option<Instant>) -> SearchLimits<'a> {
        SearchLimits { stop, until, longest_line: 150 }
    }

    /// Whether the search has been told to stop, or has run out of time.
    pub fn is_reached(&self) -> bool {
        self.stop.load(Relaxed) || self.until.is_some_and(|until| Instant::now() >= until)
    }
}

#[derive(Debug)]
pub(in crate::solve) struct Shared {
    pub table: Table,
    pub style: Style,
    pub(super) threads: u64,
    pub nodes: AtomicU64,
    /// The entries that were given to the table without search.
    learned: AtomicU64,
    /// The look-ups in the table, from which the chance of a collision is estimated.
    pub lookups: AtomicU64,
    /// The positions that a thread has been searching below for some time.
    pub(super) busy: Busy,
    /// A result that takes so many nodes is added to `costly`.
    pub(super) costly_nodes: u64,
    pub costly: Mutex<Vec<Costly>>,
    /// The bits of a float: see [`Progress::settled`](crate::solve::Progress::settled).
    pub settled: AtomicU32,
}

impl Shared {
    pub fn new(table: Table, style: Style, threads: usize, costly_nodes: u64) -> Shared {
        let (nodes, learned, lookups, costly, settled) = Default::default();
        let busy = Busy::new(threads);
        let threads = threads as u64;
        Shared {
            table,
            style,
            threads,
            nodes,
            learned,
            lookups,
            busy,
            costly_nodes,
            costly,
            settled,
        }
    }

    #[inline]
    pub(super) fn is_parallel(&self) -> bool {
        self.threads > 1
    }

    /// What a solve with a seed adds to the priority of the step that leads to `key`. It is up to half
    /// the weight of the history heuristic, and so only decides between steps that are nearly as good.
    /// If it is odd, the step's first proof number grows by half.
    #[inline]
    pub(super) fn jitter(&self, key: Key) -> i32 {
        match self.table.salt {
            Key(0) => 0,
            salt => (key.with(salt).high() % (self.style.history.max(0) as u64 / 2 + 2)) as i32,
        }
    }

    /// A look-up outside a search, which counts its own in bulk.
    pub fn look_up(&self, key: Key) -> Entry {
        self.lookups.fetch_add(1, Relaxed);
        self.table.get(key)
    }

    /// Counts searched nodes, and lets the table grow.
    pub(super) fn add_nodes(&self, nodes: u64) {
        self.table.make_room(self.nodes.fetch_add(nodes, Relaxed) + self.learned.load(Relaxed));
    }

    /// The table stays far emptier of such entries than of others, since losing one costs far more.
    pub fn make_room_for_one(&self) {
        self.learned.fetch_add(64, Relaxed);
        self.add_nodes(0);
    }
}
