//! The solves of one call, which share a time limit and take turns with the memory.

use std::io;

use torneio_board::Position;
use torneio_board::solution::Answer;
use torneio_rules::State;
use torneio_rules::proof::Header;
use torneio_search::solve::{Method, Scope, Settings, Solver};

use super::Summary;
use super::checkpoint::TableFile;
use super::time_limit::TimeLimit;
use crate::files::Target;
use crate::{Error, Result};

pub(super) struct Job<'a> {
    pub settings: Settings,
    pub scope: Scope,
    pub time: TimeLimit<'a>,
    /// Files that could not be written. They do not keep the answer from being given.
    pub failures: Vec<Error>,
}

impl Job<'_> {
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
        let (solution, seconds) = self.time.run(&position.game.spec.short, solver, table, solve)?;
        let (answer, progress) =
            (Answer::new(game, state, scope, Some(&solution)), solver.progress());

        let mut written = None;
        if let (Some(target), Some(value)) = (proof, answer.value()) {
            // Should the process not outlive a large proof, the result has been told.
            self.time.control.note(format_args!("Solved: {}. Writing the proof", answer.verdict()));
            let header = header(position, value);
            let write = |stop: &_| {
                target.write_with(|out| {
                    write!(out, "{header}")?;
                    Ok(solver.write_proof(state, value, out, stop)?)
                })
            };
            let (result, _) = self.time.run("writing the proof", solver, table, write)?;
            written = self.record(target, result);
        }
        self.failures.extend(table.and_then(|table| table.save(solver).err()));
        Ok(Summary {
            answer,
            companion: None,
            stopped: None,
            method: if solver.method() == Method::ProofNumber { "dfpn" } else { "alphabeta" },
            plain: self.settings.plain,
            nodes: progress.nodes,
            seconds,
            collision_chance: progress.collision_chance,
            proof: written,
            svg: None,
            failures: Vec::new(),
        })
    }

    /// Gives the file's name if it was written, and notes the failure if it was not just stopped.
    pub fn record(&mut self, target: &Target, written: Result<()>) -> Option<String> {
        match written {
            Ok(()) => return Some(target.name.display().to_string()),
            Err(Error::Io { cause, .. })
                if cause.kind() == io::ErrorKind::Interrupted && self.time.is_over() => {}
            Err(error) => self.failures.push(error),
        }
        None
    }
}

/// The moves are kept apart from the position, whose text does not hold a game's history.
fn header(Position { game, state, .. }: &Position, value: i32) -> Header {
    let origin: &dyn State = &*state.rewound();
    let moves = torneio_board::record::notation(&**state);
    Header {
        game: game.spec.full.clone(),
        position: (origin.key() != game.item.start().key()).then(|| origin.position_text()),
        moves: (!moves.is_empty()).then(|| moves.join(" ")),
        value,
    }
}
