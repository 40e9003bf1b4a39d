//! One simulation: select a path, expand its last node, get a value for it, and back that up.
//!
//! A [`Simulator`] is one thread's working memory, and knows nothing of the game. Whatever needs
//! positions is done by its [`Walker`], which is the only part that is compiled for each game.

mod back_up;
mod batch;
mod cache;
mod children;
mod enter;
mod plain;
mod trunk;
mod walker;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use torneio_rules::{Dice, Outcome, Seat, Step, Trace};

use super::config::Config;
use super::parts::{Backup, RootPolicy, Selection};
use super::puct::Puct;
use super::techniques::{Rule, Techniques};
use super::tree::{Node, Proof, ROOT, Room, Tree};
use super::ucb::Ucb;
use super::view::{View, mean_for_mover};
use batch::Waiting;
use cache::Cache;
use children::Scratch;
use trunk::Trunk;
pub(super) use walker::{Walk, Walker};

/// What the threads of a search have in common.
pub(super) struct Shared {
    pub tree: Tree,
    /// It has a state of its own, so threads take turns to ask it.
    pub root_policy: Option<Mutex<Box<dyn RootPolicy>>>,
}

impl Shared {
    pub fn root_policy(&self) -> Option<MutexGuard<'_, Box<dyn RootPolicy>>> {
        self.root_policy
            .as_ref()
            .map(|policy| policy.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// A node on the way down, and who chose it. The root counts as chosen by its own mover.
#[derive(Clone, Copy, Debug)]
struct Visit {
    node: usize,
    step: Step,
    chooser: Seat,
}

/// How a simulation ended.
#[derive(Clone, Copy, Debug)]
pub(super) enum Leaf {
    /// The outcome under best play, which the tree has yet to record as a proof.
    Certain(Outcome),
    /// The outcome of a rollout, or of a proof that the tree has already.
    Played(Outcome),
    /// A value from -1 to 1, for a seat.
    Estimated(Seat, f32),
}

impl Leaf {
    #[inline]
    fn value_for(self, seat: Seat) -> f32 {
        match self {
            Leaf::Certain(outcome) | Leaf::Played(outcome) => outcome.sign(seat) as f32,
            Leaf::Estimated(owner, value) => seen_by(seat, owner, value),
        }
    }
}

/// A value from -1 to 1 for `owner`, as `seat` sees it.
#[inline]
fn seen_by(seat: Seat, owner: Seat, value: f32) -> f32 {
    if seat == owner { value } else { -value }
}

enum Selector {
    Ucb(Ucb),
    Puct(Puct),
    Other(Arc<dyn Selection>),
}

pub(super) struct Simulator {
    techniques: Techniques,
    selector: Selector,
    backup: Option<Arc<dyn Backup>>,
    /// The weight of a virtual loss, if other simulations can be on their way beside this one.
    virtual_loss: Option<f32>,
    room: Room,
    path: Vec<Visit>,
    /// The steps of the current simulation, under RAVE.
    trace: Option<Trace>,
    trunk: Trunk,
    waiting: Waiting,
    cache: Option<Cache>,
    scratch: Scratch,
    view: View,
}

impl Simulator {
    pub fn new(config: &Config, step_limit: usize) -> Simulator {
        let Config { techniques, parts, timing, batch, .. } = config;
        let is_alone = timing.threads == 1 && *batch == 1;
        let selector = match (&parts.selection, techniques.rule) {
            (Some(rule), _) => Selector::Other(rule.clone()),
            (None, Rule::Puct) if techniques.rave.is_some() => {
                Selector::Other(Arc::new(techniques.puct()))
            }
            (None, Rule::Puct) => Selector::Puct(techniques.puct()),
            (None, _) => Selector::Ucb(techniques.ucb(is_alone)),
        };
        Simulator {
            techniques: *techniques,
            selector,
            backup: parts.backup.clone(),
            virtual_loss: (!is_alone).then_some(techniques.virtual_loss),
            room: Room::default(),
            path: Vec::new(),
            trace: techniques.rave.map(|_| Trace::new(step_limit)),
            trunk: Trunk::new(timing.threads, parts.root_policy.is_none()),
            waiting: Waiting::default(),
            cache: config.cache_memory().map(|all| Cache::new(all / timing.threads as u64)),
            scratch: Scratch::default(),
            view: View::new(),
        }
    }

    /// Forgets the network's answers, whose rounding may have depended on their batches.
    pub fn new_game(&mut self) {
        self.cache.iter_mut().for_each(Cache::clear);
    }

    /// Begins the search of a move by `mover`.
    pub fn begin(&mut self, mover: Seat, room: Room) {
        self.room = room;
        self.waiting.forget();
        self.cache.iter_mut().for_each(Cache::age);
        self.path.clear();
        self.path.push(Visit { node: ROOT, step: Step(0), chooser: mover });
    }

    /// Runs one simulation that needs no network.
    #[inline]
    pub fn simulate(&mut self, walker: &mut dyn Walker, shared: &Shared, mut dice: Dice) {
        let tree = &shared.tree;
        self.restart(self.trunk.len());
        if shared.root_policy.is_some() {
            self.follow_root_policy(shared);
        }
        let leaf =
            walker.descend(self, tree, &mut dice).expect("only a network leaves a leaf open");
        match tree.layout.is_shared {
            true => self.back_up_to_trunk(tree, leaf, &mut dice),
            false => self.back_up(tree, leaf, &mut dice),
        }
    }

    /// Begins a simulation with the first `kept` nodes of the last one's path, or else the root.
    #[inline]
    fn restart(&mut self, kept: usize) {
        self.path.truncate(kept.max(1));
        if let Some(trace) = &mut self.trace {
            trace.clear();
        }
    }

    /// Takes the first step of a simulation, if there is a root policy that wants to choose it.
    fn follow_root_policy(&mut self, shared: &Shared) -> bool {
        let (tree, Some(mut policy)) = (&shared.tree, shared.root_policy()) else { return false };
        self.view.look(tree, (ROOT, true), tree.node(ROOT).children(), |_| true);
        let chosen = policy.select(&self.view.parent, &self.view.children);
        chosen.map(|it| self.step_into(tree, self.view.node(it), self.path[0].chooser)).is_some()
    }

    /// The child to descend to from the end of the path, where `mover` is to move.
    #[inline(always)]
    fn select(&mut self, tree: &Tree, parent: &Node, mover: Seat, dice: &mut Dice) -> usize {
        match &self.selector {
            Selector::Ucb(ucb) => ucb.select(tree, parent.children(), parent.visits),
            _ => self.select_by_any_rule(tree, parent, mover, dice),
        }
    }

    /// It is kept out of line, so that `uct` pays nothing for the other rules.
    #[inline(never)]
    fn select_by_any_rule(
        &mut self,
        tree: &Tree,
        parent: &Node,
        mover: Seat,
        dice: &mut Dice,
    ) -> usize {
        let (Visit { node, chooser, .. }, children) = (self.last(), parent.children());
        let rule = match &self.selector {
            Selector::Ucb(ucb) => return ucb.select(tree, children, parent.visits),
            Selector::Puct(puct) => {
                let mean = mean_for_mover(tree, node, chooser == mover);
                return puct.select_quickly(tree, children, mean);
            }
            Selector::Other(rule) => rule,
        };
        let (view, first) = (&mut self.view, children.start);
        view.look(tree, (node, chooser == mover), children, |it| it.proof != Some(Proof::Loss));
        if let Some(visits) = self.techniques.rave {
            view.mix_rave(tree, 1.0 / visits as f32);
        }
        match view.children.is_empty() {
            true => first,
            false => view.node(rule.select(&view.parent, &view.children, dice)),
        }
    }

    /// Adds a child of the last node to the path, and returns its step.
    #[inline(always)]
    fn step_into(&mut self, tree: &Tree, node: usize, chooser: Seat) -> Step {
        if let Some(weight) = self.virtual_loss {
            tree.add_virtual_loss(node, weight);
        }
        let step = tree.node(node).step();
        self.path.push(Visit { node, step, chooser });
        step
    }

    #[inline]
    fn last(&self) -> Visit {
        self.path[self.path.len() - 1]
    }
}
