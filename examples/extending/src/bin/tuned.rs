//! A selection rule of your own. `tuned` is `mcts` with UCB1-Tuned (Auer and others, 2002), which
//! explores a move less when its results vary less. It plays every game.

use torneio::rules::Dice;
use torneio::search::Registry;
use torneio::search::mcts::{Child, Parent, Parts, Selection, highest};

struct Ucb1Tuned;

impl Selection for Ucb1Tuned {
    fn select(&self, parent: &Parent, children: &[Child], _: &mut Dice) -> usize {
        let log = (parent.visits as f32).ln();
        highest(children.iter().map(|child| {
            if child.visits == 0 {
                return f32::INFINITY;
            }
            let spread = log / child.visits as f32;
            // Results are mostly wins and losses, so their mean gives their variance.
            let variance = child.mean * (1.0 - child.mean) + (2.0 * spread).sqrt();
            child.mean + (spread * variance.min(0.25)).sqrt()
        }))
    }
}

fn main() -> std::process::ExitCode {
    torneio::main(Registry::standard().with_agent("tuned", "UCB1-Tuned", |options, game| {
        // With every other technique off, the rule is all that differs from `uct`.
        options.set_defaults("plain=true");
        game.mcts(&Parts::default().with_selection(Ucb1Tuned), options)
    }))
}
