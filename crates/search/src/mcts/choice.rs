//! Reading the result off a tree: the move, the line that is expected, and the other moves.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use torneio_rules::{Dice, Move, Seat, Step};

use super::simulate::{Shared, Walker};
use super::tree::{Column, Proof, ROOT};
use super::view::View;
use crate::{Candidate, Decision};

/// The nodes of a whole move, or of its beginning.
pub(super) type Nodes = ArrayVec<usize, { Move::MAX_STEPS }>;

/// A tree that is being read. Other threads may still be growing it.
pub(super) struct Reader<'a> {
    pub shared: &'a Shared,
    pub walker: &'a mut dyn Walker,
    pub mover: Seat,
}

impl Reader<'_> {
    /// The root's child to play. A proof overrules the root policy.
    pub fn first_step(&self) -> Option<usize> {
        let tree = &self.shared.tree;
        let best = tree.best_child(ROOT)?;
        let is_proven = tree.node(ROOT).proof().is_some();
        let Some(policy) = self.shared.root_policy().filter(|_| !is_proven) else {
            return Some(best);
        };
        let view = self.settled_view(ROOT);
        let chosen = view.node(policy.choose(&view.parent, &view.children));
        Some(if tree.node(chosen).proof() == Some(Proof::Loss) { best } else { chosen })
    }

    /// A node of the root's move, with all its children.
    pub fn settled_view(&self, parent: usize) -> View {
        let (tree, mut view) = (&self.shared.tree, View::new());
        view.look(tree, (parent, true), tree.node(parent).children(), |_| true);
        view.settle();
        view
    }

    /// The move to play, with its line and value. It has no count of nodes.
    pub fn decision(&mut self, dice: &mut Dice) -> Decision {
        // The proof is read first, since one that came later might not be of the move that is chosen.
        let tree = &self.shared.tree;
        let proven = tree.node(ROOT).proof().map(|proof| proof.outcome(self.mover));
        let first = self.first_step();
        let line = self.line(first.as_slice(), dice);
        let mean = first.and_then(|child| tree.value(child)).or_else(|| tree.value(ROOT));
        let value = proven.map(|outcome| outcome.sign(self.mover).into()).or(mean);
        Decision { value, proven, ..Decision::new(line[0]) }.with_line(line)
    }

    /// The principal variation that begins with the nodes `start`, as whole moves. It always has at
    /// least one: where the tree ends in the middle of the first move, random steps finish that move.
    fn line(&mut self, start: &[usize], dice: &mut Dice) -> Vec<Move> {
        const LONGEST: usize = 12;
        let (tree, mut start) = (&self.shared.tree, start.iter().copied());
        let (mut line, mut begun, mut node) = (Vec::new(), Move::default(), Some(ROOT));
        self.walker.restart();
        while line.len() < LONGEST {
            node = start.next().or_else(|| tree.best_child(node?));
            let step = match node.map(|child| tree.node(child)) {
                Some(child) if child.visits > 0 || line.is_empty() => child.step(),
                None if line.is_empty() => self.walker.random_step(dice),
                _ => break,
            };
            begun = begun.then(step);
            if !self.walker.play(step) {
                line.push(std::mem::take(&mut begun));
            }
        }
        line
    }

    /// The root's whole moves that have been visited. Where a move has several steps, a simulation
    /// that left the tree before the last of them counts for no move.
    pub fn visits(&mut self) -> Visits {
        let (tree, mut found) = (&self.shared.tree, Vec::new());
        let mut pending = vec![(Nodes::new(), Move::default())];
        while let Some((above, begun)) = pending.pop() {
            for child in tree.node(above.last().copied().unwrap_or(ROOT)).children() {
                let node = tree.node(child);
                if node.visits == 0 {
                    continue;
                }
                let (whole, mut nodes) = (begun.then(node.step()), above.clone());
                nodes.push(child);
                self.walker.restart();
                match whole.steps().iter().fold(false, |_, &step| self.walker.play(step)) {
                    true => pending.push((nodes, whole)),
                    false => found.push(Visited {
                        whole,
                        nodes,
                        visits: node.visits,
                        proof: node.proof(),
                    }),
                }
            }
        }
        found.sort_by_key(|visited| Reverse(visited.visits));
        Visits(found)
    }

    /// The root's steps that are whole moves and have no visits, in the order of their priors.
    fn unvisited(&mut self) -> Vec<Visited> {
        let tree = &self.shared.tree;
        let unvisited = |child| {
            let (node, nodes) = (tree.node(child), Nodes::from_iter([child]));
            self.walker.restart();
            let found = Visited { whole: node.step().into(), nodes, visits: 0, proof: None };
            (node.visits == 0 && !self.walker.play(node.step())).then_some(found)
        };
        tree.node(ROOT).children().filter_map(unvisited).collect()
    }

    /// Up to `most` moves: proven wins, then the others by their visits, then proven losses. Moves
    /// without visits are listed only if a network has ranked them.
    pub fn candidates(&mut self, most: usize, best: Move) -> Vec<Candidate> {
        let (tree, Visits(mut moves)) = (&self.shared.tree, self.visits());
        if tree.layout.logits {
            moves.extend(self.unvisited());
        }
        let value = |visited: &Visited| tree.value(visited.nodes[visited.nodes.len() - 1]);
        let rank = |visited: &Visited| {
            let class = visited.proof.unwrap_or(Proof::Draw);
            (
                visited.whole == best,
                class,
                visited.visits,
                (value(visited).unwrap_or(0.0) * 1e9) as i64,
            )
        };
        moves.sort_by_cached_key(|visited| Reverse(rank(visited)));
        let candidate = |visited: &Visited| {
            let proven = visited.proof.map(|proof| proof.outcome(self.mover));
            Candidate {
                value: proven.map(|outcome| outcome.sign(self.mover).into()).or(value(visited)),
                proven,
                visits: Some(visited.visits),
                depth: None,
                line: self.line(&visited.nodes, &mut Dice::new(0)),
            }
        };
        moves.iter().take(most).map(candidate).collect()
    }

    /// The search's policy at each step of `played`, as far as the tree has one.
    pub fn policy(&self, played: Move) -> Vec<Vec<(Step, f32)>> {
        let (tree, mut node) = (&self.shared.tree, Some(ROOT));
        let policies = played.steps().iter().map_while(|&step| {
            let parent = node?;
            node = tree.child(parent, step);
            self.policy_at(parent)
        });
        policies.collect()
    }

    fn policy_at(&self, parent: usize) -> Option<Vec<(Step, f32)>> {
        let (tree, node) = (&self.shared.tree, self.shared.tree.node(parent));
        let children = || node.children().map(|child| tree.node(child));
        let mut weights: Vec<f32> = match self.shared.root_policy() {
            Some(policy) if !node.children().is_empty() => {
                let view = self.settled_view(parent);
                policy.policy(&view.parent, &view.children)
            }
            _ if tree.layout.priors && children().all(|child| child.visits == 0) => {
                node.children().map(|child| tree.get(Column::Prior, child)).collect()
            }
            _ => children().map(|child| child.visits as f32).collect(),
        };
        // A search stops at a proof, so its visits would say little of the steps that it proved.
        for (weight, child) in weights.iter_mut().zip(children()) {
            match (node.proof(), child.proof()) {
                (Some(Proof::Loss), _) => {}
                (Some(best), proof) => *weight = f32::from(proof == Some(best)),
                (None, Some(Proof::Loss)) => *weight = 0.0,
                (None, _) => {}
            }
        }
        let chances = children().map(|child| child.step()).zip(weights);
        let mut chances: Vec<_> = chances.filter(|&(_, weight)| weight > 0.0).collect();
        let total: f32 = chances.iter().map(|&(_, weight)| weight).sum();
        chances.iter_mut().for_each(|(_, weight)| *weight /= total);
        (!chances.is_empty()).then_some(chances)
    }
}

/// Whole moves, the most visited first.
pub(super) struct Visits(Vec<Visited>);

struct Visited {
    whole: Move,
    nodes: Nodes,
    visits: u32,
    proof: Option<Proof>,
}

impl Visits {
    pub fn into_counts(self) -> Vec<(Move, u32)> {
        self.0.into_iter().map(|visited| (visited.whole, visited.visits)).collect()
    }

    /// Samples a move with a chance in proportion to its visits to the power 1 / `temperature`.
    /// Moves that are proven to lose are left out, so there may be none.
    pub fn draw(mut self, temperature: f64, dice: &mut Dice) -> Option<Move> {
        self.0.retain(|visited| visited.proof != Some(Proof::Loss));
        // Dividing by the most visits keeps every weight at or below 1, however low the
        // temperature.
        let most = f64::from(self.0.first()?.visits);
        let mut total = 0.0;
        let running = self.0.iter().map(|visited| {
            total += libm::pow(f64::from(visited.visits) / most, temperature.recip());
            total
        });
        let running: Vec<f64> = running.collect();
        let point = total * ((dice.word() >> 11) as f64 / (1u64 << 53) as f64);
        self.0.get(running.partition_point(|&sum| sum <= point)).map(|visited| visited.whole)
    }
}
