//! Expansion: what a simulation does on entering a node. It asks the game's facts about the
//! position, and adds children when they are due, either in random order or ranked by the game's
//! knowledge or the network.

use torneio_rules::{Dice, Game, History, Seat, Step};

use super::children::{FEW, Ranked};
use super::{Leaf, Simulator};
use crate::knowledge::{StepValue, evaluate_step};
use crate::mcts::softmax::softmax;
use crate::mcts::tree::{Node, Proof, ROOT, Tree};
use crate::{Analysis, Facts, Knowledge, Recent};

/// What a simulation does after it has entered a node.
pub(super) enum Next {
    /// It selects one of the children.
    Children,
    /// It ends here, with this result.
    End(Leaf),
    /// It ends here, and the position must be rolled out or evaluated.
    Unknown,
}

/// A node of the tree, and its position.
pub(super) struct Place<'a, G: Game> {
    pub game: &'a G,
    pub position: &'a G::Position,
    pub recent: Recent,
    pub history: &'a mut History,
    pub tree: &'a Tree,
    pub index: usize,
}

impl<G: Game> Place<'_, G> {
    /// Enters the node without knowledge. It gets more children, in random order, if all that it has
    /// have been tried.
    #[inline]
    pub fn enter_at_random(&self, simulator: &mut Simulator, node: &Node, dice: &mut Dice) -> Next {
        let can_descend = node.has_all_children()
            || self.has_untried_child(node)
            || node.visits >= simulator.techniques.expand_visits
                && self.add_random_children(simulator, node, dice);
        if can_descend { Next::Children } else { Next::Unknown }
    }

    /// Children are first tried in their order, so the last one tells.
    #[inline]
    fn has_untried_child(&self, node: &Node) -> bool {
        node.children().next_back().is_some_and(|last| self.tree.is_untried(last))
    }

    /// Enters the node with knowledge. It may be proven by the game's facts, or get more children.
    #[inline]
    pub fn enter(
        &mut self,
        simulator: &mut Simulator,
        knowledge: &mut impl Knowledge<G>,
        node: &Node,
        dice: &mut Dice,
    ) -> Next {
        let Place { game, position, tree, index, .. } = *self;
        let techniques = &simulator.techniques;
        let children = node.children().len();
        // The search must find a whole move, so a known outcome does not end it at the root or in
        // the middle of a move.
        let may_end = index != ROOT && !game.mid_move(position);
        if children == 0 {
            if may_end && let Some(outcome) = knowledge.facts().outcome(game, position) {
                return Next::End(Leaf::Certain(outcome));
            } else if techniques.network && tree.logits(index).is_none() {
                return Next::Unknown;
            }
        }
        let is_due = techniques.analysis.is_some_and(|visits| node.visits >= visits);
        if is_due && !node.is_analysed() && tree.claim_analysis(index) {
            return self.analyse(simulator, knowledge, may_end, dice);
        }
        if !techniques.ranks() {
            return self.enter_at_random(simulator, node, dice);
        }
        let wanted = match techniques.widening {
            _ if node.has_all_children() => return Next::Children,
            _ if children == 0 && node.visits < techniques.expand_visits => return Next::Unknown,
            None if !techniques.adds_children_lazily => game.step_count(position) as usize,
            None if self.has_untried_child(node) => return Next::Children,
            None => (3 * children).max(FEW),
            Some(widening) if children == 0 => widening.width as usize,
            Some(widening) => {
                let is_due = node.visits as f32 >= widening.visits * (children * children) as f32;
                if !is_due && !tree.are_all_lost(node.children()) {
                    return Next::Children;
                }
                children
            }
        };
        if !tree.provide(&mut simulator.room, children + wanted) {
            return if tree.are_all_lost(node.children()) { Next::Unknown } else { Next::Children };
        }
        self.add_ranked_children(simulator, knowledge, node, wanted, dice);
        let mover = game.mover(position);
        if let Some(leaf) = simulator.proof_from_children(tree, mover) {
            return Next::End(leaf);
        }
        let is_new = children == 0 && simulator.techniques.evaluates_children();
        match is_new.then(|| tree.best_estimate(index)).flatten() {
            Some(value) => Next::End(Leaf::Estimated(mover, value)),
            None => Next::Children,
        }
    }

    /// Asks for the game's slow analysis. That may prove the node, or prune it to the children that
    /// can be best.
    #[cold]
    fn analyse(
        &mut self,
        simulator: &mut Simulator,
        knowledge: &mut impl Knowledge<G>,
        may_end: bool,
        dice: &mut Dice,
    ) -> Next {
        let Place { game, position, tree, index, .. } = *self;
        match knowledge.facts().analyse(game, position) {
            Analysis::Decided(outcome) if may_end => return Next::End(Leaf::Certain(outcome)),
            Analysis::Narrowed(kept) => {
                let (node, width) = (tree.node(index), game.step_count(position) as usize);
                if !node.has_all_children() && tree.provide(&mut simulator.room, width) {
                    self.add_ranked_children(simulator, knowledge, &node, usize::MAX, dice);
                }
                tree.keep_children(&mut simulator.room, index, &kept);
            }
            _ => {}
        }
        match simulator.proof_from_children(tree, game.mover(position)) {
            Some(leaf) => Next::End(leaf),
            None if tree.node(index).children().is_empty() => Next::Unknown,
            None => Next::Children,
        }
    }

    /// Adds children in random order. Returns false if the tree has no room for them.
    ///
    /// Most nodes are visited only a few times, so a node with many steps first gets a random four,
    /// and then four times as many whenever those have all been tried. Unvisited children are tried
    /// first and in order, so the search is the same as if it had them all. RAVE needs them all at
    /// once.
    fn add_random_children(&self, simulator: &mut Simulator, node: &Node, dice: &mut Dice) -> bool {
        let legal = self.game.step_count(self.position) as usize;
        let sample = 4 * node.children().len().max(1);
        let all = simulator.techniques.rave.is_some() || 2 * sample > legal;
        if !self.tree.provide(&mut simulator.room, if all { legal } else { sample }) {
            return false;
        }
        if all {
            self.add_all_children(simulator, node, dice);
            return true;
        }
        let steps = simulator.scratch.list_children(self.tree, node);
        while steps.len() < sample {
            let step = self.game.random_step(self.position, dice);
            if !steps.contains(&step) {
                steps.push(step);
            }
        }
        simulator.add_listed_children(self.tree, (self.index, node), false);
        true
    }

    pub fn add_all_children(&self, simulator: &mut Simulator, node: &Node, dice: &mut Dice) {
        let steps = simulator.scratch.list_children(self.tree, node);
        let old = steps.len();
        // A one-word Bloom filter of the old children spares most steps a search through them.
        let seen = steps.iter().fold(0u64, |seen, step| seen | 1 << (step.0 % 64));
        self.game.steps(self.position, |step| {
            if seen >> (step.0 % 64) & 1 == 0 || !steps[..old].contains(&step) {
                steps.push(step);
            }
        });
        dice.shuffle(&mut steps[old..]);
        simulator.add_listed_children(self.tree, (self.index, node), true);
    }

    /// Adds the best `most` steps that are not children yet.
    pub fn add_ranked_children(
        &mut self,
        simulator: &mut Simulator,
        knowledge: &mut impl Knowledge<G>,
        node: &Node,
        most: usize,
        dice: &mut Dice,
    ) {
        let Place { game, position, recent, tree, index, .. } = *self;
        let Simulator { techniques, scratch, .. } = simulator;
        scratch.weighted.clear();
        if techniques.priors {
            let (place, steps) = ((position, recent), &mut scratch.weighted);
            scratch.lists.policy((game, knowledge), place, index == ROOT, steps);
        } else if techniques.network {
            list_steps(game, position, &mut scratch.steps);
            softmax(
                tree.logits(index).expect("the network has seen the node"),
                &mut scratch.priors,
            );
            if !techniques.lookahead {
                return simulator.add_likeliest_children(tree, (index, node), most);
            }
            scratch.weighted.extend(scratch.steps.iter().copied().zip(scratch.priors.clone()));
        } else {
            game.steps(position, |step| scratch.weighted.push((step, 1.0)));
        }
        let scale = scratch.weighted.iter().map(|weighted| weighted.1).sum::<f32>().recip();
        scratch.list_children(tree, node);
        scratch.ranked.clear();
        for &(step, weight) in scratch.weighted.iter().filter(|it| !scratch.steps.contains(&it.0)) {
            let value = match techniques.lookahead {
                true => evaluate_step(game, knowledge, position, step, self.history),
                false => StepValue { score: 0, end: None },
            };
            scratch.ranked.push(Ranked { step, prior: weight * scale, value });
        }
        simulator.add_best_children(tree, (index, node), game.mover(position), most, dice);
    }
}

/// Replaces `steps` by those of a position. Writing to a slice is quicker than pushing each.
#[inline]
pub(super) fn list_steps<G: Game>(game: &G, position: &G::Position, steps: &mut Vec<Step>) {
    steps.resize(game.step_count(position) as usize, Step(0));
    let mut places = steps.iter_mut();
    game.steps(position, |step| places.next().into_iter().for_each(|place| *place = step));
}

impl Simulator {
    /// Proves the last node of the path, where `mover` is to move, if its children allow that.
    fn proof_from_children(&self, tree: &Tree, mover: Seat) -> Option<Leaf> {
        let visit = self.last();
        let node = tree.node(visit.node);
        let outcome =
            self.techniques.solver.then(|| tree.proof_from_children(&node))??.outcome(mover);
        let proof = Proof::of(outcome, visit.chooser);
        tree.prove_by_children(visit.node, &node, proof).then_some(Leaf::Certain(outcome))
    }
}
