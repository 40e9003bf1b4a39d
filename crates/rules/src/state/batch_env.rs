//! Many games that take one action each at a time, as reinforcement learning wants them.

use super::{Episode, State};
use crate::{Dice, InputError, Seat, Shape};

/// Games that are stepped together. One that ends begins again at once.
///
/// ```
/// use torneio_rules::pawns::Pawns;
/// use torneio_rules::{BatchEnv, Dice, GameState, Size, Transition};
///
/// let mut env = BatchEnv::new(&GameState::new(Pawns::new(Size::new(3, 5))?), 8)?;
/// let mut planes = vec![0.0; 8 * env.shape().observation_len()];
/// let (mut dice, mut finished) = (Dice::new(1), 0);
/// for _ in 0..50 {
///     let actions = env.random_actions(&mut dice);
///     let transitions: Vec<Transition> = env.step(&actions)?;
///     finished += transitions.iter().filter(|transition| transition.is_done).count();
///     env.observe(&mut planes);
/// }
/// assert!(finished >= 8);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub struct BatchEnv {
    shape: Shape,
    episodes: Vec<Box<dyn Episode>>,
    /// Game by game, whether each action is legal.
    masks: Vec<bool>,
    movers: Vec<Seat>,
}

/// What an action led to in one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transition {
    /// For the seat that took the action: 1 if it has won, -1 if it has lost, and otherwise 0.
    pub reward: i8,
    /// Whether the action ended the game, which has then begun again.
    pub is_done: bool,
}

impl BatchEnv {
    /// The most values in the observations of all games together, which take 4 GiB.
    const MOST_VALUES: usize = 1 << 30;

    /// So many games, which all begin at `start`.
    pub fn new(start: &dyn State, count: usize) -> Result<BatchEnv, InputError> {
        let (first, shape) = (start.episode(), start.shape());
        let most = (BatchEnv::MOST_VALUES / shape.observation_len()).min(1 << 20);
        let Some(mover) = first.to_move() else {
            return Err(InputError::new("the game is already over"));
        };
        if !(1..=most).contains(&count) {
            return Err(InputError::new(format!(
                "a batch has from 1 to {most} games, not {count}"
            )));
        }
        let episodes = (0..count).map(|_| first.fork()).collect();
        let (masks, movers) = (vec![false; count * shape.actions], vec![mover; count]);
        let mut env = BatchEnv { shape, episodes, masks, movers };
        env.reset();
        Ok(env)
    }

    /// The size of one game's observation, and its number of actions.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The games as they stand. None is over.
    pub fn episodes(&self) -> &[Box<dyn Episode>] {
        &self.episodes
    }

    /// Game by game, whether each action is legal.
    pub fn legal_masks(&self) -> &[bool] {
        &self.masks
    }

    /// Who takes the next action in each game.
    pub fn movers(&self) -> &[Seat] {
        &self.movers
    }

    /// Overwrites `planes` with each game's observation.
    ///
    /// # Panics
    /// If `planes` does not have room for exactly that.
    pub fn observe(&self, planes: &mut [f32]) {
        let len = self.shape.observation_len();
        assert_eq!(planes.len(), len * self.episodes.len(), "the planes are of another shape");
        for (episode, planes) in self.episodes.iter().zip(planes.chunks_exact_mut(len)) {
            episode.observe(planes);
        }
    }

    /// Begins every game again.
    pub fn reset(&mut self) {
        for game in 0..self.episodes.len() {
            self.episodes[game].reset();
            self.refresh(game);
        }
    }

    /// Takes an action in each game. If any is illegal, no game changes.
    pub fn step(&mut self, actions: &[usize]) -> Result<Vec<Transition>, InputError> {
        self.check(actions)?;
        let step = |(game, &action): (usize, &usize)| {
            let (episode, actor) = (&mut self.episodes[game], self.movers[game]);
            episode.apply(action).expect("the mask allows the action");
            let outcome = episode.outcome();
            if outcome.is_some() {
                episode.reset();
            }
            self.refresh(game);
            let reward = outcome.map_or(0, |outcome| outcome.sign(actor) as i8);
            Transition { reward, is_done: outcome.is_some() }
        };
        Ok(actions.iter().enumerate().map(step).collect())
    }

    /// For each game, one of its legal actions with equal chances.
    pub fn random_actions(&self, dice: &mut Dice) -> Vec<usize> {
        /// A few blind throws are quicker than a count, unless few actions are legal.
        const THROWS: usize = 4;
        let draw = |mask: &[bool]| {
            let mut throws = (0..THROWS).map(|_| dice.below(mask.len() as u32) as usize);
            throws.find(|&action| mask[action]).unwrap_or_else(|| draw_by_count(mask, dice))
        };
        self.masks.chunks_exact(self.shape.actions).map(draw).collect()
    }

    fn check(&self, actions: &[usize]) -> Result<(), InputError> {
        let (given, games) = (actions.len(), self.episodes.len());
        if given != games {
            return Err(InputError::new(format!("there are {given} actions for {games} games")));
        }
        let masks = self.masks.chunks_exact(self.shape.actions);
        let mut verdicts = masks.zip(actions).map(|(mask, &action)| mask.get(action));
        let Some(game) = verdicts.position(|is_legal| is_legal != Some(&true)) else {
            return Ok(());
        };
        // The game itself knows what is wrong with the action.
        self.episodes[game].fork().apply(actions[game]).map_err(|it| it.at(format!("game {game}")))
    }

    fn refresh(&mut self, game: usize) {
        let (episode, actions) = (&self.episodes[game], self.shape.actions);
        episode.legal_mask(&mut self.masks[game * actions..][..actions]);
        self.movers[game] = episode.to_move().expect("a game that ended has begun again");
    }
}

/// One of the legal actions, of which there must be some. It counts them eight at a time.
fn draw_by_count(mask: &[bool], dice: &mut Dice) -> usize {
    let count = |part: &[bool]| part.iter().map(|&is_legal| u32::from(is_legal)).sum::<u32>();
    let (mut skipped, mut left) = (0, dice.below(count(mask)));
    for part in mask.as_chunks::<8>().0 {
        let Some(fewer) = left.checked_sub(u64::from_le_bytes(part.map(u8::from)).count_ones())
        else {
            break;
        };
        (skipped, left) = (skipped + 8, fewer);
    }
    let mut legal = (skipped..mask.len()).filter(|&action| mask[action]);
    legal.nth(left as usize).expect("the draw is below the count")
}
