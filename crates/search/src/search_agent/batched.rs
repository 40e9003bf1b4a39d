//! MCTS that its caller drives, so that one network call can serve many games.

use std::sync::atomic::AtomicBool;

use torneio_rules::{InputError, Shape, State};

use super::SearchAgent;
use super::foresight::{Foreknown, Outlook};
use crate::mcts::{Batch, Budget, Mcts};
use crate::tree_search::limits::Deadline;
use crate::{Agent, Decision, Fault, Random, Resumable, Turn};

/// The agent `mcts` with a network, turned inside out: it hands its leaves to the caller, and waits
/// for their evaluations. It plays the same games as the agent does with the same
/// [evaluator](crate::mcts::Evaluator).
///
/// ```
/// use torneio_search::mcts::{Batch, Parts};
/// use torneio_search::{BatchedSearch, Random, Registry};
///
/// let hex = Registry::standard().game("hex:size=5", None)?.item;
/// let mut searches = Vec::new();
/// for opening in ["a1", "c3", "e2"] {
///     let (mut state, mut search) =
///         (hex.start(), BatchedSearch::new(&hex, "mcts:playouts=64,batch=4", &Parts::default())?);
///     state.play_text(opening)?;
///     search.begin(&*state, &mut Random::seeded(1));
///     searches.push(search);
/// }
///
/// let mut batch = Batch::new(searches[0].shape());
/// loop {
///     batch.clear();
///     searches.iter_mut().for_each(|search| search.select(&mut batch));
///     if batch.is_empty() {
///         break;
///     }
///     // A network would read the planes here.
///     let (_planes, logits, values) = batch.arrays();
///     logits.fill(0.0);
///     values.fill(0.0);
///     searches.iter_mut().try_for_each(|search| search.back_up(&batch))?;
/// }
/// assert_eq!(searches[0].decision(0).unwrap().nodes, 64);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub struct BatchedSearch {
    agent: SearchAgent<Mcts>,
    stage: Stage,
}

enum Stage {
    Idle,
    /// The game's facts or its solver knew the move.
    Decided(Decision),
    Searching(Box<Progress>),
    /// The network gave a bad answer in the search of this state.
    Failed(Box<dyn State>),
}

struct Progress {
    state: Box<dyn State>,
    known: Foreknown,
    deadline: Deadline<'static>,
    /// It is made once the root has been evaluated.
    budget: Option<Budget<'static>>,
    is_spent: bool,
    /// Whether it has positions in a batch that it has not backed up.
    is_waiting: bool,
    is_finished: bool,
}

static NEVER: AtomicBool = AtomicBool::new(false);

impl BatchedSearch {
    pub(crate) fn of(agent: SearchAgent<Mcts>) -> BatchedSearch {
        BatchedSearch { agent, stage: Stage::Idle }
    }

    /// The shape of the positions in its batches.
    pub fn shape(&self) -> Shape {
        self.agent.search.shape()
    }

    /// Forgets its tree, so that a game never depends on those before.
    pub fn new_game(&mut self) {
        self.agent.new_game();
        self.stage = Stage::Idle;
    }

    /// Begins the search of a move, in place of any that is unfinished. A game that is over has
    /// nothing to search, and gets no decision.
    pub fn begin(&mut self, state: &dyn State, random: &mut Random) {
        self.begin_for(state, random, 1);
    }

    fn begin_for(&mut self, state: &dyn State, random: &mut Random, top: usize) {
        if state.outcome().is_some() {
            self.stage = Stage::Idle;
            return;
        }
        self.stage = match self.agent.foresight.look(state, top, None, &NEVER) {
            Outlook::Decided(decision) => Stage::Decided(decision),
            Outlook::Open(deadline, known) => {
                self.agent.search.begin(state, Mcts::fork(random));
                let (state, (budget, is_spent, is_waiting, is_finished)) =
                    (state.fork(), Default::default());
                let progress =
                    Progress { state, known, deadline, budget, is_spent, is_waiting, is_finished };
                Stage::Searching(Box::new(progress))
            }
        };
    }

