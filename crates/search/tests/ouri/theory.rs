//! The solver's theory, against search by the rules alone.

use std::sync::atomic::AtomicBool;

use torneio_rules::ouri::{Ouri, Position};
use torneio_rules::{Dice, Game, History};
use torneio_search::games::ouri::OuriTheory;
use torneio_search::solve::{Scope, Settings, audit};

use crate::support::{Setting, audit_scale};
use crate::{GAMES, leading_by, random_houses};

/// Whether the whole tree below a position fits the budget.
fn is_small(game: &Ouri, position: &Position, history: &mut History, budget: &mut u32) -> bool {
    *budget = budget.saturating_sub(1);
    if game.outcome(position).is_none() {
        game.steps(position, |step| {
            let mut next = *position;
            game.play(&mut next, step, history);
            _ = *budget > 0 && is_small(game, &next, history, budget);
        });
    }
    *budget > 0
}

#[test]
fn the_theory_passes_its_audit() {
    let mut dice = Dice::new(4);
    for (game, spec) in GAMES {
        let roots = (0..2000 * audit_scale()).map(|_| {
            let houses = random_houses(2 + dice.below(6), &mut dice);
            leading_by(game, houses, dice.below(7) as i32 - 3, &mut dice)
        });
        let roots = roots.filter(|root| is_small(&game, root, &mut History::default(), &mut 5000));
        let found = audit(&game, OuriTheory::default(), roots);
        let is_covered = ["endgame-table", "half-the-seeds"].map(|rule| found.rules[rule] > 100);
        assert!(is_covered == [true; 2] && found.shared_keys > 0, "{spec}: {found:?}");
    }
}

#[test]
fn solving_with_tables_agrees_with_the_rules_alone_after_any_history() {
    let mut dice = Dice::new(5);
    for (game, spec) in GAMES {
        let mut compared = 0;
        for _ in 0..150 * audit_scale() {
            let houses = random_houses(3 + dice.below(3), &mut dice);
            let mut position = leading_by(game, houses, dice.below(3) as i32 - 1, &mut dice);
            let mut setting = Setting::new(spec, Some(&game.write_position(&position)), "");
            let mut history = History::default();
            for _ in 0..dice.below(30) {
                if setting.state.outcome().is_none() {
                    let played = setting.state.random_move(&mut dice);
                    game.play(&mut position, played.first(), &mut history);
                    setting.state.play(played);
                }
            }
            if !is_small(&game, &position, &mut history, &mut 20_000) {
                continue;
            }
            let [informed, plain] = [false, true].map(|plain| {
                let mut settings = Settings::with_memory(1 << 20);
                settings.plain = plain;
                let solver = setting.game.solver(&settings).unwrap();
                let found = solver.solve(&*setting.state, Scope::AllMoves, &AtomicBool::new(false));
                (found.winner, found.moves.iter().map(|m| m.optimal).collect::<Vec<_>>())
            });
            assert_eq!(informed, plain, "{spec} {position:?}");
            compared += 1;
        }
        assert!(compared > 20, "{spec}: {compared}");
    }
}
