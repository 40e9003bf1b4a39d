//! Rollouts that answer the last stone by the pattern of the six cells round each of its neighbours.
//!
//! A cell's *ring* is a number in base 3 with a digit for each direction: 0 for an empty cell, 1
//! for Black and 2 for White. An edge counts as stones of its colour.

use std::sync::Arc;

use torneio_rules::hex::{Cells, Hex, Position, Stone};
use torneio_rules::{Dice, Square};

/// Round the clock, so that direction d + 3 is the opposite of d.
const DIRECTIONS: [[i32; 2]; 6] = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]];
const POWERS: [u16; 6] = [1, 3, 9, 27, 81, 243];

/// The number of different rings. A cell that is filled or off the board has this added to its ring.
const RINGS: u16 = 729;

/// Stands for the direction of the last stone if it is not a neighbour.
const NOT_ADJACENT: usize = 6;

/// A ring and the direction of the last stone, with Black to move.
pub(super) const PATTERNS: usize = 7 * RINGS as usize;

/// The weight of an average move.
const AVERAGE: f64 = 64.0;

/// Room for the largest board with a border, as a power of two.
const PLACES: usize = 512;

/// Spare slots before and after the places, so that looking up a neighbour needs no check of bounds.
const MARGIN: usize = 32;
const SLOTS: usize = PLACES + 2 * MARGIN;

/// A place that touches no cell of any board.
const NOWHERE: usize = 480;

/// The number of a pattern, as Black would see it and the same after half a turn.
fn pattern(mover: Stone, ring: u16, last: usize) -> usize {
    let seen_along = |direction: &dyn Fn(usize) -> usize| {
        let digit = |d: usize| match (ring / POWERS[d] % 3, mover) {
            (stone @ 1.., Stone::White) => 3 - stone,
            (stone, _) => stone,
        };
        let ring: u16 = (0..6).map(|d| digit(d) * POWERS[direction(d)]).sum();
        usize::from(ring) * 7 + if last == NOT_ADJACENT { NOT_ADJACENT } else { direction(last) }
    };
    // Mirroring the board in its long diagonal turns White's view into Black's.
    let mirrored = |d: usize| if mover == Stone::White { (7 - d) % 6 } else { d };
    seen_along(&mirrored).min(seen_along(&|d| (mirrored(d) + 3) % 6))
}

/// The weight of a move, indexed by the mover, the direction of the last stone and the ring. One
/// extra ring, whose weight is zero, stands for every cell that is filled or off the board.
#[derive(Debug)]
pub(super) struct PatternWeights([[[u16; RINGS as usize + 1]; 7]; 2]);

impl PatternWeights {
    /// From the learned `strengths`, if any: raised to the power `sharpness`, and times `locality`
    /// beside the last stone. With `bridges`, a move that saves one is nearly certain.
    pub fn new(
        strengths: Option<&[i16]>,
        sharpness: f64,
        locality: f64,
        bridges: bool,
    ) -> PatternWeights {
        let mut weights = [[[0; RINGS as usize + 1]; 7]; 2];
        for mover in Stone::BOTH {
            for (last, ring) in (0..7).flat_map(|last| (0..RINGS).map(move |ring| (last, ring))) {
                let is_own = |d: usize| ring / POWERS[d % 6] % 3 == 1 + mover as u16;
                let learned = strengths.map(|strengths| {
                    libm::exp(f64::from(strengths[pattern(mover, ring, last)]) / 256.0 * sharpness)
                });
                let strength = match last {
                    NOT_ADJACENT => learned.unwrap_or(1.0).max(1.0 / AVERAGE),
                    _ if bridges && is_own(last + 1) && is_own(last + 5) => f64::INFINITY,
                    _ => locality * learned.unwrap_or(0.0),
                };
                weights[mover as usize][last][usize::from(ring)] = (AVERAGE * strength) as u16;
            }
        }
        PatternWeights(weights)
    }
}

/// A board with a border, on which cell (x, y) has the place (y + 1) × (STRIDE + 2) + x + 1.
#[derive(Clone, Debug)]
pub(super) struct Rings {
    /// The rings of the empty board, and those of the present one. Both are indexed by [`slot`].
    blank: Box<[u16; SLOTS]>,
    rings: [u16; SLOTS],
}

#[inline(always)]
fn place_of<B: Cells>(cell: u32) -> usize {
    (cell + 2 * (cell / B::STRIDE) + B::STRIDE + 3) as usize
}

/// Where a place's ring is kept.
#[inline(always)]
fn slot(place: usize) -> usize {
    place % PLACES + MARGIN
}

/// The neighbour of a place, or of a slot.
#[inline(always)]
fn beside<B: Cells>(place: usize, direction: usize) -> usize {
    let [dx, dy] = DIRECTIONS[direction];
    place.wrapping_add_signed((dy * (B::STRIDE as i32 + 2) + dx) as isize)
}

