//! Names in CSV cells, which a spreadsheet must not take for formulas.

use std::borrow::Cow;

/// A name as it is written. The quote is itself escaped, so that no two names share a cell's text.
pub(super) fn escape(name: &str) -> Cow<'_, str> {
    match name.starts_with(['=', '+', '-', '@', '\'']) {
        true => format!("'{name}").into(),
        false => name.into(),
    }
}
