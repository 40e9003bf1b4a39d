//! Setting up a position on the board: from marks back to the position's text.
//!
//! A game needs no code for this. Its text is taken to be the board, as its layout is usually
//! written, and then a part that depends only on who moves. Random games show whether that is so.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use torneio_rules::{Diagram, Dice, Layout, Seat, Square};
use torneio_search::Ruleset;

use super::scene::{read_mark, write_mark};

const SAMPLED_GAMES: u64 = 4;

/// What can be put on a game's board, and how that is written.
#[derive(Serialize)]
pub struct Editor {
    /// The marks to choose from. Houses have none, as they hold a number.
    palette: BTreeSet<String>,
    #[serde(skip)]
    blank: Diagram,
    /// By the seat to move, what follows the board in the text.
    #[serde(skip)]
    tails: [String; 2],
}

impl Editor {
    /// The editor of a game, unless its positions can only be typed.
    pub fn new(game: &Ruleset) -> Option<Editor> {
        let start = game.start().diagram();
        let (mut palette, mut tails) = (BTreeSet::new(), [None, None]);
        for seed in 0..SAMPLED_GAMES {
            let (mut state, mut dice) = (game.start(), Dice::new(seed));
            while let Some(mover) = state.to_move() {
                let (diagram, text) = (state.diagram(), state.position_text());
                let tail = text.strip_prefix(&board_text(&diagram, mover))?;
                tails[mover].get_or_insert_with(|| tail.to_owned());
                let cells = diagram.size().squares().filter(|_| start.layout() != Layout::Houses);
                palette.extend(cells.filter_map(|cell| diagram.mark(cell)).map(write_mark));
                state.play(state.random_move(&mut dice));
            }
        }
        let [Some(first), Some(second)] = tails else { return None };
        let blank = Diagram::new(start.layout(), start.size());
        Some(Editor { palette, blank, tails: [first, second] })
    }

    /// The text of the position with these marks, by their cells. The game has yet to check it.
    pub fn position_text(&self, marks: &BTreeMap<u32, String>, mover: Seat) -> String {
        let mut diagram = self.blank.clone();
        for cell in self.blank.size().squares() {
            let written = marks.get(&cell.index(self.blank.size().width));
            if let Some(mark) = written.and_then(|written| read_mark(written)) {
                diagram.put(cell, mark.text, mark.colour);
            }
        }
        board_text(&diagram, mover) + &self.tails[mover]
    }
}

fn board_text(diagram: &Diagram, mover: Seat) -> String {
    let (size, text) = (diagram.size(), |x, y| Some(diagram.mark(Square { x, y })?.text.as_str()));
    let letter = |x, y| text(x, y).and_then(|text| text.chars().next());
    match diagram.layout() {
        Layout::Houses if (size.width, size.height) == (8, 2) => {
            let houses = (1..=6).map(|x| (x, 0)).chain((1..=6).rev().map(|x| (x, 1)));
            let cells = houses.chain([(7, 0), (0, 1)]);
            cells.map(|(x, y)| format!("{}-", text(x, y).unwrap_or("0"))).collect()
        }
        Layout::Dots if size.width % 2 == 1 && size.height % 2 == 1 => {
            let cell = |x: u32, y: u32| match x % 2 + y % 2 {
                0 => None,
                1 => Some(if text(x, y).is_some() { '1' } else { '0' }),
                _ => {
                    let sides = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
                    let is_closed = sides.iter().all(|&(x, y)| text(x, y).is_some());
                    // Whoever closed a box last is to move, so an unclaimed one is the mover's.
                    Some(if is_closed { letter(x, y).unwrap_or(['F', 'S'][mover]) } else { '.' })
                }
            };
            let row = |y| (0..size.width).filter_map(|x| cell(x, y)).collect::<String>();
            Vec::from_iter((0..size.height).rev().map(row)).join("/")
        }
        _ => size.write_board(|cell| letter(cell.x, cell.y).unwrap_or('.')),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_marks_of_a_position_give_back_its_board_and_its_mover() {
        let registry = torneio_search::Registry::standard();
        for (name, _) in registry.games() {
            let game = registry.game(name, None).unwrap().item;
            let (editor, mut state) = (Editor::new(&game).expect(name), game.start());
            let mut dice = Dice::new(9);
            while let Some(mover) = state.to_move() {
                let diagram = state.diagram();
                let cells = (0..).zip(diagram.size().squares());
                let marks =
                    cells.filter_map(|(at, cell)| Some((at, write_mark(diagram.mark(cell)?))));
                let read = game.start_at(&editor.position_text(&marks.collect(), mover)).unwrap();
                let same = |cell| read.diagram().mark(cell) == diagram.mark(cell);
                assert!(diagram.size().squares().all(same), "{}", state.position_text());
                assert_eq!(read.to_move(), Some(mover));
                state.play(state.random_move(&mut dice));
            }
        }
    }
}
