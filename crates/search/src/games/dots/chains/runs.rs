//! The chains and loops of a position that has no box on offer.

use torneio_rules::bits::Bits;

use super::strings::{Boxes, Lines, Strings};
use crate::games::dots::endgame::Part;

/// Boxes with two sides left, joined through those sides as far as they go.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Run {
    /// A loop if it closes on itself with no joint, and otherwise a chain.
    pub part: Part,
    /// Its boxes.
    pub boxes: Boxes,
    /// Whether no end of it meets a joint.
    pub is_independent: bool,
    /// The line to open it with: for two boxes the hard-hearted handout, between them.
    pub opening: u32,
}

/// Chains and then loops, shortest first.
pub(super) fn runs(strings: &Strings, free: Lines) -> Vec<Run> {
    let links = strings.boxes(free, |sides| sides == 2);
    let (mut unseen, mut found) = (links, Vec::new());
    while unseen.any() {
        let (mut boxes, mut lines, mut touched) = (0, 0, Boxes::bit(unseen.lowest()));
        while let Some(coin) = (touched & links & !boxes).members().next() {
            boxes |= Boxes::bit(coin);
            lines |= strings.sides(coin, free);
            strings.sides(coin, free).members().for_each(|line| touched |= strings.beside(line));
        }
        unseen ^= boxes;
        let length = boxes.count();
        let part = if lines.count() == length { Part::Loop(length) } else { Part::Chain(length) };
        let is_inner = |&line: &u32| (strings.beside(line) & boxes).count() == 2;
        let middle = lines.members().find(is_inner).filter(|_| length == 2);
        let opening = middle.unwrap_or(lines.lowest());
        found.push(Run { part, boxes, is_independent: touched == boxes, opening });
    }
    found.sort_by_key(|run| run.part);
    found
}
