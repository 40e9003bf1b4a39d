//! Records of single games: our own text, Hex SGF, and numbered lists of moves.

mod list;
mod own;
pub mod result;
mod sgf;
mod unchecked;
pub mod words;

pub(crate) use unchecked::Unchecked;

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

    /// SGF as HexGui reads it. Any game but Hex is refused.
    pub fn to_sgf(&self) -> Result<String, InputError> {
        sgf::write(self)
    }
}

fn has_signature(text: &str) -> bool {
    text.lines().any(|line| own::cleaned(line).to_lowercase().starts_with(SIGNATURE))
}

/// Reads a record in whichever format it has. `start` is called only for a list of moves, whose
/// title cannot be told from a move without the game.
pub(crate) fn parse(
    text: &str,
    start: impl FnOnce() -> Result<Box<dyn State>, InputError>,
) -> Result<Unchecked, InputError> {
    // Web pages, joined files and DOS editors leave these behind.
    let text = &text.replace(['\u{feff}', '\u{200b}', '\u{1a}'], "");
    match sgf::start(text) {
        Some(start) if !has_signature(&text[..start]) => sgf::read(text, start),
        _ if has_signature(text) => own::read(text),
        _ if text.trim().is_empty() => Err(InputError::new("it holds no moves")),
        _ => list::read(text, &*start()?),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn awkward_names_read_back_and_keep_their_seats_after_a_swap() {
        let record = Record {
            game: "hex:size=3x3,swap=sides".to_owned(),
            position: None,
            moves: ["b2", "swap", "a1"].map(str::to_owned).into(),
            players: Some(["a](;B[c3]\\", "#João: 2"].map(str::to_owned)),
            result: Some(Outcome::Win(Seat::Second)),
            ending: Some("time".to_owned()),
        };
        for text in [record.to_text(), record.to_sgf().unwrap()] {
            assert_eq!(parse(&text, || unreachable!()).unwrap().record, record, "{text}");
        }
    }
}
