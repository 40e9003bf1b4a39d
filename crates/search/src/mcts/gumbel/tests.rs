//! Gumbel search against the authors' library, mctx, and against the paper's own promise.

use serde_json::Value;
use torneio_rules::spec::Options;
use torneio_rules::*;

use super::*;
use crate::mcts::{Config, Driver, Evaluator, Mcts, Parts};
use crate::tree_search::TreeSearch;
use crate::{Decision, Random, RulesOnly, Turn};

const SIGMA: Sigma = Sigma { c_visit: 50.0, c_scale: 0.1 };

/// The endless tree of `scripts/fixtures/gumbel_cases.py`, with its network.
#[derive(Clone)]
struct Fixed {
    root: u32,
    width: usize,
}

fn mix(node: u32, salt: u32) -> u32 {
    let word = node.wrapping_add(salt.wrapping_mul(0x9e37_79b9));
    let word = (word ^ word >> 16).wrapping_mul(0x85eb_ca6b);
    let word = (word ^ word >> 13).wrapping_mul(0xc2b2_ae35);
    word ^ word >> 16
}

fn signed(word: u32) -> f32 {
    (word >> 16) as f32 / 32768.0 - 1.0
}

type Position = (u32, Seat);

impl Game for Fixed {
    type Position = Position;

    fn start(&self) -> Position {
        (self.root, Seat::First)
    }
    fn mover(&self, position: &Position) -> Seat {
        position.1
    }
    fn outcome(&self, _: &Position) -> Option<Outcome> {
        None
    }
    fn steps(&self, _: &Position, visit: impl FnMut(Step)) {
        (0..self.width as u16).map(Step).for_each(visit);
    }
    fn play(&self, (node, mover): &mut Position, step: Step, _: &mut History) {
        *node = mix(*node, 1 + u32::from(step.0));
        *mover = if node.is_multiple_of(4) { *mover } else { mover.other() };
    }
    fn step_limit(&self) -> usize {
        self.width
    }
    fn encoding(&self) -> Box<dyn Encoding<Position>> {
        Box::new(self.clone())
    }
    fn write_move(&self, _: &Position, _: Move, _: &mut String) {
        unimplemented!("a search needs no text")
    }
    fn write_position(&self, position: &Position) -> String {
        format!("{position:?}")
    }
    fn read_position(&self, _: &str) -> Result<Position, InputError> {
        unimplemented!("a search needs no text")
    }
    fn diagram(&self, _: &Position) -> Diagram {
        unimplemented!("a search needs no picture")
    }
}

impl Encoding<Position> for Fixed {
    fn shape(&self) -> Shape {
        Shape { planes: 2, height: 1, width: 1, actions: self.width }
    }
    fn observe(&self, &(node, _): &Position, planes: &mut [f32]) {
        planes.copy_from_slice(&[(node >> 16) as f32, (node & 0xffff) as f32]);
    }
    fn action(&self, _: &Position, step: Step) -> usize {
        step.index()
    }
}

