//! What each move's search spent and found, and its text in the cell `figures` of `games.csv`.
//!
//! The cell is words joined by spaces. Each move after the opening has `SECONDS;NODES;DEPTH;VALUE;`
//! and then `MOVE=VISITS` for each move visited, and `MOVE>` for each move of another program's
//! line. `SOURCE!` marks a move that was not simply the search's choice. The last character tells the kinds apart, so a game's notation may hold anything but a
//! space.

use std::fmt::Write;
use std::time::Duration;

use serde::{Serialize, Serializer};

use torneio_board::record::line_notation;
use torneio_rules::{Move, State};
use torneio_search::{Decision, Source};

/// The figures of one move.
#[derive(Debug, PartialEq, Serialize)]
pub(crate) struct Figures<'a> {
    seconds: f64,
    nodes: u64,
    depth: Option<u32>,
    pub value: Option<f64>,
    #[serde(serialize_with = "as_map")]
    visits: Vec<(&'a str, u32)>,
    line: Vec<&'a str>,
    source: Option<&'static str>,
}

fn as_map<S: Serializer>(visits: &[(&str, u32)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(visits.iter().copied())
}

impl<'a> Figures<'a> {
    /// Adds to a cell the figures of a decision in `state`.
    pub fn write(cell: &mut String, state: &dyn State, found: &Decision, spent: Duration) {
        let gap = if cell.is_empty() { "" } else { " " };
        let depth = found.depth.map(|depth| depth.to_string()).unwrap_or_default();
        let value = found.value.filter(|value| value.is_finite());
        let value = value.map(|value| format!("{value:.4}")).unwrap_or_default();
        _ = write!(cell, "{gap}{:.6};{};{depth};{value};", spent.as_secs_f64(), found.nodes);
        if found.source != Source::Search {
            cell.extend([" ", found.source.name(), "!"]);
        }
        // Only a legal move has a notation, and a user's own agent may list any.
        for &(visited, visits) in found.visits.iter().filter(|entry| state.is_legal(entry.0)) {
            cell.push(' ');
            state.write_move(visited, cell);
            _ = write!(cell, "={visits}");
        }
    }

    /// Adds the moves that were expected from `state` to the figures that were written last.
    pub fn write_line(cell: &mut String, state: &dyn State, line: &[Move]) {
        line_notation(state, line).iter().for_each(|expected| cell.extend([" ", expected, ">"]));
    }

    /// Makes sure that the visits are about the move that was `played`. Runs of format 1 marked no
    /// source, and kept the visits of a search that a rule had overruled.
    pub fn reconcile(&mut self, played: &str) {
        if self.source != Some(Source::Search.name()) {
            return;
        }
        // Where a kept tree has proved every move lost, it is still the visits that choose.
        let is_proved =
            self.value == Some(1.0) || self.value == Some(-1.0) && self.visits.is_empty();
        if self.nodes == 0 && is_proved {
            (self.visits, self.source) = (Vec::new(), Some(Source::Proof.name()));
        } else if !self.visits.is_empty() && self.visits.iter().all(|visited| visited.0 != played) {
            (self.visits, self.source) = (Vec::new(), None);
        }
    }

    /// The figures of each move in a cell, unless it is damaged.
    pub fn read(cell: &'a str) -> Option<Vec<Figures<'a>>> {
        let mut all: Vec<Figures> = Vec::new();
        for word in cell.split_ascii_whitespace() {
            if let Some(numbers) = word.strip_suffix(';') {
                let numbers: Vec<&str> = numbers.split(';').collect();
                let [seconds, nodes, depth, value] = numbers[..] else { return None };
                all.push(Figures {
                    seconds: seconds.parse().ok()?,
                    nodes: nodes.parse().ok()?,
                    depth: (!depth.is_empty()).then(|| depth.parse()).transpose().ok()?,
                    value: (!value.is_empty()).then(|| value.parse()).transpose().ok()?,
                    visits: Vec::new(),
                    line: Vec::new(),
                    source: Some(Source::Search.name()),
                });
            } else if let Some(name) = word.strip_suffix('!') {
                let mut names = Source::ALL.map(Source::name).into_iter();
                all.last_mut()?.source = Some(names.find(|&known| known == name)?);
            } else if let Some(expected) = word.strip_suffix('>') {
                all.last_mut()?.line.push(expected);
            } else {
                let (visited, visits) = word.rsplit_once('=')?;
                all.last_mut()?.visits.push((visited, visits.parse().ok()?));
            }
        }
        Some(all)
    }
}

#[cfg(test)]
mod tests {
    use super::Figures;

    #[test]
    fn a_notation_may_hold_the_separators_and_damage_is_seen() {
        let read = Figures::read("0.5;7;;-0.25; a=b;=4 c=3 0.1;9;2;; a=1> ;>>").unwrap();
        assert_eq!(read[0].visits, [("a=b;", 4), ("c", 3)]);
        assert_eq!((read[0].value, read[1].depth, read[1].value), (Some(-0.25), Some(2), None));
        assert!(read[0].line.is_empty() && read[1].line == ["a=1", ";>"]);
        for damaged in ["c=3", "c>", "0.5;7;;", "0.5;x;;;", "0.5;7;;; c", ";", "0.5;7;;; luck!"] {
            assert_eq!(Figures::read(damaged), None, "{damaged}");
        }
    }
}
