//! Reads the records of China's computer games championship. A header such as
//! `#[AM][first][second][result][time and place][event];` stands above each game's numbered moves.

use crate::record::format::{Format, find_line};
use crate::record::given::Given;
use crate::record::section::{self, Role, Section};
use crate::record::unchecked::Unchecked;
use crate::record::{list, one_line};
use torneio_rules::{InputError, Outcome, Seat, excerpt};

const MARK: &str = "[AM]";

pub(super) const FORMAT: Format = Format {
    find: |text| find_line(text, |line| header(line).is_some()),
    split: |text| {
        section::by_pieces(text, text.split_inclusive('\n').flat_map(pieces), |line| {
            header(line).map_or_else(|| role(line), |_| Role::Opens)
        })
    },
    read,
};

/// Cuts a line before a header, as comes of joining a file that lacks its last newline to another.
fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let is_text = |head: &str| head.contains(char::is_alphanumeric);
    let is_comment = line.trim_start().starts_with('#') && header(line.trim_start()).is_none();
    let cut = line.rfind("#[").filter(|&at| is_text(&line[..at]) && !is_comment);
    let (head, tail) = line.split_at(cut.unwrap_or(0));
    [head, tail].into_iter().filter(|piece| !piece.is_empty())
}

/// The championship heads its other games alike. Such a game is refused only if it is chosen.
fn role(line: &str) -> Role {
    if line.starts_with("#[") { Role::Opens } else { Role::within(line) }
}

/// What follows the mark, if the line begins with that.
fn header(line: &str) -> Option<&str> {
    let line = line.trim_start_matches('"');
    let (mark, rest) = line.strip_prefix('#')?.trim_start().split_at_checked(MARK.len())?;
    mark.eq_ignore_ascii_case(MARK).then_some(rest)
}

/// A header's fields, and what follows them.
fn fields(mut header: &str) -> (Vec<&str>, &str) {
    let mut fields = Vec::new();
    while let Some((field, rest)) =
        header.trim_start().strip_prefix('[').and_then(|it| it.split_once(']'))
    {
        fields.push(field.trim());
        header = rest;
    }
    // Some programs leave out the brackets of the last fields, and others the semicolon.
    (fields, header.split_once([';', '；']).map_or(header, |(_, rest)| rest))
}

fn read(game: Section, given: &Given) -> Result<Unchecked, InputError> {
    let mut found = Unchecked::default();
    "amazons:size=10".clone_into(&mut found.record.game);
    let headers = game.lines().filter_map(|(number, line)| Some((number, fields(header(line)?).0)));
    for (line, fields) in headers {
        found.game_line = line;
        if let [first, second, ..] = fields[..] {
            found.record.players = Some([first, second].map(one_line));
        }
        found.record.result = match fields.get(2).copied().unwrap_or_default() {
            "先手胜" | "先手勝" | "先胜" => Some(Outcome::Win(Seat::First)),
            "后手胜" | "後手勝" | "后胜" => Some(Outcome::Win(Seat::Second)),
            "" => None,
            other => {
                found.warn(line, format!("`{}` does not say who won", excerpt(other)));
                None
            }
        };
    }
    let lines =
        game.lines().map(|(number, line)| (number, header(line).map_or(line, |it| fields(it).1)));
    list::read(lines, found, given)
}
