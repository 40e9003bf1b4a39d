//! No advice, however wrong, makes a search play an illegal move, panic or prove what is false.

mod support;

use std::collections::HashSet;

use support::{Setting, after, minimax, small_positions};
use torneio_rules::amazons::Amazons;
use torneio_rules::dots::Dots;
use torneio_rules::geometric::Geometric;
use torneio_rules::hex::Hex;
use torneio_rules::ouri::Ouri;
use torneio_rules::{Dice, Game, GameState, History, Move, Outcome, Seat, State, Step, Trace};
use torneio_search::games::dots::DotsKnowledge;
use torneio_search::games::geometric::GeometricKnowledge;
use torneio_search::games::hex::HexKnowledge;
use torneio_search::games::ouri::OuriKnowledge;
use torneio_search::{
    Decision, Facts, Family, Knowledge, Random, Recent, Registry, Ruleset, Turn, Weighted,
};

/// How a [`Liar`] spoils its lists of steps. It lies in all its other advice too.
#[derive(Clone, Copy, Debug)]
enum Liar {
    /// It lists only the first legal step, so it mostly leaves out the winning one.
    OneStep,
    Nothing,
    /// It lists small numbers and a huge one, legal or not.
    IllegalSteps,
    /// It lists half of the legal steps twice each, so that the count is right.
    Duplicates,
    /// Its lists are sound, and vouched for, but not their weights.
    BadWeights,
}

impl Liar {
    fn steps<G: Game>(self, game: &G, position: &G::Position) -> Vec<Step> {
        let mut legal = Vec::new();
        game.steps(position, |step| legal.push(step));
        match self {
            Liar::OneStep => vec![legal[0]],
            Liar::Nothing => Vec::new(),
            Liar::IllegalSteps => (0..12).chain([u16::MAX]).map(Step).collect(),
            Liar::Duplicates => (0..legal.len()).map(|index| legal[index / 2]).collect(),
            Liar::BadWeights => legal,
        }
    }
}

/// One of `choices`, by a hash of the position and `salt`.
fn any<G: Game, T: Copy>(game: &G, position: &G::Position, salt: u16, choices: &[T]) -> T {
    choices[(game.key(position).low() as usize / 2 + usize::from(salt)) % choices.len()]
}

impl<G: Game> Knowledge<G> for Liar {
    fn strongest(&self, _: &G) -> Family {
        Family::AlphaBeta
    }

    fn evaluate(&mut self, game: &G, position: &G::Position) -> i32 {
        any(game, position, 0, &[i32::MIN, i32::MAX, 29_000, -29_000, 0])
    }

    fn priorities(&self, game: &G, position: &G::Position, mut visit: impl FnMut(Step, i8)) {
        for step in self.steps(game, position) {
            visit(step, any(game, position, step.0, &[i8::MIN, i8::MAX, 1]));
        }
    }

    fn policy(&mut self, game: &G, position: &G::Position, _: Recent, steps: &mut Vec<Weighted>) {
        let weights = [0.0, f32::NAN, f32::INFINITY, -1.0, f32::MAX, -f32::NAN, 0.0];
        for step in self.steps(game, position) {
            steps.push((step, any(game, position, step.0 / 2, &weights)));
        }
    }

    fn rollout(
        &mut self,
        _: &G,
        _: G::Position,
        _: Option<Step>,
        history: &mut History,
        _: &mut Dice,
        _: Option<&mut Trace>,
    ) -> Outcome {
        *history = History::default();
        Outcome::Win(Seat::Second)
    }

    fn decide(&mut self, state: &GameState<G>) -> Option<Decision> {
        let illegal = Move::from(Step(u16::MAX));
        let best = any(state.game(), state.position(), 0, &[state.legal_moves()[0], illegal]);
        let mut decision = Decision::resign(state, "a lie");
        (decision.best, decision.line) = (best, vec![best, illegal]);
        (decision.proven, decision.value) = (state.to_move().map(Outcome::Win), Some(f64::NAN));
        Some(decision)
    }

    fn moves_left(&self, game: &G, position: &G::Position) -> Option<u32> {
        Some(any(game, position, 0, &[0, u32::MAX]))
    }

    fn facts(&mut self) -> &mut impl Facts<G> {
        self
    }
}

impl<G: Game> Facts<G> for Liar {
    fn vouches_for_step_lists(&self) -> bool {
        matches!(self, Liar::BadWeights)
    }
}

/// The same game with the advice of `liar`. These three games have moves of two steps, extra moves
/// and repetitions between them; each more would be another compilation of the searches.
fn advised_by(liar: Liar, game: &Ruleset) -> Option<Ruleset> {
    fn advised<G: Game>(liar: Liar, game: &Ruleset) -> Option<Ruleset> {
        Some(Ruleset::with_knowledge(game.game::<G>()?.clone(), liar))
    }
    advised::<Amazons<u64>>(liar, game)
        .or_else(|| advised::<Dots<u64>>(liar, game))
        .or_else(|| advised::<Ouri>(liar, game))
}

