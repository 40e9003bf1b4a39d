//! A game of Hex written as SGF.

use crate::record::{Record, one_line};
use torneio_rules::hex::{Setup, Swap};
use torneio_rules::spec::{Options, Spec};
use torneio_rules::{InputError, Outcome, Seat, Size, Square};

const COLOURS: [char; 2] = ['B', 'W'];

pub(crate) fn write(record: &Record) -> Result<String, InputError> {
    let spec: Spec = record.game.parse()?;
    if spec.name() != "hex" {
        let name = spec.name();
        return Err(InputError::new(format!("SGF is for Hex, not `{name}`; use a text record")));
    }
    let position = record.position.as_deref();
    let Setup { size, swap } =
        Setup::from_options(&mut Options::new(&spec).with_position(position))?;

    let mut root = format!("FF[4]GM[11]CA[UTF-8]AP[Torneio:{}]", env!("CARGO_PKG_VERSION"));
    root += &match size.width == size.height {
        true => format!("SZ[{}]", size.width),
        false => format!("SZ[{}:{}]", size.width, size.height),
    };
    let fields: Vec<&str> = position.unwrap_or_default().split_whitespace().collect();
    let is = |index: usize, word| fields.get(index).is_some_and(|f| f.eq_ignore_ascii_case(word));
    let mut turn = usize::from(is(1, "w"));
    let mut black = if is(2, "second") { Seat::Second } else { Seat::First };
    let rule = match swap {
        Swap::Sides => "sides",
        Swap::Pieces => "pieces",
        Swap::None => "none",
    };
    root += &format!("RU[swap={rule}{}]", if black == Seat::Second { ",swapped" } else { "" });

    let mut nodes = Vec::new();
    if let Some(rows) = fields.first() {
        nodes.push(format!(";{}PL[{}]", stones(rows, size)?, COLOURS[turn]));
    }

    for played in &record.moves {
        let is_swap = played.eq_ignore_ascii_case("swap");
        let point = if is_swap { format!("swap-{rule}") } else { escaped(played) };
        nodes.push(format!(";{}[{point}]", COLOURS[turn]));
        match is_swap && swap == Swap::Sides {
            true => black = black.other(),
            false => turn = 1 - turn,
        }
    }

    // Names go with the colours that the seats end with, so that `RE` points at the winner's.
    if let Some(names) = &record.players {
        root += &format!("PB[{}]PW[{}]", escaped(&names[black]), escaped(&names[black.other()]));
    }
    if let Some(Outcome::Win(winner)) = record.result {
        let colour = usize::from(winner != black);
        let cause = match record.ending.as_deref() {
            None | Some("normal") => "",
            Some("resign") => "Resign",
            Some("time") => "Time",
            Some(_) => "Forfeit",
        };
        root += &format!("RE[{}+{cause}]", COLOURS[colour]);
        if cause == "Resign" {
            nodes.push(format!(";{}[resign]", COLOURS[1 - colour]));
        }
    }
    let lines: String = nodes.chunks(10).map(|line| format!("\n{}", line.concat())).collect();
    Ok(format!("(;{root}{lines})\n"))
}

/// The properties that set up the board of a position's text.
fn stones(rows: &str, size: Size) -> Result<String, InputError> {
    let mut lists = [String::new(), String::new()];
    size.read_board(rows, "BWbw", |cell: Square, letter| {
        lists[usize::from(letter.eq_ignore_ascii_case(&'W'))] += &format!("[{cell}]");
    })?;
    let filled = COLOURS.iter().zip(lists).filter(|(_, list)| !list.is_empty());
    Ok(filled.map(|(colour, list)| format!("A{colour}{list}")).collect())
}

fn escaped(text: &str) -> String {
    one_line(text).replace('\\', "\\\\").replace(']', "\\]")
}
