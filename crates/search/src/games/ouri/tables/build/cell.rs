//! A position's state while its table is being built.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

/// Bits 0 to 5: 32 + the value for the mover; until it is settled, that of his best capture.
/// Bits 6 to 8: the house that gets it. Bits 9 to 11: the quiet moves not yet known to fail.
/// The rest are flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell(pub u16);

impl Cell {
    pub const VALUE: u16 = 63;
    pub const ONE_MOVE: u16 = 1 << 9;
    pub const MOVES: u16 = 7 << 9;
    /// The value is final.
    pub const SETTLED: u16 = 1 << 12;
    /// Settled in the layer now being made, so that a lower house may still replace the one here.
    pub const RECENT: u16 = 1 << 13;
    /// Met by the current search for havens.
    pub const VISITED: u16 = 1 << 14;
    /// Shown by that search to lie in none.
    pub const REFUTED: u16 = 1 << 15;

    #[inline]
    pub fn new(value: i32, house: u32, quiet_moves: u16) -> Cell {
        Cell((value + 32) as u16 | (house as u16) << 6 | quiet_moves << 9)
    }

    #[inline]
    pub fn settled(value: i32, house: u32) -> Cell {
        Cell::new(value, house, 0).with(Cell::SETTLED)
    }

    #[inline]
    pub fn value(self) -> i32 {
        i32::from(self.0 & Cell::VALUE) - 32
    }

    #[inline]
    pub fn house(self) -> u32 {
        u32::from(self.0 >> 6 & 7)
    }

    #[inline]
    pub fn has(self, bits: u16) -> bool {
        self.0 & bits != 0
    }

    #[inline]
    pub fn with(self, flags: u16) -> Cell {
        Cell(self.0 | flags)
    }

    #[inline]
    pub fn without(self, flags: u16) -> Cell {
        Cell(self.0 & !flags)
    }
}

/// A cell that threads share. Each phase of the work ends in a join, which orders all accesses.
#[derive(Debug, Default)]
pub(super) struct Slot(AtomicU16);

impl Slot {
    #[inline]
    pub fn get(&self) -> Cell {
        Cell(self.0.load(Relaxed))
    }

    /// Unlike an atomic load, this can be vectorised.
    #[inline]
    pub fn get_alone(&mut self) -> Cell {
        Cell(*self.0.get_mut())
    }

    /// For a slot that no other thread changes in this phase.
    #[inline]
    pub fn set(&self, cell: Cell) {
        self.0.store(cell.0, Relaxed);
    }

    /// Applies `change`, and returns the old cell. A lone thread needs no locked instruction.
    #[inline]
    pub fn update(&self, contended: bool, change: impl Fn(Cell) -> Cell) -> Cell {
        let mut old = self.get();
        if !contended {
            self.set(change(old));
            return old;
        }
        while let Err(found) = self.0.compare_exchange_weak(old.0, change(old).0, Relaxed, Relaxed)
        {
            old = Cell(found);
        }
        old
    }
}
