//! Specs, positions and moves.

use std::sync::atomic::AtomicBool;

use super::Target;
use torneio::arena::Arena;
use torneio::board::games::dots::Endgame;
use torneio::rules::spec::{Bytes, OptionValue, Spec};
use torneio::rules::{Dice, InputError, Key, State};
use torneio::search::solve::{Limits, Settings};
use torneio::search::{Random, Recipe, Registry, Ruleset, Turn};

const SMALL_GAMES: [&str; 7] = [
    "amazons:size=5x4",
    "dots:size=3x2",
    "hex:size=4,swap=sides",
    "hex:size=3,swap=pieces",
    "ouri:rules=cnjm,cycle=own",
    "pawns:size=4x6",
    "geometric:limit=30",
];
const LARGE_GAMES: [&str; 7] = [
    "amazons:size=8",
    "amazons:size=10",
    "dots:size=8x7",
    "hex:size=11",
    "hex:size=19x12,swap=none",
    "ouri:rules=abapa,cycle=split",
    "pawns:size=8",
];

fn after_random_moves(mut state: Box<dyn State>, moves: u32, dice: &mut Dice) -> Box<dyn State> {
    for _ in 0..moves {
        if state.outcome().is_none() {
            state.play(state.random_move(dice));
        }
    }
    state
}

/// Checks that an agent has a legal move, if the game goes on.
pub(super) fn search(recipe: &Recipe, state: &dyn State, stop: bool) {
    if state.outcome().is_some() {
        return;
    }
    let (mut agent, mut random, stop) = (recipe.make(), Random::seeded(1), AtomicBool::new(stop));
    let mut turn = Turn::new(&mut random);
    turn.stop = &stop;
    agent.new_game();
    let decision = agent.choose(state, turn);
    assert!(state.is_legal(decision.best), "an agent's move is illegal");
    let is_sound = decision.value.is_none_or(|value| value.abs() <= 1.0);
    assert!(is_sound, "an agent's value is {:?}", decision.value);
}

/// Checks that a position prints and reads back, and can be played on, searched and solved.
fn exercise(registry: &Registry, game: &Ruleset, state: &dyn State) {
    let text = state.position_text();
    assert_eq!(game.start_at(&text).unwrap().position_text(), text);
    assert!(!state.diagram().to_string().is_empty());
    let (legal, mut dice) = (state.legal_moves(), Dice::new(Key::of(&text).low()));
    assert_eq!(legal.is_empty(), state.outcome().is_some());
    assert_eq!(state.perft(1), legal.len() as u64);
    for &legal in legal.iter().step_by(legal.len() / 20 + 1) {
        assert_eq!(state.read_move(&state.notation(legal)), Ok(legal));
    }
    let later = after_random_moves(state.fork(), 30, &mut dice);
    game.start_at(&later.position_text()).unwrap();
    let agents = ["uct:nodes=3", "mcts:nodes=8", "alphabeta:nodes=60"];
    match agents.get(dice.below(4) as usize) {
        Some(agent) => {
            let agent = registry.agent(&format!("{agent},memory=200kB"), game).unwrap();
            search(&agent.item, state, false);
        }
        None => {
            let solver = game.solver(&Settings::with_memory(1 << 20)).unwrap();
            let limits = Limits { work: 50, until: None, stop: &AtomicBool::new(false) };
            let best = solver.attempt(state, limits).and_then(|(_, best)| best);
            assert!(best.is_none_or(|best| state.is_legal(best)), "the solver's move is illegal");
        }
    }
}

pub fn game_specs() -> Target {
    let registry = Registry::standard();
    Target::of_text(
        &[SMALL_GAMES, LARGE_GAMES].concat(),
        "size= ,size=1x20 x × swap= none limit= cmd= ,",
        move |text| {
            let spec: Spec = text.parse()?;
            assert_eq!(spec.to_string().parse(), Ok(spec));
            let game = registry.game(text, None)?;
            for form in [&game.spec.full, &game.spec.short] {
                assert_eq!(registry.game(form, None).unwrap().spec, game.spec);
            }
            exercise(&registry, &game.item, &*game.item.start());
            Ok(())
        },
    )
}

