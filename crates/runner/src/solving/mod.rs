//! What goes on around a solver: the clock, the checkpoints, and its answer put into words.

mod checkpoint;

mod summary;
mod watch;

pub(crate) use checkpoint::{Checkpoints, TableFile};

pub(crate) use summary::Summary;
pub(crate) use watch::Watch;
