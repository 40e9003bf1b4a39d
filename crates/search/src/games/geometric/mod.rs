//! Knowledge of Geometric Chess.

use arrayvec::ArrayVec;
use torneio_rules::geometric::{Geometric, Position};
use torneio_rules::spec::Options;
use torneio_rules::{Game, History, InputError, Seat, Step};

use crate::knowledge::evaluate_step;
use crate::{Facts, Family, Knowledge, Purpose, Recent, Ruleset, Weighted};

pub(super) fn load(options: &mut Options) -> Result<Ruleset, InputError> {
    Ok(Ruleset::with_knowledge(Geometric::from_options(options)?, GeometricKnowledge::default()))
}

/// Evaluates by points, rounds and threats to score, and tries scoring moves first.
#[derive(Clone, Debug, Default)]
pub struct GeometricKnowledge {
    /// For the mover and the opponent: the worth of a point of the best threat, and of each other.
    threats: Option<[[u32; 2]; 2]>,
    /// The last root, and its policy.
    root: Option<(Position, Vec<Weighted>)>,
}

/// The usual worth of threats.
const THREATS: [[u32; 2]; 2] = [[200, 20], [80, 40]];

/// The loss of evaluation that makes a move at the root e times less likely.
const ROOT_TEMPERATURE: f32 = 60.0;

impl Knowledge<Geometric> for GeometricKnowledge {
    fn defaults(&self, _: &Geometric, family: Family) -> &'static str {
        match family {
            Family::Mcts => {
                "c=0.08,eval=true,priors=true,widening=true,widen_visits=0.3,threats=false"
            }
            Family::AlphaBeta => "narrowing=true,width=20",
        }
    }

    fn read_options(
        &mut self,
        _: &Geometric,
        options: &mut Options,
        Purpose { plain, .. }: Purpose,
    ) -> Result<(), InputError> {
        let is_on = options.value("threats", !plain, "Evaluate each side's threats to score")?;
        let mut worth = |name, default, help| options.number(name, default, 0..=1000, help);
        let own = [
            worth(
                "own_threat",
                THREATS[0][0],
                "A point that the mover can score; one scored is 250",
            )?,
            worth("own_spare", THREATS[0][1], "Each further scoring move of the mover")?,
        ];
        let other = [
            worth("other_threat", THREATS[1][0], "A point that the opponent threatens to score")?,
            worth("other_spare", THREATS[1][1], "Each further scoring move of the opponent")?,
        ];
        self.threats = is_on.then_some([own, other]);
        Ok(())
    }

    #[inline]
    fn evaluate(&mut self, game: &Geometric, position: &Position) -> i32 {
        let worth = |seat: Seat, side: usize| {
            let threats = self.threats.map_or(0, |threats| {
                let ([per_point, per_spare], mut best, mut count) = (threats[side], 0, 0u32);
                game.threats(position, seat, |_, gain| (best, count) = (gain.max(best), count + 1));
                per_point * best + per_spare * count.saturating_sub(1).min(6)
            });
            (250 * position.points(seat) + 400 * position.rounds(seat) + threats) as i32
        };
        let mover = game.mover(position);
        worth(mover, 0) - worth(mover.other(), 1)
    }

    /// Threats are too slow to count in every leaf. But without them all quiet moves look alike, and
    /// a small budget cannot tell them apart by search.
    fn root_policy(
        &mut self,
        game: &Geometric,
        position: &Position,
        _: Recent,
        steps: &mut Vec<Weighted>,
    ) {
        if self.root.as_ref().is_none_or(|(root, _)| root != position) {
            let mut judge = GeometricKnowledge { threats: Some(THREATS), root: None };
            let mut scores = Vec::new();
            game.steps(position, |step| {
                scores.push((
                    step,
                    evaluate_step(game, &mut judge, position, step, &mut History::default()).score,
                ));
            });
            let best = scores.iter().map(|&(_, score)| score).max().unwrap_or(0);
            let weight =
                |score: i32| libm::expf((score - best) as f32 / ROOT_TEMPERATURE).max(1e-9);
            self.root = Some((
                *position,
                scores.into_iter().map(|(step, score)| (step, weight(score))).collect(),
            ));
        }
        steps.extend(self.root.iter().flat_map(|(_, policy)| policy));
    }

    #[inline]
    fn urgent_steps(&self, game: &Geometric, position: &Position, mut visit: impl FnMut(Step, i8)) {
        game.threats(position, game.mover(position), |step, gain| visit(step, gain.min(100) as i8));
    }

    #[inline]
    fn priorities(&self, game: &Geometric, position: &Position, mut visit: impl FnMut(Step, i8)) {
        // A position may have any pieces, but a square is reached from eight directions at most.
        let mut scoring = ArrayVec::<Step, { 8 * 81 }>::new();
        self.urgent_steps(game, position, |step, priority| {
            scoring.push(step);
            visit(step, priority);
        });
        // Both lists come in the same order.
        let mut scoring = scoring.into_iter().peekable();
        game.steps(position, |step| {
            if scoring.next_if_eq(&step).is_none() {
                visit(step, 0);
            }
        });
    }

    #[inline]
    fn facts(&mut self) -> &mut impl Facts<Geometric> {
        self
    }
}

impl Facts<Geometric> for GeometricKnowledge {
    #[inline]
    fn vouches_for_step_lists(&self) -> bool {
        true
    }
}
