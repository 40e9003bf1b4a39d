//! One simulation: descend, add a node, roll out, back up.

use torneio_rules::{Dice, Game, History, Outcome, Seat, Step, Trace};

use super::config::Config;
use super::select::Policy;
use super::tree::{Proof, ROOT, Tree};
use crate::Knowledge;

/// A node on the way down, and who chose it.
#[derive(Clone, Copy, Debug)]
struct Visit {
    node: usize,
    chooser: Seat,
}

impl Proof {
    fn of(outcome: Outcome, chooser: Seat) -> Proof {
        [Proof::Loss, Proof::Draw, Proof::Win][(outcome.sign(chooser) + 1) as usize]
    }

    pub(super) fn outcome(self, chooser: Seat) -> Outcome {
        match self {
            Proof::Win => Outcome::Win(chooser),
            Proof::Draw => Outcome::Draw,
            Proof::Loss => Outcome::Win(chooser.other()),
        }
    }
}

/// Grows a tree. The root counts as chosen by its own mover.
#[derive(Debug)]
pub(super) struct Simulator {
    pub tree: Tree,
    policy: Policy,
    expand_visits: u32,
    rave: bool,
    solver: bool,
    history: History,
    trace: Option<Trace>,
    path: Vec<Visit>,
    steps: Vec<Step>,
}

impl Simulator {
    pub fn new(config: &Config) -> Simulator {
        Simulator {
            tree: Tree::new(config.memory, config.tuning.rave),
            policy: Policy::new(&config.tuning),
            expand_visits: config.tuning.expand_visits,
            rave: config.tuning.rave,
            solver: config.solver,
            history: History::default(),
            trace: None,
            path: Vec::new(),
            steps: Vec::new(),
        }
    }

    /// Prepares to search from `root`, which gets all its children whatever the memory limit.
    pub fn begin<G: Game>(
        &mut self,
        game: &G,
        root: &G::Position,
        past: &History,
        dice: &mut Dice,
    ) {
        self.history.clone_from(past);
        if self.rave && self.trace.is_none() {
            self.trace = Some(Trace::new(game.step_limit()));
        }
        if !self.tree.nodes[ROOT].has_all_children() {
            self.add_all_children(game, root, ROOT, dice);
        }
        // A root that was once a child has its proof for the player who chose it.
        self.tree.prove(ROOT, self.proof_from_children(ROOT));
    }

    #[inline]
    pub fn simulate<G: Game>(
        &mut self,
        game: &G,
        mut knowledge: Option<&mut impl Knowledge<G>>,
        root: &G::Position,
        mut dice: Dice,
    ) {
        let mut position = *root;
        let mut visit = Visit { node: ROOT, chooser: game.mover(root) };
        self.path.clear();
        if let Some(trace) = &mut self.trace {
            trace.clear();
        }
        let (outcome, certain) = loop {
            self.path.push(visit);
            if let Some(proof) = self.tree.nodes[visit.node].proof() {
                break (proof.outcome(visit.chooser), false);
            }
            if let Some(outcome) = game.outcome(&position) {
                break (outcome, true);
            }
            // The root needs a move, not just an outcome.
            if let Some(known) = knowledge.as_mut().filter(|_| visit.node != ROOT)
                && self.tree.nodes[visit.node].children().is_empty()
                && let Some(outcome) = known.outcome(game, &position)
            {
                break (outcome, true);
            }
            if !self.can_descend(game, &position, visit.node, &mut dice) {
                let trace = self.trace.as_mut();
                break (game.rollout(position, &mut self.history, &mut dice, trace), false);
            }
            let parent = &self.tree.nodes[visit.node];
            let node = self.policy.select(&self.tree, parent.children(), parent.visits);
            visit = Visit { node, chooser: game.mover(&position) };
            game.play(&mut position, self.tree.nodes[node].step, &mut self.history);
        };
        if certain && self.solver {
            self.back_up_proof(outcome);
        }
        for visit in &self.path {
            self.tree.record(visit.node, (outcome.sign(visit.chooser) + 1) as u32);
        }
        if self.rave {
            self.back_up_rave(outcome);
        }
    }

    /// Whether `node` has a child to go to, after giving it more if it needs them.
    #[inline]
    fn can_descend<G: Game>(
        &mut self,
        game: &G,
        position: &G::Position,
        node: usize,
        dice: &mut Dice,
    ) -> bool {
        let parent = self.tree.nodes[node];
        if parent.has_all_children() {
            return true;
        }
        match parent.children().next_back() {
            Some(last) if self.tree.nodes[last].visits == 0 => true,
            _ => parent.visits >= self.expand_visits && self.widen(game, position, node, dice),
        }
    }

    /// Adds children in random order, if memory allows.
    ///
    /// Most nodes are visited only a few times, so a node with many steps gets a random four,
    /// then four times as many when those have been tried. Unvisited children are tried first
    /// and in order, so this is the same search as with all of them. RAVE needs all at once.
    fn widen<G: Game>(
        &mut self,
        game: &G,
        position: &G::Position,
        node: usize,
        dice: &mut Dice,
    ) -> bool {
        let legal = game.step_count(position) as usize;
        let sample = 4 * self.tree.nodes[node].children().len().max(1);
        let all = self.rave || 2 * sample > legal;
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

    fn add_all_children<G: Game>(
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

    /// What the children of `node` prove for its mover.
    fn proof_from_children(&self, node: usize) -> Option<Proof> {
        let parent = &self.tree.nodes[node];
        let proofs = || self.tree.nodes[parent.children()].iter().map(|child| child.proof());
        let settled = parent.has_all_children() && proofs().all(|proof| proof.is_some());
        proofs().max().flatten().filter(|&best| best == Proof::Win || settled)
    }

    /// Proves the last node of the path, and as many above it as follow.
    fn back_up_proof(&mut self, mut outcome: Outcome) {
        for depth in (0..self.path.len()).rev() {
            let Visit { node, chooser } = self.path[depth];
            if let Some(below) = self.path.get(depth + 1) {
                let Some(proof) = self.proof_from_children(node) else { return };
                outcome = proof.outcome(below.chooser);
            }
            self.tree.prove(node, Some(Proof::of(outcome, chooser)));
        }
    }

    /// Credits each child of each node on the path whose step its chooser played from there on.
    fn back_up_rave(&mut self, outcome: Outcome) {
        let Some(trace) = &mut self.trace else { return };
        let Tree { nodes, rave_visits, rave_reward, .. } = &mut self.tree;
        for pair in self.path.windows(2).rev() {
            let (children, Visit { node, chooser }) = (nodes[pair[0].node].children(), pair[1]);
            trace.mark(chooser, nodes[node].step);
            let reward = outcome.sign(chooser) + 1;
            let counts = rave_visits[children.clone()].iter_mut();
            let totals = counts.zip(&mut rave_reward[children.clone()]);
            for (child, (visits, total)) in nodes[children].iter().zip(totals) {
                let played = i32::from(trace.contains(chooser, child.step));
                *visits += played;
                *total += played * reward;
            }
        }
    }
}
