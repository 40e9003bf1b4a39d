//! The board of a figure in SVG, for each layout.

use std::f64::consts::PI;

use super::canvas::{Canvas, FAINT, INK, PAPER, Point, shades};
use super::{Badge, Figure};
use torneio_rules::{Colour, Layout, Mark, Square};

/// The distance between neighbouring cells.
const CELL: f64 = 40.0;
/// The room for coordinates.
const RIM: f64 = 22.0;
const COORDINATE: f64 = 13.0;

/// The board, and its width and height.
pub(super) fn draw(figure: &Figure) -> (Canvas, Point) {
    let mut canvas = Canvas::default();
    let draw = match figure.diagram.layout() {
        Layout::Hexagons => hexagons,
        Layout::Dots => dots,
        Layout::Houses => houses,
        _ => squares,
    };
    let size = draw(figure, &mut canvas);
    (canvas, size)
}

fn badge_on(figure: &Figure, cell: Square) -> Option<Badge> {
    figure.badges.iter().find(|(flagged, _)| *flagged == cell).map(|&(_, badge)| badge)
}

/// The colours of a badge's ground and of its sign.
fn inks(badge: Badge) -> [&'static str; 2] {
    let [dark, light] = shades(badge.colour);
    if badge.strong { [dark, PAPER] } else { [light, dark] }
}

fn ground(badge: Option<Badge>) -> &'static str {
    badge.map_or(PAPER, |badge| inks(badge)[0])
}

/// A font's `*` and `-` are small and off centre, so the signs that are shapes are drawn as such.
fn sign(canvas: &mut Canvas, [x, y]: Point, size: f64, badge: Badge) {
    let (ink, arm, width) = (inks(badge)[1], 0.36 * size, 0.12 * size);
    let mut bar = |y: f64| canvas.line(&[[x - arm, y], [x + arm, y]], width, ink);
    match badge.sign {
        '-' => bar(y),
        '=' => [y - arm / 2.2, y + arm / 2.2].into_iter().for_each(bar),
        '+' => {
            bar(y);
            canvas.line(&[[x, y - arm], [x, y + arm]], width, ink);
        }
        '*' => {
            let tip = |n: usize| around([x, y], [0.52, 0.22][n % 2] * size, n as f64 * PI / 5.0);
            canvas.polygon(&(0..10).map(tip).collect::<Vec<_>>(), ink, "none");
        }
        other => canvas.label([x, y], size, ink, &other.to_string()),
    }
}

/// A badge on a small tile of its own, which no one can take for a round piece.
pub(super) fn tile(canvas: &mut Canvas, centre: Point, side: f64, badge: Badge) {
    let [ground, ink] = inks(badge);
    canvas.rectangle(centre, [side; 2], side / 5.0, ground, ink);
    sign(canvas, centre, 0.72 * side, badge);
}

/// The point at `angle` clockwise from straight up.
fn around([x, y]: Point, radius: f64, angle: f64) -> Point {
    [x + radius * angle.sin(), y - radius * angle.cos()]
}

/// What a square or a hexagon holds: a piece with its badge at the corner, or a badge alone.
fn contents(canvas: &mut Canvas, [x, y]: Point, mark: Option<&Mark>, badge: Option<Badge>) {
    let Some(Mark { text, colour }) = mark else {
        return badge.into_iter().for_each(|badge| sign(canvas, [x, y], 0.45 * CELL, badge));
    };
    let [dark, light] = shades(*colour);
    match colour {
        Colour::Grey => canvas.rectangle([x, y], [0.7 * CELL; 2], 2.0, "#b8b8b8", "none"),
        Colour::Black => canvas.circle([x, y], 0.38 * CELL, INK, PAPER),
        _ => canvas.circle([x, y], 0.38 * CELL, light, dark),
    }
    canvas.label([x, y], 0.4 * CELL, if *colour == Colour::Black { PAPER } else { dark }, text);
    if let Some(badge) = badge {
        tile(canvas, [x + 0.29 * CELL, y - 0.29 * CELL], 0.38 * CELL, badge);
    }
}

