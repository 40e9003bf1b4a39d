//! `run.json` or `tune.json`: the resolved experiment and the builds that played it, which decide
//! whether a run may be resumed or merged.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::MANIFEST;
use crate::experiment::Design;
use crate::files;
use crate::memory::{self, Need};
use crate::rules::{InputError, excerpt};
use crate::tournament::Schedule;

/// Raised whenever an older program would misread the folder, or number or seed its games otherwise.
const FORMAT: u32 = 1;
/// Room for the specs of 400 agents in 400 games.
const LARGEST: u64 = 128 << 20;

/// The settings that fix the games of a run.
pub(crate) trait Subject: Clone + PartialEq + Serialize + DeserializeOwned {
    /// The manifest's name, which also tells one kind of folder from another.
    const FILE: &str;

    /// Checks that `new` would play these games, and perhaps more. Fails with the first difference.
    fn check_extended_by(&self, new: &Self) -> Result<(), String>;
}

impl Subject for Design {
    const FILE: &str = MANIFEST;

    fn check_extended_by(&self, new: &Design) -> Result<(), String> {
        // The comparison trusts the shape of a design, and this one may come from a damaged file.
        Schedule::new(self.clone()).map_err(|error| error.to_string())?;
        Design::check_extended_by(self, new)
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Manifest<S = Design> {
    format: u32,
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
}

impl<S: Subject> Manifest<S> {
    pub fn new(design: S, signature: String) -> Self {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        let (accepted_signatures, warnings) = Default::default();
        let history = History { version, signature, accepted_signatures, warnings };
        Manifest { format: FORMAT, history, design }
    }

    /// The record in a folder, if it has one.
    pub(super) fn read(folder: &Path) -> Result<Option<Self>, InputError> {
        let unreadable = |error| InputError::new(format!("cannot read {}: {error}", S::FILE));
        let read = || {
            let Some(file) = files::open(&folder.join(S::FILE)).map_err(unreadable)? else {
                return Ok(None);
            };
            let size = file.metadata().map_err(unreadable)?.len();
            if size > LARGEST {
                return Err(InputError::new(format!("{} is over {} MiB", S::FILE, LARGEST >> 20)));
            } else if size > 1 << 20 {
                // Parsing can take 32 bytes for a number of one digit, and a vector's spare room.
                memory::require(format_args!("reading {}", S::FILE), Need::used(32 * size), "")?;
            }
            let mut json = Vec::new();
            file.take(size).read_to_end(&mut json).map_err(unreadable)?;
            Manifest::parse(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json)).map(Some)
        };
        read().map_err(|error| error.at(folder.display()))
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
        if format != FORMAT {
            let advice = if format > FORMAT { "; use a newer version of Torneio" } else { "" };
            return Err(InputError::new(format!(
                "{} has format {format}, and this program reads format {FORMAT}{advice}",
                S::FILE
            )));
        }
        let history = serde_json::from_slice(json).map_err(damaged)?;
        Ok(Manifest { format, history, design: serde_json::from_slice(json).map_err(damaged)? })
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
        Ok(self)
    }

    /// The record after `new` has continued this run, if it may.
    pub(super) fn resumed_by(
        &self,
        new: &Self,
        accept_signature: bool,
    ) -> Result<Self, InputError> {
        self.design.check_extended_by(&new.design).map_err(|difference| {
            InputError::new(format!(
                "it holds a different experiment ({difference}); give --out another folder"
            ))
        })?;
        Manifest { design: new.design.clone(), ..self.clone() }.joined_by(new, accept_signature)
    }
}
