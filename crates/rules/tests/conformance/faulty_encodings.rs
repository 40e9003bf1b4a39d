//! The check catches each fault that is planted in a sound encoding.

use std::panic::{AssertUnwindSafe, catch_unwind};

use torneio_rules::amazons::Amazons;
use torneio_rules::conformance::{check, check_encoding};
use torneio_rules::encoding::Symmetry;
use torneio_rules::hex::{Hex, Setup, Swap};
use torneio_rules::pawns::Pawns;
use torneio_rules::*;

use crate::same_rules::same_rules;

#[derive(Clone, Copy)]
enum Fault {
    None,
    /// Every value of this plane is replaced.
    Plane(usize, f32),
    /// Each action is divided by the first number, and the second is added.
    Actions(usize, usize),
    ListIsCleared,
    QuickMaskIsFull,
    QuickStepIsZero,
    Symmetries(fn(Shape, &mut Vec<Symmetry>)),
}

#[derive(Clone)]
struct Faulty<G>(G, Fault);

impl<G: Game> Game for Faulty<G> {
    same_rules!();

    fn encoding(&self) -> Box<dyn Encoding<G::Position>> {
        Box::new(Planted(self.0.encoding(), self.1))
    }
}

struct Planted<P>(Box<dyn Encoding<P>>, Fault);

impl<P> Encoding<P> for Planted<P> {
    fn shape(&self) -> Shape {
        self.0.shape()
    }

    fn observe(&self, position: &P, planes: &mut [f32]) {
        self.0.observe(position, planes);
        if let Fault::Plane(plane, value) = self.1 {
            planes.chunks_mut(self.shape().area()).nth(plane).unwrap().fill(value);
        }
    }

    fn action(&self, position: &P, step: Step) -> usize {
        let action = self.0.action(position, step);
        if let Fault::Actions(divisor, shift) = self.1 { action / divisor + shift } else { action }
    }

    fn actions(&self, position: &P, steps: &[Step], actions: &mut Vec<u32>) {
        if let Fault::ListIsCleared = self.1 {
            actions.clear();
        }
        self.0.actions(position, steps, actions);
    }

    fn symmetries(&self) -> Vec<Symmetry> {
        let mut symmetries = self.0.symmetries();
        if let Fault::Symmetries(spoil) = self.1 {
            spoil(self.shape(), &mut symmetries);
        }
        symmetries
    }

    fn quick_step(&self, _: &P, _: usize) -> Option<Step> {
        matches!(self.1, Fault::QuickStepIsZero).then_some(Step(0))
    }

    fn quick_mask(&self, _: &P, mask: &mut [bool]) -> bool {
        let is_planted = matches!(self.1, Fault::QuickMaskIsFull);
        mask.fill(is_planted);
        is_planted
    }
}

#[track_caller]
fn assert_caught(game: impl Game, fault: Fault, words: &str) {
    let result = catch_unwind(AssertUnwindSafe(|| check_encoding(&Faulty(game, fault), 20)));
    let panic = result.expect_err("the fault was missed");
    let literal = || panic.downcast_ref::<&str>().unwrap().to_string();
    let message = panic.downcast_ref::<String>().cloned().unwrap_or_else(literal);
    assert!(message.contains(words), "{message}");
}

fn hex(side: u32) -> Hex<u64> {
    Hex::new(Setup { size: Size::new(side, side), swap: Swap::Sides }).unwrap()
}

fn amazons(side: u32) -> Amazons<u64> {
    Amazons::new(Size::new(side, side)).unwrap()
}

fn pawns() -> Pawns {
    Pawns::new(Size::new(8, 8)).unwrap()
}

#[test]
fn the_wrapper_alone_is_no_fault() {
    check_encoding(&Faulty(hex(4), Fault::None), 20);
    check_encoding(&Faulty(amazons(4), Fault::None), 20);
    check_encoding(&Faulty(pawns(), Fault::None), 20);
}

#[test]
#[should_panic(expected = "not finite")]
fn the_whole_check_includes_the_encoding() {
    check(&Faulty(hex(2), Fault::Plane(4, f32::NAN)), 1);
}

#[test]
fn faults_in_actions() {
    assert_caught(hex(4), Fault::Actions(2, 0), "two steps share");
    assert_caught(hex(4), Fault::Actions(1, 2), "out of range");
    assert_caught(hex(4), Fault::ListIsCleared, "does not append");
    assert_caught(hex(4), Fault::QuickMaskIsFull, "the mask is not");
    assert_caught(hex(4), Fault::QuickStepIsZero, "the wrong step");
}

#[test]
fn planes_that_leave_something_out() {
    let [opponents_stones, swap, en_passant, archer] = [1, 2, 2, 3].map(|it| Fault::Plane(it, 0.0));
    assert_caught(hex(8), opponents_stones, "the same planes");
    assert_caught(hex(8), swap, "the same planes");
    assert_caught(pawns(), en_passant, "the same planes");
    assert_caught(amazons(4), archer, "in the middle of a move");
}

#[test]
fn tables_that_are_not_symmetries() {
    let spoilt = Fault::Symmetries;
    assert_caught(hex(4), spoilt(|_, all| all.reverse()), "not the identity");
    assert_caught(hex(4), spoilt(|_, all| all[1].planes[0] = 0), "not a permutation");
    assert_caught(hex(4), spoilt(|_, all| all.push(all[1].clone())), "listed twice");
    assert_caught(hex(4), spoilt(|_, all| all[1].actions.sort()), "does not take");
    // The first value is a stone and the last is always one, so no position has such planes.
    assert_caught(hex(4), spoilt(|_, all| all[1].planes.swap(0, 79)), "no position was found");
}

/// Transposing keeps the empty board and which cells touch, but not whose edges they join.
#[test]
fn a_symmetry_that_only_the_result_refutes() {
    let transpose = |shape, all: &mut Vec<Symmetry>| {
        all[1] = Symmetry::of_board(shape, |Square { x, y }| Square { x: y, y: x }, &[0]);
    };
    assert_caught(hex(4), Fault::Symmetries(transpose), "does not take the legal actions");
}

/// A quarter turn changes the start of Amazons, and its inverse is another permutation.
#[test]
fn a_table_in_the_wrong_direction() {
    let invert = |_, all: &mut Vec<Symmetry>| all[5].actions = all[6].actions.clone();
    assert_caught(amazons(6), Fault::Symmetries(invert), "symmetry 5 does not take");
}
