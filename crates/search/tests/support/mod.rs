//! What the tests of this crate share.
#![allow(dead_code, reason = "each test file uses a part")]

use serde_json::Value;
use torneio_rules::{Dice, Outcome, State};
use torneio_search::{Decision, Random, Registry, Ruleset, Turn};

/// The cases in a file of `tests/data`.
pub fn cases(name: &str) -> Vec<Value> {
    let path = format!("{}/tests/data/{name}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let lines = std::fs::read_to_string(path).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A game and a state of it.
pub struct Setting {
    pub game: Ruleset,
    pub state: Box<dyn State>,
}

impl Setting {
    pub fn new(spec: &str, position: Option<&str>, moves: &str) -> Setting {
        let game = Registry::standard().game(spec, position).unwrap().item;
        let mut state = position.map_or(Ok(game.start()), |text| game.start_at(text)).unwrap();
        state.play_text(moves).unwrap();
        Setting { game, state }
    }

    pub fn of_case(case: &Value) -> Setting {
        let moves = case["moves"].as_str().unwrap_or_default();
        Setting::new(case["game"].as_str().unwrap(), case["position"].as_str(), moves)
    }

    /// The position that a random game from here reaches `before_end` moves before its end.
    pub fn near_end(&self, before_end: usize, dice: &mut Dice) -> Setting {
        let mut states = vec![self.state.fork()];
        while let Some(state) = states.last().filter(|state| state.outcome().is_none()) {
            states.push(after(&**state, state.random_move(dice)));
        }
        let state = states.swap_remove((states.len() - 1).saturating_sub(before_end));
        Setting { game: self.game.clone(), state }
    }

    pub fn decide(&self, agent: &str, seed: u64) -> Decision {
        let mut agent = Registry::standard().agent(agent, &self.game).unwrap().item.make();
        agent.choose(&*self.state, Turn::new(&mut Random::seeded(seed)))
    }
}

pub fn after(state: &dyn State, played: torneio_rules::Move) -> Box<dyn State> {
    let mut next = state.fork();
    next.play(played);
    next
}

/// Plain minimax to the end of the game; `None` once it has seen `budget` positions.
pub fn minimax(state: &dyn State, budget: &mut u32) -> Option<Outcome> {
    *budget = budget.checked_sub(1)?;
    let Some(mover) = state.to_move() else { return state.outcome() };
    let mut best = Outcome::Win(mover.other());
    for legal in state.legal_moves() {
        let outcome = minimax(&*after(state, legal), budget)?;
        if outcome.sign(mover) > best.sign(mover) {
            best = outcome;
        }
        if best == Outcome::Win(mover) {
            break;
        }
    }
    Some(best)
}

/// Seeded positions of every game that plain minimax can finish, with their outcomes. They
/// include extra moves, swaps, draws and repetitions.
pub fn small_positions(each: usize) -> Vec<(Setting, Outcome)> {
    let few_seeds = Some("1-0-0-1-1-0-0-1-0-2-0-0-21-21-S");
    let crowded = Some(
        "pxqtovrap/PARVOTQXP/pxqtovrap/PAR.OTQXP/pxq..vrap/PARVOTQXP/pxqtovrap/PARVOTQXP/pxqtovrap r",
    );
    let games = [
        ("amazons:size=4", None, 5),
        ("dots:size=2", None, 8),
        ("dots:size=3x2", None, 8),
        ("hex:size=3", None, 8),
        ("hex:size=3,swap=pieces", None, 8),
        ("ouri", None, 6),
        ("ouri", few_seeds, 14),
        ("ouri:cycle=split,rules=abapa", few_seeds, 14),
        ("pawns:size=3x6", None, 9),
        ("geometric:limit=3", crowded, 3),
    ];
    let mut dice = Dice::new(6);
    let mut found = Vec::new();
    for (spec, position, before_end) in games {
        let start = Setting::new(spec, position, "");
        let solved = (0..20 * each).filter_map(|_| {
            let setting = start.near_end(1 + dice.below(before_end) as usize, &mut dice);
            minimax(&*setting.state, &mut 30_000).map(|outcome| (setting, outcome))
        });
        let before = found.len();
        found.extend(solved.take(each));
        assert_eq!(found.len(), before + each, "too few small positions of {spec}");
    }
    found
}

/// How many times more positions an audit should take than it does by default.
pub fn audit_scale() -> u64 {
    std::env::var("TORNEIO_AUDIT").map_or(1, |text| text.parse().unwrap())
}
