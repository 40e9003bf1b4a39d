//! Shannon's move ordering: put a voltage across a colour's edges, and see where the current
//! flows.

use torneio_rules::hex::Cells;
use wide::f32x8;

use super::graph::Graph;
use crate::hardware::kernel::fastest;

/// The conductance between a group and a cell that it touches, and one that it is only virtually
/// connected to. Between neighbouring cells it is 1.
const CONTACT: f32 = 2.0;
const VIRTUAL: f32 = 0.4;

/// A circuit whose nodes are the empty cells and the groups.
#[derive(Clone, Debug, Default)]
pub(super) struct Circuit {
    /// The upper triangle of the conductance matrix, each row followed by its right-hand side.
    matrix: Vec<f32>,
    voltages: Vec<f32>,
    wires: Vec<(usize, usize, f32)>,
    node_of: Vec<usize>,
}

impl Circuit {
    /// Adds to `flows` the current through each cell. `reached`
    /// gives, for the edges and then the groups, the cells virtually connected to them.
    pub fn add_flows<B: Cells>(
        &mut self,
        graph: &Graph<B>,
        empty: B,
        reached: &[B],
        flows: &mut [f32],
    ) {
        let cells = empty.count() as usize;
        let nodes = cells + reached.len() - 2;
        self.node_of.resize(64 * B::WORDS, 0);
        empty.members().enumerate().for_each(|(node, cell)| self.node_of[cell as usize] = node);
        // The near edge is node `nodes`, at one volt; the far edge is the next, at none.
        self.wires.clear();
        for (source, (&touching, &reached)) in
            graph.edge_liberties.iter().chain(&graph.groups).zip(reached).enumerate()
        {
            let node = if source < 2 { nodes + source } else { cells + source - 2 };
            for cell in reached.members() {
                let conductance = if touching.has(cell) { CONTACT } else { VIRTUAL };
                self.wires.push((self.node_of[cell as usize], node, conductance));
            }
        }
        for cell in empty.members() {
            for other in graph.around[cell as usize].members().take_while(|&other| other < cell) {
                self.wires.push((self.node_of[other as usize], self.node_of[cell as usize], 1.0));
            }
        }
        fastest(
            #[inline(always)]
            |_| self.solve(nodes),
        );

        let mut through = vec![0.0; nodes + 2];
        for &(low, high, conductance) in &self.wires {
            let current = (self.voltages[low] - self.voltages[high]).abs() * conductance;
            through[low] += current;
            through[high] += current;
        }
        empty.members().zip(&through).for_each(|(cell, current)| flows[cell as usize] += current);
    }

    /// Kirchhoff's equations, by Gaussian elimination on the upper triangle.
    #[inline(always)]
    fn solve(&mut self, nodes: usize) {
        /// Keeps the equations solvable when some cells touch neither edge.
        const LEAK: f32 = 1e-4;
        // Rows are whole vectors long. What the elimination writes below the diagonal is never read.
        const LANES: usize = 8;
        let width = (nodes + 1).next_multiple_of(LANES);
        self.matrix.clear();
        self.matrix.resize(nodes * width, 0.0);
        (0..nodes).for_each(|node| self.matrix[node * width + node] = LEAK);
        for &(low, high, conductance) in &self.wires {
            self.matrix[low * width + low] += conductance;
            if high < nodes {
                self.matrix[high * width + high] += conductance;
                self.matrix[low * width + high] -= conductance;
            } else if high == nodes {
                self.matrix[low * width + nodes] += conductance;
            }
        }
        for pivot in 0..nodes {
            let (above, below) = self.matrix.split_at_mut((pivot + 1) * width);
            let pivot_row = &above[pivot * width..];
            let inverse = 1.0 / pivot_row[pivot];
            for (row, values) in (pivot + 1..).zip(below.chunks_exact_mut(width)) {
                if pivot_row[row] != 0.0 {
                    let factor = pivot_row[row] * inverse;
                    let vectors = values.as_chunks_mut::<LANES>().0[row / LANES..].iter_mut();
                    for (own, pivots) in
                        vectors.zip(&pivot_row.as_chunks::<LANES>().0[row / LANES..])
                    {
                        *own = (f32x8::new(*own) - f32x8::new(*pivots) * factor).to_array();
                    }
                }
            }
        }
        self.voltages.clear();
        self.voltages.resize(nodes, 0.0);
        for node in (0..nodes).rev() {
            let row = &self.matrix[node * width..][..width];
            let known: f32 =
                row[node + 1..].iter().zip(&self.voltages[node + 1..]).map(|(a, v)| a * v).sum();
            self.voltages[node] = (row[nodes] - known) / row[node];
        }
        self.voltages.extend([1.0, 0.0]);
    }
}

#[cfg(test)]
mod tests {
    use torneio_rules::Dice;

    use super::*;

    #[test]
    fn the_voltages_are_those_that_plain_averaging_comes_to() {
        let (mut dice, mut circuit) = (Dice::new(1), Circuit::default());
        for nodes in 1..=25 {
            circuit.wires.clear();
            for low in 0..nodes {
                let higher = low + 1 + dice.below((nodes - low) as u32) as usize;
                circuit.wires.extend([(low, higher, CONTACT), (low, nodes + low % 2, VIRTUAL)]);
            }
            circuit.solve(nodes);
            let mut plain = vec![0.0; nodes + 2];
            plain[nodes] = 1.0;
            for node in (0..nodes).cycle().take(200 * nodes) {
                let wires = circuit.wires.iter().filter(|wire| wire.0 == node || wire.1 == node);
                let pull: f32 = wires.clone().map(|it| it.2 * plain[it.0 + it.1 - node]).sum();
                plain[node] = pull / wires.map(|wire| wire.2).sum::<f32>();
            }
            assert!(plain.iter().zip(&circuit.voltages).all(|(a, b)| (a - b).abs() < 1e-3));
        }
    }
}
