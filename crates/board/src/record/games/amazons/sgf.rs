//! Amazons in SGF, `GM[18]`.
//!
//! SGF's Black starts at the bottom and moves first, so it is our White and has the first seat. A
//! point is two letters from the top left, and a move is three points.

use std::collections::HashMap;

use crate::record::Record;
use crate::record::given::Given;
use crate::record::sgf::{MainLine, Property, Writer, lettered_point};
use crate::record::unchecked::Unchecked;
use crate::text::at_line;
use torneio_rules::amazons::{Amazons, size_from_options};
use torneio_rules::spec::{Options, Spec};
use torneio_rules::{GameState, InputError, Outcome, Seat, Size, Square, State, excerpt};

/// By seat.
const COLOURS: [&str; 2] = ["B", "W"];
/// The properties that set up a square, each with the letter that our positions have for it.
const SET_UP: [(&str, char); 4] = [("AB", 'W'), ("AW", 'B'), ("AA", '#'), ("AE", '.')];
const USUAL_SIZE: Size = Size::new(10, 10);

fn start(size: Size) -> Result<GameState<Amazons<u128>>, InputError> {
    Amazons::new(size).map(GameState::new)
}

/// The letters on the squares that are not empty.
fn contents(state: &dyn State, size: Size) -> Result<HashMap<Square, char>, InputError> {
    let (text, mut letters) = (state.position_text(), HashMap::new());
    let ranks = text.split(' ').next().unwrap_or_default();
    size.read_board(ranks, "WB#", |square, letter| _ = letters.insert(square, letter))?;
    Ok(letters)
}

fn square(text: &str, size: Size) -> Result<Square, InputError> {
    let point = lettered_point(text).filter(|&point| size.contains(point));
    point.map(|Square { x, y }| Square { x, y: size.height - 1 - y }).ok_or_else(|| {
        InputError::new(format!("`{}` is not a point of a board of size {size}", excerpt(text)))
    })
}

fn point(Square { x, y }: Square, size: Size) -> String {
    [x, size.height - 1 - y].map(|place| char::from(b'a' + place as u8)).into_iter().collect()
}

pub(super) fn read(main: &MainLine, _: &Given) -> Result<Unchecked, InputError> {
    let size = main.size(4..=10)?.unwrap_or(USUAL_SIZE);
    let mut found =
        Unchecked { game_line: main.line, position_line: main.line, ..Unchecked::default() };
    (found.record.game, found.record.players) = (format!("amazons:size={size}"), main.players());

    let letter_of = |property: &Property| {
        SET_UP.iter().find(|(name, _)| *name == property.name).map(|&(_, letter)| letter)
    };
    let usual = start(size)?;
    // What the root node sets up replaces the usual start, and what later nodes set up changes it.
    let is_replaced = main.nodes.iter().take(1).flatten().any(|it| letter_of(it).is_some());
    let mut letters = if is_replaced { HashMap::new() } else { contents(&usual, size)? };
    let mut opener = None;
    for node in &main.nodes {
        for property in node {
            let (letter, has_moves) = (letter_of(property), !found.move_lines.is_empty());
            if letter.is_some() && has_moves {
                let cause = format!("`{}` sets up the board after the first move", property.name);
                return Err(at_line(property.line, cause));
            } else if let Some(letter) = letter {
                let squares = property.points(|text| square(text, size))?;
                letters.extend(squares.into_iter().map(|square| (square, letter)));
            } else if property.name == "PL" && !has_moves {
                opener = Some(if property.is_black()? { Seat::First } else { Seat::Second });
            }
        }
        for played in node.iter().filter(|property| property.is_move()) {
            let seat = if played.name == COLOURS[Seat::First] { Seat::First } else { Seat::Second };
            let place = format!("line {}: move {}", played.line, found.move_lines.len() + 1);
            play(&mut found, played, seat, &mut opener, size).map_err(|error| error.at(place))?;
        }
    }
    let ranks = size.write_board(|square| letters.get(&square).copied().unwrap_or('.'));
    let position = format!("{ranks} {}", ["w", "b"][opener.unwrap_or(Seat::First)]);
    found.record.position = Some(position).filter(|text| *text != usual.position_text());
    main.add_result(&mut found.record, Seat::First);
    Ok(found)
}

/// Adds a move of `seat`. The first move tells who opened, unless `PL` has.
fn play(
    found: &mut Unchecked,
    played: &Property,
    seat: Seat,
    opener: &mut Option<Seat>,
    size: Size,
) -> Result<(), InputError> {
    let word = played.value.to_lowercase();
    if ["resign", "forfeit"].contains(&word.as_str()) {
        (found.record.result, found.record.ending) = (Some(Outcome::Win(seat.other())), Some(word));
        return Ok(());
    } else if ["", "pass"].contains(&word.as_str()) {
        // A player who cannot move may be given an empty one. Any move after it is out of turn.
        return Ok(());
    }
    if (*opener.get_or_insert(seat) == seat) != found.move_lines.len().is_multiple_of(2) {
        return Err(InputError::new(format!("`{}` moves out of turn", played.name)));
    }
    let text = match word.len() == 6 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        true => {
            let [from, to, arrow] = [0, 2, 4].map(|at| square(&word[at..at + 2], size));
            format!("{}-{}({})", from?, to?, arrow?)
        }
        false => word,
    };
    found.push(played.line, text);
    Ok(())
}

pub(super) fn write(record: &Record, mut sgf: Writer) -> Result<String, InputError> {
    let (spec, position): (Spec, _) = (record.game.parse()?, record.position.as_deref());
    let size = size_from_options(&mut Options::new(&spec).with_position(position))?;
    let mut state = start(size)?;
    if let Some(text) = position {
        state = GameState::from_text(state.game().clone(), text)?;
    }
    sgf.size(size);
    // SGF defines a start for the usual size alone.
    if position.is_some() || size != USUAL_SIZE {
        let letters = contents(&state, size)?;
        for (name, letter) in SET_UP {
            let squares = size.squares().filter(|square| letters.get(square) == Some(&letter));
            sgf.root(name, squares.map(|square| point(square, size)));
        }
        // An empty board too has to be told from the usual start.
        sgf.root("AE", letters.is_empty().then_some("aa"));
        sgf.root("PL", [COLOURS[usize::from(state.position_text().ends_with('b'))]]);
    }
    for text in &record.moves {
        let (played, seat) = (state.read_move(text)?, state.to_move().unwrap_or(Seat::First));
        let notation = state.notation(played);
        let squares = notation.split(['-', '(', ')']).filter_map(|name| Square::parse(name, size));
        sgf.node(&Writer::property(
            COLOURS[seat],
            [String::from_iter(squares.map(|it| point(it, size)))],
        ));
        state.play(played);
    }
    Ok(sgf.finish(record, Seat::First))
}
