//! Sampled games, played again for the viewer.
//!
//! Drawing every position would take megabytes and seconds. A cell only ever shows a few different
//! marks, so a few boards, the *sheets*, hold them all: sheet n has each cell's nth mark. A move is
//! then the list of the cells that it changes, each with the sheet to copy it from.

use std::collections::HashMap;

use serde::Serialize;

use super::run::Run;
use super::totals::Sampled;
use super::wording::clipped;
use crate::openings::origin;
use torneio_board::drawing::{self, Figure};
use torneio_rules::{Diagram, Mark, Seat, Square};
use torneio_search::Ruleset;

/// A viewer's part of the page.
#[derive(Serialize)]
pub(super) struct Viewer {
    /// `<svg>` elements, of which the first is the game's start.
    sheets: String,
    /// JSON that is safe inside a `<script>` element.
    data: String,
    pub games: usize,
}

#[derive(Serialize)]
struct Replay {
    id: u64,
    opening: u64,
    seats: [String; 2],
    result: &'static str,
    ending: &'static str,
    /// The first is the start, which has no move. Its changes set up the game's position.
    frames: Vec<Frame>,
    /// Why the frames end before the game does.
    fault: Option<String>,
}

/// A move, the seat that made it, the place of the new caption, and each change as `[x, y, sheet]`.
#[derive(Serialize)]
struct Frame(String, usize, usize, Vec<[usize; 3]>);

/// All that the boards have shown so far.
struct Palette {
    start: Diagram,
    cells: Vec<(Square, Vec<Option<Mark>>)>,
    captions: HashMap<String, usize>,
}

impl Viewer {
    /// As much of a game's sample as takes at most `room` bytes, if any does.
    pub fn new(run: &Run, game: usize, rules: &Ruleset, room: usize) -> Option<Viewer> {
        let sample: Vec<_> = run.played[game].sample.values().collect();
        let mut count = sample.len();
        while count > 0 {
            let viewer = Viewer::of(run, rules, &sample[..count])?;
            if viewer.bytes() <= room {
                return Some(viewer);
            }
            count = count / 4 * 2;
        }
        None
    }

    pub fn bytes(&self) -> usize {
        self.sheets.len() + self.data.len()
    }

    fn of(run: &Run, rules: &Ruleset, records: &[&Sampled]) -> Option<Viewer> {
        let mut palette = Palette::new(rules.start().diagram());
        let mut games: Vec<_> =
            records.iter().map(|record| replay(run, rules, record, &mut palette)).collect();
        games.sort_by_key(|game| game.id);
        let mut captions = vec![""; palette.captions.len()];
        palette.captions.iter().for_each(|(caption, &place)| captions[place] = caption);
        let data = serde_json::to_string(&(captions, &games)).ok()?.replace('<', "\\u003c");
        Some(Viewer { sheets: palette.sheets(), data, games: games.len() })
    }
}

fn replay(run: &Run, rules: &Ruleset, record: &Sampled, palette: &mut Palette) -> Replay {
    let mut frames = Vec::new();
    let outcome = add_frames(rules, record, palette, &mut frames);
    if frames.is_empty() {
        frames.push(Frame(String::new(), 0, palette.caption(&palette.start.clone()), Vec::new()));
    }
    let game = &record.game;
    Replay {
        id: game.fixture.id(),
        opening: game.fixture.opening,
        seats: game.fixture.seats.map(|agent| clipped(run.agent_name(agent), 100)),
        result: ["0–1", "½–½", "1–0"][(game.outcome.sign(Seat::First) + 1) as usize],
        ending: game.ending.name(),
        fault: outcome.err().map(|cause| format!("Move {} cannot be shown: {cause}", frames.len())),
        frames,
    }
}

/// Adds a frame for the start and for each move, as far as they can be shown.
fn add_frames(
    rules: &Ruleset,
    record: &Sampled,
    palette: &mut Palette,
    frames: &mut Vec<Frame>,
) -> Result<(), String> {
    let mut shown = palette.start.clone();
    let mut show = |text: &str, mover: Seat, next: Diagram| {
        let changes = palette.changes(&shown, &next).ok_or("the board changes its shape")?;
        frames.push(Frame(text.to_owned(), mover as usize, palette.caption(&next), changes));
        shown = next;
        Ok::<_, String>(())
    };
    let mut state = origin(rules, &record.position).map_err(|error| error.to_string())?;
    show("", Seat::First, state.diagram())?;
    record.moves.split_whitespace().try_for_each(|text| {
        let mover = state.to_move().ok_or("the game is already over")?;
        state.play(state.read_move(text).map_err(|error| error.to_string())?);
        show(text, mover, state.diagram())
    })
}

impl Palette {
    fn new(start: Diagram) -> Palette {
        let cells = start.size().squares().map(|cell| (cell, vec![start.mark(cell).cloned()]));
        Palette { cells: cells.collect(), start, captions: HashMap::new() }
    }

    fn caption(&mut self, diagram: &Diagram) -> usize {
        let next = self.captions.len();
        *self.captions.entry(diagram.caption().to_owned()).or_insert(next)
    }

    /// Gives `None` unless the two boards have the same shape.
    fn changes(&mut self, old: &Diagram, new: &Diagram) -> Option<Vec<[usize; 3]>> {
        if (old.layout(), old.size()) != (new.layout(), new.size()) {
            return None;
        }
        let changed = self.cells.iter_mut().filter(|(cell, _)| old.mark(*cell) != new.mark(*cell));
        let change = |(cell, marks): &mut (Square, Vec<Option<Mark>>)| {
            let mark = new.mark(*cell);
            let sheet =
                marks.iter().position(|known| known.as_ref() == mark).unwrap_or_else(|| {
                    marks.push(mark.cloned());
                    marks.len() - 1
                });
            [cell.x as usize, cell.y as usize, sheet]
        };
        Some(changed.map(change).collect())
    }

    fn sheets(&self) -> String {
        let sheet = |index: usize| {
            let mut diagram = Diagram::new(self.start.layout(), self.start.size());
            for (cell, marks) in &self.cells {
                if let Some(Some(Mark { text, colour })) = marks.get(index) {
                    diagram.put(*cell, text, *colour);
                }
            }
            drawing::svg_in_cells(&Figure::new(diagram))
        };
        let count = self.cells.iter().map(|(_, marks)| marks.len()).max().unwrap_or(1);
        (0..count).map(sheet).collect()
    }
}
