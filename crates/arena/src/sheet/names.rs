//! Names in CSV cells, which a spreadsheet must not take for formulas.

use std::borrow::Cow;

const ESCAPED: [char; 5] = ['=', '+', '-', '@', '\''];

/// A name as it is written. The quote is itself escaped, so that no two names share a cell's text.
pub(crate) fn escape(name: &str) -> Cow<'_, str> {
    match name.starts_with(ESCAPED) {
        true => format!("'{name}").into(),
        false => name.into(),
    }
}

/// The name that a cell stands for.
pub(crate) fn unescape(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(ESCAPED)).unwrap_or(cell)
}