fn file(canvas: &mut Canvas, place: Point, x: u32) {
    let letter = ('a'..='z').nth(x as usize).map(String::from).unwrap_or_default();
    canvas.label(place, COORDINATE, INK, &letter);
}

fn rank(canvas: &mut Canvas, place: Point, y: u32) {
    canvas.label(place, COORDINATE, INK, &(y + 1).to_string());
}

fn squares(figure: &Figure, canvas: &mut Canvas) -> Point {
    let size = figure.diagram.size();
    let [width, height] = [size.width, size.height].map(|cells| f64::from(cells) * CELL);
    let centre = |x, y| [RIM + (f64::from(x) + 0.5) * CELL, height - (f64::from(y) + 0.5) * CELL];
    for cell in size.squares() {
        let (centre, badge) = (centre(cell.x, cell.y), badge_on(figure, cell));
        canvas.rectangle(centre, [CELL; 2], 0.0, ground(badge), FAINT);
        contents(canvas, centre, figure.diagram.mark(cell), badge);
    }
    canvas.rectangle([RIM + width / 2.0, height / 2.0], [width, height], 0.0, "none", INK);
    (0..size.width).for_each(|x| file(canvas, [centre(x, 0)[0], height + RIM / 2.0], x));
    (0..size.height).for_each(|y| rank(canvas, [RIM / 2.0, centre(0, y)[1]], y));
    [RIM + width, height + RIM]
}

fn hexagons(figure: &Figure, canvas: &mut Canvas) -> Point {
    let (size, radius) = (figure.diagram.size(), CELL / 3f64.sqrt());
    let (right, bottom) = (size.width.saturating_sub(1), size.height.saturating_sub(1));
    let centre = |x: u32, y: u32| {
        let [x, y] = [x, y].map(f64::from);
        [RIM + (x + y / 2.0 + 0.6) * CELL, RIM + (1.5 * y + 1.0) * radius]
    };
    let corners = |x, y, which: &[u32]| -> Vec<Point> {
        which.iter().map(|&n| around(centre(x, y), radius, f64::from(n) * PI / 3.0)).collect()
    };
    // The cells cover the inner half of each edge. White's edges are hollow, and Black's solid.
    let side = |x, which| (0..size.height).flat_map(|y| corners(x, y, which)).collect::<Vec<_>>();
    for edge in [side(0, &[5, 4, 3]), side(right, &[0, 1, 2])] {
        canvas.line(&edge, 10.0, INK);
        canvas.line(&edge, 8.0, PAPER);
    }
    for (y, which) in [(0, [5, 0, 1]), (bottom, [4, 3, 2])] {
        let edge: Vec<_> = (0..size.width).flat_map(|x| corners(x, y, &which)).collect();
        canvas.line(&edge, 10.0, INK);
    }
    for cell in size.squares() {
        let badge = badge_on(figure, cell);
        canvas.polygon(&corners(cell.x, cell.y, &[0, 1, 2, 3, 4, 5]), ground(badge), FAINT);
        contents(canvas, centre(cell.x, cell.y), figure.diagram.mark(cell), badge);
    }
    (0..size.width).for_each(|x| file(canvas, [centre(x, 0)[0], RIM / 4.0], x));
    (0..size.height)
        .for_each(|y| rank(canvas, [centre(0, y)[0] - 0.92 * CELL, centre(0, y)[1]], y));
    let [x, y] = centre(right, bottom);
    [x + CELL / 2.0 + 6.0, y + radius + 6.0]
}

