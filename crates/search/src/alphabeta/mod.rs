//! The agent `alphabeta`: iterative deepening over a principal-variation search.

mod config;
mod order;
mod search;
mod table;

use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, InputError, Move, Outcome, State, Step};

use crate::{Decision, Knowledge, Player, Recipe, Turn};
use config::Config;
use order::Orderer;
use search::{Iteration, Progress, Search, is_decisive};
use table::Table;

pub(crate) fn recipe<G: Game, K: Knowledge<G>>(
    game: &G,
    mut knowledge: K,
    options: &mut Options,
) -> Result<Recipe, InputError> {
    let plain = options.value("plain", false, "Make every technique default to off")?;
    let config = Config::read(options, plain)?;
    knowledge.read_options(game, options, plain)?;
    let timing = config.timing;
    let make = move || AlphaBeta {
        knowledge: knowledge.clone(),
        table: Table::new(config.memory),
        orderer: Orderer::new(&config),
        config: config.clone(),
    };
    Ok(timing.declare(Recipe::typed::<G, _>(make)))
}

struct AlphaBeta<K> {
    config: Config,
    knowledge: K,
    table: Option<Table>,
    orderer: Orderer,
}

impl<G: Game, K: Knowledge<G>> Player<G> for AlphaBeta<K> {
    fn new_game(&mut self) {
        self.table.iter_mut().for_each(Table::new_game);
        self.orderer.new_game();
    }

    fn choose(&mut self, state: &GameState<G>, turn: Turn) -> Decision {
        let mut advice = self.knowledge.decide(state);
        if let Some(proven) = advice.take_if(|advice| advice.proven.is_some()) {
            return proven;
        }
        let (game, root, config) = (state.game(), state.position(), &self.config);
        let deadline = config.timing.deadline(&turn);
        self.table.iter_mut().for_each(Table::new_turn);
        self.orderer.new_turn(game.step_limit());
        let mut search = Search {
            game,
            knowledge: &mut self.knowledge,
            config,
            table: self.table.as_mut(),
            orderer: &mut self.orderer,
            history: state.history().clone(),
            deadline,
            progress: Progress::default(),
        };

        let (mut steps, mut depth, mut value, mut proven) = (Vec::new(), 0, None, None);
        for target in if config.deepening { 1 } else { config.depth }..=config.depth {
            let Iteration { score, line, finished, exhaustive } = search.iterate(root, target);
            // An unfinished iteration began with the old best step, so what it prefers is better,
            // unless all that it has seen loses.
            if finished || !(line.is_empty() || is_decisive(score) && score < 0) {
                (steps, value) = (line, Some(squash(score)));
            }
            if !finished {
                break;
            }
            depth = target;
            if exhaustive || is_decisive(score) {
                let mover = game.mover(root);
                proven = Some(match score.signum() {
                    1 => Outcome::Win(mover),
                    0 => Outcome::Draw,
                    _ => Outcome::Win(mover.other()),
                });
                break;
            }
        }
        let line = whole_moves(state, &steps);
        let best = line.first().copied().unwrap_or_else(|| state.legal_moves()[0]);
        Decision {
            nodes: search.progress.nodes,
            depth: Some(depth),
            value,
            proven,
            line,
            ..Decision::new(best)
        }
        .against(advice, game.mover(root))
    }

    fn memory(&self) -> u64 {
        self.config.memory
    }
}

/// Maps a score to -1..=1, keeping its order; only a decided game reaches an end.
fn squash(score: i32) -> f64 {
    match is_decisive(score) {
        true => score.signum().into(),
        false => f64::from(score) / (f64::from(score.abs()) + 1000.0),
    }
}

fn whole_moves<G: Game>(state: &GameState<G>, steps: &[Step]) -> Vec<Move> {
    let (mut position, mut history) = (*state.position(), state.history().clone());
    let mut begun = Move::default();
    let ended = steps.iter().filter_map(|&step| {
        state.game().play(&mut position, step, &mut history);
        begun = begun.then(step);
        (!state.game().mid_move(&position)).then(|| std::mem::take(&mut begun))
    });
    ended.collect()
}
