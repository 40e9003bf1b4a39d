//! From a file in any of the formats to a game whose moves have been checked.

use std::path::Path;

use super::{Record, SIGNATURE, list, notation, own, sgf_game, sgf_syntax};
use crate::rules::spec::Spec;
use crate::rules::{InputError, Outcome, State};
use crate::search::{Loaded, Registry, Ruleset};
use crate::{output, text};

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

pub(super) fn fault(line: usize, cause: impl Into<String>) -> InputError {
    InputError::new(cause).at(format_args!("line {line}"))
}

/// A game, where it stands after the last move, and its record in the game's own notation.
type Opened = (Loaded<Ruleset>, Box<dyn State>, Record);

/// Reads a record. `given`, a game's spec, supplies what the file does not say.
pub(crate) fn open(
    path: &Path,
    given: Option<&str>,
    registry: &Registry,
) -> Result<Opened, InputError> {
    let given: Option<Spec> = given.map(str::parse).transpose()?;
    let text = text::read(path, LARGEST_FILE)?;
    let read = parse(&text).and_then(|draft| {
        output::warn(draft.warnings.iter().map(|text| format!("{}: {text}", path.display())));
        replay(draft, given, registry)
    });
    read.map_err(|error| error.at(path.display()))
}

/// Whether the file is one of our own records, of whichever version.
pub(crate) fn is_text_record(path: &Path) -> bool {
    text::read(path, LARGEST_FILE).is_ok_and(|text| has_signature(&text))
}

fn has_signature(text: &str) -> bool {
    text.lines().any(|line| own::cleaned(line).to_lowercase().starts_with(SIGNATURE))
}

fn parse(text: &str) -> Result<Draft, InputError> {
    // Joined files and DOS editors leave these behind.
    let text = &text.replace(['\u{feff}', '\u{200b}', '\u{1a}'], "");
    match sgf_syntax::start(text) {
        Some(start) if !has_signature(&text[..start]) => {
            sgf_game::read(&sgf_syntax::main_line(text, start)?)
        }
        _ if has_signature(text) => own::read(text),
        _ => list::read(text),
    }
}

fn replay(draft: Draft, given: Option<Spec>, registry: &Registry) -> Result<Opened, InputError> {
    let Draft { mut record, game_line, position_line, move_lines, folded, .. } = draft;
    let position = record.position.as_deref();
    let game = match (record.game.is_empty(), given) {
        (true, None) => {
            let cause = "it names no game; give one on the command line, as in `amazons:size=8`";
            return Err(InputError::new(cause));
        }
        (true, Some(given)) => registry.game(&given.to_string(), position)?,
        (false, given) => agreed(&record.game, given, registry)
            .and_then(|spec| registry.game(&spec.to_string(), position))
            .map_err(|error| error.at(format_args!("line {game_line}")))?,
    };
    output::warn(&game.spec.warnings);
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
        output::warn([format!("the record's winner is {said}, but the board's is {found}")]);
    }
    if record.result.is_none() && record.ending.as_deref() == Some("resign") {
        record.result = state.to_move().map(|loser| Outcome::Win(loser.other()));
    }
    (record.game, record.moves) = (game.spec.full.clone(), notation(&*state));
    Ok((game, state, record))
}

/// The file's spec with the options that only the command line gives.
fn agreed(written: &str, given: Option<Spec>, registry: &Registry) -> Result<Spec, InputError> {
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
            assert_eq!(parse(&text).unwrap().record, record, "{text}");
        }
    }
}
