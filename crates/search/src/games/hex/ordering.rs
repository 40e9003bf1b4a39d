//! The network that guesses with which move the solver will prove a position of Hex, or that it will
//! prove it lost. It sets the order of the moves and their first proof numbers, so no answer rests
//! on it.
//!
//! A player's policy is of little use here. Most positions of a proof are far from even, and what
//! counts in them is the move after which connections show the win soonest. So this network sees what
//! the analysis found, and `torneio learn hex-ordering` fits it to the solver's own proofs.

use std::sync::{Arc, LazyLock};

use torneio_rules::hex::{Cells, Hex, Position, Stone};
use torneio_rules::{Seat, Step};

use super::analysis::Analyzer;
use super::inferior::Filled;
use super::links::Link;
use super::network::{self, Encoder, weight_of};
use crate::hardware::kernel::fastest;
use crate::network::{Features, Layout, SHALLOW_LAYERS, ShallowNetwork, Weights};

/// A move has the inputs of the agents' policy, on the filled-in board. Then come its rank by
/// resistance, its current as a share of the highest, and the cells that it would capture.
const RANK: u32 = network::INPUTS as u32;
const CURRENT: u32 = RANK + 12;
const CAPTURES: u32 = CURRENT + 12;
/// For each side: how the cell is [linked](strength) to the two edges; the groups that it is
/// connected to; and how many cells could answer the threats that a stone there would make.
const SIDES: u32 = CAPTURES + 6;
const GROUPS: u32 = STRENGTHS * STRENGTHS;
const ANSWERS: u32 = GROUPS + 4;
const SIDE: u32 = ANSWERS + 16;
/// These are of the whole position: its moves, its empty cells, the opponent's threats, and for each
/// side the cells that are connected to an edge. They are all that the guess "lost" has.
const MOVES: u32 = SIDES + 2 * SIDE;
const EMPTY: u32 = MOVES + 16;
const THREATS: u32 = EMPTY + 16;
const REACHED: u32 = THREATS + 6;
const LOST: u32 = REACHED + 2 * 12;
const INPUTS: usize = LOST as usize + 1;

const STRENGTHS: u32 = 9;

/// The sizes of the network.
pub static LAYOUT: Layout = Layout {
    name: "hex-ordering",
    inputs: INPUTS as u32,
    first_version_inputs: None,
    layers: SHALLOW_LAYERS,
    patterns: 0,
    built_in: include_bytes!("ordering.bin"),
};

/// The inputs of each move that the solver would try, and last those of the guess that all lose.
/// There are none if the theory decides the position.
pub fn describe_moves<B: Cells, F: Features + Default>(
    game: &Hex<B>,
    position: &Position<B>,
) -> Vec<(Option<Step>, F)> {
    let (mut filled, mut analyzer, mut encoder) =
        (Filled::default(), Analyzer::default(), Encoder::default());
    filled.fill(game.board(), Stone::BOTH.map(|stone| position.stones(stone)));
    let findings = analyzer.analyse_in_parts(game.board(), &mut filled, position.turn());
    if findings.ruling.is_some() {
        return Vec::new();
    }
    let view =
        View::new(game, (&filled, position.turn()), (&analyzer, &findings.steps), &mut encoder);
    let describe = |rank| {
        let mut features = F::default();
        view.describe_position(&mut features);
        view.describe_choice(rank, &mut features);
        (findings.steps.get(rank).copied(), features)
    };
    (0..=findings.steps.len()).map(describe).collect()
}

/// From 0 to 3 a count of semi connections. Above that there is a full one, with a smaller carrier.
#[inline(always)]
fn strength<B: Cells>(link: &Link<B>) -> u32 {
    match link.fulls.list().iter().map(|carrier| carrier.count()).min() {
        None => [0, 1, 2, 2, 3][link.semis.list().len().min(4)],
        Some(0) => 8,
        Some(1..=2) => 7,
        Some(3..=6) => 6,
        Some(7..=14) => 5,
        Some(_) => 4,
    }
}

/// A position that has just been analysed, and is open.
pub(super) struct View<'a, B> {
    analyzer: &'a Analyzer<B>,
    encoder: &'a Encoder,
    /// In the order of resistance.
    steps: &'a [Step],
    empty: B,
    colours: [usize; 2],
}

