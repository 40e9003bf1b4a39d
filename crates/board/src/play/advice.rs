//! Words about each game: how to move, and why a move is not allowed.

use super::HumanGame;
use crate::wording::counted;
use torneio_rules::{Layout, Seat, Square, State, excerpt, nearest};

/// The game in a few lines. It is empty for a game that a user has added.
fn rules(game: &str) -> &'static str {
    match game {
        "amazons" => {
            "Slide an amazon like a chess queen, then shoot an arrow from there in the same way: \
             c1-c2(d3), or c1 c2 d3. The last to move wins."
        }
        "dots" => {
            "Join two neighbouring dots: a1-b1. Whoever closes a box scores it and moves again. \
             More boxes wins."
        }
        "hex" => "Put a stone on an empty cell: b2. Join your two edges to win.",
        "ouri" => {
            "Sow one of your houses by its letter. A last seed that makes 2 or 3 in your \
             opponent's row captures, and 25 seeds win."
        }
        "pawns" => {
            "Pawns step forward, by two from home, and capture diagonally or en passant: a2a3. \
             Reach the far rank, or leave your opponent no move."
        }
        "geometric" => {
            "Slide a piece like a chess queen, with no jump or capture: b1-b5. Lines, triangles, \
             squares and circles of both colours score. Rounds go to the first to 5, 10 and 15 \
             points, and two rounds win."
        }
        _ => "",
    }
}

/// What the person plays with.
fn side(sitting: &HumanGame) -> &'static str {
    let (mut seat, text) = (sitting.seat, sitting.state().position_text());
    if sitting.name() == "hex" && text.ends_with(Seat::Second.name()) {
        seat = seat.other();
    }
    let sides = match sitting.name() {
        "amazons" => ["W", "B"],
        "dots" => ["F", "S"],
        "hex" => ["B, joining top and bottom", "W, joining left and right"],
        "ouri" => ["South, with houses A to F", "North, with houses a to f"],
        "pawns" => ["P, moving up", "p, moving down"],
        "geometric" => ["Red, in capitals", "Black, in small letters"],
        _ => ["the first seat", "the second seat"],
    };
    sides[seat]
}

fn swaps_pieces(sitting: &HumanGame) -> bool {
    sitting.session.game().spec.full.contains("swap=pieces")
}

fn swap_offer(sitting: &HumanGame) -> &'static str {
    match sitting.name() == "hex" && sitting.state().read_move("swap").is_ok() {
        false => "",
        true if swaps_pieces(sitting) => "Or type `swap` to make that stone yours, mirrored.",
        true => "Or type `swap` to take over B and its stone.",
    }
}

fn after_swap(sitting: &HumanGame) -> String {
    match (sitting.name(), swaps_pieces(sitting)) {
        ("hex", true) => "The first stone is mirrored, and is now W's.".to_owned(),
        ("hex", false) => format!("The board stays, and you are now {}.", side(sitting)),
        _ => String::new(),
    }
}

fn beginning_with(state: &dyn State, start: &str) -> Vec<String> {
    let start = start.to_lowercase();
    let mut moves: Vec<_> = state.legal_moves().into_iter().map(|m| state.notation(m)).collect();
    moves.retain(|text| text.to_lowercase().starts_with(&start));
    moves
}

/// The legal moves that begin with `start`.
fn legal(state: &dyn State, start: &str) -> String {
    const MOST_LISTED: usize = 130;
    let moves = beginning_with(state, start);
    let count = counted(moves.len() as u64, "legal move");
    match moves.len() {
        0 => format!("No legal move begins with `{}`.", excerpt(start)),
        1..=MOST_LISTED => format!("{count}: {}", moves.join(" ")),
        _ => {
            let (some, narrower) = (moves[..24].join(" "), moves[0].split('(').next());
            let narrower = narrower.unwrap_or_default();
            format!("{count}: {some} … Give a beginning, as in `legal {narrower}`.")
        }
    }
}

