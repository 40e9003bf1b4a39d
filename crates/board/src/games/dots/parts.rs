//! An endgame as a list of chains and loops, with no board.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use crate::wording::{counted, grouped, signed, table};
use torneio_rules::{InputError, excerpt};
use torneio_search::games::dots::endgame::{self, Part};

/// Together they keep every sum far inside an `i32`.
const MOST_PARTS: usize = 1_000;
const MOST_BOXES: u32 = 1_000_000;

/// The values of unopened parts, for the player who need not open one.
///
/// ```
/// use torneio_board::games::dots::Endgame;
///
/// let endgame = Endgame::read("3 3")?;
/// assert_eq!(endgame.value, 2);
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
#[derive(Serialize)]
pub struct Endgame {
    /// Each chain as its length, and each loop as its length and an `L`.
    pub parts: Vec<String>,
    chains: Vec<u32>,
    loops: Vec<u32>,
    /// The lead in boxes that best play gives.
    pub value: i32,
    controlled_value: Option<i32>,
    /// The parts that are best to open.
    pub open: Vec<String>,
    pub(super) openings: Vec<Opening>,
}

/// What follows when a part of one kind is opened.
#[derive(Serialize)]
pub(super) struct Opening {
    pub part: String,
    count: usize,
    value: i32,
    pub reply: Reply,
}

/// The best answer to an opened part.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Reply {
    TakeAll,
    LeaveTwo,
    LeaveFour,
    Either,
}

impl Reply {
    /// Compares the gain from taking all with the size and gain of a handout, if there is one.
    pub fn best(taking_all: i32, handout: Option<(u32, i32)>) -> Reply {
        match handout {
            Some((_, gain)) if gain == taking_all => Reply::Either,
            Some((2, gain)) if gain > taking_all => Reply::LeaveTwo,
            Some((_, gain)) if gain > taking_all => Reply::LeaveFour,
            _ => Reply::TakeAll,
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Reply::TakeAll => "take all",
            Reply::LeaveTwo => "leave the last two",
            Reply::LeaveFour => "leave the last four",
            Reply::Either => "take all or decline, which are equal",
        }
    }
}

impl Endgame {
    /// Values the parts in a text such as `3 6 4L`.
    pub fn read(text: &str) -> Result<Endgame, InputError> {
        let words =
            text.split(|letter: char| matches!(letter, ',' | ';') || letter.is_whitespace());
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let most = grouped(MOST_PARTS as u64);
        match words.len() {
            0 => Err(InputError::new("give at least one part, as in \"3 6 4L\"")),
            count if count > MOST_PARTS => {
                let count = grouped(count as u64);
                Err(InputError::new(format!("{count} parts are more than the limit of {most}")))
            }
            _ => Ok(Endgame::of(words.into_iter().map(read_part).collect::<Result<_, _>>()?)),
        }
    }

    /// The controlled value in words.
    pub(super) fn controlled(&self) -> String {
        self.controlled_value.map_or("none, as there are short chains".to_owned(), signed)
    }

    pub(super) fn of(mut parts: Vec<Part>) -> Endgame {
        parts.sort_unstable();
        let opening = |equal: &[Part]| {
            let (part, rest) = (equal[0], endgame::value_without(&parts, equal[0]));
            let boxes = part.boxes() as i32;
            let handout = part.handout().map(|left| (left, boxes - 2 * left as i32 + rest));
            let reply = Reply::best(boxes - rest, handout);
            Opening { part: part.to_string(), count: equal.len(), value: part.opened(rest), reply }
        };
        let [chains, loops] = lengths(&parts);
        Endgame {
            parts: parts.iter().map(Part::to_string).collect(),
            chains,
            loops,
            value: endgame::value(&parts),
            controlled_value: endgame::controlled_value(&parts),
            open: Vec::from_iter(BTreeSet::from_iter(
                endgame::best_to_open(&parts).iter().map(Part::to_string),
            )),
            openings: parts.chunk_by(Part::eq).map(opening).collect(),
        }
    }
}

/// The lengths of the chains, and those of the loops.
pub(super) fn lengths(parts: &[Part]) -> [Vec<u32>; 2] {
    [false, true].map(|loops| {
        let kind = parts.iter().filter(|part| matches!(part, Part::Loop(_)) == loops);
        kind.map(|part| part.boxes()).collect()
    })
}

fn read_part(word: &str) -> Result<Part, InputError> {
    let refuse = |fault: &str| Err(InputError::new(format!("`{}` {fault}", excerpt(word))));
    let looped = word.strip_suffix(['L', 'l']);
    let digits = looped.unwrap_or(word);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return refuse("is not a part: write a chain as `3` and a loop as `4L`");
    }
    match (digits.parse().ok().filter(|&boxes| boxes <= MOST_BOXES), looped) {
        (None, _) => refuse(&format!("is over the limit of {} boxes", grouped(MOST_BOXES.into()))),
        (Some(0), None) => refuse("is no chain: a chain has at least one box"),
        (Some(boxes), None) => Ok(Part::Chain(boxes)),
        (Some(boxes @ 4..), Some(_)) if boxes % 2 == 0 => Ok(Part::Loop(boxes)),
        _ => refuse("is no loop: a loop has an even number of boxes, at least 4"),
    }
}

impl fmt::Display for Endgame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let boxes: u32 = self.chains.iter().chain(&self.loops).sum();
        let chains = counted(self.chains.len() as u64, "chain");
        let loops = counted(self.loops.len() as u64, "loop");
        let (value, controlled) = (signed(self.value), self.controlled());
        let [controller, opener] = [self.value, -self.value].map(|net| (boxes as i32 + net) / 2);
        writeln!(f, "parts             {chains} and {loops}")?;
        writeln!(f, "value             {value} for the player in control (not to move)")?;
        writeln!(f, "controlled value  {controlled}")?;
        writeln!(f, "boxes             {controller} to that player, {opener} to the mover")?;
        writeln!(f, "best to open      {}", self.open.join(" or "))?;
        if self.open.iter().any(|part| part == "2") {
            writeln!(f, "                  (a 2 between its boxes: the hard-hearted handout)")?;
        }
        let head = ["opening", "reply", "count", "value"].map(String::from);
        let rows = self.openings.iter().map(|Opening { part, count, value, reply }| {
            [part.clone(), reply.advice().to_owned(), count.to_string(), signed(*value)]
        });
        write!(f, "\n{}", table(2, [head].into_iter().chain(rows)))
    }
}
