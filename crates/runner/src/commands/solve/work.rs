//! The solves of one command, which share a time limit and take turns with the memory.

use std::io;

use anyhow::{Context, Result};

use crate::board::Position;

use crate::board::solution::Answer;
use crate::console::output;
use crate::files::Target;
use crate::rules::State;
use crate::rules::proof::Header;
use crate::search::solve::{Method, Scope, Settings, Solver};
use crate::solving::{Summary, TableFile, Watch};

pub(super) struct Work {
    pub settings: Settings,
    pub scope: Scope,
    pub watch: Watch,
    /// Files that could not be written. They do not keep the answer from being printed.
    pub failures: Vec<anyhow::Error>,
}

impl Work {
    pub fn solver(
        &self,
        position: &Position,
        table: Option<&TableFile>,
    ) -> Result<Box<dyn Solver>> {
        let solver = position.game.item.solver(&self.settings)?;
        table.map(|table| table.load(&*solver)).transpose()?;
        Ok(solver)
    }

    /// Solves one position. Its table is freed on return, so the next has the same memory.
    pub fn solve(
        &mut self,
        position: &Position,
        table: Option<&TableFile>,
        proof: Option<&Target>,
    ) -> Result<Summary> {
        let (game, state, scope) = (&position.game.spec.full, &*position.state, self.scope);
        let solver = &*self.solver(position, table)?;
        let solve = |stop: &_| solver.solve(state, scope, stop);
        let (solution, seconds) =
            self.watch.run(&position.game.spec.short, solver, table, solve)?;
        let (answer, progress) =
            (Answer::new(game, state, scope, Some(&solution)), solver.progress());

        let mut written = None;
        if let (Some(target), Some(value)) = (proof, answer.value()) {
            // Should the process not outlive a large proof, the result has been told.
            output::note(format_args!("Solved: {}. Writing the proof", answer.verdict()));
            let header = header(position, value);
            let write = |stop: &_| {
                target.write(|out| {
                    write!(out, "{header}")?;
                    solver.write_proof(state, value, out, stop)
                })
            };
            let (result, _) = self.watch.run("writing the proof", solver, table, write)?;
            written = self.record(target, result);
        }
        self.failures.extend(table.and_then(|table| table.save(solver).err()));
        Ok(Summary {
            answer,
            without_swap: None,
            stopped: None,
            method: if solver.method() == Method::ProofNumber { "dfpn" } else { "alphabeta" },
            plain: self.settings.plain,
            nodes: progress.nodes,
            seconds,
            collision_chance: progress.collision_chance,
            proof: written,
            svg: None,
        })
    }

    /// Gives the file's name if it was written, and notes the failure if it was not just stopped.
    pub fn record(&mut self, target: &Target, written: io::Result<()>) -> Option<String> {
        let name = target.name.display().to_string();
        match written {
            Ok(()) => return Some(name),
            Err(error) if error.kind() == io::ErrorKind::Interrupted && self.watch.is_over() => {}
            failed => self.failures.extend(failed.context(format!("cannot write {name}")).err()),
        }
        None
    }
}

/// The moves are kept apart from the position, whose text does not hold a game's history.
fn header(Position { game, state, .. }: &Position, value: i32) -> Header {
    let origin: &dyn State = &*state.rewound();
    let moves = crate::board::record::notation(&**state);
    Header {
        game: game.spec.full.clone(),
        position: (origin.key() != game.item.start().key()).then(|| origin.position_text()),
        moves: (!moves.is_empty()).then(|| moves.join(" ")),
        value,
    }
}
