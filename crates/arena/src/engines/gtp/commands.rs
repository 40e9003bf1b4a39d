//! GTP's commands and replies.

use crate::engines::{Exchange, crash};
use torneio_rules::excerpt;
use torneio_search::Fault;

const MOST_LISTED: usize = 10_000;

/// An engine's answer, or its reason for refusing.
type Reply = Result<String, String>;

/// Sends an engine commands, and knows which it has.
#[derive(Default)]
pub(super) struct Commands {
    listed: Vec<String>,
    /// The engine's move, until the next command has been answered.
    last_move: Option<String>,
}

impl Commands {
    /// Asks the engine which commands it has.
    pub fn list(&mut self, exchange: &mut Exchange) -> Result<(), Fault> {
        let listed = self.ask(exchange, "list_commands")?.unwrap_or_default();
        self.listed = listed.split_whitespace().take(MOST_LISTED).map(String::from).collect();
        Ok(())
    }

    pub fn knows(&self, command: &str) -> bool {
        self.listed.iter().any(|listed| listed == command)
    }

    /// The command that holds the budgets of MoHex or Wolve, the players of the Benzene project.
    pub fn benzene_parameters(&self) -> Option<&'static str> {
        ["param_mohex", "param_wolve"].into_iter().find(|command| self.knows(command))
    }

    /// Sends a command that the engine may refuse.
    pub fn ask(&mut self, exchange: &mut Exchange, command: &str) -> Result<Reply, Fault> {
        exchange.send(command)?;
        // A move that the engine printed twice is not its reply to the next command.
        let repeated = self.last_move.take().map(Ok);
        loop {
            let reply = receive(exchange)?;
            if repeated.as_ref() != Some(&reply) {
                return Ok(reply);
            }
        }
    }

    /// Sends a command that must succeed.
    pub fn order(&mut self, exchange: &mut Exchange, command: &str) -> Result<(), Fault> {
        self.ask(exchange, command)?.map(drop).map_err(|why| refusal(command, &why))
    }

    /// Asks for a move, and gives it in lower case.
    pub fn generate(&mut self, exchange: &mut Exchange, colour: &str) -> Result<String, Fault> {
        let command = format!("genmove {colour}");
        exchange.send(&command)?;
        let word = receive(exchange)?.map_err(|why| refusal(&command, &why))?;
        self.last_move = Some(word.clone()).filter(|word| !word.is_empty());
        Ok(word.to_lowercase())
    }
}

fn refusal(command: &str, why: &str) -> Fault {
    crash(format!("it refused `{command}`: {}", excerpt(why)))
}

/// Reads one reply. Lines before it, such as a banner, are passed over.
fn receive(exchange: &mut Exchange) -> Result<Reply, Fault> {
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
