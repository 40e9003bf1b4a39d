//! A tuning run that has been checked, and the playing of its pairs.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::agent::TunedAgent;
use super::{Request, Score, Spsa, Steps, TuningDesign};
use crate::engines;
use crate::experiment::{Entry, Experiment, Plan, Terms};
use crate::folder::TuningLog;
use crate::rules::{InputError, Seat};
use crate::search::{Loaded, Recipe, Registry};
use crate::sources::{Digests, Watch};
use crate::tournament::{Crew, Played, Progress, Referee, Steward};

/// The agents of the plan, in its order.
pub(super) const SIDES: [&str; 2] = ["plus", "minus"];

pub(crate) struct Session<'a> {
    pub design: TuningDesign,
    /// A match of the agent against itself. It gives each pair its opening and random numbers.
    pub plan: Plan,
    agent: TunedAgent,
    registry: &'a Registry,
}

impl<'a> Session<'a> {
    /// Checks the specs, the options, and that the agent accepts their first perturbation.
    pub fn new(
        registry: &'a Registry,
        [game, agent]: [&str; 2],
        requests: &[Request],
        terms: Terms,
        seed: Option<u64>,
        steps: Steps,
    ) -> Result<Session<'a>, InputError> {
        let (games, mut agents) = (Entry::expand(None, game)?, Vec::new());
        for side in SIDES {
            agents.extend(Entry::expand(Some(side), agent)?);
        }
        if games.len() > 1 || agents.iter().any(|entry| !entry.label.swept.is_empty()) {
            return Err(InputError::new("`tune` takes one game and one agent, without lists"));
        }
        let experiment = Experiment { games, agents, terms, seed, ..Experiment::default() };
        let plan = experiment.plan(registry, None)?;
        let (agent, start) = (TunedAgent::new(agent.parse()?), &plan.games[0].agents[0].spec);
        let game = &plan.schedule.design().games[0];
        let design = TuningDesign {
            game: game.spec.clone(),
            agent: start.full.clone(),
            options: agent.parameters(requests, &start.options)?,
            pairs: game.pairs,
            seed: plan.schedule.design().seed,
            openings: game.openings.clone(),
            steps,
        };
        let session = Session { design, plan, agent, registry };
        session.recipes(&session.design.start().sides(1))?;
        Ok(session)
    }

    /// Reads the files that the agent is made of. The game is known by its full spec, as in the design.
    pub fn digests(&self) -> Digests {
        self.plan.digests(self.registry, |game| &game.spec)
    }

    /// Takes the openings of `design`, which differs only by having the former default ones.
    pub fn follow_openings(&mut self, design: &TuningDesign) -> Result<(), InputError> {
        let mut of_plan = self.plan.schedule.design().clone();
        of_plan.games[0].openings = design.openings.clone();
        self.design = design.clone();
        self.plan.follow_openings(of_plan)
    }

    /// The agent's spec with these values for the tuned options.
    pub fn spec_with(&self, values: &[f64]) -> String {
        self.agent.spec_with(&self.design.options, values)
    }

    /// Plays the pairs that `log` lacks, until it has all or `interrupt` is set. They are entered
    /// in the order of their numbers, whichever thread finishes first. It calls `at_tick` a few
    /// times a second.
    pub fn play(
        &self,
        log: &mut TuningLog,
        threads: usize,
        interrupt: &AtomicBool,
        mut at_tick: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let (crew, steward) = (Crew::new(threads, interrupt)?, Steward::new(&self.plan));
        let (stop, planned) = (&crew.stop, self.design.pairs);
        let mut progress = Progress::start(2 * log.spsa().pairs(), 2 * planned, threads, false);
        while log.spsa().pairs() < planned && !stop.load(Relaxed) {
            let spsa = log.spsa().clone();
            let batch: Vec<u64> = (spsa.pairs() + 1..=spsa.batch_end().min(planned)).collect();
            let work = |&pair: &u64| Ok((pair, self.play_pair(&spsa, pair, &steward, &crew)?));
            let mut waiting = BTreeMap::new();
            crew.run(&batch, work, |finished| {
                at_tick()?;
                waiting.extend(finished);
                while let Some(Some(games)) = waiting.remove(&(log.spsa().pairs() + 1)) {
                    log.append(self.plan.schedule.design(), score(&games), games)?;
                }
                progress.show(2 * log.spsa().pairs(), None);
                Ok(())
            })?;
        }
        // The signal that stops the run may have ended a program too.
        if crew.is_interrupted() {
            log.discard_unsaved();
        }
        log.save(self.plan.schedule.design(), 0)
    }

    /// Both games, or `None` if the stop flag cut them short.
    fn play_pair(
        &self,
        spsa: &Spsa,
        pair: u64,
        steward: &Steward,
        crew: &Crew,
    ) -> Result<Option<Vec<Played>>> {
        let (recipes, stop) = (self.recipes(&spsa.sides(pair))?, &crew.stop);
        // Each pair reads the agent's files anew.
        self.plan.files().try_for_each(Watch::check).map_err(anyhow::Error::msg)?;
        let (mut referee, mut games) = (Referee::new(&self.plan, crew), Vec::new());
        for fixture in (2 * pair - 2..2 * pair).filter_map(|place| self.plan.schedule.get(place)) {
            let permit = steward.admit(fixture, stop).filter(|_| !stop.load(Relaxed));
            let Some(_permit) = permit else { return Ok(None) };
            let Some(played) = referee.play_between(&recipes, fixture)? else { return Ok(None) };
            steward.review(&played)?;
            games.push(played);
        }
        // An engine keeps its options for life, so no later pair could use these processes.
        engines::dismiss_idle();
        Ok(Some(games))
    }

    fn recipes(&self, sides: &[Vec<f64>; 2]) -> Result<Vec<Loaded<Recipe>>, InputError> {
        let rules = &self.plan.games[0].rules.item;
        sides.iter().map(|values| self.registry.agent(&self.spec_with(values), rules)).collect()
    }
}

fn score(games: &[Played]) -> Score {
    let mut score = Score { points: 0.0, forfeits: 0 };
    for Played { game, .. } in games {
        let plus = if game.fixture.seats[Seat::First] == 0 { Seat::First } else { Seat::Second };
        score.points += f64::from(game.outcome.sign(plus) + 1) / 2.0;
        score.forfeits += u8::from(game.ending.is_forfeit());
    }
    score
}
