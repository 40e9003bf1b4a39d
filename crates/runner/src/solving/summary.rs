//! The result of `solve`, as JSON and for people.

use std::fmt;

use serde::Serialize;

use crate::board::drawing::Figure;
use crate::board::solution::{Answer, Medium};
use crate::board::wording::grouped;

#[derive(Serialize)]
pub(crate) struct Summary {
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_swap: Option<Answer>,
    /// `time` or `interrupt`, if something that was asked for is missing for that reason.
    pub stopped: Option<&'static str>,
    pub method: &'static str,
    pub plain: bool,
    /// This and the next two cover both solves, if there are two, but not the writing of a proof.
    pub nodes: u64,
    pub seconds: f64,
    pub collision_chance: f64,
    /// The files that were written.
    pub proof: Option<String>,
    pub svg: Option<String>,
}

impl Summary {
    /// The map of the answer, and that of the companion game if it was solved too.
    pub fn maps(&self, medium: Medium) -> Vec<Figure> {
        [&self.answer].into_iter().chain(&self.without_swap).map(|it| it.map(medium)).collect()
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
        let (nodes, speed) = (
            grouped(self.nodes),
            grouped(crate::board::wording::per_second(self.nodes, self.seconds)),
        );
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
