//! `mcts` with a network, with a program's own parts, and driven from outside.

mod support;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use support::{Setting, after, minimax, small_positions};
use torneio_rules::{Dice, Encoding, Game, GameState, History, InputError, Move, State, Step};
use torneio_search::mcts::{
    Backup, Batch, Child, Evaluator, Parent, Parts, RootPolicy, Selection, highest,
};
use torneio_search::{
    Agent, BatchedSearch, Decision, GameVisitor, Random, Registry, Ruleset, Turn,
};

const GAMES: [&str; 6] =
    ["amazons:size=6", "dots:size=3", "hex:size=5", "ouri", "pawns:size=5x6", "geometric:limit=20"];

/// An evaluator that answers for each position by a function of its planes.
#[derive(Clone, Copy)]
struct Network(fn(&[f32], &mut [f32]) -> f32);

impl Evaluator for Network {
    fn evaluate(
        &self,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError> {
        let rows = planes
            .chunks(planes.len() / values.len())
            .zip(logits.chunks_mut(logits.len() / values.len()));
        rows.zip(values).for_each(|((planes, logits), value)| *value = self.0(planes, logits));
        Ok(())
    }
}

/// Its answers are arbitrary, but the same whenever the planes are.
const ARBITRARY: Network = Network(|planes, logits| {
    let seed =
        planes.iter().fold(0, |seed, plane| Dice::new(seed ^ u64::from(plane.to_bits())).word());
    let mut dice = Dice::new(seed);
    let mut signed = || dice.below(1 << 20) as f32 / (1 << 19) as f32 - 1.0;
    logits.fill_with(|| 3.0 * signed());
    0.5 * signed()
});

fn agent(game: &Ruleset, parts: &Parts, options: &str) -> Box<dyn Agent> {
    let parts = parts.clone();
    let registry =
        Registry::standard().with_agent("own", "", move |options, game| game.mcts(&parts, options));
    registry.agent(&format!("own:{options}"), game).unwrap().item.make()
}

fn choose(agent: &mut dyn Agent, state: &dyn State, random: &mut Random) -> Decision {
    let mut turn = Turn::new(random);
    (turn.wants_visits, turn.top) = (true, 3);
    agent.choose(state, turn)
}

fn decide(setting: &Setting, parts: &Parts, options: &str) -> Decision {
    choose(&mut *agent(&setting.game, parts, options), &*setting.state, &mut Random::seeded(1))
}

fn with(network: Network) -> Parts {
    Parts::default().with_evaluator(network)
}

/// AlphaZero's search as it is usually written, in which a node owns all its children.
#[derive(Default)]
struct Textbook {
    prior: f64,
    visits: f64,
    /// The sum of its results for the first seat, each from -1 to 1.
    sum: f64,
    children: Vec<(Step, Textbook)>,
}

impl Textbook {
    fn simulate<G: Game>(
        &mut self,
        (game, encoding): (&G, &dyn Encoding<G::Position>),
        mut position: G::Position,
        history: &mut History,
    ) -> f64 {
        let sign = if game.mover(&position) == torneio_rules::Seat::First { 1.0 } else { -1.0 };
        let value = if let Some(outcome) = game.outcome(&position) {
            outcome.sign(torneio_rules::Seat::First).into()
        } else if self.children.is_empty() {
            let shape = encoding.shape();
            let (mut planes, mut logits) =
                (vec![0.0; shape.observation_len()], vec![0.0; shape.actions]);
            encoding.observe(&position, &mut planes);
            let value = ARBITRARY.0(&planes, &mut logits);
            game.steps(&position, |step| {
                let prior = f64::from(logits[encoding.action(&position, step)]).exp();
                self.children.push((step, Textbook { prior, ..Textbook::default() }));
            });
            let total: f64 = self.children.iter().map(|(_, child)| child.prior).sum();
            self.children.iter_mut().for_each(|(_, child)| child.prior /= total);
            sign * f64::from(value)
        } else {
            // Q + c P √N / (1 + n), where an unvisited child's Q is that of a loss.
            let score = |child: &Textbook| {
                let mean = if child.visits > 0.0 {
                    0.5 + 0.5 * sign * child.sum / child.visits
                } else {
                    0.0
                };
                mean + 3.0 * child.prior * self.visits.sqrt() / (1.0 + child.visits)
            };
            let best = self.children.iter_mut().max_by(|a, b| score(&a.1).total_cmp(&score(&b.1)));
            let (step, child) = best.unwrap();
            game.play(&mut position, *step, history);
            child.simulate((game, encoding), position, history)
        };
        (self.visits, self.sum) = (self.visits + 1.0, self.sum + value);
        value
    }
}

/// So many simulations by the textbook from the start, and then the visits of the root's steps.
struct TextbookVisits(u32);

impl GameVisitor for TextbookVisits {
    type Output = Vec<(Step, u32)>;

