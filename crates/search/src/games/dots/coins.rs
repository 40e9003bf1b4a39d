//! Finding chains, loops and captures. The searches, the solver and the chain analyzer all use this.
//!
//! The board is seen as Berlekamp's strings and coins. Each open box is a *coin*, and each undrawn
//! line is a *string* that ties it to a neighbouring coin or, at the border, to the *ground*. A
//! position is the set `free` of its undrawn lines, and a set of coins has one bit for each box.

use torneio_rules::bits::Bits;
use torneio_rules::dots::Lattice;

use super::endgame::Part;

/// The sides of a box, in the order of [`Lattice::sides`].
const DOWN: usize = 0;
const UP: usize = 1;
const LEFT: usize = 2;
const RIGHT: usize = 3;

/// Which lines and boxes of a board touch each other.
#[derive(Clone, Debug)]
pub(super) struct Board<B> {
    pub lattice: Lattice,
    /// For each of the four sides, the boxes that have another box on that side.
    inner: [u64; 4],
    /// For each box, its four lines.
    sides: Vec<B>,
    /// For each line, the one or two boxes beside it.
    ends: Vec<u64>,
    /// The two outer lines of each corner box, which are interchangeable: both tie the same coin to
    /// the ground.
    twins: Vec<[B; 2]>,
}

/// A position's coins, as sets of boxes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Coins {
    /// For each side, the coins whose string on that side leads to another coin.
    linked: [u64; 4],
    /// For each side, the coins whose string on that side leads to the ground.
    pub grounded: [u64; 4],
    /// The coins with one string, which can be taken.
    pub loose: u64,
    /// The coins with two strings, which chains and loops are made of.
    pub links: u64,
    /// The coins with three or four strings.
    pub joints: u64,
}

/// What the mover should do about the coins on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Offer {
    Nothing,
    /// Draw this line: taking its coin cannot be wrong.
    Take(u32),
    /// The last two coins of a chain or four of a loop: take them, or decline with one line and
    /// make the opponent move on.
    Choice {
        take: u32,
        decline: u32,
        coins: u64,
    },
}

/// What a line is drawn for.
#[derive(Clone, Copy, Debug)]
pub(super) enum MoveKind {
    Take,
    Decline,
    /// It gives nothing away.
    Wait,
    /// It opens a chain or loop of so many coins.
    Give(u32),
}

impl Coins {
    /// Every box that is still open.
    #[inline]
    pub fn all(&self) -> u64 {
        self.loose | self.links | self.joints
    }

    #[inline]
    pub fn count(&self) -> i32 {
        self.all().count() as i32
    }

    /// The coins with a string to the ground.
    #[inline]
    pub fn on_the_ground(&self) -> u64 {
        self.grounded.iter().fold(0, |all, side| all | side)
    }
}

impl<B: Bits> Board<B> {
    pub fn new(lattice: Lattice) -> Self {
        let (width, boxes) = (lattice.size.width, || 0..lattice.boxes());
        let inner = [DOWN, UP, LEFT, RIGHT].map(|side| {
            u64::of(boxes().filter(|&number| match side {
                DOWN => number >= width,
                UP => number + width < lattice.boxes(),
                LEFT => number % width > 0,
                _ => number % width + 1 < width,
            }))
        });
        let sides: Vec<B> = boxes().map(|number| B::of(lattice.sides(number))).collect();
        let beside = |line| u64::of(boxes().filter(|&number| sides[number as usize].has(line)));
        let ends = (0..lattice.lines()).map(beside).collect();
        let outer = |number: u32| {
            let outer = (0..4).filter(move |&side| !inner[side].has(number));
            let mut lines = outer.map(|side| B::bit(lattice.sides(number)[side]));
            Some([lines.next()?, lines.next()?])
        };
        Board { lattice, inner, sides, ends, twins: boxes().filter_map(outer).collect() }
    }

