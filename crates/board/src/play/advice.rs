//! Help for the person: which moves are good, which are legal, and why another is not.

use std::sync::atomic::AtomicBool;

use torneio_rules::{excerpt, nearest};

use super::HumanGame;
use crate::wording::counted;
use crate::{NoMove, RankedMove, Session};

impl HumanGame {
    /// The best few moves by the agent of `adviser`, a session of the same game, a line for each.
    pub fn hint(&self, adviser: &mut Session) -> Result<Vec<String>, NoMove> {
        const MOVES: usize = 3;
        const LINE: usize = 4;
        adviser.go_to(self.state().fork());
        let found = adviser.analyze_live(MOVES, &AtomicBool::new(false), &|_| {})?;
        let line = |(rank, ranked): (usize, &RankedMove)| {
            let worth = ranked.worth().map(|worth| format!(" ({worth})")).unwrap_or_default();
            let onward = Vec::from_iter(ranked.line.iter().take(LINE).skip(1).cloned()).join(" ");
            let onward = if onward.is_empty() { onward } else { format!(", and then {onward}") };
            format!(
                "{} {}{worth}{onward}",
                if rank == 0 { "Hint:" } else { "Next best:" },
                ranked.notation
            )
        };
        Ok(found.top.iter().enumerate().map(line).collect())
    }

    /// The legal moves that begin with `start`, in a sentence.
    pub fn legal(&self, start: &str) -> String {
        const MOST_LISTED: usize = 130;
        let moves = self.moves_beginning(start);
        let count = counted(moves.len() as u64, "legal move");
        match moves.len() {
            0 => format!("No legal move begins with `{}`.", excerpt(start)),
            1..=MOST_LISTED => format!("{count}: {}", moves.join(" ")),
            _ => {
                let (some, narrower) = (moves[..24].join(" "), moves[0].split('(').next());
                let narrower = narrower.unwrap_or_default();
                format!("{count}: {some} … Give a beginning, as in `legal {narrower}`.")
            }
        }
    }

    /// Why `text` cannot be played, and what can.
    pub fn refusal(&self, text: &str) -> String {
        const FEW: usize = 8;
        let (state, moves) = (self.state(), self.moves_beginning(""));
        let cause = state.why_illegal(text).unwrap_or_else(|| state.rules_in_brief().to_owned());
        let instead = match nearest(text, moves.iter().map(String::as_str)) {
            Some(near) if moves.len() > FEW => {
                format!("The nearest legal move is {near}; `legal` lists them.")
            }
            _ => format!("You can play {}.", moves.join(", ")),
        };
        format!("`{}` is not allowed. {cause} {instead}", excerpt(text))
    }

    fn moves_beginning(&self, start: &str) -> Vec<String> {
        let (state, start) = (self.state(), start.to_lowercase());
        let moves = state.legal_moves().into_iter().map(|legal| state.notation(legal));
        moves.filter(|text| text.to_lowercase().starts_with(&start)).collect()
    }
}
