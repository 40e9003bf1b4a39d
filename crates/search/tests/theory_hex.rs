//! The Hex theory against exhaustive search, and against Benzene's results.

mod support;

use std::sync::atomic::AtomicBool;

use serde_json::json;
use support::{Setting, audit_scale, cases};
use torneio_rules::bits::{Bits, Wide};
use torneio_rules::hex::{Cells, Hex, Position, Setup, Stone, Swap};
use torneio_rules::{Dice, Game, GameState, History, Seat, Size, Step};
use torneio_search::Ruleset;
use torneio_search::games::hex::HexTheory;
use torneio_search::solve::{Audit, Scope, Settings, Solution, Theory, audit};

fn hex<B: Cells>(width: u32, height: u32, swap: Swap) -> Hex<B> {
    Hex::new(Setup { size: Size::new(width, height), swap }).unwrap()
}

/// Audits all positions below `roots` random undecided boards with `empty` empty cells.
fn audit_random<B: Cells>(width: u32, height: u32, empty: u32, roots: u64) -> Audit {
    let (game, mut dice) = (hex::<B>(width, height, Swap::None), Dice::new(width.into()));
    let boards = std::iter::repeat_with(|| {
        let (mut left, mut stones) = (game.board().cells(), [B::EMPTY; 2]);
        while left.count() > empty {
            let cell = B::bit(left.pick(&mut dice));
            left ^= cell;
            stones[dice.below(2) as usize] |= cell;
        }
        game.position(stones, Stone::BOTH[dice.below(2) as usize], Seat::First)
    });
    let open = boards.filter(|board| game.outcome(board).is_none());
    audit(&game, HexTheory::default(), open.take((roots * audit_scale()) as usize))
}

#[test]
fn every_rule_agrees_with_exhaustive_search() {
    let audits = [
        audit_random::<u64>(4, 4, 11, 4),
        audit_random::<u64>(5, 4, 9, 20),
        audit_random::<u64>(6, 6, 8, 50),
        audit_random::<u64>(8, 8, 7, 50),
        audit_random::<u128>(9, 3, 8, 20),
        audit_random::<Wide>(12, 12, 5, 20),
    ];
    for rule in ["captured-cells", "virtual-connection"] {
        let uses: u64 = audits.iter().filter_map(|audit| audit.rules.get(rule)).sum();
        assert!(uses > 1000, "{rule}: {audits:?}");
    }
    assert!(audits.iter().all(|audit| audit.shared_keys > 0));
}

/// Adds random stones for as long as the theory cannot tell who wins.
fn undecided(game: &Hex<u64>, theory: &mut HexTheory<u64>, dice: &mut Dice) -> Position<u64> {
    let mut position = game.start();
    for _ in 0..150 {
        let mut stones = Stone::BOTH.map(|stone| position.stones(stone));
        for _ in 0..=dice.below(2) {
            let empty = game.board().cells() ^ stones[0] ^ stones[1];
            stones[dice.below(2) as usize] |= u64::bit(empty.pick(dice));
        }
        let turn = Stone::BOTH[dice.below(2) as usize];
        let next = game.position(stones, turn, Seat::First);
        if game.outcome(&next).is_none() && theory.candidates(game, &next, 1, &mut vec![]).is_none()
        {
            position = next;
        }
    }
    position
}

