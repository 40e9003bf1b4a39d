//! Expansion: what a simulation does on entering a node. It asks the game's facts about the
//! position, and adds children when they are due, either in random order or ranked by the game's
//! knowledge.

use torneio_rules::{Dice, Game, Seat, Step};

use super::{Leaf, Next, Simulator};
use crate::knowledge::{StepValue, evaluate_step, squash};
use crate::mcts::tree::{Proof, ROOT};
use crate::{Analysis, Facts, Knowledge, Recent};

/// A step that may become a child.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranked {
    step: Step,
    prior: f32,
    /// What the step leads to. Without `lookahead` this is zero for every step.
    value: StepValue,
}

impl Simulator {
    /// Enters `node` without knowledge. It gets more children, in random order, if all that it has
    /// have been visited.
    #[inline]
    pub(super) fn enter_at_random<G: Game>(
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

    /// Enters `node` with knowledge. It may be proven by the game's facts, or get more children.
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
        // The search must find a whole move, so a known outcome does not end it at the root or in
        // the middle of a move.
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
            return self.enter_at_random(game, position, node, dice);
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
        if self.deferred.as_ref().is_some_and(|deferred| !deferred.is_done()) {
            return Next::Deferred;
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

    /// Asks for the game's slow analysis of `node`. That may prove the node, or prune it to the
    /// children that can be best.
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

    /// Adds children in random order. Returns false if the tree has no room for them.
    ///
    /// Most nodes are visited only a few times, so a node with many steps first gets a random four,
    /// and then four times as many whenever those have all been tried. Unvisited children are tried
    /// first and in order, so the search is the same as if it had them all. RAVE needs them all at
    /// once.
    fn add_random_children<G: Game>(
        &mut self,
        game: &G,
        position: &G::Position,
        node: usize,
        dice: &mut Dice,
    ) -> bool {
        let legal = game.step_count(position) as usize;
        let sample = 4 * self.tree.nodes[node].children().len().max(1);
        let all = self.techniques.rave.is_some() || 2 * sample > legal;
        if !self.tree.has_room_for(if all { legal } else { sample }) {
            return false;
        }
        if all {
            self.add_all_children(game, position, node, dice);
            return true;
        }
        self.list_children(node);
        while self.steps.len() < sample {
            let step = game.random_step(position, dice);
            if !self.steps.contains(&step) {
                self.steps.push(step);
            }
        }
        self.tree.set_children(node, &self.steps, false);
        true
    }

    pub(super) fn add_all_children<G: Game>(
        &mut self,
        game: &G,
        position: &G::Position,
        node: usize,
        dice: &mut Dice,
    ) {
        self.list_children(node);
        let old = self.steps.len();
        // A one-word Bloom filter of the old children spares most steps a search through them.
        let seen = self.steps.iter().fold(0u64, |seen, step| seen | 1 << (step.0 % 64));
        game.steps(position, |step| {
            if seen >> (step.0 % 64) & 1 == 0 || !self.steps[..old].contains(&step) {
                self.steps.push(step);
            }
        });
        dice.shuffle(&mut self.steps[old..]);
        self.tree.set_children(node, &self.steps, true);
    }

    /// Puts the steps of the present children of `node` in `self.steps`.
    #[inline]
    fn list_children(&mut self, node: usize) {
        let children = &self.tree.nodes[self.tree.nodes[node].children()];
        self.steps.clear();
        self.steps.extend(children.iter().map(|child| child.step));
    }

    /// Adds the best `most` steps that are not children yet.
    pub(super) fn add_ranked_children<G: Game>(
        &mut self,
        (game, knowledge): (&G, &mut impl Knowledge<G>),
        (position, recent): (&G::Position, Recent),
        node: usize,
        most: usize,
        dice: &mut Dice,
    ) {
        self.weighted.clear();
        match self.techniques.priors {
            Some(_) => {
                let (place, steps) = ((position, recent), &mut self.weighted);
                self.lists.policy((game, knowledge), place, node == ROOT, steps);
            }
            None => game.steps(position, |step| self.weighted.push((step, 1.0))),
        }
        let scale = self.weighted.iter().map(|weighted| weighted.1).sum::<f32>().recip();
        self.list_children(node);
        let old = self.steps.len();
        self.ranked.clear();
        for &(step, weight) in self.weighted.iter().filter(|(step, _)| !self.steps.contains(step)) {
            let known = match self.techniques.lookahead {
                true => self.deferred.as_ref().and_then(|deferred| deferred.value(step)),
                false => Some(StepValue { score: 0, end: None }),
            };
            let value = known.unwrap_or_else(|| {
                evaluate_step(game, knowledge, position, step, &mut self.history)
            });
            self.ranked.push(Ranked { step, prior: weight * scale, value });
        }
        let complete = self.ranked.len() <= most;
        self.keep_best(most, dice);
        self.steps.extend(self.ranked.iter().map(|ranked| ranked.step));
        self.tree.set_children(node, &self.steps, complete);
        self.initialise_children(
            self.tree.nodes[node].children().start + old,
            game.mover(position),
        );
    }

    /// Sorts `self.ranked`, best first, and keeps the first `most`. Ties are broken at random.
    fn keep_best(&mut self, most: usize, dice: &mut Dice) {
        // With RAVE the order of the children means nothing.
        if self.ranked.len() <= most && self.techniques.rave.is_some() {
            return;
        }
        // A step's sort key is one word. From the top it holds the score (16 bits), the prior (19)
        // and random bits (16), all inverted so that the best sorts first, and then the step's
        // index (13).
        let key = |(index, ranked): (usize, &Ranked)| {
            let score = (ranked.value.score + (1 << 15)) as u64;
            let prior = u64::from(ranked.prior.to_bits() >> 12) & 0x7_ffff;
            !(score << 48 | prior << 29 | dice.word() >> 48 << 13) & !0x1fff | index as u64
        };
        self.keys.clear();
        self.keys.extend(self.ranked.iter().enumerate().map(key));
        if self.keys.len() > most {
            self.keys.select_nth_unstable(most);
            self.keys.truncate(most);
        }
        self.keys.sort_unstable();
        let unsorted = self.ranked.len();
        for &key in &self.keys {
            self.ranked.push(self.ranked[key as usize & 0x1fff]);
        }
        self.ranked.drain(..unsorted);
    }

    /// Gives the new children, which start at index `first`, the priors and evaluations from their
    /// ranking. Under `eval`, a child's look-ahead counts as its first visit.
    fn initialise_children(&mut self, first: usize, chooser: Seat) {
        for (child, Ranked { prior, value, .. }) in (first..).zip(&self.ranked) {
            if self.techniques.priors.is_some() {
                self.tree.prior[child] = *prior;
            }
            let Some(scale) = self.techniques.eval.filter(|_| self.techniques.lookahead) else {
                continue;
            };
            if let Some(outcome) = value.end.filter(|_| self.techniques.solver) {
                self.tree.prove(child, Some(Proof::of(outcome, chooser)));
            }
            let estimate = squash(value.score as f32 / scale);
            self.tree.record_estimate(child, estimate, estimate);
        }
    }
}
