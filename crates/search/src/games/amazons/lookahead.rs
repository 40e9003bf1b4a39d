//! A short best-first minimax search over the network's guesses.
//!
//! Near the top of a solve, one wrong guess costs a whole refutation, which can be many times the
//! proof itself. So there the solver spends a small share of its time on guessing better.

use std::cmp::Reverse;
use std::ops::Range;

use torneio_rules::bits::Grid;

use super::field::Field;
use super::proofs::Predictor;
use super::safe_moves::{ToMove, plods_to_win};

/// Log-odds are in hundredths, and these are those of a certain win.
const CERTAIN: i32 = 1200;

/// The moves that a node keeps, of which the search seldom comes to the last.
const WIDTH: usize = 8;

#[derive(Clone, Debug)]
struct Node<B> {
    /// Its owner is to move.
    field: Field<B>,
    /// That the owner wins.
    log_odds: i32,
    children: Range<usize>,
}

/// The tree. Its first nodes are the positions that the caller has added.
#[derive(Clone, Debug, Default)]
pub(super) struct Lookahead<B> {
    nodes: Vec<Node<B>>,
}

impl<B: Grid> Lookahead<B> {
    /// Begins with these fields, whose owners are to move, and the log-odds that they win.
    pub fn begin(&mut self, roots: impl Iterator<Item = (Field<B>, i32)>) {
        self.nodes.clear();
        self.nodes.extend(roots.map(|(field, log_odds)| Node { field, log_odds, children: 0..0 }));
    }

    pub fn log_odds(&self, node: usize) -> i32 {
        self.nodes[node].log_odds
    }

    /// Expands the leaf at the end of the best line from a node. Returns false if that is decided.
    pub fn deepen(&mut self, node: usize, predictor: &Predictor) -> bool {
        if self.nodes[node].log_odds.abs() >= CERTAIN {
            return false;
        }
        match self.best_child(node) {
            Some(child) => _ = self.deepen(child, predictor),
            None => self.expand(node, predictor),
        }
        self.nodes[node].log_odds =
            self.best_child(node).map_or(-CERTAIN, |best| -self.log_odds(best));
        true
    }

    fn best_child(&self, node: usize) -> Option<usize> {
        self.nodes[node].children.clone().max_by_key(|&child| Reverse(self.log_odds(child)))
    }

    fn expand(&mut self, node: usize, predictor: &Predictor) {
        let (first, field) = (self.nodes.len(), self.nodes[node].field);
        field.any_move(|_, next| {
            let (field, has_won) = (next.turned(), plods_to_win(next, ToMove::Other));
            let guess =
                || ((100.0 * predictor.of_field(field)[0]) as i32).clamp(1 - CERTAIN, CERTAIN - 1);
            let log_odds = if has_won { -CERTAIN } else { guess() };
            self.nodes.push(Node { field, log_odds, children: 0..0 });
            has_won
        });
        self.nodes[first..].sort_by_key(|child| child.log_odds);
        self.nodes.truncate(first + WIDTH);
        self.nodes[node].children = first..self.nodes.len();
    }
}
