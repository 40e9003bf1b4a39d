//! The result of `solve`, as JSON and for people.

use std::fmt;

use serde::Serialize;

use torneio_board::drawing::Figure;
use torneio_board::solution::{Answer, Medium};
use torneio_board::wording::{grouped, per_second};

use crate::Error;

/// What a solve proved, and what it took.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// What is proved of the position.
    #[serde(flatten)]
    pub answer: Answer,
    /// The same for the game's companion, if its map is drawn too: Hex without the swap rule.
    #[serde(rename = "without_swap", skip_serializing_if = "Option::is_none")]
    pub companion: Option<Answer>,
    /// `time` or `interrupt`, if something that was asked for is missing for that reason.
    pub stopped: Option<&'static str>,
    /// `dfpn` or `alphabeta`.
    pub method: &'static str,
    /// Whether nothing but the rules was used.
    pub plain: bool,
    /// The positions searched. This and the next two cover both solves, if there are two, but not
    /// the writing of a proof.
    pub nodes: u64,
    /// The time of the search.
    pub seconds: f64,
    /// A bound on the chance that two positions with one key made the answer wrong.
    pub collision_chance: f64,
    /// The proof's file, if it was written.
    pub proof: Option<String>,
    /// The map's file, likewise.
    pub svg: Option<String>,
    /// What went wrong, such as a file that could not be written. The answer holds all the same.
    #[serde(skip)]
    pub failures: Vec<Error>,
}

impl Summary {
    /// The map of the answer, and that of the companion game if it was solved too.
    pub fn maps(&self, medium: Medium) -> Vec<Figure> {
        [&self.answer].into_iter().chain(&self.companion).map(|it| it.map(medium)).collect()
    }
}

/// The alternate form, `{:#}`, has a terminal's colours.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let answer = &self.answer;
        if answer.moves.is_some() {
            for map in self.maps(Medium::Terminal) {
                writeln!(f, "{}\n", map.text(f.alternate()))?;
            }
        }

        write!(f, "{answer}")?;
        for (name, file) in [("proof", &self.proof), ("svg", &self.svg)] {
            file.iter().try_for_each(|file| writeln!(f, "{name:<10}{file}"))?;
        }
        if let Some(cause) = self.stopped {
            let cause = if cause == "time" { "at the time limit" } else { "by an interruption" };
            writeln!(f, "stopped   {cause}; only what is proved is shown")?;
        }
        let rules = if self.plain { ", with the rules alone" } else { "" };
        writeln!(f, "method    {}{rules}", self.method)?;
        let (nodes, speed) = (grouped(self.nodes), grouped(per_second(self.nodes, self.seconds)));
        writeln!(f, "nodes     {nodes} in {:.3} s ({speed} a second)", self.seconds)?;
        // Rounded up, because it is a bound.
        match self.collision_chance.log10().ceil() {
            power if power >= 0.0 => write!(f, "risk      a hash collision cannot be ruled out"),
            power => {
                let power = power.max(-18.0);
                write!(f, "risk      the chance of a hash collision is at most 1e{power}")
            }
        }
    }
}
