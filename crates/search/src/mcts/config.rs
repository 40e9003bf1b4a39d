//! The options of `uct` and `mcts`.

use torneio_rules::spec::{Bytes, Options};
use torneio_rules::{Game, InputError, moves};

use crate::knowledge::EVALUATION_SCALE;
use crate::tree_search::limits::{self, BYTES_PER_NODE, Timing};
use crate::{Footprint, Growth};

/// Where `mcts` differs from `uct` in a game that has no defaults of its own.
pub(crate) const DEFAULTS: &str = "c=0.7";

/// The most simulations for a move. A win adds 2 to a reward, which must fit in 31 bits.
pub(super) const MOST_VISITS: u64 = 1_000_000_000;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Config {
    pub timing: Timing,
    /// The budget of simulations, if the spec has one.
    pub playouts: Option<u64>,
    /// The bytes of all the trees together.
    pub(super) memory: u64,
    pub(super) temperature: f64,
    /// The moves of a game after which the temperature is 0.
    pub(super) temperature_moves: Option<u64>,
    pub(super) techniques: Techniques,
}

/// The switches that shape a simulation. One that has a parameter is `None` when it is off.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Techniques {
    pub exploration: f32,
    pub expand_visits: u32,
    pub reuse: bool,
    pub solver: bool,
    /// The visits at which a move's own results weigh as much as its RAVE results.
    pub rave: Option<u32>,
    /// The weight of a step's prior probability in selection.
    pub priors: Option<f32>,
    /// The scale of evaluations, if they replace rollouts.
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

impl Config {
    /// Reads the options that `uct` has: a budget, and the weight of exploration.
    pub fn read_uct(options: &mut Options) -> Result<Config, InputError> {
        limits::refuse_foreign(options, "depth", "playouts, nodes, time and clock")?;
        let budgeted = Timing::is_given(options) || options.is_given("nodes");
        let playouts = options.optional_number(
            "playouts",
            (!budgeted).then_some(10_000),
            1..=MOST_VISITS,
            "Budget: simulations for a move",
        )?;
        let nodes =
            options.optional_number("nodes", None, 1..=MOST_VISITS, "Budget: same as playouts")?;
        let timing = Timing::read(options)?;
        let Bytes(memory) = options.number(
            "memory",
            Bytes(512 << 20),
            Bytes(1000)..=Bytes(64 << 30),
            "The tree stops growing at this size, and the search goes on",
        )?;
        let exploration = real(options, "c", 1.414, 100.0, "Weight of exploration")?;
        let temperature = options.number(
            "temperature",
            0.0,
            0.0..=100.0,
            "Above 0, draw the move by its visits to the power 1/temperature",
        )?;
        let temperature_moves = options.optional_number(
            "temperature_moves",
            None,
            1..=1_000_000,
            "Use the temperature only for this many moves from the game's start",
        )?;
        if temperature_moves.is_some() && !options.is_given("temperature") {
            return Err(InputError::new("option `temperature_moves` needs a `temperature`"));
        }
        Ok(Config {
            playouts: playouts.into_iter().chain(nodes).min(),
            timing,
            memory,
            temperature,
            temperature_moves,
            techniques: Techniques { exploration, expand_visits: 1, ..Techniques::default() },
        })
    }

    /// Reads the options of `mcts`. Under `plain` every default is that of `uct`.
    pub fn read(options: &mut Options, plain: bool) -> Result<Config, InputError> {
        let config = Config::read_uct(options)?;
        Ok(Config { techniques: config.techniques.read(options, plain)?, ..config })
    }

    /// The budget in a solver's nodes, each of which costs about an eighth of a simulation.
    pub fn solver_work(&self) -> Option<u64> {
        self.playouts.filter(|&playouts| playouts < MOST_VISITS).map(|playouts| 8 * playouts)
    }

    /// The memory of the trees.
    pub fn footprint<G: Game>(&self, game: &G, growth: Growth) -> Footprint {
        /// The bytes of a node with all its statistics.
        const NODE: u64 = 48;
        /// The most steps in a position of the built-in games.
        const WIDEST: u64 = 400;
        let Techniques { rave, priors, eval, lookahead, expand_visits, reuse, .. } =
            self.techniques;
        let mut per_playout = BYTES_PER_NODE;
        // With these techniques, an expansion may add a child for every step at once.
        if rave.is_some() || priors.is_some() || eval.is_some() || lookahead {
            let width = moves::perft(game, &game.start(), &mut Default::default(), 1).min(WIDEST);
            per_playout = per_playout.max(NODE * width / u64::from(expand_visits));
        }
        let one_move = self.timing.allocation(self.playouts, per_playout, growth);
        let tree = one_move.unwrap_or(self.memory).saturating_mul(if reuse { 2 } else { 1 });
        // The arrays double as they grow, so up to half of them is never touched.
        Footprint { used: tree.min(self.memory), mapped: tree.saturating_mul(2).min(self.memory) }
    }
}

impl Techniques {
    fn read(mut self, options: &mut Options, plain: bool) -> Result<Techniques, InputError> {
        let help = "Visits that a node needs before it gets children";
        self.expand_visits = options.number("expand_visits", 1, 1..=1000, help)?;
        self.reuse = options.value("reuse", !plain, "Keep the tree from move to move")?;
        self.solver = options.value("solver", !plain, "Back up proven wins, losses and draws")?;

        let is_on = options.value("rave", false, "Share results between move orders")?;
        let help = "Visits at which a move's own results weigh as much as RAVE's";
        self.rave = is_on.then_some(options.number("rave_visits", 1000, 1..=1_000_000, help)?);

        let is_on =
            options.value("priors", false, "Let the game's policy choose and favour moves")?;
        self.priors = is_on.then_some(real(options, "bias", 1.0, 100.0, "Weight of `priors`")?);

        let is_on = options.value("eval", false, "Evaluate a leaf in place of a rollout")?;
        let (scale, help) = (EVALUATION_SCALE.into(), "The evaluation that counts as 85%");
        let scale: f64 = options.number("eval_scale", scale, 10.0..=20_000.0, help)?;
        self.eval = is_on.then_some(scale as f32);
        let help = "Evaluate every child of a new node, and try the best first";
        self.lookahead = options.value("lookahead", false, help)?;
        let is_on = options.value("minimax", false, "Under `eval`, also back up minimax values")?;
        let weight = real(options, "minimax_weight", 0.3, 1.0, "Their weight against the mean")?;
        self.minimax = (is_on && self.eval.is_some()).then_some(weight);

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
        let widening = self.widening.filter(|_| !self.evaluates_children() && self.rave.is_none());
        widening.map_or(usize::MAX, |widening| widening.width as usize)
    }

    /// Whether a node's children are put in order by knowledge, and not at random.
    pub fn ranks(&self) -> bool {
        self.priors.is_some() || self.lookahead || self.widening.is_some()
    }
}

fn real(
    options: &mut Options,
    name: &'static str,
    default: f64,
    most: f64,
    help: &'static str,
) -> Result<f32, InputError> {
    Ok(options.number(name, default, 0.0..=most, help)? as f32)
}
