//! A tuning run that has been checked, and the playing of its pairs.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use torneio_board::wording::counted;
use torneio_board::wording::grouped;
use torneio_rules::{InputError, Seat};
use torneio_search::{Loaded, Recipe};

use super::agent::TunedAgent;
use super::design::SIDES;
use super::log::TuningLog;
use super::summary::{confirmation, warnings};
use super::{Fit, Preview, Score, Settings, Spsa, Tuned, TuningDesign};
use crate::experiment::Entry;
use crate::folder::{self, Folder, RunDesign};
use crate::memory::Need;
use crate::play::{Meter, Referee, Supervisor, Workers};
use crate::results::Played;
use crate::run::{FolderName, Run, digest_name};
use crate::sources::Watch;
use crate::{Arena, Control, Experiment, Result, RunOptions, Terms};

const DEFAULT_PAIRS: u64 = 2000;

/// A tuning that has been checked, and can be played. The [module's page](super) has an example.
pub struct Tuning<'a> {
    settings: &'a Settings,
    design: TuningDesign,
    /// A match of the agent against itself. It gives each pair its opening and random numbers.
    run: Run<'a>,
    name: FolderName,
    agent: TunedAgent,
}

impl<'a> Tuning<'a> {
    /// Checks the specs, the options, and that the agent accepts their first perturbation.
    pub fn plan(
        arena: &'a Arena,
        settings: &'a Settings,
        control: &'a Control,
    ) -> Result<Tuning<'a>> {
        let &Settings { ref game, ref agent, ref terms, seed, steps, .. } = settings;
        steps.check()?;
        let terms = Terms { pairs: terms.pairs.or(Some(DEFAULT_PAIRS)), ..terms.clone() };
        let (games, mut agents) = (Entry::expand(None, game)?, Vec::new());
        for side in SIDES {
            agents.extend(Entry::expand(Some(side), agent)?);
        }
        if games.len() > 1 || agents.iter().any(|entry| !entry.label.swept.is_empty()) {
            return Err(
                InputError::new("`tune` takes one game and one agent, without lists").into()
            );
        }
        let experiment = Experiment { games, agents, terms, seed, ..Experiment::default() };
        let plan = experiment.plan(arena.registry(), control)?;
        let (agent, start) = (TunedAgent::new(agent.parse()?), &plan.games[0].agents[0].spec);
        let game = &plan.schedule.design().games[0];
        let design = TuningDesign {
            game: game.spec.clone(),
            agent: start.full.clone(),
            options: agent.parameters(&settings.options, &start.options)?,
            pairs: game.pairs,
            seed: plan.schedule.design().seed,
            openings: game.openings.clone(),
            steps,
        };
        let mut named = TuningDesign { pairs: 0, ..design.clone() };
        named.keep_former_openings(|_| true);
        let name = FolderName::OfSettings(format!("tune-{}", digest_name(&named.game, &named)));
        let tuning = Tuning { settings, design, run: Run { arena, control, plan }, name, agent };
        tuning.recipes(&tuning.design.start().sides(1))?;
        Ok(tuning)
    }

    /// Says what would be tuned, and writes nothing. If the options name a folder, it is checked.
    pub fn preview(mut self, options: &RunOptions) -> Result<Preview> {
        if options.out.is_none() {
            return Ok(Preview(self.design));
        }
        let (path, manifest) = self.run.locate(self.design, &self.name, options)?;
        folder::inspect(&path, &manifest, options.accept_signature)?;
        Ok(Preview(manifest.design))
    }

    /// Plays the pairs that the run's folder lacks, until it has all or the control stops it.
    pub fn play(mut self, options: &RunOptions) -> Result<Tuned> {
        let (path, manifest) = self.run.locate(self.design.clone(), &self.name, options)?;
        // The folder may have given the agent its former defaults.
        self.agent = TunedAgent::new(self.run.plan.games[0].entrants[0].spec.parse()?);
        let (run @ Run { control, plan, .. }, design) = (&self.run, &manifest.design);
        let room = plan.room(Need::default())?;
        let folder = Folder::claim::<TuningDesign>(&path, control)?;
        let mut log =
            TuningLog::open(&folder, &manifest, options.accept_signature, &plan.schedule)?;

        let (began, resumed) = (Instant::now(), log.spsa().pairs());
        if resumed < design.pairs {
            if resumed > 0 {
                let [resumed, planned] = [resumed, design.pairs].map(grouped);
                control.note(format_args!("Resuming with {resumed} of {planned} pairs"));
            }
            let useful = design.steps.batch.min(design.pairs - resumed);
            let (threads, _) = run.threads(options, &room, useful);
            run.noting_outputs::<TuningDesign>(&folder, |at_tick| {
                self.play_pairs(&mut log, threads, at_tick)
            })?;
        }
        let (spsa, fitted) = (log.spsa(), log.spsa().fitted());
        let spec = self.agent.spec_with(&design.options, &fitted);
        let options = design.options.iter().cloned().zip(fitted);
        let options: Vec<_> = options.map(|(option, fitted)| Fit { option, fitted }).collect();
        let warnings = warnings(&options, spsa.forfeits());
        control.warn(&warnings);
        Ok(Tuned {
            folder: path.display().to_string(),
            planned: design.pairs,
            finished: spsa.pairs(),
            played: spsa.pairs() - resumed,
            seconds: began.elapsed().as_secs_f64(),
            confirm: confirmation(self.settings, &spec, design.seed),
            options,
            spec,
            warnings,
        })
    }

    /// The pairs are entered in the order of their numbers, whichever thread finishes first.
    /// `at_tick` is called a few times a second.
    fn play_pairs(
        &self,
        log: &mut TuningLog,
        threads: usize,
        mut at_tick: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let Run { control, plan, .. } = &self.run;
        let (workers, supervisor) =
            (Workers::new(threads, control)?, Supervisor::new(plan, control));
        let (stop, planned) = (&workers.stop, self.design.pairs);
        let place = counted(threads as u64, "thread");
        let progress = Meter::start(control, [2 * log.spsa().pairs(), 2 * planned], &place, false);
        while log.spsa().pairs() < planned && !stop.load(Relaxed) {
            let spsa = log.spsa().clone();
            let batch: Vec<u64> = (spsa.pairs() + 1..=spsa.batch_end().min(planned)).collect();
            let work =
                |&pair: &u64| Ok((pair, self.play_pair(&spsa, pair, &supervisor, &workers)?));
            let mut waiting = BTreeMap::new();
            workers.run(&batch, work, |finished| {
                at_tick()?;
                waiting.extend(finished);
                while let Some(Some(games)) = waiting.remove(&(log.spsa().pairs() + 1)) {
                    log.append(self.run.plan.schedule.design(), score(&games), games)?;
                }
                progress.show(2 * log.spsa().pairs(), None);
                Ok(())
            })?;
        }
        // The signal that stops the run may have ended a program too.
        if workers.is_interrupted() {
            log.discard_unsaved();
        }
        log.save(self.run.plan.schedule.design(), 0)
    }

    /// Both games, or `None` if the stop flag cut them short.
    fn play_pair(
        &self,
        spsa: &Spsa,
        pair: u64,
        supervisor: &Supervisor,
        workers: &Workers,
    ) -> Result<Option<Vec<Played>>> {
        let (recipes, stop) = (self.recipes(&spsa.sides(pair))?, &workers.stop);
        // Each pair reads the agent's files anew.
        self.run.plan.files().try_for_each(Watch::check)?;
        let (mut referee, mut games) = (Referee::new(&self.run.plan, workers), Vec::new());
        for fixture in
            (2 * pair - 2..2 * pair).filter_map(|place| self.run.plan.schedule.get(place))
        {
            let permit = supervisor.admit(fixture, stop).filter(|_| !stop.load(Relaxed));
            let Some(_permit) = permit else { return Ok(None) };
            let Some(played) = referee.play_between(&recipes, fixture)? else { return Ok(None) };
            supervisor.review(&played)?;
            games.push(played);
        }
        // An engine keeps its options for life, so no later pair could use these processes.
        self.run.arena.engines.dismiss_idle();
        Ok(Some(games))
    }

    fn recipes(&self, sides: &[Vec<f64>; 2]) -> Result<Vec<Loaded<Recipe>>, InputError> {
        let rules = &self.run.plan.games[0].rules.item;
        let specs = sides.iter().map(|values| self.agent.spec_with(&self.design.options, values));
        specs.map(|spec| self.run.arena.registry().agent(&spec, rules)).collect()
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
