//! A figure as text.

use super::{Badge, Figure};
use crate::wording::wrap;
use torneio_rules::Colour;

const WIDTH: usize = 96;

fn painted(text: &str, colour: Colour) -> String {
    // Black or white would vanish on one background or the other.
    let code = match colour {
        Colour::Black => return text.to_owned(),
        Colour::White => "1",
        Colour::Grey => "2",
        Colour::Red => "31",
        Colour::Green => "1;32",
        Colour::Yellow => "33",
        Colour::Blue => "94",
    };
    format!("\x1b[{code}m{text}\x1b[0m")
}

impl Figure {
    /// The figure as lines of text, with or without a terminal's colour codes.
    pub fn text(&self, coloured: bool) -> String {
        let paint =
            |text: &str, colour| if coloured { painted(text, colour) } else { text.to_owned() };
        let mut diagram = self.diagram.clone();
        for &(cell, badge) in &self.badges {
            diagram.note(cell, badge.sign, badge.colour);
        }
        let entry = |(badge, meaning): &(Badge, String)| {
            format!("{} {meaning}", paint(&badge.sign.to_string(), badge.colour))
        };
        let legend = self.legend.iter().map(entry).collect::<Vec<_>>().join("   ");
        let mut lines = vec![self.title.clone(), diagram.render(&paint), legend];
        lines.extend(self.notes.iter().map(|note| wrap(note, WIDTH).join("\n    ")));
        lines.retain(|line| !line.is_empty());
        lines.join("\n")
    }
}
