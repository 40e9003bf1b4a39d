//! An informed search with fewer nodes than there are moves still plays sensibly.

use torneio_rules::Seat;
use torneio_search::{Random, Registry, Turn};

/// The percentage of the points that the first of two agents takes in pairs from random openings.
fn score(game: &str, specs: [&str; 2], pairs: u64) -> u64 {
    let registry = Registry::standard();
    let game = registry.game(game, None).unwrap().item;
    let mut agents = specs.map(|spec| registry.agent(spec, &game).unwrap().item.make());
    let mut half_points = 0;
    for (opening, own) in (0..pairs).flat_map(|opening| Seat::BOTH.map(|seat| (opening, seat))) {
        let (mut state, mut random) = (game.start(), Random::seeded(opening));
        (0..4).for_each(|_| state.play(state.random_move(&mut random.dice())));
        agents.iter_mut().for_each(|agent| agent.new_game());
        while let Some(seat) = state.to_move() {
            state.play(
                agents[usize::from(seat != own)].choose(&*state, Turn::new(&mut random)).best,
            );
        }
        half_points += (state.outcome().unwrap().sign(own) + 1) as u64;
    }
    25 * half_points / pairs
}

#[test]
fn best_holds_its_own_in_geometric_chess() {
    let score = score("geometric:limit=30", ["best:nodes=200", "alphabeta:nodes=200"], 20);
    assert!(score >= 35, "{score}%");
}

#[test]
fn every_informed_agent_beats_random_with_a_few_nodes() {
    for game in
        ["amazons:size=6", "dots:size=3", "hex:size=7", "ouri", "pawns", "geometric:limit=30"]
    {
        for (nodes, least) in [(1, 65), (20, 85)] {
            for agent in ["mcts", "alphabeta"].map(|name| format!("{name}:nodes={nodes}")) {
                let score = score(game, [&agent, "random"], 20);
                assert!(score >= least, "{agent} in {game}: {score}%");
            }
        }
    }
}
