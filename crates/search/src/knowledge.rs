//! Advice for the playing searches: evaluations, move ordering and rollouts.

use std::sync::Arc;
use std::time::Duration;

use torneio_rules::spec::Options;
use torneio_rules::{Dice, Encoding, Game, GameState, History, InputError, Outcome, Step, Trace};

use crate::facts::NoFacts;
use crate::feature_planes::WithFeatures;
use crate::{Decision, Facts, FeaturePlanes};

/// One of the two searches that use knowledge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// The agent `mcts`.
    Mcts,
    /// The agent `alphabeta`.
    AlphaBeta,
}

/// What a [`Knowledge`] reads its options for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Purpose {
    /// The search that will use it.
    pub family: Family,
    /// Whether the spec says `plain`, under which switches default to off.
    pub plain: bool,
}

/// A network that comes with a game's [`Knowledge`], and plays as `mcts:net=built-in`.
#[derive(Clone, Copy, Debug)]
pub struct BuiltInNetwork {
    /// The bytes of a `.resnet` file, as `python -m torneio.train` writes it.
    pub file: &'static [u8],
    /// The options in which `mcts` differs with it from `mcts` with any other network, as
    /// `key=value,key=value`. They do not apply under `plain`.
    pub defaults: &'static str,
    /// The game's own options that have no effect with a network. With one of them in its spec,
    /// `best` plays without.
    pub replaces: &'static [&'static str],
    /// Whether `best` uses it, in a game whose [strongest](Knowledge::strongest) search is `mcts`.
    pub is_strongest: bool,
}

/// The last step that led to a position, and the one before, as far as they are known.
pub type Recent = [Option<Step>; 2];

/// A step, and a weight above zero in proportion to its chance of being the best.
pub type Weighted = (Step, f32);

/// A game's evaluation, move ordering and rollouts, for `mcts` and `alphabeta`.
///
/// All of it is **advice**. Bad advice makes an agent weaker, but can make it neither play an
/// illegal move nor report a false proof. What a search may take as true is in [`Facts`].
///
/// Knowledge is a value: it holds its parameters and caches, and each of an agent's threads gets a
/// clone. For games to be repeatable, no answer may depend on what a cache happens to hold. Every
/// method has a default, so an implementation gives only what it has:
///
/// ```
/// use torneio_rules::pawns::{Pawns, Position};
/// use torneio_rules::{Game, Size};
/// use torneio_search::{Knowledge, Registry, Ruleset};
///
/// #[derive(Clone)]
/// struct Material;
///
/// impl Knowledge<Pawns> for Material {
///     fn evaluate(&mut self, game: &Pawns, position: &Position) -> i32 {
///         let count = |seat| position.pawns(seat).count_ones() as i32;
///         let mover = game.mover(position);
///         400 * (count(mover) - count(mover.other()))
///     }
/// }
///
/// let pawns = Ruleset::with_knowledge(Pawns::new(Size::new(4, 6))?, Material);
/// let agent = Registry::standard().agent("alphabeta:depth=4", &pawns)?.item.make();
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub trait Knowledge<G: Game>: Clone + Send + Sync + 'static {
    /// The options in which a search's defaults differ in this game, as `key=value,key=value`:
    /// what `torneio tune` prints. They do not apply under `plain`.
    fn defaults(&self, _game: &G, _family: Family) -> &'static str {
        ""
    }

    /// The search that `best` stands for.
    fn strongest(&self, _game: &G) -> Family {
        Family::Mcts
    }

    /// The time for a move from which `best` stands for `alphabeta`, in a game where `mcts` is the
    /// [strongest](Knowledge::strongest) only with less.
    fn alphabeta_from(&self, _game: &G) -> Option<Duration> {
        None
    }

    /// Reads this knowledge's own options from an `alphabeta` or `mcts` spec.
    fn read_options(
        &mut self,
        _game: &G,
        _options: &mut Options,
        _purpose: Purpose,
    ) -> Result<(), InputError> {
        Ok(())
    }

    /// How an unfinished position stands for its mover, also in the middle of a move. About 1000
    /// is a clear advantage, and the search clamps the value to ±20,000.
    ///
    /// The default is the mover's lead in a game that keeps a score, and otherwise zero.
    #[inline]
    fn evaluate(&mut self, game: &G, position: &G::Position) -> i32 {
        let mover = game.mover(position);
        game.score(position)
            .map_or(0, |score| 100 * (score[mover] as i32 - score[mover.other()] as i32))
    }

    /// How early to try a step. Steps above zero go before those that the search has learned to
    /// like, and are the ones that `quiescence` follows. Steps below zero go after all others.
    #[inline]
    fn priority(&self, _game: &G, _position: &G::Position, _step: Step) -> i8 {
        0
    }

    /// Calls `visit` with every legal step and its priority. This is what the searches call, so a
    /// game that can find all priorities faster than one by one overrides it.
    #[inline]
    fn priorities(&self, game: &G, position: &G::Position, mut visit: impl FnMut(Step, i8)) {
        game.steps(position, |step| visit(step, self.priority(game, position, step)));
    }

    /// The same for the steps whose priority is above zero, which `quiescence` follows.
    #[inline]
    fn urgent_steps(&self, game: &G, position: &G::Position, mut visit: impl FnMut(Step, i8)) {
        self.priorities(game, position, |step, priority| {
            if priority > 0 {
                visit(step, priority);
            }
        });
    }

    /// Adds to `steps` those worth trying, with their weights, for the switch `priors`. The
    /// searches add any [needed](Facts::sufficient_steps) step that it leaves out, with the least
    /// weight.
    ///
    /// The default weighs every step by its [priority](Knowledge::priority).
    #[inline]
    fn policy(&mut self, game: &G, position: &G::Position, _: Recent, steps: &mut Vec<Weighted>) {
        self.priorities(game, position, |step, priority| {
            steps.push((step, if priority < 0 { 0.1 } else { 1.0 + 20.0 * f32::from(priority) }));
        });
    }

    /// The same for the root of `mcts`, where a slower policy can pay. It may be asked for one
    /// position several times.
    #[inline]
    fn root_policy(
        &mut self,
        game: &G,
        position: &G::Position,
        recent: Recent,
        steps: &mut Vec<Weighted>,
    ) {
        self.policy(game, position, recent, steps);
    }

    /// Plays to the end for `mcts`, as [`Game::rollout`] does but better. `last` led here.
    #[inline]
    fn rollout(
        &mut self,
        game: &G,
        position: G::Position,
        _last: Option<Step>,
        history: &mut History,
        dice: &mut Dice,
        trace: Option<&mut Trace>,
    ) -> Outcome {
        game.rollout(position, history, dice, trace)
    }

    /// A move to play whatever the search prefers, such as one from an opening book. The agent
    /// still searches, and plays its own move instead if it proves that this wins or draws.
    ///
    /// Only the decision's move, line and value are used. A move that is proven to be best belongs
    /// in [`Facts::best_move`].
    fn decide(&mut self, _state: &GameState<G>) -> Option<Decision> {
        None
    }

    /// About the most moves, counting both players', that the game can still last. It paces a
    /// clock, and tells when the switch `exact` begins to try the solver.
    fn moves_left(&self, _game: &G, _position: &G::Position) -> Option<u32> {
        None
    }

    /// Planes for networks to read beside the game's own. `selfplay --features` writes them, and
    /// `mcts:net=` gives them to a network that takes that many planes.
    fn feature_planes(&self, _game: &G) -> Option<Arc<dyn FeaturePlanes<G::Position>>> {
        None
    }

    /// The game's own network, if it has one for this size and these rules.
    fn network(&self, _game: &G) -> Option<BuiltInNetwork> {
        None
    }

    /// What is certain in this game. A type that also implements [`Facts`] returns `self`.
    #[inline]
    fn facts(&mut self) -> &mut impl Facts<G> {
        // A box of an empty type allocates nothing, so nothing is leaked.
        Box::leak(Box::new(NoFacts))
    }
}

