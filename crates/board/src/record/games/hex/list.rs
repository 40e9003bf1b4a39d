//! The words in a list of Hex moves that the rules do not play: the swap's two names, a pass, and
//! HexWorld's marks for the end.

use super::board::Board;
use crate::record::unchecked::Unchecked;
use torneio_rules::InputError;
use torneio_rules::hex::{Setup, Stone, Swap};
use torneio_rules::spec::{Options, Spec};
use torneio_search::Ruleset;

pub(super) fn interpret(found: &mut Unchecked, game: &Ruleset) -> Result<(), InputError> {
    let Some(full) = game.spec() else { return Ok(()) };
    let Setup { size, mut swap } = Setup::from_options(&mut Options::new(full))?;
    let record = &mut found.record;
    record.moves.iter_mut().for_each(|word| word.make_ascii_lowercase());
    let mut spec: Spec = if record.game.is_empty() { "hex" } else { &record.game }.parse()?;
    let named = [("swap-sides", Swap::Sides), ("swap-pieces", Swap::Pieces)].into_iter().find_map(
        |(name, rule)| {
            Some((record.moves.iter().position(|word| word == name)?, &name["swap-".len()..], rule))
        },
    );
    if let Some((index, value, rule)) = named.filter(|_| spec.get("swap").is_none()) {
        spec.set("swap", value);
        (record.game, found.game_line, swap) = (spec.to_string(), found.move_lines[index], rule);
    }
    if !record.moves.iter().any(|word| word == "pass" || word.starts_with(':')) {
        return Ok(());
    }

    let mut board = Board::at(size, record.position.as_deref())?;
    board.swap = (swap == Swap::None).then_some("none");
    let played =
        std::mem::take(&mut record.moves).into_iter().zip(std::mem::take(&mut found.move_lines));
    board.found = std::mem::take(found);
    let mut is_over = false;
    for (word, line) in played {
        let place = board.place(line);
        let done = match is_over {
            true => Err(InputError::new("it comes after the end of the game")),
            false => play(&mut board, &word, swap, line),
        };
        done.map_err(|error| error.at(place))?;
        is_over = word.starts_with(':');
    }
    board.settle();
    *found = board.found;
    Ok(())
}

fn play(board: &mut Board, word: &str, swap: Swap, line: usize) -> Result<(), InputError> {
    match (word, swap) {
        ("pass", _) => board.give_turn(board.turn.other(), line),
        ("swap", _) | ("swap-sides", Swap::Sides) | ("swap-pieces", Swap::Pieces) => {
            board.swap(swap == Swap::Sides, line)?
        }
        (":rb" | ":rw" | ":fb" | ":fw", _) => {
            let loser = if word.ends_with('b') { Stone::Black } else { Stone::White };
            board.give_up(loser, if word.starts_with(":r") { "resign" } else { "forfeit" });
        }
        _ => board.put(board.turn, board.cell(word, None)?, line)?,
    }
    Ok(())
}
