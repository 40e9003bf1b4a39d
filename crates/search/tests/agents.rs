//! What agents and games declare about themselves, and agents from outside the crate.

use torneio_rules::bits::Wide;
use torneio_rules::hex::Hex;
use torneio_rules::{
    Diagram, Game, GameState, History, InputError, Layout, Move, Outcome, Seat, Size, Step,
};
use torneio_search::{
    Decision, FaultKind, GameVisitor, Growth, Player, Random, Recipe, Registry, Ruleset, Turn,
};

#[test]
fn no_agent_holds_more_than_its_estimate() {
    // A tree's first block is within what is allowed for any thread.
    const FIRST_BLOCK: u64 = 1 << 19;
    let registry = Registry::standard();
    let specs = ["uct:playouts=4000", "mcts:playouts=1000", "best:nodes=1000", "alphabeta:depth=1"];
    for (game, _) in registry.games() {
        let rules = registry.game(game, None).unwrap().item;
        for spec in specs {
            let recipe = registry.agent(spec, &rules).unwrap().item;
            let (mut agent, mut state) = (recipe.make(), rules.start());
            let mut random = Random::seeded(1);
            for _ in 0..3 {
                state.play(agent.choose(&*state, Turn::new(&mut random)).best);
            }
            let (held, estimate) = (agent.memory(), recipe.footprint(Growth::Fastest).used);
            assert!(held <= estimate + FIRST_BLOCK, "{spec} in {game}: {held} > {estimate}");
            assert!(estimate < 64 << 20, "{spec} in {game}: {estimate}");
        }
    }
}

#[test]
fn only_random_is_trivial_and_only_ouri_uses_tables() {
    let registry = Registry::standard();
    for (name, _) in registry.games() {
        let game = registry.game(name, None).unwrap().item;
        assert_eq!(game.uses_tables(), name == "ouri");
        for (agent, _) in registry.agents() {
            assert_eq!(registry.agent(agent, &game).unwrap().item.is_trivial(), agent == "random");
        }
    }
}

#[test]
fn the_companion_of_hex_has_no_swap() {
    let companion = |spec| Registry::standard().game(spec, None).unwrap().item.companion();
    assert_eq!(companion("hex:size=3,swap=pieces").unwrap().to_string(), "hex:size=3,swap=none");
    assert!(companion("hex:swap=none").is_none() && companion("dots").is_none());
}

#[test]
fn a_resignation_still_has_a_legal_move() {
    let state = Registry::standard().game("amazons", None).unwrap().item.start();
    let decision = Decision::resign(&*state, "it is tired");
    assert!(state.is_legal(decision.best));
    assert_eq!(decision.fault.map(|fault| fault.kind), Some(FaultKind::Resign));
}

/// A generic player, which sees the typed game.
struct Wanderer;

impl<G: Game> Player<G> for Wanderer {
    fn choose(&mut self, state: &GameState<G>, turn: Turn) -> Decision {
        Decision::new(state.game().random_move(state.position(), &mut turn.random.dice()))
    }
}

impl GameVisitor for Wanderer {
    type Output = Recipe;

    fn visit<G: Game>(self, _: &G) -> Recipe {
        Recipe::typed::<G, _>(|| Wanderer)
    }
}

fn play_out(game: &Ruleset, recipe: &Recipe) {
    let (mut agent, mut state, mut random) = (recipe.make(), game.start(), Random::seeded(1));
    while state.outcome().is_none() {
        let best = agent.choose(&*state, Turn::new(&mut random)).best;
        assert!(state.is_legal(best));
        state.play(best);
    }
}

#[test]
fn one_generic_player_plays_every_game_at_every_storage_width() {
    let registry = Registry::standard().with_agent("wanderer", "", |_, game| game.visit(Wanderer));
    let sizes = [
        "amazons:size=4",
        "amazons:size=10",
        "dots:size=2",
        "dots:size=7",
        "hex:size=3",
        "hex:size=10",
        "hex:size=19",
        "pawns:size=3x5",
    ];
    for spec in registry.games().map(|(name, _)| name).chain(sizes) {
        let game = registry.game(spec, None).unwrap().item;
        play_out(&game, &registry.agent("wanderer", &game).unwrap().item);
    }
    assert!(registry.game("hex:size=19", None).unwrap().item.game::<Hex<Wide>>().is_some());
}

/// A game from outside the crate, which the first seat wins with its only move.
#[derive(Clone)]
struct Walkover;

impl Game for Walkover {
    type Position = bool;

    fn start(&self) -> bool {
        false
    }

    fn mover(&self, _: &bool) -> Seat {
        Seat::First
    }

    fn outcome(&self, is_over: &bool) -> Option<Outcome> {
        is_over.then_some(Outcome::Win(Seat::First))
    }

    fn steps(&self, _: &bool, mut visit: impl FnMut(Step)) {
        visit(Step(0));
    }

    fn play(&self, is_over: &mut bool, _: Step, _: &mut History) {
        *is_over = true;
    }

    fn step_limit(&self) -> usize {
        1
    }

    fn write_move(&self, _: &bool, _: Move, text: &mut String) {
        text.push_str("win");
    }

    fn write_position(&self, is_over: &bool) -> String {
        is_over.to_string()
    }

    fn read_position(&self, text: &str) -> Result<bool, InputError> {
        Ok(text == "true")
    }

    fn diagram(&self, _: &bool) -> Diagram {
        Diagram::new(Layout::Squares, Size::new(1, 1))
    }
}

#[test]
fn a_game_from_outside_is_visited_by_naming_its_type() {
    let registry = Registry::standard()
        .with_game("walkover", "", |_| Ok(Ruleset::new(Walkover)))
        .with_agent("wanderer", "", |_, game| game.visit(Wanderer));
    let game = registry.game("walkover", None).unwrap().item;
    let error = registry.agent("wanderer", &game).err().unwrap().to_string();
    assert!(error.contains("`wanderer`") && error.contains("`walkover` is not one"), "{error}");
    play_out(&game, &Wanderer.visit(game.game::<Walkover>().unwrap()));
    assert_eq!(game.start().side(Seat::Second), "the second seat");
}
