//! The moves that start each pair.

use super::line::Line;
use crate::rules::{InputError, Key};
use crate::search::{Loaded, Random, Ruleset};

/// A game is accepted if each of its first few openings takes at most this many draws.
const TRIAL_DRAWS: u32 = 1000;
const TRIAL_OPENINGS: u64 = 4;
/// So many more than the trial allows that an accepted game does not fail in mid-run.
const MOST_DRAWS: u32 = 1000 * TRIAL_DRAWS;

/// A game's numbered openings. They depend on the game and the seed, and on nothing else.
pub(crate) struct Openings {
    rules: Ruleset,
    identity: Key,
    plies: u64,
    seed: u64,
}

impl Openings {
    /// Openings of uniformly random moves. Refuses a length that the game seldom outlasts.
    pub fn random(game: &Loaded<Ruleset>, plies: u64, seed: u64) -> Result<Openings, InputError> {
        let identity = Key::of(&("opening", &game.spec.short));
        let openings = Openings { rules: game.item.clone(), identity, plies, seed };
        (1..=TRIAL_OPENINGS).try_for_each(|number| openings.draw(number, TRIAL_DRAWS).map(drop))?;
        Ok(openings)
    }

    /// The game after this opening, which never ends it.
    pub fn get(&self, number: u64) -> Result<Line, InputError> {
        self.draw(number, MOST_DRAWS)
    }

    fn draw(&self, number: u64, draws: u32) -> Result<Line, InputError> {
        let mut random = Random::new(self.seed, Key::of(&(self.identity, number)));
        let attempt = |_| {
            let (mut line, mut dice) = (Line::new(self.rules.start()), random.dice());
            for _ in 0..self.plies {
                line.state().to_move()?;
                line.play(line.state().random_move(&mut dice));
            }
            line.state().to_move().map(|_| line)
        };
        (0..draws).find_map(attempt).ok_or_else(|| {
            InputError::new(format!(
                "an opening of {} random moves ended the game in each of {draws} draws; use fewer \
                 opening plies",
                self.plies
            ))
        })
    }
}
