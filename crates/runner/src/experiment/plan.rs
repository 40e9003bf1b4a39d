//! An experiment whose every spec has been loaded, and which is known to be playable.

use super::{Entry, Experiment};
use crate::rules::{InputError, excerpt};
use crate::search::{Loaded, Recipe, Registry, Ruleset};
use crate::tournament::{Openings, Schedule};

/// A checked experiment. Games and agents are known by their places in it.
pub(crate) struct Plan {
    pub games: Vec<Arena>,
    /// The agents' names.
    pub agents: Vec<String>,
    pub schedule: Schedule,
    pub opening_plies: u64,
    pub seed: u64,
    pub warnings: Vec<String>,
}

/// One of a plan's games, with all that is needed to play it.
pub(crate) struct Arena {
    /// The spec as the user typed it.
    pub name: String,
    pub rules: Loaded<Ruleset>,
    pub openings: Openings,
    /// A recipe for each of the plan's agents.
    pub agents: Vec<Loaded<Recipe>>,
}

impl Experiment {
    /// Checks the size, the names, every agent in every game, and that openings can be drawn.
    pub fn plan(&self, registry: &Registry) -> Result<Plan, InputError> {
        let schedule = Schedule::round_robin(self.games.len(), self.agents.len(), self.pairs)?;
        for (index, agent) in self.agents.iter().enumerate() {
            check_name(&agent.name, &self.agents[..index]).map_err(|error| agent.blame(error))?;
        }
        let mut games: Vec<Arena> = Vec::new();
        for game in &self.games {
            let arena = self.arena(game, registry)?;
            if let Some(twin) =
                games.iter().find(|old| old.rules.spec.full == arena.rules.spec.full)
            {
                let cause = format!("`{}` is the same game as `{}`", arena.name, twin.name);
                return Err(game.blame(InputError::new(cause)));
            }
            games.push(arena);
        }
        Ok(Plan {
            warnings: games.iter().flat_map(Arena::warnings).collect(),
            games,
            agents: self.agents.iter().map(|agent| agent.name.clone()).collect(),
            schedule,
            opening_plies: self.opening_plies,
            seed: self.seed,
        })
    }

    fn arena(&self, game: &Entry, registry: &Registry) -> Result<Arena, InputError> {
        let rules = registry.game(&game.spec, None).map_err(|error| game.blame(error))?;
        let load = |agent: &Entry| {
            let loaded = registry.agent(&agent.spec, &rules.item);
            loaded.map_err(|error| agent.blame(error.at(format_args!("in {}", game.name))))
        };
        let agents = self.agents.iter().map(load).collect::<Result<_, _>>()?;
        let openings = Openings::random(&rules, self.opening_plies, self.seed)
            .map_err(|error| game.blame(error.at(&game.name)))?;
        Ok(Arena { name: game.name.clone(), rules, openings, agents })
    }
}

fn check_name(name: &str, earlier: &[Entry]) -> Result<(), InputError> {
    let fault = if name.trim().is_empty() {
        "is blank"
    } else if name.contains(char::is_control) {
        "holds a control character"
    } else if earlier.iter().any(|other| other.name == name) {
        "is used twice"
    } else {
        return Ok(());
    };
    Err(InputError::new(format!("the agent's name `{}` {fault}", excerpt(name))))
}

impl Plan {
    /// Whether any agent's moves depend on the passing of time.
    pub fn is_timed(&self) -> bool {
        self.games.iter().flat_map(|game| &game.agents).any(|agent| agent.item.is_timed())
    }
}

impl Arena {
    fn warnings(&self) -> impl Iterator<Item = String> {
        let specs = [&self.rules.spec].into_iter().chain(self.agents.iter().map(|a| &a.spec));
        specs.flat_map(|spec| &spec.warnings).map(|warning| format!("{}: {warning}", self.name))
    }
}
