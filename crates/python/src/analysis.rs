//! `analyze`.

use std::sync::Arc;

use pyo3::prelude::*;
use torneio::arena::{Arena, DEFAULT_SEED};
use torneio::board::{Analysis, Position, Session, analyze_together};

use crate::agents::Entry;
use crate::caller::{Caller, Ending};
use crate::errors::{Result, refuse};
use crate::game::State;
use crate::keywords::Keywords;
use crate::printed::{Printed, printed};

const BATCH_GAMES: usize = 256;

/// What an agent finds in each state.
#[pyfunction]
pub(crate) fn analyze(
    py: Python,
    states: Vec<PyRef<State>>,
    agent: Entry,
    options: Keywords,
    listener: Py<PyAny>,
) -> Result<Vec<Printed>> {
    // The states are let go at once, so that other threads can play on them meanwhile.
    let mut positions =
        states.into_iter().map(|it| it.to_position()).collect::<Result<Vec<_>>>()?;
    let Some(game) = positions.first().map(|first| first.game.clone()) else {
        return Ok(Vec::new());
    };
    if let Some(other) = positions.iter().find(|it| it.game.spec.full != game.spec.full) {
        let (one, other) = (&game.spec.short, &other.game.spec.short);
        return refuse(format!("the states must be of one game, not of `{one}` and `{other}`"));
    }
    let top = options.whole("top", 0..=u16::MAX.into())?.unwrap_or(0);
    let seed = options.seed()?.unwrap_or(DEFAULT_SEED);
    let width = options.batch_games()?.unwrap_or(BATCH_GAMES);

    let is_in_python = agent.is_in_python();
    let job = move |caller: &Arc<Caller>| {
        let (spec, control) = (agent.spec.clone(), &caller.control);
        let arena = Arena::new(agent.into_registry(caller));
        let recipe = arena.agent(&spec, &game.item, control)?;
        if positions.len() > 1 {
            let width = Arena::room_for(&recipe.item).min(width);
            let found =
                analyze_together(positions, &recipe, seed, top, width, control.stop_flag())?;
            return Ok(found.iter().map(printed).collect());
        }
        let position: Position = positions.remove(0);
        let mut session = Session::new(position, &recipe, seed);
        let report = |found: Analysis| control.progress(None, found.in_brief());
        let found = session.analyze_live(top, control.stop_flag(), &report);
        control.warn(session.take_warnings());
        Ok(vec![printed(&found?)])
    };
    match is_in_python {
        true => Caller::new(listener).run_in_place(py, job),
        false => Caller::new(listener).attend(py, Ending::Awaited, job),
    }
}
