//! The games and agents that jobs can use.

use std::path::Path;
use std::sync::Arc;

use torneio_rules::InputError;
use torneio_search::{Growth, Loaded, Recipe, Registry, Ruleset};

use crate::Control;
use crate::engines::{self, Pool};
use crate::memory::{self, Need};

/// A registry of games and agents, with other programs among the agents: `ugi`, `gtp` and `uci`.
/// It keeps those programs running between games, and ends them when it is dropped.
///
/// ```
/// use torneio_arena::{Arena, Control};
///
/// let arena = Arena::new(torneio_search::Registry::standard());
/// let hex = arena.registry().game("hex", None)?.item;
/// // A program is not started until it has to play.
/// let engine = arena.agent("gtp:time=1s,cmd=mohex", &hex, &Control::silent())?;
/// assert!(engine.item.is_timed());
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub struct Arena {
    registry: Registry,
    pub(crate) engines: Arc<Pool>,
}

impl Arena {
    /// Adds the three agents to `registry`. One of the same name that is there already stays.
    pub fn new(registry: Registry) -> Arena {
        let engines = Arc::new(Pool::default());
        Arena { registry: engines::register(registry, &engines), engines }
    }

    /// The games and agents.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// From now on, appends every line to and from other programs to this file.
    pub fn log_engines(&self, path: &Path) -> Result<(), InputError> {
        self.engines.log_to(path)
    }

    /// How many of a recipe's agents are sure to fit in the memory that is free, and at least one.
    pub fn room_for(recipe: &Recipe) -> usize {
        let each = recipe.footprint(Growth::Fastest).mapped.max(1);
        (memory::left_beside(Need::default()) / each).max(1) as usize
    }

    /// Loads an agent, gives its warnings, and refuses one that cannot fit in memory.
    pub fn agent(
        &self,
        spec: &str,
        game: &Ruleset,
        control: &Control,
    ) -> Result<Loaded<Recipe>, InputError> {
        let agent = self.registry.agent(spec, game)?;
        control.warn(&agent.spec.warnings);
        memory::check_agent(&agent, control)?;
        Ok(agent)
    }
}
