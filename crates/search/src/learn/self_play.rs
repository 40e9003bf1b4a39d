//! The games that values are learned from.

use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, Seat, State};

use super::{Choice, Lesson};
use crate::{Agent, Family, Knowledge, Random, Ruleset, Turn};

/// The agent `spec`, which is `mcts` or `alphabeta`, with `knowledge`.
pub(crate) fn teacher<G: Game>(
    game: &G,
    knowledge: impl Knowledge<G>,
    spec: &str,
) -> Box<dyn Agent> {
    let family = if spec.starts_with("mcts") { Family::Mcts } else { Family::AlphaBeta };
    let ruleset = Ruleset::with_knowledge(game.clone(), knowledge);
    let recipe = spec.parse().and_then(|spec| ruleset.search(family, &mut Options::new(&spec)));
    recipe.expect("a teacher's spec is valid").make()
}

/// Plays a game, and has `teach` describe each position with its value for the mover: a blend of
/// what the searches from there on found, and of the outcome, as in TD(λ).
pub(crate) fn value_lessons<G: Game>(
    game: &G,
    agent: &mut dyn Agent,
    random: &mut Random,
    mut teach: impl FnMut(&G::Position, &mut Choice),
) -> Vec<Lesson> {
    const LAMBDA: f64 = 0.75;
    /// One move in so many is random, so that the network also sees what errors lead to.
    const ERROR_RATE: u32 = 16;
    let mut dice = random.dice();
    let (mut state, mut seen) = (GameState::new(game.clone()), Vec::new());
    let opening = 2 + dice.below(4) as usize;
    let outcome = loop {
        if let Some(outcome) = state.outcome() {
            break outcome;
        }
        let decision = agent.choose(&state, Turn::new(random));
        let errs = state.moves().len() < opening || dice.below(ERROR_RATE) == 0;
        seen.push((*state.position(), decision.value.unwrap_or(0.0), errs));
        if let Some(outcome) = decision.proven {
            break outcome;
        }
        state.play(if errs { state.random_move(&mut dice) } else { decision.best });
    };
    let mut later = f64::from(outcome.sign(Seat::First));
    let lessons = seen.iter().rev().map(|(position, value, errs)| {
        let sign = if game.mover(position) == Seat::First { 1.0 } else { -1.0 };
        let blend = if *errs { *value } else { value + LAMBDA * (sign * later - value) };
        later = sign * blend;
        // Only an endless output would reach 1.
        let mut choice = Choice { target: 0.98 * blend as f32, ..Choice::default() };
        teach(position, &mut choice);
        Lesson::Value(choice)
    });
    lessons.collect()
}