impl Rings {
    pub fn new<B: Cells>(game: &Hex<B>) -> Rings {
        let (size, mut blank) = (game.board().size(), Box::new([RINGS; SLOTS]));
        for square @ Square { x, y } in size.squares() {
            let digit = |[dx, dy]: [i32; 2]| {
                let is_off = |at: u32, step, side| at.wrapping_add_signed(step) >= side;
                match (is_off(y, dy, size.height), is_off(x, dx, size.width)) {
                    (true, false) => 1,
                    (false, true) => 2,
                    _ => 0,
                }
            };
            let ring = DIRECTIONS.into_iter().zip(POWERS).map(|(d, power)| digit(d) * power).sum();
            blank[slot(place_of::<B>(square.index(B::STRIDE)))] = ring;
        }
        Rings { rings: *blank, blank }
    }

    #[inline(always)]
    fn put<B: Cells>(&mut self, place: usize, stone: Stone) {
        self.rings[slot(place)] += RINGS;
        for direction in 0..6 {
            self.rings[beside::<B>(slot(place), direction)] +=
                POWERS[(direction + 3) % 6] << stone as u16;
        }
    }

    #[inline(always)]
    pub fn set_up<B: Cells>(&mut self, position: &Position<B>) {
        let used = MARGIN + ((B::STRIDE + 2) * (B::STRIDE + 2)) as usize;
        self.rings[..used].copy_from_slice(&self.blank[..used]);
        for stone in Stone::BOTH {
            position
                .stones(stone)
                .members()
                .for_each(|cell| self.put::<B>(place_of::<B>(cell), stone));
        }
    }

