//! What all the jobs of a run share: a tar archive of its settings and of copies of its files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use torneio_rules::InputError;

use super::job::{from_json, to_json};
use crate::design::Design;
use crate::experiment::{Entrant, Plan};
use crate::folder::Manifest;
use crate::sources::{Copies, Named, files_at, sha256_of_head};
use crate::{Control, Error, Result, RunOptions};

const SETTINGS: &str = "settings.json";
/// The kit is held in memory, here and in every worker.
const LARGEST: u64 = 2 << 30;

#[derive(Serialize, Deserialize)]
pub(super) struct Settings {
    /// The coordinator's version and bench signature.
    pub build: [String; 2],
    pub design: Design,
    /// By game and agent: its spec as it was given, and its name if it is a guest.
    pub entrants: Vec<Vec<(String, Option<String>)>>,
    /// In the kit, the two folders count from its top.
    pub copies: Copies,
    /// The length and the digest of each file that a guest names. A guest opens those where the
    /// worker works, so they cannot be copied, but only checked.
    pub guest_files: BTreeMap<String, (u64, String)>,
    pub batch_games: Option<usize>,
}

/// The kit of a run.
pub(crate) fn pack(
    plan: &Plan,
    manifest: &Manifest,
    options: &RunOptions,
    control: &Control,
) -> Result<Vec<u8>> {
    let (files, design) = (plan.named_files(), manifest.design.clone());
    check_size(&files)?;
    let folder = tempfile::tempdir().map_err(Error::trying("make a temporary folder"))?;
    let mut copies = Copies::make(folder.path(), &files, control)?;
    for path in [&mut copies.directory, &mut copies.programs] {
        *path = path.strip_prefix(folder.path()).expect("the copies lie in their folder").into();
    }
    let of_game = |entrants: &[Entrant]| {
        let named = |(agent, Entrant { spec, guest }): (usize, &Entrant)| {
            let label = &design.agents[if design.self_play { 0 } else { agent }];
            (spec.clone(), guest.as_ref().map(|_| label.family.clone()))
        };
        entrants.iter().enumerate().map(named).collect()
    };
    let settings = Settings {
        build: [&manifest.history.version, &manifest.history.signature].map(String::clone),
        entrants: plan.games.iter().map(|game| of_game(&game.entrants)).collect(),
        design,
        copies,
        guest_files: guest_files(plan),
        batch_games: options.batch_games,
    };
    fs::write(folder.path().join(SETTINGS), to_json(&settings)?)?;
    let mut archive = tar::Builder::new(Vec::new());
    // A link leads to an installed environment, which a worker must have in the same place.
    archive.follow_symlinks(false);
    archive.append_dir_all("", folder.path())?;
    Ok(archive.into_inner()?)
}

/// Unpacks a kit into an empty folder.
pub(super) fn unpack(kit: &[u8], folder: &Path) -> Result<Settings> {
    tar::Archive::new(kit).unpack(folder).map_err(Error::writing(folder))?;
    let mut settings: Settings = from_json(&fs::read_to_string(folder.join(SETTINGS))?)?;
    for path in [&mut settings.copies.directory, &mut settings.copies.programs] {
        *path = folder.join(&path);
    }
    Ok(settings)
}

fn check_size(files: &[Named]) -> Result<(), InputError> {
    let size = |file: PathBuf| (file.metadata().map_or(0, |found| found.len()), file);
    let all = files.iter().flat_map(|file| files_at(&file.path)).map(size);
    let sizes: BTreeSet<_> = all.collect();
    match sizes.last().filter(|_| sizes.iter().map(|file| file.0).sum::<u64>() > LARGEST) {
        Some((_, largest)) => Err(InputError::new(format!(
            "the run's files, such as {}, are more than the {} GiB that can be sent to workers; \
             use shards and a shared disk",
            largest.display(),
            LARGEST >> 30
        ))),
        None => Ok(()),
    }
}

fn guest_files(plan: &Plan) -> BTreeMap<String, (u64, String)> {
    let guests = plan.games.iter().flat_map(|game| &game.entrants).flat_map(|it| &it.guest);
    let files = guests.flat_map(|guest| guest.named_files()).flat_map(|it| files_at(&it.path));
    let describe = |file: PathBuf| {
        let length = file.metadata().ok()?.len();
        Some((file.to_str()?.to_owned(), (length, sha256_of_head(&file, length))))
    };
    BTreeSet::from_iter(files).into_iter().filter_map(describe).collect()
}
