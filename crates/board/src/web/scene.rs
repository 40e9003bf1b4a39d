//! What a page shows of one position, and how that differs from the position before.
//!
//! Cells are numbered row by row, as `y * width + x`. A mark is the letter of its colour followed by
//! its text, so `kB` is a black `B`.

use serde::{Serialize, Serializer};
use torneio_rules::{Colour, Diagram, Layout, Mark, Move, Seat, Square, State};

const COLOURS: [(Colour, char); 7] = [
    (Colour::White, 'w'),
    (Colour::Black, 'k'),
    (Colour::Red, 'r'),
    (Colour::Blue, 'b'),
    (Colour::Green, 'g'),
    (Colour::Yellow, 'y'),
    (Colour::Grey, 'e'),
];

/// The letter by which a page knows a colour.
pub fn colour_letter(colour: Colour) -> char {
    COLOURS.iter().find(|known| known.0 == colour).map_or('e', |known| known.1)
}

/// The number by which a page knows a cell.
pub fn cell_number(diagram: &Diagram, cell: Square) -> u32 {
    cell.index(diagram.size().width)
}

pub(super) fn write_mark(Mark { text, colour }: &Mark) -> String {
    format!("{}{text}", colour_letter(*colour))
}

pub(super) fn read_mark(written: &str) -> Option<Mark> {
    let read = |&(colour, letter): &(Colour, char)| {
        Some(Mark { text: written.strip_prefix(letter)?.into(), colour })
    };
    COLOURS.iter().find_map(read)
}

/// The cells that a person picks, in order, to play a move that is legal in `state`, whose `diagram`
/// this is. They are the squares that its notation names, or else its [spot](State::spot).
pub fn path(state: &dyn State, diagram: &Diagram, legal: Move, notation: &str) -> Vec<u32> {
    let (spot, mut named, mut rest) = (state.spot(legal), Vec::new(), notation);
    if matches!(diagram.layout(), Layout::Squares | Layout::Hexagons) {
        while let Some(letter) = rest.chars().next() {
            let mut after = rest;
            let square = Square::take(&mut after, diagram.size());
            named.extend(square);
            rest = if square.is_some() { after } else { &rest[letter.len_utf8()..] };
        }
    }
    if let Some(spot) = spot.filter(|spot| !named.contains(spot)) {
        named = vec![spot];
    }
    named.into_iter().map(|cell| cell_number(diagram, cell)).collect()
}

#[derive(Clone)]
pub(super) struct Scene {
    pub diagram: Diagram,
    facts: Facts,
}

/// All but the marks. In a change, what stays the same is left out.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(super) struct Facts {
    /// The layout, the width and the height. When it changes, the board is cleared.
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<(&'static str, u32, u32)>,
    /// Each seat's name and colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    players: Option<[(&'static str, char); 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    caption: Option<String>,
}

/// The cells that change, each with its new mark, which is empty if it has none.
pub(super) struct Marks(pub Vec<(u32, String)>);

impl Serialize for Marks {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.iter().map(|(cell, mark)| (cell, mark)))
    }
}

impl Scene {
    pub fn of(state: &dyn State) -> Scene {
        let diagram = state.diagram();
        let layout = match diagram.layout() {
            Layout::Hexagons => "hexagons",
            Layout::Dots => "dots",
            Layout::Houses => "houses",
            _ => "squares",
        };
        let player = |(name, colour)| (name, colour_letter(colour));
        let facts = Facts {
            shape: Some((layout, diagram.size().width, diagram.size().height)),
            players: Some(Seat::BOTH.map(|seat| player(state.player(seat)))),
            score: state.score(),
            caption: Some(state.caption().unwrap_or_else(|| diagram.caption().to_owned())),
        };
        Scene { diagram, facts }
    }

    /// What turns the scene `before`, or else a blank page, into this one.
    pub fn changes(&self, before: Option<&Scene>) -> (Marks, Option<Facts>) {
        fn if_new<T: Clone + PartialEq>(old: &Option<T>, new: &Option<T>) -> Option<T> {
            if old == new { None } else { new.clone() }
        }
        let blank = Facts::default();
        let (old, new) = (before.map_or(&blank, |it| &it.facts), &self.facts);
        let facts = Facts {
            shape: if_new(&old.shape, &new.shape),
            players: if_new(&old.players, &new.players),
            score: if_new(&old.score, &new.score),
            caption: if_new(&old.caption, &new.caption),
        };
        let before = before.filter(|_| facts.shape.is_none());
        let change = |cell: Square| {
            let mark = self.diagram.mark(cell);
            (mark != before.and_then(|it| it.diagram.mark(cell))).then(|| {
                (cell_number(&self.diagram, cell), mark.map(write_mark).unwrap_or_default())
            })
        };
        let marks = Marks(self.diagram.size().squares().filter_map(change).collect());
        (marks, (facts != blank).then_some(facts))
    }
}
