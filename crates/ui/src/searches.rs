//! The requests that search, and tell the page what they find as they go.

use std::time::SystemTime;

use serde::Deserialize;
use serde_json::json;
use torneio_arena::{Error, Result};
use torneio_board::web::{cell_number, colour_letter};
use torneio_board::{NoMove, Session};
use torneio_search::FaultKind;
use torneio_search::solve::Area;

use crate::replies::Listener;
use crate::site::{Line, Site};

const MOST_MOVES: usize = 10;

#[derive(Deserialize)]
pub(crate) struct Search {
    #[serde(flatten)]
    line: Line,
    agent: String,
    /// How many of the best moves to list.
    #[serde(default)]
    top: usize,
}

fn session(site: &Site, Search { line, agent, .. }: &Search) -> Result<Session> {
    let position = site.load(line)?;
    let recipe = site.arena.agent(site.agents.spec(agent)?, &position.game.item, &site.control)?;
    // An opponent should not play the same game twice.
    let seed = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
    Ok(Session::new(position, &recipe, seed))
}

/// Its last news is the agent's decision.
pub(crate) fn search(site: &Site, request: Search, page: &Listener) -> Result<()> {
    let mut session = session(site, &request)?;
    let top = request.top.min(MOST_MOVES);
    let found = session.analyze_live(top, &page.stop, &|so_far| page.tell(&so_far));
    site.control.warn(session.take_warnings());
    match found {
        Ok(analysis) => page.tell(&analysis),
        Err(NoMove::Fault(_, fault)) if fault.kind == FaultKind::Resign => {
            page.tell(&json!({"resigns": true}));
        }
        Err(error) => return Err(Error::Agent(error.to_string())),
    }
    Ok(())
}

pub(crate) fn review(site: &Site, request: Search, page: &Listener) -> Result<()> {
    let reviewed = session(site, &request)?.review(&page.stop, |judged| page.tell(judged));
    reviewed.map(drop).map_err(|error| Error::Agent(error.to_string()))
}

/// The first news is the theory's reason, and the rest is what has been proved.
pub(crate) fn solve(site: &Site, line: Line, page: &Listener) -> Result<()> {
    let position = site.load(&line)?;
    let (explorer, state) = (site.explorer(&position.game)?, &*position.state);
    if state.outcome().is_none() {
        let (reason, diagram) = (explorer.explain(state, &page.stop), state.diagram());
        let area = |Area { sign, colour, meaning, cells, .. }: &Area| {
            let cells = Vec::from_iter(cells.iter().map(|&cell| cell_number(&diagram, cell)));
            json!({"sign": sign, "colour": colour_letter(*colour), "meaning": meaning, "cells": cells})
        };
        let areas = Vec::from_iter(reason.areas.iter().map(area));
        page.tell(&json!({"reason": {"sentences": reason.sentences, "areas": areas}}));
    }
    explorer.explore(state, &page.stop, |answer, progress| {
        page.tell(&json!({"answer": answer, "nodes": progress.nodes, "settled": progress.settled}));
    });
    Ok(())
}
