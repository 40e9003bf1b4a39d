//! What one solve proved, in the game's notation.

use serde::{Serialize, Serializer};

use crate::record::line_notation;
use crate::rules::{Diagram, Move, Outcome, Seat, Square, Stakes, State};
use crate::search::solve::{MoveValue, Scope, Solution};

/// What a move leads to for its player. The order is that in which moves that share a cell
/// decide its mark: a cell is lost only if none of its moves may be anything better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Fate {
    Won,
    Unknown,
    Drawn,
    Lost,
}

#[derive(Serialize)]
pub(super) struct MoveAnswer {
    #[serde(rename = "move")]
    pub notation: String,
    pub result: Fate,
    pub optimal: Option<bool>,
    #[serde(skip)]
    pub spot: Option<Square>,
}

/// In JSON, a key that does not apply (the outer `None`) is absent, and what is not known is null.
#[derive(Serialize)]
pub(crate) struct Answer {
    pub(super) game: String,
    pub(super) position: String,
    #[serde(serialize_with = "seat_name")]
    pub(super) to_move: Option<Seat>,
    /// Null unless the solve is complete, so that a script cannot take a part for the whole.
    pub(super) winner: Option<&'static str>,
    /// The winner as soon as it is proved.
    pub(super) proven: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) margin: Option<Option<i32>>,
    pub(super) bounds: [i32; 2],
    pub(super) best: Option<String>,
    pub(super) line: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) optimal: Option<Option<Vec<String>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) moves: Option<Vec<MoveAnswer>>,
    #[serde(skip)]
    pub(super) diagram: Diagram,
}

fn seat_name<S: Serializer>(seat: &Option<Seat>, serializer: S) -> Result<S::Ok, S::Error> {
    seat.map(Seat::name).serialize(serializer)
}

impl Answer {
    /// Without a solution, as when no time was left to begin, nothing is known.
    pub fn new(game: &str, state: &dyn State, scope: Scope, solution: Option<&Solution>) -> Answer {
        let most = state.stakes().most();
        let bounds = solution.map_or([-most, most], |solution| solution.bounds);
        let proven = solution.and_then(|solution| solution.winner).map(Outcome::name);
        let complete = solution.is_some_and(|solution| solution.complete);
        let line = line_notation(state, solution.map_or(&[], |solution| &solution.line));
        let moves = (scope == Scope::AllMoves)
            .then(|| each_move(state, solution.map_or(&[], |solution| &solution.moves)));
        let optimal = moves.as_ref().map(|moves| {
            let optimal = moves.iter().filter(|found| found.optimal == Some(true));
            complete.then(|| optimal.map(|found| found.notation.clone()).collect())
        });
        let has_margin = matches!(state.stakes(), Stakes::Margin(_));
        Answer {
            game: game.to_owned(),
            position: state.position_text(),
            to_move: state.to_move(),
            winner: proven.filter(|_| complete),
            proven,
            margin: has_margin.then_some((bounds[0] == bounds[1]).then_some(bounds[0])),
            bounds,
            best: line.first().cloned(),
            line,
            optimal,
            moves,
            diagram: state.diagram(),
        }
    }

    /// Whether all that was asked for was found.
    pub fn is_complete(&self) -> bool {
        self.winner.is_some()
    }

    /// What the position is worth to the first seat, if that is proved.
    pub fn value(&self) -> Option<i32> {
        (self.bounds[0] == self.bounds[1]).then_some(self.bounds[0])
    }

    /// What is proved of the position, as a clause.
    pub fn verdict(&self) -> String {
        match (self.proven, self.margin.flatten()) {
            (None, _) => "the winner is not known".to_owned(),
            (Some("draw"), _) => "it is a draw".to_owned(),
            (Some(winner), Some(margin)) => format!("{winner} wins by {}", margin.abs()),
            (Some(winner), None) => format!("{winner} wins"),
        }
    }
}

/// Every legal move, whether or not the solver has said anything of it.
fn each_move(state: &dyn State, values: &[MoveValue]) -> Vec<MoveAnswer> {
    let answer = |legal: Move| {
        let value = values.iter().find(|value| value.played == legal);
        let result = match value.and_then(|value| value.winner) {
            None => Fate::Unknown,
            Some(Outcome::Draw) => Fate::Drawn,
            Some(Outcome::Win(seat)) if Some(seat) == state.to_move() => Fate::Won,
            Some(Outcome::Win(_)) => Fate::Lost,
        };
        let optimal = value.and_then(|value| value.optimal);
        MoveAnswer { notation: state.notation(legal), result, optimal, spot: state.spot(legal) }
    };
    state.legal_moves().into_iter().map(answer).collect()
}
