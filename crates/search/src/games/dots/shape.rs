//! A key for the *graph* of a position, so that equal games share it wherever they lie on the
//! board and however their chains bend. The board's symmetries are special cases, and so are the
//! two outer lines of a corner box.
//!
//! The graph's nodes are the coins that are not links. Strings and chains, each with its number of
//! coins, are *edges* between nodes or *tails* from a node to the ground. The key hashes that
//! graph exactly, under a numbering of the nodes. A good numbering makes equal graphs meet; a poor
//! one only makes them miss each other, and can never join two that differ. Pairs of
//! [short chains that cancel](super::short_chains) are left out.

use arrayvec::ArrayVec;
use torneio_rules::Key;
use torneio_rules::bits::Bits;

use super::coins::{Board, Coins};
use super::endgame::Part;
use super::values::part_key;

/// A prime for each length of tail, so that the product of a node's primes says which tails it has.
/// A product of four fits in 33 bits.
const PRIMES: [u64; 64] = {
    let (mut primes, mut found, mut candidate) = ([0; 64], 0, 2);
    while found < 64 {
        let mut index = 0;
        while index < found && candidate % primes[index] != 0 {
            index += 1;
        }
        if index == found {
            (primes[found], found) = (candidate, found + 1);
        }
        candidate += 1;
    }
    primes
};

#[inline(always)]
fn mix(value: u32) -> u32 {
    let product = value.wrapping_mul(0x9e37_79b1);
    product ^ product >> 15
}

#[derive(Clone, Copy, Debug)]
struct Edge {
    ends: [u8; 2],
    coins: u8,
}

/// Makes keys. It holds only working memory, whose arrays have an entry for each node.
#[derive(Clone, Debug)]
pub(super) struct GraphHasher {
    tails: [u64; 64],
    edges: ArrayVec<Edge, 128>,
    colours: [[u32; 64]; 3],
    numbers: [u8; 64],
}

impl GraphHasher {
    pub fn new() -> GraphHasher {
        GraphHasher {
            tails: [0; 64],
            edges: ArrayVec::new(),
            colours: [[0; 64]; 3],
            numbers: [0; 64],
        }
    }

    #[inline(always)]
    pub fn key<B: Bits>(&mut self, board: &Board<B>, coins: &Coins) -> Key {
        let count = (coins.joints | coins.loose).count() as usize;
        let parts = self.trace(board, coins);
        self.number_nodes(count);
        let nodes = self.tails.iter().zip(self.numbers).take(count);
        let nodes = nodes.map(|(tails, number)| 1 << 63 | tails << 8 | u64::from(number));
        let sum = nodes.fold(parts, |sum, word| sum.wrapping_add(Key::stable(&word).0));
        Key(self.edges.iter().fold(sum, |sum, Edge { ends, coins }| {
            let [a, b] = ends.map(|end| u64::from(self.numbers[usize::from(end % 64)]));
            let word = 1 << 62 | a.min(b) << 16 | a.max(b) << 8 | u64::from(*coins);
            sum.wrapping_add(Key::stable(&word).0)
        }))
    }

    /// Finds the tails and edges, and returns the key of the parts that touch no node.
    #[inline(always)]
    fn trace<B: Bits>(&mut self, board: &Board<B>, coins: &Coins) -> u128 {
        let (nodes, mut parts) = (coins.joints | coins.loose, 0u128);
        let mut node_of = [0u8; 64];
        for (node, number) in (0..64).zip(nodes.members()) {
            let strings = coins.grounded.iter().map(|side| side >> number & 1).sum::<u64>();
            (node_of[number as usize], self.tails[usize::from(node)]) = (node, 1 << strings);
        }
        let node = |number: u32| node_of[number as usize % 64];
        // The lengths 1 and 2 are each a bit, which is set while a chain of that length has no partner.
        let (grounded, mut unpaired) = (coins.on_the_ground(), 0u64);
        self.edges.clear();
        for run in board.runs(coins, coins.links) {
            let (ends, length) = (board.beside(coins, run) & nodes, run.count());
            if !ends.any() && length <= 2 {
                unpaired ^= u64::from(length);
            } else if !ends.any() {
                parts = parts.wrapping_add(part_key(board.part(coins, run)));
            } else if (run & grounded).any() {
                self.tails[usize::from(node(ends.lowest()) % 64)] *= PRIMES[length as usize % 64];
            } else {
                let ends = [ends.lowest(), ends.ilog2()].map(node);
                self.edges.push(Edge { ends, coins: length as u8 });
            }
        }
        board.for_each_string(coins, nodes, |ends| {
            self.edges.push(Edge { ends: ends.map(node), coins: 0 });
        });
        unpaired.members().fold(parts, |sum, bit| sum.wrapping_add(part_key(Part::Chain(1 << bit))))
    }

    /// Numbers the nodes in the order of a hash of what lies within two edges of each.
    #[inline(always)]
    fn number_nodes(&mut self, count: usize) {
        let [own, near, far] = &mut self.colours;
        for node in 0..count.min(64) {
            (own[node], near[node], far[node]) = (mix(self.tails[node] as u32), 0, 0);
        }
        let spread = |to: &mut [u32; 64], from: &[u32; 64]| {
            for Edge { ends, coins } in &self.edges {
                let [a, b] = ends.map(|end| usize::from(end % 64));
                let seen = |node: usize| mix(from[node] ^ own[node] << 1 ^ u32::from(*coins) << 3);
                to[a] = to[a].wrapping_add(seen(b));
                to[b] = to[b].wrapping_add(seen(a));
            }
        };
        spread(near, own);
        spread(far, near);
        // A node's place breaks ties. Counting the smaller colours sorts without branches.
        let padded = count.next_multiple_of(8).min(64);
        for node in 0..padded {
            let colour = (far[node] ^ near[node] ^ own[node]) >> 7 << 6 | node as u32;
            far[node] = if node < count { colour } else { u32::MAX >> 1 };
        }
        for (number, &colour) in self.numbers.iter_mut().zip(&far[..count.min(64)]) {
            let eights = far[..padded].as_chunks::<8>().0.iter();
            let smaller = |eight: &[u32; 8]| eight.map(|c| u32::from((c as i32) < colour as i32));
            *number = eights.map(|eight| smaller(eight).iter().sum::<u32>()).sum::<u32>() as u8;
        }
    }
}