fn dots(figure: &Figure, canvas: &mut Canvas) -> Point {
    const STEP: f64 = 0.8 * CELL;
    const INSET: f64 = 12.0;
    let size = figure.diagram.size();
    let [width, height] =
        [size.width, size.height].map(|cells| f64::from(cells.saturating_sub(1)) * STEP);
    let centre = |x, y| [RIM + INSET + f64::from(x) * STEP, INSET + height - f64::from(y) * STEP];
    // Boxes lie under lines, and lines under dots.
    let mut cells: Vec<Square> = size.squares().collect();
    cells.sort_by_key(|cell| 2 - cell.x % 2 - cell.y % 2);
    for cell in cells {
        let ([x, y], mark) = (centre(cell.x, cell.y), figure.diagram.mark(cell));
        let badge = badge_on(figure, cell);
        match (cell.x % 2, cell.y % 2, mark) {
            (0, 0, _) => canvas.circle([x, y], 4.5, INK, "none"),
            (1, 1, Some(Mark { text, colour })) => {
                let [dark, light] = shades(*colour);
                canvas.rectangle([x, y], [2.0 * STEP; 2], 0.0, light, "none");
                canvas.label([x, y], 0.5 * CELL, dark, text);
            }
            (1, 1, None) => {
                if let Some(badge) = badge {
                    canvas.rectangle([x, y], [2.0 * STEP; 2], 0.0, inks(badge)[0], "none");
                    sign(canvas, [x, y], 0.5 * CELL, badge);
                }
                continue;
            }
            (across, up, _) => {
                let [across, up] = [across, up].map(|half| f64::from(half) * STEP);
                let (width, ink) = if mark.is_some() { (4.0, INK) } else { (0.8, "#cccccc") };
                canvas.line(&[[x - across, y - up], [x + across, y + up]], width, ink);
            }
        }
        if let Some(badge) = badge {
            let shift = if cell.x % 2 + cell.y % 2 == 2 { STEP / 2.0 } else { 0.0 };
            tile(canvas, [x + shift, y - shift], 0.5 * CELL, badge);
        }
    }
    let low = height + 2.0 * INSET;
    (0..size.width)
        .step_by(2)
        .for_each(|x| file(canvas, [centre(x, 0)[0], low + RIM / 3.0], x / 2));
    (0..size.height).step_by(2).for_each(|y| rank(canvas, [RIM / 2.0, centre(0, y)[1]], y / 2));
    [RIM + width + 2.0 * INSET, low + RIM]
}

fn houses(figure: &Figure, canvas: &mut Canvas) -> Point {
    const STEP: f64 = 1.4 * CELL;
    let (width, middle) = (8.0 * STEP + 12.0, RIM + STEP + 6.0);
    canvas.rectangle([width / 2.0, middle], [width, 2.0 * STEP + 12.0], 30.0, "#f7f7f7", INK);
    for cell in figure.diagram.size().squares() {
        let Some(mark) = figure.diagram.mark(cell) else { continue };
        let (x, outward) = (6.0 + (f64::from(cell.x) + 0.5) * STEP, 1.0 - 2.0 * f64::from(cell.y));
        let is_house = (1..=6).contains(&cell.x);
        let y = if is_house { middle + outward * STEP / 2.0 } else { middle };
        let size = [0.82 * STEP, if is_house { 0.82 * STEP } else { 1.7 * STEP }];
        canvas.rectangle([x, y], size, 0.41 * STEP, PAPER, INK);
        canvas.label([x, y], 0.45 * CELL, INK, &mark.text);
        let names = match cell.y {
            0 => ["", "A", "B", "C", "D", "E", "F", "South"],
            _ => ["North", "f", "e", "d", "c", "b", "a", ""],
        };
        let name = names.get(cell.x as usize).unwrap_or(&"");
        canvas.label([x, middle + outward * (STEP + 6.0 + RIM / 2.0)], COORDINATE, INK, name);
        if let Some(badge) = badge_on(figure, cell) {
            tile(canvas, [x + 0.3 * STEP, y + outward * 0.33 * STEP], 0.48 * CELL, badge);
        }
    }
    [width, 2.0 * middle]
}
