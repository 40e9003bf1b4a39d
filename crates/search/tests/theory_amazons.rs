//! The Amazons theory against exhaustive search, and against other solvers' results.

mod support;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use serde_json::{Value, json};
use support::{Setting, audit_scale, cases};
use torneio_rules::amazons::{Amazons, Position};
use torneio_rules::bits::{Bits, Grid};
use torneio_rules::{Dice, Game, History, Seat, Size};
use torneio_search::games::amazons::AmazonsTheory;
use torneio_search::solve::{Audit, Method, Ruling, Scope, Settings, Solution, Theory, audit};

fn amazons<B: Grid>(width: u32, height: u32) -> Amazons<B> {
    Amazons::new(Size::new(width, height)).unwrap()
}

/// Random clumps of squares on a board, with these numbers of first's amazons, second's amazons
/// and empty squares among them.
fn set_up<B: Grid>(size: Size, clumps: u32, counts: [u32; 3], dice: &mut Dice) -> Position<B> {
    let (board, mut squares) = (B::board(size), B::EMPTY);
    for placed in 0..counts.iter().sum() {
        let choices = if placed < clumps { board } else { squares.dilated() & board };
        // Of a few squares the loneliest: thin shapes have the defects and the blockers.
        let few = (0..=dice.below(6)).map(|_| B::bit((choices & !squares).pick(dice)));
        squares |= few.min_by_key(|square| (square.dilated() & squares).count()).unwrap();
    }
    let [first, second, empty] = counts.map(|count| {
        B::of((0..count).map(|_| {
            let square = squares.pick(dice);
            squares ^= B::bit(square);
            square
        }))
    });
    Position::new([first, second], empty, Seat::BOTH[dice.below(2) as usize])
}

/// A set-up on the lower ranks, and on the top two a territory of either player's.
fn with_territory<B: Grid>(size: Size, counts: [u32; 3], dice: &mut Dice) -> Position<B> {
    let lower = set_up::<B>(Size::new(size.width, size.height - 3), 1, counts, dice);
    let mut counts = [0, 0, 1 + dice.below(3)];
    counts[dice.below(2) as usize] = 1 + dice.below(2);
    let upper = set_up::<B>(Size::new(size.width, 2), 1, counts, dice);
    let joined = |lower: B, upper: B| lower | upper << ((size.height - 2) * B::STRIDE);
    let amazons = Seat::BOTH.map(|seat| joined(lower.amazons(seat), upper.amazons(seat)));
    Position::new(amazons, joined(lower.empty(), upper.empty()), Seat::First)
}

/// Where random play from the start has left `empty` empty squares, or has ended.
fn played_out<B: Grid>(game: &Amazons<B>, empty: u32, dice: &mut Dice) -> Position<B> {
    let mut position = game.start();
    while position.empty().count() > empty && game.outcome(&position).is_none() {
        let step = game.random_step(&position, dice);
        game.play(&mut position, step, &mut History::default());
    }
    position
}

/// Audits random set-ups with up to `most` amazons a side, and the ends of random games.
fn audit_random<B: Grid>(width: u32, height: u32, most: u32, empty: u32, endgames: u32) -> Audit {
    let (game, mut dice) = (amazons::<B>(width, height), Dice::new((width * empty).into()));
    let tall = height > 6;
    let roots = (0..if tall { 1000 } else { 300 } * audit_scale()).map(|round| match round % 5 {
        0 => played_out(&game, empty, &mut dice),
        3 | 4 if tall => {
            let counts = [1 + dice.below(most), 1 + dice.below(most), 4 + dice.below(3)];
            with_territory(game.size(), counts, &mut dice)
        }
        clumps => {
            let counts = [1 + dice.below(most), 1 + dice.below(most), empty];
            set_up(game.size(), clumps as u32, counts, &mut dice)
        }
    });
    audit(&game, AmazonsTheory::with_endgames(endgames), roots)
}

#[test]
fn every_rule_agrees_with_exhaustive_search() {
    let audits = [
        audit_random::<u64>(4, 4, 5, 4, 0),
        audit_random::<u64>(5, 4, 2, 5, 11),
        audit_random::<u64>(5, 6, 3, 5, 3),
        audit_random::<u64>(8, 8, 2, 6, 0),
        audit_random::<u128>(4, 6, 3, 5, 11),
        audit_random::<u128>(10, 10, 2, 6, 0),
    ];
    for rule in ["safe-moves", "territory", "region-bounds", "endgame", "territory-move"] {
        for same_width in [&audits[..4], &audits[4..]] {
            let uses: u64 = same_width.iter().filter_map(|audit| audit.rules.get(rule)).sum();
            assert!(uses >= 50, "{rule} was used {uses} times: {audits:?}");
        }
    }
    assert!(audits.iter().all(|audit| audit.shared_keys > 1000), "{audits:?}");
}

/// The most moves that `amazons` can make alone.
fn plain_count<B: Grid>(amazons: B, empty: B, known: &mut HashMap<(B, B), u32>) -> u32 {
    if let Some(&count) = known.get(&(amazons, empty)) {
        return count;
    }
    let mut most = 0;
    for from in amazons.members() {
        for to in B::queen_reach(from, empty).members() {
            let path = B::bit(from) | B::bit(to);
            for target in B::queen_reach(to, empty ^ path).members() {
                if most < empty.count() {
                    let rest = plain_count(amazons ^ path, empty ^ path ^ B::bit(target), known);
                    most = most.max(1 + rest);
                }
            }
        }
    }
    known.insert((amazons, empty), most);
    most
}

