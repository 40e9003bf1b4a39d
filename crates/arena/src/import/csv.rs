//! Results in CSV, as spreadsheets save it.

use std::fs::File;

use super::columns::{Columns, NEEDED};
use super::games::{Entry, Games, Label};
use super::pgn;
use super::values::{self, digest, is_unknown, number};
use crate::sheet::Cells;
use crate::sheet::unescape;
use torneio_board::text::{Lines, at_line};
use torneio_rules::{InputError, excerpt};

/// How many lines of text may stand above the header.
const MOST_TITLES: usize = 100;
/// In bytes. A longer line is neither a title nor a header.
const LONGEST_TITLE: usize = 1 << 20;

/// How a file's rows are laid out.
pub(super) struct Layout {
    columns: Columns,
    separator: u8,
}

pub(super) fn read(
    mut layout: Layout,
    lines: &mut Lines<File>,
    file: &str,
    games: &mut Games,
) -> Result<(), InputError> {
    for (found, wanted) in layout.columns.near_misses() {
        games.warnings.push(format!(
            "{file}: the column `{}` is not used; if games that share its value are not \
             independent, name it `{wanted}`, or the intervals may be too narrow",
            excerpt(found)
        ));
    }
    games.begin(file.to_owned())?;
    let (mut text, mut row, mut open) = (String::new(), Cells::new(layout.separator), None);
    while lines.read(&mut text)? {
        let line = open.take().unwrap_or(lines.number());
        // The run may be writing it at this moment.
        if layout.columns.of_a_run && !lines.is_whole() && !text.trim().is_empty() {
            let cause = "has no line ending, so it may be cut short and is left out";
            games.warnings.push(format!("{file}: line {line} {cause}"));
            break;
        }
        // A stray quote would otherwise swallow the games after it, as far as the next quote.
        if line != lines.number() && layout.is_game(&text) {
            return Err(at_line(line, Cells::UNCLOSED));
        }
        if !row.feed(&text).map_err(|cause| at_line(line, cause))? {
            open = Some(line);
        } else if !is_blank(&row) {
            match layout.entry(&row) {
                Ok(entry) => games.add(entry, line)?,
                // Files joined end to end each bring their header, and their own numbering.
                Err(cause) => {
                    let columns = Columns::find(&row).ok().flatten();
                    layout.columns = columns.ok_or_else(|| at_line(line, cause))?;
                    let begun = games.begin(format!("{file} from line {line}"));
                    begun.map_err(|error| error.at(format_args!("line {line}")))?;
                }
            }
        }
    }
    open.map_or(Ok(()), |line| Err(at_line(line, Cells::UNCLOSED)))
}

fn is_blank(row: &Cells) -> bool {
    row.iter().all(str::is_empty) || (row.len() == 1 && row.get(0).starts_with('#'))
}

/// Reads to the end of the header. Gives `None`, with the line put back, if a PGN tag comes first.
pub(super) fn header(lines: &mut Lines<File>) -> Result<Option<Layout>, InputError> {
    // The first is for a `sep=` line to replace.
    let mut separators = *b",,;\t|";
    let (mut text, mut titles) = (String::new(), Vec::<(u64, String)>::new());
    while titles.len() <= MOST_TITLES && lines.read(&mut text)? {
        if pgn::is_tag(&text) {
            lines.put_back(text);
            return Ok(None);
        } else if text.len() > LONGEST_TITLE {
            let cause =
                format!("it is longer than a header's limit of {} MiB", LONGEST_TITLE >> 20);
            return Err(at_line(lines.number(), cause));
        }
        if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..] =
            *text.trim_start_matches('"').as_bytes()
            && separator.is_ascii()
        {
            separators[0] = separator;
            continue;
        }
        for separator in separators {
            let Some(row) = Cells::of(&text, separator) else { continue };
            let found = Columns::find(&row).map_err(|cause| at_line(lines.number(), cause))?;
            let Some(layout) = found.map(|columns| Layout { columns, separator }) else { continue };
            // Sorting a sheet can move its header down among the games.

            return match titles.iter().find(|(_, text)| layout.is_game(text)) {
                Some((line, _)) => Err(at_line(*line, "a game stands above the header")),
                None => Ok(Some(layout)),
            };
        }
        if !text.trim().is_empty() {
            titles.push((lines.number(), text.clone()));
        }
    }
    // The first line with several cells is the likeliest attempt at a header.
    let is_row = |text: &str| text.bytes().filter(|byte| separators.contains(byte)).count() >= 2;
    let limit = match titles.len() > MOST_TITLES {
        true => format!(" below at most {MOST_TITLES} lines of titles"),
        false => String::new(),
    };
    Err(match titles.iter().find(|(_, text)| is_row(text)).or(titles.first()) {
        Some((line, text)) => at_line(
            line,
            format!("expected a header with {NEEDED}{limit}, but found `{}`", excerpt(text)),
        ),
        None => InputError::new(format!("it is empty; it needs {NEEDED}")),
    })
}

impl Layout {
    fn is_game(&self, line: &str) -> bool {
        Cells::of(line, self.separator).is_some_and(|row| self.entry(&row).is_ok())
    }

    fn entry<'a>(&self, row: &'a Cells) -> Result<Entry<'a>, String> {
        self.check_width(row)?;
        let columns = &self.columns;
        let cell = |column: Option<usize>| column.map(|column| row.get(column));
        let known = |column| cell(column).filter(|text| !is_unknown(text));
        let moves = match columns.of_a_run {
            true => cell(columns.moves),
            // Elsewhere a number is the game's length, which different games share.
            false => known(columns.moves).filter(|moves| number(moves).is_none()),
        };
        Ok(Entry {
            of_a_run: columns.of_a_run,
            game: unescape(cell(columns.game).unwrap_or_default()),
            seats: columns.seats.map(|column| unescape(row.get(column))),
            score: values::score(row.get(columns.result))?,
            id: known(columns.id).map(digest),
            opening: known(columns.opening).map(Label::of),
            pair: known(columns.pair).map(Label::of),
            moves: moves.map(|moves| match cell(columns.position).unwrap_or_default() {
                "" => digest(moves.as_bytes()),
                position => digest((unescape(position), moves)),
            }),
        })
    }

    /// A separator too many or too few moves cells into the wrong columns.
    fn check_width(&self, row: &Cells) -> Result<(), String> {
        let Columns { ref names, result, needed, .. } = self.columns;
        let (found, width) = (row.len(), names.len());
        if self.separator == b','
            && (found != width || names.get(result + 1).is_some_and(String::is_empty))
            && [row.get(result), row.get(result + 1)] == ["0", "5"]
        {
            return Err("the comma of 0,5 splits it into two cells; write 0.5".to_owned());
        }
        if found < needed || (width..found).any(|extra| !row.get(extra).is_empty()) {
            return Err(format!("the header has {width} cells, but this row has {found}"));
        }
        Ok(())
    }
}
