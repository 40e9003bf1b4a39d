//! The loop of playing and fitting.

use std::path::Path;

use torneio_rules::spec::Spec;
use torneio_rules::{Dice, InputError, Key, excerpt};
use torneio_search::network::{Lineage, Weights};
use torneio_search::threads::Threads;
use torneio_search::{Random, Registry, Ruleset};

use crate::games::TASKS;
use crate::model::Model;
use crate::patterns;
use crate::sample::Sample;
use crate::task::{Schedule, Task};

/// How long to learn.
///
/// ```
/// let mut learner = torneio_learn::Learner::new("hex")?;
/// let by_default = learner.sample_memory();
/// learner.plan.games /= 2;
/// assert_eq!(learner.sample_memory(), by_default / 2);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The number of generations, counting those that are done.
    pub generations: u32,
    /// The games that each generation plays.
    pub games: u32,
    /// The seed of the games and of the first weights.
    pub seed: u64,
}

/// How a generation went.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Generation {
    /// Its number, counting from 1.
    pub number: u32,
    /// The training samples that its games gave.
    pub positions: usize,
    /// The mean loss on those samples before they were fitted, and so on unseen ones. It is the
    /// cross-entropy of a choice among moves, and otherwise a squared error.
    pub loss: f64,
}

/// Learns one file of weights, a generation at a time.
///
/// ```
/// use torneio_learn::Learner;
/// use torneio_search::threads::Threads;
///
/// let (mut learner, threads) = (Learner::new("pawns")?, Threads::new(2));
/// (learner.plan.generations, learner.plan.games) = (1, 10);
///
/// // A generation that is stopped does not count.
/// assert!(learner.advance(threads, || true).is_none() && learner.weights().is_none());
///
/// let generation = learner.advance(threads, || false).unwrap();
/// assert_eq!(generation.number, 1);
/// assert!(learner.advance(threads, || false).is_none() && learner.weights().is_some());
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub struct Learner {
    task: &'static Task,
    /// The size and rules to play, unless they are left to the task.
    rules: Option<Ruleset>,
    /// The plan, which may be changed between generations.
    pub plan: Plan,
    /// The weights after the last whole generation.
    weights: Option<Weights>,
    /// The same weights before rounding, with the state of gradient descent. It is made from the
    /// first samples, because it needs to know the usual sizes of the inputs.
    model: Option<Model>,
    /// The samples of the last few rounds of games, newest first.
    replay_buffer: Vec<Vec<Sample>>,
}

