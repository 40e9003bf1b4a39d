//! The virtual connection that decides a position, or the cells in which one must be stopped.

use torneio_rules::hex::{Cells, Stone};
use torneio_rules::{Colour, Square};

use super::analysis::Analyzer;
use super::inferior::Filled;
use crate::solve::Reason;

/// `empty` are the position's own empty cells, some of which `filled` has given to a colour.
pub(super) fn explain<B: Cells>(
    analyzer: &mut Analyzer<B>,
    filled: &Filled<B>,
    (empty, mover): (B, Stone),
) -> Reason {
    let squares = |cells: B| cells.members().map(|cell| Square::from_index(cell, B::STRIDE));
    let name = |stone: Stone| ["Black", "White"][stone as usize];
    let mut reason = Reason::default();
    let Some((winner, carrier)) = connection(analyzer, filled, mover) else {
        let threats = &analyzer.connections[mover.other() as usize].across().semis;
        if threats.list().is_empty() {
            reason.say("No virtual connection joins two edges yet.");
        } else {
            reason.say(format!("{} threatens to connect.", name(mover.other())));
            let must_play = squares(threats.common() & filled.empty);
            reason.mark(
                ("!", Colour::Yellow),
                "Any move elsewhere loses to that threat",
                must_play,
            );
        }
        return reason;
    };
    let name = name(winner);
    reason.say(format!("{name} has a virtual connection, which needs only the marked cells."));
    reason.mark(
        ("c", Colour::Blue),
        "The carrier: each threat here has an answer",
        squares(carrier),
    );
    let captured = squares(filled.stones[winner as usize] & empty);
    reason.mark(
        ("x", Colour::Grey),
        format!("Dead or captured, and as good as {name}'s"),
        captured,
    );
    reason
}

/// The colour that is sure to join its edges with `mover` to move, and the cells that it needs.
fn connection<B: Cells>(
    analyzer: &mut Analyzer<B>,
    filled: &Filled<B>,
    mover: Stone,
) -> Option<(Stone, B)> {
    let stones = [mover.other(), mover];
    if let Some(winner) = stones.into_iter().find(|&stone| filled.graphs[stone as usize].joined) {
        return Some((winner, B::EMPTY));
    }
    stones.into_iter().find_map(|stone| {
        analyzer.connect(filled, stone as usize, stone == mover);
        let across = analyzer.connections[stone as usize].across();
        let semis = if stone == mover { across.semis.list() } else { &[] };
        let smallest = across.fulls.list().iter().chain(semis).min_by_key(|cells| cells.count());
        Some((stone, *smallest?))
    })
}
