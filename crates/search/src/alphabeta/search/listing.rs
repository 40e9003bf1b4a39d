//! Handing a node's steps to the orderer.

use torneio_rules::{Game, Step};

use super::{Config, Level, Progress, Search};
use crate::Knowledge;
use crate::lookahead::glimpse;

impl<G: Game, K: Knowledge<G>> Search<'_, G, K> {
    #[inline(always)]
    pub(super) fn list_steps(
        &mut self,
        position: &G::Position,
        level: Level,
        hint: Option<Step>,
    ) -> usize {
        let (game, &Config { ordering, priors, lookahead, .. }) = (self.game, self.config);
        let list = self.orderer.open(level.ply);
        // Just above the horizon the children are evaluated anyway, unless they are mid-move.
        let lookahead = lookahead && (level.depth > 1 || G::MULTI_STEP && !game.mid_move(position));
        if priors || lookahead {
            self.list_judged_steps(position, level.ply, hint, lookahead);
            return list;
        }
        let knowledge = &*self.knowledge;
        let mut add = self.orderer.adder(level.ply, game.mover(position), hint);
        match ordering {
            true => knowledge.priorities(game, position, add),
            false => game.steps(position, |step| add(step, 0)),
        }
        list
    }

    #[inline(never)]
    fn list_judged_steps(
        &mut self,
        position: &G::Position,
        ply: usize,
        hint: Option<Step>,
        lookahead: bool,
    ) {
        let (game, Progress { weighted, recent, .. }) = (self.game, &mut self.progress);
        weighted.clear();
        match self.config.priors {
            true => self.knowledge.policy(game, position, *recent, weighted),
            false => game.steps(position, |step| weighted.push((step, 1.0))),
        }
        for &(step, weight) in weighted.iter() {
            let judgement = match lookahead {
                true => glimpse(game, self.knowledge, position, step, &mut self.history).score,
                // The bits of positive numbers sort as the numbers do.
                false => weight.to_bits() as i32,
            };
            self.orderer.add_judged(ply, hint, step, judgement);
        }
    }
}
