//! Numbers and names as the page and the plots write them.

use crate::design::Label;

/// With a true minus sign, and none before a zero.
pub(super) fn decimal(number: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", number.abs());
    let is_negative = number < 0.0 && digits.bytes().any(|digit| digit > b'0');
    if is_negative { format!("−{digits}") } else { digits }
}

/// `62.5%`, for a share from 0 to 1.
pub(super) fn percent(share: f64) -> String {
    decimal(100.0 * share, 1) + "%"
}

/// To three figures, in the unit that suits.
pub(super) fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let fitting = units.into_iter().find(|&(unit, _)| seconds >= 0.9995 * unit);
    let (unit, name) = fitting.unwrap_or((1e-9, "ns"));
    let amount = seconds / unit;
    let decimals = [99.95, 9.995].iter().filter(|&&limit| amount < limit).count();
    format!("{} {name}", decimal(amount, decimals))
}

/// At most `longest` characters. Both ends stay, as similar names tend to differ at the last.
pub(super) fn clipped(text: &str, longest: usize) -> String {
    let length = text.chars().count();
    if length <= longest {
        return text.to_owned();
    }
    let (head, tail) = (longest / 2, longest.saturating_sub(1) / 2);
    text.chars().take(head).chain(['…']).chain(text.chars().skip(length - tail)).collect()
}

/// The family without its lists: `uct:c=1` for `uct:playouts=[10,100],c=1`.
pub(super) fn stem(label: &Label) -> String {
    let mut stem = label.family.clone();
    for option in label.swept.keys() {
        let Some((before, list)) = split_at_list(&stem, option) else { continue };
        let after = list.split_once(']').map_or("", |(_, after)| after);
        stem = format!("{before}{}", after.trim_start_matches([',', ' ']));
        stem.truncate(stem.trim_end_matches([':', ',', ' ']).len());
    }
    stem
}

/// What stands before `option=[`, and what after. The end of a longer option's name is no match.
fn split_at_list<'a>(spec: &'a str, option: &str) -> Option<(&'a str, &'a str)> {
    let opening = format!("{option}=[");
    let mut splits = spec.match_indices(&opening).map(|(at, _)| spec.split_at(at));
    let (before, list) = splits.find(|(before, _)| before.ends_with([':', ',', ' ']))?;
    Some((before, &list[opening.len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_names_read_well() {
        assert_eq!([decimal(-0.3, 0), decimal(-12.34, 1)], ["0", "−12.3"]);
        assert_eq!([time(0.0123), time(0.99999), time(2e-7)], ["12.3 ms", "1.00 s", "200 ns"]);
        assert_eq!([clipped("ãbcdefg", 5), clipped("ãbc", 5)], ["ãb…fg", "ãbc"]);
    }
}
