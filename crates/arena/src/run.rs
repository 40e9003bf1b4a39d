//! What a tournament and a tuning share: the folder that they play into, and their threads.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use torneio_board::wording::counted;
use torneio_rules::Key;

use crate::experiment::{FormerAgent, Plan};
use crate::folder::{Folder, Manifest, RunDesign};
use crate::memory::{Room, cores};
use crate::play::Width;
use crate::sources::Watch;
use crate::{Arena, Control, Result, bench};

/// Where and how a run is played.  
#[derive(Clone, Debug, Default)]
pub struct RunOptions {
    /// The run's folder, in which the same run resumes. By default it is under `runs`.
    pub out: Option<PathBuf>,
    /// The games to play at once. By default, as many as cores and memory have room for.
    pub threads: Option<usize>,
    /// Resumes although this build's bench signature is not the run's.
    pub accept_signature: bool,
    /// The games, over all threads, whose leaves are gathered for each call of a network, as far as
    /// memory has room. By default only a network that [wants many](torneio_search::mcts::Evaluator::wants_many_games)
    /// gets any: 64, or 16 for each thread if that is more. This alone can change a game, if a
    /// network's rounding depends on its batch.
    pub batch_games: Option<usize>,
}

impl RunOptions {
    /// The games that each of so many threads has side by side, when `left` are to be played.
    pub(crate) fn width(&self, threads: usize, room: &Room, left: u64) -> Width {
        let wanted = self.batch_games.unwrap_or((16 * threads).max(64)) as u64;
        let games = wanted.min(left).div_ceil(threads as u64).min(room.most() / threads as u64);
        Width { games: games.max(1) as usize, is_for_all_networks: self.batch_games.is_some() }
    }
}

/// What a run's folder is called if the user does not say.
pub(crate) enum FolderName {
    /// After the experiment's file.
    OfFile(String),
    /// After the settings: see [`digest_name`].
    OfSettings(String),
}

/// A name by which the same settings find their folder again, and any others get their own.
pub(crate) fn digest_name(game: &str, settings: &impl Serialize) -> String {
    let whole = serde_json::to_string(settings).unwrap_or_default();
    let game = game.split(':').next().unwrap_or_default();
    format!("{game}-{:08x}", Key::stable(&whole).low() as u32)
}

/// A plan, and what it is played with.
pub(crate) struct Run<'a> {
    pub arena: &'a Arena,
    pub control: &'a Control,
    pub plan: Plan,
}

