//! The engine's side of GTP 2 for Hex, as HexGui speaks it.

mod board;
mod hexgui;
mod time;

use std::io::BufRead;
use std::mem;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use crate::{Control, Error, Result};

use self::board::Board;
use self::hexgui::HexGui;
use self::time::{Period, Timer};
use super::{FOR_EVER, Reply, Served, refuse};
use torneio_board::text::typed::read_line;
use torneio_rules::hex::Stone;
use torneio_rules::{InputError, excerpt};
use torneio_search::{Loaded, Ruleset};

/// Each command, with its arguments.
const COMMANDS: [(&str, &str); 18] = [
    ("all_legal_moves", ""),
    ("boardsize", "WIDTH [HEIGHT]"),
    ("clear_board", ""),
    ("final_score", ""),
    ("genmove", "COLOUR"),
    ("hexgui-analyze_commands", ""),
    ("known_command", "NAME"),
    ("komi", "NUMBER"),
    ("list_commands", ""),
    ("name", ""),
    ("play", "COLOUR MOVE"),
    ("protocol_version", ""),
    ("quit", ""),
    ("showboard", ""),
    ("time_left", "COLOUR SECONDS STONES"),
    ("time_settings", "SECONDS SECONDS STONES"),
    ("undo", ""),
    ("version", ""),
];

/// Answers `commands` until `quit` or their end.
pub(crate) fn serve(
    served: Served,
    game: Loaded<Ruleset>,
    mut commands: impl BufRead,
    reply: Reply,
    control: &Control,
) -> Result<()> {
    if game.item.spec().is_none_or(|spec| spec.name() != "hex") {
        return Ok(refuse("GTP serves only `hex`; --protocol ugi serves any game")?);
    }
    let (past, settings, timers, hexgui) = Default::default();
    let mut engine = Engine { served, board: Board::empty(game), past, settings, timers, hexgui };
    while let Some(line) = read_line(&mut commands).map_err(Error::trying("read the commands"))? {
        let mut text = line.text.split('#').next().unwrap_or_default().to_lowercase();
        text.retain(|letter| letter == '\t' || !letter.is_control());
        let words: Vec<&str> = text.split_whitespace().collect();
        let (id, words) = match &words[..] {
            [] => continue,
            [id, rest @ ..] if id.bytes().all(|byte| byte.is_ascii_digit()) => (*id, rest),
            words => ("", words),
        };
        match line.intact.and_then(|()| engine.obey(words)) {
            Ok(answer) => reply(&format!("={id} {answer}\n"))?,
            Err(error) => reply(&format!("?{id} {error}\n"))?,
        }
        control.warn(engine.served.warnings.drain(..));
        if words == ["quit"] {
            break;
        }
    }
    Ok(())
}

struct Engine<'a> {
    served: Served<'a>,
    board: Board,
    /// The boards before this one, from the empty one on.
    past: Vec<Board>,
    /// The clock with which each seat starts a game.
    settings: Timer,
    timers: [Timer; 2],
    hexgui: HexGui,
}

