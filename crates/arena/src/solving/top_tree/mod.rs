//! The top of a solve that is split into jobs: an AND/OR tree whose leaves are subproblems.
//!
//! A leaf is given to a worker for a limited time. If that does not settle it, it is *split*: it gets
//! a child for each move that needs search. All that the tree knows comes from reports, so a store of
//! them builds it again.

mod hand_out;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use torneio_rules::{InputError, Key, Move, Seat, State};
use torneio_search::Ruleset;
use torneio_search::solve::{Method, Scope, Solver};

use super::finding::{Finding, Report};
pub(super) use hand_out::Subproblem;

/// Whether some position is worth at least some value. Transpositions share one.
#[derive(Default)]
struct Question {
    holds: Option<bool>,
    /// The proof and the disproof number.
    numbers: Option<[u64; 2]>,
    nodes: u64,
    /// Whether a job has run out of time on it.
    is_too_large: bool,
    /// The costly results that this job found, which spare the children's jobs some work.
    hints: Vec<Finding>,
}

/// A question at one depth. Keys can recur along a line, as when both sides of Amazons fill a square
/// of their own, so nodes of different depths are kept apart and the tree has no cycle.
struct Node {
    /// Nothing, for a question about the root or about a position one move from it.
    parent: Option<usize>,
    played: Option<Move>,
    depth: usize,
    least: i32,
    mover: Seat,
    question: usize,
    /// Best first, once it has been split.
    children: Option<Vec<usize>>,
    /// The last pass over the tree that came here, and what that found.
    pass: u64,
    /// For each seat, the share that is settled of a proof that the seat succeeds.
    settled: [f64; 2],
    chance: f64,
}

pub(super) struct TopTree<'a> {
    game: &'a Ruleset,
    /// It knows the game's theory, and is taught every answer.
    solver: &'a dyn Solver,
    root: &'a dyn State,
    scope: Scope,
    questions: Vec<Question>,
    by_key: HashMap<Key, usize>,
    /// The questions whose jobs are out, by name. A theory's key of one position may change as its
    /// caches fill, and a job's report must still find the question that waits for it.
    running: HashMap<String, usize>,
    nodes: Vec<Node>,
    by_question_and_depth: HashMap<[usize; 2], usize>,
    /// The nodes that the solve now needs answered.
    goals: Vec<usize>,
    pass: u64,
    /// The answers that have followed from children's, and have not been taken yet.
    conclusions: Vec<Finding>,
}

impl<'a> TopTree<'a> {
    pub fn new(
        game: &'a Ruleset,
        solver: &'a dyn Solver,
        root: &'a dyn State,
        scope: Scope,
    ) -> Self {
        let (questions, by_key, running, nodes, by_question_and_depth, goals, pass, conclusions) =
            Default::default();
        TopTree {
            game,
            solver,
            root,
            scope,
            questions,
            by_key,
            running,
            nodes,
            by_question_and_depth,
            goals,
            pass,
            conclusions,
        }
    }

    /// Takes in what a worker has found, or what a store has kept.
    pub fn take(&mut self, report: &Report) -> Result<(), InputError> {
        for (place, finding) in report.findings.iter().enumerate() {
            let (state, least) = (finding.state(self.game)?, finding.at_least);
            let is_jobs_own = place == 0 && report.seconds.is_some();
            let waiting = is_jobs_own.then(|| self.running.remove(&finding.name())).flatten();
            let index = waiting.unwrap_or_else(|| self.question(&*state, least));
            let question = &mut self.questions[index];
            if question.holds.zip(finding.holds).is_some_and(|(old, new)| old != new) {
                let Finding { position, moves, .. } = finding;
                let place = format!("{position} {moves}");
                return Err(InputError::new(format!(
                    "two results for `{}` contradict each other",
                    place.trim()
                )));
            }
            (question.holds, question.nodes) =
                (question.holds.or(finding.holds), question.nodes.max(finding.nodes));
            question.numbers = finding.numbers.or(question.numbers);
            finding.holds.inspect(|&holds| self.solver.learn(&*state, least, holds, finding.nodes));
            if is_jobs_own {
                question.is_too_large = finding.holds.is_none();
                question.hints = Vec::from_iter(
                    report.findings[1..].iter().filter(|it| it.holds.is_some()).cloned(),
                );
            }
        }
        Ok(())
    }

    /// Draws all conclusions from what has been taken in. Returns whether the solver now knows all
    /// that the solve needs.
    pub fn is_finished(&mut self) -> bool {
        loop {
            self.pass += 1;
            self.goals.clone().into_iter().for_each(|goal| self.settle(goal));
            if self.goals.iter().any(|&goal| self.holds(goal).is_none()) {
                return false;
            }
            // A solver that is stopped from the start tells what it would ask next.
            let open = self.solver.solve(self.root, self.scope, &AtomicBool::new(true)).open;
            self.goals = Vec::from_iter(
                open.into_iter().map(|(played, least)| self.node(None, self.root, played, least)),
            );
            if self.goals.iter().all(|&goal| self.holds(goal).is_some()) {
                return true;
            }
        }
    }

    pub fn take_conclusions(&mut self) -> Report {
        Report { findings: std::mem::take(&mut self.conclusions), ..Report::default() }
    }

    /// The share that is settled of the present goals' proofs.
    pub fn settled(&self) -> f64 {
        let shares = self.goals.iter().map(|&goal| self.nodes[goal].settled);
        shares.map(|[first, second]| first.max(second)).sum::<f64>()
            / self.goals.len().max(1) as f64
    }

    fn holds(&self, node: usize) -> Option<bool> {
        self.questions[self.nodes[node].question].holds
    }

