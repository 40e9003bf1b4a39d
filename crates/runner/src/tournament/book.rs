//! Files of openings: one line of moves each.

use std::path::Path;

use crate::rules::{InputError, Key, Move, excerpt};
use crate::search::Ruleset;

const MAX_BYTES: u64 = 16 << 20;

pub(super) struct Book {
    /// Not empty, and none ends the game.
    pub lines: Vec<Vec<Move>>,
    /// The count and a hash of the openings, whatever their spelling.
    pub digest: String,
    pub warnings: Vec<String>,
}

impl Book {
    pub fn read(path: &Path, game: &Ruleset) -> Result<Book, InputError> {
        let (mut lines, mut warnings, mut hash) = (Vec::new(), Vec::new(), Key(0));
        let text = crate::text::read(path, MAX_BYTES)?;
        for (number, line) in (1..).zip(text.lines()) {
            let place = || format!("{}, line {number}", path.display());
            let (mut state, words) = (game.start(), words(line));
            let Some(first) = words.first() else { continue };
            let is_prose = words
                .iter()
                .any(|word| word.chars().take_while(|c| c.is_alphabetic()).count() >= 3);
            if lines.is_empty()
                && warnings.is_empty()
                && is_prose
                && state.read_move(first).is_err()
            {
                warnings.push(format!(
                    "{}: `{}` is taken for a title",
                    place(),
                    excerpt(line.trim())
                ));
                continue;
            }
            state.play_text(&words.join(" ")).map_err(|error| error.at(place()))?;
            if state.outcome().is_some() {
                return Err(InputError::new("this opening ends the game").at(place()));
            }
            let mut replay = game.start();
            for &played in state.moves() {
                hash = Key::of(&(hash, lines.len(), replay.notation(played)));
                replay.play(played);
            }
            lines.push(state.moves().to_vec());
        }
        if lines.is_empty() {
            return Err(InputError::new("it holds no openings").at(path.display()));
        }
        let digest = format!("{} openings, hash {:016x}", lines.len(), hash.low());
        Ok(Book { lines, digest, warnings })
    }
}

/// The moves of a line, without its comment, a spreadsheet's separators, or numbers such as `1.`.
fn words(line: &str) -> Vec<&str> {
    let moves = line.split('#').next().unwrap_or_default();
    let is_number = |word: &str| word.strip_suffix('.').is_some_and(|n| n.parse::<u32>().is_ok());
    let words = moves.split(|letter: char| letter.is_whitespace() || ",;\"".contains(letter));
    words.filter(|word| !word.is_empty() && !is_number(word)).collect()
}
