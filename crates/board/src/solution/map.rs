//! The map of a position: what each move leads to, marked on the board.

use super::Answer;
use super::answer::{Fate, MoveAnswer};
use crate::drawing::{Badge, Figure};
use crate::wording::grouped;
use torneio_rules::{Colour, Layout, Square};

/// Where a map is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Medium {
    /// Text, with long lists of moves.
    Terminal,
    /// A picture, with short ones.
    Paper,
}

/// How a move is marked. Of the moves that share a cell, the least marks it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    /// It keeps the margin, in a game that is played for one.
    Best,
    Other(Fate),
}

impl Class {
    fn of(found: &MoveAnswer, answer: &Answer) -> Class {
        let is_best = answer.margin.is_some() && found.optimal == Some(true);
        if is_best { Class::Best } else { Class::Other(found.result) }
    }

    fn badge(self, layout: Layout) -> Badge {
        // Letters would pass for pieces, except among dots and lines, where `+` and `-` would.
        let (signs, colour) = match self {
            Class::Best => (['*', '*'], Colour::Blue),
            Class::Other(Fate::Won) => (['+', 'W'], Colour::Green),
            Class::Other(Fate::Unknown) => (['?', '?'], Colour::Grey),
            Class::Other(Fate::Drawn) => (['=', 'D'], Colour::Yellow),
            Class::Other(Fate::Lost) => (['-', 'L'], Colour::Red),
        };
        let has_best = layout == Layout::Dots;
        let strong = self == Class::Best || self == Class::Other(Fate::Won) && !has_best;
        Badge { sign: signs[usize::from(has_best)], colour, strong }
    }

    fn name(self) -> &'static str {
        match self {
            Class::Best => "keeps the margin",
            Class::Other(Fate::Won) => "won",
            Class::Other(Fate::Unknown) => "unknown",
            Class::Other(Fate::Drawn) => "drawn",
            Class::Other(Fate::Lost) => "lost",
        }
    }
}

impl Answer {
    /// The board with what each move leads to.
    pub fn map(&self, medium: Medium) -> Figure {
        map(self, medium)
    }
}

fn map(answer: &Answer, medium: Medium) -> Figure {
    let mut figure = Figure::new(answer.diagram.clone());
    let turn =
        answer.to_move.map_or("the game is over".to_owned(), |seat| format!("{seat} to move"));
    figure.title = format!("{}\n{turn}: {}", answer.game, answer.verdict());

    let moves = answer.moves.as_deref().unwrap_or_default();
    let mut classed: Vec<_> = moves.iter().map(|found| (Class::of(found, answer), found)).collect();
    classed.sort_by_key(|&(class, _)| class);
    let (layout, mut is_shared) = (answer.diagram.layout(), false);
    let flagged =
        |figure: &Figure, spot: Square| figure.badges.iter().any(|(cell, _)| *cell == spot);
    for &(class, found) in &classed {
        match found.spot {
            Some(spot) if flagged(&figure, spot) => is_shared = true,
            Some(spot) => figure.badges.push((spot, class.badge(layout))),
            None => {}
        }
    }
    if is_shared {
        figure.notes.push("A square shows the best of the moves that land on it.".to_owned());
    }
    // A square names a move only where it is the move's whole name, as in Hex.
    let is_vague = |found: &MoveAnswer| match found.spot {
        Some(spot) => layout == Layout::Squares && spot.to_string() != found.notation,
        None => true,
    };
    for group in classed.chunk_by(|one, other| one.0 == other.0) {
        let class = group[0].0;
        figure.legend.push((class.badge(layout), class.name().to_owned()));
        let all = is_shared || medium == Medium::Terminal;
        let listed = group.iter().map(|&(_, found)| found).filter(|found| all || is_vague(found));
        let names: Vec<_> = listed.map(|found| found.notation.as_str()).collect();
        if !names.is_empty() {
            figure.notes.push(list(class, &names, group.len(), medium));
        }
    }
    if medium == Medium::Terminal {
        figure.notes.extend(refutations(moves));
    }
    figure
}

/// Lines that give each bad move, and in brackets the reply that refutes it.
fn refutations(moves: &[MoveAnswer]) -> Vec<String> {
    const MOST: usize = 64;
    const WIDTH: usize = 90;
    let refuted = moves.iter().filter_map(|found| {
        let reply = found.refutation.as_ref().filter(|reply| !reply.is_empty())?;
        Some(format!("{} [{}]", found.notation, reply.join(" ")))
    });
    let mut items: Vec<String> = refuted.collect();
    if items.len() > MOST {
        items.splice(MOST.., ["… (--json lists them all)".to_owned()]);
    }
    let mut lines = Vec::from_iter(items.first().map(|_| "refuted by the reply:".to_owned()));
    for item in items {
        match lines.last_mut().filter(|line| line.len() + item.len() < WIDTH) {
            Some(line) => *line += &format!("  {item}"),
            None => lines.push(format!("  {item}")),
        }
    }
    lines
}

/// Lists some or all of the `count` moves of a class.
fn list(class: Class, names: &[&str], count: usize, medium: Medium) -> String {
    let most = match (medium, class) {
        (Medium::Paper, _) => 24,
        (_, Class::Other(Fate::Unknown | Fate::Lost)) => 60,
        _ => usize::MAX,
    };
    let shown = names[..names.len().min(most)].join(" ");
    let (name, total) = (class.name(), grouped(count as u64));
    match medium {
        _ if names.len() < count => format!("{name}, off the board: {shown}"),
        _ if count <= most => format!("{name} ({total}): {shown}"),
        Medium::Terminal => format!("{name} ({total}): {shown} … (--json lists them all)"),
        Medium::Paper => format!("{name} ({total}): {shown} …"),
    }
}
