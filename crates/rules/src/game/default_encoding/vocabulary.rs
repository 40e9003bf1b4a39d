//! Planes for the tokens that were seen in one place.

use std::collections::BTreeSet;

use super::sample::Seen;
use super::view::Token;

/// More tokens than this in one place get no plane each.
const MOST_TOKENS: usize = 64;

/// An `f32` tells apart all numbers up to this, however they are scaled.
const LARGEST_NUMBER: u32 = 1 << 22;

/// A plane for each known token but the first, which is all zeros; and then, if several numbers were
/// seen, a plane for the number's value.
pub(super) struct Vocabulary {
    /// The texts and tags, in ascending order.
    known: Vec<(String, u64)>,
    /// The largest number seen, by which the value is divided.
    scale: Option<f32>,
}

/// The value of a number that is written in the one usual way.
fn number(text: &str) -> Option<u32> {
    let is_usual = text == "0" || text.starts_with(|digit| matches!(digit, '1'..='9'));
    text.parse().ok().filter(|&value| is_usual && value <= LARGEST_NUMBER)
}

impl Vocabulary {
    /// The vocabulary of `seen`, in at most `room` planes. If they are too many for a plane each,
    /// it keeps at most the first `fallback` of them.
    pub fn new(seen: Seen, room: usize, fallback: usize) -> Vocabulary {
        let numbers: BTreeSet<u32> = seen.iter().filter_map(|(text, _)| number(text)).collect();
        let scale = numbers.last().filter(|_| numbers.len() > 1 && room > 0).map(|&it| it as f32);
        let most = MOST_TOKENS.min(room + 1 - usize::from(scale.is_some()));
        let kept = if seen.len() <= most { most } else { most.min(fallback) };
        let known = seen.into_iter().take(kept).collect();
        Vocabulary { known, scale }
    }

    fn token_planes(&self) -> usize {
        self.known.len().saturating_sub(1)
    }

    pub fn planes(&self) -> usize {
        self.token_planes() + usize::from(self.scale.is_some())
    }

    /// Calls `set` with each plane of `token` and its value there, and says whether those tell it
    /// from every other token.
    pub fn write(&self, token: Token, mut set: impl FnMut(usize, f32)) -> bool {
        let found =
            self.known.binary_search_by(|(text, tag)| Token { text, tag: *tag }.cmp(&token));
        if let Ok(index @ 1..) = found {
            set(index - 1, 1.0);
        }
        let value = self.scale.zip(number(token.text)).map(|(scale, value)| value as f32 / scale);
        if let Some(value) = value {
            set(self.token_planes(), value);
        }
        // Zeros in every plane stand for the first known token, or else for the number 0.
        let stands_alone = |value| token.tag == 0 && (value > 0.0 || self.known.is_empty());
        found.is_ok() || value.is_some_and(stands_alone)
    }
}