    /// The pattern that a move on the empty `cell` fits.
    pub fn pattern<B: Cells>(&self, mover: Stone, cell: u32, last: Option<u32>) -> usize {
        let place = place_of::<B>(cell);
        let towards_last = (0..6).find(|&d| Some(beside::<B>(place, d)) == last.map(place_of::<B>));
        pattern(mover, self.rings[slot(place)], towards_last.unwrap_or(NOT_ADJACENT))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rollouts {
    patterns: Arc<PatternWeights>,
    rings: Rings,
    /// The places of the empty cells, and for each place its index among them and its cell.
    empty: [u16; PLACES],
    index: [u16; PLACES],
    cells: [u16; PLACES],
}

impl Rollouts {
    pub fn new<B: Cells>(game: &Hex<B>, patterns: PatternWeights) -> Rollouts {
        let [empty, index, mut cells] = [[0; PLACES]; 3];
        game.board().cells().members().for_each(|cell| cells[place_of::<B>(cell)] = cell as u16);
        Rollouts { patterns: Arc::new(patterns), rings: Rings::new(game), empty, index, cells }
    }

    /// Fills the board, and returns the cells that Black gets.
    #[inline(always)]
    pub fn fill<B: Cells>(
        &mut self,
        game: &Hex<B>,
        position: &Position<B>,
        last: Option<u32>,
        dice: &mut Dice,
    ) -> B {
        let Rollouts { patterns, rings, empty, index, cells } = self;
        rings.set_up(position);
        let mut left = 0;
        game.empty(position).members().map(place_of::<B>).for_each(|place| {
            (empty[left % PLACES], index[place % PLACES]) = (place as u16, left as u16);
            left += 1;
        });
        let mut last = last.map_or(NOWHERE, place_of::<B>);
        let (mut mover, total) = (position.turn(), left);
        while left > 0 {
            let (patterns, word) = (&patterns.0[mover as usize], dice.word());
            let weight = |last: usize, slot: usize| {
                u64::from(patterns[last][usize::from(rings.rings[slot].min(RINGS))])
            };
            // Far from the last stone, the better of two random cells is the likelier.
            let [one, other] = [0, 12].map(|shift| {
                usize::from(empty[(((word >> shift & 0xfff) as usize * left) >> 12) % PLACES])
            });
            let odds = [weight(NOT_ADJACENT, slot(one)), weight(NOT_ADJACENT, slot(other))];
            let takes_one = (word >> 24 & 0xff) * (odds[0] + odds[1]) < odds[0] << 8;
            let mut chosen = std::hint::select_unpredictable(takes_one, one, other);

            let local: [u64; 6] =
                std::array::from_fn(|d| weight((d + 3) % 6, beside::<B>(slot(last), d)));
            let mut above = local.iter().sum::<u64>();
            let point = ((word >> 32) * (above + AVERAGE as u64 * left as u64)) >> 32;
            for (direction, weight) in local.into_iter().enumerate() {
                chosen = std::hint::select_unpredictable(
                    point < above,
                    beside::<B>(last, direction),
                    chosen,
                );
                above -= weight;
            }
            rings.put::<B>(chosen, mover);
            // The played places gather at the end of the list, the first one last.
            left -= 1;
            let (gap, moved) = (index[chosen % PLACES], empty[left % PLACES]);
            (empty[usize::from(gap) % PLACES], index[usize::from(moved) % PLACES]) = (moved, gap);
            empty[left % PLACES] = chosen as u16;
            (last, mover) = (chosen, mover.other());
        }
        let mut black = [0; PLACES / 64];
        for turns in empty[..total.saturating_sub(position.turn() as usize)].rchunks(2) {
            let cell = usize::from(cells[usize::from(turns[turns.len() - 1]) % PLACES]) % PLACES;
            black[cell / 64] |= 1 << (cell % 64);
        }
        B::from_words(|word| black[word])
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::bits::{Bits, Wide};
    use torneio_rules::hex::{Setup, Swap};
    use torneio_rules::{Game, History, Size, Step};

    use super::*;

    fn after<B: Cells>(size: Size, cells: &[[u32; 2]]) -> (Hex<B>, Position<B>) {
        let game = Hex::<B>::new(Setup { size, swap: Swap::None }).unwrap();
        let mut position = game.start();
        for &[x, y] in cells {
            let step = Step(Square { x, y }.index(B::STRIDE) as u16);
            game.play(&mut position, step, &mut History::default());
        }
        (game, position)
    }

    /// How often Black gets each cell, in 2,000 rollouts.
    fn shares<B: Cells>(size: Size, cells: &[[u32; 2]], patterns: PatternWeights) -> Vec<u32> {
        let ((game, position), mut dice) = (after::<B>(size, cells), Dice::new(1));
        let (mut rollouts, empty) = (Rollouts::new(&game, patterns), game.empty(&position));
        let last = cells.last().map(|&[x, y]| Square { x, y }.index(B::STRIDE));
        let mut shares = vec![0; 64 * B::WORDS];
        for _ in 0..2000 {
            let black = rollouts.fill(&game, &position, last, &mut dice);
            assert_eq!(black & empty, black);
            assert_eq!(black.count(), (empty.count() + 1 - cells.len() as u32 % 2) / 2);
            black.members().for_each(|cell| shares[cell as usize] += 1);
        }
        empty.members().map(|cell| shares[cell as usize]).collect()
    }

    #[test]
    fn without_knowledge_every_cell_is_alike() {
        let plain = || PatternWeights::new(None, 1.0, 1.0, false);
        let all = [
            shares::<u64>(Size::new(8, 8), &[], plain()),
            shares::<u128>(Size::new(11, 9), &[[0, 0]], plain()),
            shares::<Wide>(Size::new(19, 19), &[[18, 18]], plain()),
        ];
        assert!(all.iter().flatten().all(|share| (900..1100).contains(share)), "{all:?}");
    }

    #[test]
    fn any_strengths_fill_every_board() {
        let mut dice = Dice::new(2);
        let strengths: Vec<i16> = (0..PATTERNS).map(|_| dice.word() as i16 >> 4).collect();
        let wild = || PatternWeights::new(Some(&strengths), 2.0, 3.0, true);
        assert_eq!(shares::<Wide>(Size::new(19, 19), &[], wild()).len(), 361);
        assert_eq!(shares::<u64>(Size::new(2, 2), &[[1, 1]], wild()).len(), 3);
    }

    #[test]
    fn a_bridge_is_saved_between_stones_and_to_an_edge() {
        let bridges = || PatternWeights::new(None, 1.0, 1.0, true);
        // Among the empty cells, c4 is the 15th here, and d1 the third below.
        let between = [[2, 2], [0, 0], [3, 3], [3, 2]];
        assert!(shares::<u64>(Size::new(5, 5), &between, bridges())[14] > 1950);
        assert!(shares::<u64>(Size::new(5, 5), &[[2, 1], [2, 0]], bridges())[2] > 1950);
    }

    #[test]
    fn a_pattern_is_the_same_for_white_on_the_mirrored_board() {
        let (size, moves) = (Size::new(6, 6), [[0, 1], [2, 2], [3, 1], [1, 2]]);
        let (game, position) = after::<u64>(size, &moves);
        let mirror = |cell: u32| cell % 8 * 8 + cell / 8;
        let stones =
            [Stone::White, Stone::Black].map(|s| u64::of(position.stones(s).members().map(mirror)));
        let [mut upright, mut mirrored] = [(); 2].map(|()| Rings::new(&game));
        upright.set_up(&position);
        mirrored.set_up(&game.position(stones, Stone::White, torneio_rules::Seat::First));
        for cell in game.empty(&position).members() {
            let seen = mirrored.pattern::<u64>(Stone::White, mirror(cell), Some(mirror(17)));
            assert_eq!(upright.pattern::<u64>(Stone::Black, cell, Some(17)), seen);
        }
    }
}
