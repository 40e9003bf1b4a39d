//! Ouri for the agents.

use std::path::Path;
use std::sync::Arc;

use torneio_rules::bits::Bits;
use torneio_rules::ouri::{Ouri, Position};
use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, InputError, Move, Outcome, Step};

use super::network::{Evaluator, LAYOUT};
use super::tables::{Claim, Endgames, MOST_SEEDS, Value};
use super::{SEED, lead, rough_value};
use crate::knowledge::{EVALUATION_SCALE, squash};
use crate::network::Weights;
use crate::tree_search::limits::Timing;
use crate::{Decision, Facts, Family, Knowledge, Purpose};

/// The tables that an agent builds for itself. They take a few hundredths of a second.
const SEEDS_IN_MEMORY: u32 = 8;
/// The positions spent on making sure that a history does not spoil the tables' move.
const HISTORY_BUDGET: usize = 20_000;

/// Evaluates by a learned network, tries captures first, and plays endgames from tables.
#[derive(Clone, Debug, Default)]
pub struct OuriKnowledge {
    endgames: Option<Endgames>,
    /// Weights to use in place of the built-in ones.
    weights: Option<Weights>,
    evaluator: Option<Arc<Evaluator>>,
}

impl OuriKnowledge {
    /// Knowledge whose agents use these weights in place of the built-in ones.
    pub fn with_weights(weights: &Weights) -> OuriKnowledge {
        OuriKnowledge { weights: Some(weights.clone()), ..OuriKnowledge::default() }
    }

    /// The tables' value of the position and their move, if they cover it.
    fn look_up(&self, state: &GameState<Ouri>) -> Option<(Value, Move)> {
        let (tables, houses) = (self.endgames.as_ref()?, state.position().houses());
        Some((tables.value(houses)?, tables.best(houses)?.into()))
    }

    /// Whether the tables' strategy still gains the mover `gain` after this game's history, or `None`
    /// if that takes too long to tell. Only moves that the agent did not choose, such as an
    /// opening's, can leave a history that spoils the strategy. The search then takes over.
    fn can_gain(&self, state: &GameState<Ouri>, gain: i32) -> Option<bool> {
        let (position, claim) = (state.position(), Claim { by_mover: true, gain });
        let past = position.past(state.history());
        self.endgames.as_ref()?.upholds(claim, position.houses(), past, HISTORY_BUDGET)
    }

    /// The evaluation that learning starts from.
    fn evaluate_without_network(&self, game: &Ouri, position: &Position) -> i32 {
        match self.endgames.as_ref().and_then(|tables| tables.value(position.houses())) {
            Some(value) => SEED * lead(game, position) + SEED / 2 * (value.floor + value.ceiling),
            None => rough_value(game, position),
        }
    }
}

/// The steps of a set of houses.
#[inline(always)]
fn steps_of(flags: u64) -> impl Iterator<Item = Step> {
    flags.members().map(|flag| Step(flag as u16 / 8))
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
        self.endgames.iter().flat_map(Endgames::files).for_each(|file| options.depend_on(file));
        if let Some(endgames) = self.endgames.as_ref().filter(|_| Timing::is_given(options)) {
            endgames.build_now();
        }
        let is_on =
            options.value("network", true, "Evaluate by learned weights, even under plain")?;
        let weights = Weights::read_option(&LAYOUT, options, self.weights.take(), is_on)?;
        self.evaluator = weights.map(|weights| Arc::new(Evaluator::new(game, &weights)));
        Ok(())
    }

    #[inline(always)]
    fn evaluate(&mut self, game: &Ouri, position: &Position) -> i32 {
        match &self.evaluator {
            Some(evaluator) => evaluator.evaluate(game, position),
            None => self.evaluate_without_network(game, position),
        }
    }

    #[inline]
    fn priority(&self, game: &Ouri, position: &Position, Step(house): Step) -> i8 {
        position.houses().sow(house.into(), game.rules).1 as i8
    }

    #[inline(always)]
    fn priorities(&self, game: &Ouri, position: &Position, mut visit: impl FnMut(Step, i8)) {
        let houses = position.houses();
        let (playable, captures) = (houses.playable(game.rules), houses.may_capture());
        for step in steps_of(playable & !captures) {
            visit(step, 0);
        }
        for step in steps_of(playable & captures) {
            visit(step, self.priority(game, position, step));
        }
    }

    #[inline(always)]
    fn urgent_steps(&self, game: &Ouri, position: &Position, mut visit: impl FnMut(Step, i8)) {
        let houses = position.houses();
        for step in steps_of(houses.playable(game.rules) & houses.may_capture()) {
            if let seeds @ 1.. = self.priority(game, position, step) {
                visit(step, seeds);
            }
        }
    }

    /// The tables' move where they do not settle the outcome. It secures the floor: the least that
    /// the mover can be sure to gain.
    fn decide(&mut self, state: &GameState<Ouri>) -> Option<Decision> {
        let (value, best) = self.look_up(state)?;
        let lead = lead(state.game(), state.position());
        let guess = (SEED * (2 * lead + value.floor + value.ceiling) / 2) as f32 / EVALUATION_SCALE;
        let (line, guess) = (vec![best], Some(squash(guess).into()));
        (self.can_gain(state, value.floor) != Some(false)).then(|| Decision {
            line,
            value: guess,
            ..Decision::new(best)
        })
    }

    #[inline]
    fn facts(&mut self) -> &mut impl Facts<Ouri> {
        self
    }
}

