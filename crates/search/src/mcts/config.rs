//! The options of `uct` and `mcts`.

use torneio_rules::InputError;
use torneio_rules::spec::{Bytes, Options};

use crate::budget::{self, Timing};

/// The defaults of `mcts` that depend on the game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// The weight of exploration in UCB1.
    pub exploration: f64,
    /// Whether RAVE helps.
    pub rave: bool,
    /// The visits at which a move's own results weigh as much as its RAVE results.
    pub rave_visits: u32,
    /// The visits that a node needs before it gets children.
    pub expand_visits: u32,
}

impl Tuning {
    /// The settings of `uct`, which never change.
    const UCT: Tuning =
        Tuning { exploration: 1.414, rave: false, rave_visits: 1000, expand_visits: 1 };
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning { exploration: 0.7, ..Tuning::UCT }
    }
}

/// Rewards are counted in halves, in 31 bits.
pub(super) const MOST_VISITS: u64 = 1_000_000_000;

#[derive(Clone, Debug)]
pub(super) struct Config {
    pub playouts: u64,
    pub timing: Timing,
    pub memory: u64,
    pub tuning: Tuning,
    pub reuse: bool,
    pub solver: bool,
    pub temperature: f64,
    /// The moves of a game after which the temperature is 0.
    pub temperature_moves: Option<u64>,
}

impl Config {
    /// Reads the options that `uct` has: a budget, and the weight of exploration.
    pub fn read_uct(options: &mut Options) -> Result<Config, InputError> {
        Config::read_common(options, Tuning::UCT)
    }

    /// Reads the options of `mcts`. Under `plain` every default is that of `uct`.
    pub fn read_mcts(
        options: &mut Options,
        plain: bool,
        tuned: Tuning,
    ) -> Result<Config, InputError> {
        let defaults = if plain { Tuning::UCT } else { tuned };
        let mut config = Config::read_common(options, defaults)?;
        config.reuse = options.value("reuse", !plain, "Keep the tree from move to move")?;
        config.solver = options.value("solver", !plain, "Back up proven wins, losses and draws")?;
        let tuning = &mut config.tuning;
        tuning.rave = options.value("rave", defaults.rave, "Share results between move orders")?;
        tuning.rave_visits = options.number(
            "rave_visits",
            defaults.rave_visits,
            1..=1_000_000,
            "Visits at which a move's own results weigh as much as RAVE's",
        )?;
        tuning.expand_visits = options.number(
            "expand_visits",
            defaults.expand_visits,
            1..=1000,
            "Visits that a node needs before it gets children",
        )?;
        Ok(config)
    }

    fn read_common(options: &mut Options, defaults: Tuning) -> Result<Config, InputError> {
        budget::refuse_foreign(options, "depth", "playouts, nodes, time and clock")?;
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
        budget::read_threads(options)?;
        let Bytes(memory) = options.number(
            "memory",
            Bytes(512 << 20),
            Bytes(1000)..=Bytes(64 << 30),
            "The tree stops growing at this size, and the search goes on",
        )?;
        let exploration =
            options.number("c", defaults.exploration, 0.0..=100.0, "Weight of exploration")?;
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
            playouts: playouts.into_iter().chain(nodes).min().unwrap_or(MOST_VISITS),
            timing,
            memory,
            tuning: Tuning { exploration, ..defaults },
            reuse: false,
            solver: false,
            temperature,
            temperature_moves,
        })
    }
}
