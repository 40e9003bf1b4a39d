//! CSV files as spreadsheets save them.

mod cells;
mod names;
mod reader;

pub(crate) use cells::Cells;
pub(crate) use names::{escape, unescape};
pub(crate) use reader::{Sheet, real};
