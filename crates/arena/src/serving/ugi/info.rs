//! The `info` lines that tell a controller what a search has found.

use std::time::Duration;

use torneio_board::record::line_notation;
use torneio_rules::State;
use torneio_search::Decision;

/// A line for each of the `top` best moves, or none if the agent did not search. They are numbered
/// by `multipv` if more than one was asked for.
pub(super) fn lines(
    state: &dyn State,
    found: &Decision,
    top: usize,
    time: Duration,
) -> Vec<String> {
    let has_searched = (found.nodes > 0 || found.value.is_some()) && state.is_legal(found.best);
    let candidates = found.candidates(if has_searched { top } else { 0 }).into_iter();
    let lines = candidates.zip(1..).map(|(candidate, number)| {
        let depth = candidate.depth.map(|depth| format!(" depth {depth}"));
        let rank = (top > 1).then(|| format!(" multipv {number}"));
        let score =
            candidate.value.map(|value| format!(" score cp {}", (value * 1e3).round() as i32));
        let [depth, rank, score] = [depth, rank, score].map(Option::unwrap_or_default);
        let (time, nodes) = (time.as_millis(), found.nodes);
        let line = line_notation(state, &candidate.line).join(" ");
        format!("info{depth}{rank}{score} time {time} nodes {nodes} pv {line}")
    });
    lines.collect()
}
