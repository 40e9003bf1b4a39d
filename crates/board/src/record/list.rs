//! Reads a list of moves as people write it: `1. f1-c4(c7), a6-e6(e3)`.

use super::given::Given;
use super::result;
use super::section::{self, Role, Sections};
use super::title::{self, Start};
use super::unchecked::Unchecked;
use super::words::{Cut, MOST_TITLES, Splitter, is_prose, taken_for_title};
use crate::text::at_line;
use torneio_rules::spec::Spec;
use torneio_rules::{InputError, Outcome, State, excerpt};

/// In lines of prose above move 1.
const LONGEST_HEADING: usize = 1000;

/// How a word ends a list.
enum End {
    /// With a result, unless the game is unfinished.
    Result(Option<Outcome>),
    Resignation,
}

fn end(word: &str, keeps_score: bool) -> Option<End> {
    let points = || result::read_points(word).filter(|_| keeps_score);
    match word.to_lowercase().as_str() {
        "*" | "?" => Some(End::Result(None)),
        "resign" | "resigns" => Some(End::Resignation),
        _ => result::read_typed(word).or_else(points).map(|result| End::Result(Some(result))),
    }
}

/// Reads a line that says where a game of the spec `written` begins.
fn start_line(line: &str, written: &str, given: &Given) -> Option<Start> {
    title::start(line, |text| {
        given.load(written, Some(text)).is_ok_and(|game| game.item.start_at(text).is_ok())
    })
}

/// Cuts a file of lists into games. A new one begins after a result, at a position, and where the
/// numbers start again.
pub(super) fn split<'a>(text: &'a str, start: &'a dyn State, given: &'a Given) -> Sections<'a> {
    #[derive(Default)]
    struct Game {
        is_open: bool,
        moves: usize,
        highest: u64,
        is_over: bool,
        /// Whether the last line held no play.
        has_gap: bool,
    }
    let (splitter, mut game) = (Splitter::new(start), Game::default());
    section::by_lines(text, move |line| {
        let from = start_line(line, "", given);
        let Cut { words, numbers, .. } = splitter.cut(from.as_ref().map_or(line, |it| &it.moves));
        // What is legal changes as a game goes on, so a title is told by its shape.
        let is_word = |word: &String| {
            word.len() > 1 && word.trim_end_matches(':').chars().all(char::is_alphabetic)
        };
        let is_title = numbers.is_empty()
            && words.iter().any(|word| is_prose(word))
            && (!game.is_open || words.first().is_some_and(is_word));
        if from.is_none() && (line.starts_with('#') || words.is_empty() || is_title) {
            game.has_gap = true;
            return Role::Heads;
        }
        let ends = |word: &String| end(word, start.score().is_some()).is_some();
        let opens = match numbers.first() {
            _ if from.is_some() => game.moves > 0,
            Some(1) => game.is_over || game.highest > 1 || game.has_gap && game.moves > 1,
            Some(_) => false,
            None => game.is_over && !words.iter().all(ends),
        } || !game.is_open;
        if opens {
            game = Game { is_open: true, ..Game::default() };
        }
        game.moves += words.len();
        game.highest = numbers.into_iter().fold(game.highest, u64::max);
        (game.is_over, game.has_gap) = (game.is_over || words.iter().any(ends), false);
        if opens { Role::Opens } else { Role::Continues }
    })
}

