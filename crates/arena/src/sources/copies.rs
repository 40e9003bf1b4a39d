//! Copies of the files that specs name, laid out so that the same specs find them.
//!
//! A spec must keep its text, since a run stores it and refuses another. So a job that uses the
//! copies is given a working folder of its own:
//!
//! - a relative path has its copy at the same path from that folder;
//! - a program that was found through `PATH` has its copy in a folder to put first on `PATH`;
//! - an absolute path has its copy under [`ABSOLUTE`] in the working folder. The spec is changed to
//!   say so while it is loaded, and changed back before anything stores it.
//!
//! Installed software, such as an interpreter, does not work away from its place, and is not copied.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use torneio_rules::InputError;
use torneio_rules::spec::Spec;
use torneio_search::Loaded;

use super::file::{ABSOLUTE, Named, files_at, is_script};
use super::named::of_spec;
use crate::{Control, Error, Result};

const INTERPRETERS: [&str; 14] = [
    "python", "pypy", "uv", "sh", "bash", "env", "java", "node", "deno", "ruby", "perl", "lua",
    "julia", "Rscript",
];
const SYSTEM_FOLDERS: [&str; 8] =
    ["/bin", "/lib", "/etc", "/nix", "/usr/bin", "/usr/games", "/usr/lib", "/usr/share"];

/// A folder that is being filled with copies.
#[derive(Serialize, Deserialize)]
pub(crate) struct Copies {
    /// The working folder for the job.
    pub directory: PathBuf,
    /// The folder to put first on `PATH`.
    pub programs: PathBuf,
    /// The absolute paths that have copies.
    pub absolute: BTreeSet<String>,
}

impl Copies {
    /// Copies `files` into `folder`, which must exist and must not have any yet.
    pub fn make(folder: &Path, files: &[Named], control: &Control) -> Result<Copies> {
        let (root, programs) = (folder.join("files"), folder.join("programs"));
        for folder in [&root, &programs] {
            fs::create_dir(folder).map_err(Error::writing(folder))?;
        }
        // The working folder lies deep enough that no `..` leads out of the copies.
        let is_up = |part: &Component| *part == Component::ParentDir;
        let depth =
            files.iter().map(|file| Path::new(&file.name).components().filter(is_up).count());
        let above = env::current_dir()?;
        let names = Vec::from_iter(above.iter().skip(1));
        let depth = depth.max().unwrap_or(0);
        let mut directory = root;
        directory.extend(std::iter::repeat_n("up", depth.saturating_sub(names.len())));
        directory.extend(&names[names.len().saturating_sub(depth)..]);
        fs::create_dir_all(&directory).map_err(Error::writing(&directory))?;

        let mut copies = Copies { directory, programs, absolute: BTreeSet::new() };
        files.iter().try_for_each(|file| copies.add(file, control))?;
        Ok(copies)
    }

    /// The spec with which an agent finds its copies, although this process works in another
    /// folder. Another program must be started by [`Copies::command`].
    pub fn respell(&self, text: &str) -> Result<String, InputError> {
        let given: Spec = text.parse()?;
        if given.get("cmd").is_some() {
            return Ok(redirected(text, &Vec::from_iter(self.absolute.iter().cloned())));
        }
        let mut spec = given.clone();
        for (key, value) in given.settings() {
            let copy = self.place(Path::new(value));
            if copy.exists() {
                spec.set(key, copy.display());
            }
        }
        Ok(spec.to_string())
    }

    /// A command that runs `program` among the copies.
    pub fn command(&self, program: &str) -> io::Result<Command> {
        let is_on_path = Path::new(program).components().count() == 1;
        let mut command =
            Command::new(if is_on_path { program.into() } else { self.directory.join(program) });
        let others = env::var_os("PATH").unwrap_or_default();
        let path =
            env::join_paths([self.programs.clone()].into_iter().chain(env::split_paths(&others)));
        command.current_dir(&self.directory).env("PATH", path.map_err(io::Error::other)?);
        Ok(command)
    }

    fn add(&mut self, file: &Named, control: &Control) -> Result<()> {
        let name = Path::new(&file.name);
        let is_on_path = file.is_command && name.components().count() == 1;
        if !file.path.exists() {
            return Ok(());
        } else if is_installed(file) {
            return if is_on_path || name.is_absolute() { Ok(()) } else { self.link(name) };
        } else if is_on_path {
            return copy(&file.path, &self.programs.join(name));
        }
        let mut sources = files_at(&file.path);
        if name.is_absolute() && !sources.is_empty() {
            self.absolute.insert(file.name.clone());
            // A spec may name only the folder of the files that its agent declares.
            let folder = name.parent().filter(|_| file.is_declared);
            self.absolute.extend(folder.map(|folder| folder.display().to_string()));
        } else if name.is_relative() && name.is_dir() {
            fs::create_dir_all(self.place(name)).map_err(Error::writing(name))?;
        }
        // A package may read any file in its folder, and a script may load any script beside it.
        let folder = file.path.parent().unwrap_or(Path::new(""));
        if name.ends_with("__init__.py") {
            sources.extend(files_at(folder));
        } else if is_script(name) {
            sources.extend(modules_in(folder));
        }
        sources.iter().try_for_each(|source| {
            control.check()?;
            let beside = source.strip_prefix(folder).ok().zip(name.parent());
            match beside.filter(|_| is_script(name)) {
                Some((within, named_folder)) => {
                    copy(source, &self.place(&named_folder.join(within)))
                }
                None if *source == file.path => copy(source, &self.place(name)),
                None => copy(source, &self.place(source)),
            }
        })
    }

