//! The games that teach Hex's policy and the patterns of its rollouts.

use std::sync::Arc;

use torneio_rules::bits::Bits;
use torneio_rules::hex::{Hex, Setup, Swap};
use torneio_rules::{GameState, Size, State};

use super::HexKnowledge;
use super::policy::{INPUTS, Sight};
use super::rollout::{PATTERNS, Rings};
use crate::knowledge::recent_steps;
use crate::learn::{Choice, Lesson, Shape, Subject, Weights, teacher};
use crate::{Random, Turn};

pub(crate) static SUBJECT: Subject = Subject {
    shape: Shape::new("hex", INPUTS, PATTERNS, include_bytes!("weights.bin")),
    games: 300,
    lesson_bytes: 600 << 10,
    play,
};

/// Teaches where the search's visits went, for as long as the game is in doubt.
fn play(weights: Option<&Arc<Weights>>, random: &mut Random) -> Vec<Lesson> {
    let mut dice = random.dice();
    let side = [8, 9, 10, 11, 11][dice.below(5) as usize];
    let setup = Setup { size: Size::new(side, side), swap: Swap::None };
    let game = Hex::<u128>::new(setup).expect("the size fits");
    let learned = weights.is_some();
    let spec = format!(
        "mcts:playouts=2000,exact=false,analysis_visits=1000,temperature=0.5,temperature_moves=12,\
         priors={learned},patterns={learned},bridges=true"
    );
    let mut agent = teacher(&game, HexKnowledge::with_weights(weights.cloned()), &spec);
    let (mut state, mut lessons) = (GameState::new(game.clone()), Vec::new());
    let (mut sight, mut rings) = (Sight::default(), Rings::new(&game));
    // A random first stone gives about even games, as the swap rule does.
    (0..=dice.below(2)).for_each(|_| state.play(state.random_move(&mut dice)));
    while state.outcome().is_none() {
        let decision = agent.choose(&state, Turn { wants_visits: true, ..Turn::new(random) });
        if decision.proven.is_some() || decision.value.is_some_and(|value| value.abs() > 0.9) {
            break;
        }
        let (position, recent) = (state.position(), recent_steps(&state));
        let total: u32 = decision.visits.iter().map(|&(_, visits)| visits).sum();
        sight.set_up(&game, position, recent);
        rings.set_up(position);
        let choices = game.empty(position).members().map(|cell| {
            let found =
                decision.visits.iter().find(|(played, _)| u32::from(played.first().0) == cell);
            let target = found.map_or(0.0, |&(_, visits)| visits as f32 / total as f32);
            let last = recent[0].map(|step| step.0.into());
            let pattern = rings.pattern::<u128>(position.turn(), cell, last);
            let mut choice = Choice { target, pattern, ..Choice::default() };
            sight.describe::<u128>(cell, &mut choice);
            choice
        });
        lessons.push(Lesson::Policy(choices.collect()));
        state.play(decision.best);
    }
    lessons
}
