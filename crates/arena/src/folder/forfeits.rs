//! `forfeits.jsonl`: the reason for each game that a program failed in or resigned.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use crate::{Error, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::design::{Design, Fixture, Schedule};
use crate::files;
use crate::results::Played;
use torneio_board::text::unreadable;
use torneio_rules::InputError;

const FILE: &str = "forfeits.jsonl";
/// Far more than a reason and the end of a program's error output take.
const LONGEST_LINE: u64 = 1 << 20;

/// What tells a line's game from all others. Its `id` does not, as that may change when the run is
/// extended.
#[derive(Deserialize)]
struct Identity {
    game: String,
    opening: u64,
    first: String,
    second: String,
}

/// Adds a line, in the file beside `log`, for each of `games` that has a fault.
pub(crate) fn append(log: &Path, design: &Design, games: &[Played]) -> Result<()> {
    for Played { game, fault, .. } in games {
        let Some(fault) = fault else { continue };
        let [first, second] = game.fixture.seats.map(|agent| &design.agents[agent].name);
        let line = json!({
        "id": game.fixture.id(),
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
/// The other lines get the ids of `schedule`.
pub(crate) fn keep(
    log: &Path,
    schedule: &Schedule,
    is_logged: impl Fn(Fixture) -> bool,
) -> Result<()> {
    let path = log.with_file_name(FILE);
    let lines = whole_lines(&path)?.into_iter().map(|line| numbered(line, schedule));
    let kept = lines.filter(|(_, fixture)| fixture.is_none_or(&is_logged));
    store(&path, &Vec::from_iter(kept.flat_map(|(line, _)| line)))
}

/// A line with the `id` that `schedule` gives its game, and that game. A line of no such game stays
/// as it is.
fn numbered(line: Vec<u8>, schedule: &Schedule) -> (Vec<u8>, Option<Fixture>) {
    let renumber = || {
        let mut object: Map<String, Value> = serde_json::from_slice(&line).ok()?;
        let Identity { game, opening, first, second } = Identity::deserialize(&object).ok()?;
        let fixture = schedule.named(&game, opening, [&first, &second])?;
        object.insert("id".to_owned(), fixture.id().into());
        Some((format!("{}\n", Value::Object(object)).into_bytes(), Some(fixture)))
    };
    renumber().unwrap_or((line, None))
}

/// Gives the folder `target` the reasons in `sources`, besides those that it has, each once.
pub(super) fn gather<'a>(
    sources: impl Iterator<Item = &'a Path>,
    target: &'a Path,
    schedule: &Schedule,
) -> Result<()> {
    let mut lines = BTreeSet::new();
    for source in sources.chain([target]) {
        let own = whole_lines(&source.join(FILE))?.into_iter();
        lines.extend(own.map(|line| numbered(line, schedule).0));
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
