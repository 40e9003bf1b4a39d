//! A game of Hex as other programs allow it: with passes, stones set up and colours out of turn.

use std::collections::HashMap;

use crate::record::unchecked::Unchecked;
use torneio_rules::hex::Stone;
use torneio_rules::{InputError, Outcome, Seat, Size, Square, excerpt};

/// The board as a file builds it. What the rules cannot play makes the board so far the record's
/// starting position.
pub(super) struct Board {
    pub size: Option<Size>,
    pub stones: HashMap<Square, Stone>,
    pub turn: Stone,
    pub black: Seat,
    /// The value of the option `swap`, if it is known.
    pub swap: Option<&'static str>,
    /// Whether the board has changed other than by a move since the position was last written.
    is_set_up: bool,
    pub found: Unchecked,
}

impl Board {
    pub fn new(size: Option<Size>, swap: Option<&'static str>, found: Unchecked) -> Board {
        let (stones, turn, black) = (HashMap::new(), Stone::Black, Seat::First);
        Board { size, stones, turn, black, swap, is_set_up: false, found }
    }

    /// The board of a position's text, or else an empty one.
    pub fn at(size: Size, position: Option<&str>) -> Result<Board, InputError> {
        let mut board = Board::new(Some(size), None, Unchecked::default());
        let fields = Vec::from_iter(position.unwrap_or_default().split_whitespace());
        let is =
            |index: usize, word| fields.get(index).is_some_and(|it| it.eq_ignore_ascii_case(word));
        board.turn = if is(1, "w") { Stone::White } else { Stone::Black };
        board.black = if is(2, "second") { Seat::Second } else { Seat::First };
        if let Some(rows) = fields.first() {
            size.read_board(rows, "BWbw", |cell, letter| {
                let stone =
                    if letter.eq_ignore_ascii_case(&'W') { Stone::White } else { Stone::Black };
                board.stones.insert(cell, stone);
            })?;
        }
        Ok(board)
    }

    /// Checks that a cell, which was read from `text` if it could be, is on the board.
    pub fn cell(&self, text: &str, read: Option<Square>) -> Result<Square, InputError> {
        let size = self.size.unwrap_or(Size::new(19, 19));
        read.or_else(|| Square::parse(text, size)).filter(|&cell| size.contains(cell)).ok_or_else(
            || {
                InputError::new(format!(
                    "`{}` is not a cell of a board of size {size}",
                    excerpt(text)
                ))
            },
        )
    }

    /// Where the next move stands in the file, for an error.
    pub fn place(&self, line: usize) -> String {
        format!("line {line}: move {}", self.found.folded + self.found.record.moves.len() + 1)
    }

    pub fn begin_set_up(&mut self, line: usize) {
        // A position has a size, and this is SGF's for Hex.
        self.size.get_or_insert(Size::new(11, 11));
        (self.is_set_up, self.found.position_line) = (true, line);
    }

    pub fn give_turn(&mut self, stone: Stone, line: usize) {
        if self.turn != stone {
            self.turn = stone;
            self.begin_set_up(line);
        }
    }

    /// Makes a board that was set up the starting position.
    pub fn settle(&mut self) {
        let (true, Some(size)) = (std::mem::take(&mut self.is_set_up), self.size) else { return };
        let rows = size.write_board(|cell| {
            self.stones.get(&cell).map_or('.', |&stone| ['B', 'W'][stone as usize])
        });
        let (found, turn) = (&mut self.found, ["b", "w"][self.turn as usize]);
        found.record.position = Some(format!("{rows} {turn} {}", self.black));
        found.folded += found.record.moves.len();
        found.record.moves.clear();
        found.move_lines.clear();
    }

    pub fn put(&mut self, stone: Stone, cell: Square, line: usize) -> Result<(), InputError> {
        if self.stones.contains_key(&cell) {
            return Err(InputError::new(format!("`{cell}` already holds a stone")));
        }
        self.give_turn(stone, line);
        self.settle();
        self.stones.insert(cell, stone);
        self.turn = stone.other();
        self.found.push(line, cell.to_string());
        Ok(())
    }

    /// Ends the game as lost for a colour.
    pub fn give_up(&mut self, loser: Stone, ending: &str) {
        let winner = if loser == Stone::White { self.black } else { self.black.other() };
        self.found.record.result = Some(Outcome::Win(winner));
        self.found.record.ending = Some(ending.to_owned());
    }

    pub fn swap(&mut self, sides: bool, line: usize) -> Result<(), InputError> {
        let is_allowed = self.black == Seat::First && self.swap != Some("none");
        let only = self.stones.iter().next().filter(|_| is_allowed && self.stones.len() == 1);
        let Some((&Square { x, y }, Stone::Black)) = only else {
            return Err(InputError::new(
                "`swap` is allowed only as the reply to Black's first stone",
            ));
        };
        self.give_turn(Stone::White, line);
        self.settle();
        self.found.push(line, "swap");
        if sides {
            (self.swap, self.black) = (Some("sides"), Seat::Second);
        } else {
            self.stones = HashMap::from([(Square { x: y, y: x }, Stone::White)]);
            (self.swap, self.turn) = (Some("pieces"), Stone::Black);
        }
        Ok(())
    }
}
