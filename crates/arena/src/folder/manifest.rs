//! `run.json` or `tune.json`: the resolved experiment, and the builds and files that played it.
//! These decide whether a run may be resumed or merged.

use std::collections::{BTreeMap, BTreeSet};

use std::path::Path;

use crate::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use torneio_board::text;

use super::MANIFEST;
use super::rows::visit_rows;
use crate::design::{Design, GameDesign, OpeningDesign, Schedule};
use crate::files;
use crate::memory::{self, Need};
use crate::results::Ledger;
use crate::sources::{Digests, Owner, THIS_PROGRAM};
use torneio_rules::{InputError, excerpt};

/// Raised whenever an older program would misread the folder, or number or seed its games otherwise.
///
/// Format 1 has no `files`, no `first_format`, no level openings and no positions.
const FORMAT: u32 = 2;
/// Room for the specs of 400 agents in 400 games.
const LARGEST: u64 = 128 << 20;

/// The settings that fix the games of a run.
pub(crate) trait RunDesign: Clone + PartialEq + Serialize + DeserializeOwned {
    /// The manifest's name, which also tells one kind of folder from another.
    const FILE: &str;

    /// Checks that `new` would play these games, and perhaps more. Fails with the first difference.
    fn check_extended_by(&self, new: &Self) -> Result<(), String>;

    /// Checks that the agents that both have are the same, as far as their specs tell.
    fn check_same_agents(&self, new: &Self) -> Result<(), String>;

    /// The full spec of an agent in a game, or of the game's opening filter.
    fn spec_mut(&mut self, owner: Owner) -> Option<&mut String>;

    /// What the record calls one of the plan's games.
    fn name_of(game: &GameDesign) -> &str;

    /// The openings of each game, by its name.
    fn openings(&self) -> Vec<(&str, &OpeningDesign)>;

    /// Gives the former default openings to the games that have today's and that `had_them` accepts.
    fn keep_former_openings(&mut self, had_them: impl Fn(&str) -> bool);

    /// Reads how far the run in `folder`, which has these settings, has got.
    fn survey(&self, folder: &Path) -> Result<Survey>;
}

/// What a folder's games say about its run.
pub(crate) struct Survey {
    /// By game: the agents that have played it, and the empty name if any has.
    pub played: BTreeMap<String, BTreeSet<String>>,
    /// Whether it needs no more games.
    pub is_complete: bool,
}

impl Survey {
    pub fn has_played(&self, (game, agent): Owner) -> bool {
        self.played.get(game).is_some_and(|agents| agents.contains(agent))
    }
}

impl RunDesign for Design {
    const FILE: &str = MANIFEST;

    fn check_extended_by(&self, new: &Design) -> Result<(), String> {
        // The comparison trusts the shape of a design, and this one may come from a damaged file.
        Schedule::new(self.clone()).map_err(|error| error.to_string())?;
        Design::check_extended_by(self, new)
    }

    fn check_same_agents(&self, new: &Design) -> Result<(), String> {
        Design::check_same_agents(self, new)
    }

    fn spec_mut(&mut self, (game, agent): Owner) -> Option<&mut String> {
        let (game, place) = (self.game(game)?, self.agent(agent));
        match agent {
            "" => self.games[game].openings.filter.as_mut(),
            _ => self.games[game].specs.get_mut(place?),
        }
    }

    fn name_of(game: &GameDesign) -> &str {
        &game.label.name
    }

    fn openings(&self) -> Vec<(&str, &OpeningDesign)> {
        self.games.iter().map(|game| (game.label.name.as_str(), &game.openings)).collect()
    }

    fn keep_former_openings(&mut self, had_them: impl Fn(&str) -> bool) {
        Design::keep_former_openings(self, |game| had_them(&game.label.name));
    }

    fn survey(&self, folder: &Path) -> Result<Survey> {
        let schedule = Schedule::new(self.clone()).map_err(|error| error.at(folder.display()))?;
        let (mut ledger, mut seen) = (Ledger::new(&schedule), BTreeSet::new());
        visit_rows(folder, &schedule, &mut |game, course| {
            seen.extend(game.fixture.seats.map(|agent| (game.fixture.game, agent)));
            if !ledger.has(game.fixture) {
                ledger.add(&game, course);
            }
            Ok(())
        })?;
        let mut played = BTreeMap::<_, BTreeSet<_>>::new();
        for (game, agent) in seen {
            let names = [self.agents[agent].name.clone(), String::new()];
            played.entry(self.games[game].label.name.clone()).or_default().extend(names);
        }
        Ok(Survey { played, is_complete: ledger.is_complete() })
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Manifest<S = Design> {
    pub format: u32,
    #[serde(flatten)]
    pub history: History,
    #[serde(flatten)]
    pub design: S,
}

/// How a run's games were played.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    /// The version and bench signature of the build that began the run.
    pub version: String,
    pub signature: String,
    /// The signatures of the other builds that the user let continue it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    accepted_signatures: Vec<String>,
    /// What was amiss during play and does not show in the games, such as crowded cores.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub warnings: BTreeSet<String>,
    /// The format in which the run was begun.
    #[serde(default = "first_of_all")]
    first_format: u32,
    /// What the agents are made of. It is not known of games that were stored in format 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<Digests>,
}

fn first_of_all() -> u32 {
    1
}

impl<S: RunDesign> Manifest<S> {
    pub fn new(design: S, signature: String, files: Digests) -> Self {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        let (accepted_signatures, warnings) = Default::default();
        let history = History {
            version,
            signature,
            accepted_signatures,
            warnings,
            first_format: FORMAT,
            files: Some(files),
        };
        Manifest { format: FORMAT, history, design }
    }

