//! Trains the network that orders the steps of the Pawns solver, by self-play.
//!
//! `train_pawns BATCHES FILE` writes the weights to `FILE`. See `docs/solving-pawns.md`.

#[path = "../../src/games/pawns/board.rs"]
mod board;
#[path = "../../src/games/pawns/inputs.rs"]
mod inputs;
mod model;
#[path = "../../src/games/pawns/rulings.rs"]
mod rulings;

use torneio_rules::bits::Bits;
use torneio_rules::pawns::Pawns;
use torneio_rules::{Dice, Game, Size};

use board::Board;
use inputs::inputs;
use model::{FirstLayer, Learner, Model, OUTPUTS};

/// The games played side by side. A batch is one position from each.
const GAMES: usize = 256;

/// The weight of being right against that of a small proof, in choosing a step.
const CAUTION: f32 = 4.0;

/// Subproofs share positions, so their sizes are summed as a norm with this exponent.
const SHARING: f32 = 1.25;

/// Keeps the logarithms of proof sizes on the scale of the other output.
const SIZE_UNIT: f32 = 2.0;

/// What the network says of a position. Sizes are natural logarithms.
#[derive(Clone, Copy)]
struct Forecast {
    win_chance: f32,
    size_if_lost: f32,
    size_if_won: f32,
}

impl Forecast {
    fn of([odds, lost, won]: [f32; OUTPUTS]) -> Forecast {
        let [size_if_lost, size_if_won] = [lost, won].map(|size| (SIZE_UNIT * size).max(0.0));
        Forecast { win_chance: 1.0 / (1.0 + (-odds).exp()), size_if_lost, size_if_won }
    }

    /// How much the player who moves into this position should want to.
    fn appeal(&self) -> f32 {
        CAUTION * (1.000_001 - self.win_chance).ln() - self.size_if_lost
    }
}

/// Lists the undecided positions one step on. Returns whether some step wins outright instead.
fn look_ahead(model: &Model, board: &Board, children: &mut Vec<(Board, Forecast)>) -> bool {
    children.clear();
    let near = model.first_layer(&FirstLayer::EMPTY, inputs(&board.turned()));
    for (kind, targets) in board.targets().into_iter().enumerate() {
        for next in targets.members().map(|target| board.after(kind, target)) {
            match rulings::ruling(&next) {
                Some((true, _)) => {}
                Some((false, _)) => return true,
                None => {
                    let outputs = model.run(&near, inputs(&next)).outputs;
                    children.push((next, Forecast::of(outputs)));
                }
            }
        }
    }
    false
}

/// Teaches one position what its children say, and returns the next of its game, if there is one.
fn learn(
    learner: &mut Learner,
    board: &Board,
    children: &mut Vec<(Board, Forecast)>,
    dice: &mut Dice,
) -> Option<Board> {
    let won = look_ahead(&learner.model, board, children);
    let appeals = children.iter().map(|child| (child.1.appeal(), child));
    let best = appeals.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1).filter(|_| !won);
    let target = match best {
        None => Forecast { win_chance: f32::from(won), size_if_lost: 0.0, size_if_won: 0.0 },
        Some((_, best)) => {
            let sizes = children.iter().map(|child| (SHARING * child.1.size_if_won).exp());
            Forecast {
                win_chance: children.iter().map(|c| 1.0 - c.1.win_chance).fold(0.0, f32::max),
                size_if_lost: (sizes.sum::<f32>().ln() / SHARING).min(30.0).exp().ln_1p(),
                size_if_won: best.size_if_lost.min(30.0).exp().ln_1p(),
            }
        }
    };
    let pass = learner.model.run(&FirstLayer::EMPTY, inputs(board));
    let [_, lost, gained] = pass.outputs;
    let errors = [
        Forecast::of(pass.outputs).win_chance - target.win_chance,
        (lost - target.size_if_lost / SIZE_UNIT) * 0.5 * (1.02 - target.win_chance),
        (gained - target.size_if_won / SIZE_UNIT) * 0.5 * (0.02 + target.win_chance),
    ];
    learner.blame(inputs(board), &pass, errors);
    // As in a proof, the loser tries everything and the winner mostly his best.
    let wander_percent = if target.win_chance < 0.5 { 75 } else { 8 };
    let best = best?.0;
    let any = children[dice.below(children.len() as u32) as usize].0;
    Some(if dice.below(100) < wander_percent { any } else { best })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, batches, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: train_pawns BATCHES FILE".into());
    };
    let batches: u32 = batches.parse()?;
    let mut starts = Vec::new();
    for (files, ranks, share) in [(8, 8, 20), (7, 8, 6), (6, 8, 2), (8, 7, 2), (8, 6, 1)] {
        let game = Pawns::new(Size::new(files, ranks))?;
        starts.extend(std::iter::repeat_n(Board::of(&game, &game.start()), share));
    }
    let mut dice = Dice::new(1);
    let mut learner = Learner::new(&mut dice);
    let (mut games, mut children) = ([None; GAMES], Vec::new());
    for batch in 0..batches {
        for game in &mut games {
            let board = game.unwrap_or_else(|| starts[dice.below(starts.len() as u32) as usize]);
            *game = learn(&mut learner, &board, &mut children, &mut dice);
        }
        learner.update(0.005 * (1.0 - batch as f32 / batches as f32));
    }
    Ok(std::fs::write(file, learner.model.to_bytes())?)
}
