//! Checking that the agents of several folders were made of the same files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Manifest, Subject};
use crate::rules::InputError;
use crate::sources::{Change, Digests, THIS_PROGRAM};

/// What has played in the folders so far.
#[derive(Default)]
pub(crate) struct SameFiles {
    /// `None` until a folder has a record of its files.
    digests: Option<Digests>,
    /// By game and agent: the first such folder in which it has played.
    played_in: BTreeMap<(String, String), PathBuf>,
}

impl SameFiles {
    /// Refuses a folder in which an agent has played with other files than in an earlier one. A
    /// rebuilt program counts as the same if its signature is accepted.
    pub fn join(
        &mut self,
        folder: &Path,
        manifest: &Manifest,
        accept_signature: bool,
    ) -> Result<()> {
        let Some(files) = &manifest.history.files else { return Ok(()) };
        let (digests, survey) =
            (self.digests.get_or_insert_default(), manifest.design.survey(folder)?);
        for change @ Change { owner: (game, agent), file } in digests.changes(files) {
            if let Some(earlier) = self.played_in.get(&(game.to_owned(), agent.to_owned()))
                && survey.has_played(change.owner)
                && !(accept_signature && file == THIS_PROGRAM)
            {
                let cause =
                    format!("{change} differs from the one that played in {}", earlier.display());
                bail!(InputError::new(cause).at(folder.display()));
            }
        }
        digests.absorb(files, |owner| survey.has_played(owner));
        for (game, agents) in survey.played {
            for agent in agents {
                self.played_in.entry((game.clone(), agent)).or_insert_with(|| folder.to_owned());
            }
        }
        Ok(())
    }

    pub fn into_digests(self) -> Option<Digests> {
        self.digests
    }
}