impl Evaluator for Fixed {
    fn evaluate(
        &self,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError> {
        for ((halves, logits), value) in
            planes.chunks(2).zip(logits.chunks_mut(self.width)).zip(values)
        {
            let node = (halves[0] as u32) << 16 | halves[1] as u32;
            (1000..).zip(logits).for_each(|(salt, logit)| *logit = 2.0 * signed(mix(node, salt)));
            *value = signed(mix(node, 2000));
        }
        Ok(())
    }
}

/// Gumbel search with the noise that is given for each step.
#[derive(Clone)]
struct Replayed(Gumbel, Vec<f32>);

impl RootPolicy for Replayed {
    fn begin(&mut self, children: &[Child], simulations: Option<u64>, dice: &mut Dice) {
        self.0.begin(children, simulations, dice);
        self.0.noise = children.iter().map(|child| self.1[child.step.index()]).collect();
    }
    fn select(&mut self, parent: &Parent, children: &[Child]) -> Option<usize> {
        self.0.select(parent, children)
    }
    fn choose(&self, parent: &Parent, children: &[Child]) -> usize {
        self.0.choose(parent, children)
    }
    fn policy(&self, parent: &Parent, children: &[Child]) -> Vec<f32> {
        self.0.policy(parent, children)
    }
}

fn search(tree: &Fixed, parts: Parts, spec: &str, seed: u64) -> Decision {
    let (spec, parts) = (spec.parse().unwrap(), parts.with_evaluator(tree.clone()));
    let options = &mut Options::new(&spec);
    let config = Config::read(options, false, (&parts, Driver::Agent), None).unwrap();
    let (timing, mut random) = (config.timing, Random::seeded(seed));
    let turn = Turn { wants_visits: true, ..Turn::new(&mut random) };
    let deadline = timing.deadline(None, turn.stop, None);
    Mcts::maker(config, tree, Some(RulesOnly), Some(tree.encoding().into()))().search(
        &GameState::new(tree.clone()),
        turn,
        deadline,
    )
}

#[test]
fn visits_move_value_and_policy_are_those_of_mctx() {
    let cases = include_str!("../../../tests/data/gumbel.jsonl").lines();
    assert_eq!(cases.clone().count(), 10);
    for case in cases.map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let number = |key: &str| case[key].as_f64().unwrap();
        let list = |key: &str| serde_json::from_value::<Vec<f32>>(case[key].clone()).unwrap();
        let tree = Fixed { root: number("root") as u32, width: list("noise").len() };
        let root = Replayed(Gumbel::new(SIGMA, number("considered") as usize, 0.0), list("noise"));
        // mctx does not count the root's own evaluation as a simulation.
        let spec = format!("mcts:select=gumbel,batch=1,playouts={}", 1.0 + number("simulations"));
        let found = search(&tree, Parts::default().with_root_policy(root), &spec, 0);

        let mut visits = vec![0.0; tree.width];
        found
            .visits
            .iter()
            .for_each(|&(played, count)| visits[played.first().index()] = count as f32);
        assert_eq!(
            (visits, found.best.first().0.into()),
            (list("visits"), number("action")),
            "{case}"
        );
        assert!((found.value.unwrap() - number("value")).abs() < 1e-4, "{case}");
        assert_eq!(found.policy[0].len(), tree.width);
        for &(step, chance) in &found.policy[0] {
            assert!((chance - list("policy")[step.index()]).abs() < 1e-4, "{case}");
        }
    }
}

/// The Gumbel-max trick: without a search, the move is a sample from the policy.
#[test]
fn with_noise_and_no_simulations_moves_come_as_often_as_the_policy_says() {
    const DRAWS: u64 = 3000;
    let (tree, mut counts) = (Fixed { root: 5, width: 4 }, [0.0; 4]);
    let draw = |seed| {
        search(&tree, Parts::default(), "mcts:root=gumbel,noise=1,playouts=1,memory=9kB", seed)
    };
    (0..DRAWS).for_each(|seed| counts[draw(seed).best.first().index()] += 1.0);
    let weights = [0, 1, 2, 3].map(|step| (2.0 * signed(mix(5, 1000 + step))).exp());
    for (count, weight) in counts.into_iter().zip(weights) {
        let expected = DRAWS as f32 * weight / weights.iter().sum::<f32>();
        assert!((count - expected).abs() < 4.0 * expected.sqrt(), "{counts:?}");
    }
}

/// The paper's figure 1: 200 simulations among 16 steps, whatever the batch or the threads.
#[test]
fn each_phase_halves_the_steps_and_doubles_their_visits() {
    for more in ["batch=1", "batch=7", "batch=64", "batch=1,threads=3"] {
        let spec = format!("mcts:root=gumbel,noise=1,playouts=201,{more}");
        let found = search(&Fixed { root: 9, width: 30 }, Parts::default(), &spec, 1);
        let visits: Vec<u32> = found.visits.iter().map(|&(_, count)| count).collect();
        assert_eq!(visits, [49, 49, 21, 21, 9, 9, 9, 9, 3, 3, 3, 3, 3, 3, 3, 3], "{more}");
        assert!(found.visits[..2].iter().any(|&(played, _)| played == found.best));
    }
}
