//! All that the theory finds in one position: a winner, or the few moves worth trying.

use torneio_rules::Step;
use torneio_rules::hex::{Cells, Rhombus, Stone};

use super::connections::Connections;
use super::decomposition::settled_carrier;
use super::inferior::{CellStatus, Filled, dead_or_captured, giving, status_of};
use super::permanent::with_inferior_filled;
use super::resistance::Circuit;
use crate::hardware::kernel::fastest;
use crate::solve::Ruling;

#[derive(Clone, Debug)]
pub(super) struct Findings {
    pub ruling: Option<Ruling>,
    /// Best first. With a ruling, they are where a winning move most likely lies.
    pub steps: Box<[Step]>,
}

impl Findings {
    fn ruled<B: Cells>(rule: &'static str, reached: bool, advice: B) -> Findings {
        let steps = advice.members().map(|cell| Step(cell as u16)).collect();
        Findings { ruling: Some(Ruling { reached, rule }), steps }
    }
}

/// The working memory of an analysis.
#[derive(Clone, Debug, Default)]
pub(super) struct Analyzer<B> {
    /// Black's and White's.
    pub connections: [Connections<B>; 2],
    circuit: Circuit,
    /// The current through each cell, if the last position had several moves to rank.
    pub flows: Vec<f32>,
}

impl<B: Cells> Analyzer<B> {
    /// Also fills in [permanently inferior cells](super::permanent) and
    /// [decompositions](super::decomposition). Keys are made without them, since checkpoints hold keys.
    pub fn analyse_in_parts(
        &mut self,
        board: &Rhombus<B>,
        filled: &mut Filled<B>,
        mover: Stone,
    ) -> Findings {
        loop {
            while let Some(stones) = with_inferior_filled(board, filled) {
                filled.fill(board, stones);
            }
            let moves = match self.moves_or_ruling(filled, mover) {
                Ok(moves) => moves,
                Err(ruled) => return ruled,
            };
            let settled = |owner: Stone| {
                let colour = owner as usize;
                let carrier = settled_carrier(&filled.graphs[colour], &self.connections[colour])?;
                Some(giving(filled.stones, owner, carrier))
            };
            match Stone::BOTH.into_iter().find_map(settled) {
                Some(stones) => filled.fill(board, stones),
                None => return self.undominated(filled, mover, moves),
            }
        }
    }

    pub fn analyse(&mut self, filled: &Filled<B>, mover: Stone) -> Findings {
        match self.moves_or_ruling(filled, mover) {
            Ok(moves) => self.undominated(filled, mover, moves),
            Err(ruled) => ruled,
        }
    }

    /// The moves that may win. Unless there is a ruling, the connections of both colours are complete.
    fn moves_or_ruling(&mut self, filled: &Filled<B>, mover: Stone) -> Result<B, Findings> {
        let (own, other) = (mover as usize, mover.other() as usize);
        if let Some(winner) = filled.graphs.iter().position(|graph| graph.joined) {
            return Err(Findings::ruled("captured-cells", winner == own, B::EMPTY));
        }

        // A move that leaves one of the opponent's winning threats untouched loses to it.
        self.connect(filled, other, false);
        let threats = self.connections[other].across();
        if let Some(&carrier) = threats.fulls.list().first() {
            return Err(Findings::ruled("virtual-connection", false, carrier));
        }
        let must_play = threats.semis.common() & filled.empty;

        // A winner always has a winning move that cannot be killed: if a stone wins although it
        // is killed, the move that he makes next would have won at once.
        let robust = |&cell: &u32| matches!(status_of(&filled.graphs[own], cell, filled.empty), CellStatus::Live { killers } if !killers.any());
        let mut moves = B::of(must_play.members().filter(robust));
        if !moves.any() {
            return Err(Findings::ruled("vulnerable-cells", false, must_play));
        }

        self.connect(filled, own, true);
        let wins = self.connections[own].across();
        if let Some(&carrier) = wins.fulls.list().iter().chain(wins.semis.list()).next() {
            return Err(Findings::ruled("virtual-connection", true, carrier));
        }

        // A move dominates the cells that it would capture: it is as good as playing them all.
        // So they lose if it does.
        let captures = &self.connections[own].captures;
        (filled.empty ^ must_play).members().for_each(|loser| moves &= !captures[loser as usize]);
        Ok(moves)
    }

    /// Ranks the moves, and drops those that a better-ranked one would capture.
    fn undominated(&mut self, filled: &Filled<B>, mover: Stone, mut moves: B) -> Findings {
        let mut ranked = self.ranked(filled, moves);
        for &Step(cell) in &ranked {
            if moves.has(cell.into()) {
                moves &= !self.connections[mover as usize].captures[usize::from(cell)];
            }
        }
        ranked.retain(|step| moves.has(step.0.into()));
        Findings { ruling: None, steps: ranked.into() }
    }

    /// Finds the connections of one colour.
    pub fn connect(&mut self, filled: &Filled<B>, colour: usize, has_the_move: bool) {
        let (connections, victim) = (&mut self.connections[colour], &filled.graphs[1 - colour]);
        connections.captures.resize((B::STRIDE * B::STRIDE) as usize, B::EMPTY);
        fastest(
            #[inline(always)]
            |_| {
                for cell in filled.empty.members() {
                    let (left, suspects) =
                        (filled.empty ^ B::bit(cell), victim.around[cell as usize]);
                    connections.captures[cell as usize] = dead_or_captured(victim, left, suspects);
                }
                connections.search(&filled.graphs[colour], filled.empty, has_the_move);
            },
        );
    }

    fn ranked(&mut self, filled: &Filled<B>, moves: B) -> Vec<Step> {
        let mut steps: Vec<Step> = moves.members().map(|cell| Step(cell as u16)).collect();
        let flows = &mut self.flows;
        flows.clear();
        flows.resize(64 * B::WORDS, 0.0);
        if steps.len() > 1 {
            for (graph, connections) in filled.graphs.iter().zip(&self.connections) {
                self.circuit.add_flows(graph, filled.empty, connections.cells_reached(), flows);
            }
            steps.sort_by(|a, b| flows[b.index()].total_cmp(&flows[a.index()]));
        }
        steps
    }
}
