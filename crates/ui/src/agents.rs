//! The agents that a page can ask for. It gives a name from a fixed list, and never a spec, which
//! could name a program or a file.

use torneio_rules::InputError;
use torneio_search::{Loaded, Registry, Ruleset};

/// The agent that gives hints, whoever the opponent is.
pub const HINTS: &str = "best:time=1s";

/// The agent that reviews a game.
pub const REVIEWS: &str = "best:time=250ms";

/// The opponents, weakest first. `scripts/levels` measures them.
pub(crate) const LEVELS: [(&str, &str); 6] = [
    ("Beginner", "uct:playouts=4"),
    ("Novice", "uct:playouts=200"),
    ("Casual", "mcts:playouts=15,exact=false"),
    ("Club", "best:time=3ms"),
    ("Expert", "best:time=40ms"),
    ("Full strength", "best:time=1s"),
];

/// The page's own agent for each of its jobs. The solver says nothing until it ends, so an analysis
/// gives it little time.
const ANALYSTS: [(&str, &str); 3] =
    [("hint", HINTS), ("analysis", "best:time=30s,exact_share=0.01"), ("review", REVIEWS)];

pub(crate) struct Agents {
    /// The command line's specs, and the bare names of the agents that the program has added.
    own: Vec<String>,
}

impl Agents {
    /// Refuses a spec that plays no game, whether one that is `named` or one with its defaults.
    pub fn new(
        registry: &Registry,
        mut own: Vec<String>,
        named: &[Loaded<Ruleset>],
    ) -> Result<Agents, InputError> {
        for spec in &own {
            let plain = registry.games().filter_map(|(name, _)| registry.game(name, None).ok());
            let games = named.iter().cloned().chain(plain);
            let mut tries = games.map(|game| registry.agent(spec, &game.item).map(drop));
            if let Some(Err(first)) = tries.next()
                && !tries.any(|tried| tried.is_ok())
            {
                return Err(first);
            }
        }
        let added = registry.agents().map(|(name, _)| name).filter(|name| registry.is_added(name));
        own.extend(added.map(str::to_owned));
        Ok(Agents { own })
    }

    /// The user's own agents that play a game.
    pub fn own_in(&self, registry: &Registry, game: &Ruleset) -> Vec<&str> {
        self.own.iter().map(String::as_str).filter(|it| registry.agent(it, game).is_ok()).collect()
    }

    pub fn spec<'a>(&'a self, name: &str) -> Result<&'a str, InputError> {
        let own = self.own.iter().map(|spec| (spec.as_str(), spec.as_str()));
        let found = LEVELS.into_iter().chain(ANALYSTS).chain(own).find(|known| known.0 == name);
        let refusal = || InputError::new("the page can use only the agents that `--agent` names");
        found.map(|known| known.1).ok_or_else(refusal)
    }
}
