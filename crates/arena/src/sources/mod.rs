//! The files that agents are made of, and their digests. Results belong to what played them, so a
//! run records the digests, and takes no games from agents whose files differ.

mod copies;
mod file;
mod imports;
mod named;
mod watch;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(crate) use copies::{Copies, load_from_copies};
pub(crate) use file::{Named, files_at, is_text};
pub(crate) use named::{is_program, of_program, of_spec};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
pub(crate) use watch::Watch;

use torneio_rules::excerpt;

/// The name of the running executable, of which an agent that a user compiled in is made.
pub(crate) const THIS_PROGRAM: &str = "(this program)";

/// A game's name, and an agent's. The empty name stands for the game itself and its opening filter.
pub(crate) type Owner<'a> = (&'a str, &'a str);

/// The SHA-256 of files, by the names that a spec gives them.
type ByFile = BTreeMap<String, String>;

/// What the agents of a run are made of.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Digests {
    /// By game and agent. An agent without files is left out.
    sha256: BTreeMap<String, BTreeMap<String, ByFile>>,
    /// Files that a program's command names and that it writes itself, such as its log.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub outputs: BTreeSet<String>,
}

/// A file that differs between two records.
pub(crate) struct Change<'a> {
    pub owner: Owner<'a>,
    pub file: &'a str,
}

impl std::fmt::Display for Change<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.file, self.owner) {
            (THIS_PROGRAM, (_, agent)) => {
                let program = std::env::current_exe().unwrap_or_default();
                write!(
                    f,
                    "the program {}, which holds agent `{}`,",
                    program.display(),
                    excerpt(agent)
                )
            }
            (part, (_, agent)) if part.starts_with('(') && part.ends_with(')') => {
                write!(f, "the {} of agent `{}`", &part[1..part.len() - 1], excerpt(agent))
            }
            (file, (game, "")) => {
                write!(f, "the file {file}, which the openings of `{game}` rest on,")
            }
            (file, (_, agent)) => write!(f, "the file {file} of agent `{}`", excerpt(agent)),
        }
    }
}

impl Digests {
    /// Reads each owner's files. Those that do not exist are left out.
    pub fn of<'a>(owners: impl Iterator<Item = (Owner<'a>, Vec<Named>)>) -> Digests {
        let (mut digests, mut known) =
            (Digests::default(), HashMap::<PathBuf, Option<String>>::new());
        for ((game, agent), files) in owners {
            for Named { name, path, digest, .. } in files {
                let read = || known.entry(path).or_insert_with_key(|path| digest_at(path)).clone();
                let Some(digest) = digest.or_else(read) else { continue };
                digests.insert((game, agent), name, digest);
            }
        }
        digests
    }

    /// The files that differ, or that only one side has. A rebuilt program counts as the same if the
    /// user has accepted its signature.
    pub fn changes<'a>(
        &'a self,
        other: &'a Digests,
        accept_signature: bool,
    ) -> impl Iterator<Item = Change<'a>> {
        let all =
            self.entries().chain(other.entries()).map(|(owner, file, _)| Change { owner, file });
        all.filter(move |&Change { owner, file }| {
            let is_output = self.outputs.contains(file) || other.outputs.contains(file);
            let is_excused = is_output || accept_signature && file == THIS_PROGRAM;
            self.digest(owner, file) != other.digest(owner, file) && !is_excused
        })
    }

    /// Takes over from `other` its outputs, and the files of the owners that `is_wanted` accepts.
    pub fn absorb(&mut self, other: &Digests, is_wanted: impl Fn(Owner) -> bool) {
        for (owner, file, digest) in other.entries().filter(|entry| is_wanted(entry.0)) {
            self.insert(owner, file.to_owned(), digest.to_owned());
        }
        self.outputs.extend(other.outputs.iter().cloned());
    }

    fn insert(&mut self, (game, agent): Owner, file: String, digest: String) {
        let of_game = self.sha256.entry(game.to_owned()).or_default();
        of_game.entry(agent.to_owned()).or_default().insert(file, digest);
    }

    fn digest(&self, (game, agent): Owner, file: &str) -> Option<&String> {
        self.sha256.get(game)?.get(agent)?.get(file)
    }

    fn entries(&self) -> impl Iterator<Item = (Owner<'_>, &str, &str)> {
        self.sha256.iter().flat_map(|(game, agents)| {
            agents.iter().flat_map(move |(agent, files)| {
                files.iter().map(move |(file, digest)| ((&**game, &**agent), &**file, &**digest))
            })
        })
    }
}

/// The digest of a file, or that of a list of a folder's files and their digests.
fn digest_at(path: &Path) -> Option<String> {
    if path.is_file() {
        return Some(sha256(path));
    }
    let line = |file: PathBuf| {
        format!("{} {}\n", sha256(&file), file.strip_prefix(path).unwrap_or(&file).display())
    };
    let list: String = file::files_at(path).into_iter().map(line).collect();
    (!list.is_empty()).then(|| format!("{:x}", Sha256::digest(list)))
}

fn sha256(path: &Path) -> String {
    sha256_of_head(path, u64::MAX)
}

/// A program can be allowed to run and not to be read. Its size is then all that is known of it.
pub(crate) fn sha256_of_head(path: &Path, bytes: u64) -> String {
    let mut hasher = Sha256::new();
    match File::open(path).and_then(|file| io::copy(&mut file.take(bytes), &mut hasher)) {
        Ok(_) => format!("{:x}", hasher.finalize()),
        Err(_) => format!("unreadable, {} bytes", path.metadata().map_or(0, |found| found.len())),
    }
}
