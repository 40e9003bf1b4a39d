//! The files of `rate --out`, with the columns that a run gives them.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::files::Target;
use crate::rating::{Pairing, Rating, Table};
use crate::rules::InputError;

pub(super) fn prepare(folder: &Path) -> Result<[Target; 2], InputError> {
    let refuse = |cause: String| InputError::new(cause).at(folder.display());
    if folder.join("run.json").exists() {
        return Err(refuse("it holds a run and its tables; give --out another folder".to_owned()));
    }
    fs::create_dir_all(folder).map_err(|error| refuse(format!("cannot make it: {error}")))?;
    Ok([Target::check(&folder.join("elo.csv"))?, Target::check(&folder.join("pairings.csv"))?])
}

pub(super) fn write(targets: &[Target; 2], tables: &[(String, Table)]) -> Result<()> {
    for (target, fill) in targets.iter().zip([elo, pairings]) {
        let written = target.write(|out| fill(out, tables));
        written.with_context(|| format!("cannot write {}", target.name.display()))?;
    }
    Ok(())
}

fn elo(out: &mut dyn Write, tables: &[(String, Table)]) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["game", "agent", "elo", "low", "high", "games", "wins", "draws", "losses"])?;
    for (game, table) in tables {
        for Rating { agent, elo, low, high, games, wins, draws, losses, .. } in &table.ratings {
            let (names, estimate) = ([game, agent].map(escape), [elo, low, high].map(decimals));
            csv.serialize((names, estimate, [games, wins, draws, losses]))?;
        }
    }
    csv.flush()
}

fn pairings(out: &mut dyn Write, tables: &[(String, Table)]) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["game", "agent", "opponent", "games", "score", "elo", "low", "high"])?;
    for (game, table) in tables {
        for Pairing { agent, opponent, games, score, elo, low, high, .. } in &table.pairings {
            let names = [game, agent, opponent].map(escape);
            csv.serialize((names, games, score, [elo, low, high].map(decimals)))?;
        }
    }
    csv.flush()
}

fn escape(name: &String) -> String {
    format!("{}{name}", if name.starts_with(['=', '+', '-', '@', '\'']) { "'" } else { "" })
}

fn decimals(elo: &Option<f64>) -> Option<String> {
    elo.map(|elo| format!("{elo:.4}"))
}
