//! What the reader needs to know of a format.

use super::given::Given;
use super::section::{Section, Sections};
use super::unchecked::Unchecked;
use torneio_rules::InputError;

pub(super) struct Format {
    /// The offset of the first mark that a text has of this format.
    pub find: fn(&str) -> Option<usize>,
    /// Cuts a text into its games. It checks nothing, so a damaged game does not hide the others.
    pub split: fn(&str) -> Sections<'_>,
    pub read: fn(Section, &Given) -> Result<Unchecked, InputError>,
}

/// The offset of the first line that passes `test`.
pub(super) fn find_line(text: &str, test: impl Fn(&str) -> bool) -> Option<usize> {
    let mut offset = 0;
    text.split_inclusive('\n').find_map(|line| {
        offset += line.len();
        test(line.trim()).then_some(offset - line.len())
    })
}
