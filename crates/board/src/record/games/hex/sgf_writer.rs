//! A game of Hex written as SGF.

use super::board::Board;
use crate::record::Record;
use crate::record::sgf::Writer;
use torneio_rules::hex::{Setup, Stone, Swap};
use torneio_rules::spec::{Options, Spec};
use torneio_rules::{InputError, Outcome, Seat};

const COLOURS: [&str; 2] = ["B", "W"];

pub(super) fn write(record: &Record, mut sgf: Writer) -> Result<String, InputError> {
    let (spec, position): (Spec, _) = (record.game.parse()?, record.position.as_deref());
    let Setup { size, swap } =
        Setup::from_options(&mut Options::new(&spec).with_position(position))?;
    let Board { stones, mut turn, mut black, .. } = Board::at(size, position)?;
    let rule = match swap {
        Swap::Sides => "sides",
        Swap::Pieces => "pieces",
        Swap::None => "none",
    };
    sgf.size(size);
    sgf.root("RU", [format!("swap={rule}{}", if black == Seat::Second { ",swapped" } else { "" })]);

    if position.is_some() {
        let set_up = [("AB", Stone::Black), ("AW", Stone::White)].map(|(name, stone)| {
            let cells = size.squares().filter(|cell| stones.get(cell) == Some(&stone));
            Writer::property(name, cells.map(|cell| cell.to_string()))
        });
        sgf.node(&(set_up.concat() + &Writer::property("PL", [COLOURS[turn as usize]])));
    }
    for played in &record.moves {
        let is_swap = played.eq_ignore_ascii_case("swap");
        let point = if is_swap { format!("swap-{rule}") } else { played.clone() };
        sgf.node(&Writer::property(COLOURS[turn as usize], [point]));
        match is_swap && swap == Swap::Sides {
            true => black = black.other(),
            false => turn = turn.other(),
        }
    }
    if let (Some(Outcome::Win(winner)), Some("resign")) = (record.result, record.ending.as_deref())
    {
        sgf.node(&Writer::property(COLOURS[usize::from(winner == black)], ["resign"]));
    }
    Ok(sgf.finish(record, black))
}
