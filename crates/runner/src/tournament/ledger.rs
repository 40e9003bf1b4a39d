//! What is remembered of finished games: enough to skip them and to rate them, but not their moves.

use std::collections::BTreeMap;

use super::level::LEVEL_OPENINGS;
use super::sequence::Sequence;
use super::standings::Upkeep;
use super::{Cost, Finished, Schedule, Standings};
use crate::rating::{AgentId, GameResult, RatingError, RatingOptions, Results, Score, rate};
use crate::rules::{Key, Outcome, Seat};

pub(crate) struct Ledger<'a> {
    schedule: &'a Schedule,
    /// By place in the schedule.
    done: Vec<bool>,
    finished: u64,
    games: Vec<Account>,
    sequence: Option<Sequence>,
}

/// One game's results. The vectors are by agent.
struct Account {
    results: Results,
    ids: Vec<AgentId>,
    costs: Vec<Cost>,
    forfeits: Vec<u64>,
    /// The moves of the level openings, by their numbers.
    openings: BTreeMap<u64, String>,
}

impl<'a> Ledger<'a> {
    pub fn new(schedule: &'a Schedule) -> Ledger<'a> {
        let design = schedule.design();
        let empty = |_| {
            let (mut results, agents) = (Results::default(), design.agents.len());
            let ids = design.agents.iter().map(|agent| results.agent(&agent.name)).collect();
            Account {
                results,
                ids,
                costs: vec![Cost::default(); agents],
                forfeits: vec![0; agents],
                openings: BTreeMap::new(),
            }
        };
        Ledger {
            schedule,
            done: vec![false; schedule.places() as usize],
            finished: 0,
            games: design.games.iter().map(empty).collect(),
            sequence: design.sprt.map(|test| Sequence::new(test, schedule.len() / 2)),
        }
    }

    /// Enters a game that is not yet here.
    pub fn add(&mut self, game: &Finished, moves: &str) {
        let Finished { fixture, outcome, ending, costs } = *game;
        self.done[fixture.index as usize] = true;
        self.finished += 1;
        let account = &mut self.games[fixture.game];
        for seat in Seat::BOTH {
            let agent = fixture.seats[seat];
            account.costs[agent].add(costs[seat]);
            account.forfeits[agent] += u64::from(ending.is_forfeit() && outcome.sign(seat) < 0);
        }
        if self.schedule.design().games[fixture.game].openings.level {
            account.openings.entry((fixture.opening - 1) % LEVEL_OPENINGS + 1).or_insert_with(
                || {
                    let moves: Vec<&str> = moves.split_ascii_whitespace().collect();
                    moves[..moves.len().saturating_sub(game.chosen_moves())].join(" ")
                },
            );
        }
        let [first, second] = fixture.seats.map(|agent| account.ids[agent]);
        let score = match outcome {
            Outcome::Win(Seat::First) => Score::FirstWins,
            Outcome::Draw => Score::Draw,
            Outcome::Win(Seat::Second) => Score::SecondWins,
        };
        let (opening, pair, moves) =
            (Some(fixture.opening), Some(fixture.pair()), Key::of(&moves.as_bytes()).low());
        account.results.add(GameResult { first, second, score, opening, pair, moves: Some(moves) });
        self.sequence.iter_mut().for_each(|sequence| sequence.add(game, moves));
    }

    /// Whether each fixture has been played, by its place in the schedule.
    pub fn done(&self) -> &[bool] {
        &self.done
    }

    /// The level openings that a game has been played from, with their numbers.
    pub fn openings(&self, game: usize) -> &BTreeMap<u64, String> {
        &self.games[game].openings
    }

    /// The number of games entered.
    pub fn finished(&self) -> u64 {
        self.finished
    }

    pub fn sequence(&self) -> Option<&Sequence> {
        self.sequence.as_ref()
    }

    /// Whether the run needs no more games: it has them all, or its sequential test has decided.
    pub fn is_complete(&self) -> bool {
        self.finished == self.schedule.len() || self.sequence().is_some_and(Sequence::is_decided)
    }

    /// Rates the agents in each game.
    pub fn standings(&self) -> Result<Standings, RatingError> {
        let (design, mut standings) = (self.schedule.design(), Standings::default());
        for (game, account) in design.games.iter().zip(&self.games) {
            let (name, first) = (&game.label.name, standings.ratings.len());
            if !design.self_play {
                let random =
                    design.agents.iter().zip(&game.specs).filter(|(_, spec)| *spec == "random");
                let baselines = random.map(|(agent, _)| agent.name.clone()).collect();
                let options =
                    RatingOptions { anchor: design.anchor.clone(), first_move: false, baselines };
                let table = match rate(&account.results, &options) {
                    Err(RatingError::UnknownAnchor { .. }) => {
                        standings.warnings.push(format!("{name}: the anchor has not played yet"));
                        rate(&account.results, &RatingOptions { anchor: None, ..options })
                    }
                    table => table,
                };
                standings.add(name, table?);
            }
            for rating in &mut standings.ratings[first..] {
                let agent = design.agent(&rating.line.agent);
                rating.upkeep =
                    agent.map(|at| Upkeep::new(account.costs[at], account.forfeits[at]));
            }
            let forfeits =
                design.agents.iter().zip(&account.forfeits).filter(|(_, count)| **count > 0);
            standings.warnings.extend(forfeits.map(|(agent, count)| {
                format!(
                    "{name}: {} forfeited {count} of its games; see `ending` in games.csv, and a program's reasons in forfeits.jsonl",
                    agent.name
                )
            }));
        }
        let names = || [0, 1].map(|agent| design.agents[agent].name.clone());
        standings.sprt = self.sequence().map(|sequence| sequence.verdict(names()));
        Ok(standings)
    }
}
