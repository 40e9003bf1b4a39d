//! Plots as SVG. They use no ids, styles or scripts, so each is a file as it stands and can also be
//! put inside HTML. No meaning rests on colour alone.

mod axis;
mod curves;
mod frame;
mod marks;

pub(super) use axis::Axis;
pub(super) use curves::{Dot, Measure, Series, curves};
pub(super) use frame::Frame;
pub(super) use marks::{STYLES, estimate, span};

use super::wording::clipped;
use torneio_board::drawing::canvas::{Canvas, PAPER, Point, escaped};

/// The size of most text.
pub(super) const FONT: f64 = 12.0;

pub(super) struct Plot {
    /// What its file is called after.
    pub name: String,
    title: String,
    canvas: Canvas,
    size: Point,
}

impl Plot {
    /// The `<svg>` element, with `attribute` as its first.
    pub fn svg(&self, attribute: &str) -> String {
        let [width, height] = self.size.map(f64::ceil);
        format!(
            "<svg {attribute} xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" \
             height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"Helvetica, Arial, sans-serif\" stroke-linejoin=\"round\" role=\"img\">\n\
             <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"{PAPER}\"/>\n\
             {}</svg>\n",
            escaped(&self.title),
            self.canvas.elements
        )
    }
}

/// A name, cut to what a plot has room for.
pub(super) fn label(name: &str) -> String {
    clipped(name, 48)
}

/// About how wide a text is in Helvetica at [`FONT`], erring on the wide side.
pub(super) fn text_width(text: &str) -> f64 {
    let width = |letter| match letter {
        'i' | 'j' | 'l' | 't' | 'f' | 'r' | 'I' | ' ' | '.' | ',' | ':' | '(' | ')' | '-' => 0.34,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' | '\u{2e80}'.. => 1.0,
        'A'..='Z' => 0.75,
        _ => 0.59,
    };
    FONT * text.chars().map(width).sum::<f64>()
}
