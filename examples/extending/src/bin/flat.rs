//! An agent of your own, for every game, with the whole `torneio` command line.
//!
//! `flat` is Monte Carlo without a tree: it tries each move in random games, and plays the best.

use torneio::rules::{Move, State};
use torneio::search::{Agent, Decision, Recipe, Registry, Turn};

struct Flat {
    tries: u32,
}

impl Agent for Flat {
    fn choose(&mut self, state: &dyn State, turn: Turn) -> Decision {
        let me = state.to_move().expect("an agent is asked only while the game goes on");
        // Drawing on the turn's stream alone keeps a tournament repeatable.
        let mut dice = turn.random.dice();
        let mut try_out = |first: Move| {
            let mut game = state.fork();
            game.play(first);
            loop {
                match game.outcome() {
                    Some(outcome) => return outcome.sign(me),
                    None => game.play(game.random_move(&mut dice)),
                }
            }
        };
        let total = |&first: &Move| (0..self.tries).map(|_| try_out(first)).sum::<i32>();
        let best = state.legal_moves().into_iter().max_by_key(total);
        Decision::new(best.expect("an unfinished game has a move"))
    }
}

fn main() -> std::process::ExitCode {
    let about = "Tries each move in random games";
    torneio::main(Registry::standard().with_agent("flat", about, |options, _game| {
        let tries = options.number("tries", 20, 1..=1_000_000, "Random games for each move")?;
        Ok(Recipe::new(move || Flat { tries }))
    }))
}
