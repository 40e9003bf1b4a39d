//! GTP 2 for Hex, as HexGui speaks it.

use std::time::Duration;

use super::settings::Settings;
use super::{Dialogue, Exchange, crash, read_move};
use torneio_rules::{Move, State, excerpt};
use torneio_search::{Clock, Decision, Fault, FaultKind, Turn};

#[derive(Default)]
pub(super) struct Gtp {
    commands: Vec<String>,
    /// What the engine's board holds: a position, and the moves since.
    origin: String,
    moves: Vec<Move>,
}

impl Gtp {
    fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    /// MoHex has no `time_settings`, and its own commands for budgets.
    fn is_mohex(&self) -> bool {
        self.knows("param_mohex")
    }

    fn set_budget(&self, exchange: &mut Exchange) -> Result<(), Fault> {
        let budget = exchange.settings.budget;
        let unfit = |name| crash(format!("it has no command for `{name}`; use `options` instead"));
        if let Some(playouts) = budget.nodes {
            if !self.is_mohex() {
                return Err(unfit("playouts"));
            }
            order(exchange, &format!("param_mohex max_games {playouts}"))?;
        }
        let command = match (budget.time, budget.clock) {
            (Some(time), _) if self.is_mohex() => format!("param_mohex max_time {}", seconds(time)),
            // The referee keeps the clock and watches `time` whether or not the engine can be told.
            _ if !self.knows("time_settings") => return Ok(()),
            (_, Some(clock)) => format!("time_settings {} 0 0", clock.remaining.as_secs().max(1)),
            (Some(time), None) => format!("time_settings 0 {} 1", seconds(time)),
            (None, None) => return Ok(()),
        };
        order(exchange, &command).map(drop)
    }

    fn tell_clock(&self, exchange: &mut Exchange, colour: &str, clock: Clock) -> Result<(), Fault> {
        if self.is_mohex() {
            let time =
                clock.allowance().min(exchange.settings.budget.time.unwrap_or(Duration::MAX));
            order(exchange, &format!("param_mohex max_time {}", seconds(time)))?;
        } else if self.knows("time_left") {
            // It is advice, so a refusal costs nothing.
            let _ = ask(exchange, &format!("time_left {colour} {} 0", clock.remaining.as_secs()))?;
        }
        Ok(())
    }

    /// Empties the engine's board, and puts the stones of a position on it.
    fn set_board(&mut self, exchange: &mut Exchange, origin: &str) -> Result<(), Fault> {
        let size = exchange.settings.size().ok_or_else(|| crash("the game has no size"))?;
        order(exchange, &format!("boardsize {} {}", size.width, size.height))?;
        order(exchange, "clear_board")?;
        if self.knows("param_game") {
            let swaps =
                exchange.settings.game.get("swap") != Some("none") && origin.ends_with("first");
            let _ = ask(exchange, &format!("param_game allow_swap {}", u8::from(swaps)))?;
        }
        let mut stones = Vec::new();
        let rows = origin.split(' ').next().unwrap_or_default();
        let read = size.read_board(rows, "BW", |cell, letter| {
            let mut command = format!("play {} ", letter.to_ascii_lowercase());
            cell.write(&mut command);
            stones.push(command);
        });
        read.map_err(|error| crash(error.to_string()))?;
        stones.iter().try_for_each(|command| order(exchange, command).map(drop))?;
        (self.origin, self.moves) = (origin.to_owned(), Vec::new());
        Ok(())
    }

    /// Sends the moves that the engine has not seen.
    fn catch_up(&mut self, exchange: &mut Exchange, state: &dyn State) -> Result<(), Fault> {
        let mut replay = state.rewound();
        let origin = replay.position_text();
        if origin != self.origin || !state.moves().starts_with(&self.moves) {
            self.set_board(exchange, &origin)?;
        }
        for (index, &played) in state.moves().iter().enumerate() {
            if index >= self.moves.len() {
                let text = replay.notation(played);
                let word = if text == "swap" { swap_word(exchange.settings) } else { &text };
                order(exchange, &format!("play {} {word}", colour(&*replay)))?;
                self.moves.push(played);
            }
            replay.play(played);
        }
        Ok(())
    }
}

impl Dialogue for Gtp {
    fn greet(&mut self, exchange: &mut Exchange) -> Result<(), Fault> {
        let listed = ask(exchange, "list_commands")?.unwrap_or_default();
        self.commands = listed.split_whitespace().take(10_000).map(String::from).collect();
        Ok(())
    }

    fn new_game(&mut self, exchange: &mut Exchange, seed: u32) -> Result<(), Fault> {
        let settings = exchange.settings;
        self.set_board(exchange, &settings.start)?;
        if self.knows("set_random_seed") {
            order(exchange, &format!("set_random_seed {seed}"))?;
        }
        self.set_budget(exchange)?;
        settings.launch.options.iter().try_for_each(|command| order(exchange, command).map(drop))
    }

    fn choose(
        &mut self,
        exchange: &mut Exchange,
        state: &dyn State,
        turn: &Turn,
    ) -> Result<Decision, Fault> {
        self.catch_up(exchange, state)?;
        let colour = colour(state);
        turn.clock.map_or(Ok(()), |clock| self.tell_clock(exchange, colour, clock))?;
        let reply = order(exchange, &format!("genmove {colour}"))?.to_lowercase();
        let decision = match reply.as_str() {
            word if word == swap_word(exchange.settings) => read_move(state, "swap"),
            "swap-pieces" if exchange.settings.game.get("swap") == Some("sides") => {
                Err(Fault::new(
                    FaultKind::Illegal,
                    "it played `swap-pieces` where sides are swapped; MoHex needs swap=mohex",
                ))
            }
            word => read_move(state, word),
        }?;
        self.moves.push(decision.best);
        Ok(decision)
    }
}

fn swap_word(settings: &Settings) -> &'static str {
    let pieces = settings.mohex_swap || settings.game.get("swap") == Some("pieces");
    if pieces { "swap-pieces" } else { "swap-sides" }
}

/// The colour to move, which after a swap of sides is not the seat's first one.
fn colour(state: &dyn State) -> &'static str {
    if state.position_text().split(' ').nth(1) == Some("w") { "w" } else { "b" }
}

fn seconds(time: Duration) -> f64 {
    time.as_millis().max(1) as f64 / 1000.0
}

/// Sends a command that must succeed.
fn order(exchange: &mut Exchange, command: &str) -> Result<String, Fault> {
    let refused = |why: String| crash(format!("it refused `{command}`: {}", excerpt(&why)));
    ask(exchange, command)?.map_err(refused)
}

/// Sends a command, and returns the engine's answer or its refusal. Lines before the reply, such
/// as a banner, are passed over.
fn ask(exchange: &mut Exchange, command: &str) -> Result<Result<String, String>, Fault> {
    exchange.send(command)?;
    let mut reply = exchange.receive()?;
    while !reply.starts_with(['=', '?']) {
        reply = exchange.receive()?;
    }
    loop {
        match exchange.receive()?.as_str() {
            "" => break,
            more => reply.extend([" ", more]),
        }
    }
    let text = reply[1..].trim().to_owned();
    Ok(if reply.starts_with('=') { Ok(text) } else { Err(text) })
}
