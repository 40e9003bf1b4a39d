//! What the user asks to have played, from a file or the command line, and its checked form.

mod design;
mod file;
mod plan;
mod source;
mod sweep;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
pub(crate) use design::{Design, GameDesign, Label, OpeningDesign, Shard, same};
pub(crate) use plan::Plan;

use crate::rules::InputError;
use crate::sprt::Test;

/// A tournament as it was asked for, with its sweeps expanded. [`Experiment::plan`] checks it.
#[derive(Default)]
pub(crate) struct Experiment {
    pub games: Vec<Entry>,
    pub agents: Vec<Entry>,
    pub terms: Terms,
    /// What particular games have in place of the common terms and specs.
    pub overrides: Vec<Override>,
    pub seed: Option<u64>,
    /// The agents that meet all others. Without any, everyone meets everyone.
    pub gauntlet: Vec<Mention>,
    pub anchor: Option<(Mention, f64)>,
    pub sprt: Option<Test>,
    /// Whether to record what each move's search spent and found.
    pub figures: bool,
}

/// The settings that a game may have its own values of.
#[derive(Clone, Default, clap::Args)]
pub(crate) struct Terms {
    /// Pairs for each pairing: one opening played twice, seats exchanged [default: 50, or a cap
    /// of 20,000 with --sprt]
    #[arg(long, value_name = "N", value_parser = whole(PAIRS))]
    pairs: Option<u64>,
    /// Start each pair with this many plain random moves [default: openings that a search finds level]
    #[arg(long, value_name = "N", value_parser = whole(OPENING_PLIES))]
    opening_plies: Option<u64>,
    /// Take the openings from this file, one line of moves each
    #[arg(long, value_name = "FILE")]
    opening_file: Option<PathBuf>,
    /// Keep only openings that this agent, such as `alphabeta:depth=3`, finds balanced
    #[arg(long, value_name = "SPEC")]
    opening_filter: Option<String>,
    /// How far from level the filter's value (-1 to 1) may be [default: 0.2]
    #[arg(long, value_name = "X")]
    opening_margin: Option<f64>,
}

const PAIRS: RangeInclusive<u64> = 1..=crate::tournament::MAX_PAIRS;
const OPENING_PLIES: RangeInclusive<u64> = 0..=1000;
pub(crate) const DEFAULT_SEED: u64 = 1;

fn whole(range: RangeInclusive<u64>) -> RangedU64ValueParser {
    RangedU64ValueParser::new().range(range)
}

impl Terms {
    /// These terms, with `pairs` if they leave that open.
    pub fn or_pairs(&self, pairs: u64) -> Terms {
        self.or(Terms { pairs: Some(pairs), ..Terms::default() })
    }

    /// The flags and values that ask another command for openings of the same kind.
    pub fn opening_flags(&self) -> Vec<(&'static str, String)> {
        let flags = [
            ("--opening-plies", self.opening_plies.map(|plies| plies.to_string())),
            ("--opening-file", self.opening_file.as_ref().map(|path| path.display().to_string())),
            ("--opening-filter", self.opening_filter.clone()),
            ("--opening-margin", self.opening_margin.map(|margin| margin.to_string())),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some((flag, value?))).collect()
    }

    /// These terms, with `common` for what they leave open.
    fn or(&self, common: Terms) -> Terms {
        Terms {
            pairs: self.pairs.or(common.pairs),
            opening_plies: self.opening_plies.or(common.opening_plies),
            opening_file: self.opening_file.clone().or(common.opening_file),
            opening_filter: self.opening_filter.clone().or(common.opening_filter),
            opening_margin: self.opening_margin.or(common.opening_margin),
        }
    }
}

/// The terms and agents' specs of the games that `game` names.
pub(crate) struct Override {
    game: Mention,
    terms: Terms,
    agents: Vec<Entry>,
}

/// The file and line that gave something, if a file did.
#[derive(Clone, Default)]
struct Place(Option<String>);

impl Place {
    fn blame(&self, error: InputError) -> InputError {
        match &self.0 {
            Some(place) => error.at(place),
            None => error,
        }
    }
}

/// A name that must be that of a game or an agent of the experiment.
pub(crate) struct Mention {
    name: String,
    place: Place,
}

impl Mention {
    pub fn new(name: &str) -> Mention {
        Mention { name: name.to_owned(), place: Place::default() }
    }
}

/// A game or an agent in an experiment.
pub(crate) struct Entry {
    pub label: Label,
    spec: String,
    place: Place,
}