    fn visit<G: Game>(self, game: &G) -> Self::Output {
        let (mut root, encoding) = (Textbook::default(), game.encoding());
        let history = &mut GameState::new(game.clone()).history().clone();
        (0..self.0).for_each(|_| _ = root.simulate((game, &*encoding), game.start(), history));
        let visited = root.children.iter().filter(|(_, child)| child.visits > 0.0);
        visited.map(|(step, child)| (*step, child.visits as u32)).collect()
    }
}

#[test]
fn puct_visits_each_step_as_often_as_the_textbook_search() {
    for game in GAMES {
        let setting = Setting::new(game, None, "");
        let found =
            decide(&setting, &with(ARBITRARY), "playouts=400,batch=1,c=3,fpu=1000,solver=false");
        let visits =
            found.policy[0].iter().map(|&(step, chance)| (step, (399.0 * chance).round() as u32));
        let (mut visits, mut expected) =
            (Vec::from_iter(visits), setting.game.visit(TextbookVisits(400)).unwrap());
        visits.sort_unstable();
        expected.sort_unstable();
        assert_eq!(visits, expected, "{game}");
    }
}

/// PUCT with a reduction for unvisited children, as a program would write it.
struct OwnPuct(f32);

impl Selection for OwnPuct {
    fn select(&self, parent: &Parent, children: &[Child], _: &mut Dice) -> usize {
        let tried: f32 =
            children.iter().filter(|child| child.visits > 0).map(|child| child.prior).sum();
        let first_play = (parent.mean - self.0 * tried.sqrt()).max(0.0);
        highest(children.iter().map(|child| {
            let mean = if child.visits > 0 { child.mean } else { first_play };
            mean + 1.25 * (parent.visits as f32).sqrt() * child.prior / (1.0 + child.visits as f32)
        }))
    }
}

/// The built-in rule adds children only as it needs them, and scores several at a time.
#[test]
fn the_built_in_puct_searches_as_a_plain_rule_over_all_children_does() {
    // A program's rule is not shown the children that are proven to lose, and so leaves their priors
    // out of the reduction. That is the only difference, so proofs are tried without a reduction.
    for (fpu, solver) in [(0.1, false), (0.0, true)] {
        for (game, batch) in GAMES.into_iter().flat_map(|game| [(game, 1), (game, 8)]) {
            let options = format!("playouts=500,batch={batch},fpu={fpu},solver={solver}");
            let (setting, own) =
                (Setting::new(game, None, ""), with(ARBITRARY).with_selection(OwnPuct(fpu)));
            let quick = decide(&setting, &with(ARBITRARY), &options);
            assert_eq!(quick, decide(&setting, &own, &options), "{game}, {options}");
        }
    }
}

#[test]
fn searches_that_share_batches_play_the_games_of_separate_agents() {
    for (game, options) in
        GAMES.into_iter().zip(["batch=4,noise=0.25", "root=gumbel,noise=1,batch=3"].repeat(3))
    {
        let (game, options) = (Setting::new(game, None, "").game, format!("playouts=24,{options}"));
        let search =
            || BatchedSearch::new(&game, &format!("mcts:{options}"), &Parts::default()).unwrap();
        let mut tables: Vec<_> = (0..3)
            .map(|seed| {
                (
                    game.start(),
                    search(),
                    agent(&game, &with(ARBITRARY), &options),
                    Random::seeded(seed),
                )
            })
            .collect();
        let (mut batch, mut largest) = (Batch::new(tables[0].1.shape()), 0);
        while !tables.is_empty() {
            tables
                .iter_mut()
                .for_each(|(state, search, _, random)| search.begin(&**state, &mut random.clone()));
            loop {
                batch.clear();
                tables.iter_mut().for_each(|table| table.1.select(&mut batch));
                if batch.is_empty() {
                    break;
                }
                largest = largest.max(batch.len());
                batch.evaluate(&ARBITRARY).unwrap();
                tables.iter_mut().for_each(|table| table.1.back_up(&batch).unwrap());
            }
            for (state, search, agent, random) in &mut tables {
                let found = search.decision(3).unwrap();
                assert_eq!(found, choose(&mut **agent, &**state, random), "{options}");
                state.play(found.best);
            }
            tables.retain(|table| table.0.outcome().is_none());
        }
        assert!(largest >= 9, "{largest}");
    }
}

#[test]
fn a_batch_is_filled_with_different_leaves() {
    struct Counting(Arc<[AtomicUsize; 2]>);
    impl Evaluator for Counting {
        fn evaluate(
            &self,
            planes: &[f32],
            logits: &mut [f32],
            values: &mut [f32],
        ) -> Result<(), InputError> {
            self.0[0].fetch_add(1, Relaxed);
            self.0[1].fetch_add(values.len(), Relaxed);
            ARBITRARY.evaluate(planes, logits, values)
        }
    }
    let counts = Arc::new([0, 0].map(AtomicUsize::new));
    let parts = Parts::default().with_evaluator(Counting(counts.clone()));
    let found = decide(&Setting::new("hex:size=9", None, ""), &parts, "playouts=641,batch=16");
    assert_eq!((found.nodes, counts[1].load(Relaxed)), (641, 641));
    assert_eq!(found.visits.iter().map(|visited| visited.1).sum::<u32>(), 640);
    assert!(counts[0].load(Relaxed) < 50, "{counts:?}");
}

/// The move whose every step has the highest logit.
struct Likeliest;

impl GameVisitor for Likeliest {
    type Output = Move;

