//! The flags of every command that plays games into a folder and can resume.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::board::wording::counted;

use crate::engines;
use crate::experiment::Plan;
use crate::folder::{Choice, Folder, Manifest, Subject};
use crate::memory::Room;
use crate::rules::Key;
use crate::sources::Watch;

#[derive(clap::Args)]
pub(super) struct RunningArgs {
    /// The run's folder; the same run into the same folder resumes [default: under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games to play at once [default: as many as cores and memory have room for]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Resume although this build's bench signature is not the run's
    #[arg(long)]
    pub accept_signature: bool,
    /// Check every spec, and the folder of --out, but play and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

/// What a run's folder is called if the user does not say.
pub(super) enum Name {
    /// After the experiment's file.
    OfFile(String),
    /// After a digest of the command's settings: see [`folder_name`].
    OfSettings(String),
}

impl RunningArgs {
    /// The run's folder: the user's, or one under `runs` that is called after `name`. A dry run
    /// has only the user's, as the run may be meant for elsewhere.
    ///
    /// If the folder's run began with the former default openings, `manifest` gets those.
    pub fn folder<S: Subject>(
        &self,
        name: Name,
        plan: &Plan,
        manifest: &mut Manifest<S>,
    ) -> Result<Option<PathBuf>> {
        let choice = Choice {
            has_program: plan.has_program(),
            is_named_by_settings: matches!(name, Name::OfSettings(_)),
            accept_signature: self.accept_signature,
        };
        let path = match (&self.out, name) {
            (Some(out), _) => out.clone(),
            _ if self.dry_run => return Ok(None),
            (_, Name::OfFile(name) | Name::OfSettings(name)) => choice.folder(&name, manifest)?,
        };
        if let Some(stored) = Manifest::<S>::read(&path)? {
            manifest.design.keep_former_openings(|game| stored.has_former_openings(game));
        }
        Ok(Some(path))
    }

    /// The games to play at once, when there is work for at most `useful`.
    pub fn threads(&self, plan: &Plan, room: &Room, useful: u64) -> usize {
        let wanted = self.threads.map_or((cores() / plan.threads_of_a_game()).max(1), usize::from);
        room.limit(wanted.min(useful as usize), "game")
    }
}

/// Calls `play` with a function to call now and then, which records in `folder` the files that the
/// plan's programs turn out to write themselves.
pub(super) fn noting_outputs<S: Subject>(
    plan: &Plan,
    folder: &Folder,
    play: impl FnOnce(&mut dyn FnMut() -> Result<()>) -> Result<()>,
) -> Result<()> {
    let mut known = BTreeSet::new();
    let played =
        play(&mut || folder.keep_outputs::<S>(plan.files().flat_map(Watch::outputs), &mut known));
    engines::dismiss_idle();
    let all = plan.files().flat_map(|files| files.outputs().iter().chain(files.created()));
    played.and(folder.keep_outputs::<S>(all, &mut known))
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

/// The warning that timed games would lack cores, if they would.
pub(super) fn crowding(plan: &Plan, threads: usize) -> Option<String> {
    let (cores, each) = (cores(), plan.threads_of_a_game());
    let width = if each > 1 { format!(" of {each} threads") } else { String::new() };
    let advice = match cores / each {
        0 => format!("give no agent more than threads={cores}"),
        fitting => format!("use --threads {fitting}"),
    };
    (threads * each > cores && plan.is_timed()).then(|| {
        format!(
            "{}{width} at once share {}, so the agents get less time than their budgets say; {advice}",
            counted(threads as u64, "timed game"),
            counted(cores as u64, "core")
        )
    })
}

/// A name by which the same command finds its folder again, and any other gets its own.
pub(super) fn folder_name(game: &str, settings: &impl Serialize) -> String {
    let whole = serde_json::to_string(settings).unwrap_or_default();
    let game = game.split(':').next().unwrap_or_default();
    format!("{game}-{:08x}", Key::stable(&whole).low() as u32)
}
