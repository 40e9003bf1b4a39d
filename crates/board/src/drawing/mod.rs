//! Boards with some cells flagged, for a terminal and as SVG.

pub mod canvas;
mod layouts;
mod svg;
mod terminal;

pub use svg::svg;

use torneio_rules::{Colour, Diagram, Square};

/// What flags a cell. Its sign alone must tell it from the figure's others, as colour may be lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Badge {
    /// The character that stands in the cell.
    pub sign: char,
    /// Its colour.
    pub colour: Colour,
    /// Whether SVG draws it light on dark, which stands out in print too.
    pub strong: bool,
}

/// A board and what is said about it.
///
/// ```
/// use torneio_board::drawing::{Badge, Figure, svg};
/// use torneio_rules::{Colour, Square};
///
/// let hex = torneio_search::Registry::standard().game("hex:size=3", None)?.item;
/// let mut figure = Figure::new(hex.start().diagram());
/// let star = Badge { sign: '*', colour: Colour::Blue, strong: true };
/// figure.badges.push((Square { x: 1, y: 1 }, star));
/// figure.legend.push((star, "the centre".to_owned()));
///
/// assert!(figure.text(false).ends_with("* the centre"));
/// assert!(svg(&[figure]).contains(">the centre<"));
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
pub struct Figure {
    /// Above the board; it may be empty, or have several lines.
    pub title: String,
    /// The board.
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
