//! The engine's side of UGI, for every game.

mod go;
mod info;
mod listener;
mod position;

use std::io::BufRead;
use std::time::Instant;

use crate::{Error, Result};

use self::listener::Search;
use self::position::Position;
use super::{Reply, Served, refuse};

use torneio_board::text::typed::{Line, first_word};
use torneio_rules::{InputError, Outcome, Seat, excerpt};
use torneio_search::{Decision, Loaded, Ruleset};

const COMMANDS: [&str; 9] =
    ["ugi", "isready", "uginewgame", "setoption", "position", "go", "stop", "query", "quit"];

const MOST_LINES: usize = 500;

/// Answers `commands` until `quit` or their end.
pub(crate) fn serve(
    served: Served,
    game: Loaded<Ruleset>,
    commands: impl BufRead + Send + 'static,
    reply: Reply,
) -> Result<()> {
    let position = Some(Position::start(&game));
    let mut engine =
        Engine { served, game: Some(game), position, replies: Vec::new(), reply: reply.clone() };
    for heard in
        listener::listen(commands, reply.clone()).map_err(Error::trying("start a thread"))?
    {
        let (line, search) = heard.map_err(Error::trying("read the commands"))?;
        for _ in 0..search.as_deref().map_or(0, Search::begin) {
            reply("readyok")?;
        }
        engine.answer(&line, search.as_deref());
        search.inspect(|search| search.end());
        if !engine.replies.is_empty() {
            reply(&engine.replies.join("\n"))?;
            engine.replies.clear();
        }
    }
    Ok(())
}

/// A game or a position that was refused leaves `None`, so that the old one cannot pass for it.
struct Engine<'a> {
    served: Served<'a>,
    game: Option<Loaded<Ruleset>>,
    position: Option<Position>,
    replies: Vec<String>,
    /// For what cannot wait until a command is done.
    reply: Reply,
}

