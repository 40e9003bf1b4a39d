//! Bounds on each region in whole moves, and what their sum decides.

use torneio_rules::bits::Grid;

use super::field::Field;
use super::safe_moves::{ToMove, spare_moves};
use super::shape::{Shape, ShapeCache};
use super::territory::Territories;
use crate::solve::{Rule, Ruling};

/// An active region with at most this many empty squares is searched for its exact bounds.
const SMALL: u32 = 3;

/// What is sure about a game G, in which the owner's free moves count as positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bounds {
    /// G ≥ `floor`: the owner, moving second, wins G − `floor`.
    floor: i8,
    /// G ≤ `ceiling`.
    ceiling: i8,
    /// The owner, moving first, wins G − `opening`.
    opening: i8,
}

impl Bounds {
    /// From the best integer bounds there are. G − n is won moving first unless G ≤ n.
    fn tight(floor: i8, ceiling: i8) -> Bounds {
        Bounds { floor, ceiling, opening: ceiling - 1 }
    }
}

/// Bounds regions, and remembers them by shape.
#[derive(Clone, Debug, Default)]
pub(super) struct Regions<B> {
    pub territories: Territories<B>,
    pub small: ShapeCache<B, Bounds>,
}

impl<B: Grid> Regions<B> {
    /// Whether the owner wins moving first, if the bounds on the regions decide it.
    pub fn decide(&mut self, field: Field<B>) -> Option<Ruling> {
        let (mut floor, mut ceiling, mut initiative) = (0, 0, -1);
        let mut rule: Rule = "territory";
        for region in field.regions() {
            if !region.is_territory() {
                rule = "region-bounds";
            }
            let bounds = self.bounds(region);
            floor += i32::from(bounds.floor);
            ceiling += i32::from(bounds.ceiling);
            initiative = initiative.max(i32::from(bounds.opening) - i32::from(bounds.floor));
        }
        // He opens in one region, and from then on answers wherever the opponent plays.
        let reached = floor + initiative >= 0;
        (reached || ceiling <= 0).then_some(Ruling { reached, rule })
    }

    /// The region's value, if it is known to be a whole number of moves.
    pub fn whole_value(&mut self, region: Field<B>) -> Option<i32> {
        let known = region.is_territory() || region.empty.count() <= SMALL;
        let bounds = known.then(|| self.bounds(region))?;
        (bounds.floor == bounds.ceiling).then_some(i32::from(bounds.floor))
    }

    fn bounds(&mut self, region: Field<B>) -> Bounds {
        if region.is_territory() {
            let count = self.territories.count(region.own | region.other, region.empty);
            let (least, most) = (count.least as i8, count.most as i8);
            let (floor, ceiling) = if region.own.any() { (least, most) } else { (-most, -least) };
            return Bounds { floor, ceiling, opening: floor - 1 };
        }
        if region.empty.count() <= SMALL {
            return self.search(region);
        }
        Bounds {
            floor: spare_moves(region, ToMove::Other) as i8,
            ceiling: -spare_moves(region.turned(), ToMove::Other) as i8,
            opening: spare_moves(region, ToMove::Own) as i8,
        }
    }

    /// The best integer bounds on a small field.
    fn search(&mut self, field: Field<B>) -> Bounds {
        if !(field.mobile() | field.turned().mobile()).any() {
            return Bounds::tight(0, 0);
        }
        let shape = Shape::of(field.live());
        if let Some(bounds) = self.small.get(shape) {
            return bounds;
        }
        let (above, below) = (self.best_floor(field), -self.best_floor(field.turned()));
        // The simplicity theorem: if integers lie strictly between the two, the game is the one
        // nearest zero. If none does it is no integer, so in G − n neither need move in n.
        let bounds = if above + 1 < below {
            let value = 0.clamp(above + 1, below - 1);
            Bounds::tight(value, value)
        } else {
            Bounds::tight(below - 1, above + 1)
        };
        self.small.put(shape, bounds);
        bounds
    }