/// The theory decides nearly every position small enough for a full audit, and so prunes in none.
/// These are the smallest positions that it leaves open, and their children, which take its
/// deepest connections. A solver that knows only the rules gives the truth.
#[test]
fn pruning_and_deep_connections_agree_with_a_plain_solver() {
    let (mut dice, mut pruned, mut ruled) = (Dice::new(1), 0, 0);
    for (width, height) in [(4, 4), (5, 4), (5, 5), (6, 5)] {
        let (game, settings) =
            (hex::<u64>(width, height, Swap::None), Settings::with_memory(64 << 20));
        let (plain, mut theory) =
            (Ruleset::new(game.clone()).solver(&settings).unwrap(), HexTheory::default());
        theory.prepare(&game, &settings).unwrap();
        for _ in 0..150 * audit_scale() {
            let position = undecided(&game, &mut theory, &mut dice);
            if game.empty(&position).count() > 15 {
                continue;
            }
            let (text, mut candidates) = (game.write_position(&position), Vec::new());
            let state = GameState::from_text(game.clone(), &text).unwrap();
            let truth = plain.solve(&state, Scope::AllMoves, &AtomicBool::new(false)).moves;
            let wins = |step: Step| {
                let found = truth.iter().find(|found| found.played.first() == step).unwrap();
                found.winner.unwrap().sign(game.mover(&position)) == 1
            };
            theory.candidates(&game, &position, 1, &mut candidates);
            let can_win = truth.iter().any(|found| wins(found.played.first()));
            assert_eq!(candidates.iter().any(|tried| wins(tried.step)), can_win, "{text}");
            pruned += truth.len() - candidates.len();
            game.steps(&position, |step| {
                let mut next = position;
                game.play(&mut next, step, &mut History::default());
                if let Some(ruling) = theory.candidates(&game, &next, 1, &mut vec![]) {
                    assert_ne!(
                        ruling.reached,
                        wins(step),
                        "{} after {step:?} at {text}",
                        ruling.rule
                    );
                    ruled += 1;
                }
            });
        }
    }
    assert!(pruned > 2000 && ruled > 2000, "{pruned} moves pruned, {ruled} ruled on");
}

#[test]
fn the_swap_rule_agrees_with_exhaustive_search() {
    for game in [hex::<u64>(3, 3, Swap::Sides), hex(3, 3, Swap::Pieces), hex(4, 2, Swap::Sides)] {
        let audit = audit(&game, HexTheory::default(), [game.start()]);
        assert!(audit.rules["swap-takes-the-winning-side"] >= 8);
    }
}

fn solve(setting: &Setting, scope: Scope) -> Solution {
    let solver = setting.game.solver(&Settings::with_memory(32 << 20)).unwrap();
    solver.solve(&*setting.state, scope, &AtomicBool::new(false))
}

#[test]
fn openings_to_6x6_agree() {
    for case in cases("hex-openings").iter().take(5) {
        let setting = Setting::of_case(case);
        let winning =
            solve(&setting, Scope::AllMoves).moves.into_iter().filter(|m| m.optimal.unwrap());
        let mut winning: Vec<_> =
            winning.map(|found| setting.state.notation(found.played)).collect();
        winning.sort();
        assert_eq!(json!(winning), case["optimal"]);
    }
}

#[test]
fn quick_positions_agree() {
    for case in cases("solved-hex").iter().filter(|case| case["peer_seconds"].as_f64() < Some(0.6))
    {
        assert_eq!(
            solve(&Setting::of_case(case), Scope::Best).winner.unwrap().name(),
            case["winner"]
        );
    }
}

/// The agents' rule of thumb may leave a strong stone to the search, but rarely takes a weak one.
#[test]
fn the_swap_rule_takes_the_stones_that_win_on_solved_boards() {
    for case in support::cases("hex-openings").iter().skip(3) {
        let game = case["game"].as_str().unwrap().replace("none", "sides");
        let (start, winners) = (support::Setting::new(&game, None, ""), &case["optimal"]);
        let cells = start.state.legal_moves();
        let wrong = cells.iter().map(|&cell| start.state.notation(cell)).filter(|cell| {
            let opened = support::Setting::new(&game, None, cell);
            let reply =
                opened.decide("alphabeta:depth=1,plain=true,eval=false,swap_rule=true", 0).best;
            (opened.state.notation(reply) == "swap")
                != winners.as_array().unwrap().contains(&(**cell).into())
        });
        let wrong: Vec<String> = wrong.collect();
        assert!(wrong.len() <= cells.len() / 6, "{game}: {wrong:?}");
    }
}
