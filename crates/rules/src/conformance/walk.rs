//! A position with its history, which unlike a state can stand in the middle of a move.

use std::fmt;

use crate::{Encoding, Game, History, Step, actions};

#[derive(Clone)]
pub(super) struct Walk<'a, G: Game> {
    pub game: &'a G,
    pub encoding: &'a dyn Encoding<G::Position>,
    pub position: G::Position,
    history: History,
}

impl<'a, G: Game> Walk<'a, G> {
    pub fn new(game: &'a G, encoding: &'a dyn Encoding<G::Position>) -> Self {
        Walk { game, encoding, position: game.start(), history: History::default() }
    }

    /// A walk of the same game that begins at `position`.
    pub fn at(&self, position: G::Position) -> Self {
        Walk { position, history: History::default(), ..*self }
    }

    /// The legal steps: none when the game is over.
    pub fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        if self.game.outcome(&self.position).is_none() {
            self.game.steps(&self.position, |step| steps.push(step));
        }
        steps
    }

    pub fn play(&mut self, step: Step) {
        self.game.play(&mut self.position, step, &mut self.history);
    }

    pub fn planes(&self) -> Vec<f32> {
        let mut planes = vec![0.0; self.encoding.shape().observation_len()];
        self.encoding.observe(&self.position, &mut planes);
        planes
    }

    pub fn mask(&self) -> Vec<bool> {
        let mut mask = vec![true; self.encoding.shape().actions];
        actions::mask(self.game, self.encoding, &self.position, &mut mask);
        mask
    }

    pub fn action(&self, step: Step) -> usize {
        self.encoding.action(&self.position, step)
    }

    pub fn step(&self, action: usize) -> Option<Step> {
        actions::step(self.game, self.encoding, &self.position, action)
    }

    /// The result and the score as the mover sees them, and whether a move has been begun.
    pub fn standing(&self) -> (Option<i32>, Option<[u32; 2]>, bool) {
        let (game, position) = (self.game, &self.position);
        let mover = game.mover(position);
        let score = game.score(position).map(|score| [score[mover], score[mover.other()]]);
        (game.outcome(position).map(|outcome| outcome.sign(mover)), score, game.mid_move(position))
    }

    pub fn text(&self) -> String {
        self.game.write_position(&self.position)
    }
}

impl<G: Game> fmt::Display for Walk<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage =
            if self.game.mid_move(&self.position) { " in the middle of a move" } else { "" };
        write!(f, "`{}`{stage}", self.text())
    }
}
