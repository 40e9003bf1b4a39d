//! `forfeits.jsonl`: the reason for each game that a program failed in or resigned.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use crate::{Error, Result};
use serde::Deserialize;
use serde_json::json;

use crate::design::{Design, Fixture, Schedule};
use crate::files;
use crate::results::Played;
use torneio_board::text::unreadable;
use torneio_rules::InputError;

const FILE: &str = "forfeits.jsonl";
/// Far more than a reason and the end of a program's error output take.
const LONGEST_LINE: u64 = 1 << 20;

/// What tells a line's game from all others.
#[derive(Deserialize)]
struct Identity {
    game: String,
    opening: u64,
    first: String,
    second: String,
}

/// Adds a line, in the file beside `log`, for each of `games` that has a fault. A game is
/// known by its opening and seats, since its `id` may change when the run is extended.
pub(crate) fn append(log: &Path, design: &Design, games: &[Played]) -> Result<()> {
    for Played { game, fault, .. } in games {
        let Some(fault) = fault else { continue };
        let [first, second] = game.fixture.seats.map(|agent| &design.agents[agent].name);
        let line = json!({
            "game": design.games[game.fixture.game].label.name,
            "opening": game.fixture.opening,
            "first": first,
            "second": second,
            "loser": game.loser().map(|agent| &design.agents[agent].name),
            "ending": game.ending.name(),
            "reason": fault.reason,
            "stderr": fault.error_output,
        });
        let path = log.with_file_name(FILE);
        let file = File::options().append(true).create(true).open(&path);
        file.and_then(|mut file| file.write_all(format!("{line}\n").as_bytes()))
            .map_err(Error::writing(&path))?;
    }
    Ok(())
}

/// Drops, from the file beside `log`, a cut last line and the lines of games that are not logged.
/// A reason is written before its game, so a kill can leave either, and the game is played again.
pub(crate) fn keep(
    log: &Path,
    schedule: &Schedule,
    is_logged: impl Fn(Fixture) -> bool,
) -> Result<()> {
    let is_orphan = |line: &[u8]| {
        let Identity { game, opening, first, second } = serde_json::from_slice(line).ok()?;
        Some(!is_logged(schedule.named(&game, opening, [&first, &second])?))
    };
    let path = log.with_file_name(FILE);
    let mut lines = whole_lines(&path)?;
    lines.retain(|line| is_orphan(line) != Some(true));
    store(&path, &lines.concat())
}

/// Gives the folder `target` the reasons in `sources`, besides those that it has, each once.
pub(super) fn gather<'a>(sources: impl Iterator<Item = &'a Path>, target: &'a Path) -> Result<()> {
    let mut lines = BTreeSet::new();
    for source in sources.chain([target]) {
        lines.extend(whole_lines(&source.join(FILE))?);
    }
    store(&target.join(FILE), &Vec::from_iter(lines).concat())
}

fn whole_lines(path: &Path) -> Result<Vec<Vec<u8>>, InputError> {
    let read = || {
        let Some(file) = files::open(path)? else { return Ok(Vec::new()) };
        let (mut input, mut lines) = (BufReader::new(file), Vec::new());
        loop {
            let mut line = Vec::new();
            let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)?;
            if line.ends_with(b"\n") {
                lines.push(line);
            } else if (length as u64) < LONGEST_LINE {
                return Ok(lines);
            } else {
                return Err(io::Error::other(format!(
                    "line {} is over 1 MiB long",
                    lines.len() + 1
                )));
            }
        }
    };
    read().map_err(|error| unreadable(error).at(path.display()))
}

fn store(path: &Path, text: &[u8]) -> Result<()> {
    if fs::read(path).unwrap_or_default() == text {
        return Ok(());
    }
    files::write(path, text)
}