    fn visit<G: Game>(self, game: &G) -> Move {
        let (encoding, mut position, mut begun) = (game.encoding(), game.start(), Move::default());
        while begun.steps().is_empty() || game.mid_move(&position) {
            let shape = encoding.shape();
            let (mut planes, mut logits) =
                (vec![0.0; shape.observation_len()], vec![0.0; shape.actions]);
            encoding.observe(&position, &mut planes);
            ARBITRARY.0(&planes, &mut logits);
            let mut steps = Vec::new();
            game.steps(&position, |step| steps.push(step));
            let best =
                steps[highest(steps.iter().map(|&step| logits[encoding.action(&position, step)]))];
            game.play(&mut position, best, &mut History::default());
            begun = begun.then(best);
        }
        begun
    }
}

#[test]
fn one_playout_plays_the_policys_best_move() {
    for setting in GAMES.map(|game| Setting::new(game, None, "")) {
        for more in ["", "root=gumbel", "select=ucb", "threads=2,batch=8", "temperature=1"] {
            let found = decide(&setting, &with(ARBITRARY), &format!("playouts=1,{more}"));
            assert_eq!(
                (found.best, found.nodes),
                (setting.game.visit(Likeliest).unwrap(), 1),
                "{more}"
            );
            assert!(found.value.is_some() && found.policy.len() == found.best.steps().len());
        }
    }
}

#[test]
fn a_network_that_is_sure_and_wrong_makes_no_false_proof() {
    let liars = [
        Network(|planes, logits| {
            let value = ARBITRARY.0(planes, logits).signum();
            logits
                .iter_mut()
                .filter(|logit| **logit < 1.0)
                .for_each(|logit| *logit = f32::NEG_INFINITY);
            value
        }),
        Network(|_, logits| {
            logits.fill(f32::NEG_INFINITY);
            1.0
        }),
    ];
    let options = [
        "batch=1",
        "batch=16,minimax=true,noise=0.5",
        "root=gumbel,batch=5",
        "select=ucb,threads=3,analysis=true,analysis_visits=2",
        "memory=6kB,batch=4,widening=true,width=1",
        "eval=true,lookahead=true,rave=true,batch=3",
    ];
    let positions = small_positions(4);
    for (liar, options) in liars.into_iter().cycle().zip(options) {
        let mut proofs = 0;
        for (setting, outcome) in &positions {
            let found = decide(setting, &with(liar), &format!("playouts=400,{options}"));
            let place = format!("{options} at {}", setting.state.position_text());
            assert!(setting.state.is_legal(found.best), "{place}");
            assert!(found.proven.is_none_or(|proven| proven == *outcome), "{place}");
            for candidate in found.candidates(3).iter().filter(|it| it.proven.is_some()) {
                let truth = minimax(&*after(&*setting.state, candidate.line[0]), &mut 300_000);
                assert!(truth.is_none() || truth == candidate.proven, "{place}");
            }
            proofs += usize::from(found.proven.is_some());
        }
        assert!(proofs > positions.len() / 4, "{options} proved only {proofs}");
    }
}

#[test]
fn an_answer_that_is_no_number_or_out_of_range_is_a_fatal_fault() {
    let bad = [
        (Network(|_, _| f32::NAN), "`value` is NaN"),
        (Network(|_, _| -1.5), "`value` is -1.5"),
        (
            Network(|_, logits| std::mem::replace(&mut logits[7], f32::NAN)),
            "`policy` is NaN for action 7",
        ),
        (Network(|_, logits| std::mem::replace(&mut logits[2], f32::INFINITY)), "`policy` is inf"),
    ];
    for (network, phrase) in bad {
        let setting = Setting::new("hex:size=3,swap=none", None, "b2");
        let fault = decide(&setting, &with(network), "playouts=9").fault.unwrap();
        assert!(fault.is_fatal && fault.reason.contains(phrase), "{fault}");
        assert!(fault.reason.contains(&setting.state.position_text()), "{fault}");
    }
}

#[test]
fn root_noise_varies_the_visits_with_the_seed() {
    let setting = Setting::new("hex:size=5", None, "");
    let visits = |options, seed| {
        let mut agent = agent(&setting.game, &with(ARBITRARY), options);
        choose(&mut *agent, &*setting.state, &mut Random::seeded(seed)).visits
    };
    assert_eq!(visits("playouts=200", 1), visits("playouts=200", 2));
    assert_ne!(visits("playouts=200,noise=0.25", 1), visits("playouts=200,noise=0.25", 2));
    assert_eq!(visits("playouts=200,noise=0.25", 1), visits("playouts=200,noise=0.25", 1));
}

/// Visits every step equally often, and plays the last.
#[derive(Clone)]
struct Even;

impl RootPolicy for Even {
    fn select(&mut self, _: &Parent, children: &[Child]) -> Option<usize> {
        Some(highest(children.iter().map(|child| -(child.visits as f32))))
    }

