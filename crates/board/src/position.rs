//! A game and where it stands, from a spec and moves or from a record.

use std::path::Path;

use torneio_rules::spec::Spec;
use torneio_rules::{InputError, Outcome, State};
use torneio_search::{Loaded, Registry, Ruleset};

use crate::record::{self, Record, Unchecked, notation};
use crate::text;

const LARGEST_FILE: u64 = 4 << 20;

/// A game, the moves that have been played in it, and where they led.
///
/// ```
/// use torneio_board::Position;
/// use torneio_search::Registry;
///
/// let position = Position::new(&Registry::standard(), "hex:size=3", None, "B2 swap")?;
/// assert_eq!(position.record.moves, ["b2", "swap"]);
/// assert_eq!(position.state.legal_moves().len(), 8);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[non_exhaustive]
pub struct Position {
    /// The game, with its size and options.
    pub game: Loaded<Ruleset>,
    /// After the last move.
    pub state: Box<dyn State>,
    /// The moves in the game's own notation, and whatever else a file said of them.
    pub record: Record,
    /// What was read, but may not be what its writer meant.
    pub warnings: Vec<String>,
}

impl Position {
    /// The position after `moves`, which are separated by spaces. They are played from the
    /// position written in `from`, or else from the game's start.
    pub fn new(
        registry: &Registry,
        game: &str,
        from: Option<&str>,
        moves: &str,
    ) -> Result<Position, InputError> {
        let from = from.map(str::trim);
        let game = registry.game(game, from)?;
        let mut state = from.map_or_else(|| Ok(game.item.start()), |it| game.item.start_at(it))?;
        state.play_text(moves).map_err(|error| error.at("--moves"))?;
        let record = Record {
            game: game.spec.full.clone(),
            position: from.map(str::to_owned),
            moves: notation(&*state),
            ..Record::default()
        };
        Ok(Position { warnings: game.spec.warnings.clone(), game, state, record })
    }

    /// The position at the end of a record: a text record, SGF or a list of moves. `game`, a spec,
    /// supplies what the file does not say.
    pub fn open(
        registry: &Registry,
        path: &Path,
        game: Option<&str>,
    ) -> Result<Position, InputError> {
        let given: Option<Spec> = game.map(str::parse).transpose()?;
        let text = text::read(path, LARGEST_FILE)?;
        let start = || Ok(registry.game(&named(given.as_ref())?, None)?.item.start());
        let mut opened = record::parse(&text, start)
            .and_then(|found| replay(found, given.as_ref(), registry))
            .map_err(|error| error.at(path.display()))?;
        opened.warnings.iter_mut().for_each(|text| *text = format!("{}: {text}", path.display()));
        Ok(opened)
    }
}

/// The game of a file that names none.
fn named(given: Option<&Spec>) -> Result<String, InputError> {
    let cause = "it names no game; give one on the command line, as in `amazons:size=8`";
    given.map(Spec::to_string).ok_or_else(|| InputError::new(cause))
}

/// Checks a record's moves by playing them.
fn replay(
    found: Unchecked,
    given: Option<&Spec>,
    registry: &Registry,
) -> Result<Position, InputError> {
    let Unchecked { mut record, game_line, position_line, move_lines, folded, mut warnings } =
        found;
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
    Ok(Position { game, state, record, warnings })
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
