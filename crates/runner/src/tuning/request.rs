//! An option as the command line names it: `NAME` or `NAME=LOW..HIGH`.

use std::str::FromStr;

use crate::rules::spec::{Numbers, OptionValue};

#[derive(Clone)]
pub(crate) struct Request {
    pub name: String,
    /// It counts as whole if both ends are written as whole numbers.
    pub range: Option<Numbers>,
}

impl FromStr for Request {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Request, &'static str> {
        const FORM: &str = "it must be NAME or NAME=LOW..HIGH; a start value belongs in the spec";
        let Some((name, range)) = text.split_once('=') else {
            return Ok(Request { name: text.trim().to_owned(), range: None });
        };
        let (low, high) = range.split_once("..").ok_or(FORM)?;
        // `0...5` could mean either 0.5 or 5.
        if high.starts_with('.') {
            return Err(FORM);
        }
        let whole = is_whole(low) && is_whole(high);
        let [low, high] = [low, high].map(|end| f64::parse(end.trim()));
        let (low, high) = low.zip(high).ok_or(FORM)?;
        if low >= high {
            return Err("LOW must be less than HIGH");
        }
        Ok(Request { name: name.trim().to_owned(), range: Some(Numbers { low, high, whole }) })
    }
}

/// Whether the text is that of a whole number: `2` is, and `2.0` is not.
pub(super) fn is_whole(text: &str) -> bool {
    let text = text.trim();
    u64::parse(text.strip_prefix('-').unwrap_or(text)).is_some()
}
