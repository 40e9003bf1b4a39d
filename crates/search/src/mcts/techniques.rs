//! The options that shape a simulation.

use torneio_rules::InputError;
use torneio_rules::spec::Options;

use super::puct::Puct;
use super::ucb::Ucb;
use crate::knowledge::EVALUATION_SCALE;

/// The option `select`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Rule {
    #[default]
    Ucb,
    Puct,
    /// Gumbel search's rule, or a program's own.
    Other,
}

/// The switches of a simulation. One that has a parameter is `None` when it is off.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Techniques {
    pub rule: Rule,
    pub exploration: f32,
    pub first_play_reduction: f32,
    pub exploration_growth: f32,
    pub virtual_loss: f32,
    /// Whether a network evaluates the leaves.
    pub network: bool,
    /// Whether a node gets more children only when all that it has have been tried. That changes
    /// nothing under a rule that first tries children in the order of their priors.
    pub adds_children_lazily: bool,
    /// Whether something other than UCB looks at the children. It may read their priors, which are
    /// equal if there is no policy.
    pub shows_children: bool,
    pub expand_visits: u32,
    pub reuse: bool,
    pub solver: bool,
    /// The visits at which a move's own results weigh as much as its RAVE results.
    pub rave: Option<u32>,
    /// Whether priors come from the game's policy.
    pub priors: bool,
    /// The weight of a step's prior in UCB.
    pub bias: f32,
    /// The scale of the game's evaluations, if they are the leaves' values.
    pub eval: Option<f32>,
    pub lookahead: bool,
    /// The weight of the minimax value against the mean.
    pub minimax: Option<f32>,
    pub widening: Option<Widening>,
    /// The visits at which a node is analysed.
    pub analysis: Option<u32>,
}

/// Progressive widening. A node starts with `width` children, and when it has n children their
/// number doubles at `visits` × n² visits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Widening {
    pub width: u32,
    pub visits: f32,
}

impl Techniques {
    /// Those of `uct`.
    pub fn plain(exploration: f32) -> Techniques {
        Techniques { exploration, expand_visits: 1, virtual_loss: 1.0, ..Techniques::default() }
    }

    /// Reads the switches of `mcts`. Under `plain` they all default to off.
    pub fn read(mut self, options: &mut Options, plain: bool) -> Result<Techniques, InputError> {
        let help = "How much worse than its parent PUCT takes an unvisited move to be";
        self.first_play_reduction = real(options, "fpu", 0.1, 1000.0, help)?;
        let help = "How much `c` grows under PUCT with the logarithm of a node's visits";
        self.exploration_growth = real(options, "c_growth", 0.0, 100.0, help)?;

        let help = "Under `batch` or `threads`, how far an unfinished visit counts as a loss";
        self.virtual_loss = options.number("virtual_loss", 1.0f64, 0.01..=1.0, help)? as f32;
        let help = "Visits that a node needs before it gets children";
        let visits = options.number("expand_visits", 1, 1..=1000, help)?;
        // A network would only give the same answer again.
        self.expand_visits = if self.network { 0 } else { visits };
        self.reuse = options.value("reuse", !plain, "Keep the tree from move to move")?;
        self.solver = options.value("solver", !plain, "Back up proven wins, losses and draws")?;

        let is_on = options.value("rave", false, "Share results between move orders")?;
        let help = "Visits at which a move's own results weigh as much as RAVE's";
        self.rave = is_on.then_some(options.number("rave_visits", 1000, 1..=1_000_000, help)?);

        let help = "Let the game's policy choose and favour moves";
        self.priors = options.value("priors", false, help)?;
        self.bias = real(options, "bias", 1.0, 100.0, "Weight of priors under `select=ucb`")?;

        let is_on = options.value("eval", false, "Evaluate a leaf in place of a rollout")?;
        let (scale, help) = (EVALUATION_SCALE.into(), "The evaluation that counts as 85%");
        let scale: f64 = options.number("eval_scale", scale, 10.0..=20_000.0, help)?;
        self.eval = is_on.then_some(scale as f32);
        let help = "Evaluate every child of a new node, and try the best first";
        self.lookahead = options.value("lookahead", false, help)?;
        let help = "Under `eval` or `net`, also back up minimax values";
        let is_on = options.value("minimax", false, help)?;
        let weight = real(options, "minimax_weight", 0.3, 1.0, "Their weight against the mean")?;
        self.minimax = (is_on && self.has_estimates()).then_some(weight);

        let is_on = options.value("widening", false, "Give a node more children as visits grow")?;
        let width = options.number("width", 4, 1..=1000, "The children that a node starts with")?;
        let help = "A node's n children double at this times n² visits";
        let visits = real(options, "widen_visits", 1.0, 1000.0, help)?;
        self.widening = is_on.then_some(Widening { width, visits });

        let is_on = options.value("analysis", false, "Prune and prove by the game's analysis")?;
        let help = "Visits at which a node is analysed";
        let visits = options.number("analysis_visits", 500, 1..=1_000_000, help)?;
        self.analysis = is_on.then_some(visits);
        Ok(self)
    }

    /// Whether a leaf's value is a real number, and not the outcome of a rollout.
    pub fn has_estimates(&self) -> bool {
        self.eval.is_some() || self.network
    }

    /// Whether some steps are likelier than others.
    pub fn has_policy(&self) -> bool {
        self.priors || self.network
    }

    /// Whether expanding a node evaluates all its children. The node is then worth the best of
    /// their evaluations, and the search has no randomness.
    pub fn evaluates_children(&self) -> bool {
        self.eval.is_some() && self.lookahead
    }

    /// The number of children that the root starts with. Normally that is all of them. But where
    /// each child must be simulated once before any is visited again, the root widens like any
    /// other node: a small budget that was spread over every move would choose among them by
    /// chance.
    pub fn root_width(&self) -> usize {
        let widening = self.widening.filter(|_| self.tries_all_first());
        widening.map_or(usize::MAX, |widening| widening.width as usize)
    }

    fn tries_all_first(&self) -> bool {
        self.rule == Rule::Ucb && self.rave.is_none() && !self.evaluates_children()
    }

    /// Whether a node's children are put in order by knowledge, and not at random.
    pub fn ranks(&self) -> bool {
        self.has_policy() || self.lookahead || self.widening.is_some() || self.shows_children
    }

    /// `is_alone` says that one simulation ends before the next begins.
    pub fn ucb(&self, is_alone: bool) -> Ucb {
        let is_in_order = is_alone && self.tries_all_first();
        Ucb {
            exploration: self.exploration,
            rave_decay: self.rave.map(|visits| 1.0 / visits as f32),
            bias: self.has_policy().then_some(self.bias),
            visits_before_children: is_in_order.then_some(self.expand_visits.max(1)),
        }
    }

    pub fn puct(&self) -> Puct {
        let Techniques { exploration, exploration_growth, first_play_reduction, .. } = *self;
        Puct { exploration, exploration_growth, first_play_reduction }
    }
}

/// Reads an option that is a real number from 0 to `most`.
pub(super) fn real(
    options: &mut Options,
    name: &'static str,
    default: f64,
    most: f64,
    help: &'static str,
) -> Result<f32, InputError> {
    Ok(options.number(name, default, 0.0..=most, help)? as f32)
}
