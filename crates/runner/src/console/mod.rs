//! The process's link to its user: the standard streams, Ctrl-C, and the dialogue of `play`.

pub(crate) mod dialogue;
pub(crate) mod interrupt;
pub(crate) mod meter;
pub(crate) mod output;
pub(crate) mod saving;
