//! What a report takes from a run's folder. Only `run.json` must be there.

mod games;
mod reader;
mod tables;

use std::collections::HashMap;
use std::path::Path;

pub(super) use games::{Results, Sampled, Totals};
pub(super) use tables::{Cross, Estimate, Pairing, Rating, Step};

use self::reader::Reader;
use crate::experiment::{Design, Label};
use crate::folder::StoredRun;
use crate::folder::names::unescape;
use crate::rules::InputError;

pub(super) struct Run {
    /// The folder's name.
    pub name: String,
    pub stored: StoredRun,
    /// These three have an item for each game of the design.
    pub ratings: Vec<Vec<Rating>>,
    pub crosses: Vec<Cross>,
    pub played: Vec<Totals>,
    /// The path of the sequential test, thinned if it is long.
    pub steps: Vec<Step>,
    /// The run's own.
    pub warnings: Vec<String>,
    /// What could not be read.
    pub faults: Vec<String>,
}

impl Run {
    pub fn read(folder: &Path) -> Result<Run, InputError> {
        let stored = StoredRun::open(folder)?;
        let design = stored.design();
        let names = Names {
            games: places(design.games.iter().map(|game| &game.label)),
            agents: places(design.agents.iter()),
        };
        let mut reader = Reader::new(folder);
        let mut ratings = tables::ratings(&mut reader, design, &names)?;
        let crosses = tables::crosses(&mut reader, design, &names, &mut ratings)?;
        let played = games::read(&mut reader, design, &names)?;
        let steps = if design.sprt.is_some() { tables::steps(&mut reader)? } else { Vec::new() };
        let warnings = reader.lines("warnings.txt")?;
        let whole = folder.canonicalize().unwrap_or_default();
        let name = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Run { name, stored, ratings, crosses, played, steps, warnings, faults: reader.faults })
    }

    pub fn design(&self) -> &Design {
        self.stored.design()
    }

    pub fn finished(&self) -> u64 {
        self.played.iter().map(|played| played.first_seat.games()).sum()
    }

    pub fn agent_name(&self, agent: usize) -> &str {
        &self.design().agents[agent].name
    }
}

/// Where each name stands in the design.
struct Names<'a> {
    games: HashMap<&'a str, usize>,
    agents: HashMap<&'a str, usize>,
}

impl Names<'_> {
    fn game(&self, cell: &str) -> Option<usize> {
        self.games.get(unescape(cell)).copied()
    }

    fn agent(&self, cell: &str) -> Option<usize> {
        self.agents.get(unescape(cell)).copied()
    }
}

fn places<'a>(labels: impl Iterator<Item = &'a Label>) -> HashMap<&'a str, usize> {
    labels.map(|label| label.name.as_str()).zip(0..).collect()
}
