//! Elo or score against another quantity, in several series.

use super::marks::Style;
use super::{Axis, FONT, Frame, STYLES, estimate, label, span, text_width};
use crate::rating::Estimate;
use torneio_board::drawing::canvas::{Canvas, INK, Point};

const SMALL: f64 = 10.0;

/// What the dots' estimates are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Elo,
    /// The share of the points, in percent.
    Score,
}

pub(crate) struct Series {
    pub name: String,
    /// In the order in which a line joins them.
    pub dots: Vec<Dot>,
    pub is_joined: bool,
}

pub(crate) struct Dot {
    pub x: f64,
    pub estimate: Estimate,
    /// Written beside it where there is room. It may be empty.
    pub tag: String,
}

/// Draws as many series as there are [`STYLES`]. They are moved `dodge` apart, so that their bars
/// do not hide each other.
pub(crate) fn curves(
    title: &str,
    (across, measure): (Axis, Measure),
    series: &[Series],
    dodge: f64,
) -> Frame {
    let dots = || series.iter().flat_map(|series| &series.dots);
    let estimates: Vec<_> = dots().map(|dot| dot.estimate).collect();
    let up = match measure {
        Measure::Elo => Axis::linear("Elo, with 95% interval", span(&estimates), 1.0),
        Measure::Score => Axis::between("Score in %, with 95% interval", [-3.0, 103.0], 1.0),
    };
    let mut frame = Frame::new(title, across, up, Frame::HEIGHT);
    for (index, (one, style)) in series.iter().zip(STYLES).enumerate() {
        let shift = dodge * (index as f64 - (series.len() - 1) as f64 / 2.0);
        frame.draw(|canvas, frame| one.draw(canvas, frame, style, shift));
        if !one.name.is_empty() {
            let [x, y] = frame.footnote(40.0, FONT, &label(&one.name));
            if one.is_joined || one.dots.iter().any(|dot| dot.estimate.elo.is_none()) {
                frame.canvas.dashed(&[[x, y], [x + 32.0, y]], 1.2, style.ink, style.dashes);
            }
            style.marker(&mut frame.canvas, [x + 16.0, y]);
        }
    }
    tag(&mut frame, &dots().collect::<Vec<_>>());
    frame.explain_arrows(&estimates);
    frame
}

impl Series {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame, style: Style, shift: f64) {
        let place = |dot: &Dot, elo: f64| {
            let [x, y] = frame.place(dot.x, elo);
            [x + shift, y]
        };
        for stretch in self.dots.split(|dot| dot.estimate.elo.is_none()) {
            let line: Vec<_> =
                stretch.iter().filter_map(|dot| Some(place(dot, dot.estimate.elo?))).collect();
            if self.is_joined && line.len() > 1 {
                canvas.dashed(&line, 1.2, style.ink, style.dashes);
            }
        }
        for dot in &self.dots {
            estimate(
                canvas,
                dot.estimate,
                style,
                |elo| place(dot, elo),
                [0.0, -1.0],
                frame.corners,
            );
        }
    }
}

/// Writes each tag at a corner of its dot where it covers no other tag or dot.
fn tag(frame: &mut Frame, dots: &[&Dot]) {
    let centre = |dot: &&Dot| {
        let Estimate { elo, low, high } = dot.estimate;
        frame.place(dot.x, elo.or(low).or(high).unwrap_or_default())
    };
    let centres: Vec<_> = dots.iter().map(centre).collect();
    let mut taken: Vec<[Point; 2]> =
        centres.iter().map(|[x, y]| [[x - 4.0, y - 4.0], [x + 4.0, y + 4.0]]).collect();
    let [[left, _], [right, _]] = frame.corners;
    for (dot, [x, y]) in dots.iter().zip(centres).filter(|(dot, _)| !dot.tag.is_empty()) {
        let text = label(&dot.tag);
        let width = text_width(&text) * SMALL / FONT;
        let spots = [[6.0, 2.0], [-6.0 - width, -12.0], [6.0, -12.0], [-6.0 - width, 2.0]];
        let mut boxes =
            spots.into_iter().map(|[dx, dy]| [[x + dx, y + dy], [x + dx + width, y + dy + SMALL]]);
        let is_free = |[from, to]: &[Point; 2]| {
            let misses = |[a, b]: &[Point; 2]| (0..2).any(|n| to[n] < a[n] || b[n] < from[n]);
            left < from[0] && to[0] < right + 20.0 && taken.iter().all(misses)
        };
        if let Some(free @ [[x, _], [_, y]]) = boxes.find(is_free) {
            frame.canvas.text([x, y - 1.5], SMALL, INK, "", &text);
            taken.push(free);
        }
    }
}

impl Frame {
    /// Says what an arrow means, if any of the estimates is drawn as one.
    pub fn explain_arrows(&mut self, estimates: &[Estimate]) {
        if estimates.iter().any(|known| known.low.is_some() != known.high.is_some()) {
            self.footnote(
                0.0,
                SMALL,
                "An arrow starts at a 97.5% bound: the Elo may lie anywhere along it, or beyond.",
            );
        }
    }
}
