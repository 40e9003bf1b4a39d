//! The games that teach Ouri's network.

use std::sync::Arc;

use torneio_rules::ouri::{Cycle, Ouri, Rules};

use super::OuriKnowledge;
use super::network::{INPUTS, describe};
use crate::Random;
use crate::learn::{Lesson, Shape, Subject, Weights, teacher, value_lessons};

pub(crate) static SUBJECT: Subject = Subject {
    shape: Shape::new("ouri", INPUTS, 0, include_bytes!("weights.bin")),
    games: 4500,
    lesson_bytes: 16 << 10,
    play,
};

fn play(weights: Option<&Arc<Weights>>, random: &mut Random) -> Vec<Lesson> {
    let rules = [Rules::Cnjm, Rules::Abapa][random.dice().below(2) as usize];
    let game = Ouri { rules, cycle: Cycle::Own };
    let spec = format!("alphabeta:nodes=1200,memory=128kB,network={}", weights.is_some());
    let mut agent = teacher(&game, OuriKnowledge::with_weights(weights.cloned()), &spec);
    value_lessons(&game, &mut *agent, random, |position, choice| describe(&game, position, choice))
}
