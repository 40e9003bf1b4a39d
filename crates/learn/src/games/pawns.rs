//! The network of Pawns, which predicts who wins a position and how large the proof is.

use torneio_rules::Dice;
use torneio_rules::pawns::Pawns;
use torneio_search::Ruleset;
use torneio_search::games::pawns::PawnsTheory;
use torneio_search::games::pawns::network::{Evaluator, LAYOUT, describe};
use torneio_search::network::Weights;

use crate::model::Hyperparameters;
use crate::proof_sizes;
use crate::sample::Sample;
use crate::task::{Schedule, Task};

pub(super) static TASK: Task = Task {
    layout: &LAYOUT,
    takes_options: true,
    compiled_in: Some("crates/search/src/games/pawns/weights.bin"),
    generations: 100,
    games: 20_000,
    sample_bytes: 4 << 10,
    schedule: Schedule::Online { games: 200 },
    hyperparameters: Hyperparameters {
        epochs: 1,
        batch: 256,
        rate: 0.005,
        decay: 0.0,
        largest: 3.5,
    },
    self_play: |weights, given| {
        let evaluator = Evaluator::new(weights.unwrap_or(&Weights::new(&LAYOUT, Vec::new())));
        Box::new(move |random| play(evaluator.clone(), given, &mut random.dice()))
    },
};

/// The files and ranks of each board, and its share of the games.
const BOARDS: [(u32, u32, usize); 5] = [(8, 8, 20), (7, 8, 6), (6, 8, 2), (8, 7, 2), (8, 6, 1)];

fn play(mut evaluator: Evaluator, given: Option<&Ruleset>, dice: &mut Dice) -> Vec<Sample> {
    let drawn = Pawns::new(proof_sizes::draw_board(&BOARDS, dice)).expect("the size fits");
    let game = given.and_then(Ruleset::game).cloned().unwrap_or(drawn);
    proof_sizes::play(
        (&game, PawnsTheory::default()),
        |position| evaluator.outputs(&game, position),
        |position, example| describe(&game, position, example),
        dice,
    )
}
