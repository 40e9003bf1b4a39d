//! How each built-in game makes its training samples.

mod amazons;
mod amazons_ordering;
mod amazons_proofs;
mod hex;
mod hex_ordering;
mod ouri;
mod pawns;

use crate::task::Task;

pub(crate) static TASKS: [&Task; 7] = [
    &amazons::TASK,
    &hex::TASK,
    &ouri::TASK,
    &pawns::TASK,
    &amazons_ordering::TASK,
    &amazons_proofs::TASK,
    &hex_ordering::TASK,
];
