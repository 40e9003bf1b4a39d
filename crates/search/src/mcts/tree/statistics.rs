//! A node's results, and the columns that selection reads, which follow from them.

use std::sync::atomic::Ordering::Relaxed;

use torneio_rules::Step;

use super::{Column, Node, Proof, Tree, node};

/// With priors, a child's RAVE statistics start at this many draws, so that one lucky result does
/// not outweigh its prior.
const RAVE_PRIOR_VISITS: u32 = 8;

/// A mean so large that no exploration term can outweigh it. It marks a child that must be
/// selected, and its negative marks one that must not.
const DECISIVE: f32 = 1e9;

#[inline]
fn pack(average: f32, minimax: f32) -> u64 {
    u64::from(average.to_bits()) | u64::from(minimax.to_bits()) << 32
}

#[inline]
fn unpack(estimate: u64) -> [f32; 2] {
    [estimate as u32, (estimate >> 32) as u32].map(f32::from_bits)
}

impl Tree {
    /// The mean and the spread of a node that no simulation has entered. Under UCB it is selected
    /// before all others. With RAVE it counts as half a visit that ended in a draw, so that its RAVE
    /// results decide.
    #[inline]
    fn untried(&self) -> [f32; 2] {
        if self.layout.ucb && !self.layout.rave { [DECISIVE, 0.0] } else { [0.5, 2f32.sqrt()] }
    }

    /// Writes nodes without visits or children, from index `first` on.
    #[inline]
    pub(super) fn make_leaves(&self, first: usize, steps: &[Step]) {
        let (new, layout, [mean, spread]) =
            (first..first + steps.len(), self.layout, self.untried());
        let fill = |column, bits| {
            self.column(column)[new.clone()].iter().for_each(|entry| entry.store(bits, Relaxed));
        };
        for ([counts, link], &step) in self.nodes[new.clone()].iter().zip(steps) {
            counts.store(0, Relaxed);
            link.store(node::leaf(step), Relaxed);
        }
        fill(Column::Mean, mean.to_bits());
        if layout.ucb {
            fill(Column::Spread, spread.to_bits());
        }
        if layout.tries {
            fill(Column::Tries, 0);
            fill(Column::Evaluation, 0.5f32.to_bits());
        }
        if layout.logits {
            fill(Column::Policy, 0);
        }
        if layout.estimates.is_some() {
            self.estimates[new.clone()].iter().for_each(|estimate| estimate.store(0, Relaxed));
        }
        if layout.rave {
            let visits = if layout.priors { RAVE_PRIOR_VISITS } else { 0 };
            fill(Column::RaveVisits, visits);
            fill(Column::RaveReward, visits);
            let copies = self.column(Column::RaveStep)[new].iter().zip(steps);
            copies.for_each(|(copy, step)| copy.store(step.0.into(), Relaxed));
        }
    }

    /// Gives a node of a private block its first visit, which was worth `value` to its chooser.
    #[inline]
    pub fn set_first_visit(&self, index: usize, value: f32, proof: Option<Proof>) {
        let link = node::with_proof(self.node(index).link, proof);
        self.nodes[index][0].store(1, Relaxed);
        self.nodes[index][1].store(link, Relaxed);
        self.estimates[index].store(pack(value, value), Relaxed);
        self.show(index, &Node { visits: 1, reward: 0, link }, 0.5 + 0.5 * value);
    }

    #[inline]
    fn count(&self, index: usize, visits: u32, reward: u32) -> Node {
        let ([counts, link], more) =
            (&self.nodes[index], u64::from(visits) | u64::from(reward) << 32);
        let now = more
            + match self.layout.is_shared {
                true => counts.fetch_add(more, Relaxed),
                false => counts.load(Relaxed),
            };
        if !self.layout.is_shared {
            counts.store(now, Relaxed);
        }
        Node { visits: now as u32, reward: (now >> 32) as u32, link: link.load(Relaxed) }
    }

