//! Gumbel search (Danihelka, Guez, Schrittwieser and Silver, 2022), which improves on the policy even
//! with very few simulations. The equations' numbers are the paper's.

use torneio_rules::Dice;

use super::noise;
use super::parts::{Child, Parent, RootPolicy, Selection, highest};

/// The simulations of the first halving, where time limits the search. Each next has twice as many.
const FIRST_HALVING: u64 = 64;

/// The transformation σ, which turns values into amounts that can be added to logits. As a
/// [`Selection`], it is the paper's rule for the nodes below the root.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sigma {
    pub c_visit: f32,
    pub c_scale: f32,
}

impl Sigma {
    /// σ of the children's completed values (equations 8 and 10). Values are first stretched so that
    /// the worst and the best are 1 apart, as the authors' own code does.
    fn bonuses(&self, parent: &Parent, children: &[Child]) -> Bonuses {
        let (mut visits, mut most, mut priors, mut weighted) = (0.0, 0, 0.0, 0.0);
        let (mut low, mut high, mut visited) = (f32::MAX, f32::MIN, 0);
        for child in children.iter().filter(|child| is_visited(child)).map(Child::settled) {
            (visits, most) = (visits + child.visits as f32, most.max(child.visits));
            (priors, weighted) = (priors + prior(&child), weighted + prior(&child) * child.mean);
            (low, high, visited) = (low.min(child.mean), high.max(child.mean), visited + 1);
        }
        // An unvisited child is worth a mix of the node's evaluation and its visited children's
        // values (equation 33).
        let of_visited = if most > 0 { weighted / priors } else { 0.0 };
        let mix = (parent.evaluation + visits * of_visited) / (1.0 + visits);
        if visited < children.len() {
            (low, high) = (low.min(mix), high.max(mix));
        }
        // Values that differ only by rounding are not stretched apart.
        let scale = (self.c_visit + most as f32) * self.c_scale / (high - low).max(1e-5);
        Bonuses { mix, high, scale }
    }

    /// The improved policy π′ (equation 11): the softmax of the logits plus their bonuses.
    fn improved_policy(&self, parent: &Parent, children: &[Child]) -> impl Iterator<Item = f32> {
        let bonuses = self.bonuses(parent, children);
        // Most children are unvisited and have the same bonus, so its exponential is taken once.
        let of_unvisited = libm::expf(bonuses.of_value(bonuses.mix));
        let weight = move |child: &Child| match is_visited(child) {
            true => prior(child) * libm::expf(bonuses.of(child)),
            false => prior(child) * of_unvisited,
        };
        let scale = children.iter().map(weight).sum::<f32>().recip();
        children.iter().map(move |child| weight(child) * scale)
    }
}

/// What σ adds to the logits of one node's children. The best child gets 0 and the others less, so
/// that no exponential overflows.
#[derive(Clone, Copy, Debug)]
struct Bonuses {
    /// The completed value of an unvisited child.
    mix: f32,
    /// The highest completed value.
    high: f32,
    scale: f32,
}

impl Bonuses {
    fn of_value(&self, value: f32) -> f32 {
        self.scale * (value - self.high)
    }

    fn of(&self, child: &Child) -> f32 {
        self.of_value(if is_visited(child) { child.settled().mean } else { self.mix })
    }
}

/// Whether a simulation through the child has finished.
fn is_visited(child: &Child) -> bool {
    child.visits > child.pending
}

/// A prior that has a logarithm.
fn prior(child: &Child) -> f32 {
    child.prior.max(1e-30)
}

impl Selection for Sigma {
    /// The child whose share of the visits is furthest below its chance in π′ (equation 14).
    fn select(&self, parent: &Parent, children: &[Child], _: &mut Dice) -> usize {
        let chances = self.improved_policy(parent, children).zip(children);
        highest(chances.map(|(chance, child)| chance - child.visits as f32 / parent.visits as f32))
    }
}

/// Sequential halving with Gumbel noise (algorithm 2).
///
/// The search goes in *rounds*, each of which visits every step that is still considered once. After
/// a *phase* of some rounds, the worse half of the steps are dropped.
#[derive(Clone, Debug)]
pub(super) struct Gumbel {
    sigma: Sigma,
    most_considered: usize,
    noise_scale: f32,
    /// Each child's Gumbel noise.
    noise: Vec<f32>,
    /// Each child's visits in this halving. A step that has fallen behind the rounds is dropped.
    counts: Vec<u32>,
    schedule: Schedule,
    /// The steps that lasted to the end of the halving before, if there was one.
    finalists: Vec<bool>,
}

