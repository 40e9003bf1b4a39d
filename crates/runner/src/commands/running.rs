//! The flags of every command that plays games into a folder and can resume.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::experiment::Plan;
use crate::output::{self, counted};
use crate::rules::Key;

#[derive(clap::Args)]
pub(super) struct RunningArgs {
    /// The run's folder; the same run into the same folder resumes [default: under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Games to play at once [default: as many as the cores have room for]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Resume although this build's bench signature is not the run's
    #[arg(long)]
    pub accept_signature: bool,
}

impl RunningArgs {
    /// The run's folder, which is `name` under `runs` unless the user chose one.
    pub fn folder(&self, name: &str) -> PathBuf {
        self.out.clone().unwrap_or_else(|| Path::new("runs").join(name))
    }

    /// The threads to play on, when there is work for at most `useful`.
    pub fn threads(&self, plan: &Plan, useful: u64) -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        let each = plan.threads_of_a_game();
        let fitting = (cores / each).max(1);
        let threads = self.threads.map_or(fitting, usize::from).min(useful as usize);
        if threads * each > cores && plan.is_timed() {
            let games = counted(threads as u64, "timed game");
            let (width, advice) = match each {
                1 => (String::new(), format!("use --threads {fitting}")),
                _ if each <= cores => {
                    (format!(" of {each} threads"), format!("use --threads {fitting}"))
                }
                _ => (
                    format!(" of {each} threads"),
                    format!("give no agent more than threads={cores}"),
                ),
            };
            output::warn([format!(
                "{games}{width} at once share {}, so the agents get less time than their budgets \
                 say; {advice}",
                counted(cores as u64, "core")
            )]);
        }
        threads
    }
}

/// A name by which the same command finds its folder again, and any other gets its own.
pub(super) fn folder_name(game: &str, settings: &impl Serialize) -> String {
    let whole = serde_json::to_string(settings).unwrap_or_default();
    let game = game.split(':').next().unwrap_or_default();
    format!("{game}-{:08x}", Key::of(&whole).low() as u32)
}