    /// Counts visits that brought the node's chooser `reward` in all: 2 for a win, 1 for a draw.
    #[inline]
    pub fn record(&self, index: usize, visits: u32, reward: u32) {
        let node = self.count(index, visits, reward);
        self.show(index, &node, mean_reward(&node));
    }

    /// [`Tree::record`] for one visit, in the tree of `uct` on one thread.
    #[inline(always)]
    pub fn record_plainly(&self, index: usize, reward: u32) {
        let counts = &self.nodes[index][0];
        let now = counts.load(Relaxed) + (1 | u64::from(reward) << 32);
        counts.store(now, Relaxed);
        let node = Node { visits: now as u32, reward: (now >> 32) as u32, link: 0 };
        self.set(Column::Mean, index, mean_reward(&node));
        self.set(Column::Spread, index, 1.0 / (node.visits as i32 as f32).sqrt());
    }

    /// Counts visits that were worth `value` each to the node's chooser, and sets its minimax value.
    #[inline(always)]
    pub fn record_estimate(&self, index: usize, visits: u32, value: f32, minimax: f32) {
        let node = self.count(index, visits, 0);
        let share = visits as f32 / node.visits as i32 as f32;
        let estimate = self.update(&self.estimates[index], |estimate| {
            let [old, _] = unpack(estimate);
            Some(pack(old + (value - old) * share, minimax))
        });
        self.show(index, &node, self.blend(estimate.unwrap_or_default()));
    }

    pub fn set_minimax(&self, index: usize, minimax: f32) {
        self.update(&self.estimates[index], |estimate| Some(pack(unpack(estimate)[0], minimax)));
        self.refresh(index);
    }

    /// Replaces the results of a node by ones that were worth `value` each to its chooser.
    pub(super) fn set_value(&mut self, index: usize, value: f64) {
        let visits = self.node(index).visits;
        let reward = ((value + 1.0) * f64::from(visits)) as u64;
        match self.layout.estimates {
            Some(_) => self.estimates[index].store(pack(value as f32, value as f32), Relaxed),
            None => self.nodes[index][0].store(u64::from(visits) | reward << 32, Relaxed),
        }
    }

    #[inline]
    fn blend(&self, estimate: u64) -> f32 {
        let ([average, minimax], weight) = (unpack(estimate), self.layout.estimates.unwrap_or(0.0));
        0.5 + 0.5 * (average + weight * (minimax - average))
    }

    /// What a node that has been visited is worth to selection, from 0 to 1, apart from any proof
    /// or virtual loss.
    #[inline]
    pub fn mean(&self, index: usize, node: &Node) -> f32 {
        match self.layout.estimates {
            Some(_) => self.blend(self.estimates[index].load(Relaxed)),
            None => mean_reward(node),
        }
    }

    /// The mean result of a node that has been visited, from -1 to 1, for its chooser.
    #[inline]
    pub fn average(&self, index: usize) -> Option<f64> {
        let Node { visits, reward, .. } = self.node(index);
        (visits > 0).then(|| match self.layout.estimates {
            Some(_) => unpack(self.estimates[index].load(Relaxed))[0].into(),
            None => f64::from(reward) / f64::from(visits) - 1.0,
        })
    }

    /// The value to report: the average, unless selection gives that no weight at all.
    pub fn value(&self, index: usize) -> Option<f64> {
        self.average(index).map(|average| match self.layout.estimates {
            Some(1.0) => unpack(self.estimates[index].load(Relaxed))[1].into(),
            _ => average,
        })
    }

