//! What the requests have in common: all that the command line named.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use torneio_arena::browsing::RunBrowser;
use torneio_arena::solving::{Explorer, SolveOptions};
use torneio_arena::{Arena, Control, Result};
use torneio_board::Position;
use torneio_rules::InputError;
use torneio_search::{Loaded, Registry, Ruleset};

use crate::Settings;
use crate::agents::Agents;

pub(crate) struct Site {
    pub arena: Arc<Arena>,
    pub control: Arc<Control>,
    /// The only registry that may see a request's game, whose options could otherwise name a file.
    pub games: Registry,
    pub agents: Agents,
    pub opening: Option<Position>,
    pub run: Option<RunBrowser>,

    solver: SolveOptions,
    /// The solver that has read the checkpoint, and the last one of any other game.
    checkpointed: Option<Arc<Explorer>>,
    explorer: Mutex<Option<Arc<Explorer>>>,
}

/// The position that a request is about.
#[derive(Deserialize)]
pub(crate) struct Line {
    game: String,
    /// Where the moves begin. It is empty for the game's start.
    #[serde(default)]
    position: String,
    #[serde(default)]
    moves: Vec<String>,
}

impl Site {
    pub fn new(arena: Arc<Arena>, settings: Settings, control: Arc<Control>) -> Result<Site> {
        let Settings { opening, run, agents, mut solver, .. } = settings;
        let run = run.as_deref().map(RunBrowser::open).transpose()?;
        let mut named = Vec::from_iter(opening.iter().map(|position| position.game.clone()));
        let of_run = run.iter().flat_map(RunBrowser::game_specs);
        named.extend(of_run.filter_map(|spec| arena.registry().game(&spec, None).ok()));
        let trusted = named.iter().flat_map(|it| [it.spec.short.clone(), it.spec.full.clone()]);

        let checkpointed = match (&solver.checkpoint, &opening) {
            (None, _) => None,
            (Some(_), Some(Position { game, .. })) => Some(explorer(game, &solver, &control)?),
            (Some(_), None) => return Err(InputError::new("a checkpoint needs its game").into()),
        };
        solver.checkpoint = None;
        if let Some(folder) = solver.tables.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(InputError::new("it is no folder of tables").at(folder.display()).into());
        }
        Ok(Site {
            games: arena.registry().confined(trusted.collect()),
            agents: Agents::new(arena.registry(), agents, &named)?,

            explorer: Mutex::default(),
            arena,
            control,
            opening,
            run,
            solver,
            checkpointed,
        })
    }

    pub fn load(&self, Line { game, position, moves }: &Line) -> Result<Position, InputError> {
        let from = Some(position.as_str()).filter(|text| !text.trim().is_empty());
        let Position { game, mut state, .. } = Position::new(&self.games, game, from, "")?;
        let words = Vec::from_iter(moves.iter().flat_map(|text| text.split_whitespace()));
        state.play_text(&state.split_moves(&words).join(" "))?;
        Position::after(game, state, "")
    }

    pub fn explorer(&self, game: &Loaded<Ruleset>) -> Result<Arc<Explorer>> {
        let mut last = self.explorer.lock().unwrap_or_else(PoisonError::into_inner);
        let mut known = self.checkpointed.iter().chain(&*last);
        if let Some(same) = known.find(|explorer| explorer.game() == game.spec.full) {
            return Ok(Arc::clone(same));
        }
        // The old table is freed before the new one is sized.
        *last = None;
        Ok(Arc::clone(last.insert(explorer(game, &self.solver, &self.control)?)))
    }
}

fn explorer(
    game: &Loaded<Ruleset>,
    options: &SolveOptions,
    control: &Control,
) -> Result<Arc<Explorer>> {
    let tables = options.tables.clone().filter(|_| game.item.uses_tables());
    Explorer::new(game, &SolveOptions { tables, ..options.clone() }, control).map(Arc::new)
}