impl Gumbel {
    pub fn new(sigma: Sigma, most_considered: usize, noise_scale: f32) -> Gumbel {
        let (noise, counts, finalists) = Default::default();
        let schedule = Schedule::new(1, 1);
        Gumbel { sigma, most_considered, noise_scale, noise, counts, schedule, finalists }
    }

    /// The child with the best score among those that `is_considered`.
    fn best(&self, node: (&Parent, &[Child]), is_considered: impl Fn(usize) -> bool) -> usize {
        let bonuses = self.sigma.bonuses(node.0, node.1);
        let children = node.1.iter().zip(&self.noise).enumerate();
        highest(children.map(|(index, (child, noise))| match is_considered(index) {
            true => libm::logf(prior(child)) + bonuses.of(child) + noise,
            false => f32::NEG_INFINITY,
        }))
    }

    fn most_visited(&self) -> Vec<bool> {
        let most = self.counts.iter().max();
        self.counts.iter().map(|count| Some(count) == most).collect()
    }
}

impl RootPolicy for Gumbel {
    fn begin(&mut self, children: &[Child], simulations: Option<u64>, dice: &mut Dice) {
        self.noise = children.iter().map(|_| self.noise_scale * noise::gumbel(dice)).collect();
        self.counts = vec![0; children.len()];
        let considered = self.most_considered.min(children.len());
        self.schedule = Schedule::new(simulations.unwrap_or(FIRST_HALVING), considered);
        self.finalists.clear();
    }

    fn select(&mut self, parent: &Parent, children: &[Child]) -> Option<usize> {
        let Schedule { simulations, done, at_first, .. } = self.schedule;
        if done >= simulations {
            self.finalists = self.most_visited();
            self.counts.fill(0);
            self.schedule = Schedule::new(2 * simulations.max(1), at_first);
        }
        let chosen = self.best((parent, children), |at| self.counts[at] == self.schedule.round);
        self.counts[chosen] += 1;
        self.schedule.advance();
        Some(chosen)
    }

    fn awaits_results(&self) -> bool {
        self.schedule.has_just_halved
    }

    fn choose(&self, parent: &Parent, children: &[Child]) -> usize {
        // Until a halving is down to its last few steps, the one before it knows better.
        let Schedule { simulations, done, .. } = self.schedule;
        let is_early = 4 * done < 3 * simulations && !self.finalists.is_empty();
        let finalists = if is_early { &self.finalists } else { &self.most_visited() };
        self.best((parent, children), |index| finalists[index])
    }

    fn policy(&self, parent: &Parent, children: &[Child]) -> Vec<f32> {
        self.sigma.improved_policy(parent, children).collect()
    }
}

/// Where a halving stands. Each of its ⌈log₂ m⌉ phases gets an equal share of the simulations, and
/// the last two steps get whatever is left.
#[derive(Clone, Copy, Debug)]
struct Schedule {
    simulations: u64,
    done: u64,
    /// The steps that were considered at first, m, and that are now.
    at_first: usize,
    considered: usize,
    /// The rounds that are finished.
    round: u32,
    done_in_phase: u64,
    has_just_halved: bool,
}

impl Schedule {
    fn new(simulations: u64, considered: usize) -> Schedule {
        let (done, round, done_in_phase, has_just_halved) = Default::default();
        let at_first = considered;
        Schedule { simulations, done, at_first, considered, round, done_in_phase, has_just_halved }
    }

    fn advance(&mut self) {
        let phases = u64::from(self.at_first.next_power_of_two().ilog2().max(1));
        let considered = self.considered as u64;
        let rounds = (self.simulations / (phases * considered)).max(1);
        (self.done, self.done_in_phase) = (self.done + 1, self.done_in_phase + 1);
        self.round += u32::from(self.done_in_phase.is_multiple_of(considered));
        let is_phase_over = self.done_in_phase == rounds * considered;
        self.has_just_halved = is_phase_over && considered > 2;
        if is_phase_over {
            (self.considered, self.done_in_phase) =
                ((self.considered / 2).max(2).min(self.at_first), 0);
        }
    }
}

#[cfg(test)]
mod tests;