/// Each input is a game's spec and an agent's, on two lines.
pub fn agent_specs() -> Target {
    let arena = Arena::new(Registry::standard());
    let registry = arena.registry();
    let (mut seeds, mut words) =
        (Vec::new(), String::from("ms ns s 1000000000ns days years kB GiB + e"));
    for spec in SMALL_GAMES {
        let game = registry.game(spec, None).unwrap().item;
        for agent in ["uct", "mcts", "alphabeta", "best:clock=1s+1ms", "ugi:options=A=1,cmd=a 'b'"]
        {
            let resolved = registry.agent(agent, &game).unwrap().spec;
            seeds.extend([agent, &resolved.full].map(|agent| format!("{spec}\n{agent}")));
            for option in resolved.options {
                let ends = option.allowed.split(" to ").flat_map(|end| end.split(" or "));
                for end in ends.filter(|end| !end.contains(' ')) {
                    words += &format!(" ,{0}={end} :{0}={end} ={end}", option.name);
                }
            }
        }
    }
    Target::of_text(&seeds, &words, move |text| {
        let registry = arena.registry();
        let (game, agent) = text.split_once('\n').unwrap_or((text, ""));
        let game = registry.game(game, None)?.item;
        let resolved = registry.agent(agent, &game)?.spec;
        let mut spec: Spec = resolved.full.parse()?;
        assert_eq!(registry.agent(&resolved.full, &game).unwrap().spec.full, resolved.full);
        // No command is run, and no table is larger than a small machine can spare.
        let Some(memory) = spec.get("memory").and_then(Bytes::parse) else { return Ok(()) };
        spec.set("memory", memory.min(Bytes(1 << 20)).text());
        let mut dice = Dice::new(Key::of(&text).low());
        let state = after_random_moves(game.start(), dice.below(12), &mut dice);
        search(&registry.agent(&spec.to_string(), &game)?.item, &*state, true);
        spec.set(if spec.get("playouts").is_some() { "playouts" } else { "nodes" }, 40);
        search(&registry.agent(&spec.to_string(), &game)?.item, &*state, false);
        Ok(())
    })
}

/// Inputs of a game's spec and, on the next line, `describe` of some of its positions.
fn samples(registry: &Registry, describe: fn(&dyn State) -> String) -> Vec<String> {
    let (mut seeds, mut dice) = (Vec::new(), Dice::new(1));
    for spec in [SMALL_GAMES, LARGE_GAMES].concat() {
        for moves in [0, 1, 7, 16, 60] {
            let start = registry.game(spec, None).unwrap().item.start();
            let state = after_random_moves(start, moves, &mut dice);
            seeds.push(format!("{spec}\n{}", describe(&*state)));
        }
    }
    seeds
}

fn two_lines(text: &str) -> Result<(&str, &str), InputError> {
    text.split_once('\n').ok_or_else(|| InputError::new("it needs two lines"))
}

pub fn positions() -> Target {
    let registry = Registry::standard();
    let mut seeds = samples(&registry, |state| state.position_text());
    // Crowds that no game reaches, and that few mutations would.
    for (game, ranks, side) in [
        ("amazons", ["WWWWWWWW", "........", "BBBBBBBB", "W.B.W.B."].repeat(2), "w"),
        ("amazons", ["W.W.W.W.W.", ".B.B.B.B.."].repeat(5), "b"),
        ("amazons", ["....", "W..."].repeat(2), "w"),
        (
            "pawns",
            [&["pppppppp"][..], &["p.p.p.p.", ".P.P.P.P"].repeat(3), &["PPPPPPPP"]].concat(),
            "w -",
        ),
        ("geometric", ["PpPApPxX.", "TtQ.qOoRv", "P.p.P.p.A"].repeat(3), "r"),
        ("geometric", ["P.P.P.P.P", ".........", ".A.x.T.q."].repeat(3), "r"),
        ("hex", ["BBB.", "B.BB"].repeat(2), "b"),
    ] {
        seeds.push(format!("{game}\n{} {side}", ranks.join("/")));
    }
    seeds.push("ouri\n48-0-0-0-0-0-0-0-0-0-0-0-0-0-S".to_owned());
    Target::of_text(&seeds, "W B # P p . / w b r first second S N F - a3", move |text| {
        let (game, position) = two_lines(text)?;
        let game = registry.game(game, Some(position))?.item;
        exercise(&registry, &game, &*game.start_at(position)?);
        Ok(())
    })
}

pub fn moves() -> Target {
    let registry = Registry::standard();
    let seeds = samples(&registry, |state| torneio::board::record::notation(state).join(" "));
    Target::of_text(&seeds, "swap - x / ( ) a1 z99", move |text| {
        let (game, moves) = two_lines(text)?;
        let game = registry.game(game, None)?.item;
        let (mut state, mut again) = (game.start(), game.start());
        state.play_text(moves)?;
        again.play_text(&torneio::board::record::notation(&*state).join(" ")).unwrap();
        assert_eq!((again.moves(), again.key()), (state.moves(), state.key()));
        assert_eq!(state.moves().len(), moves.split_whitespace().count());
        Ok(())
    })
}

pub fn parts() -> Target {
    let seeds = ["3 6 4L 4L", "1,2,2;3 1000000l 1000000"];
    Target::of_text(&seeds, "L 3, 2,", move |text| {
        let endgame = Endgame::read(text)?;
        let again = Endgame::read(&endgame.parts.join(" ")).unwrap();
        assert_eq!(again.to_string(), endgame.to_string());
        let json = serde_json::to_value(&endgame).unwrap();
        let least = json["openings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["value"].as_i64().unwrap() as i32)
            .min();
        assert_eq!(least, Some(endgame.value), "the value is not that of the best opening");
        Ok(())
    })
}
