//! Whether the games give the first seat's advantage a finite estimate.

use super::RatingError;
use super::anchors::Anchors;
use super::bound;
use super::groups::Groups;
use super::model::{Model, Term};
use super::tally::{Cell, Tally};

/// What the games say about the first seat's advantage. Bounds are in log-odds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Advantage {
    Finite,
    AtLeast(f64),
    AtMost(f64),
    /// Any advantage fits as well as any other, with ratings to match.
    Unknown,
}

impl Advantage {
    pub fn new(tally: &Tally, groups: &Groups, anchors: &Anchors) -> Result<Self, RatingError> {
        let cells: Vec<_> = tally.cells().filter(|cell| groups.is_inner(cell)).collect();
        let limit = |sign: f64| {
            let model = Model::new(anchors, cells.iter().copied().map(Term::weighted), true);
            let supremum = model.maximize(model.origin())?.height;
            Ok(sign * bound::profile(&model, &[(model.seat, sign)], model.origin(), supremum)?)
        };
        Ok(match (can_grow(anchors, &cells, 1), can_grow(anchors, &cells, -1)) {
            (false, false) => Self::Finite,
            (true, false) => Self::AtLeast(limit(1.0)?),
            (false, true) => Self::AtMost(limit(-1.0)?),
            (true, true) => Self::Unknown,
        })
    }
}

/// Whether the advantage can move by `sign` for ever, the ratings moving with it, so that no seat
/// that scored sees its lead fall. These are difference constraints on the ratings' speeds, which
/// can be met unless Bellman-Ford finds a negative cycle.
fn can_grow(anchors: &Anchors, cells: &[&Cell], sign: i64) -> bool {
    let (agents, mut edges) = (anchors.agents(), Vec::new());
    for cell in cells {
        let [first, second] = [cell.first, cell.second].map(|agent| anchors.parameter(agent));
        if cell.record.wins + cell.record.draws > 0 {
            edges.push((first, second, sign));
        }
        if cell.record.losses + cell.record.draws > 0 {
            edges.push((second, first, -sign));
        }
    }
    let mut speed = vec![0; agents];
    loop {
        let mut settled = true;
        for &(from, to, slack) in &edges {
            if speed[from] + slack < speed[to] {
                speed[to] = speed[from] + slack;
                settled = false;
                // No path without a cycle is this long.
                if speed[to] <= -(agents as i64) {
                    return false;
                }
            }
        }
        if settled {
            return true;
        }
    }
}
