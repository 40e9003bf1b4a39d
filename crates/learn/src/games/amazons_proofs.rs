//! The network by which the solver of Amazons predicts who wins and how large the proof is.

use torneio_rules::Dice;
use torneio_rules::amazons::Amazons;
use torneio_search::games::amazons::AmazonsTheory;
use torneio_search::games::amazons::proofs::{LAYOUT, Predictor, describe};
use torneio_search::network::Weights;

use crate::model::Hyperparameters;
use crate::proof_sizes;
use crate::sample::Sample;
use crate::task::{Schedule, Task};

pub(super) static TASK: Task = Task {
    layout: &LAYOUT,
    takes_options: false,
    compiled_in: Some("crates/search/src/games/amazons/proofs.bin"),
    generations: 50,
    games: 20_000,
    sample_bytes: 4 << 10,
    schedule: Schedule::Online { games: 100 },
    hyperparameters: Hyperparameters {
        epochs: 1,
        batch: 128,
        rate: 0.003,
        decay: 0.01,
        largest: 3.5,
    },
    self_play: |weights, _| {
        let predictor = Predictor::new(weights.unwrap_or(&Weights::new(&LAYOUT, Vec::new())));
        let theory = AmazonsTheory::default();
        Box::new(move |random| play(&predictor, theory.clone(), &mut random.dice()))
    },
};

/// The width and height of each board, and its share of the games. They are about as large as can be solved.
const BOARDS: [(u32, u32, usize); 5] = [(6, 5, 10), (5, 6, 6), (6, 4, 4), (4, 7, 3), (6, 6, 1)];

fn play(predictor: &Predictor, theory: AmazonsTheory<u64>, dice: &mut Dice) -> Vec<Sample> {
    let game = Amazons::new(proof_sizes::draw_board(&BOARDS, dice)).expect("the size fits");
    proof_sizes::play(
        (&game, theory),
        |position| predictor.outputs(&game, position),
        |position, example| describe(&game, position, example),
        dice,
    )
}
