//! UGI, and Aalina's UCI, which differs in a few words and writes moves without spaces.

use super::settings::{Protocol, Settings};
use super::{Dialogue, Exchange, crash, read_move};
use torneio_rules::{InputError, Seat, State};
use torneio_search::{Decision, Fault, Turn};

#[derive(Default)]
pub(super) struct Ugi {
    /// The names of the engine's options.
    announced: Vec<String>,
    /// The game that the options were last set for.
    game: Option<String>,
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

    fn new_game(&mut self, exchange: &mut Exchange, seed: u32) -> Result<(), Fault> {
        if is_uci(exchange.settings) {
            synchronise(exchange)?;
        }
        let game = exchange.settings.game.to_string();
        if self.game.as_ref() != Some(&game) {
            self.set_options(exchange, &game)?;
            self.game = Some(game);
        }
        let fixed =
            own_options(exchange.settings).any(|(name, _)| name.eq_ignore_ascii_case("Seed"));
        if let Some(name) = self.option("Seed").filter(|_| !fixed) {
            exchange.send(&format!("setoption name {name} value {seed}"))?;
        }
        exchange.send(if is_uci(exchange.settings) { "ucinewgame" } else { "uginewgame" })?;
        synchronise(exchange)
    }

    fn choose(
        &mut self,
        exchange: &mut Exchange,
        state: &dyn State,
        turn: &Turn,
    ) -> Result<Decision, Fault> {
        // Aalina refuses a position for a moment after it has sent its move.
        if is_uci(exchange.settings) {
            synchronise(exchange)?;
        }
        let settings = exchange.settings;
        exchange.send(&format!("{}\n{}", position(settings, state), go(settings, state, turn)))?;
        let (mut nodes, mut depth) = (0, None);
        loop {
            let reply = exchange.receive()?;
            let words: Vec<_> = reply.split_whitespace().take_while(|&w| w != "string").collect();
            match words[..] {
                ["bestmove", ref rest @ ..] => {
                    let mut decision = read_move(state, rest.first().unwrap_or(&""))?;
                    (decision.nodes, decision.depth) = (nodes, depth);
                    return Ok(decision);
                }
                ["info", ..] => {
                    let field = |key| words.windows(2).find(|pair| pair[0] == key).map(|p| p[1]);
                    nodes = field("nodes").and_then(|n| n.parse().ok()).unwrap_or(nodes);
                    depth = field("depth").and_then(|n| n.parse().ok()).or(depth);
                }
                _ => {}
            }
        }
    }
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

fn position(settings: &Settings, state: &dyn State) -> String {
    let mut replay = state.rewound();
    let mut text = match replay.position_text() {
        origin if origin == settings.start => "position startpos".to_owned(),
        origin => format!("position fen {origin}"),
    };
    for (index, &played) in state.moves().iter().enumerate() {
        if index == 0 {
            text += " moves ";
        } else if !is_uci(settings) {
            text.push(' ');
        }
        replay.write_move(played, &mut text);
        replay.play(played);
    }
    text
}

fn go(settings: &Settings, state: &dyn State, turn: &Turn) -> String {
    let mut fields = Vec::new();
    if let Some(own) = turn.clock {
        // Aalina reads the clock of whoever moved first, so both must be its own.
        let other = turn.other_clock.filter(|_| !is_uci(settings)).unwrap_or(own);
        let clocks = if state.to_move() == Some(Seat::First) { [own, other] } else { [other, own] };
        let keys = match is_uci(settings) {
            true => ["wtime", "btime", "winc", "binc"],
            false => ["p1time", "p2time", "p1inc", "p2inc"],
        };
        let remaining = clocks.map(|clock| clock.remaining.as_millis().max(1));
        let increments = clocks.map(|clock| clock.increment.as_millis());
        fields.extend(keys.into_iter().zip(remaining.into_iter().chain(increments)));
    }
    let budget = settings.budget;
    fields.extend(budget.time.map(|time| ("movetime", time.as_millis())));
    fields.extend(budget.depth.map(|depth| ("depth", depth.into())));
    fields.extend(budget.nodes.map(|nodes| ("nodes", nodes.into())));
    fields.iter().fold("go".to_owned(), |text, (key, value)| format!("{text} {key} {value}"))
}
