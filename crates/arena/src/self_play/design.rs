//! Self-play as plain data, and the games that its folder has.

use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::design::{GameDesign, OpeningDesign, Shard, same};
use crate::folder::{RunDesign, Survey};
use crate::sources::Owner;
use crate::{Error, Result, files};

/// The agent's name in the record of its files. It has the second seat under this name and `#2`.
pub(super) const AGENT: &str = "agent";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SelfPlayDesign {
    pub game: String,
    /// With every option written out.
    pub agent: String,
    pub games: u64,
    pub seed: u64,
    pub shard: Option<Shard>,
    pub openings: OpeningDesign,
    /// Whether the openings have every length up to their plies.
    pub varied: bool,
    pub features: bool,
    pub resign: Option<f64>,
}

impl SelfPlayDesign {
    /// The numbers of its games, which count from 1 over all shards.
    pub fn numbers(&self) -> impl Iterator<Item = u64> + use<> {
        let Shard(first, step) = self.shard.unwrap_or(Shard(1, 1));
        (first..=self.games).step_by(step.max(1) as usize)
    }

    /// Those that no file of `folder` holds.
    pub fn missing(&self, folder: &Path) -> Result<Vec<u64>> {
        let mut held = held(folder)?;
        held.sort_by_key(|range| *range.start());
        let is_held = |number: &u64| {
            let before = held.partition_point(|range| range.start() <= number);
            held[..before].last().is_some_and(|range| range.contains(number))
        };
        Ok(self.numbers().filter(|number| !is_held(number)).collect())
    }
}

/// A file holds all the shard's games from its first to its last. In the order of their names, the
/// files have the games in order.
pub(super) fn file_name(games: RangeInclusive<u64>) -> String {
    format!("games-{:08}-{:08}.npz", games.start(), games.end())
}

fn held(folder: &Path) -> Result<Vec<RangeInclusive<u64>>> {
    let range = |name: &str| {
        let (first, last) = name.strip_prefix("games-")?.strip_suffix(".npz")?.split_once('-')?;
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    let entries =
        folder.read_dir().map_err(Error::trying(format_args!("read {}", folder.display())))?;
    Ok(entries.flatten().filter_map(|entry| range(entry.file_name().to_str()?)).collect())
}

impl RunDesign for SelfPlayDesign {
    const FILE: &str = files::MANIFESTS[2];

    fn check_extended_by(&self, new: &SelfPlayDesign) -> Result<(), String> {
        same("the game", &self.game, &new.game)?;
        self.check_same_agents(new)?;
        same("`seed`", &self.seed, &new.seed)?;
        same("`features`", &self.features, &new.features)?;
        same("`resign`", &self.resign, &new.resign)?;
        same(
            "the shard",
            &self.shard.map(|it| it.to_string()),
            &new.shard.map(|it| it.to_string()),
        )?;
        let plies = |design: &SelfPlayDesign| (!design.varied).then_some(design.openings.plies);
        same("`opening_plies`", &plies(self), &plies(new))?;
        self.openings.check_same(&new.openings, "the games")?;
        if new.games < self.games {
            same("`games`, which may only grow,", &self.games, &new.games)?;
        }
        Ok(())
    }

    fn check_same_agents(&self, new: &SelfPlayDesign) -> Result<(), String> {
        same("the agent", &self.agent, &new.agent)
    }

    fn spec_mut(&mut self, (_, agent): Owner) -> Option<&mut String> {
        if agent.is_empty() { self.openings.filter.as_mut() } else { Some(&mut self.agent) }
    }

    fn name_of(game: &GameDesign) -> &str {
        &game.spec
    }

    fn openings(&self) -> Vec<(&str, &OpeningDesign)> {
        vec![(&self.game, &self.openings)]
    }

    /// No release before format 2 had self-play.
    fn keep_former_openings(&mut self, _: impl Fn(&str) -> bool) {}

    fn survey(&self, folder: &Path) -> Result<Survey> {
        let owners = [AGENT.to_owned(), String::new()].into();
        let played = (!held(folder)?.is_empty()).then(|| (self.game.clone(), owners));
        Ok(Survey {
            played: played.into_iter().collect(),
            is_complete: self.missing(folder)?.is_empty(),
        })
    }
}
