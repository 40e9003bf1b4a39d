//! Reading the result off a tree: the best move, the expected line, and the visits of each move.

use torneio_rules::{Dice, Game, GameState, History, Move};

use super::tree::{Proof, ROOT, Tree};

impl Tree {
    /// The child to play. In order of preference that is: a proven win; the most visited unproven
    /// child, if it seems to be ahead; a proven draw; that unproven child anyway; and a proven
    /// loss.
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

    /// The number of visits by which the root's best child is ahead of every other child.
    pub fn lead(&self) -> f64 {
        let Some(best) = self.best_child(ROOT) else { return 0.0 };
        let rivals = self.nodes[ROOT].children().filter(|&child| child != best);
        let second = rivals.map(|child| self.nodes[child].visits).max();
        second
            .map_or(f64::INFINITY, |second| f64::from(self.nodes[best].visits) - f64::from(second))
    }

    /// The principal variation, as whole moves. It always has at least one: where the tree ends in
    /// the middle of the first move, random steps finish that move.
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

/// The root's whole moves that have been visited, the most visited first. Where a move has several
/// steps, a simulation that left the tree before the last of them counts for no move.
pub(super) struct Visits(Vec<Visited>);

struct Visited {
    whole: Move,
    visits: u32,
    is_lost: bool,
}

impl Visits {
    pub fn of<G: Game>(tree: &Tree, state: &GameState<G>) -> Visits {
        let (game, mut found) = (state.game(), Vec::new());
        let mut history = History::default();
        let mut pending = vec![(ROOT, *state.position(), Move::default())];
        while let Some((parent, before, begun)) = pending.pop() {
            for child in tree.nodes[parent].children().filter(|&at| tree.nodes[at].visits > 0) {
                let (node, mut after) = (tree.nodes[child], before);
                history.clone_from(state.history());
                game.play(&mut after, node.step, &mut history);
                let whole = begun.then(node.step);
                if game.mid_move(&after) {
                    pending.push((child, after, whole));
                } else {
                    let is_lost = node.proof() == Some(Proof::Loss);
                    found.push(Visited { whole, visits: node.visits, is_lost });
                }
            }
        }
        found.sort_by_key(|visited| std::cmp::Reverse(visited.visits));
        Visits(found)
    }

    pub fn into_counts(self) -> Vec<(Move, u32)> {
        self.0.into_iter().map(|visited| (visited.whole, visited.visits)).collect()
    }

    /// Samples a move with a chance in proportion to its visits to the power 1 / `temperature`.
    /// Moves that are proven to lose are left out, so there may be none.
    pub fn draw(mut self, temperature: f64, dice: &mut Dice) -> Option<Move> {
        self.0.retain(|visited| !visited.is_lost);
        // Dividing by the most visits keeps every weight at or below 1, however low the
        // temperature.
        let most = f64::from(self.0.first()?.visits);
        let mut total = 0.0;
        let running = self.0.iter().map(|visited| {
            total += libm::pow(f64::from(visited.visits) / most, temperature.recip());
            total
        });
        let running: Vec<f64> = running.collect();
        let point = total * ((dice.word() >> 11) as f64 / (1u64 << 53) as f64);
        self.0.get(running.partition_point(|&sum| sum <= point)).map(|visited| visited.whole)
    }
}
