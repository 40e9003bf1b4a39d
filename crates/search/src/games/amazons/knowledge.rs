//! Amazons for the agents.

use std::sync::Arc;
use std::time::Duration;

use torneio_rules::amazons::{Amazons, Position, arrow, slide};
use torneio_rules::bits::Grid;
use torneio_rules::spec::Options;
use torneio_rules::{Game, GameState, History, InputError, Move, Outcome, Size, Step};

use super::distance::territory;
use super::features::Territory;
use super::field::Field;
use super::network::{LAYOUT, describe_in_kernel};
use super::safe_moves::{ToMove, plods_to_win};
use super::shape::ShapeCache;
use super::territory::Territories;
use crate::hardware::kernel::fastest;
use crate::knowledge::evaluate_step;
use crate::network::{ShallowNetwork, Weights};
use crate::{Decision, Facts, Family, FeaturePlanes, Knowledge, Purpose};

/// Evaluates territory and mobility by a learned network, and counts and fills territories.
#[derive(Clone, Debug, Default)]
pub struct AmazonsKnowledge {
    /// Weights to use in place of the built-in ones.
    weights: Option<Weights>,
    network: Option<Arc<ShallowNetwork<{ super::network::INPUTS }>>>,
    territories: bool,
}

impl AmazonsKnowledge {
    /// Knowledge whose agents use these weights in place of the built-in ones.
    pub fn with_weights(weights: &Weights) -> AmazonsKnowledge {
        let network = Some(Arc::new(ShallowNetwork::new(weights)));
        AmazonsKnowledge { weights: Some(weights.clone()), network, territories: false }
    }

    /// The evaluation after a slide or an arrow, for the player who takes that step.
    pub fn evaluate_step<B: Grid>(
        &mut self,
        game: &Amazons<B>,
        position: &Position<B>,
        step: Step,
    ) -> i32 {
        evaluate_step(game, self, position, step, &mut History::default()).score
    }
}

/// The move that leaves its player most moves, once the two sides can no longer meet. Where a
/// territory is too hard to count, it is the one that leaves most for certain.
fn fill<B: Grid>(field: Field<B>) -> Option<Move> {
    let region = field.regions().find(|region| region.own.any())?;
    let mut territories = Territories { cache: ShapeCache::new(1 << 16) };
    let (most, mut best) = (territories.count(region.own, region.empty).least, None);
    region.any_move(|[from, to], next| {
        let left = territories.count(next.own, next.empty).least;
        if best.is_none_or(|(most_left, _)| left > most_left) {
            let target = (region.after_slide(from, to).empty ^ next.empty).lowest();
            best = Some((left, Move::from(slide(from, to)).then(arrow(target))));
        }
        left + 1 >= most
    });
    best.map(|(_, played)| played)
}

impl<B: Grid> Knowledge<Amazons<B>> for AmazonsKnowledge {
    fn defaults(&self, _: &Amazons<B>, family: Family) -> &'static str {
        match family {
            Family::Mcts => {
                "c=0.1,eval=true,lookahead=true,minimax=true,widening=true,exact_moves=24,\
                 virtual_loss=0.2"
            }
            Family::AlphaBeta => {
                "reductions=true,reduction=0.84,width=4,futility=true,margin=88,exact_moves=24,\
                 territories=false"
            }
        }
    }

    /// On 8x8 the two searches are level at about 50 ms, and `alphabeta` leads with more. On 6x6 and
    /// 10x10, `mcts` still leads at these times.
    fn alphabeta_from(&self, game: &Amazons<B>) -> Option<Duration> {
        (game.size() == Size::new(8, 8)).then_some(Duration::from_millis(50))
    }

    fn read_options(
        &mut self,
        _: &Amazons<B>,
        options: &mut Options,
        Purpose { plain, .. }: Purpose,
    ) -> Result<(), InputError> {
        let help = "Know when safe moves win, and fill territories exactly";
        self.territories = options.value("territories", !plain, help)?;
        let is_on =
            options.value("network", true, "Evaluate by learned weights, even under plain")?;
        let weights = Weights::read_option(&LAYOUT, options, self.weights.take(), is_on)?;
        self.network = weights.map(|weights| Arc::new(ShallowNetwork::new(&weights)));
        Ok(())
    }

    #[inline]
    fn evaluate(&mut self, game: &Amazons<B>, position: &Position<B>) -> i32 {
        let Some(network) = &self.network else {
            return territory(Field::of(position, game.mover(position)));
        };
        fastest(
            #[inline(always)]
            |avx2| {
                let mut accumulator = network.accumulator(avx2);
                describe_in_kernel(game, position, avx2, &mut accumulator);
                accumulator.evaluation()
            },
        )
    }

    fn decide(&mut self, state: &GameState<Amazons<B>>) -> Option<Decision> {
        let field = Field::of(state.position(), state.game().mover(state.position()));
        let is_parted = self.territories && field.regions().all(Field::is_territory);
        is_parted.then(|| fill(field)).flatten().map(Decision::new)
    }

    /// The squares of the regions that both sides are in, since the rest need no thought.
    fn moves_left(&self, game: &Amazons<B>, position: &Position<B>) -> Option<u32> {
        let regions = Field::of(position, game.mover(position)).regions();
        Some(regions.filter(|region| !region.is_territory()).map(|r| r.empty.count()).sum())
    }

    fn feature_planes(&self, game: &Amazons<B>) -> Option<Arc<dyn FeaturePlanes<Position<B>>>> {
        let knowledge = AmazonsKnowledge::with_weights(&Weights::built_in(&LAYOUT));
        Some(Arc::new(Territory { game: game.clone(), knowledge }))
    }

    #[inline]
    fn facts(&mut self) -> &mut impl Facts<Amazons<B>> {
        self
    }
}

impl<B: Grid> Facts<Amazons<B>> for AmazonsKnowledge {
    #[inline]
    fn outcome(&mut self, game: &Amazons<B>, position: &Position<B>) -> Option<Outcome> {
        let (mover, is_on) = (game.mover(position), self.territories);
        let field = Field::of(position, mover);
        if is_on && plods_to_win(field, ToMove::Own) {
            return Some(Outcome::Win(mover));
        }
        (is_on && plods_to_win(field.turned(), ToMove::Other))
            .then_some(Outcome::Win(mover.other()))
    }

    #[inline]
    fn vouches_for_step_lists(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::amazons::ends;
    use torneio_rules::bits::Bits;
    use torneio_rules::{Dice, Size};

    use super::*;

    /// The most moves that the owner can make alone, by trying them all.
    fn most_moves(field: Field<u64>) -> u32 {
        let mut most = 0;
        field.any_move(|_, next| {
            most = most.max(1 + most_moves(next));
            most == field.empty.count()
        });
        most
    }

    #[test]
    fn filling_makes_the_most_moves_that_a_territory_has() {
        let (mut dice, board, mut defective) = (Dice::new(8), u64::board(Size::new(5, 5)), 0);
        for round in 0..1500 {
            let own = u64::of((0..=round % 2).map(|_| board.pick(&mut dice)));
            let empty = u64::of((0..8).map(|_| board.pick(&mut dice))) & !own;
            let (start, mut made) = (Field { own, other: 0, empty }.live(), 0);
            let mut field = start;
            while let Some(played) = fill(field) {
                let [[from, to], [target, _]] = [0, 1].map(|step| ends(played.steps()[step]));
                (field, made) = (field.after_slide(from, to).after_arrow(target), made + 1);
            }
            assert_eq!(made, most_moves(start), "{start:?}");
            defective += u32::from(made < start.empty.count());
        }
        assert!(defective > 5, "{defective}");
    }
}
