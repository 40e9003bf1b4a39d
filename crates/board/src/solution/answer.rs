//! What one solve proved, in the game's notation.

use std::fmt;

use serde::Serialize;

use crate::record::line_notation;
use crate::wording::{seat_name, signed};
use torneio_rules::{Diagram, Move, Outcome, Seat, Square, Stakes, State};
use torneio_search::solve::{MoveValue, Scope, Solution};

/// What a move leads to for its player. The order is that in which moves that share a cell
/// decide its mark: a cell is lost only if none of its moves may be anything better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    /// It is proved to win.
    Won,
    /// Nothing is proved.
    Unknown,
    /// It is proved to draw.
    Drawn,
    /// It is proved to lose.
    Lost,
}

/// What is proved of one legal move.
#[derive(Serialize)]
pub struct MoveAnswer {
    /// The move.
    #[serde(rename = "move")]
    pub notation: String,
    /// What it leads to for its player.
    pub result: Fate,
    /// Whether it keeps the position's value, if that is known.
    pub optimal: Option<bool>,
    /// For a move that loses or is not optimal, the reply that shows it, if one was found. A player who
    /// moves again has all those moves here.
    pub refutation: Option<Vec<String>>,
    #[serde(skip)]
    pub(super) spot: Option<Square>,
}

/// What is proved of a position. In JSON, a key that does not apply (the outer `None`) is absent,
/// and what is not known is null.
#[derive(Serialize)]
pub struct Answer {
    /// The game's spec.
    pub game: String,
    /// The position's text.
    pub position: String,
    /// The seat to move, unless the game is over.
    #[serde(serialize_with = "seat_name")]
    pub to_move: Option<Seat>,
    /// `first`, `second` or `draw`. It is `None` unless the solve is complete, so that a script
    /// cannot take a part for the whole.
    pub winner: Option<&'static str>,
    /// The winner as soon as it is proved.
    pub proven: Option<&'static str>,
    /// The first seat's lead at the end, in a game that is played for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<Option<i32>>,
    /// The least and the most that the position can be worth to the first seat.
    pub bounds: [i32; 2],
    /// A move that keeps the value.
    pub best: Option<String>,
    /// Best play, from `best` on.
    pub line: Vec<String>,
    /// Every move that keeps the value, if all moves were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optimal: Option<Option<Vec<String>>>,
    /// Every legal move, likewise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<MoveAnswer>>,
    #[serde(skip)]
    pub(super) diagram: Diagram,
}

impl Answer {
    /// Puts a solution in the game's notation. Without one, as when no time was left to begin,
    /// nothing is known.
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

    /// Completes the refutations of the first moves from the two games' `starts`, by the answer for its game's
    /// [companion](torneio_rules::Help::companion). A move that loses there has the same refutation
    /// here, and one that wins there is refuted by the reply that only this game has.
    pub fn take_refutations(&mut self, companion: &Answer, starts: [&dyn State; 2]) {
        let lacking = self
            .moves
            .iter_mut()
            .flatten()
            .filter(|it| it.result == Fate::Lost && it.refutation.is_none());
        for found in lacking {
            let replies = |start: &dyn State| {
                let mut next = start.fork();
                next.play_text(&found.notation).ok()?;
                Some(Vec::from_iter(
                    next.legal_moves().into_iter().map(|reply| next.notation(reply)),
                ))
            };
            found.refutation =
                match companion.moves.iter().flatten().find(|it| it.notation == found.notation) {
                    Some(MoveAnswer { result: Fate::Won, .. }) => replies(starts[0])
                        .zip(replies(starts[1]))
                        .and_then(|(here, there)| {
                            here.into_iter().find(|reply| !there.contains(reply))
                        })
                        .map(|reply| vec![reply]),
                    other => other.and_then(|it| it.refutation.clone()),
                };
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
        let refutation = value.and_then(|value| value.refutation.as_ref());
        let refutation = refutation
            .map(|reply| line_notation(state, &[&[legal], &reply[..]].concat()).split_off(1));
        MoveAnswer {
            notation: state.notation(legal),
            result,
            optimal,
            refutation,
            spot: state.spot(legal),
        }
    };
    state.legal_moves().into_iter().map(answer).collect()
}

/// A line for each thing that is known.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "game      {}\nposition  {}", self.game, self.position)?;
        match self.to_move {
            Some(mover) => writeln!(f, "to move   {mover}")?,
            None => writeln!(f, "to move   nobody: the game is over")?,
        }
        let [least, most] = self.bounds;
        match (self.proven, least, most) {
            (Some(winner), ..) => writeln!(f, "winner    {winner}")?,
            (None, 0, _) => writeln!(f, "winner    not known; first gets at least a draw")?,
            (None, _, 0) => writeln!(f, "winner    not known; second gets at least a draw")?,
            (None, ..) => writeln!(f, "winner    not known")?,
        }
        match self.margin {
            Some(Some(margin)) => writeln!(f, "margin    {} for first", signed(margin))?,
            Some(None) => {
                writeln!(f, "margin    from {} to {} for first", signed(least), signed(most))?
            }
            None => {}
        }
        if let Some(best) = &self.best {
            writeln!(f, "best      {best}\nline      {}", self.line.join(" "))?;
        }
        Ok(())
    }
}
