//! Following captures and scoring moves past the horizon.

use torneio_rules::Game;

use super::{Level, Search, Window};
use crate::Knowledge;

impl<G: Game, K: Knowledge<G>> Search<'_, G, K> {
    /// The mover may keep the evaluation `best` or play a step of some priority.
    #[inline(always)]
    pub(super) fn quiesce(
        &mut self,
        position: &G::Position,
        level: Level,
        window: Window,
        best: i32,
    ) -> i32 {
        let (game, start) = (self.game, self.orderer.open());
        let add = self.orderer.adder(level.ply, game.mover(position), None);
        self.lists.urgent_steps((game, self.knowledge), position, add);
        if self.orderer.open() == start {
            return best;
        }
        self.try_urgent_steps(position, level, window, best, start)
    }

    #[inline(never)]
    fn try_urgent_steps(
        &mut self,
        position: &G::Position,
        level: Level,
        window: Window,
        mut best: i32,
        start: usize,
    ) -> i32 {
        let (game, mut list) = (self.game, self.orderer.seal(start));
        while best < window.beta
            && let Some(step) = self.orderer.next(&mut list)
        {
            let mut next = *position;
            game.play(&mut next, step, &mut self.history);
            let below = Level { depth: level.depth - 1, ply: level.ply + 1 };
            let window = Window { alpha: window.alpha.max(best), ..window };
            best = best.max(self.child(&next, game.mover(position), below, window));
        }
        self.orderer.close(start);
        best
    }
}
