//! Giving a node children: at random, or the best by the game's knowledge first.

use torneio_rules::{Dice, Game, Seat, Step};

use super::simulate::Simulator;
use super::tree::{Proof, ROOT};
use crate::knowledge::squash;
use crate::knowledge::{StepValue, evaluate_step};
use crate::{Knowledge, Recent};

/// A step that may become a child.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ranked {
    step: Step,
    prior: f32,
    /// Without `lookahead`, the same for all.
    glimpse: StepValue,
}

impl Simulator {
    /// Adds children in random order, if memory allows.
    ///
    /// Most nodes are visited only a few times, so a node with many steps gets a random four,
    /// then four times as many when those have been tried. Unvisited children are tried first
    /// and in order, so this is the same search as with all of them. RAVE needs all at once.
    pub(super) fn add_random_children<G: Game>(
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
        // One bit a step, folded to a word, spares most steps the search through the old ones.
        let seen = self.steps.iter().fold(0u64, |seen, step| seen | 1 << (step.0 % 64));
        game.steps(position, |step| {
            if seen >> (step.0 % 64) & 1 == 0 || !self.steps[..old].contains(&step) {
                self.steps.push(step);
            }
        });
        dice.shuffle(&mut self.steps[old..]);
        self.tree.set_children(node, &self.steps, true);
    }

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
                true => self.errand.as_ref().and_then(|errand| errand.glimpse(step)),
                false => Some(StepValue { score: 0, end: None }),
            };
            let glimpse = known.unwrap_or_else(|| {
                evaluate_step(game, knowledge, position, step, &mut self.history)
            });
            self.ranked.push(Ranked { step, prior: weight * scale, glimpse });
        }
        let complete = self.ranked.len() <= most;
        self.keep_best(most, dice);
        self.steps.extend(self.ranked.iter().map(|ranked| ranked.step));
        self.tree.set_children(node, &self.steps, complete);
        self.seed_children(self.tree.nodes[node].children().start + old, game.mover(position));
    }

    /// Leaves the best `most` ranked steps, best first. A random number for each breaks ties.
    fn keep_best(&mut self, most: usize, dice: &mut Dice) {
        // With RAVE the order of the children means nothing.
        if self.ranked.len() <= most && self.techniques.rave.is_some() {
            return;
        }
        // From the top: the score (16 bits), the prior (19), chance (16) and the index (13).
        let key = |(index, ranked): (usize, &Ranked)| {
            let score = (ranked.glimpse.score + (1 << 15)) as u64;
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

    /// Tells the new children, from `first` on, what their ranking found. Under `eval`, looking
    /// ahead to a child counts as its first visit.
    fn seed_children(&mut self, first: usize, chooser: Seat) {
        for (child, Ranked { prior, glimpse, .. }) in (first..).zip(&self.ranked) {
            if self.techniques.priors.is_some() {
                self.tree.prior[child] = *prior;
            }
            let Some(scale) = self.techniques.eval.filter(|_| self.techniques.lookahead) else {
                continue;
            };
            if let Some(outcome) = glimpse.end.filter(|_| self.techniques.solver) {
                self.tree.prove(child, Some(Proof::of(outcome, chooser)));
            }
            let value = squash(glimpse.score as f32 / scale);
            self.tree.record_estimate(child, value, value);
        }
    }
}
