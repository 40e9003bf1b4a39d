//! What is remembered of finished games: enough to skip them and to rate them, but not their moves.

use super::{Fixture, Standings};
use crate::experiment::Plan;
use crate::rating::{AgentId, GameResult, RatingError, RatingOptions, Results, Score, rate};
use crate::rules::{Key, Outcome, Seat};

pub(crate) struct Ledger<'a> {
    plan: &'a Plan,
    /// By place in the schedule.
    done: Vec<bool>,
    finished: u64,
    /// For each game, its results and their ids for the plan's agents.
    results: Vec<(Results, Vec<AgentId>)>,
}

impl<'a> Ledger<'a> {
    pub fn new(plan: &'a Plan) -> Ledger<'a> {
        let empty = |_| {
            let mut results = Results::default();
            let ids = plan.agents.iter().map(|name| results.agent(name)).collect();
            (results, ids)
        };
        let done = vec![false; plan.schedule.len() as usize];
        Ledger { plan, done, finished: 0, results: plan.games.iter().map(empty).collect() }
    }

    /// Enters a game that is not yet here.
    pub fn add(&mut self, fixture: Fixture, outcome: Outcome, moves: &[u8]) {
        self.done[fixture.index as usize] = true;
        self.finished += 1;
        let (results, ids) = &mut self.results[fixture.game];
        let [first, second] = fixture.seats.map(|agent| ids[agent]);
        let score = match outcome {
            Outcome::Win(Seat::First) => Score::FirstWins,
            Outcome::Draw => Score::Draw,
            Outcome::Win(Seat::Second) => Score::SecondWins,
        };
        let (opening, pair) = (Some(fixture.opening), Some(fixture.pair()));
        let moves = Some(Key::of(&moves).low());
        results.add(GameResult { first, second, score, opening, pair, moves });
    }

    /// Whether each fixture has been played, by its place in the schedule.
    pub fn done(&self) -> &[bool] {
        &self.done
    }

    /// The number of games entered.
    pub fn finished(&self) -> u64 {
        self.finished
    }

    /// Rates the agents in each game.
    pub fn standings(&self) -> Result<Standings, RatingError> {
        let mut standings = Standings::default();
        for (game, (results, _)) in self.plan.games.iter().zip(&self.results) {
            standings.add(&game.name, rate(results, &RatingOptions::default())?);
        }
        Ok(standings)
    }
}
