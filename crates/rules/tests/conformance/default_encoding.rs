//! A game with no encoding of its own gets one that works.

use std::collections::HashSet;

use torneio_rules::amazons::Amazons;
use torneio_rules::conformance::{check, check_encoding};
use torneio_rules::dots::{Dots, Lattice};
use torneio_rules::ouri::{Cycle, Ouri, Rules};
use torneio_rules::*;

use crate::same_rules::same_rules;

/// A built-in game without its own encoding.
#[derive(Clone)]
struct Plain<G>(G);

impl<G: Game> Game for Plain<G> {
    same_rules!();
}

/// A game whose default encoding claims to be complete, and so is held to that.
#[derive(Clone)]
struct Strict<G>(G);

impl<G: Game> Game for Strict<G> {
    same_rules!();

    fn encoding(&self) -> Box<dyn Encoding<G::Position>> {
        Box::new(Complete(self.0.encoding()))
    }
}

struct Complete<P>(Box<dyn Encoding<P>>);

impl<P> Encoding<P> for Complete<P> {
    fn shape(&self) -> Shape {
        self.0.shape()
    }
    fn observe(&self, position: &P, planes: &mut [f32]) {
        self.0.observe(position, planes);
    }
    fn action(&self, position: &P, step: Step) -> usize {
        self.0.action(position, step)
    }
}

/// Nim from ten stones, in which a step is 50 times the stones that it leaves. Its diagram has a
/// mark only from 12 stones up, and then grows; no game from the start comes there.
#[derive(Clone)]
struct Nim;

impl Game for Nim {
    type Position = (u16, Seat);

    fn start(&self) -> (u16, Seat) {
        (10, Seat::First)
    }
    fn mover(&self, &(_, mover): &(u16, Seat)) -> Seat {
        mover
    }
    fn outcome(&self, &(stones, mover): &(u16, Seat)) -> Option<Outcome> {
        (stones == 0).then_some(Outcome::Win(mover.other()))
    }
    fn steps(&self, &(stones, _): &(u16, Seat), visit: impl FnMut(Step)) {
        (stones.saturating_sub(3)..stones).map(|left| Step(50 * left)).for_each(visit);
    }
    fn play(&self, position: &mut (u16, Seat), Step(step): Step, _: &mut History) {
        *position = (step / 50, position.1.other());
    }
    fn step_limit(&self) -> usize {
        50_000
    }
    fn write_move(&self, _: &(u16, Seat), played: Move, text: &mut String) {
        text.push_str(&played.first().0.to_string());
    }
    fn write_position(&self, (stones, mover): &(u16, Seat)) -> String {
        format!("{stones} {mover}")
    }
    fn read_position(&self, text: &str) -> Result<(u16, Seat), InputError> {
        let [stones, mover] = board::fields(text, "10 first")?;
        let stones = stones.parse().map_err(|_| InputError::new("that is not a count"))?;
        Ok((stones, board::read_side(mover, ["first", "second"])?))
    }
    fn diagram(&self, &(stones, _): &(u16, Seat)) -> Diagram {
        let mut diagram = Diagram::new(Layout::Squares, Size::new(1 + u32::from(stones / 50), 1));
        if stones >= 12 {
            diagram.put(Square { x: 0, y: 0 }, stones, Colour::Red);
        }
        diagram.with_caption(format!("{stones} stones"))
    }
}

fn bits<P>(encoding: &dyn Encoding<P>, position: &P) -> Vec<u32> {
    let mut planes = vec![0.0; encoding.shape().observation_len()];
    encoding.observe(position, &mut planes);
    planes.iter().map(|value| value.to_bits()).collect()
}

#[test]
fn it_holds_the_text_of_games_with_scores_counts_and_several_steps() -> Result<(), InputError> {
    check_encoding(&Strict(Plain(Amazons::<u64>::new(Size::new(4, 5))?)), 10);
    check_encoding(&Strict(Plain(Dots::<u64>::new(Lattice { size: Size::new(2, 2) })?)), 10);
    check_encoding(&Strict(Plain(Ouri { rules: Rules::Cnjm, cycle: Cycle::Own })), 3);
    Ok(())
}

#[test]
fn it_copes_with_marks_numbers_sizes_and_steps_that_sampling_never_saw() {
    check(&Nim, 1);
    let (encoding, mut seen) = (Nim.encoding(), HashSet::new());
    assert_eq!(encoding.shape().actions, 10 + 256);
    for position in (0..200).flat_map(|stones| Seat::BOTH.map(|mover| (stones, mover))) {
        assert!(seen.insert(bits(&*encoding, &position)), "{position:?}");
        Nim.steps(&position, |step| {
            let action = encoding.action(&position, step);
            assert_eq!(actions::step(&Nim, &*encoding, &position, action), Some(step));
        });
    }
}

/// Users' networks rest on the default encoding, so it must not change unnoticed.
#[test]
fn it_is_the_same_on_every_machine() -> Result<(), InputError> {
    let amazons = Plain(Amazons::<u64>::new(Size::new(4, 5))?);
    let encoding = amazons.encoding();
    let planes = [bits(&*encoding, &amazons.start()), bits(&*Nim.encoding(), &(70, Seat::Second))];
    let digest = Key::stable(&planes.concat()[..]).low();
    assert_eq!(encoding.shape(), Shape { planes: 9, height: 5, width: 4, actions: 495 });
    assert_eq!(digest, 14_537_723_486_311_451_672);
    Ok(())
}
