//! The syntax of SGF: nodes, properties and variations. It keeps the line of every value.

use std::str::Chars;

use crate::record::one_line;
use crate::record::section::{Section, Sections};
use crate::record::words::{may_be_play, taken_for_title};
use crate::text::at_line;
use crate::wording::grouped;
use torneio_rules::{InputError, excerpt};

const DEEPEST: usize = 1000;
/// In the main line. A game of Hex has a few hundred moves.
const MOST_VALUES: u64 = 100_000;

/// One value of a property; `AB[a1][b2]` makes two.
pub(crate) struct Property {
    pub name: String,
    pub value: String,
    pub line: usize,
}

/// The first variation of a game.
pub(crate) struct MainLine {
    pub nodes: Vec<Vec<Property>>,
    /// The line on which the game begins.
    pub line: usize,
    /// Of text around the game that looks like play.
    pub warnings: Vec<String>,
}

/// Where the first game begins. SGF allows any text before it.
pub(crate) fn start(text: &str) -> Option<usize> {
    let opens_a_node = |&index: &usize| text[index + 1..].trim_start().starts_with(';');
    text.match_indices('(').map(|(index, _)| index).find(opens_a_node)
}

/// Cuts a collection into games, each with the text that follows it.
pub(crate) fn split(text: &str) -> Sections<'_> {
    let mut rest = Section { text, line: 1 };
    Box::new(std::iter::from_fn(move || {
        let (text, mut depth) = (rest.text, 0_usize);
        let mut scanner = Scanner { letters: text[start(text)?..].chars(), line: 0 };
        while let Some(letter) = scanner.next() {
            match letter {
                '[' => _ = scanner.value(),
                '(' => depth += 1,
                ')' if depth == 1 => break,
                ')' => depth -= 1,
                _ => {}
            }
        }
        let after = scanner.letters.as_str();
        Some(rest.take(text.len() - after.len() + start(after).unwrap_or(after.len())))
    }))
}

/// Reads one of the games that [`split`] gives.
pub(crate) fn main_line(mut game: Section) -> Result<MainLine, InputError> {
    const LONGEST_NAME: usize = 32;
    let before = game.take(start(game.text).unwrap_or(0));
    let mut scanner = Scanner { letters: game.text.chars(), line: game.line };
    let mut main = MainLine { line: game.line, nodes: Vec::new(), warnings: outside(before)? };
    let (mut depth, mut on_main_line, mut name) = (0, true, String::new());
    let mut values = 0;
    while let Some(letter) = scanner.next() {
        let line = scanner.line;
        match letter {
            _ if letter.is_whitespace() => continue,
            '(' if depth == DEEPEST => {
                return Err(at_line(
                    line,
                    format!("variations nest deeper than the limit of {DEEPEST}"),
                ));
            }
            '(' => depth += 1,
            ')' if depth == 1 => {
                main.warnings.extend(outside(Section { text: scanner.letters.as_str(), line })?);
                return Ok(main);
            }
            ')' => (depth, on_main_line) = (depth - 1, false),
            ';' if on_main_line => main.nodes.push(Vec::new()),
            ';' => {}
            '[' if !name.is_empty() => {
                let written = scanner.letters.as_str();
                let value = scanner.value().ok_or_else(|| {
                    at_line(line, format!("the value of `{name}` has no closing `]`"))
                })?;
                if ends_in_a_move(&written[..written.len() - scanner.letters.as_str().len() - 1]) {
                    let cause = format!(
                        "the value of `{name}` runs into the next move; it lacks its `]`, or `CA` \
                         does not name the file's encoding"
                    );
                    return Err(at_line(line, cause));
                }
                if let Some(node) = main.nodes.last_mut().filter(|_| on_main_line) {
                    values += 1;
                    if values > MOST_VALUES {
                        let most = grouped(MOST_VALUES);
                        return Err(at_line(
                            line,
                            format!("the game has more than the limit of {most} values"),
                        ));
                    }
                    node.push(Property { name: name.clone(), value, line });
                }
                continue;
            }
            _ if letter.is_ascii_alphabetic() => {
                name = scanner.name(letter);
                if name.len() > LONGEST_NAME || scanner.peek() != Some('[') {
                    let cause = format!("`{}` is not a property with a [value]", excerpt(&name));
                    return Err(at_line(line, cause));
                }
                continue;
            }
            _ => {
                let letter = excerpt(&letter.to_string());
                return Err(at_line(line, format!("`{letter}` has no place here in SGF")));
            }
        }
        name.clear();
    }
    Err(at_line(game.last_line(), "the file ends before the game's closing `)`"))
}

/// Checks the text around a game, where a misplaced bracket may have left some of its moves.
fn outside(text: Section) -> Result<Vec<String>, InputError> {
    let mut warnings = Vec::new();
    for (number, line) in text.lines() {
        let packed: String = line.split_whitespace().collect();
        if [";B[", ";W[", "AB[", "AW["].iter().any(|mark| packed.contains(mark)) {
            let cause = format!("`{}` stands outside the game's brackets", excerpt(line));
            return Err(at_line(number, cause));
        } else if warnings.is_empty() && may_be_play(line) {
            warnings.push(format!("line {number}: {}", taken_for_title(line)));
        }
    }
    Ok(warnings)
}

/// Whether a value, as it is written, was closed by the bracket of a move, which would then be lost.
fn ends_in_a_move(value: &str) -> bool {
    let Some((before, point)) = value.rsplit_once('[') else { return false };
    let node = before.strip_suffix(['B', 'W']).map(str::trim_end);
    node.is_some_and(|node| node.ends_with(';'))
        && point.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-')
}

struct Scanner<'a> {
    letters: Chars<'a>,
    line: usize,
}

impl Scanner<'_> {
    fn next(&mut self) -> Option<char> {
        self.letters.next().inspect(|&letter| self.line += usize::from(letter == '\n'))
    }

    fn peek(&self) -> Option<char> {
        self.letters.clone().next()
    }

    /// A property's name and the white space after it. Old files spell `AB` as `AddBlack`.
    fn name(&mut self, first: char) -> String {
        let mut name = String::from(first);
        while self.peek().is_some_and(|letter| letter.is_ascii_alphabetic()) {
            name.extend(self.next());
        }
        while self.peek().is_some_and(char::is_whitespace) {
            self.next();
        }
        let capitals: String = name.chars().filter(char::is_ascii_uppercase).collect();
        if capitals.is_empty() { name.to_uppercase() } else { capitals }
    }

    /// What stands before the closing bracket, on one line.
    fn value(&mut self) -> Option<String> {
        let mut value = String::new();
        loop {
            match self.next()? {
                // Little Golem does not escape the bracket that ends a name.
                ']' if self.peek() == Some(']') => value.push(']'),
                ']' => return Some(one_line(&value)),
                '\\' => value.extend(Some(self.next()?).filter(|&letter| letter != '\n')),
                letter => value.push(letter),
            }
        }
    }
}