/// Sets first's territories against a corridor of second's that is just too short, and then just
/// long enough. The corridor is the top rank.
fn territories_have_their_plain_count<B: Grid>(side: u32) {
    let (game, mut dice) = (amazons::<B>(side, side), Dice::new(side.into()));
    let mut theory = AmazonsTheory::with_endgames(0);
    theory.prepare(&game, &Settings::with_memory(1 << 20)).unwrap();
    let mut defective = [0; 3];
    for round in 0..2000 * audit_scale() as usize {
        let counts = [1 + round as u32 % 3, 0, 2 + dice.below(side - 2)];
        let territory = set_up::<B>(Size::new(side, side - 2), 1, counts, &mut dice);
        let (own, empty) = (territory.amazons(Seat::First), territory.empty());
        let count = plain_count(own, empty, &mut HashMap::new());
        defective[round % 3] += u32::from(count < empty.count());
        for length in [count - 1, count] {
            let corner = (side - 1) * B::STRIDE;
            let corridor = B::of(corner + 1..=corner + length);
            let position = Position::new([own, B::bit(corner)], empty | corridor, Seat::First);
            let ruling = theory.candidates(&game, &position, 1, &mut Vec::new());
            let expected = Ruling { reached: length < count, rule: "territory" };
            assert_eq!(ruling, Some(expected), "{}", game.write_position(&position));
        }
    }
    assert!(defective.iter().all(|&found| found >= 3), "{defective:?}");
}

#[test]
fn territories_are_counted_exactly() {
    territories_have_their_plain_count::<u64>(8);
    territories_have_their_plain_count::<u128>(10);
}

/// A region's shape is two sets of squares, and two regions must not be able to trade one of them.
#[test]
fn regions_that_exchange_their_amazons_of_one_side_have_another_key() {
    let (game, mut theory) = (amazons::<u64>(8, 8), AmazonsTheory::default());
    // An amazon may stand on any of the squares round a shape that has no symmetry.
    let empty: u64 = 0x0004_1e00;
    let places = Vec::from_iter((empty.dilated() & !empty & 0xff_ffff).members().map(u64::bit));
    let mut key = |[lower, upper]: [[u64; 2]; 2]| {
        let amazons = [0, 1].map(|seat| lower[seat] | upper[seat] << 32);
        theory.key(&game, &Position::new(amazons, empty | empty << 32, Seat::First))
    };
    for &[a, b, c, d] in places.array_windows() {
        assert_ne!(key([[a, b], [c, d]]), key([[a, d], [c, b]]));
        assert_ne!(key([[a, c], [b, d]]), key([[a, d], [b, c]]));
    }
}

fn solve(setting: &Setting, scope: Scope, change: impl FnOnce(&mut Settings)) -> Solution {
    let mut settings = Settings::with_memory(16 << 20);
    change(&mut settings);
    setting.game.solver(&settings).unwrap().solve(&*setting.state, scope, &AtomicBool::new(false))
}

/// These are too large for an audit, and are where a second raid begins to decide games.
#[test]
fn larger_positions_agree_with_the_plain_solver() {
    let (game, mut dice) = (amazons::<u64>(6, 6), Dice::new(7));
    for round in 0..100 * audit_scale() as u32 {
        let counts = [1 + dice.below(3), 1 + dice.below(3), 8 + round % 2];
        let text = game.write_position(&set_up(game.size(), 1 + round % 3, counts, &mut dice));
        let setting = Setting::new("amazons", Some(&text), "");
        let plain = solve(&setting, Scope::Best, |settings| settings.plain = true);
        assert_eq!(solve(&setting, Scope::Best, |_| ()).winner, plain.winner, "{text}");
    }
}

#[test]
fn solved_positions_agree() {
    let of_amazons = |case: &Value| case["game"].as_str().unwrap().starts_with("amazons");
    for case in cases("solved-amazons").into_iter().chain(cases("solved")).filter(of_amazons) {
        let setting = Setting::of_case(&case);
        for method in [Method::AlphaBeta, Method::ProofNumber] {
            let scope = if case["optimal"].is_null() { Scope::Best } else { Scope::AllMoves };
            let solution = solve(&setting, scope, |settings| settings.method = Some(method));
            assert_eq!(solution.winner.unwrap().name(), case["winner"], "{case}");
            if scope == Scope::AllMoves {
                let optimal = solution.moves.iter().filter(|found| found.optimal.unwrap());
                let mut optimal: Vec<_> =
                    optimal.map(|found| setting.state.notation(found.played)).collect();
                optimal.sort();
                assert_eq!(json!(optimal), case["optimal"]);
            }
        }
    }
}

#[test]
fn small_boards_are_solved_from_the_start() {
    for (size, winner) in [("4x4", "second"), ("4x5", "second"), ("5x4", "first"), ("5x5", "first")]
    {
        let setting = Setting::new(&format!("amazons:size={size}"), None, "");
        assert_eq!(solve(&setting, Scope::Best, |_| ()).winner.unwrap().name(), winner, "{size}");
    }
}

#[test]
fn the_caches_take_at_most_half_of_the_memory() {
    for (memory, threads) in [(0, 1), (1000, 3), (1 << 20, 2), (1 << 30, 4)] {
        let mut settings = Settings::with_memory(memory);
        settings.threads = threads;
        let taken = AmazonsTheory::default().prepare(&amazons::<u128>(10, 10), &settings);
        assert!(taken.unwrap() <= memory / 2);
    }
}
