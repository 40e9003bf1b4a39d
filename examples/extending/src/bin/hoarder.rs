//! An evaluation of your own for a built-in game, with the whole `torneio` command line.
//!
//! Here `alphabeta:hoard=N` values the seeds on its own side in Ouri, besides those captured.

use torneio::rules::ouri::{Ouri, Position, total};
use torneio::rules::spec::Options;
use torneio::rules::{Game, InputError};
use torneio::search::{Knowledge, Purpose, Registry, Ruleset};

#[derive(Clone, Default)]
struct Hoarding {
    hoard: u32,
}

impl Knowledge<Ouri> for Hoarding {
    fn read_options(
        &mut self,
        _: &Ouri,
        options: &mut Options,
        _: Purpose,
    ) -> Result<(), InputError> {
        let help = "The worth of a seed on one's own side, where a captured one is 100";
        self.hoard = options.number("hoard", 0, 0..=100, help)?;
        Ok(())
    }

    fn evaluate(&mut self, game: &Ouri, position: &Position) -> i32 {
        let (me, houses) = (game.mover(position), position.houses());
        let worth = |seat, row| (100 * position.store(seat) + self.hoard * total(row)) as i32;
        worth(me, houses.own) - worth(me.other(), houses.other)
    }
}

fn main() -> std::process::ExitCode {
    let about = "Ouri, with an evaluation that hoards seeds";
    // Registering a built-in game's name replaces it, and its searches then use this knowledge.
    torneio::main(Registry::standard().with_game("ouri", about, |options| {
        Ok(Ruleset::with_knowledge(Ouri::from_options(options)?, Hoarding::default()))
    }))
}
