//! The network of Pawns, which predicts who wins a position and how large the proof is.
//!
//! No position is solved. Each target is backed up from what the network says one move later, and
//! so knowledge spreads from the positions that the solver's rules decide.

use torneio_rules::pawns::{Pawns, Position};
use torneio_rules::{Dice, Game, History, Size};
use torneio_search::Ruleset;
use torneio_search::games::pawns::PawnsTheory;
use torneio_search::games::pawns::network::{Evaluator, LAYOUT, describe};
use torneio_search::network::Weights;
use torneio_search::solve::{Theory, Verdict};

use crate::model::Hyperparameters;
use crate::sample::{Example, Sample, sigmoid};
use crate::task::{Schedule, Task};

pub(super) static TASK: Task = Task {
    layout: &LAYOUT,
    takes_options: true,
    compiled_in: Some("crates/search/src/games/pawns/weights.bin"),
    generations: 100,
    games: 20_000,
    sample_bytes: 4 << 10,
    schedule: Schedule::Online { games: 200 },
    hyperparameters: Hyperparameters {
        epochs: 1,
        batch: 256,
        rate: 0.005,
        decay: 0.0,
        largest: 3.5,
    },
    self_play: |weights, given| {
        let evaluator = Evaluator::new(weights.unwrap_or(&Weights::new(&LAYOUT, Vec::new())));
        Box::new(move |random| play(evaluator.clone(), given, &mut random.dice()))
    },
};

/// The files and ranks of each board, and its share of the games.
const BOARDS: [(u32, u32, usize); 5] = [(8, 8, 20), (7, 8, 6), (6, 8, 2), (8, 7, 2), (8, 6, 1)];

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
    fn backed_up(children: &[(Position, Prediction)], best: Prediction) -> Prediction {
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

fn play(mut evaluator: Evaluator, given: Option<&Ruleset>, dice: &mut Dice) -> Vec<Sample> {
    let boards = BOARDS.map(|(files, ranks, share)| vec![Size::new(files, ranks); share]).concat();
    let drawn =
        Pawns::new(boards[dice.below(boards.len() as u32) as usize]).expect("the size fits");
    let game = given.and_then(Ruleset::game).cloned().unwrap_or(drawn);
    let (mut position, mut theory) = (game.start(), PawnsTheory::default());
    let (mut samples, mut children) = (Vec::new(), Vec::new());
    loop {
        // The children that no rule decides. They do not matter if some move is known to win.
        let mut wins_at_once = false;
        children.clear();
        game.steps(&position, |step| {
            let mut next = position;
            game.play(&mut next, step, &mut History::default());
            // Only the player who has just moved can have ended the game, and he has won it.
            match game.outcome(&next).is_none().then(|| theory.judge(&game, &next, 1)) {
                None => wins_at_once = true,
                Some(Verdict::Decided(ruling)) => wins_at_once |= !ruling.reached,
                Some(_) => children.push((next, Prediction::of(evaluator.outputs(&game, &next)))),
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
            position: Example::new(target.win_chance, |example| {
                describe(&game, &position, example)
            }),
            sizes: [target.size_if_lost, target.size_if_won].map(|size| size / SIZE_UNIT),
        });
        let Some((_, (best, _))) = best else { return samples };
        // As in a proof, the loser tries every move and the winner mostly his best one.
        let percent_random = if target.win_chance < 0.5 { 75 } else { 8 };
        let (any, _) = children[dice.below(children.len() as u32) as usize];
        position = if dice.below(100) < percent_random { any } else { best };
    }
}
