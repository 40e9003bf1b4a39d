//! Geometric Chess against a plain reading of its rules.

mod geometric_reference;

use std::collections::{BTreeMap, BTreeSet};

use geometric_reference::Reference;
use torneio_rules::geometric::Geometric;
use torneio_rules::spec::Options;
use torneio_rules::{Dice, Game, GameState, Outcome, Seat, State};

const VARIETIES: [&str; 8] = [
    "line of three",
    "long line",
    "upright triangle",
    "diagonal triangle",
    "upright square",
    "diagonal square",
    "circle of three",
    "circle of four",
];

/// The varieties of figure that occurred, each with whether it was new.
type Seen = BTreeSet<(&'static str, bool)>;

fn after(moves: &str) -> GameState<Geometric> {
    let mut state = GameState::new(Geometric::new(200));
    state.play_text(moves).unwrap();
    state
}

/// Plays a random game under both sets of rules, and returns who took each round.
fn compare_game(text: &str, limit: u32, dice: &mut Dice, seen: &mut Seen) -> Vec<usize> {
    let game = Geometric::new(limit);
    let mut state = GameState::from_text(game, text).unwrap();
    assert_eq!(state.position_text(), text);
    let mut plain = Reference::new(text);
    let mut record: Vec<String> = Vec::new();
    loop {
        let legal = plain.moves();
        let rounds = [0, 1].map(|seat| plain.rounds.iter().filter(|&&by| by == seat).count());
        let outcome = match Seat::BOTH.into_iter().find(|&seat| rounds[seat] >= 2) {
            Some(winner) => Some(Outcome::Win(winner)),
            None => (record.len() == limit as usize || legal.is_empty())
                .then(|| Outcome::by_score(plain.points)),
        };
        let position = *state.position();
        assert_eq!(state.score(), Some(plain.points), "{text} {record:?}");
        assert_eq!(Seat::BOTH.map(|seat| position.rounds(seat) as usize), rounds);
        assert_eq!(position.moves_left(), limit - record.len() as u32);
        assert_eq!(state.outcome(), outcome, "{text} {record:?}");
        if outcome.is_some() {
            return plain.rounds;
        }
        let (mut threats, mut gains) = (Vec::new(), Vec::new());
        game.threats(&position, game.mover(&position), |step, gain| threats.push((step, gain)));
        game.steps(&position, |step| gains.push((step, game.gain(&position, step))));
        gains.retain(|&(_, gain)| gain > 0);
        assert_eq!(threats, gains, "{text} {record:?}");
        if record.is_empty() {
            assert_eq!(legal, state.legal_moves().into_iter().map(|m| state.notation(m)).collect());
        }
        // Taking back one's last move brings figures back far more often than chance does.
        let back = record.iter().nth_back(1).map(|last| format!("{}-{}", &last[3..], &last[..2]));
        let notation = back
            .filter(|back| dice.below(2) == 0 && legal.contains(back))
            .unwrap_or_else(|| state.notation(state.random_move(dice)));
        assert!(legal.contains(&notation), "{text} {record:?} {notation}");
        let (played, mover) = (state.read_move(&notation).unwrap(), plain.mover);
        let expected = plain.points[mover] + game.gain(&position, played.first());
        seen.extend(plain.play(&notation));
        assert_eq!(plain.points[mover], expected, "{text} {record:?} {notation}");
        state.play(played);
        record.push(notation);
    }
}

/// A position with about `percent` of its squares filled from `letters`, in either colour.
fn random_position(letters: &str, percent: u32, dice: &mut Dice) -> String {
    let side = ["r", "b"][dice.below(2) as usize];
    let mut square = || {
        let letter = char::from(letters.as_bytes()[dice.below(letters.len() as u32) as usize]);
        let letter = if dice.below(2) == 0 { letter } else { letter.to_ascii_lowercase() };
        if dice.below(100) < percent { letter } else { '.' }
    };
    let ranks: Vec<String> = (0..9).map(|_| (0..9).map(|_| square()).collect()).collect();
    format!("{} {side}", ranks.join("/"))
}

#[test]
fn games_from_the_start_follow_the_plain_rules() {
    let (mut dice, mut seen) = (Dice::new(1), Seen::new());
    let start = after("").position_text();
    for _ in 0..25 {
        compare_game(&start, 200, &mut dice, &mut seen);
    }
    assert!(seen.contains(&("line of three", true)) && seen.contains(&("upright triangle", true)));
}

#[test]
fn games_from_crowded_boards_follow_the_plain_rules() {
    let (mut dice, mut seen) = (Dice::new(2), Seen::new());
    let mut rounds = BTreeSet::new();
    for letters in ["PAXRVTQO", "PPPPPAXRVTQO", "PPPPO", "PPAX", "PPPQ", "PAXR", "PAXV"] {
        for percent in [3, 15, 30, 45, 60, 80, 95, 100] {
            for _ in 0..10 {
                let text = random_position(letters, percent, &mut dice);
                rounds.insert(compare_game(&text, 30, &mut dice, &mut seen));
            }
        }
    }
    for taken in [&[0, 0][..], &[1, 1], &[0, 1, 0], &[0, 1, 1], &[1, 0, 0], &[1, 0, 1]] {
        assert!(rounds.contains(taken), "the rounds never went to {taken:?}");
    }
    for variety in VARIETIES {
        assert!(seen.contains(&(variety, true)), "no {variety} scored");
        assert!(seen.contains(&(variety, false)), "no {variety} came back");
    }
}

#[test]
fn one_move_can_take_two_rounds() {
    // The Round becomes the centre of five circles: three upright and two diagonal.
    let text = "........./....p..../..P.p.P../...ppP.../.PPP.PPP./...P.P.../..p...P../........./....O.... r";
    let mut state = GameState::from_text(Geometric::new(200), text).unwrap();
    state.play_text("e1-e5").unwrap();
    assert_eq!(state.score(), Some([10, 0]));
    assert_eq!(state.position().rounds(Seat::First), 2);
    assert_eq!(state.outcome(), Some(Outcome::Win(Seat::First)));
}

#[test]
fn random_steps_are_uniform() {
    let (state, mut dice) = (after("e1-e5 a9-d6 a1-c3 h9-h2"), Dice::new(3));
    let legal = state.legal_moves();
    let mut counts = BTreeMap::new();
    for _ in 0..1000 * legal.len() {
        *counts.entry(state.random_move(&mut dice)).or_insert(0) += 1;
    }
    assert!(counts.keys().eq(&legal));
    assert!(counts.values().all(|count| (850..1150).contains(count)), "{counts:?}");
}

#[test]
fn keys_hold_the_scored_figures_but_not_their_order() {
    let text = "........t/........./.P.p...../........./.....A.../........./.P.p...../........./......... r";
    let key = |visits: [&str; 2]| {
        let mut state = GameState::from_text(Geometric::new(200), text).unwrap();
        for square in visits {
            state.play_text(&format!("f5-{square} i9-i8 {square}-f5 i8-i9")).unwrap();
        }
        (state.score().unwrap(), state.game().key(state.position()))
    };
    assert_eq!(key(["f7", "f3"]).0, [2, 0]);
    assert_eq!(key(["f7", "f3"]), key(["f3", "f7"]));
    let (upper, lower) = (key(["f7", "f7"]), key(["f3", "f3"]));
    assert_eq!(upper.0, lower.0);
    assert_ne!(upper.1, lower.1);
}

#[test]
fn moves_are_read_in_every_form() {
    let state = after("");
    for text in ["b1-b5", "b1b5", "B1-B5"] {
        assert_eq!(state.notation(state.read_move(text).unwrap()), "b1-b5");
    }
    for text in ["", "b1", "b1-b9", "b1-c3", "b9-b5", "b1-j9", "b1-b5x", "b1xb5", "é1-b5"] {
        assert!(state.read_move(text).is_err(), "{text}");
    }
}

#[test]
fn bad_positions_and_limits_are_refused() {
    let start = after("").position_text();
    for text in [&start.replace('Q', "K"), &start.replace(" r", " w"), &start[1..], &start[..89]] {
        assert!(GameState::from_text(Geometric::new(200), text).is_err(), "{text}");
    }
    let read = |spec: &str| Geometric::from_options(&mut Options::new(&spec.parse().unwrap()));
    assert_eq!(read("geometric"), Ok(Geometric::new(200)));
    assert_eq!(read("geometric:limit=10000"), Ok(Geometric::new(10_000)));
    assert!(read("geometric:limit=0").is_err() && read("geometric:limit=10001").is_err());
}
