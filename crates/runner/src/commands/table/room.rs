//! Whether a build fits the machine. What the system does not tell is taken to be enough.

use std::fs;
use std::path::Path;

use indicatif::HumanBytes;

use crate::output;
use crate::rules::InputError;
use crate::rules::ouri::Ouri;
use crate::search::games::ouri::tables::{MOST_SEEDS, file_bytes, memory_to_build};

/// Refuses to build the tables for the `missing` seed counts if they cannot fit.
pub(super) fn check(game: Ouri, missing: &[u32], directory: &Path) -> Result<(), InputError> {
    let Some(&seeds) = missing.last() else { return Ok(()) };
    let disk: u64 = missing.iter().map(|&count| file_bytes(game, count)).sum();
    let memory = HumanBytes(memory_to_build(game, seeds));
    let needs = format!("about {memory} of memory and {} of disk", HumanBytes(disk));
    let obstacle = match (free_memory(), free_disk(directory)) {
        _ if seeds > MOST_SEEDS => format!("the format stops at {MOST_SEEDS} seeds"),
        (Some(free), _) if free < memory.0 => format!("{} of memory is free", HumanBytes(free)),
        (_, Some(free)) if free < disk => format!("{} of disk is free", HumanBytes(free)),
        _ => {
            let tables = output::counted(missing.len() as u64, "table");
            output::note(format_args!("Building {tables}, with {needs}"));
            return Ok(());
        }
    };
    Err(InputError::new(format!("the tables to {seeds} seeds need {needs}, and {obstacle}")))
}

/// Refuses to build one table, without saving it, if it cannot fit.
pub(super) fn check_memory(game: Ouri, seeds: u32) -> Result<(), InputError> {
    let needed = HumanBytes(memory_to_build(game, seeds));
    match free_memory().map(HumanBytes) {
        Some(free) if free.0 < needed.0 => Err(InputError::new(format!(
            "the table for {seeds} seeds needs about {needed} of memory, and {free} is free"
        ))),
        _ => Ok(()),
    }
}

/// What Linux has available, within the limits of the control groups that containers and batch
/// systems set.
fn free_memory() -> Option<u64> {
    let info = fs::read_to_string("/proc/meminfo").ok()?;
    let line = info.lines().find_map(|line| line.strip_prefix("MemAvailable:"))?;
    let mut free = line.trim().strip_suffix(" kB")?.parse::<u64>().ok()? << 10;
    for line in fs::read_to_string("/proc/self/cgroup").unwrap_or_default().lines() {
        let (root, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", "memory.max", group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let limit = fs::read_to_string(Path::new(root).join(group).join(file));
            free = free.min(limit.ok().and_then(|text| text.trim().parse().ok()).unwrap_or(free));
        }
    }
    Some(free)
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
