//! The process's link to its user: the standard streams, and Ctrl-C.

pub(crate) mod input;
pub(crate) mod interrupt;
pub(crate) mod output;
