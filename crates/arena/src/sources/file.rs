//! One file or folder that an agent may be made of.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use torneio_rules::InputError;

use crate::files::MANIFESTS;

const SCRIPTS: [&str; 10] = ["py", "sh", "js", "ts", "rb", "pl", "lua", "jl", "r", "jar"];

/// The folder that has the [copies](super::copies) of files with absolute paths.
pub(super) const ABSOLUTE: &str = ".torneio-copies";

/// A word of a spec that is a file or a folder, or could become one.
#[derive(Clone)]
pub(crate) struct Named {
    /// As the spec has it, so that it means the same in another folder or on another machine.
    pub name: String,
    pub path: PathBuf,
    /// Whether it is data, which an agent may read at any time or may write, and not a program or a
    /// script, which is read once at the start.
    pub is_data: bool,
    /// Whether the agent said that it reads this file, which its spec need not name.
    pub is_declared: bool,
    /// Whether it begins a command, and so is looked for on the `PATH`.
    pub is_command: bool,
    /// The digest of something that is in memory, and has no path.
    pub digest: Option<String>,
}

impl Named {
    pub fn new(name: &str, is_data: bool) -> Named {
        let original = name.strip_prefix(ABSOLUTE).unwrap_or(name);
        Named {
            name: original.to_owned(),
            path: name.into(),
            is_data,
            is_declared: false,
            is_command: false,
            digest: None,
        }
    }

    /// A part of an agent that is no file. Its name is in brackets.
    pub fn in_memory(part: &str, digest: &str) -> Named {
        Named { digest: Some(digest.to_owned()), ..Named::new(&format!("({part})"), false) }
    }

    /// A file or a folder that the user says an agent reads.
    pub fn of_extra(path: &Path) -> Result<Named, InputError> {
        let cause = match files_at(path).is_empty() {
            false => return Ok(Named::new(&path.to_string_lossy(), true)),
            true if path.is_dir() => {
                "it is empty, holds a run or the working folder, or has over 2,000 entries"
            }
            true => "there is no such file",
        };
        Err(InputError::new(cause))
    }
}

pub(super) fn is_script(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    SCRIPTS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// A file that does not exist counts as an empty text.
pub(crate) fn is_text(path: &Path) -> bool {
    let mut head = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut head));
    }
    !head.contains(&0)
}

/// The files that a path stands for, in order: itself, or those under a folder such as a saved
/// network. A folder that holds the working directory or a run, or very many files, is a place to
/// work in and no part of an agent.
pub(crate) fn files_at(path: &Path) -> Vec<PathBuf> {
    const MOST_ENTRIES: usize = 2000;
    if !path.is_dir() {
        return Vec::from_iter(path.is_file().then(|| path.to_owned()));
    }
    let holds = |place: PathBuf| path.canonicalize().is_ok_and(|path| place.starts_with(path));
    if std::env::current_dir().is_ok_and(holds) || holds(std::env::temp_dir()) {
        return Vec::new();
    }
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![path.to_owned()], 0);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            seen += 1;
            if seen > MOST_ENTRIES || MANIFESTS.contains(&name.as_str()) {
                return Vec::new();
            } else if name.starts_with('.') || name == "__pycache__" || name.ends_with(".log") {
                continue;
            }
            if path.is_dir() {
                folders.push(path)
            } else {
                files.extend(path.is_file().then_some(path))
            }
        }
    }
    files.sort();
    files
}
