//! The user's own files that a script brings in. They are read from its text, so a module that it
//! loads in some other way is missed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use torneio_board::text;

use super::file::{Named, is_script};

const LARGEST_SCRIPT: u64 = 4 << 20;
const MOST_FILES: usize = 2000;

/// A folder in which modules are looked for.
struct Root {
    /// Where its modules count as lying. All are named as if they lay beside the script, which is
    /// where their [copies](super::copies) go.
    name: PathBuf,
    path: PathBuf,
}

/// What a script imports or runs, at any remove.
pub(super) fn of_script(script: &Named) -> Vec<Named> {
    follow(vec![script.clone()], &roots(script)).split_off(1)
}

/// The files of the module that `python -m` runs, and what they import.
pub(super) fn of_module(module: &str) -> Vec<Named> {
    let roots = roots(&Named::new("__main__.py", false));
    follow(resolve(&format!("{module}.__main__"), &roots), &roots)
}

/// The script's own folder, and those of `PYTHONPATH` that hold no installed packages.
fn roots(script: &Named) -> Vec<Root> {
    let folder = |path: &Path| path.parent().unwrap_or(Path::new("")).to_owned();
    let target = script.path.is_symlink().then(|| script.path.canonicalize().ok()).flatten();
    let search_path = std::env::var_os("PYTHONPATH").unwrap_or_default();
    let others = std::env::split_paths(&search_path).filter(|path| {
        !path.as_os_str().is_empty() && !path.to_string_lossy().contains("-packages")
    });
    let own = folder(target.as_ref().unwrap_or(&script.path));
    let root = |path| Root { name: folder(Path::new(&script.name)), path };
    [own].into_iter().chain(others).map(root).collect()
}

fn follow(mut files: Vec<Named>, roots: &[Root]) -> Vec<Named> {
    let mut seen = BTreeSet::from_iter(files.iter().map(|file| file.name.clone()));
    let mut next = 0;
    while let Some(file) = files.get(next).filter(|_| files.len() < MOST_FILES) {
        let read = || text::read(&file.path, LARGEST_SCRIPT).unwrap_or_default();
        let found = match file.path.extension().filter(|_| file.path.is_file()) {
            Some(extension) if extension == "py" => imported(&read(), file, roots),
            Some(extension) if extension == "sh" => mentioned(&read(), &roots[0]),
            _ => Vec::new(),
        };
        files.extend(found.into_iter().filter(|file| seen.insert(file.name.clone())));
        next += 1;
    }
    files
}

fn imported(source: &str, file: &Named, roots: &[Root]) -> Vec<Named> {
    let of_module = |module: String| {
        let absolute = module.trim_start_matches('.');
        // Each dot that opens a relative import goes up a folder, from the file itself.
        let up =
            |path: &Path| path.ancestors().nth(module.len() - absolute.len()).map(Path::to_owned);
        match up(Path::new(&file.name)).zip(up(&file.path)) {
            _ if absolute == module => resolve(absolute, roots),
            Some((name, path)) => resolve(absolute, &[Root { name, path }]),
            None => Vec::new(),
        }
    };
    modules(source).into_iter().flat_map(of_module).collect()
}

/// The dotted names in Python's import statements. `from a import b` gives `a.b`, since `b` may be
/// a module too.
fn modules(source: &str) -> Vec<String> {
    let lines = source.lines().map(|line| line.split('#').next().unwrap_or_default());
    let (mut statements, mut modules) = (lines.flat_map(|line| line.split([';', ':'])), Vec::new());
    while let Some(statement) = statements.next() {
        let (package, list) = match statement.trim().split_once("import ") {
            Some(("", list)) => ("", list),
            Some((head, list)) if head.starts_with("from ") => (head["from ".len()..].trim(), list),
            _ => continue,
        };
        let mut list = list.to_owned();
        while (list.starts_with('(') && !list.contains(')') || list.ends_with('\\'))
            && let Some(more) = statements.next()
        {
            list.extend([" ", more.trim()]);
        }
        let dot = if package.is_empty() || package.ends_with('.') { "" } else { "." };
        let items = list.split(',').map(|item| item.trim_matches(['(', ')', '\\', ' ']));
        let names = items.filter_map(|item| item.split_whitespace().next());
        modules.extend(names.map(|name| format!("{package}{dot}{name}")));
    }
    modules
}

/// The files that Python runs to import a dotted name, from the first root that has any.
fn resolve(module: &str, roots: &[Root]) -> Vec<Named> {
    let within = |root: &Root| {
        let (mut place, mut files) = (PathBuf::new(), Vec::new());
        for part in module.split('.').take_while(|part| !part.is_empty() && !part.contains('/')) {
            place.push(part);
            files.extend(root.file(&place.join("__init__.py")));
            files.extend(root.file(&place.with_extension("py")));
        }
        files
    };
    roots.iter().map(within).find(|files| !files.is_empty()).unwrap_or_default()
}

/// The scripts that a shell script names: as they stand, or else by their last part beside it, as
/// in `"$(dirname "$0")/agent.py"`.
fn mentioned(source: &str, folder: &Root) -> Vec<Named> {
    let words = source.split(|letter: char| letter.is_whitespace() || "\"'()=;".contains(letter));
    let find = |word: &str| match Path::new(word) {
        path if path.is_relative() && path.is_file() => Some(Named::new(word, false)),
        path => folder.file(path.file_name()?.as_ref()),
    };
    let scripts = words.filter(|word| is_script(Path::new(word))).filter_map(find);
    // A Python script that lies elsewhere imports from its own folder.
    let with_imports = |script: Named| match script.name.ends_with(".py") {
        true => follow(vec![script.clone()], &roots(&script)),
        false => vec![script],
    };
    scripts.flat_map(with_imports).collect()
}

impl Root {
    fn file(&self, within: &Path) -> Option<Named> {
        let path = Some(self.path.join(within)).filter(|path| path.is_file())?;
        Some(Named { path, ..Named::new(&self.name.join(within).to_string_lossy(), false) })
    }
}

#[cfg(test)]
mod tests {
    use super::modules;

    #[test]
    fn every_form_of_import_gives_its_modules() {
        let source = "import a, b.c as d  # import e\nfrom .f import (g,\n    h as i,\n)\n\
                      if x: from . import j; import k, \\\n l\nreimport m\n";
        assert_eq!(modules(source), ["a", "b.c", ".f.g", ".f.h", ".j", "k", "l"]);
    }
}
