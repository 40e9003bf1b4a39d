//! The games and agents that specs can name.

use std::sync::Arc;

use torneio_rules::spec::{Options, Resolved, Spec};
use torneio_rules::{InputError, excerpt};

use crate::agent::Uniform;
use crate::games::GAMES;
use crate::{Family, Recipe, Ruleset};

type GameReader = dyn Fn(&mut Options) -> Result<Ruleset, InputError> + Send + Sync;
type AgentReader = dyn Fn(&mut Options, &Ruleset) -> Result<Recipe, InputError> + Send + Sync;

struct Entry<Reader: ?Sized> {
    name: &'static str,
    about: &'static str,
    read: Arc<Reader>,
}

/// Turns specs into games and agents. A program adds its own to [`Registry::standard`].
///
/// ```
/// use torneio_search::Registry;
///
/// let registry = Registry::standard();
/// let game = registry.game("hex:size=7", None)?;
/// assert_eq!(game.spec.full, "hex:size=7,swap=sides");
///
/// let error = registry.agent("uct:playout=100", &game.item).err().unwrap();
/// assert!(error.to_string().contains("did you mean `playouts`?"));
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub struct Registry {
    games: Vec<Entry<GameReader>>,
    agents: Vec<Entry<AgentReader>>,
    /// The names of the agents that a program added or replaced.
    added: Vec<&'static str>,
    /// If it is [confined](Registry::confined), the game specs that it still loads whole.
    trusted: Option<Vec<String>>,
}

/// What a spec names, and the spec with its options resolved.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// The game or the agent's recipe.
    pub item: T,
    /// The spec as it was understood.
    pub spec: Resolved,
}

impl Registry {
    /// The six games and the built-in agents.
    pub fn standard() -> Registry {
        let search =
            |family| move |options: &mut Options, game: &Ruleset| game.search(family, options);
        let mut registry =
            Registry { games: Vec::new(), agents: Vec::new(), added: Vec::new(), trusted: None };
        for (name, about, load) in GAMES {
            registry = registry.with_game(name, about, load);
        }
        let standard = registry
            .with_agent("random", "Uniform over the legal moves", |_, _| {
                Ok(Recipe::new(|| Uniform).trivial())
            })
            .with_agent("uct", "Plain UCT, the baseline of fixed strength", |options, game| {
                game.uct(options)
            })
            .with_agent("mcts", "Monte Carlo tree search with all that helps", search(Family::Mcts))
            .with_agent(
                "alphabeta",
                "Iterative deepening with a table and the game's evaluation",
                search(Family::AlphaBeta),
            )
            .with_agent(
                "best",
                "The strongest search in the game, with its network if it has one",
                crate::best::recipe,
            );
        Registry { added: Vec::new(), ..standard }
    }

    /// Adds a game, or replaces the one of that name. `read` declares and reads its options.
    #[must_use]
    pub fn with_game(
        mut self,
        name: &'static str,
        about: &'static str,
        read: impl Fn(&mut Options) -> Result<Ruleset, InputError> + Send + Sync + 'static,
    ) -> Registry {
        insert(&mut self.games, Entry { name, about, read: Arc::new(read) });
        self
    }

    /// Adds an agent, or replaces the one of that name. `read` declares and reads its options.
    #[must_use]
    pub fn with_agent(
        mut self,
        name: &'static str,
        about: &'static str,
        read: impl Fn(&mut Options, &Ruleset) -> Result<Recipe, InputError> + Send + Sync + 'static,
    ) -> Registry {
        insert(&mut self.agents, Entry { name, about, read: Arc::new(read) });
        self.added.push(name);
        self
    }

    /// This registry's games, for specs that may not choose files or programs: see
    /// [`Options::confined`]. The `trusted` specs are exempt. It has no agents.
    ///
    /// ```
    /// # use torneio_search::Registry;
    /// let registry = Registry::standard().with_game("maze", "", |options| {
    ///     let _file: Option<String> = options.optional("map", "The file of the maze")?;
    ///     Ok(Registry::standard().game("hex", None)?.item)
    /// });
    /// let confined = registry.confined(vec!["maze:map=mine.txt".to_owned()]);
    /// assert!(confined.game("maze:map=mine.txt", None).is_ok());
    /// assert!(confined.game("maze:map=other.txt", None).is_err());
    /// assert!(confined.game("hex:size=5,swap=none", None).is_ok());
    /// ```
    #[must_use]
    pub fn confined(&self, trusted: Vec<String>) -> Registry {
        let games =
            self.games.iter().map(|entry| Entry { read: Arc::clone(&entry.read), ..*entry });
        let (agents, added) = Default::default();
        Registry { games: games.collect(), agents, added, trusted: Some(trusted) }
    }

    /// Each game's name and description. Loading the bare name gives its options.
    pub fn games(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.games.iter().map(|entry| (entry.name, entry.about))
    }

    /// Each agent's name and description. Loading the bare name gives its options in a game.
    pub fn agents(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.agents.iter().map(|entry| (entry.name, entry.about))
    }

    /// Whether the agent of this name came from [`Registry::with_agent`], and is not a standard one.
    pub fn is_added(&self, agent: &str) -> bool {
        self.added.iter().any(|name| name.eq_ignore_ascii_case(agent))
    }

    /// Loads a game. The text of a `position`, if there is one, sets its size.
    pub fn game(&self, spec: &str, position: Option<&str>) -> Result<Loaded<Ruleset>, InputError> {
        let is_confined = self.trusted.as_ref().is_some_and(|all| all.iter().all(|it| it != spec));
        let Loaded { item, spec } =
            load(&self.games, "game", (spec, is_confined), position, |read, options| {
                read(options)
            })?;
        Ok(Loaded { item: item.named(spec.full.parse().ok()), spec })
    }

    /// Loads an agent for a game.
    pub fn agent(&self, spec: &str, game: &Ruleset) -> Result<Loaded<Recipe>, InputError> {
        load(&self.agents, "agent", (spec, false), None, |read, options| read(options, game))
    }
}

fn insert<Reader: ?Sized>(entries: &mut Vec<Entry<Reader>>, entry: Entry<Reader>) {
    match entries.iter_mut().find(|old| old.name == entry.name) {
        Some(old) => *old = entry,
        None => entries.push(entry),
    }
}

fn load<Reader: ?Sized, T>(
    entries: &[Entry<Reader>],
    kind: &str,
    (text, is_confined): (&str, bool),
    position: Option<&str>,
    call: impl FnOnce(&Reader, &mut Options) -> Result<T, InputError>,
) -> Result<Loaded<T>, InputError> {
    let spec: Spec = text.parse()?;
    let Some(entry) = entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(spec.name()))
    else {
        return Err(InputError::unknown(kind, spec.name(), entries.iter().map(|entry| entry.name)));
    };
    let mut options = Options::new(&spec).with_position(position).confined(is_confined);
    call(&entry.read, &mut options)
        .and_then(|item| Ok(Loaded { item, spec: options.finish()? }))
        .map_err(|error| match position {
            Some(position) => error.at(format!("{kind} `{spec}` at `{}`", excerpt(position))),
            None => error.at(format!("{kind} `{}`", excerpt(text))),
        })
}
