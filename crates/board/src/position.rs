//! A game and where it stands, from a spec and moves or from a record.

use std::num::NonZeroUsize;
use std::path::Path;

use torneio_rules::{InputError, Outcome, State};
use torneio_search::{Loaded, Registry, Ruleset};

use crate::record::{self, Given, Record, Unchecked, notation};
use crate::text;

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
    /// The number of games in the record's file, or 1.
    pub games_in_file: usize,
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
        let state = from.map_or_else(|| Ok(game.item.start()), |it| game.item.start_at(it))?;
        let mut position = Position::after(game, state, moves)?;
        position.record.position = from.map(str::to_owned);
        Ok(position)
    }

    /// The position after `moves` have been played on from `state`, which is a state of `game`.
    pub fn after(
        game: Loaded<Ruleset>,
        mut state: Box<dyn State>,
        moves: &str,
    ) -> Result<Position, InputError> {
        let moves = state.split_moves(&Vec::from_iter(moves.split_whitespace())).join(" ");
        state.play_text(&moves).map_err(|error| error.at("--moves"))?;
        let origin = state.rewound().position_text();
        let record = Record {
            game: game.spec.full.clone(),
            position: Some(origin).filter(|origin| *origin != game.item.start().position_text()),
            moves: notation(&*state),
            ..Record::default()
        };
        Ok(Position { warnings: game.spec.warnings.clone(), game, state, record, games_in_file: 1 })
    }

    /// The position at the end of a recorded game, in any format that is read. `number` picks a game
    /// of the file, which is otherwise the first. `game`, a spec, supplies what the file does not say.
    pub fn open(
        registry: &Registry,
        path: &Path,
        number: Option<NonZeroUsize>,
        game: Option<&str>,
    ) -> Result<Position, InputError> {
        let given = Given { registry, spec: game.map(str::parse).transpose()?, is_fallback: false };
        let read = |bytes: Vec<u8>| replay(record::read(&bytes, number, &given)?, &given);
        let opened = text::bytes_within(path, record::LARGEST_FILE).and_then(read);
        let mut opened = opened.map_err(|error| error.at(path.display()))?;
        opened.warnings.iter_mut().for_each(|text| *text = format!("{}: {text}", path.display()));
        Ok(opened)
    }

    /// The same for the contents of a file. The spec `fallback` is used only if the record does not say enough.
    pub fn read(
        registry: &Registry,
        bytes: &[u8],
        number: NonZeroUsize,
        fallback: &str,
    ) -> Result<Position, InputError> {
        let read = |spec| {
            let given = Given { registry, spec, is_fallback: true };
            replay(record::read(bytes, Some(number), &given)?, &given)
        };
        read(None).or_else(|_| read(Some(fallback.parse()?)))
    }
}

/// Checks a record's moves by playing them.
fn replay(found: Unchecked, given: &Given) -> Result<Position, InputError> {
    let game = given.game(&found)?;
    let mut state = found.start(&game.item)?;
    let Unchecked { mut record, move_lines, folded, mut warnings, games, .. } = found;
    warnings.extend_from_slice(&game.spec.warnings);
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
    Ok(Position { game, state, record, warnings, games_in_file: games })
}
