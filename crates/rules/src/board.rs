//! Sizes, squares, and the text form of a rectangular board.

use std::fmt;

use crate::error::excerpt;
use crate::{InputError, Seat};

/// The files and ranks of a board, written `N` or `WxH`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// The number of files.
    pub width: u32,
    /// The number of ranks.
    pub height: u32,
}

impl Size {
    /// `width` files by `height` ranks.
    pub const fn new(width: u32, height: u32) -> Size {
        Size { width, height }
    }

    /// The size of the board that opens a position's text: two or more ranks joined by `/`.
    pub fn of_board_text(text: &str) -> Option<Size> {
        let board = text.split_whitespace().next().filter(|board| board.contains('/'))?;
        let width = board.split('/').next()?.chars().count();
        Some(Size::new(width.try_into().ok()?, board.split('/').count().try_into().ok()?))
    }

    /// Whether `square` is on the board.
    pub const fn contains(self, square: Square) -> bool {
        square.x < self.width && square.y < self.height
    }

    /// Every square, rank by rank from `a1`.
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Square { x, y }))
    }

    /// Writes one letter a square: the ranks from the highest down, joined by `/`.
    pub fn write_board(self, letter: impl Fn(Square) -> char) -> String {
        let rank = |y| (0..self.width).map(|x| letter(Square { x, y })).collect::<String>();
        (0..self.height).rev().map(rank).collect::<Vec<_>>().join("/")
    }

    /// Reads what [`Size::write_board`] writes, calling `place` with each square that does not
    /// hold `.`. Any letter outside `letters` is an error.
    pub fn read_board(
        self,
        text: &str,
        letters: &str,
        mut place: impl FnMut(Square, char),
    ) -> Result<(), InputError> {
        let ranks = text.split('/').count();
        if ranks != self.height as usize {
            return Err(InputError::new(format!("it needs {} ranks, not {ranks}", self.height)));
        }
        for (y, rank) in (0..self.height).rev().zip(text.split('/')) {
            let (found, width) = (rank.chars().count(), self.width);
            if found != width as usize {
                let message = format!("rank {} needs {width} squares, not {found}", y + 1);
                return Err(InputError::new(message));
            }
            for (x, letter) in (0..).zip(rank.chars()).filter(|&(_, letter)| letter != '.') {
                let square = Square { x, y };
                if !letters.contains(letter) {
                    let letter = excerpt(&letter.to_string());
                    let message = format!("`{letter}` on {square} is none of `.{letters}`");
                    return Err(InputError::new(message));
                }
                place(square, letter);
            }
        }
        Ok(())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A square, cell or dot, written as a file letter and a rank number. `a1` is (0, 0).
///
/// ```
/// use torneio_rules::{Size, Square};
///
/// assert_eq!(Square::parse("C2", Size::new(3, 3)), Some(Square { x: 2, y: 1 }));
/// assert_eq!(Square::parse("d2", Size::new(3, 3)), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square {
    /// The file, from 0.
    pub x: u32,
    /// The rank, from 0.
    pub y: u32,
}

impl Square {
    /// The square of bit `index`, on a bitboard with `stride` bits a rank.
    #[inline]
    pub const fn from_index(index: u32, stride: u32) -> Square {
        Square { x: index % stride, y: index / stride }
    }

    /// This square's bit on a bitboard with `stride` bits a rank.
    #[inline]
    pub const fn index(self, stride: u32) -> u32 {
        self.y * stride + self.x
    }

    /// Appends the square's name, several times faster than `Display` does.
    #[inline]
    pub fn write(self, text: &mut String) {
        let rank = self.y + 1;
        text.push(char::from(b'a' + self.x as u8));
        if rank >= 10 {
            text.push(char::from(b'0' + (rank / 10) as u8));
        }
        text.push(char::from(b'0' + (rank % 10) as u8));
    }

    /// Reads a square of a board of `size`, in either case, off the front of `text`.
    pub fn take(text: &mut &str, size: Size) -> Option<Square> {
        let file = text.bytes().next().filter(u8::is_ascii_alphabetic)?.to_ascii_lowercase();
        let rest = &text[1..];
        let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let y = digits.parse::<u32>().ok()?.checked_sub(1)?;
        *text = rest;
        Some(Square { x: u32::from(file - b'a'), y }).filter(|&square| size.contains(square))
    }

    /// Reads a text that is one square.
    pub fn parse(mut text: &str, size: Size) -> Option<Square> {
        Square::take(&mut text, size).filter(|_| text.is_empty())
    }

    /// Reads two squares, with at most one of `separators` between them, off the front of `text`.
    pub fn take_two(text: &mut &str, size: Size, separators: &[char]) -> Option<[Square; 2]> {
        let from = Square::take(text, size)?;
        *text = text.strip_prefix(separators).unwrap_or(text);
        Some([from, Square::take(text, size)?])
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = String::new();
        self.write(&mut name);
        f.pad(&name)
    }
}

/// Splits a position's text into its `N` fields. The error shows `example` as the form to follow.
pub fn fields<'a, const N: usize>(
    text: &'a str,
    example: &str,
) -> Result<[&'a str; N], InputError> {
    let found: Vec<&str> = text.split_whitespace().take(N + 1).collect();
    found.try_into().map_err(|_| {
        InputError::new(format!("it needs {N} fields separated by spaces, as in `{example}`"))
    })
}

/// Reads the side to move, in either case. `names` are the first and the second seat's.
pub fn read_side(text: &str, names: [&str; 2]) -> Result<Seat, InputError> {
    let found = Seat::BOTH.into_iter().find(|&seat| names[seat].eq_ignore_ascii_case(text));
    found.ok_or_else(|| InputError::unknown("side to move", text, names))
}
