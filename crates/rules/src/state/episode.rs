//! A game in progress that is played by actions.

use std::sync::Arc;

use super::{GameState, State};
use crate::{Encoding, Game, InputError, Move, Outcome, Seat, Shape, Step, actions};

/// A game in progress as tensors, whichever game it is. [`State::episode`] makes one.
///
/// It is played by actions, and so can stand in the middle of a move, which a [`State`] cannot.
///
/// ```
/// use torneio_rules::amazons::Amazons;
/// use torneio_rules::{GameState, Size, State};
///
/// let mut episode = GameState::new(Amazons::<u64>::new(Size::new(6, 6))?).episode();
/// let mut planes = vec![0.0; episode.shape().observation_len()];
/// let mut mask = vec![false; episode.shape().actions];
/// // The amazon slides, and then she shoots.
/// for _ in 0..2 {
///     episode.observe(&mut planes);
///     episode.legal_mask(&mut mask);
///     episode.apply(mask.iter().position(|&is_legal| is_legal).unwrap())?;
/// }
/// assert_eq!(episode.state().moves().len(), 1);
/// assert!(episode.apply(1_000_000).is_err());
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub trait Episode: Send + Sync {
    /// The size of an observation, and the number of actions.
    fn shape(&self) -> Shape;

    /// Overwrites `planes` with the observation.
    ///
    /// # Panics
    /// If `planes` does not have [`Shape::observation_len`] values.
    fn observe(&self, planes: &mut [f32]);

    /// Overwrites `mask` with whether each action is legal. None is when the game is over.
    ///
    /// # Panics
    /// If `mask` does not have [`Shape::actions`] values.
    fn legal_mask(&self, mask: &mut [bool]);

    /// The action of a step, if that is legal now.
    fn action(&self, step: Step) -> Option<usize>;

    /// Plays an action, which may be part of a move. An illegal one changes nothing.
    fn apply(&mut self, action: usize) -> Result<(), InputError>;

    /// Reads and plays one whole move. That is refused in the middle of another.
    fn play(&mut self, text: &str) -> Result<(), InputError>;

    /// Who takes the next action, or `None` when the game is over.
    fn to_move(&self) -> Option<Seat>;

    /// How the game ended, or `None` while it goes on.
    fn outcome(&self) -> Option<Outcome>;

    /// Whether the mover has begun a move and has more of its actions to take.
    fn mid_move(&self) -> bool;

    /// The actions of that move so far.
    fn begun(&self) -> Vec<usize>;

    /// The game after the last whole move, with all the [moves](State::moves) so far.
    fn state(&self) -> &dyn State;

    /// Goes back to the state from which the episode was made.
    fn reset(&mut self);

    /// A copy that can be played on separately. It shares the encoding.
    fn fork(&self) -> Box<dyn Episode>;
}

#[derive(Clone)]
pub(super) struct Encoded<G: Game> {
    encoding: Arc<dyn Encoding<G::Position>>,
    shape: Shape,
    first: Arc<GameState<G>>,
    state: GameState<G>,
    /// The steps of an unfinished move. `position` comes after them, and `state` before them.
    begun: Move,
    position: G::Position,
}

impl<G: Game> Encoded<G> {
    pub fn new(state: &GameState<G>) -> Self {
        let encoding = Arc::clone(state.encoding());
        Encoded {
            shape: encoding.shape(),
            encoding,
            first: Arc::new(state.clone()),
            state: state.clone(),
            begun: Move::default(),
            position: state.position,
        }
    }

    #[cold]
    fn refusal(&self, action: usize) -> InputError {
        let fault = match (self.outcome(), self.shape.actions) {
            (Some(_), _) => "comes after the end of the game".to_owned(),
            (None, actions) if action >= actions => format!("is not from 0 to {}", actions - 1),
            _ => "is not legal here".to_owned(),
        };
        InputError::new(format!("action {action} {fault}"))
    }
}

impl<G: Game> Episode for Encoded<G> {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn observe(&self, planes: &mut [f32]) {
        assert_eq!(planes.len(), self.shape.observation_len(), "the planes are of another shape");
        self.encoding.observe_over(&self.position, planes);
    }

    fn legal_mask(&self, mask: &mut [bool]) {
        actions::mask(&self.state.game, &*self.encoding, &self.position, mask);
    }

    fn action(&self, step: Step) -> Option<usize> {
        let is_legal = self.outcome().is_none() && self.state.game.has_step(&self.position, step);
        is_legal.then(|| self.encoding.action(&self.position, step))
    }

    fn apply(&mut self, action: usize) -> Result<(), InputError> {
        let step = actions::step(&self.state.game, &*self.encoding, &self.position, action);
        let step = step.ok_or_else(|| self.refusal(action))?;
        self.state.game.play(&mut self.position, step, &mut self.state.history);
        self.begun = self.begun.then(step);
        if !self.mid_move() {
            self.state.position = self.position;
            self.state.moves.push(std::mem::take(&mut self.begun));
        }
        Ok(())
    }

    fn play(&mut self, text: &str) -> Result<(), InputError> {
        if self.mid_move() {
            return Err(InputError::new("actions have begun a move, and must finish it first"));
        }
        self.state.play(self.state.read_move(text)?);
        self.position = self.state.position;
        Ok(())
    }

    fn to_move(&self) -> Option<Seat> {
        self.outcome().is_none().then(|| self.state.game.mover(&self.position))
    }

    fn outcome(&self) -> Option<Outcome> {
        self.state.game.outcome(&self.position)
    }

    fn mid_move(&self) -> bool {
        self.state.game.mid_move(&self.position)
    }

    fn begun(&self) -> Vec<usize> {
        if self.mid_move() { self.state.actions(self.begun) } else { Vec::new() }
    }

    fn state(&self) -> &dyn State {
        &self.state
    }

    fn reset(&mut self) {
        (self.position, self.begun) = (self.first.position, Move::default());
        self.state.position = self.position;
        self.state.history.clone_from(&self.first.history);
        self.state.moves.truncate(self.first.moves.len());
    }

    fn fork(&self) -> Box<dyn Episode> {
        Box::new(self.clone())
    }
}
