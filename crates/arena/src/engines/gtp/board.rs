//! Keeps an engine's board equal to the game's, through set-up positions and swaps.

use super::commands::Commands;
use crate::engines::settings::Settings;
use crate::engines::{Exchange, crash, unplayable};
use torneio_rules::{Move, Size, Square, State};
use torneio_search::Fault;

const COLOURS: [&str; 2] = ["b", "w"];

/// Whether an engine's move is a swap. Its word need not be that of the game's rule, since to a
/// player both rules offer the same choice.
pub(super) fn is_swap(word: &str) -> bool {
    matches!(word, "swap" | "swap-sides" | "swap-pieces")
}

/// What an engine has been told.
#[derive(Default)]
pub(super) struct Board {
    size: Option<Size>,
    allows_swap: Option<bool>,
    /// The position in which its game began, or `None` if its board has to be built anew.
    origin: Option<String>,
    moves: Vec<Move>,
}

impl Board {
    /// Empties the board for a game that begins at `origin`.
    pub fn clear_for(
        &mut self,
        commands: &mut Commands,
        exchange: &mut Exchange,
        origin: &dyn State,
    ) -> Result<(), Fault> {
        let position = Position::of(origin)?;
        self.clear(commands, exchange, position.size)?;
        // Benzene offers a swap after any first stone, so it must know where there is none.
        let has_swap = exchange.settings.game.get("swap") != Some("none");
        self.allow_swap(commands, exchange, has_swap && position.is_before_swap())
    }

    /// Puts the stones of `origin` on a board that was cleared for it.
    pub fn set_up(
        &mut self,
        commands: &mut Commands,
        exchange: &mut Exchange,
        origin: &dyn State,
    ) -> Result<(), Fault> {
        let placed = Position::of(origin)?.place(commands, exchange);
        placed.map_err(|fault| unplayable(origin, fault))?;
        (self.origin, self.moves) = (Some(origin.position_text()), Vec::new());
        Ok(())
    }

    /// Sends the moves that the engine has not seen, and returns the colour to move.
    pub fn catch_up(
        &mut self,
        commands: &mut Commands,
        exchange: &mut Exchange,
        state: &dyn State,
    ) -> Result<&'static str, Fault> {
        let mut replay = state.rewound();
        if self.origin != Some(replay.position_text()) || !state.moves().starts_with(&self.moves) {
            self.clear_for(commands, exchange, &*replay)?;
            self.set_up(commands, exchange, &*replay)?;
        }
        let (seen, unseen) = state.moves().split_at(self.moves.len());
        seen.iter().for_each(|&played| replay.play(played));
        for &played in unseen {
            let (colour, word) = (COLOURS[Position::of(&*replay)?.turn], replay.notation(played));
            replay.play(played);
            match is_swap(&word) {
                true => self.swap(commands, exchange, &*replay)?,
                false => commands.order(exchange, &format!("play {colour} {word}"))?,
            }
            self.moves.push(played);
        }
        Ok(COLOURS[Position::of(state)?.turn])
    }

    /// Records the move that the engine made on its own board, and called `word`.
    pub fn note_own_move(
        &mut self,
        commands: &Commands,
        settings: &Settings,
        played: Move,
        word: &str,
    ) {
        self.moves.push(played);
        // After a swap of another kind than the game's, its stone may lie elsewhere than ours.
        if is_swap(word) && swap_word(commands, settings) != Some(word) {
            self.origin = None;
        }
    }

    /// If White is to answer a lone black stone, shows the engine the equal position in which Black
    /// answers a lone white one.
    pub fn show_mirrored(
        &mut self,
        commands: &mut Commands,
        exchange: &mut Exchange,
        state: &dyn State,
    ) -> Result<Option<Mirror>, Fault> {
        let Position { size, stones: [black, white], turn, .. } = Position::of(state)?;
        let (&[stone], [], "w") = (&black[..], &white[..], COLOURS[turn]) else { return Ok(None) };
        let size = Size::new(size.height, size.width);
        self.origin = None;
        self.clear(commands, exchange, size)?;
        commands.order(exchange, &format!("play w {}", name(mirrored(stone))))?;
        Ok(Some(Mirror(size)))
    }

    /// Tells the engine of a swap, which has led to `state`. An engine that has no word for it is
    /// given the position by ordinary moves.
    fn swap(
        &mut self,
        commands: &mut Commands,
        exchange: &mut Exchange,
        state: &dyn State,
    ) -> Result<(), Fault> {
        if let Some(word) = swap_word(commands, exchange.settings)
            && commands.ask(exchange, &format!("play w {word}"))?.is_ok()
        {
            return Ok(());
        }
        // An exchange of sides moves no stone, and White is still to move.
        if exchange.settings.game.get("swap") == Some("sides") {
            return self.allow_swap(commands, exchange, false);
        }
        self.clear_for(commands, exchange, state)?;
        Position::of(state)?.place(commands, exchange)
    }

    fn clear(
        &mut self,
        commands: &mut Commands,
        exchange: &mut Exchange,
        size: Size,
    ) -> Result<(), Fault> {
        if self.size.replace(size) != Some(size) {
            commands.order(exchange, &format!("boardsize {} {}", size.width, size.height))?;
        }
        commands.order(exchange, "clear_board")
    }

    fn allow_swap(
        &mut self,
        commands: &mut Commands,
        exchange: &mut Exchange,
        allowed: bool,
    ) -> Result<(), Fault> {
        if self.allows_swap.replace(allowed) != Some(allowed) && commands.knows("param_game") {
            // An engine that refuses this, and then swaps when it may not, is asked again.
            let _ =
                commands.ask(exchange, &format!("param_game allow_swap {}", u8::from(allowed)))?;
        }
        Ok(())
    }
}