    fn place(&self, source: &Path) -> PathBuf {
        match source.strip_prefix("/") {
            Ok(rest) => self.directory.join(ABSOLUTE).join(rest),
            Err(_) => self.directory.join(source),
        }
    }

    /// Lets a relative path reach an interpreter. One in a virtual environment, such as
    /// `.venv/bin/python`, looks for its packages around itself, so the whole environment is linked.
    fn link(&self, interpreter: &Path) -> Result<()> {
        let is_environment = |folder: &&Path| {
            let marks = ["pyvenv.cfg", "conda-meta"].map(|mark| folder.join(mark));
            folder.file_name().is_some() && marks.iter().any(|mark| mark.exists())
        };
        let environment = interpreter.ancestors().nth(2).filter(is_environment);
        let name = environment.unwrap_or(interpreter);
        let (target, link) = (std::path::absolute(name)?, self.place(name));
        if link.symlink_metadata().is_ok_and(|found| found.is_symlink()) {
            return Ok(());
        }
        let made = link.parent().map_or(Ok(()), fs::create_dir_all);
        made.and_then(|()| symlink(&target, &link)).map_err(Error::writing(&link))
    }
}

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;

/// A file may be named twice, and nothing is ever written through a link to an environment.
fn copy(source: &Path, place: &Path) -> Result<()> {
    let copy = || {
        place.parent().map_or(Ok(()), fs::create_dir_all)?;
        if place.exists() { Ok(()) } else { fs::copy(source, place).map(drop) }
    };
    copy().map_err(Error::trying(format_args!("copy {}", source.display())))
}

fn is_installed(file: &Named) -> bool {
    let name = file.path.file_name().unwrap_or_default().to_string_lossy();
    let unversioned =
        name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let is_interpreter = !file.is_data && INTERPRETERS.contains(&unversioned);
    is_interpreter || SYSTEM_FOLDERS.iter().any(|folder| file.path.starts_with(folder))
}

/// The scripts in a folder, and Python's packages there.
fn modules_in(folder: &Path) -> Vec<PathBuf> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let is_module = |path: &PathBuf| is_script(path) || path.join("__init__.py").is_file();
    let modules = entries.map(|entry| folder.join(entry.file_name())).filter(is_module);
    modules.flat_map(|module| files_at(&module)).collect()
}

/// Loads a spec with the copies of the absolute paths in `copied`. What it resolves to still names
/// the originals.
pub(crate) fn load_from_copies<T>(
    spec: &str,
    copied: &[String],
    load: impl FnOnce(&str) -> Result<Loaded<T>, InputError>,
) -> Result<Loaded<T>, InputError> {
    if copied.is_empty() {
        return load(spec);
    }
    let mut loaded = load(&redirected(spec, copied))?;
    let is_original = |file: &Named| copied.iter().any(|path| file.path == Path::new(path));
    if let Some(file) = of_spec(&loaded.spec).into_iter().find(is_original) {
        let cause = "its copy cannot be used as the spec is written; name it by a relative path";
        return Err(InputError::new(cause).at(file.name));
    }
    for text in [&mut loaded.spec.full, &mut loaded.spec.short] {
        *text = text.replace(ABSOLUTE, "");
    }
    Ok(loaded)
}

fn redirected(spec: &str, copied: &[String]) -> String {
    const GAPS: [char; 10] = ['=', ',', ':', ';', ' ', '"', '\'', '<', '@', '\t'];
    let mut text = String::new();
    for (at, letter) in spec.char_indices() {
        let is_here = |path: &String| {
            let rest = spec[at..].strip_prefix(path.as_str()).map(|it| it.trim_start_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(GAPS))
        };
        if letter == '/' && spec[..at].ends_with(GAPS) && copied.iter().any(is_here) {
            text += ABSOLUTE;
        }
        text.push(letter);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{ABSOLUTE, redirected};

    #[test]
    fn only_whole_paths_that_have_copies_are_redirected() {
        let copied = ["/a/w.bin", "/a/my agent.py", "/t"].map(String::from);
        for expected in [
            "mcts:weights=*/a/w.bin,c=1",
            "ugi:cmd=/usr/bin/python3 '*/a/my agent.py' --net=*/a/w.bin",
            "best:tables=*/t/",
            "ugi:cmd=/tool /b/a/w.bin /a/w.bin2 /t/other",
        ] {
            let spec = expected.replace('*', "");
            assert_eq!(redirected(&spec, &copied), expected.replace('*', ABSOLUTE));
        }
    }
}
