//! UGI, and Aalina's UCI, which differs in a few words and writes moves without spaces.

mod info;
mod request;

use std::time::{Duration, Instant};

use self::info::Info;
use super::settings::{Protocol, Settings};
use super::{Dialogue, Exchange, crash, read_move, unplayable};
use torneio_rules::{InputError, Seat, State, excerpt};
use torneio_search::{Decision, Fault, FaultKind, Turn};

/// How long the true reply is waited for, beyond a move's time, after what seems a late copy of the
/// last one.
const AFTER_COPY: Duration = Duration::from_secs(1);

/// An engine is trusted to send no copies once it has sent none in so many searches.
const PROBATION: u32 = 3;

#[derive(Default)]
pub(super) struct Ugi {
    /// The names of the engine's options.
    announced: Vec<String>,
    /// The game that the options were last set for.
    game: Option<String>,
    /// The seat that Aalina has been told is its own in this game.
    seat: Option<Seat>,
    /// The word in its last `bestmove`.
    last_move: String,
    /// Whether it has ever sent a `bestmove` that nobody asked for.
    repeats: bool,
    /// The searches that it has finished.
    searches: u32,
    /// The longest that one of its searches has taken.
    longest_search: Duration,
}

impl Ugi {
    /// What the user must know if the engine may be playing by other rules than ours.
    pub fn caveat(settings: &Settings) -> Option<&'static str> {
        (is_uci(settings) && settings.game.get("rules") != Some("abapa"))
            .then_some("`uci` cannot tell an engine the rules; Aalina needs ouri:rules=abapa")
    }

    /// The engine's own spelling of an option.
    fn option(&self, name: &str) -> Option<&str> {
        self.announced.iter().map(String::as_str).find(|known| known.eq_ignore_ascii_case(name))
    }

    /// Likewise for an option that is ours to set, because the user has not set it.
    fn free_option(&self, settings: &Settings, name: &str) -> Option<&str> {
        let is_fixed = own_options(settings).any(|(fixed, _)| fixed.eq_ignore_ascii_case(name));
        self.option(name).filter(|_| !is_fixed)
    }

    /// Aalina counts a draw as bad for `EngineTurn`, and so as good for the other side.
    fn tell_seat(&mut self, exchange: &mut Exchange, seat: Option<Seat>) -> Result<(), Fault> {
        let is_news = std::mem::replace(&mut self.seat, seat) != seat;
        match self.free_option(exchange.settings, "EngineTurn").zip(seat).filter(|_| is_news) {
            Some((name, seat)) => {
                exchange.send(&format!("setoption name {name} value {}", ["south", "north"][seat]))
            }
            None => Ok(()),
        }
    }

    /// Reads a search's lines, up to the `bestmove` that ends it.
    ///
    /// A copy of the last move may come from another thread of the engine, at any time. So that move
    /// counts only once no other can be expected: after the engine has answered `isready`, and, if the
    /// move is illegal or the engine is new or has repeated itself, after a search's time as well.
    fn receive_move(
        &mut self,
        exchange: &mut Exchange,
        state: &dyn State,
        turn: &Turn,
        has_had_copy: bool,
    ) -> Result<Decision, Fault> {
        let (mut info, began) = (Info::new(is_uci(exchange.settings)), Instant::now());
        let mut word = loop {
            if let Some(word) = read_line(&exchange.receive()?, exchange, &mut info) {
                break word;
            }
        };
        if word == self.last_move {
            let time = exchange.budget.time_for_move(turn.clock).unwrap_or_default();
            let may_be_copy = (self.repeats || self.searches < PROBATION) && !has_had_copy;
            let patience = match read_move(state, &word) {
                Err(fault) if fault.kind == FaultKind::Illegal => time + AFTER_COPY,
                Ok(_) if may_be_copy && time.is_zero() => 2 * self.longest_search,
                Ok(_) if may_be_copy => time + time / 4,
                _ => Duration::ZERO,
            };
            if let Some(later) = later_move(exchange, &mut info, began + patience) {
                word = later;
                self.note_copy(exchange);
                self.longest_search = self.longest_search.max(began.elapsed());
            }
        } else {
            self.longest_search = self.longest_search.max(began.elapsed());
        }
        self.last_move.clone_from(&word);
        self.searches = self.searches.saturating_add(1);
        read_move(state, &word).map(|decision| info.complete(decision, state, &word))
    }

    fn note_copy(&mut self, exchange: &mut Exchange) {
        self.repeats = true;
        exchange.warn("sends `bestmove` when nobody has asked, which is passed over".to_owned());
    }

    /// Passes over all up to `readyok`, and says whether that held a `bestmove`.
    fn await_ready(&mut self, exchange: &mut Exchange) -> Result<bool, Fault> {
        let mut has_copy = false;
        loop {
            match exchange.receive()?.as_str() {
                "readyok" => return Ok(has_copy),
                line if line.starts_with("bestmove") => has_copy = true,
                _ => continue,
            }
            self.note_copy(exchange);
        }
    }

    fn set_options(&self, exchange: &mut Exchange, game: &str) -> Result<(), Fault> {
        let mut commands = Vec::new();
        if let Some(name) = self.option("Game").filter(|_| !is_uci(exchange.settings)) {
            commands.push(format!("setoption name {name} value {game}"));
        }
        for (name, value) in own_options(exchange.settings) {
            let known = self.announced.iter().map(String::as_str);
            let unknown = || crash(InputError::unknown("engine option", name, known).to_string());
            let name = self.option(name).ok_or_else(unknown)?;
            commands.push(match value {
                "" => format!("setoption name {name}"),
                value => format!("setoption name {name} value {value}"),
            });
        }
        if commands.is_empty() { Ok(()) } else { exchange.send(&commands.join("\n")) }
    }
}

