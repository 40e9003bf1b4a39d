//! Why an agent gave no move.

use std::fmt;

/// An agent's own account of a move that it did not make.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// What a referee records as the game's ending.
    pub kind: FaultKind,
    /// What happened, in a line.
    pub reason: String,
    /// The end of the program's error output, if the agent is another program.
    pub error_output: String,
    /// Whether the agent itself is unsound, as a network that gives NaN is. Its games would measure
    /// nothing, so a run stops and counts no loss.
    pub is_fatal: bool,
}

/// The ways to lose a game other than by its rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The agent gave up.
    Resign,
    /// Its reply was late, or never came.
    Time,
    /// Its reply was not a legal move.
    Illegal,
    /// It exited, or broke its protocol.
    Crash,
}

impl Fault {
    /// A fault with no error output.
    pub fn new(kind: FaultKind, reason: impl Into<String>) -> Fault {
        Fault { kind, reason: reason.into(), error_output: String::new(), is_fatal: false }
    }

    /// A fault that is [fatal](Fault::is_fatal).
    pub fn fatal(reason: impl Into<String>) -> Fault {
        Fault { is_fatal: true, ..Fault::new(FaultKind::Crash, reason) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        if !self.error_output.is_empty() {
            f.write_str("\nIts error output ends:")?;
        }
        self.error_output.lines().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl std::error::Error for Fault {}
