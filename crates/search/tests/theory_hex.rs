//! The Hex theory against exhaustive search, and against Benzene's results.

mod support;

use std::sync::atomic::AtomicBool;

use serde_json::json;
use support::{Setting, cases};
use torneio_rules::bits::Wide;
use torneio_rules::hex::{Cells, Hex, Setup, Stone, Swap};
use torneio_rules::{Dice, Game, Seat, Size};
use torneio_search::games::hex::HexTheory;
use torneio_search::solve::{Audit, Scope, Settings, Solution, audit};

fn hex<B: Cells>(width: u32, height: u32, swap: Swap) -> Hex<B> {
    Hex::new(Setup { size: Size::new(width, height), swap }).unwrap()
}

/// Audits all positions below `roots` random undecided boards with `empty` empty cells.
fn audit_random<B: Cells>(width: u32, height: u32, empty: u32, roots: u64) -> Audit {
    let scale: u64 = std::env::var("TORNEIO_AUDIT").map_or(1, |text| text.parse().unwrap());
    let (game, mut dice) = (hex::<B>(width, height, Swap::None), Dice::new(width.into()));
    let boards = std::iter::repeat_with(|| {
        let (mut left, mut stones) = (game.board().cells(), [B::EMPTY; 2]);
        while left.count() > empty {
            let cell = B::bit(left.pick(&mut dice));
            left ^= cell;
            stones[dice.below(2) as usize] |= cell;
        }
        game.position(stones, [Stone::Black, Stone::White][dice.below(2) as usize], Seat::First)
    });
    let open = boards.filter(|board| game.outcome(board).is_none());
    audit(&game, HexTheory::default(), open.take((roots * scale) as usize))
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
    for rule in ["captured-cells", "virtual-connection", "must-play-or-inferior"] {
        let uses: u64 = audits.iter().filter_map(|audit| audit.rules.get(rule)).sum();
        assert!(uses > 1000, "{rule}: {audits:?}");
    }
    assert!(audits.iter().all(|audit| audit.shared_keys > 0));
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
