//! Results in PGN and OGN. Moves are not checked, only digested so that a repeated game is recognised.

use std::fs::File;

use super::games::{Entry, Games};
use super::pgn_pairs::{self, Clues};
use super::push_sparingly;
use super::values::{self, digest, is_unknown};
use crate::rating::Score;
use torneio_board::record::result;
use torneio_board::record::tags::{self, Seating, Tag};
use torneio_board::text::{Lines, at_line};
use torneio_rules::{InputError, Outcome, Seat};

/// The tags that are kept, beside those of the players. Rating cannot do without the first two.
const TAGS: [&str; 7] = ["Result", "Variant", "Event", "Round", "FEN", "Opening", "ECO"];
const NEEDED: usize = 2;

/// Whether a line begins with a tag.
pub(super) fn is_tag(line: &str) -> bool {
    tags::is_tag_line(line.trim())
}

/// The game being read.
#[derive(Default)]
struct Game {
    /// The line of its first tag, or 0 before that.
    line: u64,
    /// In the order of [`TAGS`].
    tags: [Option<String>; TAGS.len()],
    seating: Seating,
    moves: Option<u64>,
    /// The result that ends the moves.
    ending: Option<Option<Score>>,
}

struct Reader<'a> {
    games: &'a mut Games,
    clues: Vec<Clues>,
    game: Game,
    /// The line on which the open comment began.
    comment: Option<u64>,
    /// How many variations are open.
    depth: u64,
    /// Whether the last line ended within a tag.
    in_tag: bool,
    value: String,
}

pub(super) fn read(
    lines: &mut Lines<File>,
    file: &str,
    games: &mut Games,
) -> Result<(), InputError> {
    games.begin(file.to_owned())?;
    let (game, clues, value) = Default::default();
    let mut reader = Reader { games, clues, game, comment: None, depth: 0, in_tag: false, value };
    let mut text = String::new();
    while lines.read(&mut text)? {
        reader.line(text.trim(), lines.number())?;
    }
    if let Some(line) = reader.comment {
        return Err(at_line(line, "a comment opens with { and is never closed"));
    }
    reader.end_game()?;
    pgn_pairs::label(reader.games, &reader.clues);
    Ok(())
}

