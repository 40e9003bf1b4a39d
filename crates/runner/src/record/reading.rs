//! From a file in any of the formats to a game whose moves have been checked.

use std::path::Path;

use super::{Record, SIGNATURE, list, notation, own, sgf_game, sgf_syntax};
use crate::rules::spec::Spec;
use crate::rules::{InputError, Outcome, State};
use crate::search::{Loaded, Registry, Ruleset};
use crate::text;

const LARGEST_FILE: u64 = 4 << 20;

/// What a file says, before the rules have seen it.
#[derive(Default)]
pub(super) struct Draft {
    /// Its `game` holds only the options that the file gives, and is empty if it names no game.
    pub record: Record,
    pub game_line: usize,
    pub position_line: usize,
    /// The line of each move.
    pub move_lines: Vec<usize>,
    /// The moves of the file that went into the position, which still count in messages.
    pub folded: usize,
    pub warnings: Vec<String>,
}

impl Draft {
    pub fn push(&mut self, line: usize, played: impl Into<String>) {
        self.record.moves.push(played.into());
        self.move_lines.push(line);
    }
}

/// A record whose moves have been checked.
pub(crate) struct Opened {
    pub game: Loaded<Ruleset>,
    /// After the last move.
    pub state: Box<dyn State>,
    /// In the game's own notation.
    pub record: Record,
    pub warnings: Vec<String>,
}

/// Reads a record. `given`, a game's spec, supplies what the file does not say.
pub(crate) fn open(
    path: &Path,
    given: Option<&str>,
    registry: &Registry,
) -> Result<Opened, InputError> {
    let given: Option<Spec> = given.map(str::parse).transpose()?;
    let text = text::read(path, LARGEST_FILE)?;
    let start = || Ok(registry.game(&named(given.as_ref())?, None)?.item.start());
    let mut opened = parse(&text, start)
        .and_then(|draft| replay(draft, given.as_ref(), registry))
        .map_err(|error| error.at(path.display()))?;
    opened.warnings.iter_mut().for_each(|text| *text = format!("{}: {text}", path.display()));
    Ok(opened)
}

fn has_signature(text: &str) -> bool {
    text.lines().any(|line| own::cleaned(line).to_lowercase().starts_with(SIGNATURE))
}

/// `start` is asked only for a list of moves, which cannot be told from its title without the game.
fn parse(
    text: &str,
    start: impl FnOnce() -> Result<Box<dyn State>, InputError>,
) -> Result<Draft, InputError> {
    // Web pages, joined files and DOS editors leave these behind.
    let text = &text.replace(['\u{feff}', '\u{200b}', '\u{1a}'], "");
    match sgf_syntax::start(text) {
        Some(start) if !has_signature(&text[..start]) => {
            sgf_game::read(&sgf_syntax::main_line(text, start)?)
        }
        _ if has_signature(text) => own::read(text),
        _ if text.trim().is_empty() => Err(InputError::new("it holds no moves")),
        _ => list::read(text, &*start()?),
    }
}

/// The game of a file that names none.
fn named(given: Option<&Spec>) -> Result<String, InputError> {
    let cause = "it names no game; give one on the command line, as in `amazons:size=8`";
    given.map(Spec::to_string).ok_or_else(|| InputError::new(cause))
}

fn replay(draft: Draft, given: Option<&Spec>, registry: &Registry) -> Result<Opened, InputError> {
    let Draft { mut record, game_line, position_line, move_lines, folded, mut warnings } = draft;
    let position = record.position.as_deref();
    let game = match record.game.is_empty() {
        true => registry.game(&named(given)?, position)?,
        false => agreed(&record.game, given, registry)
            .and_then(|spec| registry.game(&spec.to_string(), position))
            .map_err(|error| error.at(format_args!("line {game_line}")))?,
    };
    warnings.extend_from_slice(&game.spec.warnings);
    let mut state = match position {
        Some(text) => {
            game.item.start_at(text).map_err(|error| error.at(format!("line {position_line}")))?
        }
        None => game.item.start(),
    };
    for (number, (text, line)) in (folded + 1..).zip(record.moves.iter().zip(move_lines)) {
        let read = state.read_move(text);
        state.play(read.map_err(|error| error.at(format_args!("line {line}: move {number}")))?);
    }
    if let (Some(said), Some(found)) = (record.result, state.outcome())
        && said != found
    {
        warnings.push(format!("the record's winner is {said}, but the board's is {found}"));
    }
    if record.result.is_none() && record.ending.as_deref() == Some("resign") {
        record.result = state.to_move().map(|loser| Outcome::Win(loser.other()));
    }
    (record.game, record.moves) = (game.spec.full.clone(), notation(&*state));
    Ok(Opened { game, state, record, warnings })
}

/// The file's spec with the options that only the command line gives.
fn agreed(written: &str, given: Option<&Spec>, registry: &Registry) -> Result<Spec, InputError> {
    let mut spec: Spec = written.parse()?;
    let Some(given) = given else { return Ok(spec) };
    let conflict = InputError::new(format!(
        "the record is of `{spec}`, but the command line says `{given}`; leave the game out"
    ));
    if spec.name() != given.name() {
        return Err(conflict);
    }
    let mut overruled = spec.clone();
    for (key, value) in given.settings() {
        overruled.set(key, value);
        if spec.get(key).is_none() {
            spec.set(key, value);
        }
    }
    // Values are compared as the game reads them: `size=5` is `size=5x5`.
    let resolve = |spec: &Spec| registry.game(&spec.to_string(), None).map(|game| game.spec.full);
    if resolve(&spec)? == resolve(&overruled)? { Ok(spec) } else { Err(conflict) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Seat;

    #[test]
    fn awkward_names_read_back_and_keep_their_seats_after_a_swap() {
        let record = Record {
            game: "hex:size=3x3,swap=sides".to_owned(),
            position: None,
            moves: ["b2", "swap", "a1"].map(str::to_owned).into(),
            players: Some(["a](;B[c3]\\", "#João: 2"].map(str::to_owned)),
            result: Some(Outcome::Win(Seat::Second)),
            ending: Some("time".to_owned()),
        };
        for text in [record.to_text(), record.to_sgf().unwrap()] {
            assert_eq!(parse(&text, || unreachable!()).unwrap().record, record, "{text}");
        }
    }
}
