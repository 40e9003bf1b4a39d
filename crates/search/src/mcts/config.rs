//! The options of `uct` and `mcts`.

use std::sync::Arc;

use torneio_rules::spec::{Bytes, Options};
use torneio_rules::{Game, InputError, moves};

use super::gumbel::{Gumbel, Sigma};
use super::net_option::Net;
use super::parts::Parts;
use super::techniques::{Rule, Techniques, real};
use super::tree::{Layout, MOST_CHILDREN};
use crate::evaluator::Evaluator;
use crate::tree_search::limits::{self, BYTES_PER_NODE, Timing};
use crate::{Footprint, Growth};

/// Where `mcts` differs from `uct` in a game that has no defaults of its own.
pub(crate) const DEFAULTS: &str = "c=0.7";

/// The most simulations for a move. A win adds 2 to a reward, which must fit in 31 bits.
pub(super) const MOST_VISITS: u64 = 1_000_000_000;

/// The simulations for a move where a spec gives no budget.
const USUAL_PLAYOUTS: u64 = 10_000;

/// About how many ordinary simulations cost as much as one with a built-in network.
const NETWORK_COST: u64 = 10;

/// Who evaluates the leaves of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    /// The agent itself, by the game's knowledge or by a network that it holds.
    Agent,
    /// The caller of a [`BatchedSearch`](crate::BatchedSearch).
    Caller,
}

#[derive(Clone)]
pub(crate) struct Config {
    pub timing: Timing,
    /// The budget of simulations, if the spec has one.
    pub playouts: Option<u64>,
    /// The bytes of the tree.
    pub(super) memory: u64,
    pub(super) temperature: f64,
    /// The moves of a game after which the temperature is 0.
    pub(super) temperature_moves: Option<u64>,
    /// The most simulations that one thread has on their way.
    pub(super) batch: usize,
    pub(super) noise: Option<Dirichlet>,
    /// Whether the answers of `net` are kept. A program's own evaluator may be random, so its are not.
    has_cache: bool,
    pub(super) techniques: Techniques,
    pub(super) parts: Parts,
    pub(super) net: Option<Net>,
}

/// Dirichlet noise on the root's priors.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dirichlet {
    /// The share of each prior that is noise.
    pub share: f32,
    /// The sum of the distribution's parameters, which all the root's steps share equally.
    pub concentration: f64,
}

impl Config {
    /// Reads the options that `uct` has: a budget, and the weight of exploration.
    pub fn read_uct(options: &mut Options) -> Result<Config, InputError> {
        let config = Config::read_budgets(options, USUAL_PLAYOUTS)?;
        config.read_exploration(options)
    }

