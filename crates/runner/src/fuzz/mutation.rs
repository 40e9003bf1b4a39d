//! New inputs from old ones.

use std::ops::Range;

use crate::rules::Dice;

const LONGEST: usize = 1 << 17;

/// The edges of the integer and floating-point types, and of the boards.
const NUMBERS: &str = "0 1 2 3 4 5 8 9 10 11 19 20 26 27 48 49 64 127 128 255 256 1000 10000 \
    65535 65536 2147483647 2147483648 4294967295 4294967296 9223372036854775807 \
    18446744073709551615 18446744073709551616 -1 -0 -2147483648 00 0.5 1e9 1e308 1e-320 NaN inf";

/// Among them a letter that grows in lower case, and a space and a digit of several bytes.
const SIGNS: &str = " \t\n\r\0\x1a\x1b\"'\\,;:=[](){}#*-./é½İß\u{301}\u{a0}\u{85}\u{feff}１😀";

pub(super) struct Mutator<'a> {
    dice: Dice,
    /// The seeds, and then the inputs that were kept.
    corpus: Vec<Vec<u8>>,
    seeds: usize,
    words: &'a [&'a str],
    numbers: Vec<&'static str>,
    signs: Vec<String>,
}

impl<'a> Mutator<'a> {
    pub fn new(stream: u64, seeds: Vec<Vec<u8>>, words: &'a [&'a str]) -> Mutator<'a> {
        let (numbers, signs) = (NUMBERS.split(' ').collect(), SIGNS.chars().map(String::from));
        let (dice, signs) = (Dice::new(stream), signs.collect());
        Mutator { dice, seeds: seeds.len(), corpus: seeds, words, numbers, signs }
    }

    /// Adds an input to those that are mutated, in place of another once there are `most`.
    pub fn keep(&mut self, input: Vec<u8>, most: usize) {
        self.corpus.push(input);
        if self.corpus.len() > self.seeds + most {
            let old = self.seeds + self.below(most);
            self.corpus.swap_remove(old);
        }
    }

    pub fn next(&mut self) -> Vec<u8> {
        let mut input = self.parent();
        for _ in 0..[1, 1, 1, 2, 2, 5][self.below(6)] {
            let span = self.span(&input);
            let (span, new) = self.change(&input, span);
            input.splice(span, new);
            input.truncate(LONGEST);
        }
        input
    }

    /// A third are seeds, so that no format dies out.
    fn parent(&mut self) -> Vec<u8> {
        let among = if self.below(3) == 0 { self.seeds } else { self.corpus.len() };
        let index = self.below(among);
        self.corpus[index].clone()
    }

    /// What to replace, at or near `span`, and with what.
    fn change(&mut self, input: &[u8], span: Range<usize>) -> (Range<usize>, Vec<u8>) {
        let (old, before) = (&input[span.clone()], span.start..span.start);
        let either = [span.clone(), before.clone()][self.below(2)].clone();
        match self.below(12) {
            0 => (span, Vec::new()),
            1 => (before, old.repeat([1, 1, 1, 2, 3, 9, 70, 1100][self.below(8)])),
            2 => (span, old.to_ascii_uppercase()),
            3 => (span, old.iter().map(|byte| byte ^ 1 << self.below(8)).collect()),
            4 => (either, pick(&mut self.dice, &self.signs)),
            5 | 6 => {
                let digit = (span.start..input.len()).find(|&at| input[at].is_ascii_digit());
                let number = digit.map(|at| around(input, at, u8::is_ascii_digit));
                (number.unwrap_or(span), pick(&mut self.dice, &self.numbers))
            }
            7 | 8 if !self.words.is_empty() => (either, pick(&mut self.dice, self.words)),
            // The length stays, as a board's text needs.
            9 => (span, old.iter().map(|_| input[self.below(input.len())]).collect()),
            _ => {
                let other = self.parent();
                (either, other[self.span(&other)].to_vec())
            }
        }
    }

    /// A byte, a few bytes, a word, a line, or all from some place on.
    fn span(&mut self, input: &[u8]) -> Range<usize> {
        let at = self.below(input.len() + 1);
        let to = |end: usize| end.min(input.len());
        match self.below(12) {
            0..4 => at..to(at + 1),
            4..6 => at..to(at + self.below(9)),
            6..9 => around(input, at, u8::is_ascii_alphanumeric),
            9..11 => {
                let line = around(input, at, |&byte| byte != b'\n');
                line.start..to(line.end + 1)
            }
            _ => at..input.len(),
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.dice.below(bound as u32) as usize
    }
}

fn pick(dice: &mut Dice, choices: &[impl AsRef<[u8]>]) -> Vec<u8> {
    choices[dice.below(choices.len() as u32) as usize].as_ref().to_vec()
}

/// The run of bytes on both sides of `at` that `belongs` accepts.
fn around(input: &[u8], at: usize, belongs: fn(&u8) -> bool) -> Range<usize> {
    let before = input[..at].iter().rev().take_while(|byte| belongs(byte)).count();
    at - before..at + input[at..].iter().take_while(|byte| belongs(byte)).count()
}
