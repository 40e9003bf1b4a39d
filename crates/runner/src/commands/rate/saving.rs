//! The files of `rate --out`, with the columns that a run gives them.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::files::Target;
use crate::folder::MANIFEST;
use crate::folder::tables::{elo, pairings};
use crate::rating::Table;
use crate::rules::InputError;
use crate::tournament::Standings;

pub(super) fn prepare(folder: &Path) -> Result<[Target; 2], InputError> {
    let refuse = |cause: String| InputError::new(cause).at(folder.display());
    if folder.join(MANIFEST).exists() {
        return Err(refuse("it holds a run and its tables; give --out another folder".to_owned()));
    }
    fs::create_dir_all(folder).map_err(|error| refuse(format!("cannot make it: {error}")))?;
    Ok([Target::check(&folder.join("elo.csv"))?, Target::check(&folder.join("pairings.csv"))?])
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