    /// Sorts the open boxes by how many strings they have, all boxes at once.
    #[inline]
    pub fn coins(&self, free: B) -> Coins {
        let (width, boxes) = (self.lattice.size.width, self.lattice.boxes());
        let (all, row) = ((1 << boxes) - 1, (1 << width) - 1);
        let (down, up) = (free.word(0) & all, (free >> width).word(0) & all);
        let (mut left, mut right, mut vertical) = (0, 0, free >> (boxes + width));
        for y in 0..self.lattice.size.height {
            left |= (vertical.word(0) & row) << (y * width);
            right |= (vertical.word(0) >> 1 & row) << (y * width);
            vertical = vertical >> (width + 1);
        }
        let odd = down ^ up ^ left ^ right;
        let several = down & up | left & right | (down | up) & (left | right);
        let joints = down & up & (left | right) | left & right & (down | up);
        let strings = [down, up, left, right];
        let linked = std::array::from_fn(|side| strings[side] & self.inner[side]);
        let grounded = std::array::from_fn(|side| strings[side] & !self.inner[side]);
        Coins { linked, grounded, loose: odd & !several, links: several & !joints, joints }
    }

    /// The coins that share a string with any of `set`.
    #[inline]
    pub fn beside(&self, coins: &Coins, set: u64) -> u64 {
        let ([down, up, left, right], width) =
            (coins.linked.map(|s| s & set), self.lattice.size.width);
        down >> width | up << width | left >> 1 | right << 1
    }

    /// `seeds`, and the coins of `within` that strings join to them without leaving `within`.
    #[inline]
    pub fn flood(&self, coins: &Coins, mut seeds: u64, within: u64) -> u64 {
        loop {
            let next = seeds | self.beside(coins, seeds) & within;
            if next == seeds {
                return seeds;
            }
            seeds = next;
        }
    }

    /// Calls `visit` with the ends of each string that joins two coins of `set`.
    #[inline]
    pub fn for_each_string(&self, coins: &Coins, set: u64, mut visit: impl FnMut([u32; 2])) {
        for (side, step) in [(UP, self.lattice.size.width), (RIGHT, 1)] {
            (coins.linked[side] & set & set >> step)
                .members()
                .for_each(|one| visit([one, one + step]));
        }
    }

    /// The lines that give nothing away when nothing is on offer. Of a corner's two outer lines,
    /// only one is included.
    #[inline]
    pub fn safe_lines(&self, coins: &Coins, free: B) -> B {
        let safe = free & !self.lines(coins.links);
        self.twins
            .iter()
            .fold(safe, |safe, &[one, other]| if (safe & one).any() { safe & !other } else { safe })
    }

    /// The lines of the boxes in `set`, drawn or not.
    #[inline]
    pub fn lines(&self, set: u64) -> B {
        set.members().fold(B::EMPTY, |lines, number| lines | self.sides[number as usize])
    }

    /// The one or two boxes beside a line.
    #[inline]
    pub fn boxes_beside(&self, line: u32) -> u64 {
        self.ends[line as usize]
    }

    /// The line that two neighbouring coins share.
    #[inline]
    pub fn between(&self, one: u64, other: u64) -> u32 {
        (self.sides[one.lowest() as usize] & self.sides[other.lowest() as usize]).lowest()
    }

    /// Splits `set` into its connected groups, or *runs*. A run of links is a chain or a loop.
    #[inline]
    pub fn runs(&self, coins: &Coins, mut set: u64) -> impl Iterator<Item = u64> {
        std::iter::from_fn(move || {
            let run = set.any().then(|| self.flood(coins, set & set.wrapping_neg(), set))?;
            set ^= run;
            Some(run)
        })
    }

    /// Whether a run of links is a chain or a loop, which has as many inner strings as coins. The
    /// answer is sure only for a run that touches no joint, since a string to one may be counted.
    #[inline]
    pub fn part(&self, coins: &Coins, run: u64) -> Part {
        let inner_strings = (coins.linked[UP] & run).count() + (coins.linked[RIGHT] & run).count();
        if inner_strings == run.count() {
            Part::Loop(run.count())
        } else {
            Part::Chain(run.count())
        }
    }

