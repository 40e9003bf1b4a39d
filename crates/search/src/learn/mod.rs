//! Learning from self-play: the evaluations of Amazons and Ouri, and the move patterns of Hex.
//!
//! A generation plays games with the weights so far, and then fits them to what its searches
//! found. The same [`Plan`] gives the same weights on any machine and any number of threads.

mod fit;
mod lesson;
mod network;
mod row;
mod self_play;
mod weights;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use torneio_rules::{InputError, Key};

pub(crate) use lesson::{Choice, Lesson};
pub(crate) use network::Inputs;
pub(crate) use row::Row;
pub(crate) use self_play::{teacher, value_lessons};
pub(crate) use weights::{Shape, Weights};

use crate::Random;
use fit::Model;
use weights::Lineage;

/// What can be learned in one game.
pub(crate) struct Subject {
    pub shape: Shape,
    /// The games of a generation, by default.
    pub games: u32,
    /// The measured bytes of one game's lessons.
    pub lesson_bytes: u64,
    /// Plays one game, and says what it teaches. The first generation has no weights.
    pub play: fn(Option<&Arc<Weights>>, &mut Random) -> Vec<Lesson>,
}

/// How long to learn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// The rounds of playing and fitting.
    pub generations: u32,
    /// The games of each.
    pub games: u32,
    /// The seed of the games and of the first weights.
    pub seed: u64,
}

/// How a generation went.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Generation {
    /// Counting from 1.
    pub number: u32,
    /// The positions that its games gave.
    pub positions: usize,
    /// The mean loss on those positions before they were fitted, so on unseen ones: the squared
    /// error of a value from -1 to 1, or the cross-entropy of a choice.
    pub loss: f64,
}

/// Learns one game's weights, a generation at a time.
pub struct Learner {
    subject: &'static Subject,
    /// It may be changed between generations.
    pub plan: Plan,
    model: Option<Model>,
    weights: Option<Arc<Weights>>,
    /// The lessons of the last few generations.
    remembered: Vec<Vec<Lesson>>,
    lineage: Lineage,
}

impl Learner {
    /// The generations whose lessons are fitted together.
    const MEMORY: usize = 4;

    /// A learner for the game of this name, with the plan that made its built-in weights.
    pub fn new(game: &str) -> Result<Learner, InputError> {
        let subjects = crate::games::SUBJECTS;
        let Some(subject) = subjects.iter().find(|s| s.shape.game.eq_ignore_ascii_case(game))
        else {
            let names = subjects.map(|subject| subject.shape.game).join(", ");
            let game = torneio_rules::excerpt(game);
            return Err(InputError::new(format!(
                "only {names} have weights to learn, not `{game}`"
            )));
        };
        let plan = Plan { generations: 8, games: subject.games, seed: 1 };
        let (remembered, lineage) = Default::default();
        Ok(Learner { subject, plan, model: None, weights: None, remembered, lineage })
    }

    /// About the most bytes that the plan's lessons take: those remembered, and those being played.
    pub fn lesson_memory(&self) -> u64 {
        let generations = u64::from(self.plan.generations).min(Learner::MEMORY as u64 + 1);
        self.subject.lesson_bytes * u64::from(self.plan.games) * generations
    }

    /// Goes on from the weights in a file, and not from nothing.
    pub fn start_from(&mut self, file: &Path) -> Result<(), InputError> {
        let (weights, _) = Weights::open(&self.subject.shape, file)?;
        self.lineage = weights.as_origin();
        (self.model, self.weights) = (None, Some(Arc::new(weights)));
        Ok(())
    }

    /// Goes on from a file that an earlier learner wrote, whose generations count towards the
    /// plan. After [`Learner::start_from`], the file must descend from those weights.
    pub fn resume(&mut self, file: &Path) -> Result<(), InputError> {
        let (weights, lineage) = Weights::open(&self.subject.shape, file)?;
        if self.weights.is_some() && lineage.origin != self.lineage.origin {
            return Err(InputError::new("it was learned from other weights").at(file.display()));
        }
        (self.model, self.weights, self.lineage) = (None, Some(Arc::new(weights)), lineage);
        Ok(())
    }

    /// The generations of the plan that are done.
    pub fn done(&self) -> u32 {
        self.lineage.generations
    }

    /// The file of the weights so far, which the option `weights` of an agent reads.
    pub fn file(&self) -> Option<Vec<u8>> {
        self.weights.as_ref().map(|weights| weights.to_bytes(&self.subject.shape, self.lineage))
    }

    /// Plays the next generation on the current rayon pool, and fits it. Returns `None`, and
    /// changes nothing, once the plan is done or if `is_stopped` says so.
    pub fn advance(&mut self, is_stopped: impl Fn() -> bool + Sync) -> Option<Generation> {
        let number = self.done().checked_add(1).filter(|&next| next <= self.plan.generations)?;
        let stream = |index: u32| Random::new(self.plan.seed, Key::stable(&(number, index)));
        let play = |index| {
            (!is_stopped()).then(|| (self.subject.play)(self.weights.as_ref(), &mut stream(index)))
        };
        let games: Vec<_> =
            (0..self.plan.games).into_par_iter().map(play).collect::<Option<_>>()?;
        let fresh: Vec<Lesson> = games.into_iter().flatten().collect();

        let (shape, mut dice) = (&self.subject.shape, stream(u32::MAX).dice());
        let earlier = self.weights.as_ref().map(|weights| &weights.network);
        let model = self.model.get_or_insert_with(|| Model::new(shape, &fresh, earlier, &mut dice));
        let generation = Generation { number, positions: fresh.len(), loss: model.loss(&fresh) };
        self.remembered.truncate(Learner::MEMORY - 1);
        self.remembered.insert(0, fresh);
        let mut lessons: Vec<&Lesson> = self.remembered.iter().flatten().collect();
        model.fit(&mut lessons, &mut dice);
        let patterns = lesson::pattern_strengths(&lessons, shape.patterns);
        self.weights = Some(Arc::new(Weights { network: model.network(), patterns }));
        self.lineage.generations = number;
        Some(generation)
    }
}
