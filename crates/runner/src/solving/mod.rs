//! What goes on around a solver: the clock, the checkpoints, and its answer put into words.

mod answer;
mod checkpoint;
mod map;
mod summary;
mod watch;

pub(crate) use answer::Answer;
pub(crate) use checkpoint::{Checkpoints, TableFile};
pub(crate) use map::{Medium, maps};
pub(crate) use summary::Summary;
pub(crate) use watch::Watch;
