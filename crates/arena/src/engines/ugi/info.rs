//! What an engine's `info` lines say of its search.

use std::collections::HashMap;

use torneio_rules::{Move, State};
use torneio_search::Decision;

/// The words that begin a field, and so end a line of moves.
const FIELDS: &str = "depth seldepth time nodes nps multipv score wdl currmove currmovenumber \
                      currline refutation hashfull tthits tbhits cpuload";

/// The `score cp` that stands for a value of 1, as it does in our own engine.
const WINNING_SCORE: f64 = 1000.0;

/// What the engine last said of one move.
#[derive(Default)]
struct Variation {
    value: Option<f64>,
    /// Whether the value is only a lower or an upper bound.
    is_bound: bool,
    line: Vec<String>,
}

/// The `info` of one search.
#[derive(Default)]
pub(super) struct Info {
    /// Whether the engine writes each move as one letter, with no spaces between.
    is_unspaced: bool,
    nodes: u64,
    depth: Option<u32>,
    /// By their first move, in lower case. A score that comes before any line is kept under "".
    variations: HashMap<String, Variation>,
    /// The key of the variation that the engine last called its best.
    principal: String,
}

impl Info {
    pub fn new(is_unspaced: bool) -> Info {
        Info { is_unspaced, ..Info::default() }
    }

    /// Takes in the words of a line. What it cannot read is left out, since no game depends on it.
    pub fn read(&mut self, words: &[&str]) {
        let after = |key| words.iter().position(|&word| word == key).map(|at| &words[at + 1..]);
        let field = |key| after(key)?.first().copied();
        self.nodes = field("nodes").and_then(|nodes| nodes.parse().ok()).unwrap_or(self.nodes);
        self.depth = field("depth").and_then(|depth| depth.parse().ok()).or(self.depth);

        let (value, line) = (after("score").and_then(value_of), self.moves(after("pv")));
        let is_principal = field("multipv").is_none_or(|rank| rank == "1");
        let key = match line.first() {
            Some(first) => first.to_lowercase(),
            None if value.is_some() && is_principal && field("currmove").is_none() => {
                self.principal.clone()
            }
            None => return,
        };
        let is_bound = after("lowerbound").or(after("upperbound")).is_some();
        let known = self.variations.entry(key.clone()).or_default();
        // A bound says less than the exact score of an earlier iteration.
        if !is_bound || known.is_bound || known.value.is_none() {
            if value.is_some() {
                (known.value, known.is_bound) = (value, is_bound);
            }
            if !line.is_empty() {
                known.line = line;
            }
        }
        if is_principal {
            self.principal = key;
        }
    }

    /// Adds the figures to the engine's decision in `state`, whose move it called `word`.
    pub fn complete(&self, decision: Decision, state: &dyn State, word: &str) -> Decision {
        let word = word.to_lowercase();
        let keys = [&word, &self.principal, ""];
        let mut decision = decision;
        decision.value = keys.into_iter().find_map(|key| self.variations.get(key)?.value);
        decision.line =
            self.variations.get(&word).map_or(Vec::new(), |own| legal_part(state, &own.line));
        (decision.nodes, decision.depth) = (self.nodes, self.depth);
        decision
    }

    fn moves(&self, words: Option<&[&str]>) -> Vec<String> {
        let is_move = |word: &&&str| !FIELDS.split(' ').any(|field| field == **word);
        let words = words.unwrap_or_default().iter().take_while(is_move);
        match self.is_unspaced {
            true => words.flat_map(|word| word.chars()).map(String::from).collect(),
            false => words.map(|&word| word.to_owned()).collect(),
        }
    }
}

/// The mover's value, from the words after `score`.
fn value_of(words: &[&str]) -> Option<f64> {
    let [unit, number, ..] = *words else { return None };
    let number = number.parse::<f64>().ok().filter(|number| number.is_finite())?;
    match unit {
        "cp" => Some((number / WINNING_SCORE).clamp(-1.0, 1.0)),
        "mate" => Some(if number > 0.0 { 1.0 } else { -1.0 }),
        _ => None,
    }
}

fn legal_part(state: &dyn State, words: &[String]) -> Vec<Move> {
    let mut ahead = state.fork();
    let play = |word: &String| ahead.read_move(word).ok().inspect(|&next| ahead.play(next));
    words.iter().map_while(play).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use torneio_board::record::line_notation;
    use torneio_search::Registry;

    #[test]
    fn the_score_and_the_line_are_those_of_the_move_played() {
        let state = Registry::standard().game("hex:size=3", None).unwrap().item.start();
        for (lines, value, line) in [
            ("score cp 5 pv a1;score cp -250 pv B2 a1 c3 nodes 7;nodes 9", Some(-0.25), "b2 a1 c3"),
            ("multipv 1 score cp 80 pv b2;multipv 2 score cp 9 pv a1", Some(0.08), "b2"),
            ("score cp 80 pv b2 a1;score cp 900 lowerbound pv b2", Some(0.08), "b2 a1"),
            ("score cp 900 upperbound pv b2", Some(0.9), "b2"),
            ("score cp 80;pv b2 a1;currmove c3 score cp 1", Some(0.08), "b2 a1"),
            ("score cp 80 pv b2 a1;score cp 90", Some(0.09), "b2 a1"),
            ("score mate -2 pv b2 a1 a1 c3", Some(-1.0), "b2 a1"),
            ("score cp 31000 pv a1 b2", Some(1.0), ""),
            ("score cp NaN pv;score;score cp;pv z99", None, ""),
        ] {
            let mut info = Info::new(false);
            lines.split(';').for_each(|text| info.read(&Vec::from_iter(text.split(' '))));
            let found = info.complete(Decision::new(state.read_move("b2").unwrap()), &*state, "b2");
            let found = (found.value, line_notation(&*state, &found.line).join(" "));
            assert_eq!(found, (value, line.to_owned()), "{lines}");
        }
    }
}
