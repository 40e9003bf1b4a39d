//! The lines above a list's first move: where it starts from, and titles that may hide more.

use super::given::Given;
use super::words::{Splitter, is_board, is_gap, is_prose, may_be_letter_moves, may_be_play, plain};
use torneio_rules::spec::Spec;
use torneio_rules::{InputError, excerpt};

/// Trying a word as a move is slow where there are many moves, so a long title is only sampled.
const MOST_TRIED: usize = 10;

/// A line that says where a game begins, as `FEN: …` and Aalina's `… moves EcBf` do.
pub(super) struct Start {
    /// `None` for the game's own start.
    pub position: Option<String>,
    /// What follows the word `moves`.
    pub moves: String,
}

/// Reads a line as a start, if it is marked as one or if `is_position` accepts it.
pub(super) fn start(line: &str, is_position: impl Fn(&str) -> bool) -> Option<Start> {
    let line = plain(line);
    let words = Vec::from_iter(
        line.split(|letter| is_gap(letter) || "[]:=".contains(letter)).filter(|it| !it.is_empty()),
    );
    let is_one_of =
        |word: &str, names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
    let end = words.iter().position(|word| is_one_of(word, &["moves"]));
    let before = &words[..end.unwrap_or(words.len())];
    let labels = ["position", "fen", "startpos", "start", "starting", "setup"];
    let (labels, fields) =
        before.split_at(before.iter().take_while(|word| is_one_of(word, &labels)).count());
    let moves = end
        .and_then(|_| line.to_ascii_lowercase().find("moves"))
        .map_or("", |at| &line[at + "moves".len()..]);
    let moves = moves.trim_start_matches([':', ' ']).to_owned();
    let Some(&board) = fields.first() else {
        // A spreadsheet may head a column with the same word.
        return (end.is_some()
            && !moves.split(is_gap).any(|word| is_prose(word) && !may_be_letter_moves(word)))
        .then_some(Start { position: None, moves });
    };
    let position = fields.join(" ");
    // `Start` may as well be followed by a date, which also has slashes.
    let is_promised = labels.iter().any(|label| {
        is_board(board)
            || is_one_of(label, &["fen"])
            || board.contains('/') && is_one_of(label, &["position"])
    });
    let is_likely = !labels.is_empty() || board.contains('/') || is_board(board);
    (is_promised || is_likely && is_position(&position))
        .then_some(Start { position: Some(position), moves })
}

/// Refuses a title that would change the game if it were heeded. Otherwise it says whether the
/// title is doubtful enough for a warning.
pub(super) fn check(
    line: &str,
    game: &Spec,
    splitter: &Splitter,
    given: &Given,
) -> Result<bool, InputError> {
    let refuse = |cause: &str| {
        let advice = "if it is only a remark, put `#` before it";
        Err(InputError::new(format!("`{}` {cause}; {advice}", excerpt(line))))
    };
    let lower = plain(line).to_lowercase();
    let words = Vec::from_iter(
        lower.split(|letter| is_gap(letter) || ":=[]".contains(letter)).filter(|it| !it.is_empty()),
    );
    if words.first().is_some_and(|word| is_board(word)) {
        return refuse(&format!("is not a position of `{game}`"));
    }
    let other = words.windows(2).find_map(|two| other_game(game, two[0], two[1], given));
    if let Some(other) = other.as_ref().filter(|_| lower.contains([':', '=', '['])) {
        return refuse(&format!("speaks of `{other}`, but the game is `{game}`"));
    }
    // Groups and rooms have names such as `A` and `B2`, so it takes more than that to be moves.
    let is_short_word = |word: &String| word.len() == 2 && word.chars().all(char::is_alphabetic);
    let names_moves = |words: &[String], longest_name: usize| {
        words.concat().len() > longest_name
            && words.iter().all(|word| !is_prose(word) && word.starts_with(char::is_alphabetic))
            && !words.iter().any(is_short_word)
            && splitter.is_move(&words[0])
    };
    let after_colon = plain(line).split_once(':').map(|(_, rest)| splitter.words(rest));
    let all = splitter.words(line);
    let after_prose = all.rsplit(|word| is_prose(word)).next().unwrap_or_default();
    if names_moves(&after_colon.unwrap_or_default(), 1) || names_moves(after_prose, 3) {
        return refuse("names moves, but stands above the list");
    }
    let is_doubtful = |word: &&str| {
        ["moves", "starts", "begins", "handicap", "setup"].contains(word)
            || word.contains('x') && other_game(game, "size", word, given).is_some()
    };
    Ok(other.is_some()
        || may_be_play(line)
        || lower.contains(" to move")
        || lower.contains(" to play")
        || lower.contains("://")
        || words.iter().any(is_doubtful)
        || all
            .iter()
            .filter(|word| !is_prose(word))
            .take(MOST_TRIED)
            .any(|word| splitter.is_move(word)))
}

/// The game that results from setting an option, if it has that option and the value changes it.
pub(super) fn other_game(game: &Spec, key: &str, value: &str, given: &Given) -> Option<String> {
    let (key, mut other) = (key.strip_prefix("board").unwrap_or(key), game.clone());
    other.set(game.get(key).and(Some(key))?, value);
    given.in_full(&other).ok().filter(|other| *other != game.to_string())
}
