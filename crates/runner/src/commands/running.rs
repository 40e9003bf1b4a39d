//! The flags of every command that plays games into a folder and can resume.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::console::output::counted;
use crate::experiment::Plan;
use crate::memory::Room;
use crate::rules::Key;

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

impl RunningArgs {
    /// The run's folder, which is `name` under `runs` unless the user chose one.
    pub fn folder(&self, name: &str) -> PathBuf {
        self.out.clone().unwrap_or_else(|| Path::new("runs").join(name))
    }

    /// The folder that a dry run checks. The default is not, as the run may be meant for elsewhere.
    pub fn chosen_folder(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    /// The games to play at once, when there is work for at most `useful`.
    pub fn threads(&self, plan: &Plan, room: &Room, useful: u64) -> usize {
        let wanted = self.threads.map_or((cores() / plan.threads_of_a_game()).max(1), usize::from);
        room.limit(wanted.min(useful as usize), "game")
    }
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
