//! Proofs of a position's value, and their checker, which trusts nothing but the rules.
//!
//! A proof is text with one item a line: a [`Header`], then the claims that pin the header's value
//! from both sides. `claim SEAT N` says that the seat can force at least `N` for itself, and is
//! followed by the proof of the root and by `end`. The proof of a position is one of:
//!
//! | Line | Where | Followed by |
//! |---|---|---|
//! | none | The game is over, with at least `N` for the claimant | |
//! | a move | The claimant is to move | The proof after it |
//! | `*` | The opponent is to move | The proof after each legal move, in byte order of notation |
//! | `=K` | It is the claim's Kth position with a move or `*`, already proved in full | |
//! | `!RULE` | A rule of knowledge decides it. This is counted, and not checked | |
//!
//! ```
//! use torneio_rules::proof::Reader;
//! use torneio_rules::{GameState, Size, pawns::Pawns};
//!
//! let text = "torneio proof 1\ngame pawns:size=1x5\nvalue 1\nclaim first 1\na2a3\nend";
//! let (header, reader) = Reader::open(text.lines().map(Ok))?;
//! let tally = reader.check(&GameState::new(Pawns::new(Size::new(1, 5))?))?;
//! assert_eq!((header.value, tally.positions, tally.knowledge.len()), (1, 2, 0));
//! # Ok::<(), torneio_rules::InputError>(())
//! ```

mod sorter;

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use self::sorter::Sorter;
use crate::{InputError, Key, Move, Seat, State, excerpt};

const FORMAT: &str = "1";

/// What a proof is about. `Display` gives the lines that open the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The game's spec.
    pub game: String,
    /// The position that play begins from, unless it is the game's start.
    pub position: Option<String>,
    /// The moves from there to the root, separated by spaces.
    pub moves: Option<String>,
    /// What the root is worth to the first seat, in the game's [stakes](crate::Stakes).
    pub value: i32,
}

impl Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "torneio proof {FORMAT}\ngame {}", self.game)?;
        self.position.iter().try_for_each(|text| writeln!(f, "position {text}"))?;
        self.moves.iter().try_for_each(|text| writeln!(f, "moves {text}"))?;
        writeln!(f, "value {}", self.value)
    }
}

/// What an accepted proof was made of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The positions replayed.
    pub positions: u64,
    /// By rule, the leaves that were taken on trust. If there are any, the proof is conditional.
    pub knowledge: BTreeMap<String, u64>,
}

impl Tally {
    fn trust(&mut self, rule: &str) -> Result<(), String> {
        const MOST_RULES: usize = 1000;
        if let Some(count) = self.knowledge.get_mut(rule) {
            *count += 1;
        } else if !(1..=64).contains(&rule.len()) || !rule.bytes().all(|b| b.is_ascii_graphic()) {
            return Err(format!("`!` and a rule's name belongs here, not `!{}`", excerpt(rule)));
        } else if self.knowledge.len() == MOST_RULES {
            return Err(format!("it names more than the limit of {MOST_RULES} rules"));
        } else {
            self.knowledge.insert(rule.to_owned(), 1);
        }
        Ok(())
    }
}

/// A position that a proof takes on trust.
#[non_exhaustive]
pub struct Leaf<'a> {
    /// Its line in the file.
    pub line: u64,
    /// The rule that it names.
    pub rule: &'a str,
    /// The position, with the moves to it.
    pub state: &'a dyn State,
    /// The seat that is said to get at least `least` there.
    pub claimant: Seat,
    /// A value for that seat.
    pub least: i32,
}

/// A proof whose header has been read. Every error names its line.
pub struct Reader<I> {
    lines: I,
    number: u64,
    value: i32,
}

/// A numbered position whose proof is under way.
struct Open {
    number: usize,
    /// How many of the untried moves belong to the positions above this one.
    floor: usize,
    /// The last move takes the state, which saves a copy.
    state: Option<Box<dyn State>>,
}

