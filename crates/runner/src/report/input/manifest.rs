//! The part of `run.json` that a report shows.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use serde_json::Value;

use crate::rules::InputError;

#[derive(Deserialize)]
pub(crate) struct Manifest {
    pub version: String,
    pub signature: String,
    pub seed: u64,
    pub shard: Option<(u64, u64)>,
    pub anchor: Option<(String, f64)>,
    /// Empty in a round robin.
    #[serde(default)]
    pub gauntlet: Vec<String>,
    pub sprt: Option<Test>,
    pub agents: Vec<Entrant>,
    pub games: Vec<Game>,
}

/// A sequential test of the first agent minus the second.
#[derive(Deserialize)]
pub(crate) struct Test {
    pub elo0: f64,
    pub elo1: f64,
    pub alpha: f64,
    pub beta: f64,
    pub model: String,
}

/// An agent or a game.
#[derive(Deserialize)]
pub(crate) struct Entrant {
    pub name: String,
    /// Shared by all that come from one sweep.
    pub family: String,
    #[serde(default)]
    pub swept: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub(crate) struct Game {
    #[serde(flatten)]
    pub entrant: Entrant,
    pub spec: String,
    pub pairs: u64,
    /// `plies`, and perhaps `file`, `filter` and `margin`.
    #[serde(default)]
    pub openings: BTreeMap<String, Value>,
    /// Each agent's spec in this game.
    #[serde(default)]
    pub specs: Vec<String>,
}

impl Entrant {
    /// The family without its lists: `uct:c=1` for `uct:playouts=[10,100],c=1`.
    pub fn stem(&self) -> String {
        let mut stem = self.family.clone();
        for option in self.swept.keys() {
            let Some((before, list)) = split_at_list(&stem, option) else { continue };
            let after = list.split_once(']').map_or("", |(_, after)| after);
            stem = format!("{before}{}", after.trim_start_matches([',', ' ']));
            stem.truncate(stem.trim_end_matches([':', ',', ' ']).len());
        }
        stem
    }
}

/// What stands before `option=[`, and what after. The end of a longer option's name is no match.
fn split_at_list<'a>(spec: &'a str, option: &str) -> Option<(&'a str, &'a str)> {
    let opening = format!("{option}=[");
    let mut splits = spec.match_indices(&opening).map(|(at, _)| spec.split_at(at));
    let (before, list) = splits.find(|(before, _)| before.ends_with([':', ',', ' ']))?;
    Some((before, &list[opening.len()..]))
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Manifest, InputError> {
        let refuse = |cause: String| InputError::new(cause).at(folder.display());
        let json = fs::read(folder.join("run.json")).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => {
                refuse("it is not a run's folder, as there is no run.json in it".to_owned())
            }
            _ => refuse(format!("cannot read run.json: {error}")),
        })?;
        serde_json::from_slice(&json)
            .map_err(|error| refuse(format!("run.json is not a run's record: {error}")))
    }
}
