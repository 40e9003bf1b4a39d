//! `mcts` with a network, with a program's own parts, and driven from outside.

mod batches;
mod networks;
mod parts;
mod puct;
#[path = "../support/mod.rs"]
mod support;

use support::Setting;
use torneio_rules::{Dice, InputError, State};
use torneio_search::mcts::{Evaluator, Parts};
use torneio_search::{Agent, Decision, Random, Registry, Ruleset, Turn};

const GAMES: [&str; 6] =
    ["amazons:size=6", "dots:size=3", "hex:size=5", "ouri", "pawns:size=5x6", "geometric:limit=20"];

/// An evaluator that answers for each position by a function of its planes.
#[derive(Clone, Copy)]
struct Network(fn(&[f32], &mut [f32]) -> f32);

impl Evaluator for Network {
    fn evaluate(
        &self,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError> {
        let rows = planes
            .chunks(planes.len() / values.len())
            .zip(logits.chunks_mut(logits.len() / values.len()));
        rows.zip(values).for_each(|((planes, logits), value)| *value = self.0(planes, logits));
        Ok(())
    }
}

/// Its answers are arbitrary, but the same whenever the planes are.
const ARBITRARY: Network = Network(|planes, logits| {
    let seed =
        planes.iter().fold(0, |seed, plane| Dice::new(seed ^ u64::from(plane.to_bits())).word());
    let mut dice = Dice::new(seed);
    let mut signed = || dice.below(1 << 20) as f32 / (1 << 19) as f32 - 1.0;
    logits.fill_with(|| 3.0 * signed());
    0.5 * signed()
});

fn agent(game: &Ruleset, parts: &Parts, options: &str) -> Box<dyn Agent> {
    let parts = parts.clone();
    let registry =
        Registry::standard().with_agent("own", "", move |options, game| game.mcts(&parts, options));
    registry.agent(&format!("own:{options}"), game).unwrap().item.make()
}

fn choose(agent: &mut dyn Agent, state: &dyn State, random: &mut Random) -> Decision {
    let mut turn = Turn::new(random);
    (turn.wants_visits, turn.top) = (true, 3);
    agent.choose(state, turn)
}

fn decide(setting: &Setting, parts: &Parts, options: &str) -> Decision {
    choose(&mut *agent(&setting.game, parts, options), &*setting.state, &mut Random::seeded(1))
}

fn with(network: Network) -> Parts {
    Parts::default().with_evaluator(network)
}
