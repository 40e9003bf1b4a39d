//! Reads the links of HexWorld and PlayHex: `https://hexworld.org/board/#11r9c1,b4:sh4g8`.
//!
//! After the `#` come the size and the options of display, then a comma and the moves. A second
//! comma marks the move at which the board is shown.

use crate::record::format::{Format, find_line};
use crate::record::given::Given;
use crate::record::list;
use crate::record::section::{self, Role, Section};
use crate::record::unchecked::Unchecked;
use crate::record::words::is_gap;

use torneio_rules::InputError;

pub(super) const FORMAT: Format = Format {
    find,
    split: |text| section::by_lines(text, |line| parts(line).map_or(Role::Heads, |_| Role::Opens)),
    read,
};

/// Above a list of moves, a link only says where the list came from.
fn find(text: &str) -> Option<usize> {
    let is_other = |line: &str| {
        parts(line).is_none() && !line.chars().all(is_gap) && Role::within(line) != Role::Heads
    };
    let first =
        find_line(text, is_other).is_none().then(|| find_line(text, |line| parts(line).is_some()));
    first.flatten()
}

/// The size and the moves of the link that a line holds.
fn parts(line: &str) -> Option<(&str, &str)> {
    let word = line.split_whitespace().find(|word| word.contains("://")).unwrap_or(line);
    let word = word.trim_matches(|letter| is_gap(letter) && letter != ',' || "<>".contains(letter));
    let (address, link) = word.rsplit_once('#').unwrap_or(("", word));
    let (head, moves) = link.split_once(',').or((!address.is_empty()).then_some((link, "")))?;
    let size = &head[..head
        .find(|letter: char| !letter.is_ascii_digit() && letter != 'x')
        .unwrap_or(head.len())];
    let is_link = size.starts_with(|letter: char| letter.is_ascii_digit())
        && head[size.len()..].chars().all(|letter| letter.is_ascii_digit() || "rcn".contains(letter))
        && moves.chars().all(|letter| letter.is_ascii_alphanumeric() || ":,%".contains(letter))
        // A bare number and a comma begin a spreadsheet's row.
        && (word.contains('#') || head.parse::<u64>().is_err())
        && !(line.starts_with('#') && word != line);
    is_link.then_some((size, moves))
}

fn read(game: Section, given: &Given) -> Result<Unchecked, InputError> {
    let mut found = Unchecked::default();
    let mut moves = String::new();
    if let Some((line, (size, played))) =
        game.lines().find_map(|(number, line)| Some((number, parts(line)?)))
    {
        (found.record.game, found.game_line) = (format!("hex:size={size}"), line);
        // Mail programs and browsers may escape the marks.
        moves = played.replace("%3A", ":").replace("%2C", ",");
        if moves.trim_end_matches(',').contains(',') {
            found.warn(line, "the link shows an earlier move, but the game is read to its end");
        }
    }
    let lines = game
        .lines()
        .map(|(number, line)| (number, if parts(line).is_some() { &moves } else { line }));
    list::read(lines, found, given)
}
