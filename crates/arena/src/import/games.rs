//! The games of all files, gathered so that no two files' numbering is confused.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::part::Part;
use super::values::{digest, number};
use super::{Import, push_sparingly, repeats};
use torneio_board::wording::{counted, grouped};

use crate::design::MAX_GAMES;
use crate::memory::{self, Need};
use crate::rating::{AgentId, GameResult, MOST_AGENTS, Results, Score};
use torneio_board::text::{at_line, composed};
use torneio_rules::spec::Spec;
use torneio_rules::{InputError, excerpt};

/// As many as a run can have.
const MOST_ROWS: usize = MAX_GAMES as usize;
/// A pipe does not tell its length, so memory is checked on the way.
const ROWS_BETWEEN_CHECKS: usize = 1 << 17;
/// The bytes that pairing a row and handing it over take, beyond those that hold it.
const SPARE_PER_ROW: u64 = 64;
const MOST_KINDS: usize = 1000;
const MOST_PARTS: usize = 100_000;
/// In bytes. A sweep adds its values to a name, and each of the two may be as long as a spec.
const LONGEST_NAME: usize = 2 * Spec::MAX_LEN;

/// What the games of one opening, or of one pair, share.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Label {
    /// Has a meaning only in its own file.
    Number(u64),
    /// The digest of a text. That of an opening, such as a position, means the same in every file.
    Name(u64),
}

impl Label {
    pub fn of(text: &str) -> Label {
        let plain =
            |text: &str| number(text).map_or_else(|| Label::Name(digest(text)), Label::Number);
        // Some keyboards type digits at full width.
        if text.is_ascii() { plain(text) } else { plain(&text.nfkc().collect::<String>()) }
    }
}

/// One game as a file gives it.
pub(super) struct Entry<'a> {
    /// Whether a run wrote it, so that its names are exact and mean nothing but themselves.
    pub of_a_run: bool,
    pub game: &'a str,
    pub seats: [&'a str; 2],
    /// `None` if it is unfinished.
    pub score: Option<Score>,
    pub id: Option<u64>,
    pub opening: Option<Label>,
    pub pair: Option<Label>,
    pub moves: Option<u64>,
}

/// A game in the other sense: Hex 7x7, say.
#[derive(Default)]
struct Kind {
    name: String,
    /// Faster than asking `results`, which keeps its names in order.
    agents: HashMap<String, AgentId>,
    results: Results,
}

