//! SGF, as far as it is the same in every game.

mod charset;
mod properties;
mod syntax;
mod writer;

pub(super) use charset::encodings;
pub(super) use properties::lettered_point;
pub(super) use syntax::{MainLine, Property, main_line, split, start};
pub(super) use writer::Writer;

use super::Record;
use super::given::Given;
use super::unchecked::Unchecked;
use torneio_rules::InputError;

/// What SGF's properties mean in one game.
pub(super) struct Dialect {
    /// The game's name as people write it.
    pub title: &'static str,
    /// The value of `GM`.
    pub number: &'static str,
    pub read: fn(&MainLine, &Given) -> Result<Unchecked, InputError>,
    pub write: fn(&Record, Writer) -> Result<String, InputError>,
}