impl Run<'_> {
    /// The run's folder, and the record that it is to hold. If the folder's run began with
    /// other defaults, for its openings or its agents, the record and the plan get those.
    pub fn locate<S: RunDesign>(
        &mut self,
        design: S,
        name: &FolderName,
        options: &RunOptions,
    ) -> Result<(PathBuf, Manifest<S>)> {
        let registry = self.arena.registry();
        let files = self.plan.digests(registry, S::name_of);
        let mut manifest = Manifest::new(design, bench::signature(registry)?, files);
        self.control.check()?;
        let path = match &options.out {
            Some(out) => out.clone(),
            None => self.choose_folder(name, &manifest, options.accept_signature)?,
        };
        if let Some(stored) = Manifest::<S>::read(&path)? {
            let agents;
            (manifest.design, agents) = self.with_former_defaults(&manifest, &stored);
            self.plan.keep_former_openings(|game| stored.has_former_openings(S::name_of(game)))?;
            for note in self.plan.restore(agents)? {
                self.control.note(note);
            }
        }
        Ok((path, manifest))
    }

    /// The settings of `new` under the defaults with which `stored` began, and the agents that those
    /// change. Within one build, an agent can differ only because the user has changed it.
    fn with_former_defaults<S: RunDesign>(
        &self,
        new: &Manifest<S>,
        stored: &Manifest<S>,
    ) -> (S, Vec<FormerAgent>) {
        let mut design = new.design.clone();
        design.keep_former_openings(|game| stored.has_former_openings(game));
        let agents = match stored.history.signature == new.history.signature {
            true => Vec::new(),
            false => self.plan.former_agents(self.arena.registry(), &stored.design, &mut design),
        };
        (design, agents)
    }

    /// The first of `runs/NAME`, `runs/NAME-2`… that is new, or that holds this run with these
    /// agents. In the first folder, a difference other than in the agents is left for the resume
    /// to refuse, because it may be a slip in an edited file.
    fn choose_folder<S: RunDesign>(
        &self,
        name: &FolderName,
        new: &Manifest<S>,
        accept_signature: bool,
    ) -> Result<PathBuf> {
        let objection = |folder: &Path, stored: &Manifest<S>, is_first: bool| -> Result<_> {
            let (wanted, _) = self.with_former_defaults(new, stored);
            if stored.design.check_same_agents(&wanted).is_err() {
                return Ok(Some("an agent has other options".to_owned()));
            } else if let Some(change) = stored.changed_file(folder, new, accept_signature)? {
                return Ok(Some(change));
            }
            if let Err(difference) = stored.design.check_extended_by(&wanted) {
                // Two kinds of openings share a digest, so that old folders keep their names.
                let has_other_openings = matches!(name, FolderName::OfSettings(_))
                    && stored.design.openings() != wanted.openings();
                return Ok((has_other_openings || !is_first).then_some(difference));
            }
            let is_spent = self.plan.has_program() && stored.design.survey(folder)?.is_complete;
            let reason = "the run is finished, but its program may have changed in files that it does not name";
            Ok(is_spent.then(|| reason.to_owned()))
        };
        let (FolderName::OfFile(name) | FolderName::OfSettings(name)) = name;
        let (mut path, mut passed) = (Path::new("runs").join(name), None);
        for number in 2u64.. {
            let Some(stored) = Manifest::<S>::read(&path)? else { break };
            let Some(reason) = objection(&path, &stored, passed.is_none())? else {
                return Ok(path);
            };
            passed = Some(format!("In {}, {reason}", path.display()));
            path = Path::new("runs").join(format!("{name}-{number}"));
        }
        if let Some(passed) = passed {
            self.control.note(format_args!("{passed}. This run goes in {}", path.display()));
        }
        Ok(path)
    }

    /// The games to play at once when there is work for at most `useful`, and the warning that it
    /// has given if timed games will lack cores.
    pub fn threads(
        &self,
        options: &RunOptions,
        room: &Room,
        useful: u64,
    ) -> (usize, Option<String>) {
        let (cores, each) = (cores(), self.plan.threads_of_a_game());
        let wanted = options.threads.unwrap_or(cores / each);
        let threads = room.limit(wanted.min(useful as usize), "game", self.control);
        let width = if each > 1 { format!(" of {each} threads") } else { String::new() };
        let advice = match cores / each {
            0 => format!("give no agent more than threads={cores}"),
            fitting => format!("use --threads {fitting}"),
        };
        let crowding = (threads * each > cores && self.plan.has_time_budget()).then(|| {
            let (games, cores) =
                (counted(threads as u64, "timed game"), counted(cores as u64, "core"));
            format!(
                "{games}{width} at once share {cores}, so the agents get less time than their \
                 budgets say; {advice}"
            )
        });
        self.control.warn(&crowding);
        (threads, crowding)
    }

    /// Calls `play` with a function for it to call now and then. That records in `folder` the files
    /// that the plan's programs turn out to write themselves.
    pub fn noting_outputs<S: RunDesign>(
        &self,
        folder: &Folder,
        play: impl FnOnce(&mut dyn FnMut() -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        let (plan, mut known) = (&self.plan, BTreeSet::new());
        let played = play(&mut || {
            folder.keep_outputs::<S>(plan.files().flat_map(Watch::outputs), &mut known)
        });
        // A program may write a file as it exits.
        self.arena.engines.dismiss_idle();
        let all = plan.files().flat_map(|files| files.outputs().iter().chain(files.created()));
        played.and(folder.keep_outputs::<S>(all, &mut known))
    }
}