    fn state(&self, index: usize) -> Box<dyn State> {
        let Node { parent, played, .. } = self.nodes[index];
        let mut state = parent.map_or_else(|| self.root.fork(), |parent| self.state(parent));
        played.into_iter().for_each(|played| state.play(played));
        state
    }

    fn question(&mut self, state: &dyn State, least: i32) -> usize {
        let (standing, new) = (self.solver.standing(state, least), self.questions.len());
        let index = standing.key.map_or(new, |key| *self.by_key.entry(key).or_insert(new));
        if index == new {
            let (holds, numbers, nodes) = (standing.holds, standing.numbers, standing.nodes);
            self.questions.push(Question { holds, numbers, nodes, ..Question::default() });
        }
        index
    }

    /// The node after `played` in `before`, which is the state of `parent` or the root.
    fn node(
        &mut self,
        parent: Option<usize>,
        before: &dyn State,
        played: Option<Move>,
        least: i32,
    ) -> usize {
        let mut state = before.fork();
        played.into_iter().for_each(|played| state.play(played));
        let depth =
            parent.map_or(0, |parent| self.nodes[parent].depth) + usize::from(played.is_some());
        let (question, new) = (self.question(&*state, least), self.nodes.len());
        let index = *self.by_question_and_depth.entry([question, depth]).or_insert(new);
        if index == new {
            let (mover, (children, pass, settled, chance)) =
                (state.to_move().unwrap_or(Seat::First), Default::default());
            self.nodes.push(Node {
                parent,
                played,
                depth,
                least,
                mover,
                question,
                children,
                pass,
                settled,
                chance,
            });
        }
        index
    }

    /// Whether this pass has been at the node before.
    fn revisits(&mut self, index: usize) -> bool {
        std::mem::replace(&mut self.nodes[index].pass, self.pass) == self.pass
    }

    /// Splits what is too large below a node, and carries answers, numbers and shares up to it.
    fn settle(&mut self, index: usize) {
        let Node { question, mover, .. } = self.nodes[index];
        if self.revisits(index) {
            return;
        }
        if self.holds(index).is_none() && self.questions[question].is_too_large {
            self.split(index);
        }
        if let (None, Some(children)) = (self.holds(index), self.nodes[index].children.clone()) {
            children.iter().for_each(|&child| self.settle(child));
            let success = mover == Seat::First;
            if children.iter().any(|&child| self.holds(child) == Some(success)) {
                self.conclude(index, success);
            } else if children.iter().all(|&child| self.holds(child).is_some()) {
                self.conclude(index, !success);
            } else {
                self.sum_up(index, &children);
            }
        }
        if let Some(holds) = self.holds(index) {
            self.nodes[index].settled = [holds, !holds].map(f64::from);
            self.questions[question].hints = Vec::new();
        }
    }

    fn split(&mut self, index: usize) {
        let Node { least, mover, children: None, .. } = self.nodes[index] else { return };
        let (state, mut children) = (self.state(index), Vec::new());
        let Some(options) = self.solver.options(&*state, least) else {
            return self.conclude(index, mover == Seat::First);
        };
        for played in options {
            let child = self.node(Some(index), &*state, Some(played), least);
            if !children.contains(&child) {
                children.push(child);
            }
        }
        self.nodes[index].children = Some(children);
    }

    fn conclude(&mut self, index: usize, holds: bool) {
        let (node, state) = (&self.nodes[index], self.state(index));
        let below = node
            .children
            .iter()
            .flatten()
            .map(|&child| self.questions[self.nodes[child].question].nodes);
        let nodes = below.fold(self.questions[node.question].nodes, u64::saturating_add);
        let question = &mut self.questions[node.question];
        (question.holds, question.nodes) = (Some(holds), nodes);
        self.solver.learn(&*state, node.least, holds, nodes);
        self.conclusions.push(Finding {
            holds: Some(holds),
            nodes,
            ..Finding::open(self.game, &*state, node.least)
        });
    }

    /// The mover needs one child to succeed, and the opponent needs them all to fail.
    fn sum_up(&mut self, index: usize, children: &[usize]) {
        let (mover, other) = (self.nodes[index].mover, self.nodes[index].mover.other());
        let shares = |seat: Seat| {
            children.iter().map(|&child| &self.nodes[child]).map(move |it| it.settled[seat])
        };
        let mut settled = [0.0; 2];
        settled[mover] = shares(mover).fold(0.0, f64::max);
        settled[other] = shares(other).sum::<f64>() / children.len() as f64;
        let (open, in_focus) = self.open_children(index);
        let mut numbers = [0; 2];
        let of = |seat: Seat| {
            open[..in_focus].iter().map(|&child| self.numbers(child)).map(move |it| it[seat])
        };
        (numbers[mover], numbers[other]) =
            (of(mover).min().unwrap_or(1), of(other).fold(0, u64::saturating_add));
        self.nodes[index].settled = settled;
        self.questions[self.nodes[index].question].numbers = Some(numbers);
    }

    /// By seat, the effort of showing that it succeeds.
    fn numbers(&self, index: usize) -> [u64; 2] {
        self.questions[self.nodes[index].question].numbers.unwrap_or([1, 1])
    }

    /// The unanswered children in the order in which the game's method would take them, and how many
    /// of them proof-number search would have in focus.
    fn open_children(&self, index: usize) -> (Vec<usize>, usize) {
        let (node, style) = (&self.nodes[index], self.solver.style());
        let mut open = Vec::from_iter(
            node.children.iter().flatten().copied().filter(|&it| self.holds(it).is_none()),
        );
        let in_focus = style.in_focus(open.len());
        if style.method == Method::ProofNumber {
            open[..in_focus].sort_by_key(|&child| self.numbers(child)[node.mover]);
        }
        (open, in_focus)
    }
}
