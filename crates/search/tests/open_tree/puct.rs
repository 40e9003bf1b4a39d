//! The built-in PUCT against plain versions of it.

use torneio_rules::{Dice, Encoding, Game, GameState, History, Step};
use torneio_search::GameVisitor;
use torneio_search::mcts::{Child, Parent, Selection, highest};

use crate::support::Setting;
use crate::{ARBITRARY, GAMES, decide, with};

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
