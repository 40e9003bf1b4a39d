//! Hex for the agents.

use std::sync::Arc;

use torneio_rules::hex::{Cells, Hex, Position, Stone};
use torneio_rules::spec::Options;
use torneio_rules::{Dice, Game, GameState, History, InputError, Outcome, Step, Trace};

use super::analysis::Analyzer;
use super::features::Distances;
use super::inferior::Filled;
use super::network::{Encoder, LAYOUT, weight_of};
use super::rollout::{PatternWeights, Rollouts};
use super::{distance, swap};
use crate::hardware::kernel::fastest;
use crate::network::{ShallowNetwork, Weights};
use crate::{
    Analysis, BuiltInNetwork, Decision, Facts, Family, FeaturePlanes, Knowledge, Purpose, Recent,
    Weighted,
};

/// A learned policy and learned rollouts, the solver's connections and inferior cells, an
/// evaluation by the two-distance, and a rule for the swap.
#[derive(Clone, Debug, Default)]
pub struct HexKnowledge<B> {
    /// Weights to use in place of the built-in ones.
    weights: Option<Weights>,
    network: Option<Arc<ShallowNetwork<{ super::network::INPUTS }>>>,
    encoder: Encoder,
    rollouts: Option<Rollouts>,
    filled: Filled<B>,
    analyzer: Analyzer<B>,
    swap_rule: bool,
}

impl<B: Cells> HexKnowledge<B> {
    /// Knowledge whose agents use these weights in place of the built-in ones.
    pub fn with_weights(weights: &Weights) -> Self {
        HexKnowledge { weights: Some(weights.clone()), ..HexKnowledge::default() }
    }

    fn read_weights(&mut self, options: &mut Options, is_needed: bool) -> Result<(), InputError> {
        self.weights = Weights::read_option(&LAYOUT, options, self.weights.take(), is_needed)?;
        self.network = self.weights.as_ref().map(|weights| Arc::new(ShallowNetwork::new(weights)));
        Ok(())
    }
}

