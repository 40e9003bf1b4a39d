//! What a user asks to have tuned.

use std::str::FromStr;

use torneio_rules::spec::{Numbers, OptionValue};

use super::Steps;
use crate::Terms;

/// What to tune, and on which games.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// The game's spec.
    pub game: String,
    /// The agent's spec, with its budget and the values to start from.
    pub agent: String,
    /// The options to fit.
    pub options: Vec<Request>,
    /// The openings, and the pairs to play: 2,000 by default. More pairs extend a finished run.
    pub terms: Terms,
    /// The seed of the openings, the perturbations and the agents' random numbers.
    pub seed: Option<u64>,
    /// How far the options are perturbed and moved.
    pub steps: Steps,
}

impl Settings {
    /// The default settings for these options of an agent.
    pub fn new(game: &str, agent: &str, options: Vec<Request>) -> Settings {
        let (terms, seed, steps) = Default::default();
        Settings { game: game.to_owned(), agent: agent.to_owned(), options, terms, seed, steps }
    }
}

/// An option to fit, parsed from `NAME` or `NAME=LOW..HIGH`.
#[derive(Clone)]
pub struct Request {
    pub(super) name: String,
    /// It counts as whole if both ends are written as whole numbers.
    pub(super) range: Option<Numbers>,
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
