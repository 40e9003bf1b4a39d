//! What a simulation does at a node: ask the game's knowledge, and add children when they are due.

use torneio_rules::{Dice, Game};

use super::super::tree::ROOT;
use super::{Leaf, Next, Simulator};
use crate::{Analysis, Facts, Knowledge, Recent};

impl Simulator {
    /// Gives `node` more children in random order, if it needs them.
    #[inline]
    pub(super) fn enter_blindly<G: Game>(
        &mut self,
        game: &G,
        position: &G::Position,
        node: usize,
        dice: &mut Dice,
    ) -> Next {
        let parent = self.tree.nodes[node];
        let can_descend = parent.has_all_children()
            || parent.children().next_back().is_some_and(|last| self.tree.nodes[last].visits == 0)
            || parent.visits >= self.techniques.expand_visits
                && self.add_random_children(game, position, node, dice);
        if can_descend { Next::Children } else { Next::Unknown }
    }

    /// Asks the game's knowledge about `node`, and gives it more children if it needs them.
    #[inline]
    pub(super) fn enter<G: Game>(
        &mut self,
        (game, knowledge): (&G, &mut impl Knowledge<G>),
        (position, recent): (&G::Position, Recent),
        node: usize,
        dice: &mut Dice,
    ) -> Next {
        let (parent, techniques) = (self.tree.nodes[node], &self.techniques);
        let children = parent.children().len();
        // The root's move is wanted whole, and not just its outcome.
        let may_end = node != ROOT && !game.mid_move(position);
        if children == 0
            && may_end
            && let Some(outcome) = knowledge.facts().outcome(game, position)
        {
            return Next::End(Leaf::Certain(outcome));
        }
        if techniques.analysis == Some(parent.visits) {
            return self.analyse((game, knowledge), (position, recent), node, may_end, dice);
        }
        if !techniques.ranks() {
            return self.enter_blindly(game, position, node, dice);
        }
        let wanted = match techniques.widening {
            _ if parent.has_all_children() => return Next::Children,
            _ if children == 0 && parent.visits < techniques.expand_visits => return Next::Unknown,
            None => game.step_count(position) as usize,
            Some(widening) if children == 0 => widening.width as usize,
            Some(widening) => {
                let is_due = parent.visits as f32 >= widening.visits * (children * children) as f32;
                if !is_due && !self.tree.are_all_lost(parent.children()) {
                    return Next::Children;
                }
                children
            }
        };
        if !self.tree.has_room_for(children + wanted) {
            return if self.tree.are_all_lost(parent.children()) {
                Next::Unknown
            } else {
                Next::Children
            };
        }
        if self.errand.as_ref().is_some_and(|errand| !errand.is_done()) {
            return Next::Later;
        }
        self.add_ranked_children((game, knowledge), (position, recent), node, wanted, dice);
        let mover = game.mover(position);
        if let Some(proof) = self.tree.proof_from_children(node) {
            return Next::End(Leaf::Certain(proof.outcome(mover)));
        }
        let is_new = children == 0 && self.techniques.evaluates_children();
        match is_new.then(|| self.tree.best_estimate(node)).flatten() {
            Some(value) => Next::End(Leaf::Estimated(mover, value)),
            None => Next::Children,
        }
    }

    /// Proves `node` by the game's analysis, or leaves it only the children that this names.
    #[cold]
    fn analyse<G: Game>(
        &mut self,
        (game, knowledge): (&G, &mut impl Knowledge<G>),
        (position, recent): (&G::Position, Recent),
        node: usize,
        may_end: bool,
        dice: &mut Dice,
    ) -> Next {
        match knowledge.facts().analyse(game, position) {
            Analysis::Decided(outcome) if may_end => return Next::End(Leaf::Certain(outcome)),
            Analysis::Narrowed(kept) => {
                let has_room = self.tree.has_room_for(game.step_count(position) as usize);
                if has_room && !self.tree.nodes[node].has_all_children() {
                    let place = (position, recent);
                    self.add_ranked_children((game, knowledge), place, node, usize::MAX, dice);
                }
                self.tree.keep_children(node, &kept);
            }
            _ => {}
        }
        match self.tree.proof_from_children(node) {
            Some(proof) => Next::End(Leaf::Certain(proof.outcome(game.mover(position)))),
            None if self.tree.nodes[node].children().is_empty() => Next::Unknown,
            None => Next::Children,
        }
    }
}
