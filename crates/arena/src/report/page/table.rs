//! Tables of text, which know how many bytes of the page they take at most.

use serde::Serialize;

use crate::report::wording::clipped;

#[derive(Serialize)]
pub(super) struct Table {
    title: &'static str,
    head: Vec<Cell>,
    pub rows: Vec<Vec<Cell>>,
    note: String,
    /// Whether it is hidden until its title is clicked.
    is_folded: bool,
}

#[derive(Default, Serialize)]
pub(super) struct Cell {
    text: String,
    /// A second line, in small print.
    below: String,
    /// Shown under the pointer.
    hint: String,
    class: &'static str,
    /// Where a click on it leads.
    link: String,
}

impl Table {
    pub fn new(title: &'static str, head: Vec<Cell>, rows: Vec<Vec<Cell>>, note: &str) -> Table {
        Table { title, head, rows, note: note.to_owned(), is_folded: false }
    }

    pub fn folded(self) -> Table {
        Table { is_folded: true, ..self }
    }

    /// Drops all but the first rows, and says so.
    pub fn keep(&mut self, rows: usize) {
        if rows < self.rows.len() {
            self.note = format!("The first {rows} of {} rows. {}", self.rows.len(), self.note);
            self.rows.truncate(rows);
        }
    }

    /// The bytes of all but the rows.
    pub fn overhead(&self) -> usize {
        300 + Table::row_weight(&self.head) + weight(&self.note)
    }

    pub fn row_weight(row: &[Cell]) -> usize {
        let part = |text: &str| if text.is_empty() { 0 } else { 15 + weight(text) };
        let cell = |cell: &Cell| 9 + weight(&cell.text) + part(&cell.below) + part(&cell.hint);
        10 + row.iter().map(|one| cell(one) + part(one.class) + part(&one.link)).sum::<usize>()
    }
}

impl Cell {
    /// Lies to the right.
    pub fn number(text: impl Into<String>) -> Cell {
        Cell { text: text.into(), ..Cell::default() }
    }

    /// Lies to the left.
    pub fn text(text: &str) -> Cell {
        Cell::number(clipped(text, 500)).class("text")
    }

    pub fn below(self, below: String) -> Cell {
        Cell { below, ..self }
    }

    pub fn link(self, link: String) -> Cell {
        Cell { link, ..self }
    }

    pub fn hint(self, hint: String) -> Cell {
        Cell { hint, ..self }
    }

    pub fn class(self, class: &'static str) -> Cell {
        Cell { class, ..self }
    }
}

/// The most bytes that a text takes once it is escaped.
pub(super) fn weight(text: &str) -> usize {
    text.len() + 5 * text.bytes().filter(|byte| b"<>&\"'/".contains(byte)).count()
}
