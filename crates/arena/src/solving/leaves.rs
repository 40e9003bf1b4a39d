//! Solving again the leaves that a proof takes on trust.

use std::time::Instant;

use serde::Serialize;
use torneio_board::record::notation;
use torneio_rules::proof::Leaf;
use torneio_rules::{Dice, InputError, Seat, State};
use torneio_search::Ruleset;
use torneio_search::solve::Limits;

use super::SolveOptions;
use crate::{Control, Result};

/// What a check does about the leaves that a proof takes on trust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaves {
    /// It only counts them.
    Trusted,
    /// It draws some at random, and solves each by the rules alone.
    Sample {
        /// How many. If the proof has fewer, it takes them all.
        count: usize,
        /// The seed of the draw.
        seed: u64,
        /// The nodes after which a leaf counts as too hard.
        nodes: u64,
    },
    /// It solves the one on this line of the file, with the game's theory and without a limit.
    Line(u64),
}

/// A leaf that has been solved again, and found to be as its proof says.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SolvedLeaf {
    /// Its line in the file.
    pub line: u64,
    /// The rule that it names.
    pub rule: String,
    /// The moves to it, with those of the proof's header.
    pub moves: Vec<String>,
    /// The positions that were searched.
    pub nodes: u64,
    /// The time that this took.
    pub seconds: f64,
}

/// A leaf that has been picked.
struct Picked {
    line: u64,
    rule: String,
    state: Box<dyn State>,
    claimant: Seat,
    least: i32,
}

/// Picks leaves as a proof streams by.
pub(super) struct Picker {
    wanted: Leaves,
    picked: Vec<Picked>,
    seen: u64,
    dice: Dice,
}

impl Picker {
    pub fn new(wanted: Leaves) -> Picker {
        let seed = if let Leaves::Sample { seed, .. } = wanted { seed } else { 0 };
        Picker { wanted, picked: Vec::new(), seen: 0, dice: Dice::new(seed) }
    }

    pub fn see(&mut self, Leaf { line, rule, state, claimant, least, .. }: Leaf) {
        self.seen += 1;
        let pick = || Picked { line, rule: rule.to_owned(), state: state.fork(), claimant, least };
        match self.wanted {
            Leaves::Line(wanted) if wanted == line => self.picked.push(pick()),
            Leaves::Sample { count, .. } if self.picked.len() < count => self.picked.push(pick()),
            // Reservoir sampling: every leaf so far has the same chance to be among those kept.
            Leaves::Sample { .. } => {
                let place = usize::try_from(self.dice.word() % self.seen).ok();
                place
                    .and_then(|place| self.picked.get_mut(place))
                    .into_iter()
                    .for_each(|old| *old = pick());
            }
            _ => {}
        }
    }

    /// Solves the picked leaves, and refuses the proof if one is false. One that is too hard gives `None`.
    pub fn solve(mut self, game: &Ruleset, control: &Control) -> Result<Vec<Option<SolvedLeaf>>> {
        // A sample has one thread, so that its counts are the same on every machine.
        let (options, work) = match self.wanted {
            Leaves::Line(line) if self.picked.is_empty() => {
                return Err(InputError::new(format!(
                    "line {line} is not a leaf, which begins with `!`"
                ))
                .into());
            }
            _ if self.picked.is_empty() => return Ok(Vec::new()),
            Leaves::Sample { nodes, .. } => {
                (SolveOptions { plain: true, threads: Some(1), ..SolveOptions::default() }, nodes)
            }
            _ => (SolveOptions::default(), u64::MAX),
        };
        let (solver, count) = (game.solver(&options.settings(control)?)?, self.picked.len() as u64);
        self.picked.sort_by_key(|leaf| leaf.line);
        let solve = |(done, Picked { line, rule, state, claimant, least }): (u64, Picked)| {
            control.progress(Some([done, count]), format!("solving leaf {} of {count}", done + 1));
            let (began, before, is_first) =
                (Instant::now(), solver.progress().nodes, claimant == Seat::First);
            let for_first = if is_first { least } else { state.stakes().opposed(least) };
            let holds = solver.reaches(
                &*state,
                for_first,
                Limits { work, until: None, stop: control.stop_flag() },
            );
            control.check()?;
            let moves = notation(&*state);
            if holds == Some(!is_first) {
                let place = if moves.is_empty() {
                    "at the root".to_owned()
                } else {
                    format!("after {}", moves.join(" "))
                };
                let cause = format!(
                    "line {line}: `!{rule}` is false: {claimant} does not get {least} ({place})"
                );
                return Err(InputError::new(cause).into());
            }
            let (nodes, seconds) =
                (solver.progress().nodes - before, began.elapsed().as_secs_f64());
            Ok(holds.map(|_| SolvedLeaf { line, rule, moves, nodes, seconds }))
        };
        (0..).zip(self.picked).map(solve).collect()
    }
}
