//! Finding the files that a spec names.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::rules::spec::{OptionValue, Resolved};

/// A word of a spec that is a file, or could become one.
#[derive(Clone)]
pub(crate) struct Named {
    /// As the spec has it, so that it means the same in another folder or on another machine.
    pub name: String,
    pub path: PathBuf,
    /// Whether the agent might write this file and not read it.
    pub may_be_output: bool,
}

impl Named {
    fn new(name: &str, may_be_output: bool) -> Named {
        Named { name: name.to_owned(), path: name.into(), may_be_output }
    }
}

/// Whether the agent is another program.
pub(crate) fn is_program(spec: &Resolved) -> bool {
    spec.options.iter().any(|option| option.name == "cmd" && option.value.is_some())
}

/// The files in the text options of an agent or a game, and those that it declared.
pub(crate) fn of_spec(spec: &Resolved) -> Vec<Named> {
    let declared = spec.files.iter().map(|file| Named::new(&file.to_string_lossy(), false));
    let mut files: Vec<Named> = declared.collect();
    for option in spec.options.iter().filter(|option| option.allowed == String::FORM) {
        let Some(text) = option.value.as_deref() else { continue };
        match option.name {
            "cmd" => files.extend(of_program(&shlex::split(text).unwrap_or_default(), &[])),
            "options" => {
                files.extend(of_program(&[], &Vec::from_iter(text.split(';').map(String::from))))
            }
            _ => files.push(Named::new(text, true)),
        }
    }
    files
}

/// The program that begins a command, and whatever its arguments and its own options may name.
pub(crate) fn of_program(words: &[String], options: &[String]) -> Vec<Named> {
    let program = words.first().map(|name| Named {
        path: which::which(name).unwrap_or_else(|_| name.into()),
        ..Named::new(name, false)
    });
    let others = words.iter().skip(1).chain(options).flat_map(|word| possible_files(word));
    // What follows an interpreter is its script.
    let is_script =
        |name: &str| words.get(1).is_some_and(|word| word == name) && !name.ends_with(".log");
    program.into_iter().chain(others.map(|name| Named::new(name, !is_script(name)))).collect()
}

/// The parts of an argument that may be files: all of it, what follows a `=` or a first word, and
/// each item of a list, as in `--net=a.bin`, `Book File=my book`, `load b.sgf` or `a.jar:b.jar`.
pub(crate) fn possible_files(argument: &str) -> BTreeSet<&str> {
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
