//! Tells a file's format from its contents, and reads one of its games.

use std::num::NonZeroUsize;

use super::format::Format;
use super::given::Given;
use super::section::{Section, Sections};
use super::unchecked::Unchecked;
use super::{games, list, own, sgf, tagged};
use crate::text::{self, too_large};
use crate::wording::counted;
use torneio_rules::InputError;

/// The most bytes in a file of records: enough for an export of some 100,000 games.
pub const LARGEST_FILE: u64 = 64 << 20;
const LARGEST_GAME: u64 = 4 << 20;

const SGF: Format = Format { find: sgf::start, split: sgf::split, read: games::read_sgf };

/// Reads the game of this number, or else the first.
pub(crate) fn read(
    bytes: &[u8],
    number: Option<NonZeroUsize>,
    given: &Given,
) -> Result<Unchecked, InputError> {
    // Web pages, joined files and DOS editors leave these behind.
    let text =
        text::decode(bytes, sgf::encodings(bytes))?.replace(['\u{feff}', '\u{200b}', '\u{1a}'], "");
    parse(&text, number, given)
}

fn parse(text: &str, number: Option<NonZeroUsize>, given: &Given) -> Result<Unchecked, InputError> {
    // A comment may quote any format, so the earliest mark decides. Of two formats with the same
    // mark, a game's own knows more.
    let formats = games::formats().chain([&own::FORMAT, &SGF, &tagged::FORMAT]);
    let marked = formats.filter_map(|format| Some(((format.find)(text)?, format)));
    let mut found = match marked.min_by_key(|&(offset, _)| offset) {
        Some((_, format)) => {
            choose((format.split)(text), number, |game| (format.read)(game, given))?
        }
        // A list's games cannot be told apart without reading every move.
        None if text.len() as u64 > LARGEST_GAME => return Err(too_large(LARGEST_GAME)),
        None if text.trim().is_empty() => return Err(InputError::new("it holds no moves")),
        None => {
            let start = given.load("", None)?.item.start();
            let read = |game: Section| list::read(game.lines(), Unchecked::default(), given);
            choose(list::split(text, &*start, given), number, read)?
        }
    };
    if found.is_list {
        games::interpret(&mut found, given)?;
    }
    Ok(found)
}

fn choose(
    games: Sections,
    number: Option<NonZeroUsize>,
    read: impl Fn(Section) -> Result<Unchecked, InputError>,
) -> Result<Unchecked, InputError> {
    let (wanted, mut chosen, mut count) = (number.map_or(1, NonZeroUsize::get), None, 0);
    for game in games {
        count += 1;
        if count == wanted {
            if game.text.len() as u64 > LARGEST_GAME {
                let place = format!("the game at line {}", game.line);
                return Err(too_large(LARGEST_GAME).at(place));
            }
            chosen = Some(read(game)?);
        }
    }
    let held = format!("it holds {}", counted(count as u64, "game"));
    let mut found =
        chosen.ok_or_else(|| InputError::new(format!("{held}, so there is no game {wanted}")))?;
    found.games = count;
    if number.is_none() && count > 1 {
        found
            .warnings
            .push(format!("{held}, and only the first is read; --game-number 2 reads the second"));
    }
    Ok(found)
}