impl Facts<Ouri> for OuriKnowledge {
    /// Play enters a table by a capture, so a search loses little by asking only then.
    #[inline(always)]
    fn outcome(&mut self, game: &Ouri, position: &Position) -> Option<Outcome> {
        // The seeds are tested first because the processor predicts that test, and not the other.
        let tables = self.endgames.as_ref();
        let tables =
            tables.filter(|tables| tables.has(position.houses()) && position.is_fresh())?;
        let (value, lead) = (tables.value(position.houses())?, lead(game, position));
        let [worst, best] = [value.floor, value.ceiling]
            .map(|gain| Outcome::by_lead(game.mover(position), lead + gain));
        (worst == best).then_some(worst)
    }

    fn best_move(&mut self, state: &GameState<Ouri>) -> Option<(Move, Outcome)> {
        let (game, position) = (state.game(), state.position());
        let ((value, best), lead) = (self.look_up(state)?, lead(game, position));
        if lead + value.floor > 0 && self.can_gain(state, 1 - lead) == Some(true) {
            return Some((best, Outcome::Win(game.mover(position))));
        }
        let outcome = self.outcome(game, position)?;
        (self.can_gain(state, value.floor) != Some(false)).then_some((best, outcome))
    }

    #[inline]
    fn vouches_for_step_lists(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::ouri::{Cycle, Houses, Rules};
    use torneio_rules::{Dice, Seat};

    use super::super::network::describe;
    use super::*;

    /// Some have most of their seeds in a few houses, so that sowing goes round more than once.
    fn random_position(game: &Ouri, dice: &mut Dice) -> Position {
        let (mut pits, used) = ([0; 14], 2 + dice.below(13));
        (0..48).for_each(|_| pits[dice.below(used) as usize] += 1);
        dice.shuffle(&mut pits);
        let [houses @ .., south, north] = pits;
        game.position(
            Houses::from_counts(houses),
            [south, north],
            Seat::BOTH[dice.below(2) as usize],
        )
    }

    #[test]
    fn the_quick_evaluation_and_priorities_equal_the_plain_ones() {
        let (mut dice, mut captures) = (Dice::new(1), 0);
        let weights = Weights::built_in(&LAYOUT);
        let network =
            crate::network::ShallowNetwork::<{ super::super::network::INPUTS }>::new(&weights);
        for game in [Rules::Cnjm, Rules::Abapa].map(|rules| Ouri { rules, cycle: Cycle::Own }) {
            let (evaluator, knowledge) =
                (Evaluator::new(&game, &weights), OuriKnowledge::default());
            for position in (0..20_000).map(|_| random_position(&game, &mut dice)) {
                let mut sum = network.accumulator(None);
                describe(&game, &position, &mut sum);
                assert_eq!(evaluator.evaluate(&game, &position), sum.evaluation());

                let (mut plain, mut all, mut urgent) = (Vec::new(), Vec::new(), Vec::new());
                game.steps(&position, |step| {
                    plain.push((step, knowledge.priority(&game, &position, step)))
                });
                knowledge.priorities(&game, &position, |step, seeds| all.push((step, seeds)));
                knowledge.urgent_steps(&game, &position, |step, seeds| urgent.push((step, seeds)));
                all.sort_unstable();
                assert_eq!(all, plain, "{position:?}");
                plain.retain(|&(_, seeds)| seeds > 0);
                assert_eq!(urgent, plain, "{position:?}");
                captures += plain.len();
            }
        }
        assert!(captures > 3000, "{captures}");
    }
}
