//! What MCTS and alpha-beta have in common: their interface, limits and reports, and the checks on
//! the advice that they take.

pub(crate) mod limits;
pub(crate) mod reports;
pub(crate) mod step_lists;

use torneio_rules::State;

use crate::{Decision, Turn};
use limits::Deadline;

/// A search that chooses moves.
pub(crate) trait TreeSearch: Send + 'static {
    /// Forgets what earlier games left in its trees and tables.
    fn new_game(&mut self);

    /// Searches an unfinished game until `deadline` or its own budget ends the search.
    fn search(&mut self, state: &dyn State, turn: Turn, deadline: Deadline) -> Decision;

    /// The bytes that its trees and tables hold now.
    fn memory(&self) -> u64;
}