    /// The record in a folder, if it has one.
    pub fn read(folder: &Path) -> Result<Option<Self>, InputError> {
        let unreadable = |error| InputError::new(format!("cannot read {}: {error}", S::FILE));
        let (path, here) = (folder.join(S::FILE), |error: InputError| error.at(folder.display()));
        let Some(file) = files::open(&path).map_err(unreadable).map_err(here)? else {
            return Ok(None);
        };
        let size = file.metadata().map_err(unreadable).map_err(here)?.len();
        if size > LARGEST {
            return Err(here(InputError::new(format!(
                "{} is over {} MiB",
                S::FILE,
                LARGEST >> 20
            ))));
        } else if size > 1 << 20 {
            // Parsing can take 32 bytes for a number of one digit, and a vector's spare room.
            let what = format_args!("reading {}", S::FILE);
            memory::require(what, Need::used(32 * size), "").map_err(here)?;
        }
        Manifest::parse(text::read(&path, LARGEST)?.as_bytes()).map(Some).map_err(here)
    }

    /// The format is read first, as another may have other keys.
    fn parse(json: &[u8]) -> Result<Self, InputError> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let damaged = |error: serde_json::Error| {
            let cause: String = error.to_string().chars().take(300).collect();
            InputError::new(format!("{} is not a run's record: {cause}", S::FILE))
        };
        let Header { format } = serde_json::from_slice(json).map_err(damaged)?;
        if !(1..=FORMAT).contains(&format) {
            let advice = if format > FORMAT { "; use a newer version of Torneio" } else { "" };
            return Err(InputError::new(format!(
                "{} has format {format}, and this program reads formats 1 to {FORMAT}{advice}",
                S::FILE
            )));
        }
        let history = serde_json::from_slice(json).map_err(damaged)?;
        Ok(Manifest { format, history, design: serde_json::from_slice(json).map_err(damaged)? })
    }

    /// Whether the run began when this game's openings were the default ones.
    pub fn has_former_openings(&self, game: &str) -> bool {
        self.history.first_format == 1
            && self.design.openings().contains(&(game, &OpeningDesign::FORMER_DEFAULT))
    }

    /// The first file of `new` that differs from what has played in `folder`, in words. A rebuilt
    /// program counts as the same if its signature is accepted.
    pub fn changed_file(
        &self,
        folder: &Path,
        new: &Self,
        accept_signature: bool,
    ) -> Result<Option<String>> {
        let (Some(old), Some(new)) = (&self.history.files, &new.history.files) else {
            return Ok(None);
        };
        let mut changes = old.changes(new, accept_signature).peekable();
        let Some(survey) = changes.peek().map(|_| self.design.survey(folder)).transpose()? else {
            return Ok(None);
        };
        Ok(changes.find(|change| survey.has_played(change.owner)).map(|change| match change.file {
            THIS_PROGRAM => format!("{change} has been rebuilt since its games were played (--accept-signature says that it plays as before)"),
            _ => format!("{change} has changed since its games were played"),
        }))
    }

    /// This record once games from the builds of `other` have joined the run.
    pub(super) fn joined_by(
        mut self,
        other: &Self,
        accept_signature: bool,
    ) -> Result<Self, InputError> {
        let (own, other) = (&mut self.history, &other.history);
        for signature in [&other.signature].into_iter().chain(&other.accepted_signatures) {
            if *signature == own.signature || own.accepted_signatures.contains(signature) {
                continue;
            } else if !accept_signature {
                return Err(InputError::new(format!(
                    "builds that play differently would share this run (bench signatures {} and {}); \
                     keep them apart, or mix their games with --accept-signature",
                    excerpt(&own.signature),
                    excerpt(signature)
                )));
            }
            own.accepted_signatures.push(signature.clone());
        }
        own.warnings.extend(other.warnings.iter().cloned());
        own.first_format = own.first_format.min(other.first_format);
        Ok(Manifest { format: FORMAT, ..self })
    }

    /// The record after `new` has continued this run, which is in `folder`, if it may.
    pub(super) fn resumed_by(
        &self,
        folder: &Path,
        new: &Self,
        accept_signature: bool,
    ) -> Result<Self> {
        let refusal = |cause| {
            InputError::new(format!("{cause}; give --out another folder")).at(folder.display())
        };
        let checked = self.design.check_extended_by(&new.design);
        checked.map_err(|difference| {
            refusal(format!("it holds a different experiment ({difference})"))
        })?;
        if let Some(change) = self.changed_file(folder, new, accept_signature)? {
            return Err(refusal(change).into());
        }
        let mut record = Manifest { design: new.design.clone(), ..self.clone() };
        if let Some(mut files) = new.history.files.clone() {
            files.outputs.extend(record.history.files.into_iter().flat_map(|old| old.outputs));
            record.history.files = Some(files);
        }
        Ok(record.joined_by(new, accept_signature).map_err(|error| error.at(folder.display()))?)
    }
}
