//! Finds games that were given twice, which would make the intervals too narrow.
//!
//! The fit knows a repeated game by its moves. Without them a single row proves nothing, and only
//! a long run of equal rows does.

use std::collections::HashMap;

use super::part::Part;
use super::values::digest;
use torneio_board::wording::counted;

/// Two different matches that are shorter than this often go the same way.
const TELLING: usize = 20;
/// The length of the runs of rows that are compared.
const RUN: usize = 64;
/// One run in this many is remembered, so any repeat of `RUN + STEP` rows holds one.
const STEP: usize = 16;

const RISK: &str =
    "if they are the same games, remove one copy, or the intervals may be too narrow";

/// Removes the parts that are plain copies, and warns of those and of likely repeats.
pub(super) fn sift(parts: &mut Vec<Part>) -> Vec<String> {
    let (mut warnings, mut doubts) = (Vec::new(), Vec::new());
    let (mut in_order, mut in_any_order) = (HashMap::new(), HashMap::new());
    parts.retain_mut(|Part { name, prints, ids, .. }| {
        let count = counted(prints.len() as u64, "game");
        let copied = in_order.get(&digest(&*prints));
        if let Some(other) = copied.filter(|_| prints.len() >= TELLING) {
            warnings.push(format!("{name} has the same {count} as {other}; they count once"));
            return false;
        }
        let sum = prints.iter().fold(0u64, |sum, &print| sum.wrapping_add(print));
        if let Some(other) = in_any_order.insert(sum, name.clone()) {
            doubts.push(format!("{name} has the same results as {other} ({count}); {RISK}"));
        }
        in_order.insert(digest(&*prints), name.clone());
        ids.sort_unstable();
        let again = ids.windows(2).filter(|two| two[0] == two[1]).count() as u64;
        if again > 0 {
            doubts.push(format!(
                "{name} repeats {}, with the same id; {RISK}",
                counted(again, "row")
            ));
        }
        true
    });
    if doubts.is_empty() {
        doubts.extend(repeated_run(parts));
    }
    if doubts.len() > 4 {
        let rest = doubts.drain(3..).count();
        doubts.push(format!("{rest} more files may repeat games"));
    }
    warnings.extend(doubts);
    warnings
}

/// The first run of rows that repeats an earlier one, as when a file is given with a later version
/// of itself, or rows are pasted twice.
fn repeated_run(parts: &[Part]) -> Option<String> {
    let mut seen: HashMap<u64, (&Part, usize)> = HashMap::new();
    for part in parts {
        // Doubling shifts a row out of the sum after exactly `RUN` steps.
        const _: () = assert!(RUN == u64::BITS as usize);
        let mut key = 0u64;
        for (end, &print) in part.prints.iter().enumerate() {
            key = (key << 1).wrapping_add(print);
            let Some(start) = (end + 1).checked_sub(RUN) else { continue };
            if let Some((other, from)) = seen.remove(&key) {
                let (here, there) = (&part.prints[start..], &other.prints[from..]);
                if here[..RUN] == there[..RUN] && is_varied(&here[..RUN]) {
                    let length = here.iter().zip(there).take_while(|(a, b)| a == b).count();
                    return Some(format!(
                        "{} repeats at least {} of {} in the same order; {RISK}",
                        part.name,
                        counted(length as u64, "game"),
                        if std::ptr::eq(part, other) { "its own" } else { &other.name },
                    ));
                }
            }
            if start % STEP == 0 {
                seen.insert(key, (part, start));
            }
        }
    }
    None
}

/// Whether chance is unlikely to bring these rows again. A lopsided match has few patterns.
fn is_varied(run: &[u64]) -> bool {
    let mut patterns: Vec<_> = run.windows(8).collect();
    patterns.sort_unstable();
    patterns.dedup();
    patterns.len() >= 40
}
