//! Simulations in two halves: several descend to their leaves, and later all are backed up. Between
//! the two, a network evaluates the leaves together.

use std::ops::Range;

use torneio_rules::{Dice, InputError, Key, Seat, Trace};

use super::{Leaf, Shared, Simulator, Visit, Walker};
use crate::evaluator::Batch;
use crate::mcts::tree::{Column, Tree};

/// A position whose evaluation has been asked for.
#[derive(Clone, Debug)]
struct Question {
    mover: Seat,
    answer: Answer,
}

#[derive(Clone, Debug)]
enum Answer {
    /// It will be in this row of the batch. The actions of the position's steps lie in
    /// [`Waiting::actions`], and there is a key if the cache wants the answer.
    Awaited { row: usize, actions: Range<usize>, key: Option<Key> },
    /// It came from the cache, and the logits lie in [`Waiting::logits`]. The simulation waits with
    /// the others all the same, so that the cache changes no search.
    Recalled { logits: Range<usize>, value: f32 },
}

/// What becomes of a path once the batch is evaluated.
#[derive(Clone, Debug)]
enum Ending {
    /// Its result needed no network.
    Known(Leaf),
    /// Its leaf gets the network's logits, and the network's value unless the game gave one.
    Asked(Question, Option<f32>),
    /// Its last node gets the network's logits, but it is no simulation.
    PolicyOnly(Question),
    /// It reached a leaf that was in the batch already. It is no simulation either, but its virtual
    /// losses stay until the batch is done, and send the next ones elsewhere.
    Collided,
}

/// The simulations of one thread that are on their way.
#[derive(Debug, Default)]
pub(super) struct Waiting {
    /// Each one's ending, and where its path lies in `visits`.
    paths: Vec<(Ending, Range<usize>)>,
    visits: Vec<Visit>,
    /// Each one's steps under RAVE. Those beyond the number of paths are spares.
    traces: Vec<Trace>,
    actions: Vec<u32>,
    logits: Vec<f32>,
    /// A hash of the steps to each leaf that has been asked about. Its index would not do, since a
    /// node moves when its parent gets more children.
    asked: Vec<u64>,
    /// A visit that the root policy chose, and whose simulation then collided.
    owed: Option<usize>,
}

impl Waiting {
    fn clear(&mut self) {
        self.paths.clear();
        self.visits.clear();
        self.actions.clear();
        self.logits.clear();
        self.asked.clear();
    }

    pub fn forget(&mut self) {
        self.clear();
        self.owed = None;
    }
}

impl Simulator {
    /// Begins from 1 to `most` simulations, and returns their number. The leaves that need the
    /// network are added to `batch`.
    pub fn gather(
        &mut self,
        walker: &mut dyn Walker,
        shared: &Shared,
        (batch, most): (&mut Batch, usize),
        dice: &mut Dice,
    ) -> usize {
        let (tree, mut begun, mut collisions) = (&shared.tree, 0, 0);
        while begun < most && collisions < most {
            if begun > 0 && shared.root_policy().is_some_and(|policy| policy.awaits_results()) {
                break;
            }
            self.restart(0);
            let is_forced = match self.waiting.owed.take() {
                Some(node) => {
                    self.step_into(tree, node, self.path[0].chooser);
                    true
                }
                None => {
                    !tree.node(self.path[0].node).children().is_empty()
                        && self.follow_root_policy(shared)
                }
            };
            let ending = match walker.descend(self, tree, dice) {
                Some(leaf) => Ending::Known(leaf),
                None if !self.claim_leaf() => Ending::Collided,
                None => {
                    let value = self.techniques.eval.map(|scale| walker.evaluate(scale));
                    Ending::Asked(self.ask(walker, batch), value)
                }
            };
            let has_collided = matches!(ending, Ending::Collided);
            self.wait(ending);
            if has_collided && is_forced {
                self.waiting.owed = Some(self.path[1].node);
                break;
            }
            *(if has_collided { &mut collisions } else { &mut begun }) += 1;
        }
        begun
    }

    /// Asks for the logits of `node`, which stands for the walker's position.
    pub fn ask_for_policy(&mut self, walker: &mut dyn Walker, node: usize, batch: &mut Batch) {
        self.restart(0);
        let question = self.ask(walker, batch);
        self.wait(Ending::PolicyOnly(question));
        if let Some(visit) = self.waiting.visits.last_mut() {
            visit.node = node;
        }
    }