impl Engine<'_> {
    fn obey(&mut self, words: &[&str]) -> Result<String, InputError> {
        let usage = |name| COMMANDS.into_iter().find(|command| command.0 == name);
        let known = words.first().copied().and_then(usage);
        self.hexgui.hear(known.map_or("", |command| command.0));
        match *words {
            ["protocol_version"] => return Ok("2".to_owned()),
            ["name"] => return Ok("Torneio".to_owned()),
            ["version"] => return Ok(env!("CARGO_PKG_VERSION").to_owned()),
            ["known_command", name] => return Ok(usage(name).is_some().to_string()),
            ["list_commands"] => return Ok(COMMANDS.map(|command| command.0).join("\n")),
            ["showboard"] => return Ok(format!("\n{}", self.board.state.diagram())),
            ["all_legal_moves"] => return Ok(self.legal_moves()),
            ["final_score"] => {
                let Some(winner) = self.board.winner() else { return refuse("cannot score") };
                return Ok(["B+", "W+"][winner as usize].to_owned());
            }
            ["genmove", mover] => return self.generate(colour(mover)?),
            ["play", mover, word] => self.play(colour(mover)?, word)?,
            ["undo"] => self.board = self.past.pop().ok_or(InputError::new("cannot undo"))?,
            ["boardsize", side] => self.resize(side, side)?,
            ["boardsize", width, height] => self.resize(width, height)?,
            ["clear_board"] => self.restart(self.first().game.clone()),
            ["time_settings", main, time, stones] => {
                self.settings = Timer::new(seconds(main)?, period(time, stones)?);
                self.timers = [self.settings; 2];
            }
            ["time_left", mover, time, stones] => {
                self.timers[self.board.seat(colour(mover)?)].left = Some(period(time, stones)?);
            }
            // GTP requires the command, but Hex has no points to add it to.
            ["komi", points] if points.parse().is_ok_and(f64::is_finite) => {}
            ["quit" | "hexgui-analyze_commands"] => {}
            _ => {
                return refuse(match known {
                    Some((name, "")) => format!("syntax error: {name} takes no arguments"),
                    Some((name, arguments)) => format!("syntax error: {name} takes {arguments}"),
                    None => "unknown command".to_owned(),
                });
            }
        }
        Ok(String::new())
    }

    /// The empty board, whose swap rule is the spec's.
    fn first(&self) -> &Board {
        self.past.first().unwrap_or(&self.board)
    }

    fn resize(&mut self, width: &str, height: &str) -> Result<(), InputError> {
        let size = format!("{}x{}", number(width)?, number(height)?);
        let game = self.first().game_with(self.served.registry, "size", &size);
        let game = game.and_then(|game| self.served.check(&game.item).map(|()| game));
        self.restart(game.map_err(|error| error.at("unacceptable size"))?);
        Ok(())
    }

    fn restart(&mut self, game: Loaded<Ruleset>) {
        self.board = Board::empty(game);
        self.past.clear();
        self.timers = [self.settings; 2];
        self.served.new_game();
    }

    fn legal_moves(&self) -> String {
        let state = &self.board.state;
        let legal = state.legal_moves().into_iter();
        legal.map(|legal| self.board.word(state.notation(legal))).collect::<Vec<_>>().join(" ")
    }

    fn play(&mut self, mover: Stone, word: &str) -> Result<(), InputError> {
        let next = self.board.after(self.served.registry, mover, word);
        let next = next.map_err(|error| error.at("illegal move"))?;
        self.past.push(mem::replace(&mut self.board, next));
        Ok(())
    }

    fn generate(&mut self, mover: Stone) -> Result<String, InputError> {
        let mut board = self.board.turned_to(mover)?;
        if self.hexgui.may_have_swapped() {
            board = board.without_swap(self.served.registry)?;
        }
        let Some(seat) = board.state.to_move() else { return Ok("resign".to_owned()) };
        let (began, limits) = (Instant::now(), self.timers[seat].limits());
        let never = AtomicBool::new(false);
        let decision = self.served.choose(&board.game, &*board.state, limits, (&never, None));
        self.timers[seat].spend(began.elapsed());

        let word = board.word(board.state.notation(decision?.best));
        self.play(mover, &word)?;
        if self.hexgui.skips_undo_of(&word) {
            self.past.pop();
        }
        Ok(word)
    }
}

fn colour(word: &str) -> Result<Stone, InputError> {
    match word {
        "b" | "black" => Ok(Stone::Black),
        "w" | "white" => Ok(Stone::White),
        _ => refuse(format!("syntax error: `{}` is neither black nor white", excerpt(word))),
    }
}

fn number(word: &str) -> Result<u32, InputError> {
    word.parse().or_else(|_| refuse(format!("syntax error: `{}` is no count", excerpt(word))))
}

/// Fractions are read too.
fn seconds(word: &str) -> Result<Duration, InputError> {
    match word.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(time)) => Ok(time.min(FOR_EVER)),
        _ => refuse(format!("syntax error: `{}` is no time in seconds", excerpt(word))),
    }
}

fn period(time: &str, stones: &str) -> Result<Period, InputError> {
    Ok(Period { time: seconds(time)?, stones: number(stones)? })
}
