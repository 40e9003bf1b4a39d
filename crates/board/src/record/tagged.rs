//! Reads a game that has tags above its moves, as in PGN.

use std::collections::HashSet;

use super::format::{Format, find_line};
use super::given::Given;
use super::section::{self, Role, Section, Sections};
use super::tags::{self, Seating, Tag};
use super::unchecked::Unchecked;
use super::words::{is_gap, is_prose, may_be_letter_moves, plain};
use super::{list, one_line, result, title};
use crate::text::at_line;
use torneio_rules::spec::Spec;
use torneio_rules::{InputError, excerpt};

pub(super) const FORMAT: Format =
    Format { find, split, read: |game, given| read(game, given, |_, _| None) };

/// The tags that say what was played, from where, and how it ended.
const NEEDED: [&str; 6] = ["variant", "fen", "position", "setup", "result", "termination"];

/// Whether a line begins with a tag, in whatever quotes an editor has given it.
pub(super) fn is_tag(line: &str) -> bool {
    line.starts_with('[') && tags::is_tag_line(&line.replace('“', "\""))
}

pub(super) fn find(text: &str) -> Option<usize> {
    find_line(text, is_tag)
}

/// A game begins at a tag that follows moves, or that repeats one which a game has only once.
pub(super) fn split(text: &str) -> Sections<'_> {
    let (mut names, mut has_moves, mut in_comment) = (HashSet::new(), false, false);
    section::by_lines(text, move |line| {
        if !in_comment && is_tag(line) {
            let name = Tag::read(line, &mut String::new()).name.to_lowercase();
            let is_single = Seating::needs(&name) || ["event", "variant"].contains(&name.as_str());
            let opens = std::mem::take(&mut has_moves)
                || names.is_empty()
                || is_single && names.contains(&name);
            if opens {
                names.clear();
            }
            names.insert(name);
            // The moves may follow the tags on their line.
            has_moves =
                line.rsplit_once(']').is_some_and(|(_, rest)| rest.trim_start().starts_with("1."));
            return if opens { Role::Opens } else { Role::Continues };
        }
        let role = if in_comment { Role::Continues } else { Role::within(line) };
        has_moves |= role == Role::Continues
            && !line.starts_with(['[', '%', '{'])
            && !line.ends_with(']')
            && !line.chars().all(is_gap);
        in_comment = line.rfind(['{', '}']).map_or(in_comment, |at| line[at..].starts_with('{'));
        role
    })
}

/// Reads one game. `spec_of` knows the specs that values of `Variant`, or its absence, stand for.
pub(super) fn read(
    game: Section,
    given: &Given,
    spec_of: fn(Option<&str>, &Given) -> Option<&'static str>,
) -> Result<Unchecked, InputError> {
    let (mut tags, mut moves, mut text) = (Vec::new(), Vec::new(), Movetext::default());
    for (number, line) in game.lines() {
        let line = line.replace(['“', '”'], "\"");
        let mut rest = line.as_str();
        while text.comment.is_none() && rest.starts_with('[') {
            let mut value = String::new();
            let tag = Tag::read(rest, &mut value);
            let name = tag.name.to_lowercase();
            if !tag.is_sound && (Seating::needs(&name) || NEEDED.contains(&name.as_str())) {
                return Err(at_line(number, tags::malformed(rest)));
            }
            tags.push((number, name, one_line(&value)));
            rest = tag.rest.trim_start_matches(is_gap);
        }
        // Above the tags, brackets belong to a title.
        moves.push((
            number,
            if tags.is_empty() { rest.to_owned() } else { text.main_line(rest, number) },
        ));
    }
    if let Some(line) = text.comment.or(text.variations.first().copied()) {
        return Err(at_line(line, "a comment or a variation opens and is never closed"));
    }

    let mut seating = Seating::default();
    tags.iter().for_each(|(_, name, value)| seating.note(name, value));
    let header = Header(&tags);
    let found = header.read(given, spec_of)?;
    let mut found =
        list::read(moves.iter().map(|(number, line)| (*number, line.as_str())), found, given)?;
    let players = seating.players(found.record.result);
    let players = players.map_err(|cause| at_line(found.game_line, format!("the game {cause}")))?;
    if players.iter().flatten().any(|&name| name != "?") {
        found.record.players = Some(players.map(|name| name.unwrap_or("?").to_owned()));
    }
    let spec: Spec = given.game(&found)?.spec.full.parse()?;
    for (line, name, value) in &tags {
        if let Some(other) = title::other_game(&spec, name, &value.to_lowercase(), given) {
            let cause = format!("this tag speaks of `{other}`; give that game on the command line");
            return Err(at_line(line, cause));
        }
    }
    Ok(found)
}