/// The word that makes the game's swap on the engine's board, if the engine may have one.
fn swap_word(commands: &Commands, settings: &Settings) -> Option<&'static str> {
    if settings.game.get("swap") == Some("sides") {
        return Some(if settings.mohex_swap { "swap-pieces" } else { "swap-sides" });
    }
    // Benzene accepts `swap-pieces`, but leaves the stone where it is.
    let is_benzene = commands.knows("param_game") || commands.benzene_parameters().is_some();
    (!is_benzene && !settings.mohex_swap).then_some("swap-pieces")
}

/// The game's board, turned over about its long diagonal. It has this size.
pub(super) struct Mirror(Size);

impl Mirror {
    /// The game's move for one in the mirror. A word that is no cell stays as it is.
    pub fn restore(&self, word: String) -> String {
        Square::parse(&word, self.0).map(mirrored).map_or(word, name)
    }
}

fn mirrored(Square { x, y }: Square) -> Square {
    Square { x: y, y: x }
}

fn name(cell: Square) -> String {
    let mut text = String::new();
    cell.write(&mut text);
    text
}

/// A position by colour, as GTP sees it. Colours are places in [`COLOURS`].
struct Position {
    size: Size,
    stones: [Vec<Square>; 2],
    turn: usize,
    has_swapped_sides: bool,
}

impl Position {
    fn of(state: &dyn State) -> Result<Position, Fault> {
        let text = state.position_text();
        let unreadable = || crash(format!("`{text}` is not a position of Hex"));
        let [rows, turn, black_seat] = text.split(' ').collect::<Vec<_>>()[..] else {
            return Err(unreadable());
        };
        let size = Size::of_board_text(rows).ok_or_else(unreadable)?;
        let mut stones = [Vec::new(), Vec::new()];
        size.read_board(rows, "BW", |cell, letter| stones[usize::from(letter == 'W')].push(cell))
            .map_err(|_| unreadable())?;
        let (turn, has_swapped_sides) = (usize::from(turn == "w"), black_seat == "second");
        Ok(Position { size, stones, turn, has_swapped_sides })
    }

    /// Whether a game with a swap allows it now or after the next stone.
    fn is_before_swap(&self) -> bool {
        let [black, white] = &self.stones;
        !self.has_swapped_sides && white.is_empty() && black.len() == self.turn
    }

    /// Plays the stones on an empty board. The colours take turns as far as they can, and the mover
    /// comes next, so an engine that insists on turns takes any position that a game can reach.
    fn place(&self, commands: &mut Commands, exchange: &mut Exchange) -> Result<(), Fault> {
        let rounds = self.stones[0].len().max(self.stones[1].len());
        for round in (0..rounds).rev() {
            for colour in [self.turn, 1 - self.turn] {
                if let Some(&cell) = self.stones[colour].get(round) {
                    commands
                        .order(exchange, &format!("play {} {}", COLOURS[colour], name(cell)))?;
                }
            }
        }
        Ok(())
    }
}
