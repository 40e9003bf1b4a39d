//! Handing a node's steps to the orderer.

use torneio_rules::{Game, Step};

use super::{Config, Level, List, Progress, Search};
use crate::Knowledge;
use crate::knowledge::evaluate_step;

impl<G: Game, K: Knowledge<G>> Search<'_, G, K> {
    /// Lists all but the step that has been `tried`.
    #[inline(always)]
    pub(super) fn list_steps(
        &mut self,
        position: &G::Position,
        level: Level,
        tried: Option<Step>,
    ) -> List {
        let (game, &Config { ordering, priors, lookahead, .. }) = (self.game, self.config);
        let start = self.orderer.open();
        // Just above the horizon the children are evaluated anyway, unless they are mid-move.
        let lookahead = lookahead && (level.depth > 1 || G::MULTI_STEP && !game.mid_move(position));
        if priors || lookahead {
            self.list_judged_steps(position, level.ply, tried, lookahead);
        } else {
            let mut add = self.orderer.adder(level.ply, game.mover(position), tried);
            match ordering {
                true => self.lists.priorities((game, self.knowledge), position, &mut add),
                false => game.steps(position, |step| add(step, 0)),
            }
        }
        self.orderer.seal(start)
    }

    #[inline(never)]
    fn list_judged_steps(
        &mut self,
        position: &G::Position,
        ply: usize,
        tried: Option<Step>,
        lookahead: bool,
    ) {
        let (game, Progress { weighted, path, .. }) = (self.game, &mut self.progress);
        weighted.clear();
        match self.config.priors {
            true => {
                let place = (position, [path[ply + 1], path[ply]]);
                self.lists.policy((game, self.knowledge), place, false, weighted)
            }
            false => game.steps(position, |step| weighted.push((step, 1.0))),
        }
        for &(step, weight) in weighted.iter().filter(|&&(step, _)| Some(step) != tried) {
            let judgement = match lookahead {
                true => {
                    evaluate_step(game, self.knowledge, position, step, &mut self.history).score
                }
                // The bits of positive numbers sort as the numbers do.
                false => weight.to_bits() as i32,
            };
            self.orderer.add_judged(ply, step, judgement);
        }
    }
}
