//! The evaluation of Amazons, learned from games of MCTS on several sizes of board.

use torneio_rules::amazons::{Amazons, Position};
use torneio_rules::bits::Grid;
use torneio_rules::{Dice, Game, History, Size};
use torneio_search::Random;
use torneio_search::games::amazons::AmazonsKnowledge;
use torneio_search::games::amazons::network::{LAYOUT, describe};
use torneio_search::network::{Weights, value_of_evaluation};

use crate::model::Hyperparameters;
use crate::sample::{Example, Sample};
use crate::self_play::{teacher, value_samples};
use crate::task::{Schedule, Task};

pub(super) static TASK: Task = Task {
    layout: &LAYOUT,
    takes_options: true,
    compiled_in: None,
    generations: 8,
    games: 2300,
    sample_bytes: 100 << 10,
    schedule: Schedule::Replay { window: 4 },
    hyperparameters: Hyperparameters::DEFAULT,
    self_play: |weights, given| {
        Box::new(move |random| match (given, random.dice().below(16)) {
            (Some(rules), _) => match rules.game::<Amazons<u64>>() {
                Some(game) => play(game, weights, random),
                None => {
                    play::<u128>(rules.game().expect("it is a game of Amazons"), weights, random)
                }
            },
            (None, 0) => play::<u128>(&square(10), weights, random),
            (None, side @ 5..=7) => play::<u64>(&square(side), weights, random),
            (None, _) => play::<u64>(&square(8), weights, random),
        })
    },
};

fn square<B: Grid>(side: u32) -> Amazons<B> {
    Amazons::new(Size::new(side, side)).expect("the size fits")
}

fn play<B: Grid>(game: &Amazons<B>, weights: Option<&Weights>, random: &mut Random) -> Vec<Sample> {
    let mut knowledge = weights.map(AmazonsKnowledge::with_weights).unwrap_or_default();
    let spec = format!("mcts:playouts=60,exact=false,network={}", weights.is_some());
    let mut agent = teacher(game, knowledge.clone(), &spec);
    let (mut dice, mut mid_move) = (random.dice(), Vec::new());
    let mut samples = value_samples(game, &mut *agent, random, |position, example| {
        describe(game, position, example);
        mid_move.extend(after_a_slide(game, &mut knowledge, position, &mut dice));
    });
    samples.append(&mut mid_move);
    samples
}

/// A sample of a position in which an amazon has slid and has yet to shoot, which searches also
/// evaluate. It is worth what its best arrow is. Good slides matter most, so the slide is the best
/// of a few random ones.
fn after_a_slide<B: Grid>(
    game: &Amazons<B>,
    knowledge: &mut AmazonsKnowledge,
    position: &Position<B>,
    dice: &mut Dice,
) -> Option<Sample> {
    let mut score = |position: &Position<B>, step| knowledge.evaluate_step(game, position, step);
    let slides = (0..=dice.below(8)).map(|_| game.random_step(position, dice));
    let slide = slides.max_by_key(|&slide| score(position, slide))?;
    let (mut slid, mut best) = (*position, i32::MIN);
    game.play(&mut slid, slide, &mut History::default());
    game.steps(&slid, |arrow| best = best.max(score(&slid, arrow)));
    let target = value_of_evaluation(best).clamp(-0.98, 0.98);
    Some(Sample::Value(Example::new(target, |example| describe(game, &slid, example))))
}
