//! The board as Strings-and-Coins: a box is a coin, and each undrawn line a string that ties it to
//! a neighbour or to the ground. A position is the set of undrawn lines.

use torneio_rules::bits::Bits;
use torneio_rules::dots::Lattice;

/// A set of lines, by their numbers in the [`Lattice`].
pub type Lines = u128;
/// A set of boxes, by their numbers in the [`Lattice`].
pub type Boxes = u64;

/// What lies beyond the border. A board of 128 lines has at most 56 boxes, so the number is free.
/// The ground has no sides: nothing is captured there, and it connects nothing.
const GROUND: u32 = 63;

/// Which lines and boxes touch.
pub(super) struct Strings {
    sides: [Lines; 64],
    ends: [[u32; 2]; 128],
    /// The sides of the boxes beside each line.
    around: [Lines; 128],
    boxes: u32,
}

impl Strings {
    pub fn new(lattice: Lattice) -> Strings {
        let (mut sides, mut ends) = ([0; 64], [[GROUND; 2]; 128]);
        for coin in 0..lattice.boxes() {
            sides[coin as usize] = Lines::of(lattice.sides(coin));
            for (side, line) in lattice.sides(coin).into_iter().enumerate() {
                ends[line as usize][side % 2] = coin;
            }
        }
        let around = ends.map(|[one, other]| sides[one as usize] | sides[other as usize]);
        Strings { sides, ends, around, boxes: lattice.boxes() }
    }

    /// The sides of a box that are in `free`.
    pub fn sides(&self, coin: u32, free: Lines) -> Lines {
        self.sides[coin as usize % 64] & free
    }

    /// The one or two boxes beside a line.
    pub fn beside(&self, line: u32) -> Boxes {
        Boxes::of(self.ends[line as usize]) & !Boxes::bit(GROUND)
    }

    /// The boxes whose number of sides in `free` passes `test`.
    pub fn boxes(&self, free: Lines, test: impl Fn(u32) -> bool) -> Boxes {
        Boxes::of((0..self.boxes).filter(|&coin| test(self.sides(coin, free).count())))
    }

    /// The boxes that have a side in `free`.
    pub fn open(&self, free: Lines) -> Boxes {
        self.boxes(free, |sides| sides > 0)
    }

    /// The lines that close a box.
    pub fn captures(&self, free: Lines) -> Lines {
        let coins = self.boxes(free, |sides| sides == 1).members();
        coins.fold(0, |lines, coin| lines | self.sides(coin, free))
    }

    /// The lines that boxes tie, directly or not, to the lowest of `free`, which must have one.
    pub fn first_region(&self, free: Lines) -> Lines {
        let (mut unreached, mut pending) = (free.without_lowest(), Lines::bit(free.lowest()));
        while pending.any() && unreached.any() {
            let reached = self.around[pending.lowest() as usize] & unreached;
            (unreached, pending) = (unreached ^ reached, pending.without_lowest() | reached);
        }
        free ^ unreached
    }

    /// The independent regions: a move in one changes no box of another.
    pub fn regions(&self, mut free: Lines) -> impl Iterator<Item = Lines> {
        std::iter::from_fn(move || {
            let region = free.any().then(|| self.first_region(free))?;
            free ^= region;
            Some(region)
        })
    }

    /// What is left when the mover has taken every box on offer, or `None` if the position is
    /// loony: on the way he could decline the last boxes, and so choose who moves next.
    pub fn settle(&self, free: Lines) -> Option<Lines> {
        (0..self.boxes).try_fold(free, |free, coin| self.take(coin, free))
    }

    /// [`Strings::settle`] after drawing `line`, in a position with no box on offer.
    pub fn settle_after(&self, line: u32, free: Lines) -> Option<Lines> {
        let [one, other] = self.ends[line as usize];
        self.take(other, self.take(one, free ^ Lines::bit(line))?)
    }

    /// Takes a box if it is on offer, and those that this puts on offer.
    fn take(&self, mut coin: u32, mut free: Lines) -> Option<Lines> {
        while let Some((line, next)) = self.only_string(coin, free) {
            free ^= Lines::bit(line);
            // Cutting the next box's far string instead would hand out both boxes, unless that
            // string holds a third box and so closes it.
            if let Some((_, third)) = self.only_string(next, free) {
                self.only_string(third, free)?;
            }
            coin = next;
        }
        Some(free)
    }

    /// If a box has exactly one side left: that line, and what lies across it.
    fn only_string(&self, coin: u32, free: Lines) -> Option<(u32, u32)> {
        let sides = self.sides(coin, free);
        (sides.any() && !sides.without_lowest().any()).then(|| {
            let [one, other] = self.ends[sides.lowest() as usize];
            (sides.lowest(), one ^ other ^ coin)
        })
    }
}
