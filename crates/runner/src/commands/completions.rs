//! `torneio completions`.

use std::fmt;
use std::path::Path;

use anyhow::Result;

use clap_complete::Shell;
use serde::Serialize;

use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  torneio completions bash > ~/.local/share/bash-completion/completions/torneio
  torneio completions zsh > ~/.zfunc/_torneio
  torneio completions fish > ~/.config/fish/completions/torneio.fish";

/// Print a script with which a shell completes commands and flags
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self, context: &Context, mut command: clap::Command, program: &Path) -> Result<()> {
        // A program that adds its own games has these commands under its own name.

        let is_word = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let name = program.file_stem().and_then(|name| name.to_str()).filter(is_word);
        // The generator panics if a write fails, as one to a closed pipe does.
        let mut script = Vec::new();
        let name = name.unwrap_or("torneio");
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        context.print(&Script { shell: self.shell.to_string(), script: String::from_utf8(script)? })
    }
}

#[derive(Serialize)]
struct Script {
    shell: String,
    script: String,
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.script.trim_end())
    }
}
