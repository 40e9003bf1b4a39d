//! What the processor and the system offer for speed. None of it can change a result.

pub(crate) mod kernel;
pub(crate) mod pages;
pub(crate) mod shared;
