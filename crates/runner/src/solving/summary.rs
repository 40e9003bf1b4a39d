//! The result of `solve`, as JSON and for people.

use std::fmt;

use serde::Serialize;

use super::{Answer, Medium, maps};
use crate::console::output::{self, grouped};
use crate::drawing;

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

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let answer = &self.answer;
        if answer.moves.is_some() {
            for map in maps(answer, self.without_swap.as_ref(), Medium::Terminal) {
                writeln!(f, "{}\n", map.text(drawing::wants_colour()))?;
            }
        }
        writeln!(f, "game      {}\nposition  {}", answer.game, answer.position)?;
        match answer.to_move {
            Some(mover) => writeln!(f, "to move   {mover}")?,
            None => writeln!(f, "to move   nobody: the game is over")?,
        }
        let [least, most] = answer.bounds;
        match (answer.proven, least, most) {
            (Some(winner), ..) => writeln!(f, "winner    {winner}")?,
            (None, 0, _) => writeln!(f, "winner    not known; first gets at least a draw")?,
            (None, _, 0) => writeln!(f, "winner    not known; second gets at least a draw")?,
            (None, ..) => writeln!(f, "winner    not known")?,
        }
        match answer.margin {
            Some(Some(margin)) => writeln!(f, "margin    {margin:+} for first")?,
            Some(None) => writeln!(f, "margin    from {least:+} to {most:+} for first")?,
            None => {}
        }
        if let Some(best) = &answer.best {
            writeln!(f, "best      {best}\nline      {}", answer.line.join(" "))?;
        }
        for (name, file) in [("proof", &self.proof), ("svg", &self.svg)] {
            file.iter().try_for_each(|file| writeln!(f, "{name:<10}{file}"))?;
        }
        if let Some(cause) = self.stopped {
            let cause = if cause == "time" { "at the time limit" } else { "by an interruption" };
            writeln!(f, "stopped   {cause}; only what is proved is shown")?;
        }
        let rules = if self.plain { ", with the rules alone" } else { "" };
        writeln!(f, "method    {}{rules}", self.method)?;
        let (nodes, speed) = (grouped(self.nodes), grouped(output::rate(self.nodes, self.seconds)));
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