    /// The child to play. In order of preference that is: a proven win; the most visited unproven
    /// child, if it seems to be ahead; a proven draw; that unproven child anyway; and a proven
    /// loss.
    pub fn best_child(&self, parent: usize) -> Option<usize> {
        let most_visited = |proof| {
            let children = self.node(parent).children().rev();
            children
                .filter(|&child| self.node(child).proof() == proof)
                .max_by_key(|&child| (self.node(child).visits, self.node(child).reward))
        };
        let open = most_visited(None);
        let promising = open.filter(|&child| self.value(child).is_some_and(|value| value > 0.0));
        most_visited(Some(Proof::Win))
            .or(promising)
            .or_else(|| most_visited(Some(Proof::Draw)))
            .or(open)
            .or_else(|| most_visited(Some(Proof::Loss)))
    }

    /// The best minimax value among the visited children of `parent`, for its mover.
    #[inline]
    pub fn best_estimate(&self, parent: usize) -> Option<f32> {
        let children = self.node(parent).children();
        let seen = self.nodes[children.clone()].iter().zip(&self.estimates[children]);
        let seen = seen.filter(|([counts, _], _)| counts.load(Relaxed) != 0);
        let values = seen.map(|(_, estimate)| unpack(estimate.load(Relaxed))[1]);
        values.reduce(|best, value| if value > best { value } else { best })
    }

    /// Sets what selection reads of a node that has been visited. A proof overrides `mean`.
    #[inline]
    fn show(&self, index: usize, node: &Node, mean: f32) {
        let visits = node.visits as i32 as f32;
        match node.proof() {
            None => self.set_columns(index, [mean, 1.0 / visits.sqrt()], visits),
            Some(proof) => self.show_proof(index, proof, visits),
        }
    }

    /// It is kept out of line, so that the common case has no table of jumps.
    #[cold]
    #[inline(never)]
    fn show_proof(&self, index: usize, proof: Proof, visits: f32) {
        let columns = match proof {
            Proof::Win => [DECISIVE, 0.0],
            Proof::Loss => [-DECISIVE, 0.0],
            Proof::Draw => [0.5, 1.0 / visits.sqrt()],
        };
        self.set_columns(index, columns, visits);
    }

    #[inline]
    fn set_columns(&self, index: usize, [mean, spread]: [f32; 2], tries: f32) {
        self.set(Column::Mean, index, mean);
        if self.layout.ucb {
            self.set(Column::Spread, index, spread);
        }
        if self.layout.tries {
            self.set(Column::Tries, index, tries);
        }
    }

    /// Works out a node's columns from its results again, which takes off its virtual losses.
    pub fn refresh(&self, index: usize) {
        match self.node(index) {
            Node { visits: 0, .. } => self.set_columns(index, self.untried(), 0.0),
            node => self.show(index, &node, self.mean(index, &node)),
        }
    }

    /// Makes a node look as if it had one more visit, so that other simulations go elsewhere while
    /// this one is on its way. With a `weight` of 1 that visit is a loss, and with 0 it leaves the
    /// mean alone. Only the columns change, so the node's next real visit takes it off again.
    #[inline(never)]
    pub fn add_virtual_loss(&self, index: usize, weight: f32) {
        let mean = self.get(Column::Mean, index);
        let tries = match self.layout.tries {
            true => self.get(Column::Tries, index),
            false if mean.abs() == DECISIVE => 0.0,
            false => {
                let spread = self.get(Column::Spread, index);
                1.0 / (spread * spread)
            }
        };
        let mean = match self.node(index).proof() {
            Some(_) => mean,
            None => (if mean == DECISIVE { 0.5 } else { mean }) * (1.0 - weight / (tries + 1.0)),
        };
        self.set_columns(index, [mean, 1.0 / (tries + 1.0).sqrt()], tries + 1.0);
    }

    /// Whether no simulation has entered a node, not even one that is still on its way.
    #[inline]
    pub fn is_untried(&self, index: usize) -> bool {
        self.node(index).visits == 0 && self.get(Column::Mean, index) == self.untried()[0]
    }
}

#[inline]
fn mean_reward(node: &Node) -> f32 {
    node.reward as i32 as f32 / (2.0 * node.visits as i32 as f32)
}
