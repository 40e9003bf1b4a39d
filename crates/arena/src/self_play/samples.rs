//! Finished games as rows of arrays, with a row for each action that the agent chose.

use std::io;

use torneio_rules::{InputError, Move, Seat, Shape, State, Step};
use torneio_search::Source;

use super::npz::Npz;
use crate::results::{Played, Target};

/// The `source` of a step that the search never reached, and that chance supplied. The others are
/// numbered as in [`Source::ALL`].
const UNSEARCHED: i8 = Source::ALL.len() as i8;

/// `docs/reference/training.md` says what each array holds.
#[derive(Default)]
pub(super) struct Samples {
    planes: Vec<f32>,
    mask: Vec<bool>,
    policy: Vec<f32>,
    outcome: Vec<f32>,
    value: Vec<f32>,
    has_value: Vec<bool>,
    source: Vec<i8>,
    action: Vec<i32>,
    to_move: Vec<i8>,
    game: Vec<i32>,
}

impl Samples {
    pub fn rows(&self) -> usize {
        self.game.len()
    }

    /// About the memory that they take.
    pub fn bytes(&self) -> usize {
        4 * self.planes.len() + 5 * self.policy.len()
    }

    pub fn add(&mut self, start: &dyn State, played: &Played) -> Result<(), InputError> {
        let mut whole = start.fork();
        whole.play_text(&played.moves)?;
        let (opening, chosen) = whole.moves().split_at(whole.moves().len() - played.targets.len());
        let mut state = whole.rewound();
        opening.iter().for_each(|&given| state.play(given));
        for (&made, target) in chosen.iter().zip(&played.targets) {
            self.add_move(&*state, made, target, played)?;
            state.play(made);
        }
        Ok(())
    }

    fn add_move(
        &mut self,
        state: &dyn State,
        made: Move,
        target: &Target,
        played: &Played,
    ) -> Result<(), InputError> {
        let mut episode = state.episode();
        let (shape, mover) = (episode.shape(), state.to_move().unwrap_or(Seat::First));
        let outcome = played.game.outcome.sign(mover) as f32;
        for (index, action) in state.actions(made).into_iter().enumerate() {
            episode.observe(grown(&mut self.planes, shape.observation_len()));
            let (mask, policy) =
                (grown(&mut self.mask, shape.actions), grown(&mut self.policy, shape.actions));
            episode.legal_mask(mask);
            let mut source =
                Source::ALL.iter().position(|&it| it == target.source).unwrap_or(0) as i8;
            match target.policy.get(index) {
                Some(chances) if spread(chances, |step| episode.action(step), policy) => {}
                // The agent has a policy, but its tree ended before this step.
                None if !target.policy.is_empty() && target.source != Source::Proof => {
                    let share = (mask.iter().filter(|&&is_legal| is_legal).count() as f32).recip();
                    policy
                        .iter_mut()
                        .zip(&*mask)
                        .for_each(|(it, &is_legal)| *it = share * f32::from(is_legal));
                    source = UNSEARCHED;
                }
                _ => policy[action] = 1.0,
            }
            // The value is that of the best move, which a drawn one has left after its first step.
            let value = target.value.filter(|value| {
                value.abs() <= 1.0 && (index == 0 || target.source != Source::Temperature)
            });
            self.outcome.push(outcome);
            self.value.push(value.map_or(outcome, |value| value as f32));
            self.has_value.push(value.is_some());
            self.source.push(source);
            self.action.push(action as i32);
            self.to_move.push(mover as i8);
            self.game.push(played.game.fixture.opening as i32);
            episode.apply(action)?;
        }
        Ok(())
    }

    /// The contents of their `.npz` file.
    pub fn into_file(self, Shape { planes, height, width, actions }: Shape) -> io::Result<Vec<u8>> {
        let mut file = Npz::new();
        file.add("planes", &[planes, height, width], &self.planes)?;
        file.add("mask", &[actions], &self.mask)?;
        file.add("policy", &[actions], &self.policy)?;
        file.add("outcome", &[], &self.outcome)?;
        file.add("value", &[], &self.value)?;
        file.add("has_value", &[], &self.has_value)?;
        file.add("source", &[], &self.source)?;
        file.add("action", &[], &self.action)?;
        file.add("to_move", &[], &self.to_move)?;
        file.add("game", &[], &self.game)?;
        file.finish()
    }
}

/// A new row of zeros at the end of an array.
fn grown<T: Copy + Default>(values: &mut Vec<T>, more: usize) -> &mut [T] {
    let start = values.len();
    values.resize(start + more, T::default());
    &mut values[start..]
}

/// Writes a policy over steps as one over actions. A user's own agent may list anything, so this keeps
/// only legal steps with a chance, and says whether there was any.
fn spread(
    chances: &[(Step, f32)],
    action: impl Fn(Step) -> Option<usize>,
    policy: &mut [f32],
) -> bool {
    for &(step, chance) in chances.iter().filter(|(_, chance)| chance.is_finite() && *chance > 0.0)
    {
        action(step).into_iter().for_each(|action| policy[action] += chance);
    }
    let total: f32 = policy.iter().sum();
    policy.iter_mut().filter(|_| total > 0.0).for_each(|chance| *chance /= total);
    total > 0.0
}
