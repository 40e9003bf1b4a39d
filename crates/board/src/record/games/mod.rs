//! The formats and habits of each game's players.

mod amazons;
mod hex;
mod ouri;

use super::Record;
use super::format::Format;
use super::given::Given;
use super::section::Section;
use super::sgf::{self, Dialect, Writer};
use super::unchecked::Unchecked;
use crate::text::at_line;
use torneio_rules::spec::Spec;
use torneio_rules::{InputError, excerpt};
use torneio_search::Ruleset;

/// How one game is recorded outside Torneio.
struct Customs {
    name: &'static str,
    /// The formats that hold only this game.
    formats: &'static [Format],
    sgf: Option<Dialect>,
    /// Acts on what the words of a list say beyond the moves.
    interpret: fn(&mut Unchecked, &Ruleset) -> Result<(), InputError>,
}

/// SGF that names no game is of the first of these.
static ALL: [Customs; 3] = [hex::CUSTOMS, amazons::CUSTOMS, ouri::CUSTOMS];

fn of(name: &str) -> Option<&'static Customs> {
    ALL.iter().find(|customs| customs.name == name)
}

pub(super) fn formats() -> impl Iterator<Item = &'static Format> {
    ALL.iter().flat_map(|customs| customs.formats)
}

pub(super) fn interpret(found: &mut Unchecked, given: &Given) -> Result<(), InputError> {
    let game = given.game(found)?.item;
    game.spec().and_then(|spec| of(spec.name())).map_or(Ok(()), |it| (it.interpret)(found, &game))
}

fn dialects() -> impl Iterator<Item = &'static Dialect> {
    ALL.iter().filter_map(|customs| customs.sgf.as_ref())
}

pub(super) fn read_sgf(game: Section, given: &Given) -> Result<Unchecked, InputError> {
    let main = sgf::main_line(game)?;
    let dialect = match main.find("GM") {
        Some(named) => {
            dialects().find(|dialect| dialect.number == named.value).ok_or_else(|| {
                let known = Vec::from_iter(
                    dialects().map(|it| format!("{}, which is GM[{}]", it.title, it.number)),
                );
                at_line(
                    named.line,
                    format!("GM[{}] is not {}", excerpt(&named.value), known.join(", or ")),
                )
            })?
        }
        None => {
            let named = given.spec.as_ref().and_then(|spec| of(spec.name())?.sgf.as_ref());
            named.or(dialects().next()).expect("some game has a form in SGF")
        }
    };
    let mut found = (dialect.read)(&main, given)?;
    found.warnings.extend(main.warnings);
    Ok(found)
}

pub(super) fn write_sgf(record: &Record) -> Result<String, InputError> {
    let spec: Spec = record.game.parse()?;
    let dialect = of(spec.name()).and_then(|customs| customs.sgf.as_ref()).ok_or_else(|| {
        let known = Vec::from_iter(dialects().map(|dialect| dialect.title)).join(" and ");
        InputError::new(format!("SGF is for {known}, not `{}`; use a text record", spec.name()))
    })?;
    (dialect.write)(record, Writer::new(dialect.number))
}
