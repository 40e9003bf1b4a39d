//! How each built-in game makes its training samples.

mod amazons;
mod amazons_ordering;
mod hex;
mod ouri;
mod pawns;

use crate::task::Task;

pub(crate) static TASKS: [&Task; 5] =
    [&amazons::TASK, &hex::TASK, &ouri::TASK, &pawns::TASK, &amazons_ordering::TASK];
