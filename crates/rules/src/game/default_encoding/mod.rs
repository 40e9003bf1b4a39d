//! The encoding of a game that has none of its own, made from its diagram and its text.
//!
//! Seeded random games show which marks, words and steps the game uses. Networks are trained on the
//! result, so a change to the sampling or to the order of planes makes them useless.

mod features;
mod numbering;
mod sample;
mod view;
mod vocabulary;

use std::collections::BTreeSet;

use crate::{Dice, Encoding, Game, History, Shape, Step};
use features::Features;
use numbering::Numbering;
use sample::Sample;
use view::View;

/// The sampling stops at whichever of these it reaches first.
const GAMES: usize = 256;
const POSITIONS: usize = 4096;

pub(super) struct DefaultEncoding<G> {
    game: G,
    features: Features,
    numbering: Numbering,
}

impl<G: Game> DefaultEncoding<G> {
    pub fn new(game: &G) -> Self {
        let (mut sample, mut seen, mut widest) = (Sample::new(), BTreeSet::new(), 0);
        let mut dice = Dice::new(0);
        for _ in 0..GAMES {
            let (mut position, mut history) = (game.start(), History::default());
            while sample.positions < POSITIONS {
                sample.add(&view(game, &position));
                let steps = sorted_steps(game, &position);
                if steps.is_empty() {
                    break;
                }
                // A game's own `random_step` is not used, so that making it faster changes nothing.
                let step = steps[dice.below(steps.len() as u32) as usize];
                game.play(&mut position, step, &mut history);
                widest = widest.max(steps.len());
                seen.extend(steps);
            }
        }
        let numbering = Numbering::new(game.step_limit(), &seen, widest);
        DefaultEncoding { game: game.clone(), features: Features::new(sample), numbering }
    }
}

fn sorted_steps<G: Game>(game: &G, position: &G::Position) -> Vec<Step> {
    let mut steps = Vec::new();
    if game.outcome(position).is_none() {
        game.steps(position, |step| steps.push(step));
    }
    steps.sort_unstable();
    steps
}

fn view<G: Game>(game: &G, position: &G::Position) -> View {
    View {
        diagram: game.diagram(position),
        text: game.write_position(position),
        mover: game.mover(position),
        score: game.score(position),
        rest_of_move: game.mid_move(position).then(|| sorted_steps(game, position)),
    }
}

impl<G: Game> Encoding<G::Position> for DefaultEncoding<G> {
    fn shape(&self) -> Shape {
        Shape::on_board(self.features.size(), self.features.planes(), self.numbering.actions())
    }

    fn observe(&self, position: &G::Position, planes: &mut [f32]) {
        self.features.write(&view(&self.game, position), planes);
    }

    fn action(&self, position: &G::Position, step: Step) -> usize {
        self.numbering.action(step, || sorted_steps(&self.game, position))
    }

    /// What the sampling did not foresee is only hashed, and hashes can collide.
    fn is_complete(&self) -> bool {
        false
    }
}
