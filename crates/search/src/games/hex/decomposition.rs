//! Combinatorial decompositions (Henderson, Arneson and Hayward): parts of the board that are
//! settled, and need not be fought over again in every line of the rest.
//!
//! Take two groups of one colour, of which one may be an edge. Suppose that every path from the
//! colour's other edges touches one of the two before it can enter some area. Then that area can
//! serve only to join the two. If a full connection within it does join them, the colour may as well
//! have the connection's whole carrier.

use torneio_rules::hex::Cells;

use super::connections::Connections;
use super::graph::Graph;

/// The carrier of such a connection, if the colour has one.
pub(super) fn settled_carrier<B: Cells>(
    graph: &Graph<B>,
    connections: &Connections<B>,
) -> Option<B> {
    connections.joined_to_groups().find_map(|([one, other], carriers)| {
        let stops = graph.liberties(one) | graph.liberties(other);
        let edges = (0..2).filter(|&edge| edge != other).map(|edge| graph.liberties(edge));
        let outside = reach(graph, edges.fold(B::EMPTY, |all, edge| all | edge), stops);
        carriers.iter().copied().find(|&carrier| !(carrier & outside).any())
    })
}

/// The cells on paths that begin in `reached`, and end at the first of `stops` that they come to.
fn reach<B: Cells>(graph: &Graph<B>, mut reached: B, stops: B) -> B {
    let mut passed = stops;
    while let fresh = reached & !passed
        && fresh.any()
    {
        passed |= fresh;
        fresh.members().for_each(|cell| reached |= graph.around[cell as usize]);
    }
    reached
}
