//! Records of single games: our own text, SGF, tagged games as in PGN, lists of moves, and the
//! formats that belong to one game.

mod format;
mod games;
mod given;
mod list;
mod own;
mod reader;
pub mod result;
mod section;
mod sgf;
mod tagged;
pub mod tags;
mod title;
mod unchecked;
pub mod words;

pub(crate) use given::Given;
pub use reader::LARGEST_FILE;
pub(crate) use reader::read;
pub(crate) use unchecked::Unchecked;

use std::path::Path;

use torneio_rules::{InputError, Move, Outcome, Seat, State};

/// The first word of a text record, which its format's version follows.
const SIGNATURE: &str = "torneio-record";
const VERSION: u32 = 1;

/// One game, finished or not.
///
/// ```
/// use torneio_board::Record;
///
/// let moves = vec!["C".to_owned(), "f".to_owned()];
/// let record = Record { game: "ouri".to_owned(), moves, ..Record::default() };
/// assert_eq!(record.to_text(), "torneio-record 1\ngame: ouri\nmoves:\nC f\n");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// The game's spec.
    pub game: String,
    /// Where the moves begin, if not at the start.
    pub position: Option<String>,
    /// In the game's notation.
    pub moves: Vec<String>,
    /// The names of the first and second seat.
    pub players: Option<[String; 2]>,
    /// Who won, if the game is over.
    pub result: Option<Outcome>,
    /// How it ended, as in `games.csv`: `normal`, `resign`, `time`…
    pub ending: Option<String>,
}

impl Record {
    /// Our own text record.
    pub fn to_text(&self) -> String {
        const MOVES_A_LINE: usize = 8;
        let player = |seat: Seat| self.players.as_ref().map(|names| names[seat].as_str());
        let fields = [
            ("game", Some(self.game.as_str())),
            ("position", self.position.as_deref()),
            ("first", player(Seat::First)),
            ("second", player(Seat::Second)),
            ("result", self.result.map(result::text)),
            ("ending", self.ending.as_deref()),
        ];
        let mut text = format!("{SIGNATURE} {VERSION}\n");
        for (key, value) in fields {
            if let Some(value) = value {
                text += &format!("{key}: {}\n", one_line(value));
            }
        }
        text += "moves:\n";
        text.extend(self.moves.chunks(MOVES_A_LINE).map(|line| line.join(" ") + "\n"));
        text
    }

    /// SGF. A game that has no form in SGF is refused.
    pub fn to_sgf(&self) -> Result<String, InputError> {
        games::write_sgf(self)
    }

    /// A text record, unless the ending of the file's name asks for SGF or OGN.
    pub fn text_for(&self, path: &Path) -> Result<String, InputError> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("sgf") => self.to_sgf(),
            Some("ogn") => self.to_ogn(),
            _ => Ok(self.to_text()),
        }
    }
}

/// The moves that led to `state`, as its game writes them.
pub fn notation(state: &dyn State) -> Vec<String> {
    line_notation(&*state.rewound(), state.moves())
}

/// The notation of moves played one after another from `state`, as far as they are legal.
pub fn line_notation(state: &dyn State, line: &[Move]) -> Vec<String> {
    let mut state = state.fork();
    let play = |&next: &Move| {
        let text = state.is_legal(next).then(|| state.notation(next))?;
        state.play(next);
        Some(text)
    };
    line.iter().map_while(play).collect()
}

/// A name or a spec as every format keeps it.
fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ").trim().to_owned()
}
