//! The test that every game must pass, for use in a game's own tests.

mod completeness;
mod encoding;
mod symmetry;
mod walk;

use std::collections::HashMap;
use std::hash::Hash;

use crate::{Dice, Game, GameState, History, Key, Seat, State, Step, Trace, moves};

/// Plays `games` seeded random games and checks the laws of [`Game`] all along them:
///
/// - the game ends, and until then has distinct steps below its limit;
/// - moves and positions survive printing and parsing;
/// - a move's spot lies on the diagram;
/// - equal positions have equal keys, and positions with equal keys have the same future;
/// - [`Game::has_step`] knows exactly the steps that are listed;
/// - random steps and moves are uniform;
/// - the game's own rollout has the same distribution of outcomes as a plain one.
///
/// It ends with [`check_encoding`].
///
/// # Panics
/// When a law is broken. The message gives the position.
pub fn check<G: Game>(game: &G, games: u32) {
    const LONGEST_GAME: usize = 100_000;
    let mut dice = Dice::new(1);
    let mut keys = Keys::<G> { by_position: HashMap::new(), futures: HashMap::new() };
    for number in 0..games {
        let mut states = vec![GameState::new(game.clone())];
        while let Some(state) = states.last().filter(|state| state.outcome().is_none()) {
            assert!(states.len() < LONGEST_GAME, "the game does not end");
            let (mut next, played) = (state.clone(), state.random_move(&mut dice));
            let notation = state.notation(played);
            assert!(!notation.contains(char::is_whitespace), "`{notation}` is not one word");
            assert_eq!(state.read_move(&notation), Ok(played), "at {}", state.position_text());
            let on_board = |spot| state.diagram().size().contains(spot);
            assert!(state.spot(played).is_none_or(on_board), "`{notation}` is off the diagram");
            check_steps(state);
            check_text(state);
            keys.check(state);
            next.play(played);
            states.push(next);
        }
        let end = states.pop().expect("there is a start");
        assert_eq!(end.legal_moves(), []);
        assert!(GameState::from_text(game.clone(), &end.position_text()).is_ok());
        // The start, the position after one move, and then ever nearer the end.
        let samples = [0, 1, states.len() / 2, states.len() * 3 / 4, states.len() * 9 / 10];
        if let Some(state) = samples.get(number as usize).and_then(|&index| states.get(index)) {
            let (position, mut begun) = (state.position(), *state.position());
            game.play(&mut begun, steps_of(state)[0], &mut state.history().clone());
            check_has_step(game, position);
            if game.mid_move(&begun) {
                check_has_step(game, &begun);
            }
            check_uniformity(state, steps_of(state), 100, || game.random_step(position, &mut dice));
            // Moves of several steps can number thousands, and are slow to draw.
            let moves = state.legal_moves();
            let each = if moves.len() > 200 { 10 } else { 100 };
            check_uniformity(state, moves, each, || state.random_move(&mut dice));
            check_rollouts(state, &mut dice);
        }
    }
    check_encoding(game, games);
}

/// The part of [`check`] that tests the game's [`Encoding`](crate::Encoding), along `games` seeded
/// random games, also in the middle of moves and at the end:
///
/// - planes are finite, and the same each time that the encoding is made;
/// - legal steps have distinct actions in range, which the mask marks and which lead back to them;
/// - positions with the same planes have the same legal actions and score, and the same text unless
///   the mover is another seat or has another [side](crate::Help::side). An encoding that is not
///   [complete](crate::Encoding::is_complete), such as the default, is spared this;
/// - each symmetry is a permutation that commutes with play.
///
/// ```
/// use torneio_rules::pawns::Pawns;
/// use torneio_rules::{Size, conformance};
///
/// conformance::check_encoding(&Pawns::new(Size::new(4, 6))?, 10);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
///
/// # Panics
/// When a law is broken. The message gives the position.
pub fn check_encoding<G: Game>(game: &G, games: u32) {
    encoding::check(&*walk::start(game), walk::start(game), games);
}

fn steps_of<G: Game>(state: &GameState<G>) -> Vec<Step> {
    let mut steps = Vec::new();
    state.game().steps(state.position(), |step| steps.push(step));
    steps
}

