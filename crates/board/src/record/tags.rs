//! The tags of PGN and of the formats modelled on it, such as `[White "Ana"]`.

use torneio_rules::{Outcome, Seat, excerpt};

/// A tag, whose value [`Tag::read`] puts aside.
///
/// ```
/// use torneio_board::record::tags::Tag;
///
/// let mut value = String::new();
/// let tag = Tag::read(r#"[White "Ana"] 1. e4"#, &mut value);
/// assert_eq!((tag.name, value.as_str(), tag.rest), ("White", "Ana", " 1. e4"));
/// ```
#[non_exhaustive]
pub struct Tag<'a> {
    /// The word after the bracket.
    pub name: &'a str,
    /// Whether it has a quoted value and a closing bracket.
    pub is_sound: bool,
    /// What follows it on the line.
    pub rest: &'a str,
}

impl<'a> Tag<'a> {
    /// Reads the tag that `text` begins with. The value of a malformed one is all that it holds.
    pub fn read(text: &'a str, value: &mut String) -> Tag<'a> {
        Tag::read_plain(text, value).unwrap_or_else(|| Tag::read_any(text, value))
    }

    /// Nearly every tag of a large file has a line to itself and nothing to escape, and is read
    /// much sooner on that assumption.
    fn read_plain(text: &'a str, value: &mut String) -> Option<Tag<'a>> {
        let inner = text.strip_prefix('[')?.strip_suffix("\"]")?;
        let (name, rest) =
            inner.split_at(inner.bytes().position(|byte| !byte.is_ascii_alphanumeric())?);
        let held = rest.strip_prefix(" \"")?;
        let is_plain =
            !name.is_empty() && !held.bytes().any(|byte| matches!(byte, b'"' | b'\\' | b']'));
        is_plain.then(|| {
            held.clone_into(value);
            Tag { name, is_sound: true, rest: "" }
        })
    }

    fn read_any(text: &'a str, value: &mut String) -> Tag<'a> {
        let inner = text.strip_prefix('[').unwrap_or(text);
        // A missing quote or a stray backslash must not swallow the next tag of the line.
        let precedes_a_tag = |&end: &usize| opens(inner[end..].trim_start());
        let ends = memchr::memchr_iter(b']', inner.as_bytes()).map(|at| at + 1);
        let own = &inner[..ends.clone().find(precedes_a_tag).unwrap_or(inner.len())];
        if let Some((name, quoted)) = own.split_once('"').filter(|(name, _)| is_name(name))
            && let Some(rest) = unquote(quoted, value)
        {
            return Tag {
                name: name.trim(),
                is_sound: true,
                rest: &inner[own.len() - rest.len()..],
            };
        }
        let (own, rest) = inner.split_at(own.rfind(']').map_or(own.len(), |at| at + 1));
        let own = own.trim_start();
        let (name, held) =
            own.split_at(own.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(own.len()));
        held.clone_into(value);
        Tag { name, is_sound: false, rest }
    }
}

/// Whether a line is one of tags. A malformed one may stand before the first that is sound.
pub fn is_tag_line(line: &str) -> bool {
    line.starts_with('[') && line.match_indices('[').any(|(at, _)| opens(&line[at..]))
}

/// Whether a text begins as a tag does, with a bracket, a name and a quote.
fn opens(text: &str) -> bool {
    let Some(inner) = text.strip_prefix('[') else { return false };
    inner
        .find(['"', '[', ']'])
        .is_some_and(|end| inner[end..].starts_with('"') && is_name(&inner[..end]))
}

/// The message for a malformed tag that cannot be done without.
pub fn malformed(text: &str) -> String {
    format!("`{}` is not a tag like [White \"name\"]", excerpt(text))
}

fn is_name(text: &str) -> bool {
    !text.trim().is_empty()
        && text.chars().all(|letter| letter.is_alphanumeric() || " \t_-+".contains(letter))
}

/// Puts a value without its escapes in `value`, and gives what follows the tag's closing bracket.
fn unquote<'a>(quoted: &'a str, value: &mut String) -> Option<&'a str> {
    value.clear();
    let mut letters = quoted.chars();
    loop {
        match letters.next()? {
            // Not every program escapes a backslash, and the last quote can only close the value.
            '\\' if letters.as_str().starts_with('\\')
                || letters.as_str().strip_prefix('"').is_some_and(|rest| rest.contains('"')) =>
            {
                value.extend(letters.next());
            }
            // Nor does every program escape the quotes in a name.
            '"' => match letters.as_str().trim_start().strip_prefix(']') {
                Some(rest) => return Some(rest),
                None => value.push('"'),
            },
            letter => value.push(letter),
        }
    }
}

/// The tags that name the first and the second seat's player.
const SIDES: [[&str; 2]; 2] = [["White", "Black"], ["South", "North"]];

/// Works out from a game's tags who had which seat.
///
/// A result is told from the first seat's side, and that is usually White's or South's. But cutegames
/// lets its user name the two tags, and lists the first seat's right after `Round`.
#[derive(Default)]
pub struct Seating {
    /// In the order of the file: each player, and the seat that the tag's name suggests.
    listed: Vec<(String, Option<Seat>)>,
    winner: Option<String>,
    counts_seeds: bool,
    is_of_cutegames: bool,
    follows_round: bool,
}

impl Seating {
    /// Whether the seats depend on a tag of this name.
    pub fn needs(name: &str) -> bool {
        side(name).is_some() || name.eq_ignore_ascii_case("Winner")
    }