    /// Whether the path's leaf is new to this batch.
    fn claim_leaf(&mut self) -> bool {
        let mix = |hash: u64, visit: &Visit| Dice::new(hash ^ u64::from(visit.step.0)).word();
        let (hash, asked) = (self.path.iter().fold(0, mix), &mut self.waiting.asked);
        (!asked.contains(&hash)).then(|| asked.push(hash)).is_some()
    }

    fn ask(&mut self, walker: &mut dyn Walker, batch: &mut Batch) -> Question {
        let Waiting { actions, logits, .. } = &mut self.waiting;
        let key = self.cache.is_some().then(|| walker.key());
        let answer = match self.cache.as_ref().zip(key).and_then(|(cache, key)| cache.find(key)) {
            Some((found, value)) => {
                let start = logits.len();
                logits.extend_from_slice(found);
                Answer::Recalled { logits: start..logits.len(), value }
            }
            None => {
                let (row, start) = (batch.len(), actions.len());
                walker.observe(batch.add(), actions);
                Answer::Awaited { row, actions: start..actions.len(), key }
            }
        };
        Question { mover: walker.mover(), answer }
    }

    fn wait(&mut self, ending: Ending) {
        let Waiting { paths, visits, traces, .. } = &mut self.waiting;
        if let Some(trace) = &mut self.trace {
            traces.resize_with(traces.len().max(paths.len() + 1), || trace.clone());
            std::mem::swap(trace, &mut traces[paths.len()]);
        }
        paths.push((ending, visits.len()..visits.len() + self.path.len()));
        visits.extend_from_slice(&self.path);
    }

    /// Finishes the simulations that are on their way, with the answers in `batch`.
    pub fn answer(
        &mut self,
        tree: &Tree,
        batch: &Batch,
        dice: &mut Dice,
    ) -> Result<(), InputError> {
        let root = self.path[0];
        let finished = (0..self.waiting.paths.len()).try_for_each(|index| {
            let (ending, path) = self.waiting.paths[index].clone();
            self.path.clear();
            self.path.extend_from_slice(&self.waiting.visits[path]);
            if let Some(trace) = &mut self.trace {
                std::mem::swap(trace, &mut self.waiting.traces[index]);
            }
            self.finish(tree, ending, batch, dice)
        });
        self.path[0] = root;
        self.waiting.clear();
        finished
    }

    fn finish(
        &mut self,
        tree: &Tree,
        ending: Ending,
        batch: &Batch,
        dice: &mut Dice,
    ) -> Result<(), InputError> {
        self.relocate_path(tree);
        match ending {
            Ending::Known(leaf) => self.back_up(tree, leaf, dice),
            Ending::Asked(question, own) => {
                let value = self.store_logits(tree, &question, batch)?;
                let value = own.unwrap_or(value);
                if tree.layout.tries {
                    tree.set(Column::Evaluation, self.last().node, 0.5 + 0.5 * value);
                }
                self.back_up(tree, Leaf::Estimated(question.mover, value), dice);
            }
            Ending::PolicyOnly(question) => _ = self.store_logits(tree, &question, batch)?,
            Ending::Collided => self.path[1..].iter().for_each(|visit| tree.refresh(visit.node)),
        }
        Ok(())
    }

    /// Gives the path's last node its logits, and returns the network's value.
    fn store_logits(
        &mut self,
        tree: &Tree,
        asked: &Question,
        batch: &Batch,
    ) -> Result<f32, InputError> {
        let (node, Waiting { actions: all_actions, logits: all_logits, .. }) =
            (self.last().node, &self.waiting);
        match asked.answer.clone() {
            Answer::Recalled { logits, value } => {
                tree.store_logits(&mut self.room, node, all_logits[logits].iter().copied());
                Ok(value)
            }
            Answer::Awaited { row, actions, key } => {
                let (logits, value) = batch.answer(row)?;
                let logits = all_actions[actions].iter().map(|&action| logits[action as usize]);
                if let Some((cache, key)) = self.cache.as_mut().zip(key) {
                    cache.keep(key, logits.clone(), value);
                }
                tree.store_logits(&mut self.room, node, logits);
                Ok(value)
            }
        }
    }
}
