//! Bounds on the value of each region as a combinatorial game, and what their sum decides.
//!
//! As in the solver of Song and Müller (2015), small regions are looked up, and their bounds know
//! fractions of a move and infinitesimals. Our database fills as its shapes are met.
//!
//! A larger active region costs more to search in full than its bounds save. It is bounded by each
//! side's safe moves, less the other's range.

use torneio_rules::bits::Grid;

use super::field::Field;
use super::safe_moves::{ToMove, spare_moves};
use super::shape::{Shape, ShapeCache};
use super::territory::Territories;
use crate::solve::{Rule, Ruling};

/// An active region with at most this many empty squares is searched for its exact bounds.
const SMALL: u32 = 4;

/// One with at most this many enters a key as its value, if that is whole. Stored tables rest on this.
const KEYED_BY_VALUE: u32 = 3;

/// Bounds count in sixteenths of a move.
const MOVE: i16 = 16;

/// What is sure about a game G, in which the owner's free moves count as positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bounds {
    /// G ≥ `floor`: the owner, moving second, wins G − `floor`.
    floor: i16,
    /// G ≤ `ceiling`.
    ceiling: i16,
    /// The owner, moving first, wins G − `opening`.
    opening: i16,
    /// Whether G is `opening` + ∗, in which either player can move to that number. Two stars cancel.
    is_star: bool,
}

impl Bounds {
    /// From the best bounds there are. G − x is won moving first unless G ≤ x.
    fn tight(floor: i16, ceiling: i16) -> Bounds {
        Bounds { floor, ceiling, opening: ceiling - 1, is_star: false }
    }
}

