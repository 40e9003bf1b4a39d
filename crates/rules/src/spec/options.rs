//! Reading a spec's options, each declared once, where it is read.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::{Numbers, OptionValue, Spec};
use crate::error::excerpt;
use crate::{InputError, Size};

/// An option as its reader declared it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Declared {
    /// The key.
    pub name: &'static str,
    /// What it does, in a line.
    pub help: &'static str,
    /// The values that it takes, in words; empty where `help` says it.
    pub allowed: String,
    /// Those values, if they are plain numbers.
    pub numbers: Option<Numbers>,
    /// Its value when the spec gives none, if it then has one.
    pub default: Option<String>,
    /// The value in force.
    pub value: Option<String>,
}

/// A spec after all its options have been read and accepted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resolved {
    /// The spec with every option written out, other than the [added](Options::mark_as_added) ones
    /// that have their defaults.
    pub full: String,
    /// The spec with only the options that differ from their defaults. Two specs that mean the
    /// same have the same short form.
    pub short: String,
    /// Every option, in the order of reading.
    pub options: Vec<Declared>,
    /// What the user should know, although nothing was refused.
    pub warnings: Vec<String>,
    /// The files that the reader said that it [depends on](Options::depend_on).
    pub files: Vec<PathBuf>,
}

/// The options of a [`Spec`], being read.
///
/// Each call declares an option (name, default, range and help) and returns its value. Help
/// listings, resolved specs and "did you mean" all come from those declarations.
///
/// ```
/// use torneio_rules::spec::Options;
///
/// let spec = "greedy:width=3".parse()?;
/// let mut options = Options::new(&spec);
/// assert_eq!(options.number("width", 5u32, 1..=9, "Moves to look at")?, 3);
/// assert!(options.value("noise", true, "Break ties at random")?);
/// assert_eq!(options.finish()?.full, "greedy:width=3,noise=true");
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Options<'a> {
    spec: &'a Spec,
    position: Option<&'a str>,
    is_confined: bool,
    /// Keys and values that replace the declared defaults. Later ones win.
    presets: Vec<(&'static str, &'static str)>,
    declared: Vec<Declared>,
    added: Vec<&'static str>,
    kept: Vec<&'static str>,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
}

