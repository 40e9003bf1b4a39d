//! Checking that the agents of several folders were made of the same files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Result;

use super::{Manifest, RunDesign};
use crate::sources::{Change, Digests};
use torneio_rules::InputError;

/// What has played in the folders so far.
#[derive(Default)]
pub(crate) struct SameFiles {
    /// `None` until a folder has a record of its files.
    digests: Option<Digests>,
    /// By game and agent: the first such folder in which it has played.
    played_in: BTreeMap<(String, String), PathBuf>,
}

impl SameFiles {
    /// Refuses runs in which one agent has played with different files, and otherwise gives the
    /// files of them all. A rebuilt program counts as the same if its signature is accepted.
    pub fn check(runs: &[(PathBuf, Manifest)], accept_signature: bool) -> Result<Option<Digests>> {
        let mut records = runs.iter().map(|(_, manifest)| &manifest.history.files);
        let first = records.next().cloned().flatten();
        // Equal records need no look at the games, which would mean reading them all once more.
        if records.all(|files| *files == first) {
            return Ok(first);
        }
        let mut files = SameFiles::default();
        runs.iter()
            .try_for_each(|(folder, manifest)| files.join(folder, manifest, accept_signature))?;
        Ok(files.digests)
    }

    fn join(&mut self, folder: &Path, manifest: &Manifest, accept_signature: bool) -> Result<()> {
        let Some(files) = &manifest.history.files else { return Ok(()) };
        let (digests, survey) =
            (self.digests.get_or_insert_default(), manifest.design.survey(folder)?);
        for change @ Change { owner: (game, agent), .. } in digests.changes(files, accept_signature)
        {
            if let Some(earlier) = self.played_in.get(&(game.to_owned(), agent.to_owned()))
                && survey.has_played(change.owner)
            {
                let cause =
                    format!("{change} differs from the one that played in {}", earlier.display());
                return Err(InputError::new(cause).at(folder.display()).into());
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
}
