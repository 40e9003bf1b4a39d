//! The agent behind a protocol, remade when the controller changes its game or its budgets.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::refuse;
use crate::sources;
use torneio_rules::spec::{OptionValue, Resolved, Spec};
use torneio_rules::{InputError, State};
use torneio_search::{Agent, Clock, Decision, Loaded, Random, Registry, Report, Ruleset, Turn};

const BUDGETS: [&str; 5] = ["playouts", "depth", "nodes", "time", "clock"];

/// The limits of the search that an agent warms up with.
const WARM_UP: Limits =
    Limits { time: Some(Duration::from_millis(1)), depth: None, nodes: None, clock: None };

/// What a controller allows for one move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Limits {
    pub time: Option<Duration>,
    pub depth: Option<u64>,
    pub nodes: Option<u64>,
    pub clock: Option<Clock>,
}

impl Limits {
    /// Whether one agent can serve both. It is told the time on its clock with each turn.
    fn alike(self, other: Limits) -> bool {
        self.clock.is_some() == other.clock.is_some()
            && Limits { clock: other.clock, ..self } == other
    }
}

/// An agent, and what it was made for.
struct Made {
    agent: Box<dyn Agent>,
    game: String,
    limits: Limits,
    /// The clock in its spec, if the controller keeps none.
    clock: Option<Clock>,
    /// Whether it has got ready for the present game, or has moved in it.
    is_prepared: bool,
}

/// The agent that an engine serves.
pub(crate) struct Served<'a> {
    pub(super) registry: &'a Registry,
    spec: Spec,
    /// The spec as it was understood in the first game.
    pub(crate) resolved: Resolved,
    pub(super) seed: u64,
    /// How many moves a search reports on.
    pub(super) top: usize,
    random: Random,
    made: Option<Made>,
    /// The games that have had their warm-up.
    warm_for: HashSet<String>,
    /// What is left of the spec's own clock, for each seat that has moved in this game.
    clocks: [Option<Clock>; 2],
    /// What the controller has yet to be told about its budgets.
    pub(super) warnings: Vec<String>,
    /// The budgets that it has been told of, since they may change with every move.
    ignored: HashSet<&'static str>,
}