impl<B: Cells> Knowledge<Hex<B>> for HexKnowledge<B> {
    /// An analysis cannot be cut short, and its cost grows with the cube of the empty cells. So on
    /// a large board a search must have spent several times that cost before it takes one, and
    /// the solver, each of whose nodes is one, waits until the board has filled. Up to 8x8 it
    /// decides so much of a game that `mcts` gains by it too.
    fn defaults(&self, game: &Hex<B>, family: Family) -> &'static str {
        macro_rules! mcts {
            ($analysis_visits:literal, $exact:literal) => {
                concat!(
                    "c=0.008,rave=true,rave_visits=840,expand_visits=8,priors=true,bias=4.4,",
                    "sharpness=2.1,locality=1.1,exact_moves=126,",
                    $exact,
                    ",analysis=true,analysis_visits=",
                    $analysis_visits
                )
            };
        }
        match (family, game.board().cells().count()) {
            (Family::Mcts, ..=64) => mcts!(500, "exact=true,exact_share=0.3"),
            (Family::Mcts, 65..=121) => mcts!(500, "exact_share=0.1"),
            (Family::Mcts, 122..=196) => mcts!(3000, "exact_share=0.1"),
            (Family::Mcts, _) => mcts!(15000, "exact_share=0.1"),
            (Family::AlphaBeta, _) => {
                "priors=true,reductions=true,narrowing=true,width=3,exact=true,exact_moves=126"
            }
        }
    }

    fn read_options(
        &mut self,
        game: &Hex<B>,
        options: &mut Options,
        Purpose { family, plain }: Purpose,
    ) -> Result<(), InputError> {
        self.swap_rule = options.value("swap_rule", !plain, "Open and swap by a rule of thumb")?;
        if family == Family::AlphaBeta {
            let is_needed = options.is_on("priors");
            return self.read_weights(options, is_needed);
        }
        let bridges = options.value("bridges", false, "In rollouts, always save a bridge")?;
        let patterns = options.value("patterns", !plain, "In rollouts, follow learned patterns")?;
        let help = "The power to which the patterns' strengths are raised";
        let sharpness = options.number("sharpness", 1.0, 0.0..=4.0, help)?;
        let help = "The factor on patterns beside the last stone";
        let locality = options.number("locality", 1.0, 0.0..=100.0, help)?;
        let is_needed = patterns || options.is_on("priors");
        self.read_weights(options, is_needed)?;
        let strengths = self.weights.as_ref().filter(|_| patterns).map(Weights::patterns);
        let rollouts =
            || Rollouts::new(game, PatternWeights::new(strengths, sharpness, locality, bridges));
        self.rollouts = (bridges || patterns).then(rollouts);
        Ok(())
    }

    #[inline]
    fn evaluate(&mut self, game: &Hex<B>, position: &Position<B>) -> i32 {
        distance::evaluation(game, position)
    }

    fn policy(
        &mut self,
        game: &Hex<B>,
        position: &Position<B>,
        recent: Recent,
        steps: &mut Vec<Weighted>,
    ) {
        let Some(network) = &self.network else {
            return game.steps(position, |step| steps.push((step, 1.0)));
        };
        self.encoder.set_up(game, position, recent);
        fastest(
            #[inline(always)]
            |avx2| {
                let first = steps.len();
                for cell in game.empty(position).members() {
                    let mut accumulator = network.accumulator(avx2);
                    self.encoder.describe::<B>(cell, &mut accumulator);
                    steps.push((Step(cell as u16), accumulator.output()));
                }
                // In a loop of their own, the cells' long chains of arithmetic overlap.
                steps[first..].iter_mut().for_each(|(_, weight)| *weight = weight_of(*weight));
            },
        );
        if game.can_swap(position) {
            steps.push((Hex::<B>::SWAP, steps.iter().map(|weighted| weighted.1).sum()));
        }
    }

    #[inline]
    fn rollout(
        &mut self,
        game: &Hex<B>,
        position: Position<B>,
        last: Option<Step>,
        history: &mut History,
        dice: &mut Dice,
        trace: Option<&mut Trace>,
    ) -> Outcome {
        let Some(rollouts) = self.rollouts.as_mut().filter(|_| !game.before_swap(&position)) else {
            return game.rollout(position, history, dice, trace);
        };
        let last = last.filter(|&step| step != Hex::<B>::SWAP).map(|step| step.0.into());
        let black = fastest(
            #[inline(always)]
            |_| rollouts.fill(game, &position, last, dice),
        );
        if let Some(trace) = trace {
            trace.mark_all(position.seat(Stone::Black), black);
            trace.mark_all(position.seat(Stone::White), game.empty(&position) ^ black);
        }
        let black_wins = game.board().joins(Stone::Black, position.stones(Stone::Black) | black);
        Outcome::win_if(black_wins, position.seat(Stone::Black))
    }

    fn decide(&mut self, state: &GameState<Hex<B>>) -> Option<Decision> {
        let step = swap::advice(state.game(), state.position()).filter(|_| self.swap_rule)?;
        Some(Decision::new(step.into()))
    }

    fn moves_left(&self, game: &Hex<B>, position: &Position<B>) -> Option<u32> {
        Some(game.empty(position).count())
    }

    fn feature_planes(&self, game: &Hex<B>) -> Option<Arc<dyn FeaturePlanes<Position<B>>>> {
        Some(Arc::new(Distances::new(game)))
    }

    /// It has learned on square boards, where both colours see the same planes. A simulation with it
    /// costs about ten of the others, so an analysis comes after a tenth of the visits. Below 8x8 the
    /// solver decides most of a game, and the network gains little.
    fn network(&self, game: &Hex<B>) -> Option<BuiltInNetwork> {
        macro_rules! with_analysis_at {
            ($visits:literal) => {
                concat!(
                    "c=0.3,c_growth=0.4,minimax=true,swap_rule=true,",
                    "exact=true,exact_moves=126,exact_share=0.1,",
                    "analysis=true,analysis_visits=",
                    $visits
                )
            };
        }
        let size = game.board().size();
        let defaults = match size.width {
            ..=11 => with_analysis_at!(50),
            12..=14 => with_analysis_at!(300),
            _ => with_analysis_at!(1500),
        };
        let file = include_bytes!("network.resnet");
        (size.width == size.height).then_some(BuiltInNetwork {
            file,
            defaults,
            replaces: &["weights", "patterns", "bridges", "sharpness", "locality"],
            is_strongest: size.width >= 8,
        })
    }

    #[inline]
    fn facts(&mut self) -> &mut impl Facts<Hex<B>> {
        self
    }
}

impl<B: Cells> Facts<Hex<B>> for HexKnowledge<B> {
    fn analyse(&mut self, game: &Hex<B>, position: &Position<B>) -> Analysis {
        if game.before_swap(position) {
            return Analysis::Open;
        }
        self.filled.fill(game.board(), Stone::BOTH.map(|s| position.stones(s)));
        let (found, mover) =
            (self.analyzer.analyse(&self.filled, position.turn()), game.mover(position));
        match found.ruling {
            Some(ruling) => Analysis::Decided(Outcome::win_if(ruling.reached, mover)),
            None => Analysis::Narrowed(found.steps.into()),
        }
    }

    #[inline]
    fn vouches_for_step_lists(&self) -> bool {
        true
    }
}