impl<'a, B: Cells> View<'a, B> {
    pub fn new(
        game: &Hex<B>,
        (filled, mover): (&Filled<B>, Stone),
        (analyzer, steps): (&'a Analyzer<B>, &'a [Step]),
        encoder: &'a mut Encoder,
    ) -> Self {
        encoder.set_up(game, &game.position(filled.stones, mover, Seat::First), [None; 2]);
        let colours = [mover as usize, mover.other() as usize];
        View { analyzer, encoder, steps, empty: filled.empty, colours }
    }

    #[inline(always)]
    fn describe_position(&self, features: &mut impl Features) {
        let (moves, empty) = (self.steps.len() as u32, self.empty.count());
        let sides = self.colours.map(|colour| &self.analyzer.connections[colour]);
        features.set(MOVES + moves.min(6 + moves / 4).min(15));
        features.set(EMPTY + (empty / 4).min(15));
        features.set(THREATS + (sides[1].across().semis.list().len() as u32).min(5));
        for (first, side) in [REACHED, REACHED + 12].into_iter().zip(sides) {
            let reached = side.cells_reached()[0].count() + side.cells_reached()[1].count();
            features.set(first + (12 * reached / empty).min(11));
        }
    }

    /// The move of this rank, or past the last one the guess that all lose.
    #[inline(always)]
    fn describe_choice(&self, rank: usize, features: &mut impl Features) {
        let Some(&step) = self.steps.get(rank) else { return features.set(LOST) };
        let (cell, Analyzer { connections, flows, .. }) = (u32::from(step.0), self.analyzer);
        self.encoder.describe::<B>(cell, features);
        features.set(RANK + rank.min(4 + rank / 3).min(11) as u32);
        let share = flows[step.index()] / flows[self.steps[0].index()];
        features.set(CURRENT + ((12.0 * share) as u32).min(11));
        features.set(CAPTURES + connections[self.colours[0]].captures[step.index()].count().min(5));
        for (first, colour) in [SIDES, SIDES + SIDE].into_iter().zip(self.colours) {
            let mut links = [0, 1].map(|edge| connections[colour].between(edge, cell));
            links.sort_by_key(|link| strength(link));
            let [weak, strong] = links;
            features.set(first + STRENGTHS * strength(weak) + strength(strong));
            let groups = connections[colour].cells_reached()[2..].iter().filter(|it| it.has(cell));
            features.set(first + GROUPS + (groups.count() as u32).min(3));
            if !strong.fulls.list().is_empty() && !weak.semis.list().is_empty() {
                let answers = ((strong.fulls.common() | weak.semis.common()) & self.empty).count();
                features.set(first + ANSWERS + answers.min(6 + answers / 3).min(15));
            }
        }
    }
}

/// Runs the network. Its clones share the weights.
#[derive(Clone, Debug)]
pub(super) struct Guide(Arc<ShallowNetwork<INPUTS>>);

impl Default for Guide {
    fn default() -> Guide {
        static BUILT_IN: LazyLock<Guide> =
            LazyLock::new(|| Guide::new(&Weights::built_in(&LAYOUT)));
        BUILT_IN.clone()
    }
}

/// A move, and its first proof and disproof number.
pub(super) type Guess = (Step, [u16; 2]);

impl Guide {
    pub fn new(weights: &Weights) -> Guide {
        Guide(Arc::new(ShallowNetwork::new(weights)))
    }

    /// The moves, likeliest first.
    pub fn guesses<B: Cells>(&self, view: &View<B>) -> Box<[Guess]> {
        let mut weights = Vec::with_capacity(view.steps.len() + 1);
        fastest(
            #[inline(always)]
            |avx2| {
                let mut position = self.0.accumulator(avx2);
                view.describe_position(&mut position);
                for rank in 0..=view.steps.len() {
                    let mut choice = self.0.resume(position.sums, avx2);
                    view.describe_choice(rank, &mut choice);
                    weights.push(weight_of(choice.output()));
                }
            },
        );
        let (total, lost) = (weights.iter().sum::<f32>(), weights[view.steps.len()]);
        let mut ranked = Vec::from_iter(view.steps.iter().copied().zip(weights));
        ranked.sort_by(|one, other| other.1.total_cmp(&one.1));
        // The less likely a proof, the longer it is taken to be.
        let effort = |weight: f32, power: f32| {
            (2.0 * libm::powf((weight / total).max(0.001), -power)) as u16
        };
        let disproof = effort(lost, 0.25);
        let guess = |(step, weight)| (step, [effort(weight, 1.2), disproof]);
        ranked.into_iter().map(guess).collect()
    }
}