    fn read_budgets(options: &mut Options, usual_playouts: u64) -> Result<Config, InputError> {
        limits::refuse_foreign(options, "depth", "playouts, nodes, time and clock")?;
        let budgeted = Timing::is_given(options) || options.is_given("nodes");
        let playouts = options.optional_number(
            "playouts",
            (!budgeted).then_some(usual_playouts),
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
        Ok(Config {
            playouts: playouts.into_iter().chain(nodes).min(),
            timing,
            memory,
            temperature: 0.0,
            temperature_moves: None,
            batch: 1,
            noise: None,
            has_cache: false,
            techniques: Techniques::default(),
            parts: Parts::default(),
            net: None,
        })
    }

    fn read_exploration(self, options: &mut Options) -> Result<Config, InputError> {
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
            temperature,
            temperature_moves,
            techniques: Techniques::plain(exploration),
            ..self
        })
    }

    /// Reads the options of `mcts`, other than `net` and those whose place the `parts` take. Under
    /// `plain` every switch defaults to off.
    pub fn read(
        options: &mut Options,
        plain: bool,
        (parts, driver): (&Parts, Driver),
        net: Option<Net>,
    ) -> Result<Config, InputError> {
        let network = Config::has_network((parts, driver), &net);
        let own_defaults = net.as_ref().and_then(|net| net.defaults);
        let budgets = Config::read_budgets(options, USUAL_PLAYOUTS / simulation_cost(&net))?;
        let mut config = Config { parts: parts.clone(), net, ..budgets };
        if let Some(net) = &config.net {
            config.parts.evaluator = Some(net.evaluator.clone());
        } else if driver == Driver::Caller && config.timing.threads > 1 {
            return Err(InputError::new("a search that is driven from outside has one thread"));
        }
        let help = "Leaves that are selected before any of them is evaluated";
        let batch: u32 = options.number("batch", config.usual_batch(network), 1..=4096, help)?;
        let (rule, noise) = config.read_rules(options, network)?;
        if rule == Rule::Puct {
            options.set_defaults("c=1.25");
        }
        options.set_defaults(own_defaults.filter(|_| !plain).unwrap_or_default());
        let config = config.read_exploration(options)?;
        let mut techniques =
            Techniques { rule, network, ..config.techniques }.read(options, plain)?;
        let help = "Under `net`, evaluate a position once, whatever the order of its moves";
        let has_cache = options.value("cache", !plain, help)? && config.net.is_some();
        options.mark_as_added(&["cache"]);
        if noise.is_some() && rule == Rule::Ucb && !techniques.has_policy() {
            return Err(InputError::new(
                "`noise` changes priors, which need `net`, `priors=true` or `select=puct`",
            ));
        }
        // With one simulation the policy alone chooses, and a kept tree would overrule it.
        techniques.reuse &= !(network && config.playouts == Some(1));
        techniques.minimax = techniques.minimax.filter(|_| parts.backup.is_none());
        techniques.shows_children =
            rule != Rule::Ucb || config.parts.root_policy.is_some() || parts.backup.is_some();
        techniques.adds_children_lazily = network
            && rule != Rule::Other
            && config.parts.root_policy.is_none()
            && !(techniques.priors || techniques.lookahead || techniques.rave.is_some());
        if !network && !techniques.shows_children {
            options.mark_as_added(&["batch", "root", "select", "noise", "concentration"]);
            options.mark_as_added(&["considered", "c_visit", "c_scale", "fpu", "virtual_loss"]);
            options.mark_as_added(&["c_growth"]);
        }
        Ok(Config { batch: batch as usize, noise, has_cache, techniques, ..config })
    }

    /// Whether `mcts` with these parts and this option `net` has a network.
    pub fn has_network((parts, driver): (&Parts, Driver), net: &Option<Net>) -> bool {
        driver == Driver::Caller || parts.evaluator.is_some() || net.is_some()
    }

    /// A batch saves the network time, but its simulations cannot learn from each other. So it is
    /// kept to a small part of the budget.
    fn usual_batch(&self, network: bool) -> u32 {
        match self.playouts {
            _ if !network || self.net.as_ref().is_some_and(|net| !net.likes_batches) => 1,
            Some(playouts) => (playouts / 50).clamp(1, 8) as u32,
            None => 8,
        }
    }

    /// Reads `root` and `select` with their numbers. Returns the rule, and any Dirichlet noise.
    fn read_rules(
        &mut self,
        options: &mut Options,
        network: bool,
    ) -> Result<(Rule, Option<Dirichlet>), InputError> {
        let help = "Play the most visited move, or choose by Gumbel search's sequential halving";
        let is_gumbel = self.parts.root_policy.is_none()
            && options.choice("root", &[("visits", false), ("gumbel", true)], help)?;
        let mut rules = [("ucb", Rule::Ucb), ("puct", Rule::Puct), ("gumbel", Rule::Other)];
        rules.swap(0, if is_gumbel { 2 } else { usize::from(network) });
        let rule = match self.parts.selection {
            Some(_) => Rule::Other,
            None => options.choice("select", &rules, "The rule by which a simulation descends")?,
        };
        let help = "Dirichlet noise's share of the root's priors, or the scale of Gumbel noise";
        let noise = real(options, "noise", 0.0, if is_gumbel { 100.0 } else { 1.0 }, help)?;
        let help = "Dirichlet noise's α, times the number of moves";
        let concentration = options.number("concentration", 10.0, 0.001..=1e6, help)?;
        let help = "The moves among which Gumbel search begins to halve";
        let considered: u32 = options.number("considered", 16, 1..=MOST_CHILDREN as u32, help)?;
        let sigma = Sigma {
            c_visit: real(
                options,
                "c_visit",
                50.0,
                1e6,
                "What Gumbel search adds to the most visits",
            )?,
            c_scale: real(options, "c_scale", 0.1, 1000.0, "Its weight of values, for each visit")?,
        };
        let mut parts = std::mem::take(&mut self.parts);
        if is_gumbel {
            parts = parts.with_root_policy(Gumbel::new(sigma, considered as usize, noise));
        }
        if rule == Rule::Other && parts.selection.is_none() {
            parts = parts.with_selection(sigma);
        }
        self.parts = parts;
        Ok((rule, (noise > 0.0 && !is_gumbel).then_some(Dirichlet { share: noise, concentration })))
    }

    /// The search's own network.
    pub fn evaluator(&self) -> Option<Arc<dyn Evaluator>> {
        self.parts.evaluator.clone()
    }

    /// Whether a network, its own or its caller's, evaluates the leaves.
    pub fn wants_planes(&self) -> bool {
        self.techniques.network
    }

    /// Whether that network reads the game's feature planes too.
    pub fn has_features(&self) -> bool {
        self.net.as_ref().is_some_and(|net| net.has_features)
    }

    /// The most bytes of all threads' caches together. Older answers are seldom asked for again.
    pub(super) fn cache_memory(&self) -> Option<u64> {
        self.has_cache.then(|| (self.memory / 8).min(32 << 20))
    }

    /// What the tree must keep for these options.
    pub(super) fn layout(&self) -> Layout {
        let Config { techniques, parts, .. } = self;
        let (ucb, tries) = (techniques.rule == Rule::Ucb, techniques.shows_children);
        let minimax_weight = techniques.has_estimates().then(|| techniques.minimax.unwrap_or(0.0));
        Layout {
            ucb,
            tries,
            priors: tries || techniques.has_policy(),
            rave: techniques.rave.is_some(),
            logits: techniques.network,
            // A program's own backup takes the place of the minimax value, with all the weight.
            estimates: if parts.backup.is_some() { Some(1.0) } else { minimax_weight },
            is_shared: self.timing.threads > 1,
        }
    }

    /// The budget in a solver's nodes, each of which costs about an eighth of an ordinary simulation.
    pub fn solver_work(&self) -> Option<u64> {
        let playouts = self.playouts.filter(|&playouts| playouts < MOST_VISITS)?;
        Some(8 * simulation_cost(&self.net) * playouts)
    }

    /// The memory of the tree, and of any network's weights and cache.
    pub fn footprint<G: Game>(&self, game: &G, growth: Growth) -> Footprint {
        /// The bytes of a node with all its statistics.
        const NODE: u64 = 48;
        /// The most steps in a position of the built-in games.
        const WIDEST: u64 = 400;
        let techniques = &self.techniques;
        let width = || moves::perft(game, &game.start(), &mut Default::default(), 1).min(WIDEST);
        // With these techniques, an expansion may add a child for every step at once.
        let is_wide = techniques.rave.is_some() || techniques.eval.is_some() || techniques.ranks();
        let per_playout = match is_wide {
            true => BYTES_PER_NODE.max(NODE * width() / u64::from(techniques.expand_visits.max(1))),
            false => BYTES_PER_NODE,
        };
        let one_move = self.timing.allocation(self.playouts, per_playout, growth);
        let moves = if techniques.reuse { 2 } else { 1 };
        let tree = one_move.unwrap_or(self.memory).saturating_mul(moves);
        let cache = self.cache_memory().map_or(0, |most| most.min(tree / 4));
        let network = cache + self.net.as_ref().map_or(0, |net| net.bytes);
        // The arrays grow ahead of their use, so about half of them is never touched.
        let mapped = tree.saturating_mul(2).min(self.memory);
        Footprint { used: tree.min(self.memory) + network, mapped: mapped + network }
    }
}

/// In ordinary simulations. Nothing is known of a user's network, so it counts as one.
fn simulation_cost(net: &Option<Net>) -> u64 {
    if net.as_ref().is_some_and(Net::is_built_in) { NETWORK_COST } else { 1 }
}