impl<S: AsRef<str>, I: Iterator<Item = Result<S, InputError>>> Reader<I> {
    /// Reads the header. A title above it, blank lines, white space around a line and the case of
    /// keywords mean nothing.
    pub fn open(lines: I) -> Result<(Header, Self), InputError> {
        let mut reader = Reader { lines, number: 0, value: 0 };
        reader.signature()?;
        let line = reader.needed("`game SPEC`")?;
        let Some(game) = field(&line, "game") else {
            return reader.misplaced(&line, "`game SPEC`");
        };
        let mut line = reader.needed("`value N`")?;
        let mut optional = |name| {
            let text = field(&line, name);
            if text.is_some() {
                line = reader.needed("`value N`")?;
            }
            Ok::<_, InputError>(text)
        };
        let (position, moves) = (optional("position")?, optional("moves")?);
        let Some(value) = field(&line, "value").and_then(|text| text.parse().ok()) else {
            return reader.misplaced(&line, "`value N`");
        };
        reader.value = value;
        Ok((Header { game, position, moves, value }, reader))
    }

    fn signature(&mut self) -> Result<(), InputError> {
        let format = |line: &S| field(&field(line, "torneio")?, "proof");
        let first = self.needed("`torneio proof`")?;
        let misplaced = self.misplaced(&first, &format!("`torneio proof {FORMAT}`"));
        match format(&first).or_else(|| format(&self.next().ok()??)) {
            Some(found) if found == FORMAT => Ok(()),
            Some(found) => {
                self.refuse(format!("it has format {}, and this reads {FORMAT}", excerpt(&found)))
            }
            None => misplaced,
        }
    }

    /// Checks that the rest of the lines prove `root` to have the header's value.
    pub fn check(self, root: &dyn State) -> Result<Tally, InputError> {
        self.check_showing(root, &mut |_| {})
    }

    /// The same, and shows `visit` each leaf that is taken on trust.
    pub fn check_showing(
        mut self,
        root: &dyn State,
        visit: &mut dyn FnMut(Leaf),
    ) -> Result<Tally, InputError> {
        let (value, most, stride) = (self.value, root.stakes().most(), root.stakes().stride());
        if !(-most..=most).contains(&value) || (value + most) % stride != 0 {
            return self.refuse(format!("no game here can end with the value {value}"));
        }
        let mut tally = Tally::default();
        for (seat, least) in [(Seat::First, value), (Seat::Second, -value)] {
            // Nobody can get less than the lowest value, so that needs no proof.
            if least > -most {
                self.expect(&format!("claim {seat} {least}"))?;
                self.check_claim(root, (seat, least), &mut tally, visit)?;
                self.expect("end")?;
            }
        }
        match self.next()? {
            Some(line) => self.misplaced(&line, "the end of the file"),
            None => Ok(tally),
        }
    }

