//! The text of a TOML file, and typed values from it. Every refusal names the file and the line.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use torneio_rules::{InputError, excerpt};

pub(super) type Key<'a> = Spanned<DeString<'a>>;
pub(super) type Value<'a> = Spanned<DeValue<'a>>;

pub(super) struct Source<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    /// The offsets of the line ends.
    breaks: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(path: &'a Path, text: &'a str) -> Source<'a> {
        Source { path, text, breaks: text.match_indices('\n').map(|(offset, _)| offset).collect() }
    }

    pub fn whole(
        &self,
        key: &Key,
        value: &Value,
        range: RangeInclusive<u64>,
    ) -> Result<u64, InputError> {
        let integer = value.get_ref().as_integer();
        let number = integer.and_then(|n| u64::from_str_radix(n.as_str(), n.radix()).ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let form = format!("a whole number from {} to {}", range.start(), range.end());
            self.wrong(key, &form, value)
        })
    }

    pub fn number(&self, key: &Key, value: &Value) -> Result<f64, InputError> {
        let text = scalar(value).filter(|_| value.get_ref().as_str().is_none());
        let number = text.and_then(|text| text.parse().ok()).filter(|n: &f64| n.is_finite());
        number.ok_or_else(|| self.wrong(key, "a number", value))
    }

    pub fn string<'v>(&self, key: &Key, value: &'v Value) -> Result<&'v str, InputError> {
        value.get_ref().as_str().ok_or_else(|| self.wrong(key, "text in quotes", value))
    }

    /// A file's name, which counts from the folder that the experiment is in.
    pub fn file(&self, key: &Key, value: &Value) -> Result<PathBuf, InputError> {
        Ok(self.path.parent().unwrap_or(Path::new("")).join(self.string(key, value)?))
    }

    /// The entries of a table, as they stand in the file. `form` says what it should look like.
    pub fn table<'v, 'i>(
        &self,
        key: &Key,
        value: &'v Value<'i>,
        form: &str,
    ) -> Result<Vec<(&'v Key<'i>, &'v Value<'i>)>, InputError> {
        value.get_ref().as_table().map(in_order).ok_or_else(|| self.wrong(key, form, value))
    }

    pub fn unknown(&self, key: &Key, valid: &[&str]) -> InputError {
        InputError::unknown("key", key.get_ref(), valid.iter().copied()).at(self.place(key))
    }

    pub fn wrong(&self, key: &Key, form: &str, value: &Value) -> InputError {
        let key = excerpt(key.get_ref());
        let given = excerpt(self.text.get(value.span()).unwrap_or_default());
        InputError::new(format!("`{key}` must be {form}, not `{given}`")).at(self.place(value))
    }

    pub fn syntax(&self, error: &toml::de::Error) -> InputError {
        let Some(span) = error.span() else {
            return InputError::new(error.message()).at(self.path.display());
        };
        let line = self.text.lines().nth(self.line(span.start) - 1).unwrap_or_default();
        // Text pasted from a page or a word processor looks right, so its fault needs naming.
        let hint = match line.contains(['\u{a0}', '“', '”', '‘', '’']) {
            true => "; retype its no-break spaces or curly quotes",
            false => "",
        };
        let cause = match error.message() {
            message if message.contains("recursion") => {
                "it nests deeper than the limit of 80 levels"
            }
            message => message,
        };
        InputError::new(format!("{cause}, in `{}`{hint}", excerpt(line.trim())))
            .at(self.place(&Spanned::new(span, ())))
    }

    pub fn place<T>(&self, item: &Spanned<T>) -> String {
        format!("{}, line {}", self.path.display(), self.line(item.span().start))
    }

    fn line(&self, offset: usize) -> usize {
        self.breaks.partition_point(|&end| end < offset) + 1
    }
}

/// A table's entries as they stand in the file.
pub(super) fn in_order<'a, 'i>(table: &'a DeTable<'i>) -> Vec<(&'a Key<'i>, &'a Value<'i>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}

/// The items of a list. Anything else is a list of one.
pub(super) fn items<'v, 'i>(value: &'v Value<'i>) -> &'v [Value<'i>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |items| items)
}

/// A string, number or switch, as a spec would have it.
pub(super) fn scalar(value: &Value) -> Option<String> {
    match value.get_ref() {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(n) => {
            i128::from_str_radix(n.as_str(), n.radix()).ok().map(|n| n.to_string())
        }
        DeValue::Float(number) => Some(number.as_str().to_owned()),
        DeValue::Boolean(switch) => Some(switch.to_string()),
        _ => None,
    }
}