impl<'a> Options<'a> {
    /// Begins to read `spec`.
    pub fn new(spec: &'a Spec) -> Options<'a> {
        let (presets, declared, added, kept, warnings, files) = Default::default();
        Options {
            spec,
            position: None,
            is_confined: false,
            presets,
            declared,
            added,
            kept,
            warnings,
            files,
        }
    }

    /// Adds the text of a position, which then sets [`Options::size`].
    #[must_use]
    pub fn with_position(self, position: Option<&'a str>) -> Options<'a> {
        Options { position, ..self }
    }

    /// Says whether the spec comes from a source that may not choose files or programs, such as a web
    /// page. An option that is not [harmless](OptionValue::IS_HARMLESS) must then keep its default.
    #[must_use]
    pub fn confined(self, is_confined: bool) -> Options<'a> {
        Options { is_confined, ..self }
    }

    /// Replaces the defaults of switches and numbers that have yet to be read. `settings` is
    /// `key=value,key=value`, and each key must then be declared.
    pub fn set_defaults(&mut self, settings: &'static str) {
        let settings = settings.split(',').map(str::trim).filter(|setting| !setting.is_empty());
        self.presets.extend(settings.map(|s| s.split_once('=').unwrap_or((s, ""))));
    }

    /// Says that the agent or game is made of this file too, so that a run notices when it changes.
    /// A file that an option's text names needs no such call.
    pub fn depend_on(&mut self, file: impl Into<PathBuf>) {
        self.files.push(file.into());
    }

    /// Says that these options are newer than specs that runs have stored, and that with their defaults
    /// the agent is what it was without them. They are then written out only where they differ, so
    /// those runs can still be resumed.
    pub fn mark_as_added(&mut self, names: &[&'static str]) {
        self.added.extend(names);
    }

    /// Takes away the value of an option that has been read. If it has a default, the short spec says
    /// `name=none`, which its reader must take to mean the same.
    pub fn unset(&mut self, name: &str) {
        self.declared.iter_mut().filter(|it| it.name == name).for_each(|it| it.value = None);
    }

    /// Has the short spec name an option that has been read even at its default, because giving it
    /// changes what the rest of the spec means.
    pub fn keep_in_short_spec(&mut self, name: &'static str) {
        self.kept.push(name);
    }

    /// Whether the spec gives `name` a value.
    pub fn is_given(&self, name: &str) -> bool {
        self.spec.get(name).is_some()
    }

    /// Whether `name` is a switch that has been read, and is on.
    pub fn is_on(&self, name: &str) -> bool {
        self.declared.iter().any(|o| o.name == name && o.value.as_deref() == Some("true"))
    }

    /// An option that takes any value of its type, such as a switch.
    pub fn value<T: OptionValue>(
        &mut self,
        name: &'static str,
        default: T,
        help: &'static str,
    ) -> Result<T, InputError> {
        Ok(self.read(name, Some(&default), T::FORM.to_owned(), help, |_| true)?.unwrap_or(default))
    }

    /// An option that takes any value of its type, and has no default.
    pub fn optional<T: OptionValue>(
        &mut self,
        name: &'static str,
        help: &'static str,
    ) -> Result<Option<T>, InputError> {
        self.read(name, None, T::FORM.to_owned(), help, |_| true)
    }

    /// An option with a range.
    pub fn number<T: OptionValue + PartialOrd>(
        &mut self,
        name: &'static str,
        default: T,
        range: RangeInclusive<T>,
        help: &'static str,
    ) -> Result<T, InputError> {
        Ok(self.read_within(name, Some(&default), range, help)?.unwrap_or(default))
    }

    /// An option with a range, and with a default or none.
    pub fn optional_number<T: OptionValue + PartialOrd>(
        &mut self,
        name: &'static str,
        default: Option<T>,
        range: RangeInclusive<T>,
        help: &'static str,
    ) -> Result<Option<T>, InputError> {
        Ok(self.read_within(name, default.as_ref(), range, help)?.or(default))
    }

    /// An option that takes one of a few words. The first is the default.
    pub fn choice<T: Copy>(
        &mut self,
        name: &'static str,
        choices: &[(&'static str, T)],
        help: &'static str,
    ) -> Result<T, InputError> {
        let words = || choices.iter().map(|choice| choice.0);
        let given = self.spec.get(name).unwrap_or(choices[0].0);
        let Some(&(word, chosen)) = choices.iter().find(|c| c.0.eq_ignore_ascii_case(given)) else {
            return Err(InputError::unknown("value", given, words()).at(format!("option `{name}`")));
        };
        let allowed = words().collect::<Vec<_>>().join(", ");
        let (default, value) = (Some(choices[0].0.to_owned()), Some(word.to_owned()));
        self.declared.push(Declared { name, help, allowed, numbers: None, default, value });
        Ok(chosen)
    }

    /// The option `size`. The text of a position, which `measure` measures, overrides it.
    pub fn size(
        &mut self,
        default: Size,
        allowed: &str,
        measure: fn(&str) -> Option<Size>,
    ) -> Result<Size, InputError> {
        let help = "The board, N or WxH";
        let given = self.read("size", Some(&default), allowed.to_owned(), help, |_| true)?;
        let measured = self.position.and_then(measure);
        if let (Some(given), Some(measured)) = (given, measured)
            && given != measured
        {
            self.warnings.push(format!("the position sets the size to {measured}, not {given}"));
        }
        let size = measured.or(given).unwrap_or(default);
        if let Some(declared) = self.declared.last_mut() {
            declared.value = Some(size.text());
        }
        Ok(size)
    }

    /// Ends the reading. A key that nothing declared is an error.
    pub fn finish(self) -> Result<Resolved, InputError> {
        let names = || self.declared.iter().map(|option| option.name);
        let mut keys = self.spec.settings().chain(self.presets.iter().copied());
        if let Some((key, _)) = keys.find(|(key, _)| !names().any(|n| n == *key)) {
            return Err(InputError::unknown("option", key, names()));
        }
        let mut full = Spec { name: self.spec.name.clone(), settings: Vec::new() };
        let mut short = full.clone();
        for option in &self.declared {
            if let Some(value) = &option.value
                && (option.value != option.default || !self.added.contains(&option.name))
            {
                full.set(option.name, value);
            }
            if option.value != option.default || self.kept.contains(&option.name) {
                short.set(option.name, option.value.as_deref().unwrap_or("none"));
            }
        }
        let (full, short) = (full.to_string(), short.to_string());
        Ok(Resolved {
            full,
            short,
            options: self.declared,
            warnings: self.warnings,
            files: self.files,
        })
    }

    fn read_within<T: OptionValue + PartialOrd>(
        &mut self,
        name: &'static str,
        default: Option<&T>,
        range: RangeInclusive<T>,
        help: &'static str,
    ) -> Result<Option<T>, InputError> {
        let (low, high) = (range.start().text(), range.end().text());
        let allowed = format!("{low} to {high}");
        let given = self.read(name, default, allowed, help, |n| range.contains(n))?;
        if let Some(Declared { numbers: Some(numbers), .. }) = self.declared.last_mut() {
            numbers.low = low.parse().unwrap_or(numbers.low);
            numbers.high = high.parse().unwrap_or(numbers.high);
        }
        Ok(given)
    }

    /// Declares an option, and returns the value that the spec or a preset gives it.
    fn read<T: OptionValue>(
        &mut self,
        name: &'static str,
        default: Option<&T>,
        allowed: String,
        help: &'static str,
        accepts: impl Fn(&T) -> bool,
    ) -> Result<Option<T>, InputError> {
        let parse = |text| {
            let (form, range) = match T::parse(text) {
                Some(value) if accepts(&value) => return Ok(value),
                Some(_) => (allowed.as_str(), String::new()),
                None if allowed == T::FORM => (T::FORM, String::new()),
                None => (T::FORM, format!("; it takes {allowed}")),
            };
            let text = excerpt(text);
            Err(InputError::new(format!("option `{name}` must be {form}, not `{text}`{range}")))
        };
        let preset = self.presets.iter().rfind(|preset| preset.0 == name);
        let preset = preset.map(|preset| parse(preset.1)).transpose()?;
        let default = preset.as_ref().or(default);
        let given = self.spec.get(name);
        if self.is_confined
            && !T::IS_HARMLESS
            && given.is_some()
            && given != default.map(T::text).as_deref()
        {
            return Err(InputError::new(format!(
                "option `{name}` can be given only on the command line"
            )));
        }
        let given = given.map(parse).transpose()?;
        let value = given.as_ref().or(default).map(T::text);
        let (numbers, default) = (T::NUMBERS, default.map(T::text));
        self.declared.push(Declared { name, help, allowed, numbers, default, value });
        Ok(given.or(preset))
    }
}
