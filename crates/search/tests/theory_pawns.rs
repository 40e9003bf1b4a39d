//! The theory of Pawns against exhaustive search and known results. `TORNEIO_AUDIT=N` audits N
//! times as many positions.

mod support;

use std::sync::atomic::AtomicBool;

use torneio_rules::pawns::{Pawns, Position};
use torneio_rules::{Dice, Game, History, Outcome, Seat, Size};
use torneio_search::games::pawns::PawnsTheory;
use torneio_search::solve::{Audit, Method, Scope, Settings, Solution, audit};

use support::{Setting, cases};

/// The last is too rare in random play to be required there.
const RULES: [&str; 4] = ["race", "breakthrough", "forced-move", "spare-moves"];

const SIZES: [(u32, u32); 10] =
    [(1, 8), (2, 8), (3, 5), (3, 7), (4, 6), (4, 8), (5, 5), (6, 7), (8, 6), (8, 8)];

/// A measure that grows with the logarithm of the number of positions below this one.
fn freedom(game: &Pawns, position: &Position) -> u32 {
    let [white, black] = Seat::BOTH.map(|seat| position.pawns(seat));
    let ranks_to_go = |square: u32| match [white, black].map(|pawns| pawns >> square & 1) {
        [1, _] => game.size().height - 1 - square / 8,
        [_, 1] => square / 8,
        _ => 0,
    };
    let blocked = white & black >> 8;
    let cost = |square: u32| match (blocked | blocked << 8) >> square & 1 {
        1 => 1,
        _ => ranks_to_go(square),
    };
    (0..64).map(cost).sum()
}

/// Plays at random until the position is small enough to search in full.
fn shrunk(game: &Pawns, mut position: Position, dice: &mut Dice) -> Position {
    while game.outcome(&position).is_none() && freedom(game, &position) > 22 {
        let step = game.random_step(&position, dice);
        game.play(&mut position, step, &mut History::default());
    }
    position
}

/// A position with whatever files `fill` makes. It is given each file from White's back rank up.
fn set_up(game: &Pawns, dice: &mut Dice, fill: fn(&mut [u8], &mut Dice)) -> Position {
    let Size { width, height } = game.size();
    let mut files = vec![vec![b'.'; height as usize]; width as usize];
    let used = 1 + dice.below(width.min(6));
    let first = dice.below(width - used + 1);
    files[first as usize..][..used as usize].iter_mut().for_each(|file| fill(file, dice));
    let rank = |y: usize| files.iter().map(|file| char::from(file[y])).collect::<String>();
    let mut ranks: Vec<String> = (0..height as usize).rev().map(rank).collect();
    ranks[0] = ranks[0].replace('P', ".");
    ranks[height as usize - 1] = ranks[height as usize - 1].replace('p', ".");
    let side = ["w", "b"][dice.below(2) as usize];
    game.read_position(&format!("{} {side} -", ranks.join("/"))).unwrap()
}

fn scattered(file: &mut [u8], dice: &mut Dice) {
    for _ in 0..dice.below(4) {
        file[dice.below(file.len() as u32) as usize] = b"Pp"[dice.below(2) as usize];
    }
}

/// Pawns that face each other, mostly close up: these make dead pawns and fights for the move.
fn opposed(file: &mut [u8], dice: &mut Dice) {
    for _ in 0..[0, 1, 1, 1, 1, 2][dice.below(6) as usize] {
        let white = dice.below(file.len() as u32 - 1) as usize;
        let gap = [0, 0, 0, 1, 2, 4][dice.below(6) as usize];
        (file[white], file[(white + 1 + gap).min(file.len() - 1)]) = (b'P', b'p');
    }
}

/// Pawns at home and pawns placed to take them en passant.
fn ambushed(file: &mut [u8], dice: &mut Dice) {
    let top = file.len() - 1;
    for (rank, pawn) in [(1, b'P'), (top - 1, b'p'), (3, b'p'), (top - 3, b'P')] {
        if dice.below(5) < 2 {
            file[rank] = pawn;
        }
    }
}

