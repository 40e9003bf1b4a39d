//! Markers, error bars and the arrows of bounds.

use crate::rating::Estimate;
use torneio_board::drawing::canvas::{Canvas, INK, PAPER, Point};

/// The look of a series. Any two differ in marker and in dashes, and not only in colour.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub ink: &'static str,
    pub dashes: &'static str,
    /// About the centre. A circle has none.
    corners: &'static [Point],
    is_hollow: bool,
}

const SQUARE: &[Point] = &[[-3.2, -3.2], [3.2, -3.2], [3.2, 3.2], [-3.2, 3.2]];
const DIAMOND: &[Point] = &[[0.0, -4.6], [4.2, 0.0], [0.0, 4.6], [-4.2, 0.0]];
/// No marker is a triangle, which could be taken for the arrow of a bound.
const HOURGLASS: &[Point] = &[[-3.8, -3.8], [3.8, -3.8], [-3.8, 3.8], [3.8, 3.8]];

pub(crate) const STYLES: [Style; 8] = [
    Style { ink: INK, dashes: "none", corners: &[], is_hollow: false },
    Style { ink: "#0b62a4", dashes: "6 3", corners: SQUARE, is_hollow: true },
    Style { ink: "#c24e00", dashes: "2 2", corners: DIAMOND, is_hollow: false },
    Style { ink: "#00795a", dashes: "8 2 2 2", corners: &[], is_hollow: true },
    Style { ink: "#9a3f84", dashes: "12 3", corners: SQUARE, is_hollow: false },
    Style { ink: "#7a6200", dashes: "4 4", corners: DIAMOND, is_hollow: true },
    Style { ink: "#555555", dashes: "1 3", corners: HOURGLASS, is_hollow: false },
    Style { ink: "#a8231b", dashes: "8 2 2 2 2 2", corners: HOURGLASS, is_hollow: true },
];

impl Style {
    pub fn marker(self, canvas: &mut Canvas, [x, y]: Point) {
        let fill = if self.is_hollow { PAPER } else { self.ink };
        let corners: Vec<_> = self.corners.iter().map(|[dx, dy]| [x + dx, y + dy]).collect();
        match corners.is_empty() {
            true => canvas.circle([x, y], 3.5, fill, self.ink),
            false => canvas.polygon(&corners, fill, self.ink),
        }
    }
}

/// The values that an axis must hold to show these estimates, with room for their arrows.
pub(crate) fn span(estimates: &[Estimate]) -> Vec<f64> {
    let mut values: Vec<_> =
        estimates.iter().flat_map(|known| [known.elo, known.low, known.high]).flatten().collect();
    let (least, most) =
        (values.iter().copied().reduce(f64::min), values.iter().copied().reduce(f64::max));
    let room = (0.12 * most.zip(least).map_or(0.0, |(most, least)| most - least)).max(20.0);
    // An arrow passes every other value, so that it is not taken to end among them.
    for known in estimates {
        match (known.low, known.high) {
            (Some(_), None) => values.extend(most.map(|most| most + room)),
            (None, Some(_)) => values.extend(least.map(|least| least - room)),
            _ => {}
        }
    }
    values
}

/// Draws a value as a marker and its interval as a bar. A lone bound is an arrow from the bound
/// to the edge of the `area`, since the value may lie anywhere that way. `place` locates an Elo,
/// and `rising` is the direction of more.
pub(crate) fn estimate(
    canvas: &mut Canvas,
    Estimate { elo, low, high }: Estimate,
    style: Style,
    place: impl Fn(f64) -> Point,
    rising: Point,
    area: [Point; 2],
) {
    let moved = |[x, y]: Point, along: f64, aside: f64| {
        [x + along * rising[0] + aside * rising[1], y + along * rising[1] + aside * rising[0]]
    };
    let mut line = |points: &[Point]| canvas.line(points, 1.2, style.ink);
    let cap = |end: Point| [moved(end, 0.0, -3.5), moved(end, 0.0, 3.5), end];
    match (low.map(&place), high.map(&place)) {
        (Some(from), Some(to)) if from != to => {
            line(&cap(from).into_iter().chain(cap(to).into_iter().rev()).collect::<Vec<_>>());
        }
        (Some(end), None) | (None, Some(end)) => {
            let way = if low.is_some() { 1.0 } else { -1.0 };
            let far = moved(end, way * 1e6, 0.0);
            let tip = [0, 1].map(|axis| {
                far[axis].max(area[0][axis].min(end[axis])).min(area[1][axis].max(end[axis]))
            });
            line(&cap(end));
            line(&[moved(tip, -6.0 * way, -4.0), tip, moved(tip, -6.0 * way, 4.0)]);
            // Having no marker, it shows its series by its dashes.
            canvas.dashed(&[end, tip], 1.2, style.ink, style.dashes);
        }
        _ => {}
    }
    if let Some(elo) = elo {
        style.marker(canvas, place(elo));
    }
}
