//! The definitions of floor and ceiling, computed in the plainest way.

use std::collections::HashMap;

use torneio_rules::ouri::{Cycle, Houses, Ouri, total};

use crate::all_houses;

/// Floor and ceiling, for every position of up to `most` seeds.
pub fn tables(game: Ouri, most: u8) -> HashMap<Houses, [i32; 2]> {
    let mut values = HashMap::new();
    for seeds in 0..=most {
        let all = all_houses(seeds);
        let nodes = graph(game, &all, &values);
        let mut best = vec![i32::MIN; nodes.len()];
        for threshold in -i32::from(seeds)..=seeds.into() {
            let won = winning(&nodes, threshold);
            best.iter_mut().zip(won).filter(|pair| pair.1).for_each(|pair| *pair.0 = threshold);
        }
        values.extend(all.into_iter().zip(best.chunks(2).map(|pair| [pair[0], -pair[1]])));
    }
    values
}

/// Node 2i is position i with the claimant to move, and node 2i + 1 with his opponent. All numbers
/// are as the claimant sees them.
struct Node {
    exits: Vec<i32>,
    quiet: Vec<usize>,
    /// The most that endless play through this node can pay.
    pay: i32,
}

fn graph(game: Ouri, all: &[Houses], lower: &HashMap<Houses, [i32; 2]>) -> Vec<Node> {
    let index: HashMap<Houses, usize> = all.iter().copied().zip(0..).collect();
    let node = |houses: Houses, side: usize| {
        let sign = [1, -1][side];
        let rows = sign * (total(houses.own) as i32 - total(houses.other) as i32);
        let playable = houses.playable(game.rules);
        let (mut exits, mut quiet) = (Vec::from_iter((playable == 0).then_some(rows)), Vec::new());
        for house in (0..6).filter(|house| playable >> (8 * house + 7) & 1 != 0) {
            match houses.sow(house, game.rules) {
                (after, 0) => quiet.push(2 * index[&after.turned()] + 1 - side),
                (after, taken) if after.other == 0 => {
                    exits.push(sign * (taken as i32 + lower[&after][side]));
                }
                (after, taken) => {
                    exits.push(sign * (taken as i32 - lower[&after.turned()][1 - side]));
                }
            }
        }
        Node { exits, quiet, pay: if game.cycle == Cycle::Own { rows } else { 0 } }
    };
    all.iter().flat_map(|&houses| [node(houses, 0), node(houses, 1)]).collect()
}

/// The co-Büchi formula: the least X such that X is the greatest Y from which the claimant forces
/// a step into X or, from a node that pays enough, into Y.
fn winning(nodes: &[Node], threshold: i32) -> Vec<bool> {
    let forces = |index: usize, target: &[bool]| {
        let exits = nodes[index].exits.iter().map(|&exit| exit >= threshold);
        let mut steps = exits.chain(nodes[index].quiet.iter().map(|&next| target[next]));
        if index.is_multiple_of(2) { steps.any(|good| good) } else { steps.all(|good| good) }
    };
    let mut outer = vec![false; nodes.len()];
    loop {
        let (mut inner, mut shrunk) = (vec![true; nodes.len()], true);
        while std::mem::take(&mut shrunk) {
            for index in 0..nodes.len() {
                let target = if nodes[index].pay >= threshold { &inner } else { &outer };
                if inner[index] && !forces(index, target) {
                    (inner[index], shrunk) = (false, true);
                }
            }
        }
        if inner == outer {
            return outer;
        }
        outer = inner;
    }
}