/// Each tag's line, its name in small letters, and its value.
struct Header<'a>(&'a [(usize, String, String)]);

impl Header<'_> {
    /// The line and value of the tag with one of these names, unless it says that nothing is known.
    fn get(&self, names: &[&str]) -> Result<Option<(usize, &str)>, InputError> {
        let known = self.0.iter().filter(|(_, name, value)| {
            names.contains(&name.as_str()) && !["", "?", "-", "*"].contains(&value.as_str())
        });
        let mut values = known.map(|(line, _, value)| (*line, value.as_str()));
        let first = values.next();
        match values.find(|&(_, value)| first.is_some_and(|(_, first)| first != value)) {
            Some((line, _)) => Err(at_line(line, "this tag contradicts an earlier one")),
            None => Ok(first),
        }
    }

    fn read(
        &self,
        given: &Given,
        spec_of: fn(Option<&str>, &Given) -> Option<&'static str>,
    ) -> Result<Unchecked, InputError> {
        let mut found =
            Unchecked { game_line: self.0.first().map_or(0, |tag| tag.0), ..Unchecked::default() };
        let record = &mut found.record;
        let is_plain = |name: &str| {
            ["standard", "normal", "from position"].iter().any(|it| name.eq_ignore_ascii_case(it))
        };
        let variant = self.get(&["variant"])?.filter(|(_, name)| !is_plain(name));
        match (spec_of(variant.map(|(_, name)| name), given), variant) {
            (Some(spec), _) => spec.clone_into(&mut record.game),
            (None, Some((line, name))) => (record.game, found.game_line) = (name.to_owned(), line),
            (None, None) => {}
        }
        let position = self.get(&["fen", "position"])?;
        if let Some((line, text)) =
            position.filter(|(_, text)| !text.eq_ignore_ascii_case("startpos"))
        {
            (record.position, found.position_line) = (Some(plain(text)), line);
        }
        if let Some((line, value)) = self.get(&["setup"])?
            && !(value == "0" || value == "1" && position.is_some())
        {
            return Err(at_line(line, "the game is set up, but no FEN tag gives its position"));
        }
        if let Some((line, text)) = self.get(&["result"])? {
            let cause = || at_line(line, format!("`{}` is not a result", excerpt(text)));
            record.result = Some(
                result::read_typed(text).or_else(|| result::read_points(text)).ok_or_else(cause)?,
            );
        }
        record.ending = self.get(&["termination"])?.map(|(_, how)| how.to_lowercase());
        Ok(found)
    }
}

/// Where the comments and variations that are open began.
#[derive(Default)]
struct Movetext {
    comment: Option<usize>,
    variations: Vec<usize>,
}

impl Movetext {
    /// What a line adds to the main line: it loses its comments, variations and annotations.
    fn main_line(&mut self, line: &str, number: usize) -> String {
        if self.comment.is_none() && line.starts_with(['%', '#']) {
            return String::new();
        }
        let (line, mut kept) = (plain(line), String::new());
        for (at, letter) in line.char_indices() {
            let rest = &line[at + letter.len_utf8()..];
            match letter {
                _ if self.comment.is_some() => {
                    self.comment = self.comment.filter(|_| letter != '}')
                }
                '{' => {
                    self.comment = Some(number);
                    kept.push(' ');
                }
                // A semicolon begins a comment in PGN, but people also put it between moves.
                ';' if is_remark(rest) => break,
                '(' if self.variations.is_empty() && is_bracketed_square(rest) => kept.push(letter),
                '(' => self.variations.push(number),
                ')' if self.variations.pop().is_some() => kept.push(' '),
                _ if self.variations.is_empty() => kept.push(letter),
                _ => {}
            }
        }
        let words = kept.split_whitespace().filter(|word| !word.starts_with('$'));
        Vec::from_iter(words.map(|word| word.trim_end_matches(['!', '?']))).join(" ")
    }
}

/// Whether what follows a semicolon has prose before any further semicolon or brace. Capitals
/// within a word make it moves that are run together.
fn is_remark(text: &str) -> bool {
    let has_inner_capital = |word: &str| word.chars().skip(1).any(char::is_uppercase);
    let is_moves = |word: &str| may_be_letter_moves(word) && has_inner_capital(word);
    let mut words = text.split([';', '{']).next().unwrap_or_default().split(is_gap);
    words.any(|word| is_prose(word) && !is_moves(word))
}

/// Whether a bracket holds one square and no number, as a move's last part does and no variation.
fn is_bracketed_square(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b'0'..=b'9', rest @ ..]
        if matches!(rest, [b')', ..] | [b'0'..=b'9', b')', ..]))
}
