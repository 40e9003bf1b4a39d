//! The error for text that cannot be read.

use std::fmt::Display;

/// A spec, move or position that cannot be accepted. The message names the place and the cause.
///
/// ```
/// use torneio_rules::InputError;
///
/// let error = InputError::unknown("game", "hax", ["hex"]).at("line 3");
/// assert_eq!(error.to_string(), "line 3: unknown game `hax`; did you mean `hex`?");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(String);

impl InputError {
    /// An error with this message.
    pub fn new(message: impl Into<String>) -> InputError {
        InputError(message.into())
    }

    /// `name` is not a known `kind` (a game, an option…): lists the `valid` ones, and offers one
    /// if it is near.
    pub fn unknown<'a>(
        kind: &str,
        name: &str,
        valid: impl IntoIterator<Item = &'a str>,
    ) -> InputError {
        const MOST_LISTED: usize = 50;
        let valid: Vec<&str> = valid.into_iter().collect();
        // The valid names may themselves come from a user's file, or from another program.
        let mut listed: Vec<String> =
            valid.iter().take(MOST_LISTED).map(|it| excerpt(it)).collect();
        listed.extend((valid.len() > MOST_LISTED).then(|| "…".to_owned()));
        let listed = listed.join(", ");
        let advice = match (near_miss(name, valid.iter().copied()).map(excerpt), valid.len()) {
            (_, 0) => ": there are none".to_owned(),
            (None, _) => format!(" (valid: {listed})"),
            (Some(only), 1) => format!("; did you mean `{only}`?"),
            (Some(near), _) => format!("; did you mean `{near}`? (valid: {listed})"),
        };
        InputError(format!("unknown {kind} `{}`{advice}", excerpt(name)))
    }

    /// The same error, said to lie in `place`.
    #[must_use]
    pub fn at(self, place: impl Display) -> InputError {
        InputError(format!("{place}: {}", self.0))
    }
}

/// The candidate that is fewest edits from `text`; among equals, the most alike.
pub fn nearest<'a>(text: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let text = excerpt(text).to_lowercase();
    candidates.into_iter().min_by_key(|candidate| {
        let candidate = candidate.to_lowercase();
        (edits(&text, &candidate), (-1000.0 * strsim::jaro_winkler(&text, &candidate)) as i32)
    })
}

/// The candidate that `text` may be a slip for: the nearest of those that begin with it, or differ
/// from it in about a third of their letters at most.
pub fn near_miss<'a>(text: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = excerpt(text).to_lowercase();
    let is_near = |candidate: &&str| {
        let longer = lower.chars().count().max(candidate.chars().count());
        edits(&lower, &candidate.to_lowercase()) <= (longer + 1) / 3
    };
    nearest(text, candidates.into_iter().filter(is_near))
}

/// A name that was only cut short counts as right.
fn edits(text: &str, candidate: &str) -> usize {
    match text.len() >= 3 && candidate.starts_with(text) {
        true => 0,
        false => strsim::osa_distance(text, candidate),
    }
}

/// A user's text made fit to quote in a message: short, with control characters escaped.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 120;
    let mut shown = String::new();
    for (index, letter) in text.chars().enumerate() {
        match letter {
            _ if index == LONGEST => return shown + "…",
            _ if letter.is_control() => shown.extend(letter.escape_default()),
            _ => shown.push(letter),
        }
    }
    shown
}
