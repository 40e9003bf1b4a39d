//! `run.json`: the resolved experiment and the build that played it, which decide whether a run
//! may be resumed.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::MANIFEST;
use crate::experiment::{Arena, Plan};
use crate::rules::{InputError, excerpt};

/// Raised whenever an older program would misread the folder, or number or seed its games otherwise.
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    version: String,
    /// The bench signature of the build that began the run.
    signature: String,
    /// Those of the other builds that the user let continue it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    accepted_signatures: Vec<String>,
    seed: u64,
    pairs: u64,
    opening_plies: u64,
    /// Games and agents are in the order that the ids of `games.csv` count them.
    games: Vec<Game>,
}

#[derive(Serialize, Deserialize)]
struct Game {
    #[serde(flatten)]
    rules: Named,
    agents: Vec<Named>,
}

/// A name in the results, and its spec with every option written out.
#[derive(Serialize, Deserialize)]
struct Named {
    name: String,
    spec: String,
}

impl Manifest {
    pub fn new(plan: &Plan, signature: String) -> Manifest {
        let named = |name: &String, spec: &String| Named { name: name.clone(), spec: spec.clone() };
        let game = |arena: &Arena| {
            let agents = plan.agents.iter().zip(&arena.agents);
            Game {
                rules: named(&arena.name, &arena.rules.spec.full),
                agents: agents.map(|(name, agent)| named(name, &agent.spec.full)).collect(),
            }
        };
        Manifest {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            signature,
            accepted_signatures: Vec::new(),
            seed: plan.seed,
            pairs: plan.schedule.pairs(),
            opening_plies: plan.opening_plies,
            games: plan.games.iter().map(game).collect(),
        }
    }

    pub(super) fn parse(json: &[u8]) -> Result<Manifest, InputError> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let damaged = |error| InputError::new(format!("{MANIFEST} is not a run's record: {error}"));
        match serde_json::from_slice(json).map_err(damaged)? {
            Header { format: FORMAT } => serde_json::from_slice(json).map_err(damaged),
            Header { format } => Err(InputError::new(format!(
                "its run has format {format}, and this program reads format {FORMAT}"
            ))),
        }
    }

    /// Checks that `new` may continue this run. Gives the record to store, if that changes it.
    pub(super) fn resumed_by(
        mut self,
        new: &Manifest,
        accept_signature: bool,
    ) -> Result<Option<Manifest>, InputError> {
        if let Err(difference) = self.compare(new) {
            return Err(InputError::new(format!(
                "it holds a different experiment ({difference}); give --out another folder"
            )));
        }
        if self.signature == new.signature || self.accepted_signatures.contains(&new.signature) {
            return Ok(None);
        }
        if !accept_signature {
            return Err(InputError::new(format!(
                "its run was begun by a build that plays differently (bench signature {} there, {} \
                 here); give --out another folder, or mix their games with --accept-signature",
                excerpt(&self.signature),
                new.signature
            )));
        }
        self.accepted_signatures.push(new.signature.clone());
        Ok(Some(self))
    }

    /// Fails with the first difference between the experiments, in words.
    fn compare(&self, new: &Manifest) -> Result<(), String> {
        same("`seed`", self.seed, new.seed)?;
        same("`pairs`", self.pairs, new.pairs)?;
        same("`opening_plies`", self.opening_plies, new.opening_plies)?;
        same("the number of games", self.games.len(), new.games.len())?;
        for (index, (old, new)) in self.games.iter().zip(&new.games).enumerate() {
            old.rules.compare(&new.rules, "game", index)?;
            same("the number of agents", old.agents.len(), new.agents.len())?;
            for (index, (old, new)) in old.agents.iter().zip(&new.agents).enumerate() {
                old.compare(new, "agent", index)?;
            }
        }
        Ok(())
    }
}

impl Named {
    fn compare(&self, new: &Named, kind: &str, index: usize) -> Result<(), String> {
        same(format_args!("{kind} {}", index + 1), &self.name, &new.name)?;
        same(format_args!("{kind} `{}`", new.name), &self.spec, &new.spec)
    }
}

fn same<T: PartialEq + Display>(subject: impl Display, old: T, new: T) -> Result<(), String> {
    if old == new { Ok(()) } else { Err(format!("{subject} is `{old}` there, `{new}` here")) }
}