impl Learner {
    /// The names of the weights that can be learned. Most are the names of games.
    pub fn names() -> impl Iterator<Item = &'static str> {
        TASKS.iter().map(|task| task.layout.name)
    }

    /// A learner for one of [`Learner::names`], with the default plan for that name. A bare name plays
    /// a mixture of sizes and rules, and a spec such as `hex:size=13` plays only that game.
    pub fn new(spec: &str) -> Result<Learner, InputError> {
        let parsed: Spec = spec.parse()?;
        let name = parsed.name();
        let Some(task) = TASKS.iter().find(|task| task.layout.name.eq_ignore_ascii_case(name))
        else {
            let (names, name) = (Vec::from_iter(Learner::names()).join(", "), excerpt(name));
            return Err(InputError::new(format!(
                "only {names} have weights to learn, not `{name}`; `python -m torneio.train` learns a \
                 network for any game"
            )));
        };
        let rules = match (parsed.settings().next(), task.takes_options) {
            (None, _) => None,
            (Some(_), true) => Some(Registry::standard().game(spec, None)?.item),
            (Some(_), false) => return Err(InputError::new(format!("`{name}` takes no options"))),
        };
        let plan = Plan { generations: task.generations, games: task.games, seed: 1 };
        Ok(Learner { task, rules, plan, weights: None, model: None, replay_buffer: Vec::new() })
    }

    /// The file in the source tree to replace, if these weights are used only by building the
    /// program with them. Otherwise agents read them through their option `weights`.
    pub fn compiled_in(&self) -> Option<&'static str> {
        self.task.compiled_in
    }

    /// About the most bytes that the plan's samples take, both those kept and those being played.
    pub fn sample_memory(&self) -> u64 {
        let (games, window) = self.task.schedule.rounds(self.plan.games);
        let rounds = u64::from(self.plan.generations) * u64::from(self.plan.games.div_ceil(games));
        // The task's figure is for its own boards, of about 100 cells. A larger one has longer games, and
        // more moves in each position.
        let cells = self.rules.as_ref().map_or(0, |rules| rules.start().shape().area() as u64);
        self.task.sample_bytes
            * (cells * cells / 10_000).max(1)
            * u64::from(games)
            * rounds.min(window as u64 + 1)
    }

    /// Begins from the weights in a file, and not from nothing. The plan still has all its
    /// generations to go.
    pub fn start_from(&mut self, file: &Path) -> Result<(), InputError> {
        Weights::open(self.task.layout, file).map(|weights| self.start_with(weights))
    }

    /// The same from the weights that the program comes with.
    pub fn start_from_built_in(&mut self) {
        self.start_with(Weights::built_in(self.task.layout));
    }

    fn start_with(&mut self, mut weights: Weights) {
        weights.lineage = weights.as_origin();
        (self.model, self.weights) = (None, Some(weights));
    }

    /// Goes on from a file that an earlier learner wrote, whose generations count towards the
    /// plan. After [`Learner::start_from`], the file must descend from those weights.
    pub fn resume(&mut self, file: &Path) -> Result<(), InputError> {
        let weights = Weights::open(self.task.layout, file)?;
        if self.weights.is_some() && weights.lineage.origin != self.lineage().origin {
            return Err(InputError::new("it was learned from other weights").at(file.display()));
        }
        (self.model, self.weights) = (None, Some(weights));
        Ok(())
    }

    fn lineage(&self) -> Lineage {
        self.weights.as_ref().map(|weights| weights.lineage).unwrap_or_default()
    }

    /// The generations of the plan that are done.
    pub fn done(&self) -> u32 {
        self.lineage().generations
    }

    /// The weights so far, if there are any. [`Weights::to_bytes`] gives their file.
    pub fn weights(&self) -> Option<&Weights> {
        self.weights.as_ref()
    }

    /// Plays the next generation on `threads`, and fits it on this one. Returns `None`, and leaves
    /// the weights as they were, once the plan is done or if `is_stopped` says so.
    pub fn advance(
        &mut self,
        threads: Threads,
        is_stopped: impl Fn() -> bool + Sync,
    ) -> Option<Generation> {
        let Plan { generations, games, seed } = self.plan;
        let number = self.done().checked_add(1).filter(|&next| next <= generations)?;
        let stream = |index: u32| Random::new(seed, Key::stable(&(number, index)));
        let (round, _) = self.task.schedule.rounds(games);
        let (mut weights, mut dice) = (self.weights.clone(), stream(u32::MAX).dice());
        let (mut positions, mut total_loss) = (0, 0.0);
        for first in (0..games.max(1)).step_by(round as usize) {
            let self_play = (self.task.self_play)(weights.as_ref(), self.rules.as_ref());
            let play = |index| (!is_stopped()).then(|| self_play(&mut stream(index)));
            let indices = first..games.min(first.saturating_add(round));
            let played: Option<Vec<_>> = threads.map(indices, play).into_iter().collect();
            drop(self_play);
            let Some(played) = played else {
                // The earlier rounds of this generation have moved the model past the weights.
                self.model.take_if(|_| first > 0);
                return None;
            };
            let fresh: Vec<Sample> = played.into_iter().flatten().collect();
            positions += fresh.len();
            let done = (number - 1) as f32 + first as f32 / games.max(1) as f32;
            let (fitted, loss) = self.fit(fresh, 1.0 - done / generations as f32, &mut dice);
            (weights, total_loss) = (Some(fitted), total_loss + loss);
        }
        let lineage = Lineage { generations: number, ..self.lineage() };
        self.weights = weights;
        self.weights.as_mut()?.lineage = lineage;
        Some(Generation { number, positions, loss: total_loss / positions.max(1) as f64 })
    }

    /// Fits the samples of one more round, when the share `plan_left` of the plan is still to do.
    /// Returns the new weights, and the total loss on those samples beforehand.
    fn fit(&mut self, fresh: Vec<Sample>, plan_left: f32, dice: &mut Dice) -> (Weights, f64) {
        let Task { layout, schedule, hyperparameters: settings, .. } = self.task;
        let earlier = self.weights.as_ref();
        let model = self.model.get_or_insert_with(|| Model::new(layout, &fresh, earlier, dice));
        let loss = model.total_loss(&fresh);
        self.replay_buffer.insert(0, fresh);
        self.replay_buffer.truncate(schedule.rounds(self.plan.games).1);

        let mut samples: Vec<&Sample> = self.replay_buffer.iter().flatten().collect();
        let rate = |steps_left: f32, steps: f32| match schedule {
            Schedule::Replay { .. } => settings.rate * steps_left / steps,
            Schedule::Online { .. } => settings.rate * plan_left,
        };
        model.fit(&mut samples, settings, rate, dice);
        let numbers = [model.quantized(), patterns::strengths(&samples, layout.patterns)].concat();
        (Weights::new(layout, numbers), loss)
    }
}
