//! Results, names and labels as people write them.

use crate::rating::Score;
use torneio_rules::{Key, excerpt};

/// A result, or `None` for `*`, an unfinished game. A single number is the first seat's points.
pub(super) fn score(text: &str) -> Result<Option<Score>, String> {
    Ok(Some(match text {
        "1-0" | "1" => Score::FirstWins,
        "0-1" | "0" => Score::SecondWins,
        "1/2-1/2" | "0.5" => Score::Draw,
        "*" => return Ok(None),
        _ => unusual_score(text).ok_or_else(|| {
            let what = match text {
                "" => "the result is empty".to_owned(),
                _ => format!("`{}` is not a result", excerpt(text)),
            };
            format!(
                "{what}; write 1-0, 0-1 or 1/2-1/2, or the first seat's points, or * to skip it"
            )
        })?,
    }))
}

fn unusual_score(text: &str) -> Option<Score> {
    // People type an apostrophe to keep a spreadsheet from making 1-0 a date.
    let text = text.strip_prefix('\'').unwrap_or(text);
    let both_seats = || {
        let (first, second) = text.split_once(['-', '–', '—', '−', ':'])?;
        halves(first).filter(|first| halves(second) == Some(2 - first))
    };
    let halves = halves(text).or_else(both_seats)?;
    Some([Score::SecondWins, Score::Draw, Score::FirstWins][halves])
}

fn halves(points: &str) -> Option<usize> {
    let points = points.trim();
    if matches!(points, "½" | "1/2" | "0,5") || points.eq_ignore_ascii_case("draw") {
        return Some(1);
    }
    // `-0` and `01` are more likely a damaged 1-0 and 0-1 than points.
    if let [b'-' | b'+', ..] | [b'0', b'0'..=b'9', ..] = points.as_bytes() {
        return None;
    }
    let points: f64 = points.replace(',', ".").parse().ok()?;
    [0.0, 0.5, 1.0].iter().position(|&known| known == points)
}

/// A whole number, which pandas writes as `7.0` if its column has a gap.
pub(super) fn number(text: &str) -> Option<u64> {
    match text.bytes().position(|byte| !byte.is_ascii_digit()) {
        None => text.parse().ok(),
        Some(end) => {
            matches!(&text[end..], ".0" | ",0" | ".00" | ",00").then(|| text[..end].parse().ok())?
        }
    }
}

/// Whether a cell or a tag says only that nothing is known.
pub(super) fn is_unknown(text: &str) -> bool {
    let marks = ["", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none"];
    text.len() <= 4 && marks.iter().any(|mark| text.eq_ignore_ascii_case(mark))
}

pub(super) fn digest(value: impl std::hash::Hash) -> u64 {
    Key::of(&value).low()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_read_or_refused_but_never_guessed() {
        for (texts, expected) in [
            ("1-0|1|1.0|1,00|1 - 0|1–0|1:0|'1-0", Score::FirstWins),
            ("0-1|0|0.0|0 : 1", Score::SecondWins),
            ("1/2-1/2|0.5|0,5|.5|0.50|5E-01|½|½-½|1/2|0,5-0,5|Draw", Score::Draw),
        ] {
            texts.split('|').for_each(|text| assert_eq!(score(text), Ok(Some(expected)), "{text}"));
        }
        for text in "|2|-1|-0|01|1-1|0-0|2-0|1-|1/2-|0.05|5|10|.|Jan-00|win|1-0-0|NaN".split('|') {
            assert!(score(text).is_err(), "{text}");
        }
    }
}
