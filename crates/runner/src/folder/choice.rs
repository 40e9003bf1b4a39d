//! The folder of a run that was given no `--out`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Manifest, Subject};
use crate::console::output;

/// How a run chooses its folder.
pub(crate) struct Choice {
    /// Whether an agent is another program, whose files cannot all be seen.
    pub has_program: bool,
    /// Whether the name stands for the settings, and not for an experiment file that was edited.
    pub is_named_by_settings: bool,
    pub accept_signature: bool,
}

impl Choice {
    /// The first of `runs/NAME`, `runs/NAME-2`… that is new, or that holds this run with these agents.
    pub fn folder<S: Subject>(&self, name: &str, new: &Manifest<S>) -> Result<PathBuf> {
        let (mut path, mut passed) = (Path::new("runs").join(name), None);
        for number in 2u64.. {
            let Some(stored) = Manifest::<S>::read(&path)? else { break };
            let Some(reason) = self.objection(&path, &stored, new, passed.is_none())? else {
                return Ok(path);
            };
            passed = Some(format!("In {}, {reason}", path.display()));
            path = Path::new("runs").join(format!("{name}-{number}"));
        }
        if let Some(passed) = passed {
            output::note(format_args!("{passed}. This run goes in {}", path.display()));
        }
        Ok(path)
    }

    /// Why the run should not go on in `folder`. Another difference in the first folder is left for
    /// the resume to refuse, as it may be a slip.
    fn objection<S: Subject>(
        &self,
        folder: &Path,
        stored: &Manifest<S>,
        new: &Manifest<S>,
        is_first: bool,
    ) -> Result<Option<String>> {
        if stored.design.check_same_agents(&new.design).is_err() {
            return Ok(Some("an agent has other options".to_owned()));
        } else if let Some(change) = stored.changed_file(folder, new, self.accept_signature)? {
            return Ok(Some(change));
        }
        let mut wanted = new.design.clone();
        wanted.keep_former_openings(|game| stored.has_former_openings(game));
        if let Err(difference) = stored.design.check_extended_by(&wanted) {
            let has_other_openings =
                self.is_named_by_settings && stored.design.openings() != wanted.openings();
            return Ok((has_other_openings || !is_first).then_some(difference));
        } else if !self.has_program {
            return Ok(None);
        }
        let reason =
            "the run is finished, but its program may have changed in files that it does not name";
        Ok(stored.design.survey(folder)?.is_complete.then(|| reason.to_owned()))
    }
}
