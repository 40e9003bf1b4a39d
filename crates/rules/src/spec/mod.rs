//! Specs such as `hex:size=7,swap=none`, which name a game or an agent with its options.

mod options;
mod value;

use std::fmt;
use std::str::FromStr;

pub use options::{Declared, Options, Resolved};
pub use value::{Bytes, Numbers, OptionValue};

use crate::InputError;
use crate::error::excerpt;

/// `NAME` or `NAME:key=value,key=value`. Names and keys are read in either case. The key `cmd`
/// takes the rest of the text, commas included.
///
/// ```
/// use torneio_rules::spec::Spec;
///
/// let mut spec: Spec = "Hex:size=7".parse()?;
/// spec.set("swap", "none");
/// assert_eq!((spec.name(), spec.get("size")), ("hex", Some("7")));
/// assert_eq!(spec.to_string(), "hex:size=7,swap=none");
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spec {
    name: String,
    settings: Vec<(String, String)>,
}

impl Spec {
    /// The longest spec that is read, in bytes.
    pub const MAX_LEN: usize = 8192;

    /// The name of the game or agent, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The keys and values, in the order given.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &str)> {
        self.settings.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The value given for `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.settings().find(|&(given, _)| given == key).map(|(_, value)| value)
    }

    /// Gives `key` this value, in place of any that it had.
    pub fn set(&mut self, key: &str, value: impl ToString) {
        match self.settings.iter_mut().find(|(given, _)| given == key) {
            Some((_, old)) => *old = value.to_string(),
            None => self.settings.push((key.to_owned(), value.to_string())),
        }
        self.settings.sort_by_key(|(key, _)| key == "cmd");
    }

    fn read(text: &str) -> Result<Spec, InputError> {
        let refuse = |message: String| Err(InputError::new(message));
        if text.len() > Spec::MAX_LEN {
            return refuse(format!("it is longer than the limit of {} bytes", Spec::MAX_LEN));
        }
        if text.trim().contains(char::is_control) {
            return refuse("it holds a control character".to_owned());
        }
        let (name, mut rest) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = Spec { name: name.trim().to_lowercase(), settings: Vec::new() };
        if spec.name.is_empty() || spec.name.contains(['=', ',']) {
            return refuse("it must be NAME or NAME:key=value,key=value".to_owned());
        }
        while !rest.trim().is_empty() {
            let (setting, mut after) = rest.split_once(',').unwrap_or((rest, ""));
            let Some((key, mut value)) = setting.split_once('=') else {
                return refuse(format!("`{}` is not key=value", excerpt(setting.trim())));
            };
            let lower = key.trim().to_lowercase();
            if lower == "cmd" {
                (value, after) = (&rest[key.len() + 1..], "");
            }
            if spec.get(&lower).is_some() {
                return refuse(format!("option `{}` is given twice", excerpt(&lower)));
            }
            spec.set(&lower, value.trim());
            rest = after;
        }
        Ok(spec)
    }
}

impl FromStr for Spec {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Spec, InputError> {
        Spec::read(text).map_err(|error| error.at(format_args!("spec `{}`", excerpt(text))))
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.settings().enumerate().try_for_each(|(index, (key, value))| {
            write!(f, "{}{key}={value}", if index == 0 { ':' } else { ',' })
        })
    }
}
