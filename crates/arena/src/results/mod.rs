//! Finished games, and the standings that follow from them.

mod figures;
mod finished;
mod ledger;
mod sequential;
mod shown;
mod standings;

pub(crate) use figures::Figures;
pub(crate) use finished::{Cost, Course, Ending, Finished, MOST_FAILURES, Played, Target};
pub(crate) use ledger::{Ledger, is_baseline};
pub(crate) use sequential::LEANING;
pub use sequential::Verdict;
pub(crate) use shown::ShownGame;
pub(crate) use standings::estimate;
pub use standings::{InGame, MeanCost, Standings};