impl Dialogue for Ugi {
    fn greet(&mut self, exchange: &mut Exchange) -> Result<(), Fault> {
        let [hello, done] =
            if is_uci(exchange.settings) { ["uci", "uciok"] } else { ["ugi", "ugiok"] };
        exchange.send(hello)?;
        loop {
            let reply = exchange.receive()?;
            let words: Vec<_> = reply.split_whitespace().take_while(|&w| w != "type").collect();
            match words[..] {
                [word] if word == done => return Ok(()),
                ["option", "name", ref name @ ..] => self.announced.push(name.join(" ")),
                _ => {}
            }
        }
    }

    fn new_game(
        &mut self,
        exchange: &mut Exchange,
        origin: &dyn State,
        seed: u32,
    ) -> Result<(), Fault> {
        if is_uci(exchange.settings) {
            synchronise(exchange)?;
        }
        let game = exchange.settings.game.to_string();
        if self.game.as_ref() != Some(&game) {
            self.set_options(exchange, &game)?;
            self.game = Some(game);
        }
        if let Some(name) = self.free_option(exchange.settings, "Seed") {
            exchange.send(&format!("setoption name {name} value {seed}"))?;
        }
        exchange.send(if is_uci(exchange.settings) { "ucinewgame" } else { "uginewgame" })?;
        self.seat = None;
        synchronise(exchange)?;
        if origin.position_text() == exchange.settings.start {
            return Ok(());
        }
        try_position(exchange, origin).map_err(|fault| unplayable(origin, fault))
    }

    fn choose(
        &mut self,
        exchange: &mut Exchange,
        state: &dyn State,
        turn: &Turn,
    ) -> Result<Decision, Fault> {
        // Aalina refuses a position for a moment after it has sent its move.
        let mut has_had_copy = false;
        if is_uci(exchange.settings) {
            exchange.send("isready")?;
            has_had_copy = self.await_ready(exchange)?;
            self.tell_seat(exchange, state.to_move())?;
        }
        let position = request::position(exchange.settings, state);
        let go = request::go(exchange.settings, exchange.budget, state, turn);
        // Whatever comes before `readyok`, such as a second `bestmove`, is no reply to this `go`.
        exchange.send(&format!("{position}\nisready\n{go}"))?;
        has_had_copy |= self.await_ready(exchange)?;
        self.receive_move(exchange, state, turn, has_had_copy)
    }
}

/// Takes note of a line of a search, and gives its move if it is a `bestmove`.
fn read_line(line: &str, exchange: &mut Exchange, info: &mut Info) -> Option<String> {
    if let Some(warning) = line.strip_prefix("info string warning:") {
        let warning: String = warning.trim().chars().take(200).collect();
        exchange.warn(format!("says: {warning}"));
    }
    let words: Vec<_> = line.split_whitespace().take_while(|&word| word != "string").collect();
    match words[..] {
        ["bestmove", ref rest @ ..] => {
            return Some(rest.first().copied().unwrap_or_default().to_owned());
        }
        ["info", ref rest @ ..] => info.read(rest),
        _ => {}
    }
    None
}

/// The last `bestmove` before the engine is ready, or else one that comes by `moment`. A failure
/// here takes nothing from the move that the engine has given, and shows at its next turn.
fn later_move(exchange: &mut Exchange, info: &mut Info, moment: Instant) -> Option<String> {
    exchange.send("isready").ok()?;
    let mut later = None;
    while let Some(line) = exchange.receive().ok().filter(|line| line != "readyok") {
        later = read_line(&line, exchange, info).or(later);
    }
    while later.is_none() {
        later = read_line(&exchange.receive_by(Some(moment)).ok()??, exchange, info);
    }
    later
}

fn is_uci(settings: &Settings) -> bool {
    settings.launch.protocol == Protocol::Uci
}

fn own_options(settings: &Settings) -> impl Iterator<Item = (&str, &str)> {
    let pairs = settings.launch.options.iter().filter_map(|option| option.split_once('='));
    pairs.map(|(name, value)| (name.trim(), value.trim()))
}

fn synchronise(exchange: &mut Exchange) -> Result<(), Fault> {
    exchange.send("isready")?;
    while exchange.receive()? != "readyok" {}
    Ok(())
}

/// Shows the engine a set-up position before the game, so that one which cannot take it loses none.
fn try_position(exchange: &mut Exchange, origin: &dyn State) -> Result<(), Fault> {
    exchange.send(&format!("{}\nisready", request::position(exchange.settings, origin)))?;
    loop {
        let reply = exchange.receive()?;
        let said = reply.strip_prefix("info string").unwrap_or(&reply).trim_start();
        if reply == "readyok" {
            return Ok(());
        } else if said.to_lowercase().starts_with("error") {
            return Err(crash(format!("it said `{}`", excerpt(said))));
        }
    }
}
