//! How many moves one player can make alone.

use torneio_rules::bits::Grid;

use super::field::Field;
use super::safe_moves::plod;
use super::shape::{Shape, ShapeCache};

/// The least and the most moves that a territory can be worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Count {
    pub least: u8,
    pub most: u8,
}

/// Counts territories, and remembers them by shape.
#[derive(Clone, Debug, Default)]
pub(super) struct Territories<B> {
    pub cache: ShapeCache<B, Count>,
}

/// The moves that one count may try. The problem is NP-complete, and a theory cannot be
/// interrupted, so a large defective territory gets bounds and the solver does the rest.
const EFFORT: u32 = 20_000;

impl<B: Grid> Territories<B> {
    /// The moves that `amazons` can make on `empty` when nobody else moves.
    pub fn count(&mut self, amazons: B, empty: B) -> Count {
        self.sum(Field { own: amazons, other: B::EMPTY, empty }, &mut { EFFORT }, true)
    }

    /// A slide that begins a move which loses nothing, if the territory has an exact count.
    pub fn best_slide(&mut self, territory: Field<B>) -> Option<[u32; 2]> {
        let Count { least, most } = self.count(territory.own, territory.empty);
        let mut best = None;
        if least == most {
            territory.any_move(|slide, next| {
                best = (self.count(next.own, next.empty).least + 1 == most).then_some(slide);
                best.is_some()
            });
        }
        best
    }

    /// With `settle`, bounds are remembered too, so that a hard shape is not tried again and again.
    fn sum(&mut self, field: Field<B>, effort: &mut u32, settle: bool) -> Count {
        field.regions().fold(Count::default(), |sum, region| {
            let count = self.region(region, effort, settle);
            Count { least: sum.least + count.least, most: sum.most + count.most }
        })
    }

    fn region(&mut self, region: Field<B>, effort: &mut u32, settle: bool) -> Count {
        let squares = region.empty.count() as u8;
        let plodded = plod(region.own, &mut { region.empty }).0 as u8;
        if plodded == squares || *effort == 0 {
            return Count { least: plodded, most: squares };
        }
        let shape = Shape::of(region);
        if let Some(count) = self.cache.get(shape) {
            return count;
        }
        let mut count = Count { least: plodded, most: plodded };
        region.any_move(|_, next| {
            if *effort == 0 {
                count.most = squares;
                return true;
            }
            *effort -= 1;
            // Only a move that leaves more squares than the best so far can beat it.
            if next.live().empty.count() as u8 >= count.least {
                let rest = self.sum(next, effort, false);
                count.least = count.least.max(rest.least + 1);
                count.most = count.most.max(rest.most + 1);
            }
            count.least == squares
        });
        if settle || count.least == count.most {
            self.cache.put(shape, count);
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::bits::Bits;
    use torneio_rules::{Dice, Size};

    use super::*;

    #[test]
    fn the_best_slide_has_an_arrow_that_loses_nothing() {
        let (mut dice, board) = (Dice::new(4), u64::board(Size::new(5, 5)));
        let mut territories = Territories { cache: ShapeCache::new(1 << 16) };
        for _ in 0..2000 {
            let own = u64::bit(board.pick(&mut dice));
            let field = Field { own, other: 0, empty: dice.word() & dice.word() & board & !own };
            let (count, best) =
                (territories.count(own, field.empty).least, territories.best_slide(field));
            let keeps = field.any_move(|slide, next| {
                Some(slide) == best && territories.count(next.own, next.empty).least + 1 == count
            });
            assert!(keeps || count == 0, "{field:?}");
        }
    }

    #[test]
    fn bounds_hold_the_count_when_the_effort_runs_out() {
        let (mut dice, board) = (Dice::new(3), u64::board(Size::new(5, 5)));
        let mut exact = Territories { cache: ShapeCache::new(1 << 20) };
        let mut hurried = exact.clone();
        let mut inexact = 0;
        for round in 0..5000 {
            let own = u64::of((0..=round % 2).map(|_| board.pick(&mut dice)));
            let field = Field { own, other: 0, empty: dice.word() & board & !own };
            let count = exact.count(own, field.empty);
            let bounds = hurried.sum(field, &mut (round % 20), true);
            assert!(bounds.least <= count.least && count.most <= bounds.most, "{field:?}");
            inexact += u32::from(bounds.least < bounds.most);
        }
        assert!(inexact > 100);
    }
}
