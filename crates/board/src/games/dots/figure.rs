//! The report shown: the board with its parts and notable lines marked, and the prose below it.

use std::fmt;

use super::prose::{self, Section};
use super::report::Report;
use crate::drawing::{Badge, Figure};
use crate::wording::wrap;
use torneio_rules::bits::Bits;
use torneio_rules::{Colour, Square};
use torneio_search::games::dots::chains::Lines;
use torneio_search::solve::Area;

/// The board and its legend.
fn marked(report: &Report) -> Figure {
    let (analysis, [first, second]) = (&report.analysis, report.score);
    let mut figure = Figure::new(report.diagram.clone());
    let turn = report.to_move.map_or("the game is over".into(), |seat| format!("{seat} to move"));
    figure.title = format!("{}\n{turn}; first {first}, second {second}", report.game);

    let mut mark = |sign, colour, strong, meaning: &str, cells: Vec<Square>| {
        let badge = Badge { sign, colour, strong };
        figure.legend.extend((!cells.is_empty()).then(|| (badge, meaning.to_owned())));
        figure.badges.extend(cells.into_iter().map(|cell| (cell, badge)));
    };
    for Area { sign, colour, meaning, cells, .. } in analysis.marks().areas {
        mark(sign.chars().next().unwrap_or('?'), colour, false, &meaning, cells);
    }
    let lines = |set: Lines| set.members().map(|n| analysis.lattice.line_cell(n)).collect();
    // Where the best line is known, a mark for control would only tempt the reader away from it.
    match (analysis.finish, analysis.nimstring.winning) {
        (Some(finish), _) => mark('!', Colour::Blue, true, "best line", lines(1 << finish.best)),
        (None, Some(winning)) => mark('*', Colour::Blue, true, "keeps control", lines(winning)),
        (None, None) => {}
    }
    figure
}

impl Report {
    /// The board with the explanation below it, to stand alone as a picture.
    pub fn figure(&self) -> Figure {
        const MOST_LISTED: usize = 12;
        let mut figure = marked(self);
        for Section { heading, rows } in prose::sections(self, MOST_LISTED) {
            figure.notes.push(heading.to_uppercase());
            figure.notes.extend(rows.into_iter().map(|(label, text)| format!("{label}: {text}")));
        }
        figure
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LABEL: usize = 14;
        const WIDTH: usize = 80;
        let board = marked(self).text(f.alternate());
        write!(f, "{board}\n\nposition  {}", self.position)?;
        for Section { heading, rows } in prose::sections(self, usize::MAX) {
            write!(f, "\n\n{heading}")?;
            for (label, text) in rows {
                for (index, line) in wrap(&text, WIDTH).iter().enumerate() {
                    write!(f, "\n  {:LABEL$}{line}", if index == 0 { label } else { "" })?;
                }
            }
        }
        self.svg.iter().try_for_each(|name| write!(f, "\n\nThe figure is in {name}"))
    }
}
