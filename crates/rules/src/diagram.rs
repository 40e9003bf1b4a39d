//! Boards for people: what stands where, and its drawing in plain text.

use std::fmt;

use compact_str::{CompactString, ToCompactString};

use crate::{Size, Square};

/// How the cells of a [`Diagram`] lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// A chess board with `a1` bottom left.
    Squares,
    /// A rhombus of hexagons with `a1` top left.
    Hexagons,
    /// Dots where both coordinates are even, boxes where both are odd, and lines between them.
    Dots,
    /// Two rows of six houses in columns 1 to 6, South's in row 0. South's store is (7, 0) and
    /// North's (0, 1).
    Houses,
}

/// The colour in which a [`Mark`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Colour {
    White,
    Black,
    Red,
    Blue,
    Green,
    Yellow,
    Grey,
}

/// What a cell shows: a piece, a drawn line, a count of seeds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mark {
    /// One letter; up to three in a box, and two in a house. A report draws millions of marks, so a
    /// short text allocates nothing.
    pub text: CompactString,
    /// Its colour.
    pub colour: Colour,
}

/// A position as a picture, apart from any way of drawing it. `Display` gives plain text.
///
/// ```
/// use torneio_rules::{Colour, Diagram, Layout, Size, Square};
///
/// let mut diagram = Diagram::new(Layout::Squares, Size::new(3, 1));
/// diagram.put(Square { x: 1, y: 0 }, 'X', Colour::Red);
/// assert_eq!(diagram.to_string(), " 1 . X .\n   a b c");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    layout: Layout,
    size: Size,
    marks: Vec<Option<Mark>>,
    /// It is empty until there is a note.
    notes: Vec<Option<Mark>>,
    caption: String,
}

impl Diagram {
    /// An empty picture of `size` cells.
    pub fn new(layout: Layout, size: Size) -> Diagram {
        let marks = vec![None; (size.width * size.height) as usize];
        Diagram { layout, size, notes: Vec::new(), marks, caption: String::new() }
    }

    /// Shows `text` in a cell, in place of what was there.
    #[inline]
    pub fn put(&mut self, cell: Square, text: impl fmt::Display, colour: Colour) {
        let text = text.to_compact_string();
        self.marks[cell.index(self.size.width) as usize] = Some(Mark { text, colour });
    }

    /// Adds one character of comment to a cell, beside what stands there. It hides a drawn line of
    /// [`Layout::Dots`] that leaves it no room.
    pub fn note(&mut self, cell: Square, sign: char, colour: Colour) {
        let text = sign.to_compact_string();
        self.notes.resize(self.marks.len(), None);
        self.notes[cell.index(self.size.width) as usize] = Some(Mark { text, colour });
    }

    /// The picture with a line below it that says what its marks mean.
    #[must_use]
    pub fn with_caption(self, caption: impl Into<String>) -> Diagram {
        Diagram { caption: caption.into(), ..self }
    }

    /// How the cells lie.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The number of cells each way.
    pub fn size(&self) -> Size {
        self.size
    }

    /// What a cell shows, if anything.
    #[inline]
    pub fn mark(&self, cell: Square) -> Option<&Mark> {
        self.marks[cell.index(self.size.width) as usize].as_ref()
    }

    /// The line below the picture; it may be empty.
    pub fn caption(&self) -> &str {
        &self.caption
    }

    /// The picture in text, with each mark and note passed through `paint`, which may wrap it in a
    /// terminal's colour codes.
    pub fn render(&self, paint: &dyn Fn(&str, Colour) -> String) -> String {
        let cell = |x, y, width: usize, empty: &str| {
            let index = Square { x, y }.index(self.size.width) as usize;
            let note = self.notes.get(index).and_then(Option::as_ref);
            let mut shown: Vec<_> = self.marks[index].iter().chain(note).collect();
            let used = |shown: &[&Mark]| shown.iter().map(|mark| mark.text.chars().count()).sum();
            if shown.len() == 2 && width < used(&shown) {
                shown.remove(0);
            }
            if shown.is_empty() {
                return format!("{empty:^width$}");
            }
            let text: String = shown.iter().map(|mark| paint(&mark.text, mark.colour)).collect();
            let spare = width.saturating_sub(used(&shown));
            format!("{}{text}{}", " ".repeat(spare / 2), " ".repeat(spare.div_ceil(2)))
        };
        let mut lines = match self.layout {
            Layout::Squares => self.grid((0..self.size.height).rev(), 0, &cell),
            Layout::Hexagons => self.grid(0..self.size.height, 1, &cell),
            Layout::Dots => self.dots(&cell),
            Layout::Houses => houses(&cell),
        };
        lines.extend((!self.caption.is_empty()).then(|| self.caption.clone()));
        lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
    }

    /// Ranks from top to bottom, each indented `slant` columns more than the one above.
    fn grid(&self, ranks: impl Iterator<Item = u32>, slant: usize, cell: &Cell) -> Vec<String> {
        let mut lines = vec![format!("   {}", file_letters(self.size.width, " "))];
        for (row, y) in ranks.enumerate() {
            let cells: String = (0..self.size.width).map(|x| cell(x, y, 2, ".")).collect();
            lines.push(format!("{}{:>2} {cells}", " ".repeat(row * slant), y + 1));
        }
        if slant == 0 {
            lines.rotate_left(1);
        }
        lines
    }

    fn dots(&self, cell: &Cell) -> Vec<String> {
        let row = |y: u32| {
            let label = if y.is_multiple_of(2) { (y / 2 + 1).to_string() } else { String::new() };
            let cells = (0..self.size.width).map(|x| match (x % 2, y % 2) {
                (0, 0) => "+".to_owned(),
                (0, _) => cell(x, y, 1, ""),
                _ => cell(x, y, 3, ""),
            });
            format!("{label:>2} {}", cells.collect::<String>())
        };
        let files = format!("   {}", file_letters(self.size.width.div_ceil(2), "   "));
        (0..self.size.height).rev().map(row).chain([files]).collect()
    }
}

/// Draws cell (x, y) at a width, showing the given text if it is empty.
type Cell<'a> = dyn Fn(u32, u32, usize, &str) -> String + 'a;

fn file_letters(count: u32, gap: &str) -> String {
    ('a'..='z').take(count as usize).map(String::from).collect::<Vec<_>>().join(gap)
}

fn houses(cell: &Cell) -> Vec<String> {
    let row = |y| (1..=6).map(|x| format!("({})", cell(x, y, 3, ""))).collect::<String>();
    vec![
        "            f    e    d    c    b    a".to_owned(),
        format!("North {} {}", cell(0, 1, 3, ""), row(1)),
        format!("          {} {} South", row(0), cell(7, 0, 3, "")),
        "            A    B    C    D    E    F".to_owned(),
    ]
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&|text, _| text.to_owned()))
    }
}
