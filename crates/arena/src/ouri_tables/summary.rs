//! What building or verifying found.

use std::fmt::{self, Display};

use std::time::Instant;

use indicatif::HumanBytes;
use serde::Serialize;

use super::Tables;
use torneio_board::wording::{grouped, table};
use torneio_rules::InputError;
use torneio_search::games::ouri::tables::{Folder, Statistics, file_bytes};

/// The tables that a folder has, with the figures of each.
#[derive(Serialize)]
pub struct Summary {
    game: String,
    dir: String,
    /// The most seeds that there is a table for.
    pub seeds: u32,
    /// The strongest check that the tables passed, beyond their checksums.
    pub verified: Option<&'static str>,
    tables: Vec<Row>,
    seconds: f64,
}

#[derive(Serialize)]
struct Row {
    seeds: u32,
    positions: u64,
    exact: u64,
    floor_sum: i64,
    ceiling_sum: i64,
    bytes: u64,
    checksum: String,
    /// The time to build it, if this command did.
    seconds: Option<f64>,
}

impl Summary {
    pub(super) fn new(
        &Tables { game, ref spec, directory, .. }: &Tables,
        folder: &mut Folder,
        times: &[Option<f64>],
        began: Instant,
    ) -> Result<Summary, InputError> {
        let row = |(seeds, found): (u32, Statistics)| Row {
            seeds,
            positions: found.positions,
            exact: found.exact,
            floor_sum: found.floor_sum,
            ceiling_sum: found.ceiling_sum,
            bytes: file_bytes(game, seeds),
            checksum: format!("{:08x}", found.checksum),
            seconds: times.get(seeds as usize).copied().flatten(),
        };
        Ok(Summary {
            game: spec.clone(),
            dir: directory.display().to_string(),
            seeds: folder.count() - 1,
            verified: None,
            tables: (0..).zip(folder.statistics()?).map(row).collect(),
            seconds: began.elapsed().as_secs_f64(),
        })
    }
}

impl Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let head = ["seeds", "positions", "exact", "mean floor", "size", "built in"];
        let rows = self.tables.iter().filter(|row| row.positions > 0).map(|row| {
            let mean = |sum: f64| sum / row.positions as f64;
            [
                row.seeds.to_string(),
                grouped(row.positions),
                format!("{:.1}%", 100.0 * mean(row.exact as f64)),
                format!("{:+.3}", mean(row.floor_sum as f64)),
                HumanBytes(row.bytes).to_string(),
                row.seconds.map_or(String::new(), |seconds| format!("{seconds:.2} s")),
            ]
        });
        let columns = if self.verified.is_some() { 5 } else { 6 };
        let head = std::array::from_fn(|at| if at < columns { head[at] } else { "" }.to_owned());
        writeln!(out, "{}\n", table(0, std::iter::once(head).chain(rows)))?;
        let Summary { game, dir, seeds, seconds, .. } = self;
        let state = match self.verified {
            None => "are ready",
            Some("rebuild") => "equal a new build",
            Some(_) => "pass their checksums, and every entry agrees with its successors",
        };
        write!(out, "The tables of {game} to {seeds} seeds in {dir} {state} ({seconds:.2} s)")
    }
}
