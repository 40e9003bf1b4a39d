//! Steps, which searches branch on, and the whole moves that they make up.

/// One decision of the mover, as a small number whose meaning is the game's own.
///
/// Steps are dense (below [`Game::step_limit`](crate::Game::step_limit)), so searches index their
/// tables with them. In most games a step is a whole move; in Amazons a move is two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step(pub u16);

impl Step {
    /// The step as an index into a table.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A whole move as the rule book counts it: one step, or a few by the same player.
///
/// ```
/// use torneio_rules::{Move, Step};
///
/// let slide_and_arrow = Move::from(Step(7)).then(Step(9));
/// assert_eq!(slide_and_arrow.steps(), [Step(7), Step(9)]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// Unused places hold zero, so that equal moves compare equal.
    steps: [Step; Move::MAX_STEPS],
    len: u16,
}

impl Move {
    /// The most steps that a move can have.
    pub const MAX_STEPS: usize = 3;

    /// This move with one more step.
    ///
    /// # Panics
    /// If it already has [`Move::MAX_STEPS`].
    #[inline]
    #[must_use]
    pub fn then(mut self, step: Step) -> Move {
        self.steps[usize::from(self.len)] = step;
        self.len += 1;
        self
    }

    /// The steps, in the order in which they are played.
    #[inline]
    pub fn steps(&self) -> &[Step] {
        &self.steps[..usize::from(self.len)]
    }

    /// The first step, which in most games is the whole move.
    #[inline]
    pub fn first(self) -> Step {
        self.steps[0]
    }
}

impl From<Step> for Move {
    #[inline]
    fn from(step: Step) -> Move {
        Move::default().then(step)
    }
}

impl crate::Words for Move {
    fn words(&self, take: &mut impl FnMut(u64)) {
        (&self.steps.map(|step| step.0)[..], self.len).words(take);
    }
}
