//! SGF: its syntax, and what its properties mean in Hex.

mod hex_reader;
mod hex_writer;
mod syntax;

pub(super) use hex_reader::read;
pub(super) use hex_writer::write;
pub(super) use syntax::start;
