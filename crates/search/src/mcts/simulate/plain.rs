//! The simulation of `uct` on one thread, in a single loop that tests no switch.
//!
//! It is the baseline of every comparison, so it should be as fast as it can be. It plays the same
//! games as the general simulation does under `mcts:plain=true`.

use torneio_rules::{Dice, Game, History};

use super::back_up::reward;
use super::enter::{Next, Place};
use super::{Simulator, Visit};
use crate::hardware::kernel::Avx2;
use crate::mcts::tree::{ROOT, Tree};
use crate::mcts::ucb;

#[inline(always)]
pub(super) fn simulate<G: Game>(
    avx2: Option<Avx2>,
    (game, mut position, history): (&G, G::Position, &mut History),
    simulator: &mut Simulator,
    tree: &Tree,
    dice: &mut Dice,
) {
    let (exploration, mut index) = (simulator.techniques.exploration, ROOT);
    simulator.path.truncate(1);
    let outcome = loop {
        if let Some(outcome) = game.outcome(&position) {
            break outcome;
        }
        let mut node = tree.node(index);
        if !node.has_all_children() {
            let place =
                Place { game, position: &position, recent: [None; 2], history, tree, index };
            match place.enter_at_random(simulator, &node, dice) {
                Next::Children => node = tree.node(index),
                _ => break game.rollout(position, history, dice, None),
            }
        }
        tree.prefetch(node.children());
        index = ucb::select_plainly(avx2, exploration, tree, &node);
        let step = tree.node(index).step();
        simulator.path.push(Visit { node: index, step, chooser: game.mover(&position) });
        game.play(&mut position, step, history);
    };
    for visit in &simulator.path {
        tree.record_plainly(visit.node, reward(outcome, visit));
    }
}
