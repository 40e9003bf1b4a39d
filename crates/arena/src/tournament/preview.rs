//! What a tournament would play.

use std::fmt;

use indicatif::HumanBytes;
use serde::Serialize;
use torneio_board::wording::{counted, grouped, table};

use crate::design::Design;

/// The size of a tournament whose every spec has been checked. Its JSON also has the experiment,
/// with every option written out.
#[derive(Serialize)]
pub struct Preview {
    /// The games to play.
    pub planned: u64,
    /// Those that its folder has, if a folder was named.
    pub finished: Option<u64>,
    /// The pairings in each game.
    pub pairings: u64,
    /// The most bytes that each game at once may need.
    pub memory: u64,
    #[serde(flatten)]
    pub(super) design: Design,
}

impl fmt::Display for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Design { agents, games, shard, sprt, .. } = &self.design;
        writeln!(
            f,
            "{} in {}",
            counted(agents.len() as u64, "agent"),
            counted(self.pairings, "pairing")
        )?;
        agents.iter().try_for_each(|agent| writeln!(f, "  {}", agent.name))?;
        let rows = games.iter().map(|game| {
            [game.label.name.clone(), grouped(game.pairs), grouped(2 * game.pairs * self.pairings)]
        });
        let header = ["game", "pairs", "games"].map(String::from);
        writeln!(f, "\n{}\n", table(1, [header].into_iter().chain(rows)))?;
        let whole = shard.map_or("The run".to_owned(), |shard| format!("Shard {shard}"));
        let limit = if sprt.is_some() { "at most " } else { "" };
        writeln!(f, "Each game at once may need {} of memory.", HumanBytes(self.memory))?;
        write!(f, "Every spec is valid. {whole} has {limit}{}", counted(self.planned, "game"))?;
        match self.finished {
            Some(finished) => write!(f, ", and its folder has {} of them.", grouped(finished)),
            None => write!(f, "."),
        }
    }
}