/// Reads the lines of one game. `found` holds what a header has said of it, and its `game_line`
/// is that header's line.
pub(super) fn read<'a>(
    lines: impl Iterator<Item = (usize, &'a str)> + Clone,
    mut found: Unchecked,
    given: &Given,
) -> Result<Unchecked, InputError> {
    let (mut start, mut game) = begin(&found, given)?;
    let mut splitter = Splitter::new(&*start);
    let is_first = |&(_, line): &(usize, &str)| {
        let Cut { words, numbers, .. } = splitter.cut(line);
        let is_marked = line.starts_with("1.") || line.starts_with("1)");
        numbers.first() == Some(&1) && (is_marked || !words.iter().any(|word| is_prose(word)))
    };
    let titles_end = lines.clone().find(is_first).map_or(found.game_line, |(number, _)| number);
    let mut list = List { is_over: false, has_result: false, run_together: 0 };
    let (mut titles, mut guesses) = (0, 0);
    for (number, line) in lines {
        let is_above = found.move_lines.is_empty() && !list.is_over;
        let from = is_above.then(|| start_line(line, &found.record.game, given)).flatten();
        if let Some(position) = from.as_ref().and_then(|from| from.position.clone()) {
            if found.record.position.replace(position).is_some() {
                return Err(at_line(number, "the game is given a second starting position"));
            }
            found.position_line = number;
            (start, game) = begin(&found, given)?;
            splitter = Splitter::new(&*start);
        } else if line.starts_with("#[") && line.ends_with([']', ';']) {
            let cause = format!("`{}` heads a game in a format that is not read", excerpt(line));
            return Err(at_line(number, cause));
        } else if line.starts_with('#') {
            if splitter.uncommented(line).is_empty() {
                continue;
            }
            return Err(at_line(
                number,
                format!("`{}` is not a position of `{game}`", excerpt(line)),
            ));
        }
        let last = found.record.moves.last_mut();
        let cut = splitter.cut_after(last, from.as_ref().map_or(line, |from| &from.moves));
        // With no move numbers to tell a title from a mistyped move, the user is always told.
        let is_sure = number < titles_end && cut.words.iter().any(|word| is_prose(word));
        let is_likely =
            || number > titles_end && guesses < MOST_TITLES && splitter.is_title(&cut.words);
        if is_above && from.is_none() && (is_sure || is_likely()) {
            titles += 1;
            if titles > LONGEST_HEADING {
                let cause =
                    format!("more than the limit of {LONGEST_HEADING} lines stand above the moves");
                return Err(at_line(number, cause));
            }
            let checked = title::check(line, &game, &splitter, given);
            if checked.map_err(|error| error.at(format_args!("line {number}")))? || !is_sure {
                guesses += usize::from(!is_sure);
                found.warn(number, taken_for_title(line));
            }
        } else {
            list.take(number, cut, start.score().is_some(), &mut found)?;
        }
    }
    if found.record.moves.is_empty() && found.game_line == 0 && found.record.position.is_none() {
        return Err(InputError::new("it holds no moves"));
    }
    Ok(Unchecked { is_list: true, ..found })
}

/// Where the moves begin, and the game's spec in full.
fn begin(found: &Unchecked, given: &Given) -> Result<(Box<dyn State>, Spec), InputError> {
    let game = given.game(found)?;
    Ok((found.start(&game.item)?, game.spec.full.parse()?))
}

/// What the lines so far have shown.
struct List {
    is_over: bool,
    has_result: bool,
    /// The lines without a number whose moves were run together.
    run_together: usize,
}

impl List {
    fn take(
        &mut self,
        line: usize,
        cut: Cut,
        keeps_score: bool,
        found: &mut Unchecked,
    ) -> Result<(), InputError> {
        let Cut { words, numbers, is_run_together } = cut;
        let restarts =
            numbers.iter().skip(usize::from(found.record.moves.len() < 2)).any(|&it| it == 1);
        self.run_together += usize::from(is_run_together && numbers.is_empty());
        let doubt = "is taken to continue the game above; if it begins another, end that with a \
                     result or `*`";
        let is_news = !found.warnings.last().is_some_and(|last| last.ends_with(doubt));
        if is_news && (restarts || is_run_together && self.run_together == 2) {
            found.warn(line, format!("{} {doubt}", if restarts { "move 1" } else { "this line" }));
        }
        for word in words {
            let record = &mut found.record;
            match end(&word, keeps_score && !record.moves.is_empty()) {
                Some(End::Result(result)) if !self.has_result => {
                    if result.zip(record.result).is_some_and(|(here, above)| here != above) {
                        let cause = format!("`{word}` is not the result that the header gives");
                        return Err(at_line(line, cause));
                    }
                    record.result = result.or(record.result);
                    (self.is_over, self.has_result) = (true, result.is_some());
                }
                Some(End::Resignation) => {
                    (record.ending, self.is_over) = (Some("resign".to_owned()), true)
                }
                _ if self.is_over => {
                    let cause = format!("`{}` comes after the end of the game", excerpt(&word));
                    return Err(at_line(line, cause));
                }
                _ => found.push(line, word),
            }
        }
        Ok(())
    }
}