#[derive(Default)]
pub(super) struct Games {
    pub warnings: Vec<String>,
    kinds: Vec<Kind>,
    /// Each kind's place, by name.
    places: HashMap<String, usize>,
    last_kind: usize,
    earlier: Vec<Part>,
    /// The part being read.
    pub part: Part,
    parts: usize,
    rows: usize,
    /// How many there are, where the first is, and the marks that they have for a result.
    unfinished: Option<(u64, String, BTreeSet<&'static str>)>,
    numbered_games: bool,
}

impl Games {
    /// Starts a part.
    pub fn begin(&mut self, name: String) -> Result<(), InputError> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            let most = grouped(MOST_PARTS as u64);
            return Err(InputError::new(format!(
                "there are more than the limit of {most} files or headers"
            )));
        }
        self.end_part();
        self.part.name = name;
        Ok(())
    }

    fn end_part(&mut self) {
        let last = std::mem::take(&mut self.part);
        if !last.rows.is_empty() {
            self.earlier.push(last);
        } else if !last.name.is_empty() {
            self.warnings.push(format!("{} has no finished games", last.name));
        }
    }

    /// Passes over a game that has `mark` in place of a result.
    pub fn skip(&mut self, mark: &'static str, line: u64) {
        let first = || (0, format!("{}, line {line}", self.part.name), BTreeSet::new());
        let (count, _, marks) = self.unfinished.get_or_insert_with(first);
        *count += 1;
        marks.insert(mark);
    }

    pub fn add(&mut self, entry: Entry, line: u64) -> Result<(), InputError> {
        let Some(score) = entry.score else {
            self.skip("*", line);
            return Ok(());
        };
        self.add_finished(&entry, score).map_err(|cause| at_line(line, cause))
    }

    fn add_finished(&mut self, entry: &Entry, score: Score) -> Result<(), String> {
        self.rows += 1;
        if self.rows > MOST_ROWS {
            return Err(format!(
                "there are more than the limit of {}",
                counted(MOST_ROWS as u64, "game")
            ));
        }
        if self.rows.is_multiple_of(ROWS_BETWEEN_CHECKS) {
            let what = format!("reading past {}", counted(self.rows as u64, "game"));
            memory::require(what, Need::used(SPARE_PER_ROW) * self.rows as u64, "")
                .map_err(|error| error.to_string())?;
        }
        let kind = self.kind(&composed(entry.game), entry.of_a_run)?;
        if entry.seats.iter().any(|&name| name.is_empty() || name == "?" && !entry.of_a_run) {
            return Err("a player has no name".to_owned());
        }
        let first = self.kinds[kind].agent(&composed(entry.seats[0]))?;
        let second = self.kinds[kind].agent(&composed(entry.seats[1]))?;
        let opening = entry.opening.map(|label| match label {
            Label::Name(name) => name,
            // Runs with one seed have the same openings. To take others for the same is merely cautious.
            Label::Number(number) if entry.of_a_run && number < 1 << 40 => u64::MAX << 40 | number,
            Label::Number(_) => self.local(label),
        });
        let pair = entry.pair.map(|label| self.local(label));
        let part = &mut self.part;
        part.numbers_openings |= !entry.of_a_run && matches!(entry.opening, Some(Label::Number(_)));
        let game = GameResult { first, second, score, opening, pair, moves: entry.moves };
        push_sparingly(&mut part.rows, (kind, game));
        let print = digest((kind, first, second, score as u8, entry.moves));
        part.prints.push(print);
        part.ids.extend(entry.id.map(|id| digest((id, print, opening, pair))));
        Ok(())
    }

    /// A number for a label of this part alone. Numbers keep their order, because a repeated pair
    /// joins the earliest of its copies, and a run's games must give the run's own intervals.
    pub fn local(&self, label: Label) -> u64 {
        let part = self.earlier.len() as u64;
        match label {
            Label::Number(number) if number < 1 << 40 => part << 40 | number,
            Label::Number(other) | Label::Name(other) => digest((part, other)),
        }
    }

    fn kind(&mut self, mut name: &str, of_a_run: bool) -> Result<usize, String> {
        if !of_a_run && !name.is_empty() && number(name).is_some() {
            (name, self.numbered_games) = ("", true);
        }
        if self.kinds.get(self.last_kind).is_none_or(|last| last.name != name) {
            self.last_kind = self.places.get(name).copied().unwrap_or(self.kinds.len());
        }
        if self.last_kind == MOST_KINDS {
            return Err(format!(
                "`game` has more than the limit of {} values; each is rated apart, so rename the \
                 column if it does not say what was played",
                grouped(MOST_KINDS as u64)
            ));
        }
        if self.last_kind == self.kinds.len() {
            self.kinds.push(Kind { name: checked(name)?, ..Kind::default() });
            self.places.insert(name.to_owned(), self.last_kind);
        }
        Ok(self.last_kind)
    }

    pub fn finish(mut self) -> Result<Import, InputError> {
        self.end_part();
        let Games { mut warnings, mut kinds, earlier: mut parts, .. } = self;
        if let Some((count, place, marks)) = self.unfinished {
            let count = counted(count, "unfinished game");
            let marks = Vec::from_iter(marks).join(" or ");
            warnings.push(format!("skipped {count} (result {marks}), the first at {place}"));
        }
        if parts.is_empty() {
            warnings.drain(..warnings.len().saturating_sub(5));
            return Err(InputError::new(format!("nothing to rate: {}", warnings.join("; "))));
        }
        if self.numbered_games {
            let advice = "to rate games apart, give them names, such as hex7";
            warnings.push(format!("numbers in `game` are taken as counting the rows; {advice}"));
        }
        warnings.extend(repeats::sift(&mut parts));
        if parts.iter().filter(|part| part.numbers_openings).count() > 1 {
            warnings.push(
                "each file's numbered openings are taken to be its own; if the files share \
                 openings, name those alike in all of them, as o1, o2…"
                    .to_owned(),
            );
        }
        warnings.extend(look_alikes(kinds.iter().map(|kind| &kind.name)));
        warnings.extend(look_alikes(kinds.iter().flat_map(|kind| kind.agents.keys())));
        for (kind, game) in parts.into_iter().flat_map(|part| part.rows) {
            kinds[kind].results.add(game);
        }
        let results = kinds.into_iter().map(|kind| (kind.name, kind.results)).collect();
        Ok(Import { results, warnings })
    }
}

impl Kind {
    fn agent(&mut self, name: &str) -> Result<AgentId, String> {
        if let Some(&id) = self.agents.get(name) {
            return Ok(id);
        }

        if self.agents.len() == MOST_AGENTS {
            let most = counted(MOST_AGENTS as u64, "player");
            return Err(format!("there are more than the limit of {most}"));
        }
        let id = self.results.agent(name);
        self.agents.insert(checked(name)?, id);
        Ok(id)
    }
}

fn checked(name: &str) -> Result<String, String> {
    let fault = match name {
        _ if name.len() > LONGEST_NAME => {
            format!("is longer than the limit of {LONGEST_NAME} bytes")
        }
        _ if name.contains(char::is_control) => "holds a control character".to_owned(),
        _ => return Ok(name.to_owned()),
    };
    Err(format!("the name `{}` {fault}", excerpt(name)))
}

/// Names are taken as they are, but a slip of the keyboard would split one player's games.
fn look_alikes<'a>(names: impl Iterator<Item = &'a String>) -> Option<String> {
    let plain = |name: &str| {
        let letters = name.trim_end_matches('.').nfkc().filter(|letter| !letter.is_whitespace());
        letters.flat_map(char::to_lowercase).collect::<String>()
    };
    let mut names: Vec<_> = names.map(|name| (plain(name), name)).collect();
    names.sort_unstable();
    names.dedup();
    let mut alike = names.windows(2).filter(|two| two[0].0 == two[1].0);
    let (two, more) = (alike.next()?, alike.count());
    let more = if more == 0 { String::new() } else { format!(", as are {more} more such names") };
    Some(format!(
        "`{}` and `{}` differ only in case, width, spaces or a full stop, and are rated \
         apart{more}",
        two[0].1, two[1].1
    ))
}
