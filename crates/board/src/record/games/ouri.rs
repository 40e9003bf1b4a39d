//! Oware Game Notation (`.ogn`), as Aualé reads and writes it. It has tags as PGN does, marks each
//! capture as in `D+3`, and gives the result in seeds.

use super::Customs;
use crate::record::format::{Format, find_line};
use crate::record::given::Given;
use crate::record::unchecked::Unchecked;
use crate::record::{Record, one_line, result, tagged};
use crate::wording::wrap;
use torneio_rules::ouri::{Cycle, Ouri, Rules};
use torneio_rules::spec::Spec;
use torneio_rules::{GameState, InputError, Move, Seat, State};
use torneio_search::Ruleset;

const VARIANT: &str = "Oware Abapa";
const GAME: &str = "ouri:rules=abapa";

pub(super) const CUSTOMS: Customs = Customs {
    name: "ouri",
    formats: &[Format {
        find,
        split: tagged::split,
        read: |game, given| tagged::read(game, given, spec_of),
    }],
    sgf: None,
    interpret,
};

fn find(text: &str) -> Option<usize> {
    let is_of_oware = |line: &str| {
        tagged::is_tag(line)
            && ["[south ", "[north ", "oware", "abapa"]
                .iter()
                .any(|mark| line.to_lowercase().contains(mark))
    };
    find_line(text, is_of_oware).and_then(|_| tagged::find(text))
}

fn spec_of(variant: Option<&str>, given: &Given) -> Option<&'static str> {
    let is_abapa = match variant {
        Some(name) => [VARIANT, "Oware", "Abapa"].iter().any(|it| it.eq_ignore_ascii_case(name)),
        None => given
            .spec
            .as_ref()
            .is_none_or(|spec| spec.name() == "ouri" && spec.get("rules").is_none()),
    };
    is_abapa.then_some(GAME)
}

/// Plays a move, and gives the seeds that it adds to the mover's store.
fn capture(state: &mut dyn State, played: Move) -> u32 {
    let mover = state.to_move().unwrap_or(Seat::First);
    let store = |state: &dyn State| state.score().map_or(0, |score| score[mover]);
    let before = store(state);
    state.play(played);
    store(state) - before
}

/// Any letter from `a` to `f` is likely to be a legal move, so a lost move or the wrong rules would
/// go unseen. The case of the letters and the capture marks are there to show it.
fn interpret(found: &mut Unchecked, game: &Ruleset) -> Result<(), InputError> {
    let (mut state, moves) = (found.start(game)?, &found.record.moves);
    let is_south = |word: &String| word.starts_with(|letter: char| letter.is_ascii_uppercase());
    let has_both_cases = moves.iter().any(is_south) && !moves.iter().all(is_south);
    let doubt = moves.iter().enumerate().map_while(|(index, word)| {
        let (played, mover) = (state.read_move(word).ok()?, state.to_move()?);
        let captured = capture(&mut *state, played);
        let marked = word.split_once('+').and_then(|(_, seeds)| seeds.parse::<u32>().ok());
        // Programs differ on whether the last move's mark counts the seeds that are left.
        let fault = if has_both_cases && is_south(word) != (mover == Seat::First) {
            Some(format!("has the other side's case, but {} plays it", ["South", "North"][mover]))
        } else if marked.is_some_and(|seeds| seeds != captured) && state.outcome().is_none() {
            Some(format!("captures {captured} seeds here"))
        } else {
            None
        };
        Some(fault.map(|fault| (index, format!("move {}: `{word}` {fault}", index + 1))))
    });
    if let Some((index, doubt)) = doubt.flatten().next() {
        let advice = "check the rules, the starting position and the moves before it";
        found.warn(found.move_lines[index], format!("{doubt}; {advice}"));
    }
    Ok(())
}

impl Record {
    /// Oware Game Notation. Any game but `ouri:rules=abapa` is refused, since Aualé plays every file
    /// by those rules.
    pub fn to_ogn(&self) -> Result<String, InputError> {
        let spec: Spec = self.game.parse()?;
        if spec.name() != "ouri"
            || spec.get("rules") != Some("abapa")
            || spec.get("cycle").is_some_and(|it| it != "own")
        {
            return Err(InputError::new(format!(
                "OGN is for `{GAME}`, not `{spec}`; use a text record"
            )));
        }
        let game = Ouri { rules: Rules::Abapa, cycle: Cycle::Own };
        let mut state = match &self.position {
            Some(text) => GameState::from_text(game, text)?,
            None => GameState::new(game),
        };
        let start = self.position.as_deref().map(|text| text.replace(' ', "").to_uppercase());
        let mut words = Vec::new();
        for (index, text) in self.moves.iter().enumerate() {
            let played = state.read_move(text)?;
            let number =
                if index % 2 == 0 { format!("{}. ", index / 2 + 1) } else { String::new() };
            let house = state.notation(played);
            words.push(match capture(&mut state, played) {
                0 => format!("{number}{house}"),
                seeds => format!("{number}{house}+{seeds}"),
            });
        }
        let result = match (self.result, state.score()) {
            (Some(result), Some([south, north])) if state.outcome() == Some(result) => {
                format!("{south}-{north}")
            }
            (result, _) => result.map_or("*", result::text).to_owned(),
        };
        let player = |seat: Seat| self.players.as_ref().map_or("?", |names| &names[seat]);
        let tags = [
            ("Variant", Some(VARIANT)),
            ("Event", Some("?")),
            ("Site", Some("Torneio")),
            ("Date", Some("?")),
            ("Round", Some("?")),
            ("South", Some(player(Seat::First))),
            ("North", Some(player(Seat::Second))),
            ("Result", Some(&result)),
            ("FEN", start.as_deref()),
            ("Termination", self.ending.as_deref()),
        ];
        let mut text = String::new();
        for (name, value) in tags.into_iter().filter_map(|(name, value)| Some((name, value?))) {
            text += &format!(
                "[{name} \"{}\"]\n",
                one_line(value).replace('\\', "\\\\").replace('"', "\\\"")
            );
        }
        words.push(result);
        Ok(format!("{text}\n{}\n", wrap(&words.join(" "), 79).join("\n")))
    }
}
