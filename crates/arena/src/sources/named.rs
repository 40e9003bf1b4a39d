//! Finding the files that a spec names.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use torneio_rules::InputError;
use torneio_rules::spec::{OptionValue, Resolved};

use super::imports;
use crate::files::{MANIFESTS, says_log};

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
        }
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

/// Whether the agent is another program.
pub(crate) fn is_program(spec: &Resolved) -> bool {
    spec.options.iter().any(|option| option.name == "cmd" && option.value.is_some())
}

/// The files in the text options of an agent or a game, and those that it declared.
pub(crate) fn of_spec(spec: &Resolved) -> Vec<Named> {
    let declared = spec.files.iter().map(|file| Named::new(&file.to_string_lossy(), false));
    let declared = declared.map(|file| Named { is_declared: true, ..file });
    let mut files: Vec<Named> = declared.collect();
    for option in spec.options.iter().filter(|option| option.allowed == String::FORM) {
        let Some(text) = option.value.as_deref() else { continue };
        match option.name {
            "cmd" => files.extend(of_program(&shlex::split(text).unwrap_or_default(), &[])),
            "options" => {
                files.extend(of_program(&[], &Vec::from_iter(text.split(';').map(String::from))))
            }
            // A reader that declares its files knows best which of a folder it uses.
            _ if !spec.files.is_empty() && Path::new(text).is_dir() => {}
            _ => files.push(Named::new(text, true)),
        }
    }
    files
}

/// The program that begins a command, and whatever its arguments and its own options may name,
/// other than a log; and what the scripts among them import.
pub(crate) fn of_program(words: &[String], options: &[String]) -> Vec<Named> {
    let program = words.first().map(|name| Named {
        path: which::which(name).unwrap_or_else(|_| name.into()),
        is_command: true,
        ..Named::new(name, false)
    });
    let mut files = Vec::from_iter(program);
    let mut before = "";
    for word in words.iter().skip(1).chain(options) {
        for name in possible_files(word) {
            // What follows an interpreter is its script.
            let is_script = is_script(Path::new(name))
                || words.get(1).is_some_and(|first| first == name)
                    && !says_log(name)
                    && !Path::new(name).is_dir();
            let key = word.split_once('=').map_or(before, |(key, _)| key);
            let is_log = says_log(key) || says_log(name.rsplit('/').next().unwrap_or(name));
            if is_script || !(is_log && is_text(Path::new(name))) {
                files.push(Named::new(name, !is_script));
            }
        }
        before = if word.starts_with('-') && !word.contains('=') { word } else { "" };
    }
    let scripts = files.iter().filter(|file| is_script(&file.path) && !file.is_data);
    let mut imported: Vec<Named> = scripts.flat_map(imports::of_script).collect();
    let modules = words.windows(2).filter(|two| two[0] == "-m");
    imported.extend(modules.flat_map(|two| imports::of_module(&two[1])));
    files.extend(imported);
    files
}

/// A file that does not exist counts as an empty text.
pub(super) fn is_text(path: &Path) -> bool {
    let mut head = Vec::new();
    if path.is_file() {
        _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut head));
    }
    !head.contains(&0)
}

/// The files that a path stands for, in order: itself, or those under a folder such as a saved
/// network. A folder that holds the working directory or a run, or very many files, is a place to
/// work in and no part of an agent.
pub(super) fn files_at(path: &Path) -> Vec<PathBuf> {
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

/// The parts of an argument that may be files: all of it, what follows a `=` or a first word, and
/// each item of a list, as in `--net=a.bin`, `Book File=my book`, `load b.sgf` or `a.jar:b.jar`.
fn possible_files(argument: &str) -> BTreeSet<&str> {
    let separators = argument.match_indices(['=', ' ']);
    let tails = separators.map(|(at, _)| &argument[at + 1..]);
    let items = argument.split(['=', ',', ':', ';']);
    let words = items.clone().flat_map(|item| item.split([' ', '"', '\'', '<', '@']));
    let parts = [argument].into_iter().chain(tails).chain(items).chain(words);
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::possible_files;

    #[test]
    fn a_file_is_found_wherever_an_argument_names_it() {
        for (argument, file) in [
            ("my agent.py", "my agent.py"),
            ("--net=C:/a.bin", "C:/a.bin"),
            ("Book File = my book", "my book"),
            ("a.jar:b.jar", "a.jar"),
            ("mcts:weights=w.bin,c=1", "w.bin"),
            ("exec python3 'mine.py' <input", "mine.py"),
        ] {
            assert!(possible_files(argument).contains(file), "{argument}");
        }
    }
}
