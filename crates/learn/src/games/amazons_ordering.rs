//! The Amazons solver's order of moves, learned from the sizes of its own proofs on small boards.

use std::sync::atomic::AtomicBool;

use torneio_rules::amazons::Amazons;
use torneio_rules::bits::Bits;
use torneio_rules::{Dice, GameState, Size, State};
use torneio_search::games::amazons::AmazonsTheory;
use torneio_search::games::amazons::ordering::{Guess, LAYOUT, describe};
use torneio_search::network::Weights;
use torneio_search::solve::{Limits, Settings, Theory};
use torneio_search::{RulesOnly, Ruleset};

use crate::model::Hyperparameters;
use crate::sample::{Example, Sample};
use crate::task::{Schedule, Task};

pub(super) static TASK: Task = Task {
    layout: &LAYOUT,
    takes_options: false,
    compiled_in: Some("crates/search/src/games/amazons/ordering.bin"),
    generations: 3,
    games: 200,
    sample_bytes: 64 << 10,
    schedule: Schedule::Replay { window: 3 },
    // The counts are strongly correlated, so gradient descent needs many long steps.
    hyperparameters: Hyperparameters {
        epochs: 100,
        batch: 32,
        rate: 0.1,
        decay: 0.0,
        largest: 100.0,
    },
    self_play: |weights, _| {
        // Without its own search of endgames, the solver counts every node of a proof.
        let none = Weights::new(&LAYOUT, Vec::new());
        let theory = AmazonsTheory::with_endgames(0).ordered_by(weights.unwrap_or(&none));
        Box::new(move |random| play(&theory, &mut random.dice()))
    },
};

const BOARDS: [Size; 3] = [Size::new(4, 6), Size::new(5, 5), Size::new(5, 6)];

/// The nodes allowed for solving each move. The next budget is tried only if no move has won yet.
const BUDGETS: [u64; 4] = [8, 32, 128, 512];

/// The solver uses the rough priority in positions with at most this many empty squares.
const ROUGH_SQUARES: u32 = 8;

/// Plays a game at random, and solves its positions from the end until they are too hard.
fn play(theory: &AmazonsTheory<u64>, dice: &mut Dice) -> Vec<Sample> {
    let game = Amazons::new(BOARDS[dice.below(3) as usize]).expect("the size fits");
    let ruleset = Ruleset::with_theory(game.clone(), RulesOnly, theory.clone());
    let (mut state, mut states) = (GameState::new(game.clone()), Vec::new());
    while state.outcome().is_none() {
        states.push(state.clone());
        state.play(state.random_move(dice));
    }
    let example = |state: &GameState<Amazons>, guess, target| {
        Example::new(target, |example| describe(&game, state.position(), guess, example))
    };
    let mut samples = Vec::new();
    for state in states.iter().rev() {
        let Some(moves) = solve_moves(&ruleset, state) else { break };
        // A move that wins by a rule alone is found before any order is needed.
        if moves.iter().any(|found| found.winning_proof == Some(0)) || moves.is_empty() {
            continue;
        }
        // The smaller its proof, the more a winning move should be chosen.
        let merit = |found: &Child| found.winning_proof.map_or(0.0, |nodes| 1.0 / nodes as f32);
        let total: f32 = moves.iter().map(merit).sum();
        if total > 0.0 {
            let is_small = state.position().empty().count() <= ROUGH_SQUARES;
            for guess in
                [Guess::Priority].into_iter().chain(is_small.then_some(Guess::RoughPriority))
            {
                let choices = moves.iter().map(|it| example(&it.state, guess, merit(it) / total));
                samples.push(Sample::Policy(choices.collect()));
            }
        }
        // The lead is a logistic regression: a choice between the last mover's winning, which has
        // the inputs, and his losing, which has none.
        let has_lost = f32::from(total > 0.0);
        let outcomes =
            vec![example(state, Guess::Lead, 1.0 - has_lost), Example::new(has_lost, |_| {})];
        samples.push(Sample::Policy(outcomes));
    }
    samples
}

/// The position after a move, and the nodes of the proof that the move wins if one was found.
struct Child {
    state: GameState<Amazons>,
    winning_proof: Option<u64>,
    is_solved: bool,
}

/// Solves the moves of a position until one wins or all lose, or returns `None` if the budgets run
/// out first. Moves that lose by a rule alone are left out, as the solver never orders them.
fn solve_moves(ruleset: &Ruleset, state: &GameState<Amazons>) -> Option<Vec<Child>> {
    let after = |played| {
        let mut state = state.clone();
        state.play(played);
        Child { state, winning_proof: None, is_solved: false }
    };
    let mut children: Vec<Child> = state.legal_moves().into_iter().map(after).collect();
    let (mover, stop) = (state.to_move()?, AtomicBool::new(false));
    for budget in BUDGETS {
        children.retain_mut(|child| {
            if child.is_solved {
                return true;
            }
            // A new table, so that no proof looks small only because a sibling's came first.
            let solver = ruleset.solver(&Settings::with_memory(64 << 10)).expect("it is small");
            let work = budget * <AmazonsTheory<u64> as Theory<Amazons>>::COST;
            let found = solver.attempt(&child.state, Limits { work, until: None, stop: &stop });
            let Some((outcome, _)) = found else { return true };
            let nodes = solver.progress().nodes;
            (child.is_solved, child.winning_proof) =
                (true, (outcome.sign(mover) > 0).then_some(nodes));
            nodes > 0 || child.winning_proof.is_some()
        });
        let has_won = children.iter().any(|child| child.winning_proof.is_some());
        if has_won || children.iter().all(|child| child.is_solved) {
            return Some(children);
        }
    }
    None
}
