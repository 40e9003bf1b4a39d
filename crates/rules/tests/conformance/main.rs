//! Every game, in each storage width and under each option, keeps the laws of the game trait.

mod default_encoding;
mod encodings;
mod faulty_encodings;
mod same_rules;

use torneio_rules::amazons::Amazons;
use torneio_rules::bits::Wide;
use torneio_rules::conformance::check;
use torneio_rules::dots::{Dots, Lattice};
use torneio_rules::geometric::Geometric;
use torneio_rules::hex::{Hex, Setup, Swap};
use torneio_rules::ouri::{Cycle, Ouri, Rules};
use torneio_rules::pawns::Pawns;
use torneio_rules::{InputError, Size};

#[test]
fn amazons() -> Result<(), InputError> {
    check(&Amazons::<u64>::new(Size::new(4, 5))?, 50);
    check(&Amazons::<u64>::new(Size::new(8, 8))?, 6);
    check(&Amazons::<u128>::new(Size::new(10, 9))?, 5);
    Ok(())
}

#[test]
fn dots() -> Result<(), InputError> {
    let lattice = |width, height| Lattice { size: Size::new(width, height) };
    for (width, height) in [(1, 1), (2, 2), (3, 2), (5, 5), (1, 20)] {
        check(&Dots::<u64>::new(lattice(width, height))?, 20);
    }
    check(&Dots::<u128>::new(lattice(8, 7))?, 5);
    check(&Dots::<u128>::new(lattice(20, 2))?, 5);
    Ok(())
}

#[test]
fn hex() -> Result<(), InputError> {
    let setup = |width, height, swap| Setup { size: Size::new(width, height), swap };
    for swap in [Swap::Sides, Swap::Pieces, Swap::None] {
        for side in [2, 3, 11] {
            check(&Hex::<u128>::new(setup(side, side, swap))?, 30);
        }
    }
    check(&Hex::<u64>::new(setup(8, 8, Swap::Pieces))?, 30);
    check(&Hex::<u64>::new(setup(5, 4, Swap::Sides))?, 30);
    check(&Hex::<Wide>::new(setup(19, 19, Swap::Pieces))?, 2);
    check(&Hex::<Wide>::new(setup(12, 13, Swap::Sides))?, 5);
    Ok(())
}

#[test]
fn ouri() {
    for rules in [Rules::Cnjm, Rules::Abapa] {
        for cycle in [Cycle::Own, Cycle::Split] {
            check(&Ouri { rules, cycle }, 100);
        }
    }
}

#[test]
fn pawns() -> Result<(), InputError> {
    for (width, height) in [(1, 5), (3, 5), (4, 6), (8, 8)] {
        check(&Pawns::new(Size::new(width, height))?, 100);
    }
    Ok(())
}

#[test]
fn geometric() {
    check(&Geometric::new(60), 10);
}
