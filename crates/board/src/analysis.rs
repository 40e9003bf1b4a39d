//! What an agent found in a position, in the game's notation.

use std::fmt;

use serde::Serialize;
use torneio_rules::{Move, Outcome, State};
use torneio_search::Decision;

use crate::record::line_notation;
use crate::wording::{grouped, per_second};

/// What an agent found in a position.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The agent's spec, with every option written out.
    pub agent: String,
    /// The move that it would play, in the game's notation.
    pub best: String,
    /// The same move, for [`Session::play`](crate::Session::play).
    #[serde(skip)]
    pub best_move: Move,
    /// How the position stands for the mover, from -1 (lost) to 1 (won).
    pub value: Option<f64>,
    /// `first`, `second` or `draw`, if the search proved the outcome.
    pub proven: Option<&'static str>,
    /// The depth that was searched in full, in whole moves.
    pub depth: Option<u32>,
    /// The moves that it expects, from `best` on.
    pub line: Vec<String>,
    /// Positions searched, or simulations run.
    pub nodes: u64,
    /// The time of the search.
    pub seconds: f64,
    /// The best moves, best first, if any were asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub top: Vec<RankedMove>,
}

/// One of the best moves of an [`Analysis`].
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct RankedMove {
    /// The move, in the game's notation.
    #[serde(rename = "move")]
    pub notation: String,
    /// What it is worth to the mover, from -1 (lost) to 1 (won).
    pub value: Option<f64>,
    /// The moves that are expected, from this one on.
    pub line: Vec<String>,
    /// `first`, `second` or `draw`, if the search proved the outcome after it.
    pub proven: Option<&'static str>,
    /// The simulations through it.
    pub visits: Option<u32>,
    /// The depth to which it was searched, in whole moves.
    pub depth: Option<u32>,
}

impl RankedMove {
    /// Its value, or a word for what is proved.
    pub(crate) fn worth(&self) -> Option<String> {
        match (self.proven, self.value) {
            (Some("draw"), _) => Some("draws".to_owned()),
            (Some(_), Some(value)) => Some((if value > 0.0 { "wins" } else { "loses" }).to_owned()),
            (_, value) => value.map(|value| format!("{value:+.3}")),
        }
    }
}

impl Analysis {
    /// The analysis that a `decision` in `state` amounts to, with its `top` best moves.
    pub(crate) fn new(
        agent: &str,
        state: &dyn State,
        decision: &Decision,
        top: usize,
        seconds: f64,
    ) -> Analysis {
        let top = decision.candidates(top).into_iter().map(|candidate| RankedMove {
            notation: state.notation(candidate.line[0]),
            value: candidate.value,
            line: line_notation(state, &candidate.line),
            proven: candidate.proven.map(Outcome::name),
            visits: candidate.visits,
            depth: candidate.depth,
        });
        Analysis {
            agent: agent.to_owned(),
            best: state.notation(decision.best),
            best_move: decision.best,
            value: decision.value,
            proven: decision.proven.map(Outcome::name),
            depth: decision.depth,
            line: line_notation(state, &decision.line),
            nodes: decision.nodes,
            seconds,
            top: top.collect(),
        }
    }

    /// The move, its value and its line in one row, for showing a search as it goes.
    pub fn in_brief(&self) -> String {
        let value = self.value.map(|value| format!("{value:+.3}  ")).unwrap_or_default();
        let depth = self.depth.map(|depth| format!("depth {depth}  ")).unwrap_or_default();
        let line = if self.line.is_empty() { self.best.clone() } else { self.line.join(" ") };
        format!("{value}{depth}{} nodes  {line}", grouped(self.nodes))
    }

    fn write_top(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_visits = self.top.iter().any(|ranked| ranked.visits.is_some());
        let has_depths = self.top.iter().any(|ranked| ranked.depth.is_some());
        let (effort, room) = match (has_visits, has_depths) {
            (true, _) => ("visits", 13),
            (false, true) => ("depth", 7),
            (false, false) => ("", 0),
        };
        let width =
            self.top.iter().map(|ranked| ranked.notation.chars().count()).fold(4, usize::max);
        write!(f, "\n\n{:width$}  {:>6}{effort:>room$}  line", "move", "value")?;
        self.top.iter().try_for_each(|ranked| {
            let value = ranked.worth().unwrap_or_default();
            let effort = ranked.visits.or(ranked.depth).map(|count| grouped(count.into()));
            let (effort, line) = (effort.unwrap_or_default(), ranked.line.join(" "));
            write!(f, "\n{:width$}  {value:>6}{effort:>room$}  {line}", ranked.notation)
        })
    }
}

impl fmt::Display for Analysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "best    {}", self.best)?;
        if let Some(value) = self.value {
            writeln!(f, "value   {value:+.3} for the mover, from -1 (lost) to +1 (won)")?;
        }
        if let Some(winner) = self.proven {
            writeln!(f, "proven  {winner}{}", if winner == "draw" { "" } else { " wins" })?;
        }
        if let Some(depth) = self.depth {
            writeln!(f, "depth   {depth}")?;
        }
        if !self.line.is_empty() {
            writeln!(f, "line    {}", self.line.join(" "))?;
        }
        let (nodes, speed) = (grouped(self.nodes), grouped(per_second(self.nodes, self.seconds)));
        write!(f, "nodes   {nodes} in {:.3} s ({speed} a second)", self.seconds)?;
        if self.top.is_empty() { Ok(()) } else { self.write_top(f) }
    }
}
