//! Whether a build fits the machine. What the system does not tell is taken to be enough.

use std::path::Path;

use indicatif::HumanBytes;

use super::Tables;
use crate::memory::{self, Need, Room};
use torneio_board::wording::counted;
use torneio_rules::InputError;
use torneio_search::games::ouri::tables::{MOST_SEEDS, file_bytes, memory_to_build};

/// The room for threads that build the tables for the `missing` seed counts, of those to `most`.
pub(super) fn to_build(tables: &Tables, missing: &[u32], most: u32) -> Result<Room, InputError> {
    let &Tables { game, directory, control, .. } = tables;
    let files = Need::mapped((0..=most).map(|seeds| file_bytes(game, seeds)).sum());
    let Some(&seeds) = missing.last() else { return beside(most, files) };
    let disk: u64 = missing.iter().map(|&count| file_bytes(game, count)).sum();
    let memory = memory_to_build(game, seeds);
    let needs = format!("about {} of memory and {} of disk", HumanBytes(memory), HumanBytes(disk));
    let obstacle = match free_disk(directory) {
        _ if seeds > MOST_SEEDS => format!("the format stops at {MOST_SEEDS} seeds"),
        Some(free) if free < disk => format!("{} of disk is free", HumanBytes(free)),
        _ => {
            let room = beside(most, files + Need::used(memory))?;
            let tables = counted(missing.len() as u64, "table");
            control.note(format_args!("Building {tables}, with {needs}"));
            return Ok(room);
        }
    };
    Err(InputError::new(format!("the tables to {seeds} seeds need {needs}, and {obstacle}")))
}

/// The room for threads beside what work on the tables to `most` seeds needs.
pub(super) fn beside(most: u32, need: Need) -> Result<Room, InputError> {
    let what = format!("work on the tables to {most} seeds");
    Room::find(what, need, Need::thread(memory::STACK), "")
}

/// The directory need not exist yet.
#[cfg(unix)]
fn free_disk(directory: &Path) -> Option<u64> {
    let directory = std::path::absolute(directory).ok()?;
    let disk = directory.ancestors().find_map(|path| rustix::fs::statvfs(path).ok())?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
fn free_disk(_: &Path) -> Option<u64> {
    None
}
