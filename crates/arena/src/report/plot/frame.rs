//! What every plot has: a title, two axes and a grid.

use super::{Axis, FONT, Plot, text_width};
use crate::report::wording::clipped;
use torneio_board::drawing::canvas::{Canvas, FAINT, INK, Point};

const WIDTH: f64 = 380.0;
const TOP: f64 = 34.0;
const EDGE: f64 = 8.0;
const TICK: f64 = 4.0;
const GRID: &str = "#e6e6e6";
const ANCHOR_END: &str = r#" text-anchor="end""#;

/// A plot being drawn.
pub(crate) struct Frame {
    pub canvas: Canvas,
    title: String,
    axes: [Axis; 2],
    /// The corners of the area for data: top left and bottom right.
    pub corners: [Point; 2],
    /// The size of the whole so far.
    size: Point,
}

impl Frame {
    /// The usual height of the area for data.
    pub const HEIGHT: f64 = 230.0;

    pub fn new(title: &str, across: Axis, up: Axis, height: f64) -> Frame {
        let labels = up.ticks.iter().map(|(_, label)| text_width(label)).fold(0.0, f64::max);
        let left = EDGE + labels + 2.0 * TICK + if up.title.is_empty() { 0.0 } else { 20.0 };
        let corners = [[left, TOP], [left + WIDTH, TOP + height]];
        let size = [left + WIDTH + 3.0 * EDGE, TOP + height + 46.0];
        let (canvas, title) = (Canvas::default(), clipped(title, 110));
        let mut frame = Frame { canvas, title, axes: [across, up], corners, size };
        frame.draw_title();
        frame.draw_across();
        frame.draw_up();
        frame.canvas.line(&[[left, TOP], [left, TOP + height], corners[1]], 1.0, INK);
        frame
    }

    /// Where a pair of values is drawn.
    pub fn place(&self, x: f64, y: f64) -> Point {
        let [[left, top], [right, bottom]] = self.corners;
        let [across, up] = &self.axes;
        [left + across.share(x) * (right - left), bottom - up.share(y) * (bottom - top)]
    }

    /// Adds what `paint` draws, for which it may consult the frame.
    pub fn draw(&mut self, paint: impl FnOnce(&mut Canvas, &Frame)) {
        let mut canvas = std::mem::take(&mut self.canvas);
        paint(&mut canvas, self);
        self.canvas = canvas;
    }

    /// Text in a new line below the plot, after `indent`. Gives the point where the line starts.
    pub fn footnote(&mut self, indent: f64, size: f64, text: &str) -> Point {
        let width = indent + text_width(text) * size / FONT;
        let left = self.corners[0][0].min(64.0);
        let middle = self.size[1] + 4.0;
        self.canvas.text([left + indent, middle + 0.36 * size], size, INK, "", text);
        self.size = [self.size[0].max(left + width + EDGE), self.size[1] + 18.0];
        [left, middle]
    }

    /// A dashed line across, at a value.
    pub fn level(&mut self, y: f64) {
        let ([[left, _], [right, _]], [_, y]) = (self.corners, self.place(1.0, y));
        self.canvas.dashed(&[[left, y], [right, y]], 1.0, INK, "5 3");
    }

    /// `name` is what its file will be called after.
    pub fn finish(self, name: String) -> Plot {
        Plot { name, title: self.title, canvas: self.canvas, size: self.size }
    }

    fn draw_title(&mut self) {
        let width = 1.15 * text_width(&self.title);
        let left = self.corners[0][0].min(self.size[0] - width).max(EDGE);
        self.canvas.text([left, 20.0], 13.0, INK, r#" font-weight="bold""#, &self.title);
        self.size[0] = self.size[0].max(left + width);
    }

    fn draw_across(&mut self) {
        let [[left, top], [right, bottom]] = self.corners;
        let mut taken = f64::MIN;
        for (value, label) in &self.axes[0].ticks {
            let ([x, _], half) = (self.place(*value, 1.0), text_width(label) / 2.0);
            self.canvas.line(&[[x, bottom], [x, bottom + TICK]], 1.0, FAINT);
            if x - half > taken {
                self.canvas.line(&[[x, top], [x, bottom]], 1.0, GRID);
                self.canvas.label([x, bottom + 14.0], FONT, INK, label);
                taken = x + half + TICK;
                self.size[0] = self.size[0].max(taken);
            }
        }
        self.canvas.label([(left + right) / 2.0, bottom + 32.0], FONT, INK, &self.axes[0].title);
    }

    fn draw_up(&mut self) {
        let [[left, top], [right, bottom]] = self.corners;
        for (value, label) in &self.axes[1].ticks {
            let [_, y] = self.place(1.0, *value);
            self.canvas.line(&[[left, y], [right, y]], 1.0, GRID);
            self.canvas.line(&[[left - TICK, y], [left, y]], 1.0, FAINT);
            self.canvas.text([left - 2.0 * TICK, y + 0.36 * FONT], FONT, INK, ANCHOR_END, label);
        }
        let turned = r#" text-anchor="middle" transform="rotate(-90)""#;
        self.canvas.text(
            [-(top + bottom) / 2.0, EDGE + 10.0],
            FONT,
            INK,
            turned,
            &self.axes[1].title,
        );
    }
}
