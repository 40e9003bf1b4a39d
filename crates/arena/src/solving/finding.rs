//! What is known of a subproblem, as plain data. It names a position by its text and never by a key,
//! so any build on any machine can use it.

use serde::{Deserialize, Serialize};
use torneio_board::record::notation;
use torneio_rules::{InputError, State};
use torneio_search::Ruleset;
use torneio_search::solve::{Costly, Solver};

/// Whether a position is worth `at_least` some value to the first seat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Finding {
    pub position: String,
    /// The moves from there, if the position that is meant has a history that its text would lose.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub moves: String,
    pub at_least: i32,
    /// The answer, if it has been found.
    pub holds: Option<bool>,
    pub nodes: u64,
    /// The proof and the disproof number of an open question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub numbers: Option<[u64; 2]>,
}

/// Findings that were made together. The first of a job's is about its own subproblem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Report {
    /// The time of the job, if they come from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// What the job has added to the bound on the chance of a collision.
    #[serde(default)]
    pub collision_chance: f64,
    pub findings: Vec<Finding>,
}

impl Finding {
    /// The question, with nothing found yet.
    pub fn open(game: &Ruleset, state: &dyn State, at_least: i32) -> Finding {
        let text = state.position_text();
        let (position, moves) =
            match game.start_at(&text).is_ok_and(|read| read.key() == state.key()) {
                true => (text, String::new()),
                false => (state.rewound().position_text(), notation(state).join(" ")),
            };
        Finding { position, moves, at_least, ..Finding::default() }
    }

    /// The question alone.
    pub fn name(&self) -> String {
        format!("{} {} {}", self.at_least, self.position, self.moves)
    }

    pub fn state(&self, game: &Ruleset) -> Result<Box<dyn State>, InputError> {
        let mut state = game.start_at(&self.position)?;
        state.play_text(&self.moves)?;
        let (most, stride) = (state.stakes().most(), state.stakes().stride());
        if !(stride - most..=most).contains(&self.at_least) || (most - self.at_least) % stride != 0
        {
            return Err(InputError::new(format!("{} is no value to ask about", self.at_least)));
        }
        Ok(state)
    }

    /// Gives `solver` the answer, if there is one.
    pub fn teach(&self, game: &Ruleset, solver: &dyn Solver) -> Result<(), InputError> {
        if let Some(holds) = self.holds {
            solver.learn(&*self.state(game)?, self.at_least, holds, self.nodes);
        }
        Ok(())
    }
}

impl From<Costly> for Finding {
    fn from(Costly { position, least, holds, nodes, .. }: Costly) -> Finding {
        Finding { position, at_least: least, holds: Some(holds), nodes, ..Finding::default() }
    }
}
