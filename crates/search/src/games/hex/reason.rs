//! The virtual connection that decides a position, or the cells in which one must be stopped.

use torneio_rules::hex::{Cells, Rhombus, Stone};
use torneio_rules::{Colour, Square};

use super::analysis::Analyzer;
use super::inferior::Filled;
use crate::solve::Reason;

/// `empty` are the position's own empty cells, some of which `filled` has given to a colour.
pub(super) fn explain<B: Cells>(
    board: &Rhombus<B>,
    analyzer: &mut Analyzer<B>,
    filled: &mut Filled<B>,
    (empty, mover): (B, Stone),
) -> Reason {
    let squares = |cells: B| cells.members().map(|cell| Square::from_index(cell, B::STRIDE));
    let name = |stone: Stone| ["Black", "White"][stone as usize];
    let mut reason = Reason::default();
    // A connection that holds without the deeper fill-in is easier to follow.
    let direct = connection(analyzer, filled, mover);
    let found = direct.or_else(|| {
        analyzer.analyse_in_parts(board, filled, mover);
        connection(analyzer, filled, mover)
    });
    let Some((winner, carrier)) = found else {
        let threats = &analyzer.connections[mover.other() as usize].across().semis;
        if threats.list().is_empty() {
            reason.say("No virtual connection joins two edges yet.");
        } else {
            reason.say(format!("{} threatens to connect.", name(mover.other())));
            let must_play = squares(threats.common() & filled.empty);
            reason.mark(("!", Colour::Yellow), "Only a move here can stop that threat", must_play);
        }
        return reason;
    };
    let name = name(winner);
    reason.say(match direct {
        Some(_) => format!("{name} has a virtual connection, which needs only the marked cells."),
        None => format!("{name} has a virtual connection, once the settled areas are filled in."),
    });
    reason.mark(
        ("c", Colour::Blue),
        "The carrier: each threat here has an answer",
        squares(carrier),
    );
    let captured = squares(filled.stones[winner as usize] & empty);
    reason.mark(("x", Colour::Grey), format!("Settled, and as good as {name}'s"), captured);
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
