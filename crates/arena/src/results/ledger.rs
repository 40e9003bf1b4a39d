//! What is remembered of finished games: enough to skip them and to rate them, but not their moves.

use std::collections::BTreeMap;

use super::sequential::SequentialTest;
use super::{Cost, Course, Finished, MeanCost, Standings};
use crate::design::{Design, Fixture, GameDesign, Schedule};
use crate::memory::{self, Need};
use crate::openings::level_number;
use crate::rating::{AgentId, GameResult, RatingError, RatingOptions, Results, Score, rate};
use torneio_rules::{Outcome, Seat};
use torneio_search::Registry;

pub(crate) struct Ledger<'a> {
    schedule: &'a Schedule,
    /// By place in the schedule.
    done: Vec<bool>,
    finished: u64,
    games: Vec<GameResults>,
    test: Option<SequentialTest>,
}

/// One game's results. The vectors are by agent.
struct GameResults {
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
            GameResults {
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
            test: design.sprt.map(|test| SequentialTest::new(test, schedule.len() / 2)),
        }
    }

    /// The memory for a ledger of so many of a schedule's games, and for rating them.
    pub fn need(schedule: &Schedule, games: u64) -> Need {
        const RESULT: Need = Need { used: 40, mapped: 66 };
        let design = schedule.design();
        let pairings = (schedule.pairings() * design.games.len()) as u64;
        RESULT * games + memory::to_fit(games, design.agents.len()) + memory::PAIRING * pairings
    }

    /// Whether a game has been entered.
    pub fn has(&self, fixture: Fixture) -> bool {
        self.done[fixture.index as usize]
    }

    /// Enters a game that is not yet here.
    pub fn add(&mut self, game: &Finished, course: Course) {
        let Finished { fixture, outcome, ending, costs } = *game;
        self.done[fixture.index as usize] = true;
        self.finished += 1;
        let of_game = &mut self.games[fixture.game];
        for seat in Seat::BOTH {
            let agent = fixture.seats[seat];
            of_game.costs[agent].add(costs[seat]);
            of_game.forfeits[agent] += u64::from(ending.is_forfeit() && outcome.sign(seat) < 0);
        }
        if self.schedule.design().games[fixture.game].openings.level {
            of_game.openings.entry(level_number(fixture.opening)).or_insert_with(|| {
                let moves: Vec<&str> = course.moves.split_ascii_whitespace().collect();
                moves[..moves.len().saturating_sub(game.chosen_moves())].join(" ")
            });
        }
        let [first, second] = fixture.seats.map(|agent| of_game.ids[agent]);
        let score = match outcome {
            Outcome::Win(Seat::First) => Score::FirstWins,
            Outcome::Draw => Score::Draw,
            Outcome::Win(Seat::Second) => Score::SecondWins,
        };
        let (opening, pair, moves) = (Some(fixture.opening), Some(fixture.pair()), course.hash());
        of_game.results.add(GameResult { first, second, score, opening, pair, moves: Some(moves) });
        self.test.iter_mut().for_each(|test| test.add(game, moves));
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

    /// Whether a sequential test may end the run.
    pub fn is_sequential(&self) -> bool {
        self.test.is_some()
    }

    /// Where the sequential test stands, once it has a pair.
    pub fn llr(&self) -> Option<f64> {
        self.test.as_ref()?.path.last().copied()
    }

    /// Whether the run needs no more games: it has them all, or its sequential test has decided.
    pub fn is_complete(&self) -> bool {
        self.finished == self.schedule.len()
            || self.test.as_ref().is_some_and(SequentialTest::is_decided)
    }

    /// Rates the agents in each game.
    pub fn standings(&self, registry: &Registry) -> Result<Standings, RatingError> {
        let (design, mut standings) = (self.schedule.design(), Standings::default());
        for (game, of_game) in design.games.iter().zip(&self.games) {
            let (name, first) = (&game.label.name, standings.ratings.len());
            if !design.self_play {
                let baselines = baselines(design, game, registry);
                let options = RatingOptions {
                    anchors: Vec::from_iter(design.anchor.clone()),
                    first_move: false,
                    finds_lead: true,
                    baselines,
                };
                let table = match rate(&of_game.results, &options) {
                    Err(RatingError::UnknownAnchor { .. }) => {
                        standings.warnings.push(format!("{name}: the anchor has not played yet"));
                        rate(&of_game.results, &RatingOptions { anchors: Vec::new(), ..options })
                    }
                    table => table,
                };
                standings.add(name, table?);
            }
            for rating in &mut standings.ratings[first..] {
                let agent = design.agent(&rating.line.agent);
                rating.cost =
                    agent.map(|at| MeanCost::new(of_game.costs[at], of_game.forfeits[at]));
            }
            let forfeits =
                design.agents.iter().zip(&of_game.forfeits).filter(|(_, count)| **count > 0);
            standings.warnings.extend(forfeits.map(|(agent, count)| {
                format!(
                    "{name}: {} forfeited {count} of its games; see `ending` in games.csv, and a program's reasons in forfeits.jsonl",
                    agent.name
                )
            }));
        }
        let names = || [0, 1].map(|agent| design.agents[agent].name.clone());
        standings.sprt = self.test.as_ref().map(|test| test.verdict(names()));
        Ok(standings)
    }
}

/// The agents that are there to be beaten, so that it is no news if they lose every game.
fn baselines(design: &Design, game: &GameDesign, registry: &Registry) -> Vec<String> {
    let specs = design.agents.iter().zip(&game.specs);
    specs
        .filter(|(_, spec)| is_baseline(registry, spec))
        .map(|(agent, _)| agent.name.clone())
        .collect()
}

/// Whether a name or a spec is the bare name of an agent that does not think.
pub(crate) fn is_baseline(registry: &Registry, name: &str) -> bool {
    let in_game = |(game, _)| registry.agent(name, &registry.game(game, None).ok()?.item).ok();
    registry.agents().any(|(agent, _)| agent == name)
        && registry.games().find_map(in_game).is_some_and(|agent| agent.item.is_trivial())
}
