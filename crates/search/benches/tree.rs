//! The speed of the tree alone: simulations a second with a network that takes no time.
//!
//! ```text
//! cargo bench -p torneio-search --bench tree
//! ```

use std::time::Instant;

use torneio_rules::InputError;
use torneio_search::mcts::{Evaluator, Parts};
use torneio_search::{Random, Registry, Turn};

const GAME: &str = "hex:size=11";
const OPTIONS: [&str; 4] = ["batch=1", "batch=8", "batch=64", "root=gumbel,batch=8"];
const PLAYOUTS: [u64; 2] = [800, 100_000];
/// The simulations that are timed together, over the moves of as many games as that takes.
const SAMPLE: u64 = 500_000;
const ROUNDS: usize = 5;

struct Constant;

impl Evaluator for Constant {
    fn evaluate(
        &self,
        _: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError> {
        logits.fill(0.0);
        values.fill(0.0);
        Ok(())
    }
}

fn simulations_a_second(registry: &Registry, spec: &str, seed: u64) -> Result<f64, InputError> {
    let game = registry.game(GAME, None)?.item;
    let mut agent = registry.agent(spec, &game)?.item.make();
    let (mut state, mut random, mut simulations) = (game.start(), Random::seeded(seed), 0);
    let began = Instant::now();
    while simulations < SAMPLE {
        if state.outcome().is_some() {
            state = game.start();
            agent.new_game();
        }
        let found = agent.choose(&*state, Turn::new(&mut random));
        simulations += found.nodes;
        state.play(found.best);
    }
    Ok(simulations as f64 / began.elapsed().as_secs_f64())
}

fn main() -> Result<(), InputError> {
    let registry = Registry::standard().with_agent("constant", "No opinion", |options, game| {
        game.mcts(&Parts::default().with_evaluator(Constant), options)
    });
    for options in OPTIONS {
        for playouts in PLAYOUTS {
            let spec = format!("constant:playouts={playouts},{options}");
            let rates =
                (1..=ROUNDS as u64).map(|seed| simulations_a_second(&registry, &spec, seed));
            let mut rates = rates.collect::<Result<Vec<_>, _>>()?;
            rates.sort_by(f64::total_cmp);
            println!("{spec:48}{:10.0} a second in {GAME}", rates[ROUNDS / 2]);
        }
    }
    Ok(())
}
