//! `elo.csv`, `pairings.csv` and `sprt.csv`. What is missing is an empty cell.

use std::collections::BTreeSet;

use crate::Result;

use crate::design::{Design, Label};
use crate::rating::{Pairing, Rating};
use crate::results::{InGame, Standings, Verdict};
use crate::sheet::escape;

#[rustfmt::skip]
const ELO_COLUMNS: [&str; 12] = [
    "game", "agent", "elo", "low", "high", "games", "wins", "draws", "losses",
    "seconds_per_move", "nodes_per_move", "forfeits",
];

/// The columns of `elo.csv` for the options that a design sweeps.
pub(crate) struct Swept<'a> {
    design: &'a Design,
    /// The options of the agents, and those of the games.
    options: [BTreeSet<&'a str>; 2],
}

impl<'a> Swept<'a> {
    pub fn of(design: &'a Design) -> Swept<'a> {
        let keys = |label: &'a Label| label.swept.keys().map(String::as_str);
        let of_agents = design.agents.iter().flat_map(keys).collect();
        let of_games = design.games.iter().flat_map(|game| keys(&game.label)).collect();
        Swept { design, options: [of_agents, of_games] }
    }

    /// An option keeps its own name unless another column has that.
    pub fn columns(&self) -> Vec<String> {
        let column = |owner: &str, key: &str, taken: bool| match taken || ELO_COLUMNS.contains(&key)
        {
            true => format!("{owner}_{key}"),
            false => key.to_owned(),
        };
        let [of_agents, of_games] = &self.options;
        let of_games = of_games.iter().map(|key| column("game", key, of_agents.contains(key)));
        of_agents.iter().map(|key| column("agent", key, false)).chain(of_games).collect()
    }

    /// A rating's value in each of the columns, where it has one.
    pub fn cells(&self, InGame { game, line, .. }: &InGame<Rating>) -> Vec<Option<&'a str>> {
        let design = self.design;
        let game = design.game(game).map(|at| &design.games[at].label);
        let labels = [design.agent(&line.agent).map(|at| &design.agents[at]), game];
        let cells = self.options.iter().zip(labels).flat_map(|(keys, label)| {
            keys.iter().map(move |&key| Some(label?.swept.get(key)?.as_str()))
        });
        cells.collect()
    }
}

/// Without a `design` there are no costs and no swept options.
pub(crate) fn elo(design: Option<&Design>, standings: &Standings) -> Result<Vec<u8>> {
    let swept = design.map(Swept::of);
    let mut header = ELO_COLUMNS.map(String::from).to_vec();
    header.truncate(header.len() - if design.is_some() { 0 } else { 3 });
    header.extend(swept.iter().flat_map(Swept::columns));

    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(header)?;
    for rating @ InGame { game, line, cost } in &standings.ratings {
        let Rating { agent, elo, low, high, games, wins, draws, losses, .. } = line;
        // A negative number is no formula, and must stay a number.
        let swept = swept.iter().flat_map(|swept| swept.cells(rating)).map(|text| {
            text.map(|text| if text.parse::<f64>().is_ok() { text.into() } else { escape(text) })
        });
        let costs =
            Vec::from_iter(cost.map(|it| (it.seconds_per_move, it.nodes_per_move, it.forfeits)));
        let (estimate, record) = ([elo, low, high].map(decimals), [games, wins, draws, losses]);
        csv.serialize((
            escape(game),
            escape(agent),
            estimate,
            record,
            costs,
            Vec::from_iter(swept),
        ))?;
    }
    written(csv)
}

pub(crate) fn pairings(standings: &Standings) -> Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["game", "agent", "opponent", "games", "score", "elo", "low", "high", "los"])?;
    for InGame { game, line, .. } in &standings.pairings {
        let Pairing { agent, opponent, games, score, elo, low, high, los, .. } = line;
        let names = [game, agent, opponent].map(|name| escape(name));
        csv.serialize((names, games, score, [elo, low, high, los].map(decimals)))?;
    }
    written(csv)
}

/// The log-likelihood ratio after each pair.
pub(super) fn sprt(verdict: &Verdict) -> Result<Vec<u8>> {
    let path = &verdict.path;
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["pairs", "llr", "lower", "upper", "decision"])?;
    for (pairs, &llr) in (1..).zip(path) {
        let decision = if pairs == path.len() { verdict.decision } else { "continue" };
        csv.serialize((
            pairs,
            [llr, verdict.lower, verdict.upper].map(|x| decimals(&Some(x))),
            decision,
        ))?;
    }
    written(csv)
}

/// What a writer has written.
pub(crate) fn written(csv: csv::Writer<Vec<u8>>) -> Result<Vec<u8>> {
    Ok(csv.into_inner().map_err(|error| error.into_error())?)
}

fn decimals(number: &Option<f64>) -> Option<String> {
    number.map(|number| format!("{number:.4}"))
}
