//! What an agent answers.

use std::time::Duration;

use torneio_rules::{Move, Outcome, Seat, State, Step};

use super::{Fault, FaultKind};

/// An agent's move and what its search found, or its reason for making no move.
///
/// ```
/// use torneio_search::{Decision, FaultKind, Registry};
///
/// let state = Registry::standard().game("ouri", None)?.item.start();
/// let mut decision = Decision::new(state.read_move("C")?);
/// decision.value = Some(0.1);
///
/// let resignation = Decision::resign(&*state, "it is too far behind");
/// assert_eq!(resignation.fault.unwrap().kind, FaultKind::Resign);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// The move to play.
    pub best: Move,
    /// What chose it.
    pub source: Source,
    /// Positions searched, or simulations run.
    pub nodes: u64,
    /// If the turn [wants](crate::Turn::wants_visits) them: the visits of each whole move that has any.
    /// There are none if a proof or a rule chose the move, since they would point elsewhere.
    pub visits: Vec<(Move, u32)>,
    /// Likewise, the search's policy at each step of `best`: the steps that it gives a chance, with
    /// chances that add up to 1. They follow the visits, or are Gumbel search's improved policy.
    pub policy: Vec<Vec<(Step, f32)>>,
    /// The best moves that the search found, as far as the turn [wants](crate::Turn::top) them.
    /// [`Decision::candidates`] completes the list.
    pub top: Vec<Candidate>,
    /// The depth that was searched in full, in whole moves.
    pub depth: Option<u32>,
    /// How the position stands for the mover, from -1 (lost) to 1 (won).
    pub value: Option<f64>,
    /// The outcome under best play, if the search proved it.
    pub proven: Option<Outcome>,
    /// The moves expected, from `best` on. It may be empty.
    pub line: Vec<Move>,
    /// Set if the agent resigns or has failed. It then loses the game, and `best` is not played.
    pub fault: Option<Fault>,
    /// How long the agent waited for something that other games were using. A referee does not count
    /// that as its time.
    pub waited: Duration,
}

/// What chose a decision's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The agent's search, or whatever else it does.
    Search,
    /// Chance, by the search's visits and a temperature. The value is still that of the best move.
    Temperature,
    /// A proof that the move wins, or draws where nothing wins.
    Proof,
    /// A rule of thumb of the game's knowledge, which overruled the search.
    Rule,
}

impl Source {
    /// All of them.
    pub const ALL: [Source; 4] = [Source::Search, Source::Temperature, Source::Proof, Source::Rule];

    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Source::Search => "search",
            Source::Temperature => "temperature",
            Source::Proof => "proof",
            Source::Rule => "rule",
        }
    }
}

impl Decision {
    /// A move with nothing known about it.
    pub fn new(best: Move) -> Decision {
        Decision {
            best,
            source: Source::Search,
            nodes: 0,
            visits: Vec::new(),
            policy: Vec::new(),
            top: Vec::new(),
            depth: None,
            value: None,
            proven: None,
            line: Vec::new(),
            fault: None,
            waited: Duration::ZERO,
        }
    }

    /// Gives up a game that is not over. `reason` is one line for the log.
    pub fn resign(state: &dyn State, reason: impl Into<String>) -> Decision {
        Decision::forfeit(state, Fault::new(FaultKind::Resign, reason))
    }

    /// Loses a game that is not over by `fault`. `best` is still a legal move, so a caller that
    /// does not look for a fault comes to no harm.
    pub fn forfeit(state: &dyn State, fault: Fault) -> Decision {
        let best = state.legal_moves().first().copied().unwrap_or_default();
        Decision { fault: Some(fault), ..Decision::new(best) }
    }

    /// Up to `most` of the best moves, best first. The first is always the decision's own move, even
    /// from an agent that lists none.
    pub fn candidates(&self, most: usize) -> Vec<Candidate> {
        let is_best = |candidate: &&Candidate| candidate.line[0] == self.best;
        let listed = self.top.iter().find(is_best);
        // The decision's value belongs to the search's favourite, which advice or chance may pass over.
        let has_value = self.proven.is_some() || self.top.first().as_ref().is_none_or(is_best);
        let first = Candidate {
            line: if self.line.first() == Some(&self.best) {
                self.line.clone()
            } else {
                vec![self.best]
            },
            value: if has_value {
                self.value
            } else {
                listed.and_then(|candidate| candidate.value)
            },
            proven: self.proven,
            visits: listed.and_then(|candidate| candidate.visits),
            depth: listed.and_then(|candidate| candidate.depth).or(self.depth),
        };
        let others = self.top.iter().filter(|candidate| !is_best(candidate)).cloned();
        [first].into_iter().chain(others).take(most).collect()
    }

    /// This decision, to play the first move of `line`.
    pub(crate) fn with_line(self, line: Vec<Move>) -> Decision {
        Decision { best: line[0], line, ..self }
    }

    /// This decision of `mover`, now known to lead to `outcome`.
    pub(crate) fn proved(mut self, outcome: Outcome, mover: Seat) -> Decision {
        if self.line.is_empty() {
            self.line.push(self.best);
        }
        Decision { value: Some(outcome.sign(mover).into()), proven: Some(outcome), ..self }
    }
}

/// One of the best moves that a search has found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move, and then those that are expected after it. It is never empty.
    pub line: Vec<Move>,
    /// What the move is worth to the mover, from -1 (lost) to 1 (won).
    pub value: Option<f64>,
    /// The outcome under best play after the move, if the search proved it.
    pub proven: Option<Outcome>,
    /// The simulations through it.
    pub visits: Option<u32>,
    /// The depth to which it was searched, in whole moves and counting itself.
    pub depth: Option<u32>,
}