    /// The highest floor that the owner can move to; lower than any if he cannot move.
    fn best_floor(&mut self, field: Field<B>) -> i8 {
        let (mut best, limit) = (-100, field.empty.count() as i8 - 1);
        field.any_move(|_, next| {
            best = best.max(self.search(next).floor);
            best == limit
        });
        best
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use torneio_rules::bits::Bits;
    use torneio_rules::{Dice, Size};

    use super::super::field::flood;
    use super::super::territory::Count;
    use super::*;

    /// Whether the owner, moving first, wins with `free` free moves; the opponent's if negative.
    fn wins(field: Field<u64>, free: i8, known: &mut HashMap<(Shape<u64>, i8), bool>) -> bool {
        let key = (Shape::in_place(field), free);
        known.get(&key).copied().unwrap_or_else(|| {
            let won = field.any_move(|_, next| !wins(next.turned(), -free, known))
                || free > 0 && !wins(field.turned(), 1 - free, known);
            known.insert(key, won);
            won
        })
    }

    /// Random fields are too small for most second raids. In these a second raid fails only just.
    #[test]
    fn floors_hold_where_a_second_raid_nearly_succeeds() {
        for [own, other, empty] in [
            [0x400, 0x12_0100, 0x1a1e],
            [0x200, 0xa_0000, 0xd0f],
            [0x200, 0x400_0400, 0x303_0103],
            [0x200, 0xe, 0xf_0d00],
            [0x2_0200, 0x1_000a, 0xc_0d11],
            [0x600_0000, 0x1_0800, 0x906_0602],
        ] {
            let field = Field { own, other, empty };
            let floor = spare_moves(field, ToMove::Other) as i8;
            assert!(!wins(field.turned(), floor, &mut HashMap::new()), "{field:?}");
        }
    }

    /// Only a territory that is too large for an audit has inexact bounds, so here they are planted.
    #[test]
    fn a_territory_with_an_inexact_count_is_bounded_and_has_no_best_slide() {
        let (mut dice, board, mut inexact) = (Dice::new(6), u64::board(Size::new(5, 5)), 0);
        for _ in 0..3000 {
            let own = u64::bit(board.pick(&mut dice));
            let field = Field { own, other: 0, empty: dice.word() & dice.word() & board & !own };
            let Some(region) = field.regions().next() else { continue };
            let (mut regions, squares) = (Regions::default(), region.empty.count() as u8);
            let count = regions.territories.count(own, region.empty).least;
            if count < squares {
                regions.territories.cache = ShapeCache::new(1 << 10);
                regions
                    .territories
                    .cache
                    .put(Shape::of(region), Count { least: count - 1, most: squares });
                assert_eq!(
                    (regions.whole_value(region), regions.territories.best_slide(region)),
                    (None, None)
                );
                for (region, value) in [(region, count as i8), (region.turned(), -(count as i8))] {
                    let Bounds { floor, ceiling, opening } = regions.bounds(region);
                    assert!(opening < value && floor <= value && value <= ceiling, "{region:?}");
                }
                inexact += 1;
            }
        }
        assert!(inexact > 20, "{inexact}");
    }

    /// A bound shows in a whole position only if the other regions happen to balance it. Here
    /// each is played out against just the free moves that it promises to withstand.
    #[test]
    fn bounds_hold_against_free_moves() {
        let scale = std::env::var("TORNEIO_AUDIT").map_or(1, |text| text.parse().unwrap());
        let (mut dice, mut regions) = (Dice::new(5), Regions::default());
        let (mut two_raids, mut fractions) = (0, 0);
        for round in 0..3000 * scale {
            let mut left = u64::board(Size::new(4, 3 + round % 2));
            let mut take = |squares: u32| {
                u64::of((0..squares).map(|_| {
                    let square = left.pick(&mut dice);
                    left ^= u64::bit(square);
                    square
                }))
            };
            let (own, other) = (take(1 + round % 3), take(1 + u32::from(round % 5 < 2)));
            let field = Field { own, other, empty: take(1 + round % 7) };
            for region in field.regions() {
                let (bounds, known) = (regions.bounds(region), &mut HashMap::new());
                assert!(!wins(region.turned(), bounds.floor, known), "floor of {region:?}");
                assert!(!wins(region, -bounds.ceiling, known), "ceiling of {region:?}");
                assert!(wins(region, -bounds.opening, known), "opening of {region:?}");
                let range = flood(region.other, region.empty).count() as i8;
                let one_raid = region.empty.count() as i8 - 2 * range + 2;
                two_raids += u32::from(range > SMALL as i8 && bounds.floor > one_raid);
                fractions += u32::from(range <= SMALL as i8 && bounds.floor < bounds.ceiling);
            }
        }
        assert!(two_raids > 20 && fractions > 200, "{two_raids} and {fractions}");
    }
}
