//! Figures as SVG: each board with its title, legend and notes.

use super::canvas::{Canvas, INK, PAPER, Point, escaped};
use super::{Figure, layouts};
use crate::wording::wrap;

const MARGIN: f64 = 14.0;
const GAP: f64 = 30.0;
const NARROWEST: f64 = 300.0;
const TITLE: f64 = 15.0;
const BODY: f64 = 12.0;
/// The width of a character for each unit of font size. It allows for the widest usual fonts.
const PITCH: f64 = 0.6;

/// One `<svg>` element with the figures side by side. It uses no ids, styles or scripts, so it is
/// a file as it stands and can also be put inside HTML.
pub fn svg(figures: &[Figure]) -> String {
    let boards: Vec<_> = figures.iter().map(layouts::draw).collect();
    let title = |(figure, (_, [width, _])): (&Figure, &(Canvas, Point))| -> Vec<String> {
        figure.title.lines().flat_map(|line| wrap(line, columns(*width, TITLE))).collect()
    };
    let titles: Vec<_> = figures.iter().zip(&boards).map(title).collect();
    // The boards stay level when one title is longer than another.
    let top = titles.iter().map(Vec::len).max().unwrap_or(0) as f64 * 1.3 * TITLE + 10.0;
    let (mut page, mut left, mut height) = (Canvas::default(), MARGIN, 0f64);
    for ((figure, (board, size)), title) in figures.iter().zip(&boards).zip(&titles) {
        let mut panel = Canvas::default();
        for (row, line) in title.iter().enumerate() {
            let place = [0.0, (row as f64 * 1.3 + 0.9) * TITLE];
            panel.text(place, TITLE, INK, r#" font-weight="bold""#, line);
        }
        panel.place(board, [0.0, top]);
        height = height.max(explain(figure, &mut panel, [size[0], top + size[1] + 6.0]));
        page.place(&panel, [left, MARGIN]);
        left += size[0].max(NARROWEST) + GAP;
    }
    let (width, height) = ((left - GAP + MARGIN).ceil(), (height + 2.0 * MARGIN).ceil());
    let name: Vec<_> = figures.iter().map(|figure| escaped(&figure.title)).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"Helvetica, Arial, sans-serif\" \
         stroke-linecap=\"round\" stroke-linejoin=\"round\" role=\"img\">\n<title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"{PAPER}\"/>\n{}</svg>\n",
        name.join("; "),
        page.elements
    )
}

/// The characters that fit in the panel of a board of this width.
fn columns(width: f64, font: f64) -> usize {
    (width.max(NARROWEST) / (PITCH * font)) as usize
}

/// Writes the legend, the caption and the notes below a board's far corner. Returns their bottom.
fn explain(figure: &Figure, panel: &mut Canvas, [width, mut y]: Point) -> f64 {
    const ROW: f64 = 24.0;
    let mut x = 0.0;
    for (badge, meaning) in &figure.legend {
        let length = ROW + meaning.chars().count() as f64 * PITCH * BODY;
        if x > 0.0 && x + length > width.max(NARROWEST) {
            (x, y) = (0.0, y + ROW);
        }
        layouts::tile(panel, [x + 9.0, y + ROW / 2.0], 17.0, *badge);
        panel.text([x + ROW, y + ROW / 2.0 + 0.36 * BODY], BODY, INK, "", meaning);
        x += length + 14.0;
    }
    y += if figure.legend.is_empty() { 0.0 } else { ROW };
    let notes = figure.notes.iter().map(String::as_str);
    for paragraph in [figure.diagram.caption()].into_iter().chain(notes) {
        y += 3.0;
        for line in wrap(paragraph, columns(width, BODY)) {
            y += 1.3 * BODY;
            panel.text([0.0, y], BODY, INK, "", &line);
        }
    }
    y
}

#[cfg(test)]
mod tests {
    use super::super::Badge;
    use super::*;
    use torneio_rules::{Colour, Diagram, Layout, Size, Square};

    #[test]
    fn text_is_escaped_in_every_layout() {
        let (text, cell) = ("<&\u{7}>", Square { x: 1, y: 1 });
        for layout in [Layout::Squares, Layout::Hexagons, Layout::Dots, Layout::Houses] {
            let mut diagram = Diagram::new(layout, Size::new(3, 3)).with_caption(text);
            diagram.put(cell, text, Colour::Red);
            let badge = Badge { sign: '<', colour: Colour::Blue, strong: false };
            let (badges, legend) = (vec![(cell, badge)], vec![(badge, text.to_owned())]);
            let (title, notes) = (text.to_owned(), vec![text.to_owned()]);
            let drawn = svg(&[Figure { title, diagram, badges, legend, notes }]);
            assert_eq!(drawn.matches("&lt;&amp; &gt;").count(), 6, "{drawn}");
            assert_eq!(drawn.matches(">&lt;<").count(), 2, "{drawn}");
        }
    }
}