    /// The capture rules: take every coin on offer but the last two of one chain or, if there is
    /// no chain, the last four of one loop. Only there can declining be right.
    #[inline]
    pub fn offer(&self, coins: &Coins, free: B) -> Offer {
        let mut kept = Offer::Nothing;
        for number in coins.loose.members() {
            let (first, take) = (1 << number, (self.sides[number as usize] & free).lowest());
            let second = self.beside(coins, first) & coins.links;
            let third = self.beside(coins, second) & !first;
            let fourth = self.beside(coins, third & coins.links) & coins.loose;
            let group = match () {
                () if second.any() && !(third & !coins.joints).any() => first | second,
                () if fourth.any() => first | second | third | fourth,
                () => return Offer::Take(take),
            };
            match kept {
                Offer::Choice { coins, .. } if coins == group => {}
                Offer::Choice { coins: held, take: earlier, .. } => {
                    let keep = self.is_lasting_pair(coins, free, held);
                    return Offer::Take(if keep { take } else { earlier });
                }
                _ => {
                    let decline =
                        (self.sides[second.lowest() as usize] & free ^ B::bit(take)).lowest();
                    kept = Offer::Choice { take, decline, coins: group };
                }
            }
        }
        kept
    }

    /// Whether `group` is two coins that can still be declined once all others on offer are taken.
    /// If they end at a joint that is taken too, they may become part of a chain with two open ends.
    fn is_lasting_pair(&self, coins: &Coins, free: B, group: u64) -> bool {
        let joint = self.beside(coins, group) & coins.joints;
        group.count() == 2 && (!joint.any() || (self.lines(joint) & self.take_all(free).0).any())
    }

    /// The lines left once every coin on offer has been taken, and the number of those coins.
    #[inline]
    pub fn take_all(&self, mut free: B) -> (B, i32) {
        let mut coins = self.coins(free);
        let before = coins.count();
        while coins.loose.any() {
            free &= !self.lines(self.flood(&coins, coins.loose, coins.links));
            coins = self.coins(free);
        }
        (free, before - coins.count())
    }

    /// The lines left once every coin on offer has been taken, or `None` if the position is
    /// *loony*: on the way the mover could decline the last coins, and so choose who moves next.
    pub fn take_unless_loony(&self, mut free: B) -> Option<B> {
        loop {
            match self.offer(&self.coins(free), free) {
                Offer::Nothing => return Some(free),
                Offer::Choice { .. } => return None,
                Offer::Take(line) => free ^= B::bit(line),
            }
        }
    }

    /// Calls `visit` with the lines worth searching. A best line is always among them.
    #[inline]
    pub fn candidate_lines(&self, coins: &Coins, free: B, mut visit: impl FnMut(u32, MoveKind)) {
        match self.offer(coins, free) {
            Offer::Take(line) => visit(line, MoveKind::Take),
            Offer::Choice { take, decline, .. } => {
                visit(take, MoveKind::Take);
                visit(decline, MoveKind::Decline);
            }
            Offer::Nothing => {
                self.safe_lines(coins, free).members().for_each(|line| visit(line, MoveKind::Wait));
                self.sacrifices(coins, free, |line, run| visit(line, MoveKind::Give(run.count())));
            }
        }
    }

    /// Calls `visit` with one line for each way to give coins away, and those coins. All lines
    /// of a chain give the opponent the same choices, except that the middle one of a chain of two
    /// (the hard-hearted handout) gives him fewer.
    #[inline]
    fn sacrifices(&self, coins: &Coins, free: B, mut visit: impl FnMut(u32, u64)) {
        for run in self.runs(coins, coins.links) {
            let line = match run.count() {
                2 => self.between(run, run.without_lowest()),
                _ => (self.sides[run.lowest() as usize] & free).lowest(),
            };
            visit(line, run);
        }
    }
}
