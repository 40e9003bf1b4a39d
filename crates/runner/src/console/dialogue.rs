//! What the person types, and what is said in return.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context as _, Result};

use super::saving::Saver;
use torneio_board::text::typed::{first_word, read_line};
use torneio_board::wording::wrap;
use torneio_board::{HumanGame, Session, record};
use torneio_rules::{Move, excerpt};

const WIDTH: usize = 78;
const COMMANDS: [(&str, &str); 9] = [
    ("hint", "ask a strong agent for the best moves"),
    ("legal", "list the legal moves; `legal c1` lists those that begin so"),
    ("undo", "take back your last move, and the reply"),
    ("save", "`save FILE` writes the game, which `play --record FILE` resumes"),
    ("board", "draw the board again"),
    ("history", "list the moves so far"),
    ("resign", "give the game up"),
    ("help", "show this"),
    ("quit", "leave; so does Ctrl-D"),
];

pub(crate) struct Dialogue<'a> {
    pub game: &'a mut HumanGame,
    /// It gives the hints.
    pub adviser: Session,
    pub saver: Saver<'a>,
    pub coloured: bool,
    /// Whether to speak on standard error, and leave standard output to JSON.
    pub aside: bool,
}

impl Dialogue<'_> {
    /// Plays until the person quits or the input ends.
    pub fn run(mut self, mut typed: impl BufRead) -> Result<()> {
        let (record, seat) = (self.game.record(), self.game.seat());
        let (game, opponent) = (record.game, &record.players.unwrap_or_default()[seat.other()]);
        self.say(&format!("{game} against {opponent}. You have the {seat} seat."));
        self.say(self.game.state().rules_in_brief());
        self.say("Type a move, or hint, legal, undo, save FILE, help or quit.");
        self.advance();
        loop {
            self.write("> ");
            let Some(line) = read_line(&mut typed).context("cannot read the input")? else {
                self.write("\n");
                return Ok(());
            };
            if !io::stdin().is_terminal() {
                self.write(&format!("{}\n", excerpt(&line.text)));
            }
            match line.intact {
                Ok(()) if !self.obey(&line.text) => return Ok(()),
                Ok(()) => {}
                Err(error) => self.say(&format!("Not read: {error}.")),
            }
        }
    }

    /// Acts on a line, and says whether to go on.
    fn obey(&mut self, line: &str) -> bool {
        let (word, rest) = first_word(line);
        let is_over = self.game.to_move().is_none();
        let joined: String = line.split_whitespace().collect();
        if let (false, Ok(played)) = (is_over, self.game.state().read_move(&joined)) {
            self.play(played);
            self.advance();
            return true;
        }
        match word.to_lowercase().as_str() {
            "" => {}
            "quit" | "exit" | "q" => return false,
            "help" | "?" => self.help(),
            "board" | "show" => self.draw(),
            "history" => match record::notation(self.game.state()).join(" ").as_str() {
                "" => self.say("No move has been played."),
                moves => self.say(moves),
            },
            "save" => self.save(rest.trim_matches(['"', '\''])),
            "undo" | "u" => match self.game.undo() {
                Some(undone) => {
                    self.say(&format!("Took back {}.", undone.join(", ")));
                    self.draw();
                }
                None => self.say("You have no move to take back."),
            },
            _ if is_over => self.say("The game is over. You can undo, save FILE or quit."),
            "legal" | "moves" => self.say(&self.game.legal(rest)),
            "hint" => match self.game.hint(&mut self.adviser) {
                Ok(lines) => lines.iter().for_each(|line| self.say(line)),
                Err(error) => self.say(&format!("No hint: {error:#}.")),
            },
            "resign" => {
                self.game.resign();
                self.say(&self.game.status());
            }
            word => {
                let commands = COMMANDS.map(|(name, _)| name);
                let is_near = |name: &&str| strsim::osa_distance(word, name) == 1;
                match commands.into_iter().find(is_near) {
                    Some(name) => self.say(&format!("Did you mean `{name}`?")),
                    None => self.say(&self.game.refusal(&joined)),
                }
            }
        }
        true
    }

    /// Lets the agent move for as long as it is its turn, and draws the board.
    fn advance(&mut self) {
        while self.game.to_move() == Some(self.game.seat().other()) {
            match self.game.think() {
                Ok(analysis) => self.play(analysis.best_move),
                Err(error) => self.say(&format!("{error}.")),
            }
        }
        self.draw();
    }

    fn play(&mut self, played: Move) {
        let mover = self.game.to_move();
        let text = self.game.state().notation(played);
        self.game.play(played);
        let (who, again) = match mover == Some(self.game.seat()) {
            true => ("You play", ", and move again"),
            false => ("Your opponent plays", ", and moves again"),
        };
        let again = if self.game.to_move() == mover { again } else { "" };
        let effect = self.game.state().effect_of_last_move(self.game.seat()).unwrap_or_default();
        self.say(&format!("{who} {text}{again}. {effect}"));
    }

    fn save(&mut self, name: &str) {
        if name.is_empty() {
            return self.say("Name a file, as in `save game.txt`.");
        }
        match self.saver.save(&self.game.record(), Path::new(name)) {
            Ok(()) => self.say(&format!("Saved. `torneio play --record {name}` resumes it.")),
            Err(error) => self.say(&format!("Not saved: {error:#}.")),
        }
    }

    fn help(&self) {
        self.say(self.game.state().rules_in_brief());
        for (name, does) in COMMANDS {
            self.write(&format!("  {name:<8} {does}\n"));
        }
    }

    fn draw(&self) {
        self.write(&format!("\n{}\n\n", self.game.board(self.coloured)));
        self.say(&self.game.status());
    }

    fn say(&self, paragraph: &str) {
        wrap(paragraph, WIDTH).into_iter().for_each(|line| self.write(&(line + "\n")));
    }

    fn write(&self, text: &str) {
        // With nobody to read, the moves that are left in the input can still be played and saved.
        let _ = match self.aside {
            true => io::stderr().write_all(text.as_bytes()),
            false => io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
        };
    }
}
