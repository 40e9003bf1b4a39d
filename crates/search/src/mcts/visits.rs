//! The root's visits by whole move, and a move drawn from them.

use torneio_rules::{Dice, Game, GameState, History, Move};

use super::tree::{Proof, ROOT, Tree};

/// The whole moves that have visits. Where a move has several steps, a simulation that left the
/// tree before the last of them counts for none.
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

    /// The most visited first.
    pub fn into_counts(self) -> Vec<(Move, u32)> {
        self.0.into_iter().map(|visited| (visited.whole, visited.visits)).collect()
    }

    /// Draws among the moves that are not proven to lose, by their visits to the power
    /// 1 / `temperature`. There may be none.
    pub fn draw(mut self, temperature: f64, dice: &mut Dice) -> Option<Move> {
        self.0.retain(|visited| !visited.is_lost);
        // As shares of the most, the weights cannot overflow however low the temperature.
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
