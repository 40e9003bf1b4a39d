//! `forfeits.jsonl`: the reason for each game that a program failed in or resigned.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use crate::experiment::Design;
use crate::rules::Seat;
use crate::tournament::Played;

pub(super) const FILE: &str = "forfeits.jsonl";

/// Adds a line, in the file beside `games_file`, for each of `games` that has a fault. A game is
/// known by its opening and seats, since its `id` may change when the run is extended.
pub(super) fn append(games_file: &Path, design: &Design, games: &[Played]) -> Result<()> {
    for Played { game, fault, .. } in games {
        let Some(fault) = fault else { continue };
        let [first, second] = game.fixture.seats.map(|agent| &design.agents[agent].name);
        let line = json!({
            "game": design.games[game.fixture.game].label.name,
            "opening": game.fixture.opening,
            "first": first,
            "second": second,
            "loser": if game.outcome.sign(Seat::First) < 0 { first } else { second },
            "ending": game.ending.name(),
            "reason": fault.reason,
            "stderr": fault.error_output,
        });
        let path = games_file.with_file_name(FILE);
        let file = File::options().append(true).create(true).open(&path);
        file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
