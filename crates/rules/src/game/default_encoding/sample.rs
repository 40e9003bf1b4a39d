//! What the sampled positions have shown.

use std::collections::BTreeSet;

use super::view::{Token, View};
use crate::Size;

/// The texts and tags of the tokens that were seen in one place.
pub(super) type Seen = BTreeSet<(String, u64)>;

pub(super) struct Sample {
    pub positions: usize,
    /// The size that holds every diagram.
    pub size: Size,
    pub cells: Seen,
    /// The highest score, in a game that keeps one.
    pub top_score: Option<u32>,
    /// For the text and for the caption, each place in turn.
    pub lines: [Vec<Seen>; 2],
}

fn owned(token: Token) -> (String, u64) {
    (token.text.to_owned(), token.tag)
}

impl Sample {
    pub fn new() -> Sample {
        let (positions, cells, top_score, lines) = Default::default();
        Sample { positions, size: Size::new(1, 1), cells, top_score, lines }
    }

    pub fn add(&mut self, view: &View) {
        let Size { width, height } = view.diagram.size();
        self.size = Size::new(self.size.width.max(width), self.size.height.max(height));
        let cells: BTreeSet<Token> = view.cells().map(|(_, token)| token).collect();
        self.cells.extend(cells.into_iter().map(owned));
        self.top_score = self.top_score.max(view.score.map(|[first, second]| first.max(second)));
        for (places, tokens) in self.lines.iter_mut().zip(view.lines()) {
            // In a place that is new, every earlier position had the empty token.
            let earlier = Seen::from_iter((self.positions > 0).then(|| owned(Token::default())));
            places.resize(places.len().max(tokens.len()), earlier);
            for (place, seen) in places.iter_mut().enumerate() {
                seen.insert(owned(Token::at(&tokens, place)));
            }
        }
        self.positions += 1;
    }
}