impl Engine<'_> {
    fn answer(&mut self, line: &Line, search: Option<&Search>) {
        let (command, rest) = first_word(&line.text);
        let done = line.intact.clone().and_then(|()| match search {
            Some(search) => self.go(rest, search),
            None => self.obey(command, rest),
        });
        let Err(error) = done else { return };
        self.replies.push(format!("info string error: {error}"));
        // A controller that waits for a reply gets one that it cannot mistake for an answer.
        match command {
            "go" => self.replies.push("bestmove none".to_owned()),
            "query" => self.replies.push("response error".to_owned()),
            "position" => self.position = None,
            _ => {}
        }
    }

    fn obey(&mut self, command: &str, rest: &str) -> Result<(), InputError> {
        match (command, rest) {
            ("", _) => {}
            ("ugi", "") => self.introduce(),
            ("isready", "") => {
                if let Some(Position { game, state, .. }) = &self.position {
                    self.served.prepare(game, &**state);
                }
                self.replies.push("readyok".to_owned());
            }
            ("uginewgame", "") => {
                self.served.new_game();
                self.position = self.game.as_ref().map(Position::start);
            }
            ("setoption", _) => self.set_option(rest)?,
            ("position", _) => self.set_position(rest)?,
            ("query", _) => self.replies.push(self.query(rest)?),
            _ if COMMANDS.contains(&command) => {
                return refuse(format!("`{command}` takes no arguments"));
            }
            _ => return Err(InputError::unknown("command", command, COMMANDS)),
        }
        Ok(())
    }

    fn introduce(&mut self) {
        let game = self.game.as_ref().map_or("<empty>", |game| &game.spec.full);
        self.replies.extend([
            format!("id name Torneio {} {}", env!("CARGO_PKG_VERSION"), self.served.resolved.short),
            "id author the Torneio project".to_owned(),
            format!("option name Game type string default {game}"),
            // A seed has 64 bits, which is more than controllers allow a `spin`.
            format!("option name Seed type string default {}", self.served.seed),
            format!("option name MultiPV type spin default 1 min 1 max {MOST_LINES}"),
            "ugiok".to_owned(),
        ]);
    }

    fn set_option(&mut self, text: &str) -> Result<(), InputError> {
        let (tag, rest) = first_word(text);
        let (name, rest) = first_word(rest);
        let ("name", ("value", value)) = (tag, first_word(rest)) else {
            return refuse("it must be `setoption name Game|Seed|MultiPV value VALUE`");
        };
        if name.eq_ignore_ascii_case("Game") {
            (self.game, self.position) = (None, None);
            let game = self.served.registry.game(value, None)?;
            self.served.check(&game.item)?;
            self.position = Some(Position::start(&game));
            self.game = Some(game);
        } else if name.eq_ignore_ascii_case("Seed") {
            let Ok(seed) = value.parse() else {
                return refuse(format!("`Seed` must be a whole number, not `{}`", excerpt(value)));
            };
            self.served.reseed(seed);
        } else if name.eq_ignore_ascii_case("MultiPV") {
            let Some(top) = value.parse().ok().filter(|top| (1..=MOST_LINES).contains(top)) else {
                return refuse(format!(
                    "`MultiPV` must be 1 to {MOST_LINES}, not `{}`",
                    excerpt(value)
                ));
            };
            self.served.top = top;
        } else {
            return Err(InputError::unknown("option", name, ["Game", "Seed", "MultiPV"]));
        }
        Ok(())
    }

    fn set_position(&mut self, text: &str) -> Result<(), InputError> {
        let Some(game) = &self.game else { return refuse("the option `Game` was refused") };
        self.position = match self.position.take().and_then(|old| old.extended(text)) {
            Some(extended) => Some(extended),
            None => Some(Position::read(self.served.registry, game, text)?),
        };
        Ok(())
    }

    fn query(&self, question: &str) -> Result<String, InputError> {
        let state = &*accepted(&self.position)?.state;
        let words = match question {
            "p1turn" => vec![(state.to_move() == Some(Seat::First)).to_string()],
            "gameover" => vec![state.outcome().is_some().to_string()],
            "result" => vec![String::from(match state.outcome() {
                Some(Outcome::Win(seat)) => ["p1win", "p2win"][seat],
                Some(Outcome::Draw) => "draw",
                None => "none",
            })],
            "legal" => state.legal_moves().into_iter().map(|legal| state.notation(legal)).collect(),
            "fen" => vec![state.position_text()],
            _ => {
                let known = ["p1turn", "gameover", "result", "legal", "fen"];
                return Err(InputError::unknown("query", question, known));
            }
        };
        Ok(words.iter().fold("response".to_owned(), |line, word| line + " " + word))
    }

    fn go(&mut self, text: &str, search: &Search) -> Result<(), InputError> {
        let Position { game, state, .. } = accepted(&self.position)?;
        let Some(mover) = state.to_move() else { return refuse("the game is over") };
        let (began, top, limits) = (Instant::now(), self.served.top, go::limits(text, mover)?);
        let info = |found: &Decision| info::lines(&**state, found, top, began.elapsed());
        // If the controller has gone, the reply that ends the search will say so.
        let report = |found: Decision| info(&found).iter().for_each(|line| _ = (self.reply)(line));
        let decision = self.served.choose(game, &**state, limits, (&search.stop, Some(&report)));
        let warnings = self.served.warnings.drain(..);
        self.replies.extend(warnings.map(|warning| format!("info string warning: {warning}")));
        let decision = decision?;
        let best = state.notation(decision.best);
        self.replies.extend(info(&decision));
        search.hold();
        self.replies.push(format!("bestmove {best}"));
        Ok(())
    }
}

fn accepted(position: &Option<Position>) -> Result<&Position, InputError> {
    position.as_ref().ok_or_else(|| InputError::new("the last game or position was refused"))
}
