//! Games between searches, from which an evaluation is learned.

use torneio_rules::{Game, GameState, Seat, State};
use torneio_search::{Agent, Knowledge, Random, Registry, Ruleset, Turn};

use crate::sample::{Example, Sample};

/// The agent whose searches are learned from: the one that `spec` names, with `knowledge`.
pub(crate) fn teacher<G: Game>(
    game: &G,
    knowledge: impl Knowledge<G>,
    spec: &str,
) -> Box<dyn Agent> {
    let ruleset = Ruleset::with_knowledge(game.clone(), knowledge);
    Registry::standard().agent(spec, &ruleset).expect("a teacher's spec is valid").item.make()
}

/// Plays a game, and returns a sample for each position, whose features `describe` gives. The
/// target is the position's value for the mover as in TD(λ): a blend of the values that the
/// searches found from there on, and of the outcome.
pub(crate) fn value_samples<G: Game>(
    game: &G,
    agent: &mut dyn Agent,
    random: &mut Random,
    mut describe: impl FnMut(&G::Position, &mut Example),
) -> Vec<Sample> {
    const LAMBDA: f64 = 0.75;
    /// One move in so many is random, so that the network also sees what errors lead to.
    const EXPLORATION: u32 = 16;
    let mut dice = random.dice();
    let (mut state, mut seen) = (GameState::new(game.clone()), Vec::new());
    let opening = 2 + dice.below(4) as usize;
    let outcome = loop {
        if let Some(outcome) = state.outcome() {
            break outcome;
        }
        let decision = agent.choose(&state, Turn::new(random));
        let explores = state.moves().len() < opening || dice.below(EXPLORATION) == 0;
        seen.push((*state.position(), decision.value.unwrap_or(0.0), explores));
        if let Some(outcome) = decision.proven {
            break outcome;
        }
        state.play(if explores { state.random_move(&mut dice) } else { decision.best });
    };
    let mut later = f64::from(outcome.sign(Seat::First));
    let samples = seen.iter().rev().map(|(position, value, explores)| {
        let sign = if game.mover(position) == Seat::First { 1.0 } else { -1.0 };
        // What follows a random move says nothing about the position before it.
        let blend = if *explores { *value } else { value + LAMBDA * (sign * later - value) };
        later = sign * blend;
        // The target stops short of ±1, which only an infinite output would reach.
        Sample::Value(Example::new(0.98 * blend as f32, |example| describe(position, example)))
    });
    samples.collect()
}