fn audit_all_sizes(
    seed: u64,
    roots: u32,
    rules: &[&str],
    make: impl Fn(&Pawns, &mut Dice) -> Position,
) {
    let scale = support::audit_scale() as u32;
    let mut dice = Dice::new(seed);
    let audits = SIZES.map(|(files, ranks)| {
        let game = Pawns::new(Size::new(files, ranks)).unwrap();
        let root = |_| shrunk(&game, make(&game, &mut dice), &mut dice);
        audit(&game, PawnsTheory::default(), (0..roots * scale).map(root))
    });
    let total = |count: &dyn Fn(&Audit) -> u64| audits.iter().map(count).sum::<u64>();
    assert!(total(&|audit| audit.positions) > 20_000);
    assert!(total(&|audit| audit.shared_keys) > 1000);
    for rule in rules {
        let uses = total(&|audit| audit.rules.get(rule).copied().unwrap_or(0));
        assert!(uses > 100, "`{rule}` was used only {uses} times");
    }
}

#[test]
fn the_theory_is_true_after_random_play() {
    audit_all_sizes(1, 60, &RULES[..3], |game, _| game.start());
}

#[test]
fn the_theory_is_true_of_scattered_pawns() {
    audit_all_sizes(2, 1000, &RULES, |game, dice| set_up(game, dice, scattered));
}

#[test]
fn the_theory_is_true_of_opposed_pawns() {
    audit_all_sizes(3, 300, &RULES, |game, dice| set_up(game, dice, opposed));
}

#[test]
fn the_theory_is_true_around_captures_en_passant() {
    audit_all_sizes(4, 400, &RULES, |game, dice| set_up(game, dice, ambushed));
}

/// Random positions hardly ever come this close to a rule's limits. Each of these is judged or keyed
/// wrongly if one condition of the theory is left out.
#[test]
fn the_theory_is_true_of_near_misses() {
    let near_misses: [(u32, u32, &[&str]); 5] = [
        // A runner's double step ends on a square that a capture can come to attack.
        (4, 7, &["..../...p/..P./...p/..../.P.P/.... b -"]),
        // A walker comes to attack a pawn that is waiting.
        (4, 7, &["..p./.pP./.P../..Pp/..../..../.... w -"]),
        // A pawn that is set free, or that captures, disturbs a pair that looked dead.
        (3, 6, &[".../.../pp./PPp/..P/P.. b -", ".../.../pp./PP./.../P.. b -"]),
        (3, 8, &["p../p../P../.Pp/..P/.../.../... w -", "p../p../P../.P./.../.../.../... w -"]),
        (
            4,
            8,
            &[
                "p.pp/P.Pp/...P/pp.P/PP../..../..../.... b -",
                "..pp/..Pp/...P/pp.P/PP../..../..../.... b -",
            ],
        ),
    ];
    for (files, ranks, texts) in near_misses {
        let game = Pawns::new(Size::new(files, ranks)).unwrap();
        let roots = texts.iter().map(|text| game.read_position(text).unwrap());
        assert!(audit(&game, PawnsTheory::default(), roots).positions > 1);
    }
}

fn solve(setting: &Setting, method: Option<Method>, scope: Scope) -> Solution {
    let mut settings = Settings::with_memory(16 << 20);
    settings.method = method;
    setting.game.solver(&settings).unwrap().solve(&*setting.state, scope, &AtomicBool::new(false))
}

#[test]
fn known_positions_agree() {
    let mut cases = cases("solved");
    cases.retain(|case| case["game"].as_str().unwrap().starts_with("pawns"));
    assert!(!cases.is_empty());
    for case in cases {
        let setting = Setting::of_case(&case);
        let winner = if case["winner"] == "first" { Seat::First } else { Seat::Second };
        for method in [Method::AlphaBeta, Method::ProofNumber] {
            let solution = solve(&setting, Some(method), Scope::AllMoves);
            assert_eq!(solution.winner, Some(Outcome::Win(winner)), "{case}");
            for found in solution.moves {
                let text = setting.state.notation(found.played);
                let listed = case["optimal"].as_array().unwrap().iter().any(|best| *best == text);
                assert_eq!(found.optimal, Some(listed), "{text} in {case}");
            }
        }
    }
}

#[test]
fn narrow_boards_have_their_known_winners() {
    use Seat::{First, Second};
    for (files, winner) in (1..).zip([Second, Second, Second, First, Second, First]) {
        let setting = Setting::new(&format!("pawns:size={files}x8"), None, "");
        assert_eq!(solve(&setting, None, Scope::Best).winner, Some(Outcome::Win(winner)));
    }
}