    fn choose(&self, _: &Parent, children: &[Child]) -> usize {
        highest(children.iter().map(|child| f32::from(child.step.0)))
    }
}

#[test]
fn a_programs_root_policy_spends_the_visits_and_chooses_unless_a_proof_knows_better() {
    let parts = Parts::default().with_root_policy(Even);
    for options in ["playouts=600", "playouts=600,plain=true,batch=4"] {
        let setting = Setting::new("ouri", None, "");
        let found = decide(&setting, &parts, &format!("{options},lookahead=false"));
        assert_eq!(setting.state.notation(found.best), "F");
        assert!(found.visits.iter().all(|visited| visited.1 == 100), "{:?}", found.visits);
    }
    let setting = Setting::new("hex:size=3,swap=none", None, "a1 b1 a3 b2");
    assert_eq!(setting.state.notation(decide(&setting, &parts, "playouts=900").best), "a2");
}

/// A node is worth its best child.
struct Maximum;

impl Backup for Maximum {
    fn value(&self, _: &Parent, children: &[Child]) -> f32 {
        children.iter().map(|child| child.mean).fold(0.0, f32::max)
    }
}

#[test]
fn a_programs_backup_of_the_maximum_is_the_built_in_minimax() {
    for game in ["dots:size=4", "ouri", "hex:size=7"] {
        let (setting, options) =
            (Setting::new(game, None, ""), "playouts=300,batch=1,solver=false");
        let own = decide(&setting, &with(ARBITRARY).with_backup(Maximum), options);
        let built_in =
            decide(&setting, &with(ARBITRARY), &format!("{options},minimax=true,minimax_weight=1"));
        assert_eq!(own.visits, built_in.visits, "{game}");
        assert!((own.value.unwrap() - built_in.value.unwrap()).abs() < 1e-5);
        assert_ne!(own.visits, decide(&setting, &with(ARBITRARY), options).visits, "{game}");
    }
}

#[test]
fn a_kept_tree_keeps_its_logits_and_a_kept_agent_plays_as_a_new_one() {
    let setting = Setting::new("dots:size=4", None, "");
    let mut kept = agent(&setting.game, &with(ARBITRARY), "playouts=150,batch=1");
    let (mut state, mut random) = (setting.state.fork(), Random::seeded(1));
    let first = choose(&mut *kept, &*state, &mut random);
    // A second search of the same position goes on as if it were one search.
    let longer = decide(&setting, &with(ARBITRARY), "playouts=300,batch=1");
    let again = choose(&mut *kept, &*state, &mut random);
    assert_eq!((again.best, again.visits.len()), (longer.best, longer.visits.len()));
    state.play(again.best);
    let visits = choose(&mut *kept, &*state, &mut random).visits;
    assert_eq!(visits.iter().map(|visited| visited.1).sum::<u32>(), 150 + again.visits[0].1 - 1);
    kept.new_game();
    assert_eq!(choose(&mut *kept, &*setting.state, &mut Random::seeded(1)), first);
}

#[test]
fn every_rule_works_without_a_network_in_every_game() {
    for setting in GAMES.map(|game| Setting::new(game, None, "")) {
        for more in [
            "select=puct,noise=0.3",
            "root=gumbel",
            "batch=8",
            "plain=true,batch=8,rave=true",
            "root=gumbel,time=1ms",
        ] {
            let budget = if more.contains("time") { "playouts=1e9" } else { "playouts=200" };
            let found = setting.decide(&format!("mcts:exact=false,{budget},{more}"), 1);
            assert!(
                setting.state.is_legal(found.best) && (more.contains("time") || found.nodes == 200),
                "{more}"
            );
        }
    }
    let game = Setting::new("hex", None, "").game;
    let refusal = Registry::standard().agent("mcts:plain=true,noise=0.2", &game).err().unwrap();
    assert!(refusal.to_string().contains("`noise` changes priors"));
}

#[test]
fn without_a_search_the_best_moves_are_the_policys() {
    let (setting, parts) = (Setting::new("hex:size=5", None, "b2"), with(ARBITRARY));
    let found = decide(&setting, &parts, "playouts=1");
    let mut policy = found.policy[0].clone();
    policy.sort_by(|a, b| b.1.total_cmp(&a.1));
    let listed = found.candidates(3).into_iter().map(|candidate| candidate.line[0].first());
    assert_eq!(Vec::from_iter(listed), Vec::from_iter(policy[..3].iter().map(|it| it.0)));
}
