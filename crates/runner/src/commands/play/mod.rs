//! `torneio play`.

mod advice;
mod dialogue;
mod saving;
mod sitting;
mod view;

use std::io;
use std::time::SystemTime;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::position::{Position, PositionArgs};
use crate::console::output;
use crate::rules::{Outcome, Seat};
use crate::search::Random;
use crate::{drawing, memory};
use dialogue::Dialogue;
use sitting::{PERSON, Sitting};

const EXAMPLES: &str = "\
Examples:
  torneio play hex:size=7
  torneio play ouri --seat second --agent alphabeta:depth=4
  torneio play --record saved.txt";

/// Play against an agent in the terminal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Your opponent, which also gives hints [default: a strong one, at a second a move]
    #[arg(long, value_name = "SPEC")]
    agent: Option<String>,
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
        let registry = &context.registry;
        let (Position { game, state }, record) = self.position.load_with_record(registry)?;
        let saved_seat = record
            .players
            .as_ref()
            .and_then(|names| Seat::BOTH.into_iter().find(|&seat| names[seat] == PERSON));
        let chosen = self.seat.map(|name| Seat::BOTH[name as usize]);
        let seat = chosen.or(saved_seat).or(state.to_move()).unwrap_or(Seat::First);
        // A record never chooses the agent, whose spec can name a program to run.
        let name = self.agent.unwrap_or_else(|| "best:time=1s".to_owned());
        let recipe = registry.agent(&name, &game.item)?;
        output::warn(&recipe.spec.warnings);
        memory::check_agent(&recipe, &game.item)?;
        let now = || SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
        let random = Random::seeded(self.seed.unwrap_or_else(now));

        let saver = saving::Saver::new(context.guard(self.position.inputs()), &record);
        let mut sitting = Sitting::new(record, state, seat, name, &recipe.item, random);
        let coloured = drawing::wants_colour() && !context.json;
        Dialogue { sitting: &mut sitting, saver, coloured, aside: context.json }
            .run(io::stdin().lock())?;
        if !context.json {
            return Ok(());
        }
        let record = sitting.record();
        output::print(serde_json::to_string(&Summary {
            game: record.game,
            position: sitting.state.position_text(),
            moves: record.moves,
            seat: seat.name(),
            winner: record.result.map(Outcome::name),
            ending: record.ending,
        })?)
    }
}
