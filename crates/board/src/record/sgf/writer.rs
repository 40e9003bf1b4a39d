//! Builds the text of one game.

use crate::record::{Record, one_line};
use torneio_rules::{Outcome, Seat, Size};

pub(crate) struct Writer {
    root: String,
    nodes: Vec<String>,
}

impl Writer {
    /// Begins a game whose `GM` is `number`.
    pub fn new(number: &str) -> Writer {
        let root = format!("FF[4]GM[{number}]CA[UTF-8]AP[Torneio:{}]", env!("CARGO_PKG_VERSION"));
        Writer { root, nodes: Vec::new() }
    }

    pub fn size(&mut self, Size { width, height }: Size) {
        let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
        self.root("SZ", [size]);
    }

    /// Adds a property to the root node, unless it has no values.
    pub fn root(&mut self, name: &str, values: impl IntoIterator<Item: AsRef<str>>) {
        self.root += &Writer::property(name, values);
    }

    pub fn node(&mut self, properties: &str) {
        self.nodes.push(format!(";{properties}"));
    }

    /// The text of a property, which is empty if it has no values.
    pub fn property(name: &str, values: impl IntoIterator<Item: AsRef<str>>) -> String {
        let escaped = |text: &str| {
            one_line(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")
        };
        let values: String =
            values.into_iter().map(|it| format!("[{}]", escaped(it.as_ref()))).collect();
        if values.is_empty() { values } else { format!("{name}{values}") }
    }

    /// Adds the players and the result. Both go by colour, and `black` is the seat that ends as
    /// Black, so `RE` points at the winner's name.
    pub fn finish(mut self, record: &Record, black: Seat) -> String {
        if let Some(names) = &record.players {
            self.root("PB", [&names[black]]);
            self.root("PW", [&names[black.other()]]);
        }
        if let Some(Outcome::Win(winner)) = record.result {
            let cause = match record.ending.as_deref() {
                None | Some("normal") => "",
                Some("resign") => "Resign",
                Some("time") => "Time",
                Some(_) => "Forfeit",
            };
            self.root("RE", [format!("{}+{cause}", if winner == black { 'B' } else { 'W' })]);
        }
        let lines: String =
            self.nodes.chunks(10).map(|line| format!("\n{}", line.concat())).collect();
        format!("(;{}{lines})\n", self.root)
    }
}
