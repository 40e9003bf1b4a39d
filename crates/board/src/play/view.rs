//! The board and the state of play, as the person sees them.

use super::HumanGame;
use crate::drawing::{Badge, Figure};
use torneio_rules::{Colour, Layout, Outcome};

impl HumanGame {
    /// The board as text, with the agent's last move marked, and with or without colour codes.
    pub fn board(&self, coloured: bool) -> String {
        let mut figure = Figure::new(self.state().diagram());
        let diagram = &mut figure.diagram;
        let is_dots = diagram.layout() == Layout::Dots;
        for cell in diagram.size().squares() {
            let Some(mark) = diagram.mark(cell).cloned() else { continue };
            // A terminal's own black and white cannot both be told from its background.
            let colour = match mark.colour {
                Colour::Black => Colour::Blue,
                Colour::White => Colour::Yellow,
                Colour::Grey if is_dots && self.recent.contains(&cell) => Colour::Green,
                Colour::Grey if is_dots => Colour::White,
                other => other,
            };
            diagram.put(cell, mark.text, colour);
        }
        let has_room = matches!(diagram.layout(), Layout::Squares | Layout::Hexagons);
        if has_room && !self.recent.is_empty() {
            let badge = Badge { sign: '<', colour: Colour::Green, strong: true };
            figure.badges.extend(self.recent.iter().map(|&cell| (cell, badge)));
            figure.legend.push((badge, "your opponent's last move".to_owned()));
        }
        figure.text(coloured)
    }

    /// The score, and whose move it is or who has won.
    pub fn status(&self) -> String {
        let (seat, state) = (self.seat, self.state());
        let score = state.score().map_or_else(String::new, |score| {
            format!("Score: you {}, your opponent {}. ", score[seat], score[seat.other()])
        });
        let verdict = match self.outcome() {
            None => {
                let (side, offer) = (state.side(seat), state.special_move().unwrap_or_default());
                return format!("{score}Your move, as {side}. {offer}");
            }
            Some(Outcome::Draw) => "The game is a draw.",
            Some(Outcome::Win(winner)) if winner == seat => "You win!",
            Some(_) if self.forfeit.is_some() => "You resign, and your opponent wins.",
            Some(_) => "Your opponent wins.",
        };
        format!("{score}{verdict} You can undo, save FILE or quit.")
    }
}
