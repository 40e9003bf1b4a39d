//! Ouri's evaluation, learned from games of alpha-beta under both rule books.

use torneio_rules::ouri::{Cycle, Ouri, Rules};
use torneio_search::games::ouri::OuriKnowledge;
use torneio_search::games::ouri::network::{LAYOUT, describe};
use torneio_search::network::Weights;
use torneio_search::{Random, Ruleset};

use crate::model::Hyperparameters;
use crate::sample::Sample;
use crate::self_play::{teacher, value_samples};
use crate::task::{Schedule, Task};

pub(super) static TASK: Task = Task {
    layout: &LAYOUT,
    takes_options: true,
    compiled_in: None,
    generations: 8,
    games: 4500,
    sample_bytes: 16 << 10,
    schedule: Schedule::Replay { window: 4 },
    hyperparameters: Hyperparameters::DEFAULT,
    self_play: |weights, given| Box::new(move |random| play(weights, given, random)),
};

fn play(weights: Option<&Weights>, given: Option<&Ruleset>, random: &mut Random) -> Vec<Sample> {
    let rules = [Rules::Cnjm, Rules::Abapa][random.dice().below(2) as usize];
    let game = given.and_then(Ruleset::game).cloned().unwrap_or(Ouri { rules, cycle: Cycle::Own });
    let spec = format!("alphabeta:nodes=1200,memory=128kB,network={}", weights.is_some());
    let knowledge = weights.map(OuriKnowledge::with_weights).unwrap_or_default();
    let mut agent = teacher(&game, knowledge, &spec);
    value_samples(&game, &mut *agent, random, |position, example| {
        describe(&game, position, example)
    })
}
