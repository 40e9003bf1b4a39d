//! The game that the user names beside a record, and how it meets what the record says.

use super::Record;
use super::unchecked::Unchecked;
use torneio_rules::InputError;
use torneio_rules::spec::Spec;
use torneio_search::{Loaded, Registry, Ruleset};

pub(crate) struct Given<'a> {
    pub registry: &'a Registry,
    pub spec: Option<Spec>,
    /// Whether a record of another game overrules `spec`, and is not refused.
    pub is_fallback: bool,
}

impl Given<'_> {
    /// The game of a record, as far as it has been read.
    pub fn game(&self, found: &Unchecked) -> Result<Loaded<Ruleset>, InputError> {
        let Record { game, position, .. } = &found.record;
        self.load(game, position.as_deref()).map_err(|error| match self.load(game, None) {
            Ok(_) => error.at(format_args!("line {}", found.position_line)),
            Err(_) if game.is_empty() => error,
            Err(_) => error.at(format_args!("line {}", found.game_line)),
        })
    }

    /// The game of a record that names it as `written`, which may be empty.
    pub fn load(
        &self,
        written: &str,
        position: Option<&str>,
    ) -> Result<Loaded<Ruleset>, InputError> {
        let cause = "it names no game; give one on the command line, as in `amazons:size=8`";
        let spec = match written {
            "" => self.spec.clone().ok_or_else(|| InputError::new(cause))?,
            _ => self.agreed(written)?,
        };
        self.registry.game(&spec.to_string(), position)
    }

    /// The record's spec with the options that only the command line gives.
    fn agreed(&self, written: &str) -> Result<Spec, InputError> {
        let mut spec: Spec = written.parse()?;
        let Some(given) = &self.spec else { return Ok(spec) };
        let conflict = match self.is_fallback {
            true => Ok(spec.clone()),
            false => Err(InputError::new(format!(
                "the record is of `{spec}`, but the command line says `{given}`; leave out what differs"
            ))),
        };
        if spec.name() != given.name() {
            return conflict;
        }
        let mut overruled = spec.clone();
        for (key, value) in given.settings() {
            overruled.set(key, value);
            if spec.get(key).is_none() {
                spec.set(key, value);
            }
        }
        if self.in_full(&spec)? == self.in_full(&overruled)? { Ok(spec) } else { conflict }
    }

    /// A spec as its game reads it, so that `size=5` compares equal to `size=5x5`.
    pub fn in_full(&self, spec: &Spec) -> Result<String, InputError> {
        self.registry.game(&spec.to_string(), None).map(|game| game.spec.full)
    }
}
