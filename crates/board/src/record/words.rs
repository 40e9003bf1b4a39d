//! A line of moves as people type it, in a move list or a file of openings.

use torneio_rules::{State, excerpt};

/// The most lines that may stand above the moves: enough for a title, a date and headings.
pub const MOST_TITLES: usize = 5;

/// Cuts lines into the moves of one game.
pub struct Splitter<'a> {
    start: &'a dyn State,
    /// In a game that is played by number, a bare number is a move.
    plays_numbers: bool,
}

impl<'a> Splitter<'a> {
    /// A splitter for the game that begins at `start`.
    pub fn new(start: &'a dyn State) -> Splitter<'a> {
        let plays_numbers = start.legal_moves().iter().any(|&it| is_number(&start.notation(it)));
        Splitter { start, plays_numbers }
    }

    /// The words of a line, without a spreadsheet's separators or numbers such as `1.`.
    pub fn words(&self, line: &str) -> Vec<String> {
        // A word processor changes hyphens into dashes.
        let line = line.replace(['‐', '‑', '–', '—', '−'], "-");
        let is_gap = |letter: char| letter.is_whitespace() || ",;|\"“”".contains(letter);
        let mut cells: Vec<&str> = line.split(is_gap).filter(|cell| !cell.is_empty()).collect();
        // A spreadsheet's column of numbers has no full stops.
        if cells.len() > 1 && is_number(cells[0]) && !self.plays_numbers {
            cells.remove(0);
        }
        let mut words = Vec::<String>::new();
        for cell in cells {
            match (after_number(cell).unwrap_or(cell).trim_matches(['.', '…']), words.last_mut())
            {
                ("", _) => {}
                // An arrow, set apart from its amazon's move.
                (arrow, Some(last)) if arrow.starts_with('(') => last.push_str(arrow),
                (word, _) => words.push(word.to_owned()),
            }
        }
        words
    }

    /// Whether a line above the first move is prose that no game could begin with.
    pub fn is_title(&self, words: &[String]) -> bool {
        let is_move = |word: &String| self.start.read_move(word).is_ok();
        words.iter().any(|word| is_prose(word)) && !words.first().is_some_and(is_move)
    }
}

/// The warning that a line was passed over as a title.
pub fn taken_for_title(line: &str) -> String {
    format!("`{}` is taken for a title", excerpt(line.trim()))
}

/// Whether there are three letters in a row that are no word of play.
pub(super) fn is_prose(text: &str) -> bool {
    let is_word = |word: &str| word.chars().count() >= 3 && !word.eq_ignore_ascii_case("swap");
    text.split(|letter: char| !letter.is_alphabetic()).any(is_word)
}

/// What follows the number that opens a word such as `12.`, `12...a6` or `12)`.
pub(super) fn after_number(word: &str) -> Option<&str> {
    let rest = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let marks = ['.', ')', '…'];
    (rest.len() < word.len() && rest.starts_with(marks)).then(|| rest.trim_start_matches(marks))
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}
