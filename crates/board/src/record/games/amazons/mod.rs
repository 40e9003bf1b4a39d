//! Amazons in SGF, and as China's computer games championship records it.

mod china;
mod sgf;

use super::Customs;
use crate::record::sgf::Dialect;

pub(super) const CUSTOMS: Customs = Customs {
    name: "amazons",
    formats: &[china::FORMAT],
    sgf: Some(Dialect { title: "Amazons", number: "18", read: sgf::read, write: sgf::write }),
    interpret: |_, _| Ok(()),
};