/// The defaults of [`Knowledge`] and of [`Theory`](crate::solve::Theory), for a game that has none
/// of its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct RulesOnly;

impl<G: Game> Knowledge<G> for RulesOnly {
    #[inline]
    fn facts(&mut self) -> &mut impl Facts<G> {
        self
    }
}

impl<G: Game> Facts<G> for RulesOnly {
    #[inline]
    fn vouches_for_step_lists(&self) -> bool {
        true
    }
}

/// The evaluation that [`squash`] takes to 0.71.
pub(crate) const EVALUATION_SCALE: f32 = 800.0;

/// Evaluations are kept within this, so that larger scores can stand for won games.
pub(crate) const MAX_EVALUATION: i32 = 20_000;

/// Maps a number to -1..1, keeping its order. Its tails are long, so a search that is far ahead
/// still tells better from worse; and it is exactly rounded, so every processor agrees.
#[inline]
pub(crate) fn squash(scaled: f32) -> f32 {
    scaled / (scaled * scaled + 1.0).sqrt()
}

/// What a step leads to, for the player who takes it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepValue {
    /// The evaluation. A won or lost game lies just outside the range of evaluations.
    pub score: i32,
    /// The outcome, if the step ends the game.
    pub end: Option<Outcome>,
}

/// Plays `step` on a copy of `position`, and evaluates the result: a look-ahead of one ply.
#[inline]
pub(crate) fn evaluate_step<G: Game>(
    game: &G,
    knowledge: &mut impl Knowledge<G>,
    position: &G::Position,
    step: Step,
    history: &mut History,
) -> StepValue {
    let (mover, mut next) = (game.mover(position), *position);
    game.play(&mut next, step, history);
    let end = game.outcome(&next);
    let score = match end {
        Some(outcome) => outcome.sign(mover) * (MAX_EVALUATION + 1),
        None => {
            let score = knowledge.evaluate(game, &next).clamp(-MAX_EVALUATION, MAX_EVALUATION);
            if game.mover(&next) == mover { score } else { -score }
        }
    };
    StepValue { score, end }
}

/// The game's encoding. With `features` it has the knowledge's feature planes too, if there are any.
pub(crate) fn encoding<G: Game>(
    game: &G,
    knowledge: &impl Knowledge<G>,
    features: bool,
) -> Arc<dyn Encoding<G::Position>> {
    match features.then(|| knowledge.feature_planes(game)).flatten() {
        Some(features) => Arc::new(WithFeatures::new(game.encoding(), features)),
        None => game.encoding().into(),
    }
}

/// The last two steps of a game.
pub(crate) fn recent_steps<G: Game>(state: &GameState<G>) -> Recent {
    let moves = torneio_rules::State::moves(state).iter().rev();
    let mut steps = moves.flat_map(|played| played.steps().iter().rev().copied());
    [steps.next(), steps.next()]
}
