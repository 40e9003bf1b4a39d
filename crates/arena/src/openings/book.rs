//! Files of openings. Each line is a list of moves, a position, or a position and then moves.

use std::path::Path;

use torneio_board::record::words::{
    MOST_TITLES, Splitter, is_board, is_gap, plain, taken_for_title,
};
use torneio_board::wording::grouped;
use torneio_rules::{InputError, Key, State};
use torneio_search::Ruleset;

use super::line::{Opening, origin};
use crate::memory::{self, Need};

const LARGEST_FILE: u64 = 16 << 20;
const MOST_OPENINGS: usize = 1_000_000;
/// In bytes, without its comment. No game is this long.
const LONGEST_OPENING: usize = 1 << 16;
/// The words that UGI and UCI put around a position, as in `position fen … moves …`.
const KEYWORDS: [&str; 4] = ["position", "fen", "startpos", "moves"];

pub(super) struct Book {
    /// Not empty, and none ends the game.
    pub lines: Vec<Opening>,
    /// The count and a hash of the openings, whatever their spelling.
    pub digest: String,
    pub warnings: Vec<String>,
}

impl Book {
    /// A line without a position begins at `start`. If that is not the game's own start, no line may
    /// have another.
    pub fn read(path: &Path, rules: &Ruleset, start: &Opening) -> Result<Book, InputError> {
        let (mut lines, mut warnings, mut hash) = (Vec::new(), Vec::new(), Key(0));
        let text = torneio_board::text::read(path, LARGEST_FILE)?;
        // Each game that uses the file has its own copy.
        let need = Need::used(96) * text.lines().take(MOST_OPENINGS).count() as u64;
        memory::require("holding its openings", need + Need::used(4) * text.len() as u64, "")
            .map_err(|error| error.at(path.display()))?;
        let root = origin(rules, &start.position)?;
        let reader = LineReader::new(rules, start, &*root);
        for (number, line) in (1..).zip(text.lines()) {
            let place = || format!("{}, line {number}", path.display());
            let content = reader.splitter.uncommented(line);
            if content.len() > LONGEST_OPENING {
                let cause = format!("it is longer than the limit of {} KiB", LONGEST_OPENING >> 10);
                return Err(InputError::new(cause).at(place()));
            }
            let may_be_title = lines.is_empty() && warnings.len() < MOST_TITLES;
            let opening = match reader.read(content, may_be_title).map_err(|e| e.at(place()))? {
                Content::Blank => continue,
                Content::Title => {
                    warnings.push(format!("{}: {}", place(), taken_for_title(line)));
                    continue;
                }
                Content::Opening(opening) => opening,
            };
            if lines.len() == MOST_OPENINGS {
                let most = grouped(MOST_OPENINGS as u64);
                let cause = format!("there are more than the limit of {most} openings");
                return Err(InputError::new(cause).at(place()));
            }
            if !opening.position.is_empty() {
                hash = Key::stable(&(hash, lines.len(), "position", &*opening.position));
            }
            let mut replay = origin(rules, &opening.position)?;
            for &played in &opening.moves {
                hash = Key::stable(&(hash, lines.len(), replay.notation(played)));
                replay.play(played);
            }
            lines.push(opening);
        }
        if lines.is_empty() {
            return Err(InputError::new("it holds no openings").at(path.display()));
        }
        let digest = format!("{} openings, hash {:016x}", lines.len(), hash.low());
        Ok(Book { lines, digest, warnings })
    }
}

enum Content {
    Blank,
    Title,
    Opening(Opening),
}

struct LineReader<'a> {
    rules: &'a Ruleset,
    start: &'a Opening,
    root: &'a dyn State,
    splitter: Splitter<'a>,
    /// A position's text, which shows what this game's positions look like.
    sample: String,
}

impl<'a> LineReader<'a> {
    fn new(rules: &'a Ruleset, start: &'a Opening, root: &'a dyn State) -> LineReader<'a> {
        let (splitter, sample) = (Splitter::new(root), root.position_text());
        LineReader { rules, start, root, splitter, sample }
    }

    fn read(&self, line: &str, may_be_title: bool) -> Result<Content, InputError> {
        let words = self.splitter.words(line);
        let Some(first) = words.first() else { return Ok(Content::Blank) };
        let is_move_list = self.root.read_move(first).is_ok();
        let set_up = if is_move_list { None } else { self.position(line)? };
        if set_up.is_none() && may_be_title && self.splitter.is_title(&words) {
            return Ok(Content::Title);
        }
        let (mut opening, moves) = set_up.unwrap_or_else(|| (self.start.clone(), words));
        if !self.start.position.is_empty() && opening.position != self.start.position {
            let cause = "it has a position of its own, but the experiment's `position` is another";
            return Err(InputError::new(cause));
        }
        let mut state = origin(self.rules, &opening.position)?;
        state.play_text(&moves.join(" "))?;
        if state.outcome().is_some() {
            return Err(InputError::new("this opening ends the game"));
        }
        opening.moves = state.moves().to_vec();
        Ok(Content::Opening(opening))
    }

    /// The position that opens a line, if one does, and the moves after it.
    fn position(&self, line: &str) -> Result<Option<(Opening, Vec<String>)>, InputError> {
        let is_gap =
            |letter: char| letter == ' ' || is_gap(letter) && !self.sample.contains(letter);
        let is_keyword = |cell: &str| KEYWORDS.iter().any(|word| cell.eq_ignore_ascii_case(word));
        let line = plain(line).replace('…', "...");
        let (keywords, cells): (Vec<_>, Vec<_>) =
            line.split(is_gap).filter(|cell| !cell.is_empty()).partition(|cell| is_keyword(cell));
        let moves = |cells: &[&str]| self.splitter.words(&cells.join(" "));
        if keywords.iter().any(|word| word.eq_ignore_ascii_case("startpos")) {
            return Ok(Some((Opening::default(), moves(&cells))));
        }
        // The line may be numbered, and the last words of a position may be left out.
        let is_number = |cell: &&str| cell.trim_end_matches(['.', ')']).parse::<u64>().is_ok();
        let unnumbered = &cells[usize::from(cells.first().is_some_and(is_number))..];
        let most_words = self.sample.split_whitespace().count();
        for cells in [&cells[..], unnumbered] {
            for count in (1..=most_words.min(cells.len())).rev() {
                if let Ok(opening) = Opening::at(self.rules, &cells[..count].join(" ")) {
                    return Ok(Some((opening, moves(&cells[count..]))));
                }
            }
        }
        // A position with a mistake in it must be refused, and never pass for a title.
        match unnumbered.iter().position(|cell| is_board(cell)) {
            Some(0) => {
                let text = unnumbered[..most_words.min(unnumbered.len())].join(" ");
                Opening::at(self.rules, &text).map(|_| None)
            }
            Some(_) => Err(InputError::new("a position must come first on its line")),
            None => Ok(None),
        }
    }
}
