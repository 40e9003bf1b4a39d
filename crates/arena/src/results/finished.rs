//! What is kept of a finished game.

use serde::{Deserialize, Serialize};

use crate::design::Fixture;
use torneio_rules::{Key, Outcome, Seat, Step};
use torneio_search::{Fault, FaultKind, Source};

/// An agent that fails so many games in a row stops the run.
pub(crate) const MOST_FAILURES: u32 = 10;

/// A finished game, without its moves.
#[derive(Clone, Copy)]
pub(crate) struct Finished {
    pub fixture: Fixture,
    pub outcome: Outcome,
    pub ending: Ending,
    /// By seat.
    pub costs: [Cost; 2],
}

impl Finished {
    /// The agent that lost, unless the game was drawn.
    pub fn loser(&self) -> Option<usize> {
        Seat::BOTH
            .into_iter()
            .find(|&seat| self.outcome.sign(seat) < 0)
            .map(|seat| self.fixture.seats[seat])
    }

    /// The moves that the agents chose, which follow the opening.
    pub fn chosen_moves(&self) -> usize {
        // The turn on which a game was lost other than by the rules has a cost, but no move.
        let unplayed = u64::from(self.ending != Ending::Normal);
        self.costs[0].moves.saturating_add(self.costs[1].moves).saturating_sub(unplayed) as usize
    }
}

/// The cells of a row that tell how its game went. See [`Played`] for each.
#[derive(Clone, Copy)]
pub(crate) struct Course<'a> {
    pub position: &'a str,
    pub moves: &'a str,
    pub figures: &'a str,
}

impl Course<'_> {
    /// The number of moves.
    pub fn length(self) -> usize {
        memchr::memchr_iter(b' ', self.moves.as_bytes()).count()
            + usize::from(!self.moves.is_empty())
    }

    /// A hash that two games share if one repeats the other.
    pub fn hash(self) -> u64 {
        Key::of(&(self.position.as_bytes(), self.moves.as_bytes())).low()
    }
}

/// A finished game with its moves.
pub(crate) struct Played {
    pub game: Finished,
    /// The position that it began from, which is empty for the game's own start.
    pub position: String,
    /// From there, joined by spaces. A move that was illegal or too late is not among them.
    pub moves: String,
    /// The [figures](super::Figures) of the moves after the opening, if the run records them.
    pub figures: String,
    /// The loser's own account of a move that it did not make.
    pub fault: Option<Box<Fault>>,
    /// What the agents had to say of themselves, such as that they overrun their time.
    pub warnings: Vec<String>,
    /// One for each move after the opening, if the plan keeps them.
    pub targets: Vec<Target>,
}

/// What a network can learn from a [decision](torneio_search::Decision).
pub(crate) struct Target {
    pub source: Source,
    pub policy: Vec<Vec<(Step, f32)>>,
    pub value: Option<f64>,
}

impl Played {
    /// A game that is read back from a folder.
    pub fn stored(game: Finished, course: Course) -> Played {
        let [position, moves, figures] =
            [course.position, course.moves, course.figures].map(str::to_owned);
        Played {
            game,
            position,
            moves,
            figures,
            fault: None,
            warnings: Vec::new(),
            targets: Vec::new(),
        }
    }

    pub fn course(&self) -> Course<'_> {
        Course { position: &self.position, moves: &self.moves, figures: &self.figures }
    }

    /// The agent that broke down in this game, and its account of that. To resign is no failure.
    pub fn failure(&self) -> Option<(usize, &Fault)> {
        let fault = self.fault.as_deref().filter(|fault| fault.kind != FaultKind::Resign)?;
        Some((self.game.loser()?, fault))
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    /// By the rules.
    Normal,
    /// The loser's clock ran out.
    Time,
    /// The loser chose a move that the rules do not allow.
    Illegal,
    /// The loser exited, or broke its protocol.
    Crash,
    /// The loser gave up.
    Resign,
}

impl From<FaultKind> for Ending {
    fn from(kind: FaultKind) -> Ending {
        match kind {
            FaultKind::Resign => Ending::Resign,
            FaultKind::Time => Ending::Time,
            FaultKind::Illegal => Ending::Illegal,
            FaultKind::Crash => Ending::Crash,
        }
    }
}

impl Ending {
    pub const ALL: [Ending; 5] =
        [Ending::Normal, Ending::Time, Ending::Illegal, Ending::Crash, Ending::Resign];

    /// Whether the result says more about a failure than about the play.
    pub fn is_forfeit(self) -> bool {
        !matches!(self, Ending::Normal | Ending::Resign)
    }

    pub fn name(self) -> &'static str {
        match self {
            Ending::Normal => "normal",
            Ending::Time => "time",
            Ending::Illegal => "illegal",
            Ending::Crash => "crash",
            Ending::Resign => "resign",
        }
    }
}

/// What an agent spent. Whole numbers add up to the same in any order.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Cost {
    pub moves: u64,
    pub nodes: u64,
    pub nanoseconds: u64,
}

impl Cost {
    pub fn add(&mut self, more: Cost) {
        self.moves = self.moves.saturating_add(more.moves);
        self.nodes = self.nodes.saturating_add(more.nodes);
        self.nanoseconds = self.nanoseconds.saturating_add(more.nanoseconds);
    }
}
