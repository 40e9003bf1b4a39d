//! Boards with some cells flagged, for a terminal and as SVG.

mod board;
pub(crate) mod canvas;
mod svg;
mod terminal;

pub(crate) use svg::{svg, svg_in_cells};
pub(crate) use terminal::wants_colour;

use crate::rules::{Colour, Diagram, Square};

/// What flags a cell. Its sign alone must tell it from the figure's others, as colour may be lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Badge {
    pub sign: char,
    pub colour: Colour,
    /// Whether SVG draws it light on dark, which stands out in print too.
    pub strong: bool,
}

/// A board and what is said about it.
pub(crate) struct Figure {
    /// Above the board; it may be empty, or have several lines.
    pub title: String,
    pub diagram: Diagram,
    /// At most one for each cell of the diagram.
    pub badges: Vec<(Square, Badge)>,
    /// What each badge means.
    pub legend: Vec<(Badge, String)>,
    /// Paragraphs below the legend.
    pub notes: Vec<String>,
}

impl Figure {
    /// The board alone.
    pub fn new(diagram: Diagram) -> Figure {
        let (title, badges, legend, notes) = Default::default();
        Figure { title, diagram, badges, legend, notes }
    }
}

/// Breaks a paragraph between words into lines of at most `width` characters, where it can.
pub(crate) fn wrap(paragraph: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
