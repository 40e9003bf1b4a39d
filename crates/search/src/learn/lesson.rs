//! What a position teaches, and the strengths of patterns that follow from it.

use super::Inputs;

/// One position, or one of the moves that were open in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    /// Inputs and their amounts.
    pub inputs: Vec<[u16; 2]>,
    /// A position's value from -1 to 1, or a move's share of the search's visits.
    pub target: f32,
    /// The pattern that a move fits.
    pub pattern: usize,
}

impl Inputs for Choice {
    fn add(&mut self, input: u32, amount: u32) {
        if amount > 0 {
            self.inputs.push([input as u16, amount as u16]);
        }
    }

    fn set(&mut self, input: u32) {
        self.add(input, 1);
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Lesson {
    Value(Choice),
    Policy(Vec<Choice>),
}

impl Lesson {
    pub(super) fn choices(&self) -> &[Choice] {
        match self {
            Lesson::Value(position) => std::slice::from_ref(position),
            Lesson::Policy(moves) => moves,
        }
    }
}

/// Fits a Bradley-Terry model, in which a move is chosen in proportion to its pattern's strength,
/// by Hunter's minorization-maximization. See [`Weights::patterns`](super::Weights::patterns).
pub(super) fn pattern_strengths(lessons: &[&Lesson], patterns: usize) -> Vec<i16> {
    /// As if each pattern had been chosen this often, at average strength.
    const BALLAST: f64 = 0.3;
    if patterns == 0 {
        return Vec::new();
    }
    let moves = || lessons.iter().flat_map(|lesson| lesson.choices());
    let (mut strengths, mut chosen) = (vec![1.0; patterns], vec![BALLAST; patterns]);
    moves().for_each(|choice| chosen[choice.pattern] += f64::from(choice.target));
    for _ in 0..8 {
        let mut chances = vec![BALLAST; patterns];
        for choices in lessons.iter().map(|lesson| lesson.choices()) {
            let total: f64 = choices.iter().map(|choice| strengths[choice.pattern]).sum();
            choices.iter().for_each(|choice| chances[choice.pattern] += total.recip());
        }
        strengths = chosen.iter().zip(chances).map(|(chosen, chances)| chosen / chances).collect();
    }
    let total: f64 = moves().map(|choice| strengths[choice.pattern]).sum();
    let mean = total / moves().count().max(1) as f64;
    strengths.iter().map(|strength| (256.0 * libm::log(strength / mean)) as i16).collect()
}
