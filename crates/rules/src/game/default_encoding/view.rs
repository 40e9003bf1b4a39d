//! What any game shows of a position, cut into cells and tokens.

use crate::{Diagram, Seat, Size, Square, Step};

pub(super) struct View {
    pub diagram: Diagram,
    pub text: String,
    pub mover: Seat,
    pub score: Option<[u32; 2]>,
    /// In the middle of a move, the legal steps. Often nothing else shows how the move began.
    pub rest_of_move: Option<Vec<Step>>,
}

/// The smallest thing that gets planes: what a cell shows, or a word or a number of a text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// For a cell, its colour and its letter in the position's text. Otherwise zero.
    pub tag: u64,
}

impl<'a> Token<'a> {
    /// The token in a place of a line. Past the line's end every token is empty.
    pub fn at(line: &[Token<'a>], place: usize) -> Token<'a> {
        line.get(place).copied().unwrap_or_default()
    }
}

impl View {
    /// The word of the text that has a letter for each cell of the diagram, if there is one.
    fn board(&self) -> Option<&str> {
        let Size { width, height } = self.diagram.size();
        let is_board = |word: &&str| {
            word.split('/').count() == height as usize
                && word.split('/').all(|rank| rank.chars().count() == width as usize)
        };
        // A single row has no `/` to tell it from a number, or from any other short word.
        self.text.split_whitespace().find(is_board).filter(|_| height > 1)
    }

    /// Every cell with what it shows. A board's text may tell apart what its diagram draws alike.
    pub fn cells(&self) -> impl Iterator<Item = (Square, Token<'_>)> {
        let mut letters = self.board().unwrap_or("").rsplit('/').flat_map(str::chars);
        self.diagram.size().squares().map(move |cell| {
            let mark = self.diagram.mark(cell);
            let colour = mark.map_or(0, |mark| 1 + mark.colour as u64);
            let tag = colour << 32 | letters.next().map_or(0, u64::from);
            (cell, Token { text: mark.map_or("", |mark| &mark.text), tag })
        })
    }

    /// The tokens of the text, apart from its board, and those of the caption.
    pub fn lines(&self) -> [Vec<Token<'_>>; 2] {
        let mut board = self.board();
        let fields =
            self.text.split_whitespace().filter(|&word| board.take_if(|it| *it == word).is_none());
        let caption = self.diagram.caption().split_whitespace();
        [fields.flat_map(tokens).collect(), caption.flat_map(tokens).collect()]
    }
}

/// Cuts a word where digits begin or end, so that `3,4,5` gives its numbers. A word of several
/// ranks stays whole, because its digits are cells.
fn tokens(mut word: &str) -> impl Iterator<Item = Token<'_>> {
    let is_whole = word.matches('/').count() > 1;
    std::iter::from_fn(move || {
        let is_number = word.chars().next()?.is_ascii_digit();
        let end = word.find(|letter: char| !is_whole && letter.is_ascii_digit() != is_number);
        let (text, rest) = word.split_at(end.unwrap_or(word.len()));
        word = rest;
        Some(Token { text, tag: 0 })
    })
}
