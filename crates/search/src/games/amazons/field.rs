//! A position, or a part of one, as the player to move sees it.

use torneio_rules::Seat;
use torneio_rules::amazons::Position;
use torneio_rules::bits::Grid;

/// The amazons of the field's *owner*, those of the other player, and the empty squares. Every other
/// square is blocked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Field<B> {
    pub own: B,
    pub other: B,
    pub empty: B,
}

/// The squares of `within` that king steps over `within` reach from `seeds`.
#[inline]
pub(super) fn flood<B: Grid>(seeds: B, within: B) -> B {
    let mut reached = seeds.dilated() & within;
    loop {
        let wider = reached.dilated() & within;
        if wider == reached {
            return reached;
        }
        reached = wider;
    }
}

impl<B: Grid> Field<B> {
    #[inline]
    pub fn of(position: &Position<B>, mover: Seat) -> Self {
        let (own, other) = (position.amazons(mover), position.amazons(mover.other()));
        Field { own, other, empty: position.empty() }
    }

    /// The same squares as the other player sees them.
    #[inline]
    pub fn turned(self) -> Self {
        Field { own: self.other, other: self.own, empty: self.empty }
    }

    #[inline]
    pub fn squares(self) -> B {
        self.own | self.other | self.empty
    }

    /// With everything but `squares` blocked.
    #[inline]
    pub fn within(self, squares: B) -> Self {
        Field { own: self.own & squares, other: self.other & squares, empty: self.empty & squares }
    }

    /// The own amazons that can move.
    #[inline]
    pub fn mobile(self) -> B {
        self.own & self.empty.dilated()
    }

    /// Whether at most one player has amazons here.
    #[inline]
    pub fn is_territory(self) -> bool {
        !self.own.any() || !self.other.any()
    }

    #[inline]
    pub fn after_slide(self, from: u32, to: u32) -> Self {
        let path = B::bit(from) | B::bit(to);
        Field { own: self.own ^ path, other: self.other, empty: self.empty ^ path }
    }

    #[inline]
    pub fn after_arrow(self, target: u32) -> Self {
        Field { empty: self.empty ^ B::bit(target), ..self }
    }

    /// Shows `visit` each own move, as its slide and the field that it leaves (not turned), until
    /// it returns true. Returns whether it did.
    #[inline]
    pub fn any_move(self, mut visit: impl FnMut([u32; 2], Self) -> bool) -> bool {
        for from in self.mobile().members() {
            for to in B::queen_reach(from, self.empty).members() {
                let slid = self.after_slide(from, to);
                for target in B::queen_reach(to, slid.empty).members() {
                    if visit([from, to], slid.after_arrow(target)) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// The parts that blocked squares cut off from one another, and in which someone can move.
    /// No move crosses from one to another, so the field is their sum.
    #[inline]
    pub fn regions(self) -> impl Iterator<Item = Self> {
        let mut seeds = (self.own | self.other) & self.empty.dilated();
        std::iter::from_fn(move || {
            let squares = flood(seeds.any().then(|| B::bit(seeds.lowest()))?, self.squares());
            seeds &= !squares;
            Some(self.within(squares))
        })
    }

    /// All the regions together: without the squares that no amazon will ever reach, and the
    /// amazons that will never move.
    #[inline]
    pub fn live(self) -> Self {
        self.within(flood((self.own | self.other) & self.empty.dilated(), self.squares()))
    }
}
