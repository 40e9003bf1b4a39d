//! Following captures and scoring moves past the horizon.

use torneio_rules::Game;

use super::{Level, Search, Window};
use crate::Knowledge;

impl<G: Game, K: Knowledge<G>> Search<'_, G, K> {
    /// The mover may keep the evaluation `best` or play a step of some priority.
    pub(super) fn quiesce(
        &mut self,
        position: &G::Position,
        level: Level,
        window: Window,
        mut best: i32,
    ) -> i32 {
        let (game, knowledge, mover) = (self.game, &*self.knowledge, self.game.mover(position));
        let (list, mut taken) = (self.orderer.open(level.ply), 0);
        let mut add = self.orderer.adder(level.ply, mover, None);
        knowledge.priorities(game, position, |step, priority| {
            if priority > 0 {
                add(step, priority);
            }
        });
        drop(add);
        while best < window.beta
            && let Some(step) = self.orderer.next(list, taken)
        {
            let mut next = *position;
            game.play(&mut next, step, &mut self.history);
            let below = Level { depth: level.depth - 1, ply: level.ply + 1 };
            let window = Window { alpha: window.alpha.max(best), ..window };
            (best, taken) = (best.max(self.child(&next, mover, below, window)), taken + 1);
        }
        self.orderer.close(list);
        best
    }
}
