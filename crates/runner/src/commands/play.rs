//! `torneio play`.

use std::io;
use std::time::SystemTime;

use anyhow::Result;
use serde::Serialize;

use crate::arguments::PositionArgs;
use crate::console::dialogue::Dialogue;
use crate::console::output;
use crate::console::saving::Saver;
use crate::context::Context;
use torneio_board::{HumanGame, Position, Session};

use torneio_rules::{Outcome, Seat};

const EXAMPLES: &str = "\
Examples:
  torneio play hex:size=7
  torneio play ouri --seat second --agent alphabeta:depth=4
  torneio play --record saved.txt";

/// Play against an agent in the terminal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Your opponent
    #[arg(long, value_name = "SPEC", default_value = "best:time=1s")]
    agent: String,
    /// The agent that gives hints
    #[arg(long, value_name = "SPEC", default_value = torneio_ui::HINTS)]
    hints: String,
    /// Your seat [default: the one you had in a saved game, else the one to move]
    #[arg(long, ignore_case = true)]
    seat: Option<SeatName>,
    /// The seed of the agent's random numbers [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SeatName {
    First,
    Second,
}

#[derive(Serialize)]
struct Summary {
    game: String,
    position: String,
    moves: Vec<String>,
    seat: &'static str,
    winner: Option<&'static str>,
    ending: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let position = self.position.load(context)?;
        let is_saved = |&seat: &Seat| {
            position.record.players.as_ref().is_some_and(|names| names[seat] == HumanGame::PERSON)
        };
        let chosen = self.seat.map(|name| Seat::BOTH[name as usize]);
        let seat = chosen.or(Seat::BOTH.into_iter().find(is_saved)).or(position.state.to_move());
        let seat = seat.unwrap_or(Seat::First);
        // A record never chooses the agent, whose spec can name a program to run.
        let recipe = context.arena.agent(&self.agent, &position.game.item, &context.control)?;
        let now = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);

        let saver = Saver::new(context.guard(self.position.inputs()), &position.record);
        let seed = self.seed.unwrap_or_else(now);
        let (same, here) = (position.game.clone(), position.state.fork());
        // An agent takes its memory only when it searches, and most games ask for no hint.
        let hints = context.arena.registry().agent(&self.hints, &same.item)?;
        let adviser = Session::new(Position::after(same, here, "")?, &hints, seed);
        let session = Session::new(position, &recipe, seed);
        let mut game = HumanGame::new(session, seat, &self.agent);
        let coloured = output::wants_colour() && !context.json;
        Dialogue { game: &mut game, adviser, saver, coloured, aside: context.json }
            .run(io::stdin().lock())?;
        if !context.json {
            return Ok(());
        }
        let record = game.record();
        Ok(output::print(serde_json::to_string(&Summary {
            game: record.game,
            position: game.state().position_text(),
            moves: record.moves,
            seat: seat.name(),
            winner: record.result.map(Outcome::name),
            ending: record.ending,
        })?)?)
    }
}
