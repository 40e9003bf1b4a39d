//! Endgame tables: the value of every position with few seeds on the board.
//!
//! A [`Folder`] holds a file for each seed count, builds the next, and probes them. [`Endgames`] are
//! tables that a search can read without fail: a checked folder, or small tables built in memory.
//!
//! ```
//! use torneio_rules::ouri::{Cycle, Houses, Ouri, Rules};
//! use torneio_search::games::ouri::tables::Endgames;
//!
//! let tables = Endgames::in_memory(Ouri { rules: Rules::Cnjm, cycle: Cycle::Own }, 6);
//! let value = tables.value(Houses::from_counts([0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0]));
//! assert_eq!(value.map(|value| (value.floor, value.ceiling)), Some((2, 2)));
//! ```

mod build;
mod control;
mod endgames;
mod entry;
mod file;
mod folder;
mod promise;
mod ranking;
mod verify;

pub use build::memory_to_build;
pub use control::Control;
pub use endgames::Endgames;
pub use entry::Value;
pub use file::{NewTable, file_bytes};
pub use folder::{Folder, Probe, Statistics};
pub(super) use promise::Claim;
pub use ranking::{MOST_SEEDS, positions};
