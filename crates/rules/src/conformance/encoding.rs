//! The laws of an encoding's planes and actions.

use super::completeness::Observations;
use super::symmetry;
use super::walk::Walk;
use crate::{Dice, Shape};

/// `start` and `twin` stand at the start of one game, and each has an encoding of its own.
pub(super) fn check(start: &dyn Walk, mut twin: Box<dyn Walk>, games: u32) {
    let shape @ Shape { actions, .. } = start.shape();
    assert!(shape.observation_len() > 0 && actions > 0, "{shape:?} is empty");
    assert_eq!(twin.shape(), shape, "two encodings of one game differ");

    let mut dice = Dice::new(2);
    let mut observations = start.is_complete().then(Observations::default);
    for number in 0..games {
        let mut walk = start.fork();
        loop {
            let (planes, steps) = (walk.planes(), walk.steps());
            assert!(
                planes.iter().all(|value| value.is_finite()),
                "a value is not finite at {walk}"
            );
            check_actions(&*walk, &mut dice);
            if number == 0 {
                let is_same = twin.planes() == planes && twin.mask() == walk.mask();
                assert!(is_same, "two encodings of one game differ at {walk}");
            }
            if let Some(observations) = &mut observations {
                observations.check_around(&*walk, &mut dice);
            }
            if steps.is_empty() {
                break;
            }
            let step = steps[dice.below(steps.len() as u32) as usize];
            walk.play(step);
            if number == 0 {
                twin.play(step);
            }
        }
    }
    symmetry::check(start, games, &mut dice);
}

fn check_actions(walk: &dyn Walk, dice: &mut Dice) {
    let (steps, count) = (walk.steps(), walk.shape().actions);
    let mut step_of = vec![None; count];
    // The list begins with an entry, which `actions` must keep.
    let (mut listed, mut expected) = (vec![u32::MAX], vec![u32::MAX]);
    for &step in &steps {
        let action = walk.action(step);
        assert!(action < count, "action {action} is out of range at {walk}");
        assert!(
            step_of[action].replace(step).is_none(),
            "two steps share action {action} at {walk}"
        );
        expected.push(action as u32);
    }
    if !steps.is_empty() {
        walk.actions(&steps, &mut listed);
    }
    assert!(listed == expected, "`actions` does not append what `action` gives at {walk}");
    let is_right = walk.mask().into_iter().eq(step_of.iter().map(Option::is_some));
    assert!(is_right, "the mask is not the legal actions at {walk}");

    // Finding a step may take a search, so only some actions are tried: legal ones and any others.
    for _ in 0..4 {
        let legal = expected[dice.below(expected.len() as u32) as usize];
        for action in [legal, dice.below(count as u32 + 1)].map(|action| action as usize) {
            let step = step_of.get(action).copied().flatten();
            assert_eq!(walk.step(action), step, "action {action} gives the wrong step at {walk}");
        }
    }
}
