//! The feature planes of Amazons: who reaches each square first, and what the small network thinks
//! of the position and of each step.

use torneio_rules::amazons::{Amazons, Position, ends};
use torneio_rules::bits::Grid;
use torneio_rules::{Game, History};

use super::distance::Distances;
use super::field::Field;
use crate::hardware::kernel::fastest;
use crate::knowledge::{EVALUATION_SCALE, evaluate_step, squash};
use crate::{FeaturePlanes, Knowledge};

/// In order: the squares within one slide of the mover and of the opponent, and within two; the
/// mover's lead by queen distance and by king distance; and how good the best step from or to each
/// square is. The last four are constant: the evaluation, the best step's, whether an arrow is due, and
/// the share of the squares that are empty.
const PLANES: usize = 11;

/// A step that is evaluated this far below the best is given as a half.
const HALF_AS_GOOD: f32 = 100.0;

pub(super) struct Territory<B: Grid, K> {
    pub game: Amazons<B>,
    /// Its evaluation must be the same for every agent, whatever that one's options.
    pub knowledge: K,
}

impl<B: Grid, K: Knowledge<Amazons<B>>> FeaturePlanes<Position<B>> for Territory<B, K> {
    fn count(&self) -> usize {
        PLANES
    }

    fn write(&self, position: &Position<B>, planes: &mut [f32]) {
        let (game, area, width) = (&self.game, planes.len() / PLANES, self.game.size().width);
        if game.outcome(position).is_some() {
            return;
        }
        let place = |plane: usize, bit| plane * area + B::square(bit).index(width) as usize;
        let field = Field::of(position, game.mover(position));
        let (queens, kings) = fastest(
            #[inline(always)]
            |avx2| (Distances::by_queens(field, avx2), Distances::by_kings(field)),
        );
        let mut add = |plane, squares: B, amount| {
            squares.members().for_each(|bit| planes[place(plane, bit)] += amount);
        };
        (0..)
            .zip(queens.near.as_flattened())
            .for_each(|(plane, &squares)| add(plane, squares, 1.0));
        for (plane, distances) in [(4, queens), (5, kings)] {
            for squares in [distances.ahead, distances.far_ahead] {
                add(plane, squares[0], 0.5);
                add(plane, squares[1], -0.5);
            }
        }

        let (mut knowledge, mut history) = (self.knowledge.clone(), History::default());
        let (mut scores, mut squares) = ([i32::MIN; 128], B::EMPTY);
        game.steps(position, |step| {
            let score = evaluate_step(game, &mut knowledge, position, step, &mut history).score;
            for bit in ends(step) {
                scores[bit as usize % 128] = score.max(scores[bit as usize % 128]);
                squares |= B::bit(bit);
            }
        });
        let best = scores.into_iter().max().unwrap_or(0);
        for bit in squares.members() {
            let loss = (best - scores[bit as usize % 128]) as f32;
            planes[place(6, bit)] = HALF_AS_GOOD / (HALF_AS_GOOD + loss);
        }

        let value = |score: i32| squash(score as f32 / EVALUATION_SCALE);
        let constants = [
            value(knowledge.evaluate(game, position)),
            value(best),
            position.archer().is_some().into(),
            field.empty.count() as f32 / area as f32,
        ];
        let rest = planes[7 * area..].chunks_exact_mut(area);
        rest.zip(constants).for_each(|(plane, value)| plane.fill(value));
    }
}