    /// Whether this tag names a player who has been named, and so belongs to another game.
    pub fn repeats(&self, name: &str) -> bool {
        side(name).is_some_and(|(_, seat)| self.listed.iter().any(|&(_, own)| own == Some(seat)))
    }

    /// Takes note of the game's next tag.
    pub fn note(&mut self, name: &str, value: &str) {
        let is = |known: &str| name.eq_ignore_ascii_case(known);
        self.follows_round &= self.listed.len() < 2 && !is("Result");
        if let Some((kind, seat)) = side(name) {
            self.counts_seeds = kind == 1;
            self.listed.retain(|(_, own)| own.is_some() || self.follows_round);
            self.listed.push((value.to_owned(), Some(seat)));
        } else if is("Site") {
            self.is_of_cutegames = value.eq_ignore_ascii_case("CuteGames");
        } else if is("Winner") {
            self.winner = Some(value.to_owned());
        } else if is("Round") {
            self.follows_round = self.is_of_cutegames;
        } else if self.follows_round {
            self.listed.push((value.to_owned(), None));
        }
    }

    /// Whether the players are South and North, whose result is a count of seeds.
    pub fn counts_seeds(&self) -> bool {
        self.counts_seeds
    }

    /// The first and the second seat's player, as far as they are named. `result` is the game's, and
    /// must not contradict a `Winner`.
    pub fn players(&self, result: Option<Outcome>) -> Result<[Option<&str>; 2], String> {
        let of = |seat| {
            self.listed.iter().find(|&&(_, own)| own == Some(seat)).map(|(name, _)| name.as_str())
        };
        let (mut players, mut may_turn) = (Seat::BOTH.map(of), self.is_of_cutegames);
        if let [(first, seat), (second, _)] = &self.listed[..] {
            may_turn |= *seat == Some(Seat::Second);
            if self.is_of_cutegames {
                players = [Some(first.as_str()), Some(second.as_str())];
            }
        }
        let Some(winner) = self.winner.as_deref().filter(|&name| players.contains(&Some(name)))
        else {
            return Ok(players);
        };
        match result {
            None => {}
            Some(Outcome::Win(seat)) if players[seat] == Some(winner) => {}
            Some(Outcome::Win(_)) if may_turn => players.reverse(),
            Some(_) => {
                return Err(format!(
                    "has the Winner `{}`, which its Result contradicts",
                    excerpt(winner)
                ));
            }
        }
        Ok(players)
    }
}

/// Which of [`SIDES`] a tag's name is among, and the seat that it stands for.
fn side(name: &str) -> Option<(usize, Seat)> {
    (0..).zip(SIDES).find_map(|(kind, names)| {
        Seat::BOTH
            .into_iter()
            .find(|&seat| names[seat].eq_ignore_ascii_case(name))
            .map(|seat| (kind, seat))
    })
}

#[cfg(test)]
mod tests {
    use super::Tag;

    #[test]
    fn the_quick_reading_of_a_tag_agrees_with_the_full_one() {
        let (mut dice, parts) =
            (torneio_rules::Dice::new(1), ["a", "é", " ", "\"", "\\", "[", "]", "B \""]);
        let mut quick_ones = 0;
        for _ in 0..5000 {
            let held: String = (0..dice.below(5)).map(|_| parts[dice.below(8) as usize]).collect();
            let (text, mut quick, mut full) =
                (format!("[A \"{held}\"]"), String::new(), String::new());
            let Some(tag) = Tag::read_plain(&text, &mut quick) else { continue };
            let Tag { name, is_sound, rest } = Tag::read_any(&text, &mut full);
            assert_eq!((tag.name, tag.is_sound, tag.rest, quick), (name, is_sound, rest, full));
            quick_ones += 1;
        }
        assert!(quick_ones > 1000);
    }
}
