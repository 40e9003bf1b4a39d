//! `elo.csv` and `pairings.csv`. What is missing is an empty cell.

use anyhow::Result;

use super::names::escape;
use crate::rating::{Pairing, Rating};
use crate::tournament::{InGame, Standings};

pub(super) fn elo(standings: &Standings) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["game", "agent", "elo", "low", "high", "games", "wins", "draws", "losses"])?;
    for InGame { game, line } in &standings.ratings {
        let Rating { agent, elo, low, high, games, wins, draws, losses, .. } = line;
        let estimate = [elo, low, high].map(decimals);
        csv.serialize((escape(game), escape(agent), estimate, [games, wins, draws, losses]))?;
    }
    Ok(csv.into_inner()?)
}

pub(super) fn pairings(standings: &Standings) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["game", "agent", "opponent", "games", "score", "elo", "low", "high"])?;
    for InGame { game, line } in &standings.pairings {
        let Pairing { agent, opponent, games, score, elo, low, high, .. } = line;
        let names = [game, agent, opponent].map(|name| escape(name));
        csv.serialize((names, games, score, [elo, low, high].map(decimals)))?;
    }
    Ok(csv.into_inner()?)
}

fn decimals(elo: &Option<f64>) -> Option<String> {
    elo.map(|elo| format!("{elo:.4}"))
}
