//! The input: agents and the games between them.

use std::collections::{BTreeMap, BTreeSet};

/// An agent in the [`Results`] that named it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AgentId(pub(super) u32);

/// How a game ended, by seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Score {
    /// 1-0.
    FirstWins,
    /// ½-½.
    Draw,
    /// 0-1.
    SecondWins,
}

impl Score {
    /// The first seat's points.
    pub(super) fn points(self) -> f64 {
        match self {
            Self::FirstWins => 1.0,
            Self::Draw => 0.5,
            Self::SecondWins => 0.0,
        }
    }
}

/// One finished game. The optional fields tell which games are not independent of each other.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GameResult {
    /// The agent in the first seat.
    pub first: AgentId,
    /// The agent in the second seat.
    pub second: AgentId,
    /// Who won.
    pub score: Score,
    /// Shared by all games from one draw of an opening, across pairings.
    pub opening: Option<u64>,
    /// Shared by the two games of a pair.
    pub pair: Option<u64>,
    /// A digest of the move list, opening included, by which repeated games are recognised.
    pub moves: Option<u64>,
}

impl GameResult {
    /// A game that is independent of all others, until its optional fields are set.
    pub fn new(first: AgentId, second: AgentId, score: Score) -> GameResult {
        GameResult { first, second, score, opening: None, pair: None, moves: None }
    }
}

/// What identifies a game's independent unit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum UnitKind {
    Opening,
    Pair,
    Row,
}

/// A [`GameResult`] in 40 bytes, not 64. Absent numbers are 0.
pub(super) struct Row {
    pub first: AgentId,
    pub second: AgentId,
    pub score: Score,
    pub kind: UnitKind,
    pub unit: u64,
    pub pair: u64,
    pub moves: u64,
    pub has_moves: bool,
}

/// The results of one game, such as Hex 7x7, among any number of agents.
#[derive(Default)]
pub struct Results {
    pub(super) ids: BTreeMap<String, AgentId>,
    pub(super) rows: Vec<Row>,
}

impl Results {
    /// The agent of this name, added if it is new.
    pub fn agent(&mut self, name: &str) -> AgentId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = AgentId(self.ids.len() as u32);
        self.ids.insert(name.to_owned(), id);
        id
    }

    /// Records a game. One of an agent against itself counts for nothing but a warning.
    pub fn add(&mut self, game: GameResult) {
        let (kind, unit) = match (game.opening, game.pair) {
            (Some(opening), _) => (UnitKind::Opening, opening),
            (None, Some(pair)) => (UnitKind::Pair, pair),
            (None, None) => (UnitKind::Row, 0),
        };
        self.rows.push(Row {
            first: game.first,
            second: game.second,
            score: game.score,
            kind,
            unit,
            pair: game.pair.unwrap_or(0),
            moves: game.moves.unwrap_or(0),
            has_moves: game.moves.is_some(),
        });
    }

    pub(crate) fn games(&self) -> u64 {
        self.rows.len() as u64
    }

    pub(crate) fn agents(&self) -> usize {
        self.ids.len()
    }

    /// The names of those who met another agent. Every id must be one of these results'.
    pub(crate) fn players(&self) -> BTreeSet<&str> {
        let mut has_met = vec![false; self.agents()];
        for row in self.rows.iter().filter(|row| row.first != row.second) {
            (has_met[row.first.0 as usize], has_met[row.second.0 as usize]) = (true, true);
        }
        self.ids.iter().filter(|(_, id)| has_met[id.0 as usize]).map(|(name, _)| &**name).collect()
    }

    /// How many different twos of agents have met. Every id must be one of these results'.
    pub(crate) fn pairings(&self) -> u64 {
        let mut met = vec![false; self.agents().pow(2)];
        let is_new = |row: &&Row| {
            let [a, b] = [row.first, row.second].map(|id| id.0 as usize);
            !std::mem::replace(&mut met[a.min(b) * self.agents() + a.max(b)], true)
        };
        self.rows.iter().filter(is_new).count() as u64
    }
}
