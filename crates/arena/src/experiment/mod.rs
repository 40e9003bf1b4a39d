//! What the user asks to have played, from a file or the command line, and its checked form.

mod copy;
mod file;
mod former;
mod guest;
mod memory;
mod plan;
mod source;
mod sweep;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

pub use copy::Copied;
pub(crate) use former::FormerAgent;
pub use guest::Guest;
pub(crate) use plan::{Entrant, Plan, PlannedGame};

use crate::design::{Label, MAX_PAIRS, Shard};
use crate::error::within;
use crate::sprt::Test;
use torneio_board::text::composed;
use torneio_rules::InputError;

/// A tournament as it was asked for, with its sweeps expanded. It comes from a TOML file by
/// [`Experiment::read`], or from specs:
///
/// ```
/// use torneio_arena::Experiment;
/// use torneio_arena::sprt::{Model, Test};
///
/// let mut experiment = Experiment::of_match("ouri", &["mcts:c=0.5", "mcts"])?;
/// experiment.terms.opening_plies = Some(6);
/// experiment.sprt =
///     Some(Test { elo0: 0.0, elo1: 10.0, alpha: 0.05, beta: 0.05, model: Model::Logistic });
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Default)]
pub struct Experiment {
    /// The name of the file that it was read from, without its ending.
    pub(crate) name: Option<String>,
    pub(crate) games: Vec<Entry>,
    pub(crate) agents: Vec<Entry>,
    /// How often each name has been [entered](Experiment::enter).
    pub(crate) repeats: HashMap<String, u32>,
    /// What particular games have in place of the common terms and specs.
    pub(crate) overrides: Vec<Override>,
    /// The agents that meet all others. Without any, everyone meets everyone.
    pub(crate) gauntlet: Vec<Mention>,
    pub(crate) anchor: Option<(Mention, f64)>,
    /// In a [copy](Experiment::copy): the absolute paths in its specs that stand for their copies.
    pub(crate) copied: Vec<String>,
    /// The pairs and openings of every game that has none of its own.
    pub terms: Terms,
    /// The seed of the openings and of the agents' random numbers, if not [`DEFAULT_SEED`].
    pub seed: Option<u64>,
    /// A test between two agents, which ends the run when it decides.
    pub sprt: Option<Test>,
    /// Whether to record what each move's search spent and found.
    pub figures: bool,
    /// The part to play, if the run is shared out.
    pub shard: Option<Shard>,
}

impl Experiment {
    /// A round robin in one game. A spec with a list, such as `uct:c=[0.5,1]`, stands for several.
    /// Each agent is named by its spec, with `#2`, `#3`… after a repeat; a lone agent plays itself.
    pub fn of_match(game: &str, specs: &[impl AsRef<str>]) -> Result<Experiment, InputError> {
        let mut experiment =
            Experiment { games: Entry::expand(None, game)?, ..Experiment::default() };
        specs.iter().try_for_each(|spec| experiment.enter(None, spec.as_ref(), None))?;
        Ok(experiment)
    }

    /// Adds an agent: under a name, as a line under `[agents]` does, or else as
    /// [`Experiment::of_match`] does. A `guest` reads the spec itself.
    pub fn enter(
        &mut self,
        name: Option<&str>,
        spec: &str,
        guest: Option<Guest>,
    ) -> Result<(), InputError> {
        let guest = guest.map(Arc::new);
        for mut agent in Entry::expand(name.map(composed).as_deref(), spec)? {
            let count = self.repeats.entry(agent.label.name.clone()).or_default();
            *count += 1;
            if name.is_none() && *count > 1 {
                agent.label.name += &format!("#{count}");
                agent.label.family += &format!("#{count}");
            }
            self.agents.push(Entry { guest: guest.clone(), ..agent });
        }
        Ok(())
    }

    /// Gives an agent this Elo, and rates the others from it.
    pub fn set_anchor(&mut self, agent: &str, elo: f64) {
        let name = composed(agent).into_owned();
        self.anchor = Some((Mention { name, place: Place(None) }, elo));
    }

    /// Lets only the first agent, or the agents of the first sweep, meet the others.
    pub fn make_gauntlet(&mut self) {
        let mention =
            |first: &Entry| Mention { name: first.label.family.clone(), place: Place(None) };
        self.gauntlet = Vec::from_iter(self.agents.first().map(mention));
    }
}

/// How many pairs a game has, and how they begin. Without any of the settings for openings, each
/// pair begins with a few random moves that a search finds level.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    /// The pairs for each pairing: 50 by default, or a cap of 20,000 under a sequential test. A
    /// pair is one opening played twice, with the seats exchanged.
    pub pairs: Option<u64>,
    /// Begins every opening at this position, in the game's notation.
    pub position: Option<String>,
    /// Begins each pair with this many plain random moves.
    pub opening_plies: Option<u64>,
    /// Takes the openings from this file, which has a line of moves or a position for each.
    pub opening_file: Option<PathBuf>,
    /// Keeps only the openings that the agent with this spec finds balanced.
    pub opening_filter: Option<String>,
    /// How far from 0 the filter's value may be: 0.2 by default.
    pub opening_margin: Option<f64>,
}

/// The seed of a job that is given none.
pub const DEFAULT_SEED: u64 = 1;

impl Terms {
    /// The values that `pairs` may have.
    pub const PAIRS: RangeInclusive<u64> = 1..=MAX_PAIRS;
    /// The values that `opening_plies` may have.
    pub const OPENING_PLIES: RangeInclusive<u64> = 0..=1000;

    fn check(&self) -> Result<(), InputError> {
        within("pairs", self.pairs, Terms::PAIRS)?;
        within("opening_plies", self.opening_plies, Terms::OPENING_PLIES)
    }

    /// The flags and values that ask a command for openings of this kind.
    pub(crate) fn opening_flags(&self) -> Vec<(&'static str, String)> {
        let flags = [
            ("--position", self.position.clone()),
            ("--opening-plies", self.opening_plies.map(|plies| plies.to_string())),
            ("--opening-file", self.opening_file.as_ref().map(|path| path.display().to_string())),
            ("--opening-filter", self.opening_filter.clone()),
            ("--opening-margin", self.opening_margin.map(|margin| margin.to_string())),
        ];
        flags.into_iter().filter_map(|(flag, value)| Some((flag, value?))).collect()
    }

    /// These terms, with `common` for what they leave open.
    fn or(&self, common: Terms) -> Terms {
        Terms {
            pairs: self.pairs.or(common.pairs),
            position: self.position.clone().or(common.position),
            opening_plies: self.opening_plies.or(common.opening_plies),
            opening_file: self.opening_file.clone().or(common.opening_file),
            opening_filter: self.opening_filter.clone().or(common.opening_filter),
            opening_margin: self.opening_margin.or(common.opening_margin),
        }
    }
}

/// The terms and agents' specs of the games that `game` names.
pub(crate) struct Override {
    game: Mention,
    terms: Terms,
    agents: Vec<Entry>,
}

/// The file and line that gave something, if a file did.
#[derive(Clone, Default)]
struct Place(Option<String>);

impl Place {
    fn blame(&self, error: InputError) -> InputError {
        match &self.0 {
            Some(place) => error.at(place),
            None => error,
        }
    }
}

/// A name that must be that of a game or an agent of the experiment.
pub(crate) struct Mention {
    name: String,
    place: Place,
}

/// A game or an agent in an experiment.
pub(crate) struct Entry {
    pub label: Label,
    spec: String,
    place: Place,
    guest: Option<Arc<Guest>>,
}
