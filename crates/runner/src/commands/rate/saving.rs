//! The files of `rate --out`, with the columns that a run gives them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::files::{Guard, Kind, Target};
use crate::folder::tables::{elo, pairings};
use crate::rating::Table;
use crate::rules::InputError;
use crate::tournament::Standings;

pub(super) fn prepare(folder: &Path, guard: Guard) -> Result<[Target; 2], InputError> {
    let unmade = |error| InputError::new(format!("cannot make it: {error}")).at(folder.display());
    fs::create_dir_all(folder).map_err(unmade)?;
    let target = |name, kind| guard.target(&folder.join(name), kind);
    Ok([target("elo.csv", Kind::Ratings)?, target("pairings.csv", Kind::Pairings)?])
}

pub(super) fn write(targets: &[Target; 2], tables: &[(String, Table)]) -> Result<()> {
    let mut standings = Standings::default();
    tables.iter().for_each(|(game, table)| standings.add(game, table.clone()));
    for (target, text) in targets.iter().zip([elo(None, &standings)?, pairings(&standings)?]) {
        let written = target.write(|out| out.write_all(&text));
        written.with_context(|| format!("cannot write {}", target.name.display()))?;
    }
    Ok(())
}