    fn check_claim(
        &mut self,
        root: &dyn State,
        (claimant, least): (Seat, i32),
        tally: &mut Tally,
        visit: &mut dyn FnMut(Leaf),
    ) -> Result<(), InputError> {
        let (mut keys, mut path) = (Vec::<Key>::new(), Vec::<Open>::new());
        let (mut untried, mut sorter) = (Vec::<Move>::new(), Sorter::default());
        let mut state = root.fork();
        loop {
            tally.positions += 1;
            if let Some(outcome) = state.outcome() {
                let got = state.stakes().value(outcome, state.score(), claimant);
                if got < least {
                    let cause = format!("the game ends with {got} for {claimant}, not {least}");
                    return self.refuse_at(root, &*state, cause);
                }
            } else {
                let Some(line) = self.next()? else {
                    return self.refuse_at(root, &*state, "the file ends before the proof does");
                };
                let line = line.as_ref().trim_ascii();
                if let Some(number) = line.strip_prefix('=') {
                    if let Err(fault) = check_reference(number, state.key(), &keys, &path) {
                        return self.refuse_at(
                            root,
                            &*state,
                            format!("`{}` {fault}", excerpt(line)),
                        );
                    }
                } else if let Some(rule) = line.strip_prefix('!') {
                    tally.trust(rule).or_else(|cause| self.refuse(cause))?;
                    visit(Leaf { line: self.number, rule, state: &*state, claimant, least });
                } else {
                    let floor = untried.len();
                    if state.to_move() == Some(claimant) {
                        let read = state.read_move(line);
                        untried.push(read.or_else(|error| self.refuse_at(root, &*state, error))?);
                    } else if line == "*" {
                        untried.extend(sorter.sorted(&*state).rev());
                    }
                    if untried.len() == floor {
                        let cause = format!("`*` belongs here, not `{}`", excerpt(line));
                        return self.refuse_at(root, &*state, cause);
                    }
                    if keys.try_reserve(1).is_err() {
                        return self.refuse("the proof is too large for this machine's memory");
                    }
                    keys.push(state.key());
                    path.push(Open { number: keys.len(), floor, state: Some(state) });
                }
            }
            // A position is proved once all its moves have been tried and their proofs are whole.
            while path.pop_if(|open| open.floor == untried.len()).is_some() {}
            let Some(open) = path.last_mut() else { return Ok(()) };
            let next = untried.pop().expect("an open position has a move above its floor");
            let is_last = open.floor == untried.len();
            let parent =
                if is_last { open.state.take() } else { open.state.as_ref().map(|s| s.fork()) };
            state = parent.expect("only the last move takes the state");
            state.play(next);
        }
    }

    fn next(&mut self) -> Result<Option<S>, InputError> {
        while let Some(line) = self.lines.next() {
            self.number += 1;
            let line = line.or_else(|error| self.refuse(error))?;
            if !line.as_ref().trim_ascii().is_empty() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    fn needed(&mut self, wanted: &str) -> Result<S, InputError> {
        self.next()?.map_or_else(|| self.refuse(format!("the file ends before {wanted}")), Ok)
    }

    fn expect(&mut self, wanted: &str) -> Result<(), InputError> {
        let quoted = format!("`{wanted}`");
        let line = self.needed(&quoted)?;
        let is_it = words(&line).join(" ").eq_ignore_ascii_case(wanted);
        if is_it { Ok(()) } else { self.misplaced(&line, &quoted) }
    }

    fn refuse<T>(&self, cause: impl Display) -> Result<T, InputError> {
        Err(InputError::new(format!("line {}: {cause}", self.number.max(1))))
    }

    fn misplaced<T>(&self, line: &impl AsRef<str>, wanted: &str) -> Result<T, InputError> {
        self.refuse(format!("{wanted} belongs here, not `{}`", excerpt(line.as_ref().trim_ascii())))
    }

    /// Adds the moves from the root to the fault.
    fn refuse_at<T>(
        &self,
        root: &dyn State,
        state: &dyn State,
        cause: impl Display,
    ) -> Result<T, InputError> {
        let (mut replay, mut place) = (root.fork(), String::new());
        for &played in &state.moves()[root.moves().len()..] {
            place += &format!(" {}", replay.notation(played));
            replay.play(played);
        }
        let opening = if place.is_empty() { "at the root" } else { "after" };
        self.refuse(format!("{cause} ({opening}{place})"))
    }
}

fn words(line: &impl AsRef<str>) -> Vec<&str> {
    line.as_ref().split_ascii_whitespace().collect()
}

/// The rest of a line whose first word is `name`.
fn field(line: &impl AsRef<str>, name: &str) -> Option<String> {
    let words = words(line);
    let (first, rest) = words.split_first()?;
    first.eq_ignore_ascii_case(name).then(|| rest.join(" "))
}

fn check_reference(text: &str, key: Key, keys: &[Key], path: &[Open]) -> Result<(), &'static str> {
    match text.parse().ok().filter(|number| (1..=keys.len()).contains(number)) {
        None => Err("is not the number of an earlier position"),
        Some(number) if path.binary_search_by_key(&number, |open| open.number).is_ok() => {
            Err("is a position whose proof is not finished")
        }
        Some(number) if keys[number - 1] != key => Err("is a different position"),
        Some(_) => Ok(()),
    }
}
