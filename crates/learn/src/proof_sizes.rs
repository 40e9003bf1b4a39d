//! Samples for a network that predicts who wins a position and how large the proof is.
//!
//! No position is solved. Each target is backed up from what the network says one move later, and
//! so knowledge spreads from the positions that the solver's rules decide.

use torneio_rules::{Dice, Game, History, Size, moves};
use torneio_search::solve::{Theory, Verdict};

use crate::sample::{Example, Sample, sigmoid};

/// In choosing a move, how much its chance of winning counts against the size of its proof.
const CAUTION: f32 = 4.0;

/// The proofs of sibling moves share positions, so their sizes are added as a p-norm with this p.
const SHARING: f32 = 1.25;

/// An output of 1 stands for a size whose logarithm is this, which keeps the outputs small.
const SIZE_UNIT: f32 = 2.0;

/// What is expected of a position, for its mover. Sizes are natural logarithms.
#[derive(Clone, Copy)]
struct Prediction {
    win_chance: f32,
    size_if_lost: f32,
    size_if_won: f32,
}

impl Prediction {
    fn of([log_odds, lost, won]: [f32; 3]) -> Prediction {
        let [size_if_lost, size_if_won] = [lost, won].map(|size| (SIZE_UNIT * size).max(0.0));
        Prediction { win_chance: sigmoid(log_odds), size_if_lost, size_if_won }
    }

    /// How much a player should want to move into this position.
    fn priority(&self) -> f32 {
        CAUTION * libm::logf(1.000_001 - self.win_chance) - self.size_if_lost
    }

    /// The prediction that follows from those of the children. A proof of a win needs only the
    /// `best` child, and a proof of a loss needs them all.
    fn backed_up<P>(children: &[(P, Prediction)], best: Prediction) -> Prediction {
        let and_one_node = |size: f32| libm::log1pf(libm::expf(size.min(30.0)));
        let sizes = children.iter().map(|(_, child)| libm::expf(SHARING * child.size_if_won));
        Prediction {
            win_chance: children
                .iter()
                .map(|(_, child)| 1.0 - child.win_chance)
                .fold(0.0, f32::max),
            size_if_lost: and_one_node(libm::logf(sizes.sum()) / SHARING),
            size_if_won: and_one_node(best.size_if_lost),
        }
    }
}

/// One of some boards, each with its width, its height and its share of the games.
pub(crate) fn draw_board(boards: &[(u32, u32, usize)], dice: &mut Dice) -> Size {
    let sizes =
        boards.iter().flat_map(|&(width, height, share)| vec![Size::new(width, height); share]);
    let sizes = Vec::from_iter(sizes);
    sizes[dice.below(sizes.len() as u32) as usize]
}

/// Plays one game, in which the players take turns and the last to move wins. `outputs` runs the
/// network so far, and `describe` gives its inputs.
pub(crate) fn play<G: Game>(
    (game, mut theory): (&G, impl Theory<G>),
    mut outputs: impl FnMut(&G::Position) -> [f32; 3],
    describe: impl Fn(&G::Position, &mut Example),
    dice: &mut Dice,
) -> Vec<Sample> {
    let (mut position, mut samples, mut children) = (game.start(), Vec::new(), Vec::new());
    loop {
        // The children that no rule decides. They do not matter if some move is known to win.
        children.clear();
        let wins_at_once = moves::legal(game, &position).into_iter().any(|played| {
            let next = moves::after(game, &position, played, &mut History::default());
            match game.outcome(&next).is_none().then(|| theory.judge(game, &next, 1)) {
                None => true,
                Some(Verdict::Decided(ruling)) => !ruling.reached,
                Some(_) => {
                    children.push((next, Prediction::of(outputs(&next))));
                    false
                }
            }
        });
        let ranked = children.iter().map(|child| (child.1.priority(), *child));
        let best = ranked.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|_| !wins_at_once);
        let target = match best {
            Some((_, (_, best))) => Prediction::backed_up(&children, best),
            None => {
                Prediction { win_chance: wins_at_once.into(), size_if_lost: 0.0, size_if_won: 0.0 }
            }
        };
        samples.push(Sample::Proof {
            position: Example::new(target.win_chance, |example| describe(&position, example)),
            sizes: [target.size_if_lost, target.size_if_won].map(|size| size / SIZE_UNIT),
        });
        let Some((_, (best, _))) = best else { return samples };
        // As in a proof, the loser tries every move and the winner mostly his best one.
        let percent_random = if target.win_chance < 0.5 { 75 } else { 8 };
        let (any, _) = children[dice.below(children.len() as u32) as usize];
        position = if dice.below(100) < percent_random { any } else { best };
    }
}