impl Reader<'_> {
    fn line(&mut self, mut rest: &str, line: u64) -> Result<(), InputError> {
        if let Some(opened) = self.comment {
            // Left open, it would run to the next game's first comment and hide that game.
            if rest.starts_with("[White \"") || rest.starts_with("[South \"") {
                return Err(at_line(opened, "a comment opens with { and runs into the next game"));
            }
        } else if rest.starts_with('%') {
            return Ok(());
        } else if std::mem::take(&mut self.in_tag) && !rest.is_empty() && !rest.starts_with('[') {
            // A value that has a line break in it is no part of the moves.
            self.in_tag = !rest.ends_with(']');
            return Ok(());
        }
        while let Some(&next) = rest.as_bytes().first() {
            rest = match next {
                _ if self.comment.is_some() => {
                    let Some((_, after)) = rest.split_once('}') else { break };
                    self.comment = None;
                    after
                }
                b';' => break,
                b'[' => {
                    let after = self.tag(rest, line)?.trim_ascii_start();
                    // Moves that share a tag's line are numbered, so a word there is only a remark.
                    match after.starts_with(char::is_alphabetic) && !after.split(' ').any(is_result)
                    {
                        true => after.find('[').map_or("", |at| &after[at..]),
                        false => after,
                    }
                }
                b'{' | b'(' | b')' => {
                    match next {
                        b'{' => self.comment = Some(line),
                        b'(' => self.depth += 1,
                        _ => self.depth = self.depth.saturating_sub(1),
                    }
                    &rest[1..]
                }
                _ => {
                    let ends = |byte: u8| byte.is_ascii_whitespace() || b"{();[".contains(&byte);
                    let (word, after) =
                        rest.split_at(rest.bytes().position(ends).unwrap_or(rest.len()));
                    self.word(word).map_err(|cause| at_line(line, cause))?;
                    after
                }
            }
            .trim_ascii_start();
        }
        Ok(())
    }

    fn tag<'a>(&mut self, text: &'a str, line: u64) -> Result<&'a str, InputError> {
        let Tag { name, is_sound, rest, .. } = Tag::read(text, &mut self.value);
        let index = TAGS.iter().position(|known| known.eq_ignore_ascii_case(name));
        if !is_sound {
            if Seating::needs(name) || index.is_some_and(|index| index < NEEDED) {
                return Err(at_line(line, tags::malformed(text)));
            }
            self.in_tag = !text.contains(']');
            if index.is_none() {
                return Ok(rest);
            }
        }
        // A file of headers alone has nothing between its games.
        let repeated = index.map_or_else(
            || self.game.seating.repeats(name),
            |index| self.game.tags[index].is_some(),
        );
        if repeated || self.game.moves.is_some() || self.game.ending.is_some() {
            self.end_game()?;
        }
        if self.game.line == 0 {
            (self.game.line, self.depth) = (line, 0);
        }
        self.game.seating.note(name, self.value.trim());
        if let Some(index) = index {
            self.game.tags[index] = Some(self.value.trim().to_owned());
        }
        Ok(rest)
    }

    fn word(&mut self, word: &str) -> Result<(), String> {
        let is_result = is_result(word);
        let game = &mut self.game;
        if game.line == 0 || game.ending.is_some() {
            // Other text between games is a title or a remark.
            let cause = format!("the result {word} belongs to no game's tags");
            return if is_result { Err(cause) } else { Ok(()) };
        }
        if self.depth > 0 || word.starts_with('$') {
            return Ok(());
        }
        if is_result || game.seating.counts_seeds() && result::read_points(word).is_some() {
            game.ending = Some(score(word, &game.seating)?);
            return Ok(());
        }
        let unnumbered = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let played =
            if unnumbered.starts_with('.') { unnumbered.trim_start_matches('.') } else { word };
        let played = played.trim_end_matches(['!', '?', '+', '#']);
        if !played.is_empty() {
            game.moves = Some(digest((game.moves, played)));
        }
        Ok(())
    }

    fn end_game(&mut self) -> Result<(), InputError> {
        let Game { line, tags, seating, moves, ending } = std::mem::take(&mut self.game);
        if line == 0 {
            return Ok(());
        }
        let refuse = |cause: &str| at_line(line, format!("the game that starts here {cause}"));
        let tags = tags.each_ref().map(Option::as_deref);
        let [result, variant, event, round, fen, opening, eco] =
            tags.map(|value| value.filter(|value| !is_unknown(value)));
        let tagged = result
            .map(|text| score(text, &seating))
            .transpose()
            .map_err(|cause| at_line(line, cause))?;
        let Some(score) = tagged.or(ending).or(tags[0].map(|_| None)) else {
            return Err(refuse("has no Result tag"));
        };
        if ending.is_some_and(|ending| ending != score) {
            return Err(refuse("has one result in its tag and another after its moves"));
        }
        let Some(finished) = score else {
            self.games.skip(if result.is_none() && ending.is_none() { "?" } else { "*" }, line);
            return Ok(());
        };
        let outcome = OUTCOMES.into_iter().find(|&(_, score)| score == finished).map(|(it, _)| it);
        let seats = match seating.players(outcome).map_err(|cause| refuse(&cause))? {
            [Some(first), Some(second)] => [first, second],
            [first, _] => {
                let names =
                    if seating.counts_seeds() { ["South", "North"] } else { ["White", "Black"] };
                return Err(refuse(&format!("has no {} tag", names[usize::from(first.is_some())])));
            }
        };
        // A position is the same whatever its move counters say.
        let start = fen.map(|fen| digest(fen.split_whitespace().take(4).collect::<Vec<_>>()));
        // Round 3.1 and round 3.2 are games of one encounter.
        let round = round.map(|round| digest((event, round.split('.').next())));
        let opening = opening.or(eco).map(digest);
        push_sparingly(&mut self.clues, Clues { start, round, opening });
        let is_chess = |name: &&str| {
            ["standard", "chess", "normal", "from position"]
                .iter()
                .any(|chess| name.eq_ignore_ascii_case(chess))
        };
        let game = variant.filter(|name| !is_chess(name)).unwrap_or_default();
        let moves = moves.map(|moves| digest((start, moves)));
        self.games.add(
            Entry {
                of_a_run: false,
                game,
                seats,
                score,
                id: None,
                opening: None,
                pair: None,
                moves,
            },
            line,
        )
    }
}

fn is_result(word: &str) -> bool {
    matches!(word, "1-0" | "0-1" | "1/2-1/2" | "½-½" | "*")
}

const OUTCOMES: [(Outcome, Score); 3] = [
    (Outcome::Win(Seat::First), Score::FirstWins),
    (Outcome::Win(Seat::Second), Score::SecondWins),
    (Outcome::Draw, Score::Draw),
];

/// A result, which may be a count of seeds if the game's tags are those of OGN.
fn score(text: &str, seating: &Seating) -> Result<Option<Score>, String> {
    let by_seeds = seating.counts_seeds().then(|| result::read_points(text)).flatten();
    match OUTCOMES.into_iter().find(|&(outcome, _)| Some(outcome) == by_seeds) {
        Some((_, score)) => Ok(Some(score)),
        None => values::score(text),
    }
}
