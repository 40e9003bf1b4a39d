//! Agents that live in the calling program, such as a Python function.

use torneio_search::Registry;

use crate::files::says_log;
use crate::sources::{Named, is_text};

/// An agent that no spec can describe in full, with what a run must record of it so that the games
/// of two versions are never mixed. [`Experiment::enter`](super::Experiment::enter) enters one.
///
/// ```
/// use torneio_arena::{Experiment, Guest};
/// use torneio_search::{Registry, mcts::Parts};
///
/// let registry = Registry::standard()
///     .with_agent("mine", "My search", |options, game| game.mcts(&Parts::default(), options));
/// let digests = vec![("code".to_owned(), "version 3".to_owned())];
/// let mut experiment = Experiment::of_match("ouri", &["uct"])?;
/// let guest = Guest { registry, digests, files: Vec::new() };
/// experiment.enter(Some("mine"), "mine:playouts=50", Some(guest))?;
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub struct Guest {
    /// The registry in which its spec is read.
    pub registry: Registry,
    /// A word for each part of it, such as `code`, and a text that changes whenever that part does.
    pub digests: Vec<(String, String)>,
    /// The files that it may read or write. They need not exist.
    pub files: Vec<String>,
}

impl Guest {
    pub(crate) fn named_files(&self) -> impl Iterator<Item = Named> {
        let is_log = |file: &Named| {
            says_log(&file.path.file_name().unwrap_or_default().to_string_lossy())
                && is_text(&file.path)
        };
        self.files.iter().map(|file| Named::new(file, true)).filter(move |file| !is_log(file))
    }

    pub(super) fn parts(&self) -> impl Iterator<Item = Named> {
        self.digests.iter().map(|(part, digest)| Named::in_memory(part, digest))
    }
}
