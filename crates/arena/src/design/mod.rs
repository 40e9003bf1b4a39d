//! An experiment as plain data, with every option written out. It fixes the games of a run, and a
//! run's folder stores it.

mod schedule;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::Not;
use std::str::FromStr;

pub(crate) use schedule::{Fixture, MAX_GAMES, MAX_PAIRS, Schedule};
use serde::{Deserialize, Serialize};

use crate::sprt::Test;
use torneio_rules::excerpt;

/// Games and agents are in the order in which the ids of `games.csv` count them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Design {
    pub seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchor: Option<(String, f64)>,
    pub gauntlet: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Test>,
    /// Whether `games.csv` has the column `figures`.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub figures: bool,
    /// Whether the second agent is only the first under another name, so that nothing is rated.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub self_play: bool,
    pub agents: Vec<Label>,
    pub games: Vec<GameDesign>,
}

/// What the results call a game or an agent, and the sweep that it came from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Label {
    pub name: String,
    pub family: String,
    pub swept: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameDesign {
    #[serde(flatten)]
    pub label: Label,
    pub spec: String,
    pub pairs: u64,
    pub openings: OpeningDesign,
    /// Each agent's spec in this game.
    pub specs: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct OpeningDesign {
    /// Whether they are the default ones, which a search finds level.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub level: bool,
    /// The position at which they all begin, if it is not the game's own start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    /// Whether any of them begins at such a position.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub set_up: bool,
    /// Plain random moves.
    pub plies: u64,
    /// The count and a hash of the file's openings, so that the file itself may move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin: Option<f64>,
}

impl OpeningDesign {
    /// What an experiment without an opening key had in format 1.
    pub const FORMER_DEFAULT: OpeningDesign = OpeningDesign {
        level: false,
        position: None,
        set_up: false,
        plies: 2,
        file: None,
        filter: None,
        margin: None,
    };

    /// These settings as a folder's name has them, which is the same in every format.
    pub fn as_named(&self) -> OpeningDesign {
        if self.level { OpeningDesign::FORMER_DEFAULT } else { self.clone() }
    }

    /// Fails with the difference from `new`, in words. `subject` is whose openings they are.
    pub fn check_same(&self, new: &OpeningDesign, subject: &str) -> Result<(), String> {
        same(format_args!("`position` of {subject}"), &self.position, &new.position)?;
        let plies = |design: &OpeningDesign| (!design.level).then_some(design.plies);
        same(format_args!("`opening_plies` of {subject}"), &plies(self), &plies(new))?;
        same(format_args!("the openings of {subject}"), self, new)
    }
}

/// Part I of N of a run, written `I/N`. It plays the openings I, I + N, I + 2N…
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard(pub u64, pub u64);

impl Shard {
    const MOST: u64 = 100_000;

    fn is_valid(self) -> bool {
        1 <= self.0 && self.0 <= self.1 && self.1 <= Shard::MOST
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let shard = numbers.map(|(i, n)| Shard(i, n)).filter(|shard| shard.is_valid());
        shard.ok_or(format!("it must be I/N, with I from 1 to N and N at most {}", Shard::MOST))
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.0, self.1)
    }
}

impl Design {
    pub fn agent(&self, name: &str) -> Option<usize> {
        self.agents.iter().position(|agent| agent.name == name)
    }

    pub fn game(&self, name: &str) -> Option<usize> {
        self.games.iter().position(|game| game.label.name == name)
    }

    /// Gives the default openings of format 1 to the games that have today's, and that `had_them`
    /// accepts.
    pub fn keep_former_openings(&mut self, had_them: impl Fn(&GameDesign) -> bool) {
        for game in self.games.iter_mut().filter(|game| had_them(game)) {
            game.openings = game.openings.as_named();
        }
    }

    /// Whether `games.csv` has the column `position`.
    pub fn has_positions(&self) -> bool {
        self.games.iter().any(|game| game.openings.set_up)
    }

    /// Whether this agent meets all others.
    pub fn challenges(&self, agent: usize) -> bool {
        self.gauntlet.is_empty() || self.gauntlet.contains(&self.agents[agent].name)
    }

    /// Checks that `new` has all the games of this design, unchanged; it may have more pairs,
    /// agents, pairings or game specs, in any order. Fails with the first difference, in words.
    pub fn check_extended_by(&self, new: &Design) -> Result<(), String> {
        same("`seed`", &self.seed, &new.seed)?;
        same("the shard", &self.shard.map(|s| s.to_string()), &new.shard.map(|s| s.to_string()))?;
        same("`anchor`", &self.anchor, &new.anchor)?;
        same("`sprt`", &self.sprt, &new.sprt)?;
        same("`figures`", &self.figures, &new.figures)?;
        let gone = |kind, name: &str| format!("{kind} `{}` is there but not here", excerpt(name));
        let place = |old: &Label| new.agent(&old.name).ok_or_else(|| gone("agent", &old.name));
        let places = self.agents.iter().map(place).collect::<Result<Vec<_>, _>>()?;
        if self.sprt.is_some() && places != [0, 1] {
            return Err("the sequential test has its agents the other way round".to_owned());
        }
        let idle: Vec<usize> =
            (0..places.len()).filter(|&old| !new.challenges(places[old])).collect();
        if idle.len() > 1 && idle.iter().any(|&old| self.challenges(old)) {
            return Err("`gauntlet` leaves out pairings that are there".to_owned());
        }
        for old in &self.games {
            let name = &old.label.name;
            let game = &new.games[new.game(name).ok_or_else(|| gone("game", name))?];
            same(format_args!("game `{name}`"), &old.spec, &game.spec)?;
            old.openings.check_same(&game.openings, &format!("`{name}`"))?;
            if game.pairs < old.pairs {
                same(
                    format_args!("`pairs` of `{name}`, which may only grow,"),
                    &old.pairs,
                    &game.pairs,
                )?;
            }
        }
        self.check_same_agents(new)
    }

    /// Checks that the agents of both designs have the same specs in the games of both.
    pub fn check_same_agents(&self, new: &Design) -> Result<(), String> {
        let places: Vec<_> = self.agents.iter().map(|agent| new.agent(&agent.name)).collect();
        for old in &self.games {
            let Some(game) = new.game(&old.label.name) else { continue };
            for ((agent, spec), place) in self.agents.iter().zip(&old.specs).zip(&places) {
                let Some(own) = place.and_then(|place| new.games[game].specs.get(place)) else {
                    continue;
                };
                same(format_args!("agent `{}`", agent.name), spec, own)?;
            }
        }
        Ok(())
    }
}

/// Fails with the difference between a stored setting and a new one, in words.
pub(crate) fn same<T: PartialEq + Serialize>(
    subject: impl Display,
    old: &T,
    new: &T,
) -> Result<(), String> {
    let shown = |value| match serde_json::to_string(value).unwrap_or_default() {
        text if text == "null" => "not set".to_owned(),
        text => text,
    };
    if old == new {
        Ok(())
    } else {
        Err(format!("{subject} is {} there, {} here", shown(old), shown(new)))
    }
}
