//! The syntax of SGF: nodes, properties and variations. It keeps the line of every value.

use std::iter::Peekable;
use std::str::Chars;

use crate::record::one_line;
use crate::text::at_line;
use crate::wording::grouped;
use torneio_rules::{InputError, excerpt};

const DEEPEST: usize = 1000;
/// In the main line. A game of Hex has a few hundred moves.
const MOST_VALUES: u64 = 100_000;

/// One value of a property; `AB[a1][b2]` makes two.
pub(super) struct Property {
    pub name: String,
    pub value: String,
    pub line: usize,
}

/// The first variation of the first game.
#[derive(Default)]
pub(super) struct MainLine {
    pub nodes: Vec<Vec<Property>>,
    /// The line on which the game begins.
    pub line: usize,
    pub has_more_games: bool,
}

/// Where the first game begins. SGF allows any text before it.
pub(crate) fn start(text: &str) -> Option<usize> {
    let opens_a_node = |&index: &usize| text[index + 1..].trim_start().starts_with(';');
    text.match_indices('(').map(|(index, _)| index).find(opens_a_node)
}

pub(super) fn main_line(text: &str, start: usize) -> Result<MainLine, InputError> {
    const LONGEST_NAME: usize = 32;
    let line = 1 + text[..start].matches('\n').count();
    let mut scanner = Scanner { letters: text[start..].chars().peekable(), line };
    let mut main = MainLine { line, ..MainLine::default() };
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
                main.has_more_games = self::start(&scanner.letters.collect::<String>()).is_some();
                return Ok(main);
            }
            ')' => (depth, on_main_line) = (depth - 1, false),
            ';' if on_main_line => main.nodes.push(Vec::new()),
            ';' => {}
            '[' if !name.is_empty() => {
                let value = scanner.value().ok_or_else(|| {
                    at_line(line, format!("the value of `{name}` has no closing `]`"))
                })?;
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
                if name.len() > LONGEST_NAME || scanner.letters.peek() != Some(&'[') {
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
    Err(at_line(text.lines().count(), "the file ends before the game's closing `)`"))
}

struct Scanner<'a> {
    letters: Peekable<Chars<'a>>,
    line: usize,
}

impl Scanner<'_> {
    fn next(&mut self) -> Option<char> {
        self.letters.next().inspect(|&letter| self.line += usize::from(letter == '\n'))
    }

    /// A property's name and the white space after it. Old files spell `AB` as `AddBlack`.
    fn name(&mut self, first: char) -> String {
        let mut name = String::from(first);
        name.extend(std::iter::from_fn(|| self.letters.next_if(char::is_ascii_alphabetic)));
        while self.letters.peek().is_some_and(|letter| letter.is_whitespace()) {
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
                ']' => return Some(one_line(&value)),
                '\\' => value.extend(Some(self.next()?).filter(|&letter| letter != '\n')),
                letter => value.push(letter),
            }
        }
    }
}
