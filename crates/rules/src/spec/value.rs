//! The types that an option can have, and their text.

use std::time::Duration;

use crate::Size;

/// The plain numbers that an option takes. Times and amounts of memory, which have units, are not
/// among them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbers {
    /// The least.
    pub low: f64,
    /// The greatest.
    pub high: f64,
    /// Whether only whole numbers are taken.
    pub whole: bool,
}

/// A type whose values can stand after the `=` of a spec.
pub trait OptionValue: Sized {
    /// What the text must look like, to finish the sentence "it must be…".
    const FORM: &'static str;

    /// All the type's values, if their text is a plain number. Such an option can be tuned.
    const NUMBERS: Option<Numbers> = None;

    /// Whether a value cannot name a file or a program. A [confined](super::Options::confined) spec
    /// may give only such options.
    const IS_HARMLESS: bool = Self::NUMBERS.is_some();

    /// Reads a value.
    fn parse(text: &str) -> Option<Self>;

    /// Writes the value so that [`OptionValue::parse`] reads it back.
    fn text(&self) -> String;
}

impl OptionValue for u64 {
    const FORM: &'static str = "a whole number";
    const NUMBERS: Option<Numbers> = Some(Numbers { low: 0.0, high: u64::MAX as f64, whole: true });

    /// Also reads `1_000_000` and `1e6`.
    fn parse(text: &str) -> Option<u64> {
        let text = text.replace('_', "");
        let (digits, zeros) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
        digits.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros.parse().ok()?)?)
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl OptionValue for u32 {
    const FORM: &'static str = u64::FORM;
    const NUMBERS: Option<Numbers> = Some(Numbers { low: 0.0, high: u32::MAX as f64, whole: true });

    fn parse(text: &str) -> Option<u32> {
        u64::parse(text)?.try_into().ok()
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl OptionValue for f64 {
    const FORM: &'static str = "a number";
    const NUMBERS: Option<Numbers> = Some(Numbers { low: f64::MIN, high: f64::MAX, whole: false });

    fn parse(text: &str) -> Option<f64> {
        // Adding 0 turns -0 into 0, so that the two are one spec.
        text.parse().ok().filter(|number: &f64| number.is_finite()).map(|number| number + 0.0)
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl OptionValue for bool {
    const FORM: &'static str = "true or false";
    const IS_HARMLESS: bool = true;

    fn parse(text: &str) -> Option<bool> {
        match text.to_lowercase().as_str() {
            "true" | "on" | "yes" | "1" => Some(true),
            "false" | "off" | "no" | "0" => Some(false),
            _ => None,
        }
    }

    fn text(&self) -> String {
        self.to_string()
    }
}

impl OptionValue for String {
    const FORM: &'static str = "some text";

    fn parse(text: &str) -> Option<String> {
        (!text.is_empty()).then(|| text.to_owned())
    }

    fn text(&self) -> String {
        self.clone()
    }
}

impl OptionValue for Duration {
    const FORM: &'static str = "a time with its unit, such as 100ms or 2s";
    const IS_HARMLESS: bool = true;

    fn parse(text: &str) -> Option<Duration> {
        // `humantime` panics on some sums near 2^64 seconds, which these bounds keep out of reach.
        let mut numbers =
            text.split(|letter: char| !(letter.is_ascii_digit() || letter.is_whitespace()));
        if text.len() > 64 || numbers.any(|digits| digits.len() > 10) {
            return None;
        }
        // It would also take `5M` for five months.
        humantime::parse_duration(&text.to_lowercase()).ok().filter(|time| time.as_secs() < 1 << 50)
    }

    fn text(&self) -> String {
        humantime::format_duration(*self).to_string().replace(' ', "")
    }
}

/// An amount of memory. `MB` and `GB` are powers of 1000; `MiB` and `GiB` are powers of 1024.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl OptionValue for Bytes {
    const FORM: &'static str = "an amount of memory, such as 64MB or 2GiB";
    const IS_HARMLESS: bool = true;

    fn parse(text: &str) -> Option<Bytes> {
        text.parse::<bytesize::ByteSize>().ok().map(|size| Bytes(size.as_u64()))
    }

    fn text(&self) -> String {
        let binary = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
        let decimal = [("GB", 1_000_000_000), ("MB", 1_000_000), ("kB", 1000), ("B", 1)];
        let exact = binary.into_iter().chain(decimal).filter(|unit| self.0.is_multiple_of(unit.1));
        let (name, bytes) = exact.max_by_key(|unit| unit.1).unwrap_or(("B", 1));
        format!("{}{name}", self.0 / bytes)
    }
}

impl OptionValue for Size {
    const FORM: &'static str = "N or WxH, such as 5 or 5x4";
    const IS_HARMLESS: bool = true;

    fn parse(text: &str) -> Option<Size> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        Some(Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?))
    }

    fn text(&self) -> String {
        if self.width == self.height { self.width.to_string() } else { self.to_string() }
    }
}