impl<'a> Served<'a> {
    pub fn new(registry: &'a Registry, spec: Spec, resolved: Resolved, seed: u64) -> Served<'a> {
        Served {
            registry,
            spec,
            resolved,
            seed,
            top: 1,
            random: Random::seeded(seed),
            made: None,
            warm_for: HashSet::new(),
            clocks: [None; 2],
            warnings: Vec::new(),
            ignored: HashSet::new(),
        }
    }

    /// Fails if the agent's spec is not valid in `game`.
    pub(super) fn check(&self, game: &Ruleset) -> Result<(), InputError> {
        self.registry.agent(&self.spec.to_string(), game).map(drop)
    }

    pub(super) fn reseed(&mut self, seed: u64) {
        (self.seed, self.random) = (seed, Random::seeded(seed));
    }

    /// The random stream runs on, so that a controller which sets no seed gets varied games.
    pub(super) fn new_game(&mut self) {
        self.clocks = [None; 2];
        if let Some(made) = &mut self.made {
            made.agent.end_game();
            made.agent.new_game();
            made.is_prepared = false;
        }
    }

    /// Does now the slow work that the next search in `state` would otherwise do on the clock. What
    /// fails here is tried again by that search, which can report it.
    pub(super) fn prepare(&mut self, game: &Loaded<Ruleset>, state: &dyn State) {
        if !self.warm_for.contains(&game.spec.full) {
            self.warm_for.insert(game.spec.full.clone());
            // The old agent goes first, so that two never hold memory at once.
            let limits = self.made.take().map(|made| made.limits).unwrap_or_default();
            self.warm_up(game);
            self.made = self.make(game, limits).ok();
        }
        let waits = |made: &&mut Made| made.game == game.spec.full && !made.is_prepared;
        if let Some(made) = self.made.as_mut().filter(waits) {
            made.is_prepared = true;
            let _ = made.agent.prepare(state, Turn::new(&mut self.random));
        }
    }

    /// A short search by an agent that is then dropped loads what all agents of the game share, such
    /// as Ouri's tables, and changes no later move. Another program gets a warm-up of its own.
    fn warm_up(&mut self, game: &Loaded<Ruleset>) {
        let start = game.item.start();
        if self.has_option("time")
            && !sources::is_program(&self.resolved)
            && start.outcome().is_none()
            && let Ok(mut made) = self.make(game, WARM_UP)
        {
            made.agent.choose(&*start, Turn::new(&mut Random::seeded(0)));
        }
    }

    fn has_option(&self, key: &str) -> bool {
        self.resolved.options.iter().any(|option| option.name == key)
    }

    /// A legal move in `state`, which is a position of `game`.
    pub(super) fn choose(
        &mut self,
        game: &Loaded<Ruleset>,
        state: &dyn State,
        limits: Limits,
        (stop, report): (&AtomicBool, Option<&Report>),
    ) -> Result<Decision, InputError> {
        let Some(seat) = state.to_move() else { return refuse("the game is over") };
        let began = Instant::now();
        let fits = |made: &Made| made.game == game.spec.full && made.limits.alike(limits);
        let made = match self.made.take().filter(fits) {
            Some(made) => made,
            None => self.make(game, limits)?,
        };
        let made = self.made.insert(made);
        made.is_prepared = true;
        let own = made.clock.map(|full| self.clocks[seat].unwrap_or(full));
        let mut turn = Turn::new(&mut self.random);
        (turn.stop, turn.clock) = (stop, limits.clock.or(own));
        // A lone line is the decision itself, with the position's value, so it needs no list.
        (turn.top, turn.report) = (if self.top > 1 { self.top } else { 0 }, report);
        let decision = made.agent.choose(state, turn);
        if let Some(clock) = own {
            self.clocks[seat] = clock.after(began.elapsed().min(clock.remaining));
        }
        self.warnings.extend(made.agent.take_warnings());
        if decision.fault.is_none() && state.is_legal(decision.best) {
            return Ok(decision);
        }
        let fault = decision.fault.map(|fault| format!(": {fault}")).unwrap_or_default();
        // A reply is one line, and a fault may quote several from another program.
        let fault = fault.replace(char::is_control, " ");
        refuse(format!("`{}` chose no legal move{fault}", self.spec))
    }

    fn make(&mut self, game: &Loaded<Ruleset>, limits: Limits) -> Result<Made, InputError> {
        let spec = self.spec_under(limits)?;
        let recipe = self.registry.agent(&spec.to_string(), &game.item)?.item;
        let mut agent = recipe.make();
        agent.new_game();
        let clock = recipe.clock().filter(|_| limits.clock.is_none());
        Ok(Made { agent, game: game.spec.full.clone(), limits, clock, is_prepared: false })
    }

    /// The spec with `limits` in place of all its budgets, if the agent has any of them.
    fn spec_under(&mut self, limits: Limits) -> Result<Spec, InputError> {
        let has = |key: &str| self.has_option(key);
        let nodes = if has("playouts") && !has("nodes") { "playouts" } else { "nodes" };
        let asked = [
            ("time", limits.time.map(|time| time.text())),
            ("depth", limits.depth.map(|depth| depth.text())),
            (nodes, limits.nodes.map(|nodes| nodes.text())),
            ("clock", limits.clock.map(|clock| clock.text())),
        ];
        let asked = asked.into_iter().filter_map(|(key, value)| Some((key, value?)));
        let (known, foreign): (Vec<_>, Vec<_>) = asked.partition(|(key, _)| has(key));
        let name = self.spec.name();
        let warning = |(key, _)| format!("`{name}` has no budget `{key}`, and ignores it");
        let new = foreign.into_iter().filter(|(key, _)| self.ignored.insert(key));
        self.warnings.extend(new.map(warning));
        if known.is_empty() {
            return Ok(self.spec.clone());
        }
        let mut spec: Spec = name.parse()?;
        for (key, value) in self.spec.settings().filter(|(key, _)| !BUDGETS.contains(key)) {
            spec.set(key, value);
        }
        known.into_iter().for_each(|(key, value)| spec.set(key, value));
        Ok(spec)
    }
}
