//! Alpha-beta with a null window: try each step to the end until one succeeds.

use torneio_rules::Game;

use super::Theory;
use super::entry::Numbers;
use super::worker::{Halt, Worker};

impl<G: Game, T: Theory<G>> Worker<'_, G, T> {
    /// All threads go down the first child together, since it mostly settles the parent. If it
    /// fails, the rest will most likely all be needed, so a thread puts off any child that
    /// another is in (the scheme known as ABDADA).
    #[inline(always)]
    pub fn depth_first(&mut self, position: &G::Position, first: usize) -> Result<Numbers, Halt> {
        let (listed, mut index) = (self.kit.children.len(), first);
        while let Some(&child) = self.kit.children.get(index) {
            if first < index && index < listed && self.is_busy(&child) {
                self.kit.children.push(child);
            } else if self.visit_child(position, &child, Numbers::UNLIMITED)?.answer() == Some(true)
            {
                return Ok(Numbers::settled(true));
            }
            index += 1;
        }
        Ok(Numbers::settled(false))
    }
}
