//! Building and verifying a folder of Ouri's endgame tables.
//!
//! ```
//! use torneio_arena::ouri_tables::Tables;
//! use torneio_arena::{Arena, Control};
//!
//! # let scratch = tempfile::tempdir()?;
//! let (arena, control) = (Arena::new(torneio_search::Registry::standard()), Control::silent());
//! let tables = Tables::new(&arena, "ouri", scratch.path(), None, &control)?;
//! assert_eq!(tables.build(4)?.seeds, 4);
//! assert_eq!(tables.verify(true)?.verified, Some("rebuild"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod room;
mod summary;

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

pub use summary::Summary;
use torneio_board::games::ouri::as_ouri;
use torneio_rules::InputError;
use torneio_rules::ouri::{Ouri, SEEDS};
use torneio_search::games::ouri::tables::{self, Folder, memory_to_build, positions};
use torneio_search::threads::Threads;

use crate::error::within;
use crate::memory::{Need, Room, cores};
use crate::{Arena, Control, Result, files};

/// Smaller tables take no time worth a note.
const NOTED_FROM: u32 = 15;

/// The tables of one rule set in a folder.
pub struct Tables<'a> {
    game: Ouri,
    spec: String,
    directory: &'a Path,
    threads: Option<usize>,
    control: &'a Control,
}

impl<'a> Tables<'a> {
    /// `game` is a spec of Ouri. The work takes `threads`, or else all the cores.
    pub fn new(
        arena: &Arena,
        game: &str,
        directory: &'a Path,
        threads: Option<usize>,
        control: &'a Control,
    ) -> Result<Tables<'a>, InputError> {
        let loaded = arena.registry().game(game, None)?;
        control.warn(&loaded.spec.warnings);
        let game = *as_ouri(&*loaded.item.start())?.game();
        Ok(Tables { game, spec: loaded.spec.full, directory, threads, control })
    }

    /// Builds the tables for up to `most` seeds on the board, going on from those that are there.
    pub fn build(&self, most: u32) -> Result<Summary> {
        within("seeds", Some(most), 0..=SEEDS)?;
        let (began, mut folder) = (Instant::now(), Folder::empty(self.game, self.directory));
        let missing: Vec<u32> = (0..=most).filter(|&n| !folder.path(n).exists()).collect();
        let room = room::to_build(self, &missing, most)?;
        // A folder that has all its tables may be read-only.
        let _lock = (!missing.is_empty()).then(|| self.claim()).transpose()?;

        let mut times = Vec::new();
        self.work(&room, missing.iter().copied().map(positions).sum(), |work| {
            for seeds in 0..=most {
                let (began, path) = (Instant::now(), folder.path(seeds));
                let is_new = !path.exists();
                if is_new {
                    let table = folder.build_next(work)?;
                    files::replace(&path, &path, |out| Ok(table.write(out)?))?;
                    if seeds >= NOTED_FROM {
                        self.control.note(format_args!("Wrote {}", path.display()));
                    }
                }
                folder.map_next()?;
                times.push(is_new.then(|| began.elapsed().as_secs_f64()));
            }
            Ok(())
        })?;
        Ok(Summary::new(self, &mut folder, &times, began)?)
    }

    /// Checks every checksum, and every entry against its successors. `rebuild` also builds each
    /// table again and compares, which catches values that only support each other.
    pub fn verify(&self, rebuild: bool) -> Result<Summary> {
        let (began, mut folder) = (Instant::now(), Folder::open(self.game, self.directory)?);
        let most = folder.count() - 1;
        let need = Need::used(if rebuild { memory_to_build(self.game, most) } else { 0 });
        let total = (0..=most).map(positions).sum::<u64>() * (1 + u64::from(rebuild));
        self.work(&room::beside(most, need)?, total, |work| Ok(folder.verify(rebuild, work)?))?;
        let mut summary = Summary::new(self, &mut folder, &[], began)?;
        summary.verified = Some(if rebuild { "rebuild" } else { "successors" });
        Ok(summary)
    }

    /// Does a job of so many positions on the threads that fit, and tells of its progress.
    fn work(
        &self,
        room: &Room,
        total: u64,
        job: impl FnOnce(tables::Control) -> Result<()>,
    ) -> Result<()> {
        let threads = room.limit(self.threads.unwrap_or_else(cores), "thread", self.control);
        let done = AtomicU64::new(0);
        let advance = |more: u64| {
            let before = done.fetch_add(more, Relaxed);
            let [old, new] = [before, before + more].map(|count| 1000 * count / total.max(1));
            if new > old {
                let summary = format!("{}% of the positions", new / 10);
                self.control.progress(Some([before + more, total]), summary);
            }
        };
        let work = tables::Control::new(Threads::new(threads), &advance);
        let result = job(work.until(self.control.stop_flag()));
        self.control.check().and(result)
    }

    /// Makes the folder, and keeps other builds out of it.
    fn claim(&self) -> Result<fs::File, InputError> {
        let made = fs::create_dir_all(self.directory);
        let fault = match made.and_then(|()| files::lock(self.directory, self.control)) {
            Ok(Some(lock)) => return Ok(lock),
            Ok(None) => "another process is using this folder".to_owned(),
            Err(error) => format!("cannot write there: {error}"),
        };
        Err(InputError::new(fault).at(self.directory.display()))
    }
}
