//! Our agents as engines for other programs, over GTP or UGI.
//!
//! ```
//! use std::sync::{Arc, mpsc};
//!
//! use torneio_arena::serving::{Protocol, Server};
//! use torneio_arena::{Arena, Control};
//!
//! let (arena, control) = (Arena::new(torneio_search::Registry::standard()), Control::silent());
//! let (sender, replies) = mpsc::channel();
//! let reply = Arc::new(move |text: &str| sender.send(text.to_owned()).map_err(std::io::Error::other));
//!
//! let server = Server::new(&arena, "hex:size=3,swap=none", "alphabeta:depth=9", 1, &control)?;
//! server.serve(Protocol::Gtp, &b"play b b2\n7 final_score\n"[..], reply)?;
//! assert_eq!(Vec::from_iter(replies), ["= \n", "?7 cannot score\n"]);
//! # Ok::<(), torneio_arena::Error>(())
//! ```

mod gtp;
mod served;
mod ugi;

use std::io::{self, BufRead};
use std::sync::Arc;
use std::time::Duration;

use torneio_rules::InputError;
use torneio_search::{Loaded, Ruleset};

use self::served::Served;
use crate::{Arena, Control, Result};

/// The longest time that a search accepts.
const FOR_EVER: Duration = Duration::from_secs(7 * 24 * 3600);

/// Sends the controller a reply, to which it must add a newline.
pub type Reply = Arc<dyn Fn(&str) -> io::Result<()> + Send + Sync>;

/// What an engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// The Go Text Protocol as HexGui speaks it, for Hex.
    Gtp,
    /// The Universal Game Interface, for every game.
    Ugi,
}

/// An agent that is ready to answer a controller.
pub struct Server<'a> {
    served: Served<'a>,
    game: Loaded<Ruleset>,
    control: &'a Control,
}

impl<'a> Server<'a> {
    /// Checks that the agent can play the game. It will draw its random numbers from `seed`.
    pub fn new(
        arena: &'a Arena,
        game: &str,
        agent: &str,
        seed: u64,
        control: &'a Control,
    ) -> Result<Server<'a>, InputError> {
        let game = arena.registry().game(game, None)?;
        control.warn(&game.spec.warnings);
        let resolved = arena.agent(agent, &game.item, control)?.spec;
        let served = Served::new(arena.registry(), agent.parse()?, resolved, seed);
        Ok(Server { served, game, control })
    }

    /// Answers `commands` until `quit` or their end. The controller's limits, if it gives any,
    /// replace the agent's budgets.
    pub fn serve(
        self,
        protocol: Protocol,
        commands: impl BufRead + Send + 'static,
        reply: Reply,
    ) -> Result<()> {
        match protocol {
            Protocol::Gtp => gtp::serve(self.served, self.game, commands, reply, self.control),
            Protocol::Ugi => ugi::serve(self.served, self.game, commands, reply),
        }
    }
}

fn refuse<T>(message: impl Into<String>) -> Result<T, InputError> {
    Err(InputError::new(message))
}
