//! The values, against independent answers.

use torneio_rules::ouri::{Cycle, Houses, Ouri, Position};
use torneio_rules::{Dice, Game, History, Seat};
use torneio_search::games::ouri::tables::Endgames;

use crate::support::{audit_scale, cases};
use crate::{GAMES, all_houses, plain, random_houses};

#[test]
fn the_vectors_agree() {
    let [own, split] = [0, 1].map(|index| Endgames::in_memory(GAMES[index].0, 12));
    for case in cases("ouri-endgames") {
        let number = |key: &str| case[key].as_i64().unwrap();
        if let Ok(counts) = serde_json::from_value(case["houses"].clone()) {
            let houses = Houses::from_counts(counts);
            let (own, split) = (own.value(houses).unwrap(), split.value(houses).unwrap());
            let found = [own.floor, own.ceiling, split.floor, split.ceiling].map(i64::from);
            assert_eq!(found, ["floor", "ceiling", "split", "split"].map(number), "{case}");
        } else {
            let mut sums = [0; 4];
            for houses in all_houses(number("seeds") as u8).into_iter().filter(|h| h.own != 0) {
                let (own, split) = (own.value(houses).unwrap(), split.value(houses).unwrap());
                let width = own.ceiling - own.floor;
                let terms = [1, split.floor, (width == 0).into(), width];
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += i64::from(term));
            }
            let keys = ["positions", "split_sum", "own_exact", "own_width_sum"];
            assert_eq!(sums, keys.map(number), "{case}");
        }
    }
}

#[test]
fn the_builder_equals_the_definition() {
    let most = 5 + audit_scale().ilog2().min(5);
    for (game, spec) in GAMES {
        let tables = Endgames::in_memory(game, most);
        for (houses, expected) in plain::tables(game, most as u8) {
            let value = tables.value(houses).unwrap();
            assert_eq!([value.floor, value.ceiling], expected, "{spec} {:?}", houses.counts());
        }
    }
}

/// Whether the first seat ends `margin` ahead or more, by the rules alone; `None` past the budget.
fn reaches(
    game: &Ouri,
    position: &Position,
    history: &mut History,
    margin: i32,
    budget: &mut u32,
) -> Option<bool> {
    *budget = budget.checked_sub(1)?;
    if game.outcome(position).is_some() {
        let [first, second] = Seat::BOTH.map(|seat| position.store(seat) as i32);
        return Some(first - second >= margin);
    }
    let (wanted, mut steps) = (game.mover(position) == Seat::First, Vec::new());
    game.steps(position, |step| steps.push(step));
    for step in steps {
        let mut next = *position;
        game.play(&mut next, step, history);
        if reaches(game, &next, history, margin, budget)? == wanted {
            return Some(wanted);
        }
    }
    Some(!wanted)
}

#[test]
fn floor_and_ceiling_enclose_brute_force_with_full_history() {
    let mut dice = Dice::new(1);
    for (game, spec) in GAMES {
        let (tables, mut settled, mut inexact) = (Endgames::in_memory(game, 6), 0, 0);
        for _ in 0..300 * audit_scale() {
            let houses = random_houses(2 + dice.below(5), &mut dice);
            // With empty stores nobody gets to 25, so the margin is the value.
            let position = game.position(houses, [0; 2], Seat::First);
            let value = tables.value(houses).unwrap();
            let ask =
                |margin| reaches(&game, &position, &mut History::default(), margin, &mut 9000);
            let (floor, beyond) = (ask(value.floor), ask(value.ceiling + 1));
            assert!(floor != Some(false) && beyond != Some(true), "{spec} {position:?}");
            settled += u32::from(floor.and(beyond).is_some());
            inexact += u32::from(floor.and(beyond).is_some() && value.floor < value.ceiling);
        }
        assert!(settled > 50 && (inexact > 0) == (game.cycle == Cycle::Own), "{spec}: {settled}");
    }
}
