//! The few SVG elements that figures are made of.

use torneio_rules::Colour;

/// A place on a canvas: how far right, and how far down.
pub type Point = [f64; 2];

/// The colour of lines and text.
pub const INK: &str = "#1a1a1a";
/// The colour of the background.
pub const PAPER: &str = "#ffffff";
/// The colour of grids and ticks.
pub const FAINT: &str = "#8c8c8c";

/// A dark and a light version of a colour. White can be read on the dark one, and the dark one on
/// the light, also when printed in grey.
pub(super) fn shades(colour: Colour) -> [&'static str; 2] {
    match colour {
        Colour::White => [INK, PAPER],
        Colour::Black => [INK, "#d9d9d9"],
        Colour::Red => ["#a8231b", "#fbe9e6"],
        Colour::Blue => ["#1c4f9c", "#dfe9f8"],
        Colour::Green => ["#17693a", "#b9e0c4"],
        Colour::Yellow => ["#6b5200", "#efd272"],
        Colour::Grey => ["#555555", "#f0f0f0"],
    }
}

/// Elements, in the order of painting.
#[derive(Default)]
pub struct Canvas {
    /// The SVG so far.
    pub elements: String,
}

impl Canvas {
    fn shape(&mut self, shape: String, fill: &str, stroke: &str) {
        self.elements += &format!("<{shape} fill=\"{fill}\" stroke=\"{stroke}\"/>\n");
    }

    /// A circle about its centre.
    pub fn circle(&mut self, [x, y]: Point, radius: f64, fill: &str, stroke: &str) {
        self.shape(format!(r#"circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}""#), fill, stroke);
    }

    /// A rectangle about its centre, with corners of radius `round`.
    pub fn rectangle(&mut self, centre: Point, size: Point, round: f64, fill: &str, stroke: &str) {
        let [width, height] = size;
        let (x, y) = (centre[0] - width / 2.0, centre[1] - height / 2.0);
        let place = format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#);
        self.shape(format!(r#"rect {place} rx="{round:.1}""#), fill, stroke);
    }

    /// A closed shape.
    pub fn polygon(&mut self, corners: &[Point], fill: &str, stroke: &str) {
        self.shape(format!(r#"polygon points="{}""#, listed(corners)), fill, stroke);
    }

    /// A line through the points.
    pub fn line(&mut self, points: &[Point], width: f64, stroke: &str) {
        let shape = format!(r#"polyline points="{}" stroke-width="{width:.1}""#, listed(points));
        self.shape(shape, "none", stroke);
    }

    /// A line whose `dashes` are lengths drawn and skipped in turn, or `none`.
    pub fn dashed(&mut self, points: &[Point], width: f64, stroke: &str, dashes: &str) {
        let style = format!(r#"stroke-width="{width:.1}" stroke-dasharray="{dashes}""#);
        self.shape(format!(r#"polyline points="{}" {style}"#, listed(points)), "none", stroke);
    }

    /// Text about its centre. Renderers disagree on `dominant-baseline`, so it is not used.
    pub fn label(&mut self, [x, y]: Point, size: f64, fill: &str, text: &str) {
        self.text([x, y + 0.36 * size], size, fill, r#" text-anchor="middle""#, text);
    }

    /// Text from the left end of its baseline, unless `attributes` say otherwise.
    pub fn text(&mut self, [x, y]: Point, size: f64, fill: &str, attributes: &str, text: &str) {
        let place = format!(r#"x="{x:.1}" y="{y:.1}" font-size="{size:.1}""#);
        self.elements +=
            &format!("<text {place} fill=\"{fill}\"{attributes}>{}</text>\n", escaped(text));
    }

    /// Adds another canvas, moved by an offset.
    pub fn place(&mut self, other: &Canvas, [x, y]: Point) {
        self.elements +=
            &format!("<g transform=\"translate({x:.1} {y:.1})\">\n{}</g>\n", other.elements);
    }
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// A text that XML takes as text, and never as markup.
pub fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in text.chars() {
        match letter {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            // XML has no way at all to write most of these.
            _ if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') => safe += " ",
            _ => safe.push(letter),
        }
    }
    safe
}
