//! Finding the files that a spec names.

use std::collections::BTreeSet;
use std::path::Path;

use torneio_rules::spec::{OptionValue, Resolved};

use super::file::{Named, is_script, is_text};
use super::imports;
use crate::files::says_log;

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