/// Why `text` cannot be played, and what can.
fn refusal(sitting: &HumanGame, text: &str) -> String {
    const FEW: usize = 8;
    let moves = beginning_with(sitting.state(), "");
    let cause = cause(sitting, text).unwrap_or_else(|| rules(sitting.name()).to_owned());
    let instead = match nearest(text, moves.iter().map(String::as_str)) {
        Some(near) if moves.len() > FEW => {
            format!("The nearest legal move is {near}; `legal` lists them.")
        }
        _ => format!("You can play {}.", moves.join(", ")),
    };
    format!("`{}` is not allowed. {cause} {instead}", excerpt(text))
}

fn cause(sitting: &HumanGame, text: &str) -> Option<String> {
    let (diagram, mut rest) = (sitting.state().diagram(), text);
    let size = diagram.size();
    let cause = match sitting.name() {
        "hex" if text.eq_ignore_ascii_case("swap") => {
            match sitting.session.game().spec.full.contains("swap=none") {
                true => "This game has no swap.",
                false => "Only the second move of the game may be a swap.",
            }
        }
        "hex" if Square::parse(text, size).is_some() => "That cell is taken.",
        "hex" => {
            let last = Square { x: size.width - 1, y: size.height - 1 };
            return Some(format!("The cells run from a1 to {last}."));
        }
        "ouri" => return house(sitting, text),
        "dots" => {
            let [from, to] = Square::take_two(&mut rest, size, &['-'])?;
            let middle = Square { x: from.x + to.x, y: from.y + to.y };
            let is_line = from.x.abs_diff(to.x) + from.y.abs_diff(to.y) == 1 && rest.is_empty();
            match (size.contains(middle), is_line) {
                (false, _) => "That is off the board.",
                (true, true) if diagram.mark(middle).is_some() => "That line is drawn already.",
                _ => return None,
            }
        }
        "amazons" | "pawns" | "geometric" if diagram.layout() == Layout::Squares => {
            let from = Square::take(&mut rest, size)?;
            if !beginning_with(sitting.state(), &from.to_string()).is_empty() {
                return None;
            }
            return Some(match diagram.mark(from) {
                None => format!("There is no piece on {from}."),
                Some(_) => format!("You have no piece on {from} that can move."),
            });
        }
        _ => return None,
    };
    Some(cause.to_owned())
}

fn house(sitting: &HumanGame, text: &str) -> Option<String> {
    let index = ["a", "b", "c", "d", "e", "f"].iter().position(|h| h.eq_ignore_ascii_case(text))?;
    let position = sitting.state().position_text();
    let seeds: Vec<usize> = position.split('-').map_while(|count| count.parse().ok()).collect();
    let row = |seat: Seat| seeds.chunks(6).nth(seat as usize);
    let is_starving = row(sitting.seat.other())?.iter().all(|&count| count == 0);
    let cause = match *row(sitting.seat)?.get(index)? {
        0 => "That house is empty.",
        count if is_starving && index + count < 6 => "You must feed your opponent's empty row.",
        _ => "A single seed may be sown only when none of your houses has more.",
    };
    Some(cause.to_owned())
}

impl HumanGame {
    fn name(&self) -> &str {
        self.session.game().spec.full.split(':').next().unwrap_or_default()
    }

    /// The game in a few lines. It may be empty.
    pub fn rules(&self) -> &'static str {
        rules(self.name())
    }

    pub(super) fn side(&self) -> &'static str {
        side(self)
    }

    pub(super) fn swap_offer(&self) -> &'static str {
        swap_offer(self)
    }

    /// What the last move did, where the board does not make that plain.
    pub fn effect(&self, notation: &str) -> String {
        if notation == "swap" { after_swap(self) } else { String::new() }
    }

    /// The legal moves that begin with `start`, in a sentence.
    pub fn legal(&self, start: &str) -> String {
        legal(self.state(), start)
    }

    /// Why `text` cannot be played, and what can.
    pub fn refusal(&self, text: &str) -> String {
        refusal(self, text)
    }
}
