//! `run.json` or `tune.json`: the resolved experiment and the build that played it, which decide whether a run
//! may be resumed or merged.

use std::path::Path;
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::MANIFEST;
use crate::experiment::Design;
use crate::rules::{InputError, excerpt};
use crate::tournament::Schedule;

/// Raised whenever an older program would misread the folder, or number or seed its games otherwise.
const FORMAT: u32 = 1;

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

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest<S = Design> {
    format: u32,
    version: String,
    /// The bench signature of the build that began the run.
    signature: String,
    /// Those of the other builds that the user let continue it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    accepted_signatures: Vec<String>,
    #[serde(flatten)]
    pub design: S,
}

impl<S: Subject> Manifest<S> {
    pub fn new(design: S, signature: String) -> Self {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Manifest { format: FORMAT, version, signature, accepted_signatures: Vec::new(), design }
    }

    /// The record in a folder, if it has one.
    pub(super) fn read(folder: &Path) -> Result<Option<Self>, InputError> {
        let manifest = match fs::read(folder.join(S::FILE)) {
            Ok(json) => Manifest::parse(&json).map(Some),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(InputError::new(format!("cannot read {}: {error}", S::FILE))),
        };
        manifest.map_err(|error| error.at(folder.display()))
    }

    fn parse(json: &[u8]) -> Result<Self, InputError> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let damaged =
            |error| InputError::new(format!("{} is not a run's record: {error}", S::FILE));
        match serde_json::from_slice(json).map_err(damaged)? {
            Header { format: FORMAT } => serde_json::from_slice(json).map_err(damaged),
            Header { format } => Err(InputError::new(format!(
                "its run has format {format}, and this program reads format {FORMAT}"
            ))),
        }
    }

    /// This record once games from the builds of `other` have joined the run.
    pub(super) fn joined_by(
        mut self,
        other: &Self,
        accept_signature: bool,
    ) -> Result<Self, InputError> {
        for signature in [&other.signature].into_iter().chain(&other.accepted_signatures) {
            if *signature == self.signature || self.accepted_signatures.contains(signature) {
                continue;
            } else if !accept_signature {
                return Err(InputError::new(format!(
                    "builds that play differently would share this run (bench signatures {} and {}); \
                     keep them apart, or mix their games with --accept-signature",
                    excerpt(&self.signature),
                    excerpt(signature)
                )));
            }
            self.accepted_signatures.push(signature.clone());
        }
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
