//! Reading the move to play off a tree.

use torneio_rules::{Dice, Game, GameState, Move};

use super::tree::{Proof, ROOT, Tree};

impl Tree {
    /// The most visited child, unless a proof says better.
    pub fn best_child(&self, parent: usize) -> Option<usize> {
        let most_visited = |proof| {
            let children = self.nodes[parent].children().rev();
            children
                .filter(|&child| self.nodes[child].proof() == proof)
                .max_by_key(|&child| (self.nodes[child].visits, self.nodes[child].reward))
        };
        let open = most_visited(None);
        let promising = open.filter(|&child| self.value(child).is_some_and(|value| value > 0.0));
        most_visited(Some(Proof::Win))
            .or(promising)
            .or_else(|| most_visited(Some(Proof::Draw)))
            .or(open)
            .or_else(|| most_visited(Some(Proof::Loss)))
    }

    /// The visits by which the root's favourite is ahead of every other child.
    pub fn lead(&self) -> f64 {
        let Some(best) = self.best_child(ROOT) else { return 0.0 };
        let rivals = self.nodes[ROOT].children().filter(|&child| child != best);
        let second = rivals.map(|child| self.nodes[child].visits).max();
        second
            .map_or(f64::INFINITY, |second| f64::from(self.nodes[best].visits) - f64::from(second))
    }

    /// The best path through the tree, as whole moves. Where the tree ends within the first move,
    /// random steps finish it.
    pub fn best_line<G: Game>(&self, state: &GameState<G>, dice: &mut Dice) -> Vec<Move> {
        const LONGEST: usize = 12;
        let (game, mut position) = (state.game(), *state.position());
        let mut history = state.history().clone();
        let (mut line, mut begun, mut node) = (Vec::new(), Move::default(), Some(ROOT));
        while line.len() < LONGEST {
            node = node.and_then(|parent| self.best_child(parent));
            let step = match node.map(|child| self.nodes[child]) {
                Some(child) if child.visits > 0 || line.is_empty() => child.step,
                None if line.is_empty() => game.random_step(&position, dice),
                _ => break,
            };
            game.play(&mut position, step, &mut history);
            begun = begun.then(step);
            if !game.mid_move(&position) {
                line.push(std::mem::take(&mut begun));
            }
        }
        line
    }
}
