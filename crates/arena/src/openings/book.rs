//! Files of openings: one line of moves each.

use std::path::Path;

use torneio_board::wording::grouped;

use crate::memory::{self, Need};
use torneio_board::record::words::{MOST_TITLES, Splitter, taken_for_title};
use torneio_rules::{InputError, Key, Move};
use torneio_search::Ruleset;

const LARGEST_FILE: u64 = 16 << 20;
const MOST_OPENINGS: usize = 1_000_000;
/// In bytes, without its comment. No game is this long.
const LONGEST_OPENING: usize = 1 << 16;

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
        let text = torneio_board::text::read(path, LARGEST_FILE)?;
        // Each game that uses the file has its own copy.
        let need = Need::used(80) * text.lines().take(MOST_OPENINGS).count() as u64;
        memory::require("holding its openings", need + Need::used(4) * text.len() as u64, "")
            .map_err(|error| error.at(path.display()))?;
        let start = game.start();
        let splitter = Splitter::new(&*start);
        for (number, line) in (1..).zip(text.lines()) {
            let place = || format!("{}, line {number}", path.display());
            let moves = line.split('#').next().unwrap_or_default();
            if moves.len() > LONGEST_OPENING {
                let cause = format!("it is longer than the limit of {} KiB", LONGEST_OPENING >> 10);
                return Err(InputError::new(cause).at(place()));
            }
            let words = splitter.words(moves);
            if words.is_empty() {
                continue;
            } else if lines.is_empty() && warnings.len() < MOST_TITLES && splitter.is_title(&words)
            {
                warnings.push(format!("{}: {}", place(), taken_for_title(line)));
                continue;
            } else if lines.len() == MOST_OPENINGS {
                let most = grouped(MOST_OPENINGS as u64);
                let cause = format!("there are more than the limit of {most} openings");
                return Err(InputError::new(cause).at(place()));
            }
            let mut state = game.start();
            state.play_text(&words.join(" ")).map_err(|error| error.at(place()))?;
            if state.outcome().is_some() {
                return Err(InputError::new("this opening ends the game").at(place()));
            }
            let mut replay = game.start();
            for &played in state.moves() {
                hash = Key::stable(&(hash, lines.len(), replay.notation(played)));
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
