//! The games that teach the network of Amazons.

use std::sync::Arc;

use torneio_rules::amazons::Amazons;
use torneio_rules::bits::Grid;
use torneio_rules::{Game, History, Size};

use super::AmazonsKnowledge;
use super::inputs::{INPUTS, describe};
use crate::Random;
use crate::knowledge::{EVALUATION_SCALE, evaluate_step, squash};
use crate::learn::{Choice, Lesson, Shape, Subject, Weights, teacher, value_lessons};

pub(crate) static SUBJECT: Subject = Subject {
    shape: Shape::new("amazons", INPUTS, 0, include_bytes!("weights.bin")),
    games: 2300,
    lesson_bytes: 56 << 10,
    play,
};

fn play(weights: Option<&Arc<Weights>>, random: &mut Random) -> Vec<Lesson> {
    match random.dice().below(16) {
        0 => play_on::<u128>(10, weights, random),
        side @ 5..=7 => play_on::<u64>(side, weights, random),
        _ => play_on::<u64>(8, weights, random),
    }
}

fn play_on<B: Grid>(side: u32, weights: Option<&Arc<Weights>>, random: &mut Random) -> Vec<Lesson> {
    let game = Amazons::<B>::new(Size::new(side, side)).expect("the size fits");
    let mut knowledge = AmazonsKnowledge::with_weights(weights.cloned());
    let spec = format!("mcts:playouts=60,exact=false,network={}", weights.is_some());
    let mut agent = teacher(&game, knowledge.clone(), &spec);
    let (mut dice, history, mut halfway) = (random.dice(), &mut History::default(), Vec::new());
    let mut lessons = value_lessons(&game, &mut *agent, random, |position, choice| {
        describe(&game, position, None, choice);
        // A slide is worth what its best arrow is. Good slides matter most, so the best of a few
        // is taken.
        let slides = (0..=dice.below(8)).map(|_| game.random_step(position, &mut dice));
        let promise =
            |&step: &_| evaluate_step(&game, &mut knowledge, position, step, history).score;
        let Some(slide) = slides.max_by_key(promise) else { return };
        let (mut slid, mut best) = (*position, i32::MIN);
        game.play(&mut slid, slide, history);
        game.steps(&slid, |arrow| {
            best = best.max(evaluate_step(&game, &mut knowledge, &slid, arrow, history).score);
        });
        let target = squash(best as f32 / EVALUATION_SCALE).clamp(-0.98, 0.98);
        let mut choice = Choice { target, ..Choice::default() };
        describe(&game, &slid, None, &mut choice);
        halfway.push(Lesson::Value(choice));
    });
    lessons.append(&mut halfway);
    lessons
}
