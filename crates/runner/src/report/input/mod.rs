//! What a report takes from a run's folder. Only `run.json` must be there.

mod games;
mod manifest;
mod rows;
mod tables;

use std::collections::HashMap;
use std::path::Path;

pub(super) use games::{Played, Record, Results};
pub(super) use manifest::{Entrant, Game, Manifest};
pub(super) use tables::{Cross, Estimate, Pairing, Rating, Step};

use self::rows::Reader;
use crate::rules::InputError;

pub(super) struct Run {
    /// The folder's name.
    pub name: String,
    pub manifest: Manifest,
    /// These three have an item for each game of the manifest.
    pub ratings: Vec<Vec<Rating>>,
    pub crosses: Vec<Cross>,
    pub played: Vec<Played>,
    /// The path of the sequential test, thinned if it is long.
    pub steps: Vec<Step>,
    /// The run's own.
    pub warnings: Vec<String>,
    /// What could not be read.
    pub faults: Vec<String>,
}

impl Run {
    pub fn read(folder: &Path) -> Result<Run, InputError> {
        let manifest = Manifest::read(folder)?;
        let names = Names {
            games: places(manifest.games.iter().map(|game| &game.entrant)),
            agents: places(manifest.agents.iter()),
        };
        let mut reader = Reader::new(folder);
        let ratings = tables::ratings(&mut reader, &manifest, &names)?;
        let crosses = tables::crosses(&mut reader, &manifest, &names, &ratings)?;
        let played = games::read(&mut reader, &manifest, &names)?;
        let steps = if manifest.sprt.is_some() { tables::steps(&mut reader)? } else { Vec::new() };
        let warnings = reader.lines("warnings.txt")?;
        let whole = folder.canonicalize().unwrap_or_default();
        let name = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Run { name, manifest, ratings, crosses, played, steps, warnings, faults: reader.faults })
    }

    pub fn finished(&self) -> u64 {
        self.played.iter().map(|played| played.first_seat.games()).sum()
    }

    pub fn agent_name(&self, agent: usize) -> &str {
        &self.manifest.agents[agent].name
    }
}

/// Where each name stands in the manifest.
struct Names<'a> {
    games: HashMap<&'a [u8], usize>,
    agents: HashMap<&'a [u8], usize>,
}

impl Names<'_> {
    fn game(&self, cell: &[u8]) -> Option<usize> {
        self.games.get(unescaped(cell)).copied()
    }

    fn agent(&self, cell: &[u8]) -> Option<usize> {
        self.agents.get(unescaped(cell)).copied()
    }
}

fn places<'a>(entrants: impl Iterator<Item = &'a Entrant>) -> HashMap<&'a [u8], usize> {
    entrants.map(|entrant| entrant.name.as_bytes()).zip(0..).collect()
}

fn unescaped(cell: &[u8]) -> &[u8] {
    str::from_utf8(cell).map_or(cell, |text| crate::folder::names::unescape(text).as_bytes())
}
