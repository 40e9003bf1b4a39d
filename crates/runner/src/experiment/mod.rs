//! What the user asks to have played, from a file or the command line, and its checked form.

mod file;
mod plan;

use std::ops::RangeInclusive;

use clap::builder::RangedU64ValueParser;
pub(crate) use plan::{Arena, Plan};

use crate::rules::InputError;

/// A tournament as it was asked for. [`Experiment::plan`] checks it.
pub(crate) struct Experiment {
    pub games: Vec<Entry>,
    pub agents: Vec<Entry>,
    pub pairs: u64,
    pub opening_plies: u64,
    pub seed: u64,
}

/// A game or an agent in an experiment.
pub(crate) struct Entry {
    /// What the results call it.
    name: String,
    spec: String,
    /// The file and line that gave it.
    place: Option<String>,
}

impl Entry {
    pub fn new(name: &str, spec: &str) -> Entry {
        Entry { name: name.to_owned(), spec: spec.to_owned(), place: None }
    }

    fn blame(&self, error: InputError) -> InputError {
        match &self.place {
            Some(place) => error.at(place),
            None => error,
        }
    }
}

/// A number of an experiment, as both its file and its flag take it.
pub(crate) struct Setting {
    pub default: u64,
    range: RangeInclusive<u64>,
}

pub(crate) const PAIRS: Setting = Setting { default: 50, range: 1..=crate::tournament::MAX_PAIRS };
pub(crate) const OPENING_PLIES: Setting = Setting { default: 2, range: 0..=1000 };
pub(crate) const SEED: Setting = Setting { default: 1, range: 0..=u64::MAX };

impl Setting {
    pub fn parser(&self) -> RangedU64ValueParser {
        RangedU64ValueParser::new().range(self.range.clone())
    }
}