const AGENTS: [&str; 8] = [
    "best:nodes=2000,memory=64kB,quiescence=true",
    "alphabeta:nodes=2000,memory=64kB,priors=true,narrowing=true,width=1,futility=true",
    "alphabeta:nodes=2000,memory=64kB,priors=true,lookahead=true,reductions=true,exact=true",
    "mcts:playouts=500",
    "mcts:playouts=500,priors=true,rave=true",
    "mcts:playouts=500,priors=true,widening=true,width=1",
    "mcts:playouts=500,priors=true,eval=true,lookahead=true,minimax=true",
    "mcts:playouts=500,priors=true,eval=true,lookahead=true,widening=true,threads=2",
];

#[test]
fn wrong_advice_proves_nothing_false() {
    let (mut positions, registry) = (small_positions(8), Registry::standard());
    positions.retain(|(setting, _)| advised_by(Liar::Nothing, &setting.game).is_some());
    let liars =
        [Liar::OneStep, Liar::Nothing, Liar::IllegalSteps, Liar::Duplicates, Liar::BadWeights];
    for (liar, spec) in liars.into_iter().flat_map(|liar| AGENTS.map(|spec| (liar, spec))) {
        let mut proofs = 0;
        for (Setting { game, state }, truth) in &positions {
            let mut agent =
                registry.agent(spec, &advised_by(liar, game).unwrap()).unwrap().item.make();
            let found = agent.choose(&**state, Turn::new(&mut Random::seeded(1)));
            let place = format!("{liar:?}, {spec} at {}", state.position_text());
            assert!(state.is_legal(found.best) && found.fault.is_none(), "{place}");
            assert!(found.value.is_none_or(|value| value.abs() <= 1.0), "{place}");
            found.line.iter().fold(state.fork(), |ahead, &played| {
                assert!(ahead.is_legal(played), "{place}");
                after(&*ahead, played)
            });
            if let Some(proven) = found.proven {
                let kept = minimax(&*after(&**state, found.best), &mut 30_000);
                assert!(proven == *truth && kept.is_none_or(|kept| kept == proven), "{place}");
                proofs += 1;
            }
        }
        assert!(2 * proofs > positions.len(), "{liar:?}, {spec} proved only {proofs}");
    }
}

/// Checks the promise of [`Facts::vouches_for_step_lists`] along some random games.
fn check_lists<G: Game, K: Knowledge<G>>(spec: &str, make: impl Fn(&G) -> K) {
    let ruleset = Registry::standard().game(spec, None).unwrap().item;
    let (game, mut dice) = (ruleset.game::<G>().unwrap(), Dice::new(1));
    let mut knowledge = make(game);
    let mut state = GameState::new(game.clone());
    for _ in 0..300 {
        if state.outcome().is_some() {
            state = GameState::new(game.clone());
        }
        let (position, [mut legal, mut sufficient]) =
            (state.position(), [(); 2].map(|()| HashSet::new()));
        game.steps(position, |step| _ = legal.insert(step));
        knowledge.facts().sufficient_steps(game, position, |step| _ = sufficient.insert(step));
        let [mut all, mut urgent, mut policy, mut root] = [(); 4].map(|()| Vec::new());
        knowledge.priorities(game, position, |step, _| all.push((step, 1.0)));
        knowledge.urgent_steps(game, position, |step, _| urgent.push((step, 1.0)));
        knowledge.policy(game, position, [None; 2], &mut policy);
        knowledge.root_policy(game, position, [None; 2], &mut root);
        let none = &HashSet::new();
        for (list, needed) in
            [(all, &legal), (urgent, none), (policy, &sufficient), (root, &sufficient)]
        {
            let listed: HashSet<Step> = list.iter().map(|&(step, _)| step).collect();
            let is_sound = listed.len() == list.len() && listed.is_subset(&legal);
            assert!(is_sound && listed.is_superset(needed), "{}", state.position_text());
        }
        state.play(state.random_move(&mut dice));
    }
}

/// Amazons and Pawns override no list, so theirs are made from the rules.
#[test]
fn the_built_in_lists_are_as_sound_as_they_claim() {
    check_lists::<Dots<u64>, _>("dots:size=4", DotsKnowledge::new);
    check_lists::<Hex<u64>, _>("hex:size=4", |_| HexKnowledge::default());
    check_lists::<Ouri, _>("ouri", |_| OuriKnowledge::default());
    check_lists::<Geometric, _>("geometric", |_| GeometricKnowledge::default());
}
