//! Ouri for the agents.

use std::path::Path;
use std::sync::Arc;

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Houses, Ouri, Position, total};
use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, InputError, Outcome, Step};

use super::lead;
use super::learning::{SUBJECT, describe};
use super::tables::{Claim, Endgames, MOST_SEEDS};
use crate::budget::Timing;
use crate::kernel::fastest;
use crate::knowledge::{EVALUATION_SCALE, squash};
use crate::learn::Weights;
use crate::{Decision, Family, Knowledge, Purpose};

/// The tables that an agent builds for itself. They take a few hundredths of a second.
const SEEDS_IN_MEMORY: u32 = 8;
/// The positions spent on making sure that a history does not spoil the tables' move.
const HISTORY_BUDGET: usize = 20_000;
/// The worth of a captured seed.
const SEED: i32 = 120;

/// Evaluates by a learned network, tries captures first, and plays endgames from tables.
#[derive(Clone, Debug, Default)]
pub struct OuriKnowledge {
    endgames: Option<Endgames>,
    weights: Option<Arc<Weights>>,
}

impl OuriKnowledge {
    pub(super) fn with_weights(weights: Option<Arc<Weights>>) -> OuriKnowledge {
        OuriKnowledge { endgames: None, weights }
    }
}

impl Knowledge<Ouri> for OuriKnowledge {
    fn defaults(&self, _: &Ouri, family: Family) -> &'static str {
        match family {
            Family::Mcts => {
                "c=0.17,eval=true,lookahead=true,minimax=true,minimax_weight=0.26,\
                 eval_scale=1560"
            }
            Family::AlphaBeta => {
                "table_depth=3,quiescence=true,reductions=true,reduction=1.15,futility=true,\
                 margin=85"
            }
        }
    }

    fn strongest(&self, _: &Ouri) -> Family {
        Family::AlphaBeta
    }

    fn read_options(
        &mut self,
        game: &Ouri,
        options: &mut Options,
        Purpose { plain, .. }: Purpose,
    ) -> Result<(), InputError> {
        let asked = options.is_given("tables") || options.is_given("seeds");
        let is_on = options.value("endgames", !plain || asked, "Use endgame tables")?;
        let directory: Option<String> =
            options.optional("tables", "The folder that `table build` filled")?;
        let (default, most) = match directory {
            Some(_) => (MOST_SEEDS, MOST_SEEDS),
            None => (SEEDS_IN_MEMORY, Endgames::MOST_IN_MEMORY),
        };
        let help = "The largest table to use: built in memory, or from `tables`";
        let seeds = options.number("seeds", default, 0..=most, help)?;
        self.endgames = match directory {
            _ if !is_on => None,
            Some(directory) => Some(Endgames::open(*game, Path::new(&directory), seeds)?),
            None => Some(Endgames::in_memory(*game, seeds)),
        };
        if let Some(endgames) = self.endgames.as_ref().filter(|_| Timing::is_given(options)) {
            endgames.build_now();
        }
        let is_on =
            options.value("network", true, "Evaluate by learned weights, even under plain")?;
        self.weights = SUBJECT.shape.read_option(options, self.weights.take(), is_on)?;
        Ok(())
    }

    #[inline]
    fn evaluate(&mut self, game: &Ouri, position: &Position) -> i32 {
        if let Some(weights) = &self.weights {
            return fastest(
                #[inline(always)]
                |_| {
                    let mut sum = weights.network.sum();
                    describe(game, position, &mut sum);
                    sum.evaluation()
                },
            );
        }
        let houses = position.houses();
        if let Some(value) = self.endgames.as_ref().and_then(|tables| tables.value(houses)) {
            return SEED * lead(game, position) + SEED / 2 * (value.floor + value.ceiling);
        }
        let worth = |houses: Houses| {
            (20 * total(houses.own) + 25 * houses.playable(game.rules).count()) as i32
        };
        SEED * lead(game, position) + worth(houses) - worth(houses.turned())
    }

    #[inline]
    fn priority(&self, game: &Ouri, position: &Position, Step(house): Step) -> i8 {
        position.houses().sow(house.into(), game.rules).1 as i8
    }

    /// Play enters a table by a capture, so a search loses little by asking only then.
    #[inline]
    fn outcome(&mut self, game: &Ouri, position: &Position) -> Option<Outcome> {
        let tables = self.endgames.as_ref().filter(|_| position.is_fresh())?;
        let (value, lead) = (tables.value(position.houses())?, lead(game, position));
        let mover = game.mover(position);
        match [value.floor, value.ceiling].map(|gain| (lead + gain).signum()) {
            [1, _] => Some(Outcome::Win(mover)),
            [_, -1] => Some(Outcome::Win(mover.other())),
            [0, 0] => Some(Outcome::Draw),
            _ => None,
        }
    }

    /// Collects the floor. Only moves that the agent did not choose, such as an opening's, can
    /// leave a history that stands in the way, and the search then takes over.
    fn decide(&mut self, state: &GameState<Ouri>) -> Option<Decision> {
        let (game, position) = (state.game(), state.position());
        let (tables, houses) = (self.endgames.as_ref()?, position.houses());
        let (value, best, lead) =
            (tables.value(houses)?, tables.best(houses)?, lead(game, position));
        let upholds = |gain| {
            let claim = Claim { by_mover: true, gain };
            tables.upholds(claim, houses, position.past(state.history()), HISTORY_BUDGET)
        };
        let wins = lead + value.floor > 0 && upholds(1 - lead) == Some(true);
        if !wins && upholds(value.floor) == Some(false) {
            return None;
        }
        let mover = game.mover(position);
        let proven = wins.then_some(Outcome::Win(mover)).or_else(|| self.outcome(game, position));
        let guess = (SEED * (2 * lead + value.floor + value.ceiling) / 2) as f32 / EVALUATION_SCALE;
        let value = proven.map_or(squash(guess).into(), |end| end.sign(mover).into());
        let line = vec![best.into()];
        Some(Decision { value: Some(value), proven, line, ..Decision::new(best.into()) })
    }
}
