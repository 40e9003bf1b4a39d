//! A position in words and as a picture.

use std::fmt;

use serde::Serialize;
use torneio_rules::{Diagram, Outcome, Seat};

use crate::Position;
use crate::drawing::Figure;
use crate::wording::counted;

/// What `torneio show` says of a position, as JSON or for people.
#[derive(Serialize)]
pub struct Description {
    game: String,
    position: String,
    to_move: Option<&'static str>,
    legal: Vec<String>,
    winner: Option<&'static str>,
    score: Option<[u32; 2]>,
    record: Option<Recorded>,
    /// The file in which the caller has drawn the position.
    pub svg: Option<String>,
    #[serde(skip)]
    diagram: Diagram,
}

/// What a record says, which the board need not show: a player may have resigned.
#[derive(Serialize)]
struct Recorded {
    moves: Vec<String>,
    players: Option<[String; 2]>,
    result: Option<&'static str>,
    ending: Option<String>,
}

impl Position {
    /// The board and its legal moves. `with_record` adds the moves, the players and the result.
    pub fn describe(self, with_record: bool) -> Description {
        let Position { game, state, record, .. } = self;
        Description {
            game: game.spec.full,
            position: state.position_text(),
            to_move: state.to_move().map(Seat::name),
            legal: state.legal_moves().into_iter().map(|legal| state.notation(legal)).collect(),
            winner: state.outcome().map(Outcome::name),
            score: state.score(),
            record: with_record.then(|| Recorded {
                moves: record.moves,
                players: record.players,
                result: record.result.map(Outcome::name),
                ending: record.ending,
            }),
            svg: None,
            diagram: state.diagram(),
        }
    }

    /// The board under the game's name, with the score and whose move it is.
    pub fn figure(&self) -> Figure {
        let state = &self.state;
        let notes = [
            state.score().map(|[first, second]| format!("Score: first {first}, second {second}")),
            state.to_move().map(|mover| format!("To move: {mover}")),
            state.outcome().map(|winner| format!("Winner: {winner}")),
        ];
        let (title, notes) = (self.game.spec.short.clone(), notes.into_iter().flatten().collect());
        Figure { title, notes, ..Figure::new(state.diagram()) }
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_LISTED: usize = 60;
        const LIST_WIDTH: usize = 70;
        write!(f, "{}\n\ngame      {}\nposition  {}", self.diagram, self.game, self.position)?;
        if let Some(Recorded { players: Some([first, second]), .. }) = &self.record {
            write!(f, "\nplayers   {first} (first), {second} (second)")?;
        }
        if let Some(Recorded { result: Some(result), ending, .. }) = &self.record {
            let ending = ending.as_ref().map(|how| format!(" ({how})")).unwrap_or_default();
            let verb = if *result == "draw" { "" } else { " won" };
            write!(f, "\nrecorded  {result}{verb}{ending}")?;
        }
        if let Some(svg) = &self.svg {
            write!(f, "\ndrawn in  {svg}")?;
        }
        if let Some([first, second]) = self.score {
            write!(f, "\nscore     first {first}, second {second}")?;
        }
        if let Some(winner) = self.winner {
            write!(f, "\nwinner    {winner}")?;
        }
        if let Some(mover) = self.to_move {
            let count = self.legal.len();
            write!(f, "\nto move   {mover}\nlegal     {}", counted(count as u64, "move"))?;
            let listed = &self.legal[..count.min(MOST_LISTED)];
            let widest = listed.iter().map(String::len).max().unwrap_or(0);
            for line in listed.chunks((LIST_WIDTH / (widest + 1)).max(1)) {
                write!(f, "\n          {}", line.join(" "))?;
            }
            if listed.len() < count {
                f.write_str("\n          … (--json lists them all)")?;
            }
        }
        Ok(())
    }
}
