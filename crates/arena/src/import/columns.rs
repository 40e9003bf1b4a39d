//! A CSV file's header: which column holds what.

use crate::sheet::Cells;

/// In order of preference, since `player1` may be a mere label beside `white`.
const SEATS: [[&str; 2]; 3] = [["first", "second"], ["white", "black"], ["player1", "player2"]];
/// How a run's own `games.csv` can be told.
const OF_A_RUN: [&str; 6] = ["id", "game", "pair", "opening", "ending", "moves"];

pub(super) const NEEDED: &str =
    "the columns first, second and result (or white and black, or player1 and player2)";

#[derive(PartialEq)]
pub(super) struct Columns {
    pub names: Vec<String>,
    pub seats: [usize; 2],
    pub result: usize,
    pub id: Option<usize>,
    pub game: Option<usize>,
    pub opening: Option<usize>,
    pub pair: Option<usize>,
    pub moves: Option<usize>,
    /// Where the moves begin. Only a run's own file has it.
    pub position: Option<usize>,
    /// The number of cells that a row needs to reach every column above.
    pub needed: usize,
    pub of_a_run: bool,
}

impl Columns {
    /// The columns, if this row is a header.
    pub fn find(row: &Cells) -> Result<Option<Columns>, String> {
        let names: Vec<String> = row.iter().map(plain).collect();
        let place = |name: &str| names.iter().position(|other| other == name);
        let seats = SEATS.iter().find_map(|[first, second]| Some([place(first)?, place(second)?]));
        let (Some(seats), Some(result)) = (seats, place("result")) else { return Ok(None) };
        let optional = ["id", "game", "opening", "pair", "moves"].map(place);
        let mut needed = 0;
        for index in optional.into_iter().flatten().chain(seats).chain([result]) {
            if names[index + 1..].contains(&names[index]) {
                return Err(format!("two columns are named `{}`", names[index]));
            }
            needed = needed.max(index + 1);
        }
        let [id, game, opening, pair, moves] = optional;
        let of_a_run = OF_A_RUN.into_iter().all(|name| place(name).is_some());
        let position = place("position").filter(|_| of_a_run);
        Ok(Some(Columns {
            names,
            seats,
            result,
            id,
            game,
            opening,
            pair,
            moves,
            position,
            needed,
            of_a_run,
        }))
    }

    /// Headings that were probably meant to tell which games belong together.
    pub fn near_misses(&self) -> impl Iterator<Item = (&str, &'static str)> {
        let absent = [("opening", self.opening), ("pair", self.pair)];
        absent.into_iter().filter(|(_, place)| place.is_none()).filter_map(|(wanted, _)| {
            let near = |name: &&String| {
                name.starts_with(wanted) || strsim::osa_distance(name, wanted) == 1
            };
            Some((self.names.iter().find(near)?.as_str(), wanted))
        })
    }
}

/// `Player 1` and `player_1` are both `player1`.
fn plain(heading: &str) -> String {
    heading.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
