//! A job and its result, as they travel. Both ends run the same version, so neither is a stored format.

use std::io;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use torneio_board::record::result;
use torneio_rules::InputError;
use torneio_search::{Fault, FaultKind};

use crate::Result;
use crate::design::Schedule;
use crate::results::{Cost, Ending, Finished, Played};

/// Some games of a run.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Job {
    /// Their places in the schedule.
    pub places: Vec<u64>,
    /// All their openings, except level ones that have yet to be found.
    pub openings: Vec<GivenOpening>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct GivenOpening {
    pub game: usize,
    pub number: u64,
    pub position: String,
    pub moves: String,
}

/// A job's games, and its times.
#[derive(Serialize, Deserialize)]
pub(super) struct JobResult {
    pub games: Vec<GameResult>,
    /// Unpacking the kit and loading the agents.
    pub setup_seconds: f64,
    pub play_seconds: f64,
}

/// A [`Played`].
#[derive(Serialize, Deserialize)]
pub(super) struct GameResult {
    place: u64,
    result: String,
    ending: Ending,
    costs: [Cost; 2],
    position: String,
    moves: String,
    figures: String,
    /// Its reason, and its error output.
    fault: Option<(String, String)>,
    warnings: Vec<String>,
}

impl From<Played> for GameResult {
    fn from(Played { game, position, moves, figures, fault, warnings, .. }: Played) -> GameResult {
        let Finished { fixture, outcome, ending, costs } = game;
        let (place, result) = (fixture.index, result::text(outcome).to_owned());
        let fault = fault.map(|fault| (fault.reason, fault.error_output));
        GameResult { place, result, ending, costs, position, moves, figures, fault, warnings }
    }
}

impl GameResult {
    pub fn into_played(self, schedule: &Schedule) -> Result<Played, InputError> {
        let GameResult { place, result, ending, costs, position, moves, figures, fault, warnings } =
            self;
        let known = schedule.get(place).zip(result::read(&result));
        let (fixture, outcome) =
            known.ok_or(InputError::new("a worker sent another run's game"))?;
        let kinds = [FaultKind::Resign, FaultKind::Time, FaultKind::Illegal, FaultKind::Crash];
        let kind = kinds.into_iter().find(|&kind| Ending::from(kind) == ending);
        let fault = fault.zip(kind).map(|((reason, error_output), kind)| {
            let mut fault = Box::new(Fault::new(kind, reason));
            fault.error_output = error_output;
            fault
        });
        let game = Finished { fixture, outcome, ending, costs };
        Ok(Played { game, position, moves, figures, fault, warnings, targets: Vec::new() })
    }
}

pub(super) fn to_json(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(io::Error::from)?)
}

pub(super) fn from_json<T: DeserializeOwned>(json: &str) -> Result<T, InputError> {
    serde_json::from_str(json).map_err(|error| {
        InputError::new(format!("the workers need the coordinator's version of Torneio: {error}"))
    })
}
