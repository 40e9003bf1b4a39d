//! The closed form for chains and loops, against the recursion that defines it.

use std::collections::HashMap;

use serde_json::Value;
use torneio_search::Random;
use torneio_search::games::dots::endgame::{Part, best_to_open, controlled_value, value};

#[derive(Default)]
struct Recursion(HashMap<Vec<Part>, i32>);

impl Recursion {
    fn after_opening(&mut self, parts: &[Part], index: usize) -> i32 {
        let rest = self.value(&[&parts[..index], &parts[index + 1..]].concat());
        match parts[index] {
            Part::Chain(boxes @ ..=2) => boxes as i32 - rest,
            Part::Chain(boxes) => (boxes as i32 - rest).max(boxes as i32 - 4 + rest),
            Part::Loop(boxes) => (boxes as i32 - rest).max(boxes as i32 - 8 + rest),
        }
    }

    fn value(&mut self, parts: &[Part]) -> i32 {
        if let Some(&known) = self.0.get(parts) {
            return known;
        }
        let found = (0..parts.len()).map(|index| self.after_opening(parts, index)).min();
        *self.0.entry(parts.to_vec()).or_insert(found.unwrap_or(0))
    }

    fn check(&mut self, parts: &[Part]) {
        let mut sorted = parts.to_vec();
        sorted.sort();
        let exact = self.value(&sorted);
        assert_eq!(value(parts), exact, "{sorted:?}");
        assert!(controlled_value(parts).is_none_or(|controlled| controlled <= exact));
        let best = (0..sorted.len()).filter(|&index| self.after_opening(&sorted, index) == exact);
        let mut best: Vec<Part> = best.map(|index| sorted[index]).collect();
        best.dedup();
        assert_eq!(best_to_open(parts), best, "{sorted:?}");
    }
}

fn kinds() -> Vec<Part> {
    [1, 2, 3, 4, 5].map(Part::Chain).into_iter().chain([4, 6, 8].map(Part::Loop)).collect()
}

#[test]
fn the_closed_form_holds_for_up_to_three_of_each_small_part() {
    let mut recursion = Recursion::default();
    for counts in 0..1usize << 16 {
        let copies = |(index, part)| vec![part; counts >> (2 * index) & 3];
        recursion.check(&kinds().into_iter().enumerate().flat_map(copies).collect::<Vec<_>>());
    }
}

#[test]
fn the_closed_form_holds_on_random_lists() {
    let (mut dice, mut recursion) = (Random::seeded(1).dice(), Recursion::default());
    let mut kinds = kinds();
    kinds.extend([3, 6, 7, 9, 14].map(Part::Chain));
    kinds.extend([4, 4, 6, 10, 14].map(Part::Loop));
    for _ in 0..1500 {
        let few = [(); 4].map(|()| kinds[dice.below(kinds.len() as u32) as usize]);
        let parts: Vec<Part> = (0..dice.below(24)).map(|_| few[dice.below(4) as usize]).collect();
        recursion.check(&parts);
    }
}

#[test]
fn the_vectors_agree() {
    let part = |text: &str| match text.strip_suffix('L') {
        Some(boxes) => Part::Loop(boxes.parse().unwrap()),
        None => Part::Chain(text.parse().unwrap()),
    };
    for line in include_str!("data/loony.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let parts: Vec<Part> = case["parts"].as_str().unwrap().split(' ').map(part).collect();
        assert_eq!(case["value"], value(&parts), "{line}");
        assert_eq!(case["controlled_value"], controlled_value(&parts).unwrap(), "{line}");
        let mut open: Vec<String> = best_to_open(&parts).iter().map(Part::to_string).collect();
        open.sort();
        assert_eq!(case["open"], Value::from(open), "{line}");
    }
}