/// The simplest number strictly between two others: the one nearest zero with the least denominator.
fn simplest_between(low: i16, high: i16) -> Option<i16> {
    let multiple_of = |unit: i16| {
        let (least, most) = (low.div_euclid(unit) + 1, (high - 1).div_euclid(unit));
        (least <= most).then(|| unit * 0.clamp(least, most))
    };
    (0..=MOVE.ilog2()).find_map(|halvings| multiple_of(MOVE >> halvings))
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
        let (mut floor, mut ceiling, mut initiative, mut has_star) = (0, 0, -1, false);
        let mut rule: Rule = "territory";
        for region in field.regions() {
            if !region.is_territory() {
                rule = "region-bounds";
            }
            let mut bounds = self.bounds(region);
            if bounds.is_star {
                (bounds, has_star) = (Bounds::tight(bounds.opening, bounds.opening), !has_star);
            }
            (floor, ceiling) = (floor + bounds.floor, ceiling + bounds.ceiling);
            initiative = initiative.max(bounds.opening - bounds.floor);
        }
        if has_star {
            (floor, ceiling, initiative) = (floor - 1, ceiling + 1, initiative.max(1));
        }
        // The owner opens in one region, and from then on answers wherever the opponent plays.
        let reached = floor + initiative >= 0;
        (reached || ceiling <= 0).then_some(Ruling { reached, rule })
    }

    /// The region's value, if it is known to be a whole number of moves.
    pub fn whole_value(&mut self, region: Field<B>) -> Option<i32> {
        let known = region.is_territory() || region.empty.count() <= KEYED_BY_VALUE;
        let bounds = known.then(|| self.bounds(region))?;
        (bounds.floor == bounds.ceiling && bounds.floor % MOVE == 0)
            .then_some(i32::from(bounds.floor / MOVE))
    }

    fn bounds(&mut self, region: Field<B>) -> Bounds {
        if region.is_territory() {
            let count = self.territories.count(region.own | region.other, region.empty);
            let (least, most) = (MOVE * i16::from(count.least), MOVE * i16::from(count.most));
            let (floor, ceiling) = if region.own.any() { (least, most) } else { (-most, -least) };
            return Bounds { floor, ceiling, opening: floor - 1, is_star: false };
        }
        if region.empty.count() <= SMALL {
            return self.search(region);
        }
        let spare = |field, turn| MOVE * spare_moves(field, turn) as i16;
        Bounds {
            floor: spare(region, ToMove::Other),
            ceiling: -spare(region.turned(), ToMove::Other),
            opening: spare(region, ToMove::Own),
            is_star: false,
        }
    }

    /// The best bounds on a small field.
    fn search(&mut self, field: Field<B>) -> Bounds {
        if !(field.mobile() | field.turned().mobile()).any() {
            return Bounds::tight(0, 0);
        }
        let shape = Shape::of(field.live());
        if let Some(bounds) = self.small.get(shape) {
            return bounds;
        }
        let ([above, own_most], [other_floor, other_most]) =
            (self.best_moves(field), self.best_moves(field.turned()));
        let below = -other_floor;
        // The simplicity theorem: if numbers lie strictly between the two, the game is the simplest.
        // If none does, then in G − x neither player need move in the number x.
        let bounds = match simplest_between(above, below) {
            Some(value) => Bounds::tight(value, value),
            None => {
                let is_star = [own_most, below, -other_most] == [above; 3];
                Bounds { is_star, ..Bounds::tight(below - 1, above + 1) }
            }
        };
        self.small.put(shape, bounds);
        bounds
    }

    /// The highest floor and the highest ceiling that the owner can move to. Without a move they are
    /// lower than any.
    fn best_moves(&mut self, field: Field<B>) -> [i16; 2] {
        let (mut best, limit) = ([-100 * MOVE; 2], MOVE * (field.empty.count() as i16 - 1));
        field.any_move(|_, next| {
            let Bounds { floor, ceiling, .. } = self.search(next);
            best = [best[0].max(floor), best[1].max(ceiling)];
            best[0] == limit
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

    type Known = HashMap<(Shape<u64>, i16, bool), bool>;

    /// Whether the owner, moving first, wins the field plus a number of sixteenths and perhaps a star.
    fn wins(field: Field<u64>, (number, star): (i16, bool), known: &mut Known) -> bool {
        let key = (Shape::in_place(field), number, star);
        known.get(&key).copied().unwrap_or_else(|| {
            // A move in a fraction costs its last binary digit, and only a positive whole number has one.
            let cost = (number & -number).min(MOVE);
            let has_move = number > 0 || number % MOVE != 0;
            let won = field.any_move(|_, next| !wins(next.turned(), (-number, star), known))
                || star && !wins(field.turned(), (-number, false), known)
                || has_move && !wins(field.turned(), (cost - number, star), known);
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
            let floor = MOVE * spare_moves(field, ToMove::Other) as i16;
            assert!(!wins(field.turned(), (floor, false), &mut HashMap::new()), "{field:?}");
        }
    }

    /// Here all of the conditions for a star hold but one, which random fields seldom show.
    #[test]
    fn a_region_that_is_nearly_a_star_is_not_called_one() {
        let region = Field { own: 0x201_u64, other: 0x4, empty: 0x1_010a };
        for region in [region, region.turned()] {
            let Bounds { opening, is_star, .. } = Regions::default().bounds(region);
            let known = &mut Known::new();
            assert!(
                wins(region, (-opening, true), known)
                    || wins(region.turned(), (opening, true), known)
            );
            assert!(!is_star, "{region:?}");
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
                let value = MOVE * i16::from(count);
                for (region, value) in [(region, value), (region.turned(), -value)] {
                    let Bounds { floor, ceiling, opening, .. } = regions.bounds(region);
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
        let (mut two_raids, mut fractions, mut stars) = (0, 0, 0);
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
            let field = Field { own, other, empty: take(1 + round % 8) };
            for region in field.regions() {
                let Bounds { floor, ceiling, opening, is_star } = regions.bounds(region);
                let (turned, known) = (region.turned(), &mut Known::new());
                assert!(!wins(turned, (floor, false), known), "floor of {region:?}");
                assert!(!wins(region, (-ceiling, false), known), "ceiling of {region:?}");
                assert!(wins(region, (-opening, false), known), "opening of {region:?}");
                if region.empty.count() <= SMALL {
                    assert!(wins(turned, (floor + 1, false), known), "loose floor of {region:?}");
                    let is_zero = !wins(region, (-opening, true), known)
                        && !wins(turned, (opening, true), known);
                    assert!(is_zero || !is_star, "star of {region:?}");
                }
                let range = flood(region.other, region.empty).count() as i16;
                let one_raid = region.empty.count() as i16 - 2 * range + 2;
                two_raids += u32::from(range > SMALL as i16 && floor > MOVE * one_raid);
                fractions += u32::from(floor == ceiling && floor % MOVE != 0);
                stars += u32::from(is_star);
            }
        }
        assert!(
            two_raids > 20 && fractions > 5 && stars > 200,
            "{two_raids}, {fractions} and {stars}"
        );
    }

    /// Stars and fractions meet only in fields of several small regions, which are rare in an audit.
    #[test]
    fn a_sum_of_small_regions_is_decided_as_search_decides_it() {
        let (mut dice, mut regions, mut decided) = (Dice::new(7), Regions::default(), 0);
        for _ in 0..3000 {
            let mut field = Field { own: 0, other: 0, empty: 0 };
            for row in 0..2 + dice.below(2) {
                let mut left = u64::board(Size::new(2 + dice.below(2), 2)) << (24 * row);
                let mut take = |squares: u32| {
                    let taken = u64::of((0..squares).map(|_| left.pick(&mut dice)));
                    left ^= taken;
                    taken
                };
                field = Field {
                    own: field.own | take(1),
                    other: field.other | take(1),
                    empty: field.empty | take(2),
                };
            }
            if let Some(Ruling { reached, .. }) = regions.decide(field) {
                assert_eq!(reached, wins(field, (0, false), &mut Known::new()), "{field:?}");
                decided += 1;
            }
        }
        assert!(decided > 1500, "{decided}");
    }
}
