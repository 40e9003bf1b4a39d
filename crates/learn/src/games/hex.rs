//! Hex's policy and the patterns of its rollouts, learned from where MCTS spends its visits.

use torneio_rules::bits::Wide;
use torneio_rules::hex::{Cells, Hex, Setup, Swap};
use torneio_rules::{Dice, GameState, Size, State};
use torneio_search::games::hex::HexKnowledge;
use torneio_search::games::hex::network::{LAYOUT, describe_moves};
use torneio_search::network::Weights;
use torneio_search::{Random, Turn};

use crate::model::Hyperparameters;
use crate::sample::{Example, Sample};
use crate::self_play::teacher;
use crate::task::{Schedule, Task};

pub(super) static TASK: Task = Task {
    layout: &LAYOUT,
    takes_options: true,
    compiled_in: None,
    generations: 8,
    games: 300,
    sample_bytes: 600 << 10,
    schedule: Schedule::Replay { window: 4 },
    hyperparameters: Hyperparameters { batch: 32, ..Hyperparameters::DEFAULT },
    self_play: |weights, given| {
        Box::new(move |random| {
            let mut dice = random.dice();
            let Some(rules) = given else {
                let side = [8, 9, 10, 11, 11][dice.below(5) as usize];
                let game =
                    Hex::<u128>::new(Setup { size: Size::new(side, side), swap: Swap::None });
                return play(&game.expect("the size fits"), weights, random, dice);
            };
            match (rules.game::<Hex<u64>>(), rules.game::<Hex<u128>>(), rules.game::<Hex<Wide>>()) {
                (Some(game), ..) => play(game, weights, random, dice),
                (_, Some(game), _) => play(game, weights, random, dice),
                (.., game) => play(game.expect("it is a game of Hex"), weights, random, dice),
            }
        })
    },
};

/// Plays for as long as the result is in doubt. A move's target is its share of the visits.
fn play<B: Cells>(
    game: &Hex<B>,
    weights: Option<&Weights>,
    random: &mut Random,
    mut dice: Dice,
) -> Vec<Sample> {
    let learned = weights.is_some();
    let spec = format!(
        "mcts:playouts=2000,exact=false,analysis_visits=1000,temperature=0.5,temperature_moves=12,\
         priors={learned},patterns={learned},bridges=true"
    );
    let knowledge = weights.map(HexKnowledge::with_weights).unwrap_or_default();
    let mut agent = teacher(game, knowledge, &spec);
    let (mut state, mut samples) = (GameState::new(game.clone()), Vec::new());
    // A random first stone gives about even games, as the swap rule does.
    let opening = 1 + dice.below(2) as usize;
    // The network says nothing of the swap, so that is left to chance too.
    while state.outcome().is_none()
        && (state.moves().len() < opening || game.before_swap(state.position()))
    {
        state.play(state.random_move(&mut dice));
    }
    while state.outcome().is_none() {
        let mut turn = Turn::new(random);
        turn.wants_visits = true;
        let decision = agent.choose(&state, turn);
        if decision.proven.is_some() || decision.value.is_some_and(|value| value.abs() > 0.9) {
            break;
        }
        let total: u32 = decision.visits.iter().map(|&(_, visits)| visits).sum();
        let moves = describe_moves(&state).map(|(step, example, pattern)| {
            let found = decision.visits.iter().find(|(played, _)| played.first() == step);
            let target = found.map_or(0.0, |&(_, visits)| visits as f32 / total as f32);
            Example { target, pattern, ..example }
        });
        samples.push(Sample::Policy(moves.collect()));
        state.play(decision.best);
    }
    samples
}
