//! A Hex board as GTP sees it: by colour, with stones placed in any order.

use crate::serving::refuse;
use torneio_rules::hex::Stone;
use torneio_rules::spec::Spec;
use torneio_rules::{InputError, Outcome, Seat, Size, Square, State, excerpt};
use torneio_search::{Loaded, Registry, Ruleset};

/// One position. A move makes a new board, and leaves this one for `undo`.
pub(super) struct Board {
    pub game: Loaded<Ruleset>,
    pub state: Box<dyn State>,
    resigned: Option<Stone>,
}

/// The three fields of a position's text.
struct Fields {
    rows: String,
    turn: Stone,
    black: Seat,
}

impl Board {
    pub fn empty(game: Loaded<Ruleset>) -> Board {
        Board { state: game.item.start(), game, resigned: None }
    }

    /// The game, with one option changed.
    pub fn game_with(
        &self,
        registry: &Registry,
        key: &str,
        value: &str,
    ) -> Result<Loaded<Ruleset>, InputError> {
        let mut spec: Spec = self.game.spec.full.parse()?;
        spec.set(key, value);
        registry.game(&spec.to_string(), None)
    }

    pub fn seat(&self, colour: Stone) -> Seat {
        let black = self.fields().black;
        if colour == Stone::Black { black } else { black.other() }
    }

    pub fn winner(&self) -> Option<Stone> {
        let won = |&colour: &Stone| self.state.outcome() == Some(Outcome::Win(self.seat(colour)));
        Stone::BOTH.into_iter().find(won).or(self.resigned.map(Stone::other))
    }

    /// A move of the game in GTP's words.
    pub fn word(&self, notation: String) -> String {
        if notation == "swap" { format!("swap-{}", self.swap_rule()) } else { notation }
    }

    /// The same stones with `colour` to move. In its own turn the moves so far are kept, and with
    /// them an agent's tree.
    pub fn turned_to(&self, colour: Stone) -> Result<Board, InputError> {
        match self.fields() {
            fields if fields.turn != colour => self.at(Fields { turn: colour, ..fields }),
            _ => Ok(Board { game: self.game.clone(), state: self.state.fork(), ..*self }),
        }
    }

    /// The same position, in which the mover cannot swap.
    pub fn without_swap(mut self, registry: &Registry) -> Result<Board, InputError> {
        if !self.state.legal_moves().into_iter().any(|legal| self.state.notation(legal) == "swap") {
            return Ok(self);
        }
        self.game = self.game_with(registry, "swap", "none")?;
        self.at(self.fields())
    }

    /// The board after `colour` plays a cell, a swap, `pass` or `resign`, in lower case.
    pub fn after(
        &self,
        registry: &Registry,
        colour: Stone,
        word: &str,
    ) -> Result<Board, InputError> {
        let board = self.turned_to(colour)?;
        match word {
            "resign" if self.resigned.is_some() => refuse("a side has resigned already"),
            "resign" => Ok(Board { resigned: Some(colour), ..board }),
            "pass" => board.turned_to(colour.other()),
            "swap" => board.swapped(registry, self.swap_rule()),
            "swap-sides" => board.swapped(registry, "sides"),
            "swap-pieces" => board.swapped(registry, "pieces"),
            cell => board.with_stone(cell),
        }
    }

    fn with_stone(mut self, cell: &str) -> Result<Board, InputError> {
        let mut fields = self.fields();
        let size = Size::of_board_text(&fields.rows).unwrap_or(Size::new(0, 0));
        let Some(Square { x, y }) = Square::parse(cell, size) else {
            return refuse(format!("`{}` is not a cell of the {size} board", excerpt(cell)));
        };
        let index = ((size.height - 1 - y) * (size.width + 1) + x) as usize;
        if fields.rows.as_bytes()[index] != b'.' {
            return refuse(format!("{cell} is occupied"));
        }
        if self.state.outcome().is_none() {
            self.state.play_text(cell)?;
            return Ok(self);
        }
        // A controller that rebuilds a finished game may complete the chain before its last stone.
        fields.rows.replace_range(index..=index, ["B", "W"][fields.turn as usize]);
        self.at(Fields { turn: fields.turn.other(), ..fields })
    }

    /// Either swap is taken at its word, whichever of them the game's spec names.
    fn swapped(mut self, registry: &Registry, rule: &str) -> Result<Board, InputError> {
        if self.swap_rule() == "none" {
            return refuse("the game has swap=none");
        }
        if self.state.read_move("swap").is_err() {
            return refuse("only White can swap, once, when the board has one black stone");
        }
        if rule != self.swap_rule() {
            self.game = self.game_with(registry, "swap", rule)?;
            self = self.at(self.fields())?;
        }
        self.state.play_text("swap")?;
        Ok(self)
    }

    fn swap_rule(&self) -> &str {
        let option = self.game.spec.options.iter().find(|option| option.name == "swap");
        option.and_then(|option| option.value.as_deref()).unwrap_or("none")
    }

    fn fields(&self) -> Fields {
        let text = self.state.position_text();
        let mut words = text.split(' ');
        Fields {
            rows: words.next().unwrap_or_default().to_owned(),
            turn: if words.next() == Some("w") { Stone::White } else { Stone::Black },
            black: if words.next() == Some("second") { Seat::Second } else { Seat::First },
        }
    }

    fn at(&self, Fields { rows, turn, black }: Fields) -> Result<Board, InputError> {
        let text = format!("{rows} {} {black}", ["b", "w"][turn as usize]);
        Ok(Board { game: self.game.clone(), state: self.game.item.start_at(&text)?, ..*self })
    }
}
