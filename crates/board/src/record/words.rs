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

    /// The moves and other words of a line, without a spreadsheet's separators or numbers such as
    /// `1.`.
    pub fn words(&self, line: &str) -> Vec<String> {
        self.cut(line).words
    }

    pub(super) fn cut(&self, line: &str) -> Cut {
        self.cut_after(None, line)
    }

    /// Cuts a line whose first words may be the rest of the `last` move above it.
    pub(super) fn cut_after(&self, last: Option<&mut String>, line: &str) -> Cut {
        let (line, mut cells, mut numbers) = (plain(line), Vec::new(), Vec::<u64>::new());
        for (index, cell) in line.split(is_gap).filter(|cell| !cell.is_empty()).enumerate() {
            // A spreadsheet's numbers have no full stop after them. They open a line, or count on along it.
            let is_in_place =
                |&number: &u64| index == 0 || numbers.last() == number.checked_sub(1).as_ref();
            let whole = cell.strip_suffix(".0").unwrap_or(cell);
            let bare = whole.parse().ok().filter(|_| is_number(whole) && !self.plays_numbers);
            if let Some(number) = bare.filter(is_in_place) {
                numbers.push(number);
                continue;
            }
            let rest = after_number(cell).unwrap_or(cell);
            let number = cell[..cell.len() - rest.len()].strip_suffix(['.', ')']);
            numbers.extend(number.and_then(|digits| digits.parse::<u64>().ok()));
            cells.extend(Some(rest.trim_matches(['.', '…'])).filter(|word| !word.is_empty()));
        }
        let mut cells = &cells[..];
        if let Some(last) = last {
            while let [first, rest @ ..] = cells
                && let Ok([whole]) = <[String; 1]>::try_from(self.start.split_moves(&[last, first]))
            {
                (*last, cells) = (whole, rest);
            }
        }
        let mut words = self.start.split_moves(cells);
        // The short words of a title may happen to spell moves.
        if words.len() > cells.len() && words.iter().any(|word| is_prose(word)) {
            words = cells.iter().map(|&cell| cell.to_owned()).collect();
        }
        Cut { is_run_together: words.len() > cells.len(), words, numbers }
    }

    /// A line up to the `#` that opens its comment. A board may hold that mark too, as Amazons does
    /// for an arrow. A `#` before a board whose ranks are all of one length sets that board aside.
    pub fn uncommented<'l>(&self, line: &'l str) -> &'l str {
        let is_even = |board: &str| {
            let mut lengths = board.split('/').map(str::len);
            lengths.next().is_some_and(|first| lengths.all(|length| length == first))
        };
        let is_position = |word: &str| {
            let sample = self.start.position_text();
            let board = sample.split(' ').next().unwrap_or_default();
            let is_cell =
                |letter: char| letter == '#' || board.contains(letter.to_ascii_uppercase());
            is_even(board)
                && word.chars().all(is_cell)
                && !word.strip_prefix('#').is_some_and(is_even)
        };
        let mut offset = 0;
        for piece in line.split_inclusive(is_gap) {
            let word = piece.trim_end_matches(is_gap);
            if let Some(mark) = word.find('#').filter(|_| !(is_board(word) && is_position(word))) {
                return &line[..offset + mark];
            }
            offset += piece.len();
        }
        line
    }

    /// Whether a word is a legal first move.
    pub(super) fn is_move(&self, word: &str) -> bool {
        self.start.read_move(word).is_ok()
    }

    /// Whether a line above the first move is prose that no game could begin with.
    pub fn is_title(&self, words: &[String]) -> bool {
        words.iter().any(|word| is_prose(word))
            && !words.first().is_some_and(|word| self.is_move(word))
    }
}

/// What a line holds.
pub(super) struct Cut {
    pub words: Vec<String>,
    /// The numbers of the turns that begin on it.
    pub numbers: Vec<u64>,
    /// Whether some of its moves had no space between them.
    pub is_run_together: bool,
}

/// A line without the dashes and quotes of a word processor, or the wide letters of East Asia.
pub fn plain(line: &str) -> String {
    let narrow = |letter: char| match letter {
        '‐' | '‑' | '–' | '—' | '−' => '-',
        '“' | '”' => '"',
        '！'..='～' => char::from(b'!' + (u32::from(letter) - u32::from('！')) as u8),
        _ => letter,
    };
    line.chars().map(narrow).collect()
}

/// Whether a letter stands between words.
pub fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || ",;|\"`".contains(letter)
}

/// The warning that a line was passed over as a title.
pub fn taken_for_title(line: &str) -> String {
    format!("`{}` is taken for a title", excerpt(line.trim()))
}

/// Whether there are three letters in a row that are no word of play.
pub(super) fn is_prose(word: &str) -> bool {
    let is_play = |word: &str| {
        ["swap", "swap-pieces", "swap-sides", "pass", "resign", "resigns"]
            .iter()
            .any(|play| word.eq_ignore_ascii_case(play))
    };
    !is_play(word)
        && word.split(|letter: char| !letter.is_alphabetic()).any(|run| run.chars().count() >= 3)
}

/// Whether a word has nothing but the first few letters, and so may be moves that are run together.
pub(super) fn may_be_letter_moves(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether a line begins with a word that is prose whichever game is played.
pub(super) fn is_heading(line: &str) -> bool {
    let word = line
        .split(is_gap)
        .find(|word| !word.is_empty())
        .unwrap_or_default()
        .trim_end_matches(['.', ':']);
    word.chars().all(char::is_alphabetic) && is_prose(word) && !may_be_letter_moves(word)
}

/// Whether a word has the shape of a position: ranks between slashes, or numbers between hyphens.
pub fn is_board(word: &str) -> bool {
    let numbers = word.split('-').filter(|part| !part.is_empty() && is_number(part));
    // A date has two slashes too, but no empty cells.
    let fewest_slashes = if word.contains("..") { 2 } else { 3 };
    word.matches('/').count() >= fewest_slashes && !word.contains("//") || numbers.count() >= 6
}

/// Whether a line that stands outside any game looks like a part of one, in whatever format.
pub(super) fn may_be_play(line: &str) -> bool {
    let is_square = |word: &str| matches!(word.as_bytes(), [b'a'..=b's', b'1'..=b'9', ..]);
    let mut words = line.split(is_gap).filter(|word| !word.is_empty());
    ["1.", "1)", "[", "#["].iter().any(|mark| line.starts_with(mark))
        || words.any(|word| is_board(word) || is_square(word))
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
