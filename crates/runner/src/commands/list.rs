//! `torneio list`.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use crate::context::Context;
use torneio_board::wording::table;
use torneio_rules::spec::Spec;
use torneio_rules::{InputError, Shape, State, spec};
use torneio_search::Loaded;

const EXAMPLES: &str = "\
Examples:
  torneio list
  torneio list hex:size=7";

/// List the games and agents, with their options and defaults
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// List only this game, its tensors, and the agents' options and defaults in it
    game: Option<String>,
}

#[derive(Serialize)]
struct Listing {
    games: Vec<Item>,
    /// The game for which the agents' options are given.
    agents_in: String,
    agents: Vec<Item>,
    /// Only when one game is asked for.
    #[serde(flatten)]
    tensors: Option<Tensors>,
    /// The same with the game's feature planes, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    with_features: Option<Tensors>,
}

#[derive(Serialize)]
struct Tensors {
    observation_shape: [usize; 3],
    num_actions: usize,
    symmetries: Vec<Symmetry>,
}

/// As in [`torneio_rules::encoding::Symmetry`].
#[derive(Serialize)]
struct Symmetry {
    planes: Vec<u32>,
    actions: Vec<u32>,
}

#[derive(Serialize)]
struct Item {
    name: &'static str,
    about: &'static str,
    options: Vec<Choice>,
}

#[derive(Serialize)]
struct Choice {
    name: &'static str,
    default: Option<String>,
    allowed: String,
    help: &'static str,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let registry = context.arena.registry();
        let mut games: Vec<_> = registry.games().collect();
        if let Some(game) = &self.game {
            let spec: Spec = game.parse()?;
            games.retain(|(name, _)| name.eq_ignore_ascii_case(spec.name()));
        }
        let is_one_game = self.game.is_some();
        let agents_in = self.game.unwrap_or_else(|| games[0].0.to_owned());
        let rules = registry.game(&agents_in, None)?.item;
        let game = |(name, about)| Item::new(name, about, registry.game(name, None));
        let agent = |(name, about)| {
            // Another program needs a command, but loading does not run it.
            let with_command = |_| registry.agent(&format!("{name}:cmd=program"), &rules);
            Item::new(name, about, registry.agent(name, &rules).or_else(with_command))
        };
        context.print(&Listing {
            games: games.into_iter().map(game).collect(),
            agents_in,
            agents: registry.agents().map(agent).collect(),
            tensors: is_one_game.then(|| Tensors::new(&*rules.start())),
            with_features: is_one_game
                .then(|| rules.start_with_features())
                .flatten()
                .map(|it| Tensors::new(&*it)),
        })
    }
}

impl Tensors {
    fn new(start: &dyn State) -> Tensors {
        let Shape { planes, height, width, actions } = start.shape();
        let symmetries = start.symmetries().into_iter();
        Tensors {
            observation_shape: [planes, height, width],
            num_actions: actions,
            symmetries: symmetries
                .map(|it| Symmetry { planes: it.planes, actions: it.actions })
                .collect(),
        }
    }
}

impl Item {
    /// What cannot be loaded by its bare name, such as an agent made for another game, is listed
    /// without options.
    fn new<T>(
        name: &'static str,
        about: &'static str,
        bare: Result<Loaded<T>, InputError>,
    ) -> Item {
        let choice = |spec::Declared { name, default, allowed, help, .. }| Choice {
            name,
            default,
            allowed,
            help,
        };
        let declared = bare.map(|loaded| loaded.spec.options).unwrap_or_default();
        Item { name, about, options: declared.into_iter().map(choice).collect() }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |Choice { name, default, allowed, help }: &Choice| {
            let setting = format!("{name}={}", default.as_deref().unwrap_or("…"));
            let allowed = if allowed.is_empty() { String::new() } else { format!(" ({allowed})") };
            [format!("{setting:<16}"), format!("{help}{allowed}")]
        };
        writeln!(f, "{}: {}", self.name, self.about)?;
        if !self.options.is_empty() {
            writeln!(f, "{}", table(2, self.options.iter().map(row)))?;
        }
        Ok(())
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "GAMES\n")?;
        self.games.iter().try_for_each(|game| writeln!(f, "{game}"))?;
        if let Some(Tensors { observation_shape, num_actions, symmetries }) = &self.tensors {
            writeln!(f, "TENSORS in {}\n", self.agents_in)?;
            writeln!(f, "observation_shape: {observation_shape:?}\nnum_actions: {num_actions}")?;
            writeln!(f, "symmetries: {}", symmetries.len())?;
            if let Some(Tensors { observation_shape, .. }) = &self.with_features {
                writeln!(f, "with feature planes: {observation_shape:?}")?;
            }
            writeln!(f)?;
        }
        writeln!(f, "AGENTS, with their defaults in {}\n", self.agents_in)?;
        self.agents.iter().try_for_each(|agent| writeln!(f, "{agent}"))?;
        f.write_str("A spec is NAME or NAME:key=value,key=value. ")?;
        f.write_str("`list GAME` gives the agents' defaults in that game.")
    }
}
