//! The folder `plots`, in which each plot is a file.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

use super::plot::Plot;
use crate::files;

const FOLDER: &str = "plots";
const LONGEST_STEM: usize = 80;

pub(super) struct Gallery {
    folder: PathBuf,
    /// The names of the files saved so far, without their ending.
    stems: BTreeSet<String>,
}

impl Gallery {
    pub fn open(run: &Path) -> Result<Gallery> {
        let folder = run.join(FOLDER);
        fs::create_dir_all(&folder)
            .map_err(Error::trying(format_args!("make {}", folder.display())))?;
        files::sweep(&folder);
        Ok(Gallery { folder, stems: BTreeSet::new() })
    }

    /// Saves a plot. Gives its path from the run's folder, and its `<svg>` element.
    pub fn save(&mut self, plot: &Plot) -> Result<(String, String)> {
        let wanted = slug(&plot.name);
        let mut stem = wanted.clone();
        let mut copy = 1;
        while !self.stems.insert(stem.clone()) {
            copy += 1;
            stem = format!("{wanted}_{copy}");
        }
        let (svg, path) = (plot.svg(&signature(&stem)), self.path(&stem));
        // A run can have thousands of plots, all easily made again, so none waits for the disk.
        files::write_unsynced(&path, svg.as_bytes())?;
        Ok((format!("{FOLDER}/{stem}.svg"), svg))
    }

    /// Removes the plots of earlier reports, and lists those of this one.
    pub fn close(self) -> Result<Vec<PathBuf>> {
        let failed = || Error::trying(format!("remove the old plots in {}", self.folder.display()));
        for entry in fs::read_dir(&self.folder).map_err(failed())?.flatten() {
            let (name, path) = (entry.file_name(), entry.path());
            let stem = name.to_str().and_then(|name| name.strip_suffix(".svg"));
            if stem.is_some_and(|stem| !self.stems.contains(stem) && is_ours(&path, stem)) {
                fs::remove_file(path).map_err(failed())?;
            }
        }
        Ok(self.stems.iter().map(|stem| self.path(stem)).collect())
    }

    fn path(&self, stem: &str) -> PathBuf {
        self.folder.join(format!("{stem}.svg"))
    }
}

/// A plot holds its own file's name, which tells it from the user's drawings and renamed copies.
fn signature(stem: &str) -> String {
    format!("data-plot=\"{stem}\"")
}

fn is_ours(path: &Path, stem: &str) -> bool {
    let expected = format!("<svg {}", signature(stem));
    let mut found = vec![0; expected.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut found)).is_ok()
        && found == expected.as_bytes()
}

/// A name that every file system and LaTeX accept.
fn slug(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.truncate(LONGEST_STEM);
    slug.trim_end_matches('-').to_ascii_lowercase()
}

#[cfg(test)]
mod tests {
    use super::slug;

    #[test]
    fn a_file_name_is_plain_and_short() {
        assert_eq!(slug("ratings Hex:size=7/../<b> ã"), "ratings-hex-size-7-b");
        assert_eq!(slug(&"long ".repeat(100)).len(), 79);
    }
}
