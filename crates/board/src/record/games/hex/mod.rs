//! Hex as HexGui, Benzene, Little Golem, HexWorld and PlayHex record it.

mod board;
mod link;
mod list;
mod sgf_reader;
mod sgf_writer;

use super::Customs;
use crate::record::sgf::Dialect;

pub(super) const CUSTOMS: Customs = Customs {
    name: "hex",
    formats: &[link::FORMAT],
    sgf: Some(Dialect {
        title: "Hex",
        number: "11",
        read: sgf_reader::read,
        write: sgf_writer::write,
    }),
    interpret: list::interpret,
};