fn check_steps<G: Game>(state: &GameState<G>) {
    let (game, text) = (state.game(), state.position_text());
    let mut steps = steps_of(state);
    steps.sort_unstable();
    assert!(steps.is_sorted_by(|a, b| a < b), "a step is listed twice at {text}");
    assert!(steps.last().is_some_and(|last| last.index() < game.step_limit()), "at {text}");
    assert_eq!(game.step_count(state.position()) as usize, steps.len(), "at {text}");
}

fn check_has_step<G: Game>(game: &G, position: &G::Position) {
    let mut listed = Vec::new();
    game.steps(position, |step| listed.push(step));
    listed.sort_unstable();
    let known = (0..=u16::MAX).map(Step).filter(|&step| game.has_step(position, step));
    assert_eq!(known.collect::<Vec<_>>(), listed, "in {position:?}");
}

fn check_text<G: Game>(state: &GameState<G>) {
    let text = state.position_text();
    let read = GameState::from_text(state.game().clone(), &text).unwrap_or_else(|e| panic!("{e}"));
    assert_eq!(read.position_text(), text);
    assert_eq!((read.to_move(), steps_of(&read)), (state.to_move(), steps_of(state)), "at {text}");
    assert!(!state.diagram().to_string().is_empty());
}

/// What can be seen of a position's future without playing on.
type Future = (Option<Seat>, Option<[u32; 2]>, Vec<Step>);

struct Keys<G: Game> {
    by_position: HashMap<G::Position, Key>,
    futures: HashMap<Key, Future>,
}

impl<G: Game> Keys<G> {
    fn check(&mut self, state: &GameState<G>) {
        let (key, text) = (state.game().key(state.position()), state.position_text());
        assert_eq!(*self.by_position.entry(*state.position()).or_insert(key), key, "at {text}");
        let future = (state.to_move(), state.score(), steps_of(state));
        assert_eq!(*self.futures.entry(key).or_insert(future.clone()), future, "at {text}");
    }
}

/// A chi-squared test, six standard deviations wide, with `each` draws for every one of `legal`.
fn check_uniformity<T: Eq + Hash>(
    state: &dyn State,
    legal: Vec<T>,
    each: usize,
    mut draw: impl FnMut() -> T,
) {
    let mut counts: HashMap<T, f64> = legal.into_iter().map(|legal| (legal, 0.0)).collect();
    for _ in 0..each * counts.len() {
        *counts.get_mut(&draw()).expect("a random step or move is legal") += 1.0;
    }
    let (expected, kinds) = (each as f64, counts.len() as f64);
    let chi_squared: f64 = counts.values().map(|count| (count - expected).powi(2) / expected).sum();
    assert!(chi_squared < kinds + 6.0 * (2.0 * kinds).sqrt(), "at {}", state.position_text());
}

/// The count of each outcome must agree to within 4.5 standard deviations.
fn check_rollouts<G: Game>(state: &GameState<G>, dice: &mut Dice) {
    const ROLLOUTS: u32 = 4000;
    let (game, position) = (state.game(), *state.position());
    let mut history: History = state.history().clone();
    let mut trace = Trace::new(game.step_limit());
    let mut counts = [[0f64; 2]; 3];
    for round in 0..ROLLOUTS {
        let own =
            game.rollout(position, &mut history, dice, (round % 2 == 0).then_some(&mut trace));
        let plain = moves::plain_rollout(game, position, &mut history, dice, None);
        for (kind, outcome) in [own, plain].into_iter().enumerate() {
            counts[(outcome.sign(Seat::First) + 1) as usize][kind] += 1.0;
        }
    }
    let text = state.position_text();
    for [own, plain] in counts {
        let variance = (own + plain) * (1.0 - (own + plain) / f64::from(2 * ROLLOUTS));
        assert!((own - plain).abs() <= 4.5 * variance.sqrt(), "{counts:?} at {text}");
    }
    let mover = game.mover(&position);
    assert!(steps_of(state).iter().any(|&step| trace.contains(mover, step)), "no trace at {text}");
}