    /// Adds the next leaves to `batch`, up to the option `batch` of them. It adds none only if the
    /// search is finished.
    ///
    /// # Panics
    /// If its last leaves have not been backed up, or if `batch` has another shape.
    pub fn select(&mut self, batch: &mut Batch) {
        assert_eq!(batch.shape(), self.shape(), "the batch is for another game");
        let (search, Stage::Searching(progress)) = (&mut self.agent.search, &mut self.stage) else {
            return;
        };
        assert!(!progress.is_waiting, "`back_up` must come between two calls of `select`");
        let before = batch.len();
        while !progress.is_finished {
            if !search.ask_about_root(batch) {
                let new = || search.budget(0, (progress.deadline, &NEVER));
                let budget = progress.budget.get_or_insert_with(new);
                progress.is_spent = progress.is_spent || !search.ask_about_leaves(budget, batch);
                progress.is_finished = progress.is_spent && !search.ask_about_rest_of_move(batch);
            }
            progress.is_waiting = batch.len() > before;
            if progress.is_waiting {
                return;
            } else if !progress.is_finished {
                search.answer(batch).expect("leaves that needed no network have no bad answer");
            }
        }
    }

    /// Backs up the evaluations of the leaves that it last added to `batch`. An answer that is not a
    /// number or is out of range is an error, and ends the search without a decision.
    pub fn back_up(&mut self, batch: &Batch) -> Result<(), InputError> {
        let (search, Stage::Searching(progress)) = (&mut self.agent.search, &mut self.stage) else {
            return Ok(());
        };
        if std::mem::take(&mut progress.is_waiting)
            && let Err(error) = search.answer(batch)
        {
            let error = search.place(error, &*progress.state);
            self.stage = Stage::Failed(progress.state.fork());
            return Err(error);
        }
        Ok(())
    }

    /// Takes the decision of a search that is finished, with its visits, its policy and its `top` best
    /// moves. A search is finished once [`BatchedSearch::select`] has added nothing.
    pub fn decision(&mut self, top: usize) -> Option<Decision> {
        match std::mem::replace(&mut self.stage, Stage::Idle) {
            Stage::Decided(decision) => Some(decision),
            Stage::Searching(progress) if progress.is_finished => {
                let simulations = progress.budget.as_ref().map_or(0, |budget| budget.done);
                let found = self.agent.search.decide(&*progress.state, simulations, (true, top));
                Some(progress.known.complete(found))
            }
            unfinished => {
                self.stage = unfinished;
                None
            }
        }
    }
}

/// The agent `mcts` with a network.
pub(super) struct Gathered {
    search: BatchedSearch,
    /// How many of the best moves are wanted from the search that is under way.
    top: usize,
}

impl Gathered {
    pub fn of(agent: SearchAgent<Mcts>) -> Gathered {
        Gathered { search: BatchedSearch::of(agent), top: 0 }
    }
}

impl Agent for Gathered {
    fn new_game(&mut self) {
        self.search.new_game();
    }

    fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision {
        self.search.agent.choose(state, turn)
    }

    fn resumable(&mut self) -> Option<&mut dyn Resumable> {
        Some(self)
    }

    fn memory(&self) -> u64 {
        self.search.agent.memory()
    }
}

impl Resumable for Gathered {
    fn begin(&mut self, state: &dyn State, random: &mut Random, top: usize) {
        self.top = top;
        self.search.begin_for(state, random, top);
    }

    fn resume(&mut self, answered: &Batch, next: &mut Batch) -> Option<Decision> {
        let search = &mut self.search;
        if let (Err(error), Stage::Failed(state)) = (search.back_up(answered), &search.stage) {
            return Some(Decision::forfeit(&**state, Fault::fatal(error.to_string())));
        }
        search.select(next);
        search.decision(self.top)
    }
}
