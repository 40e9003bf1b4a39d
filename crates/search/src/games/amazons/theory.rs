//! What the solver knows of Amazons. The modules `safe_moves`, `regions`, `territory` and `endgame` have
//! the rules, and say why each is true.
//!
//! Of the slides in the mover's exactly counted territories, one is enough: every such move costs
//! him at least one move, and the best costs just one. A key leaves out the squares that no amazon can
//! reach, and the amazons that can never move.

use torneio_rules::amazons::{Amazons, Position, slide};
use torneio_rules::bits::Grid;
use torneio_rules::{Game, InputError, Key, Seat};

use super::endgame::{self, Endgames};
use super::field::Field;
use super::guide::Guide;
use super::ordering::{LAYOUT, MoveOrdering};
use super::proofs::Predictor;
use super::reason;
use super::regions::Regions;
use super::safe_moves::{ToMove, plods_to_win};
use super::shape::{Shape, ShapeCache};
use crate::network::Weights;
use crate::solve::{
    Candidate, Method, Outlook, Reason, Rule, Ruling, Settings, Style, Theory, Verdict,
};

const SAFE_MOVES: Rule = "safe-moves";

/// The squares of an endgame for a solver that must be able to stop within milliseconds.
const BRIEF_ENDGAME: u32 = 11;

/// Regions, territories and safe moves.
#[derive(Clone, Debug)]
pub struct AmazonsTheory<B> {
    regions: Regions<B>,
    endgames: Endgames<B>,
    endgame_squares: u32,
    ordering: MoveOrdering,
    guide: Guide<B>,
    /// Only proof-number search needs outlooks, which take longer than the rest of a quick look.
    is_proof_number: bool,
    may_look_ahead: bool,
}

impl<B: Grid> AmazonsTheory<B> {
    /// A theory that itself searches the positions with up to `squares` live empty squares, or
    /// up to 14 if `squares` is more. With 0 it leaves all search to the solver.
    pub fn with_endgames(squares: u32) -> Self {
        let ordering = MoveOrdering::new(&Weights::built_in(&LAYOUT));
        let (regions, endgames) = (Regions::default(), Endgames::new(ordering));
        AmazonsTheory {
            regions,
            endgames,
            endgame_squares: squares.min(endgame::LARGEST),
            ordering,
            guide: Guide::new(Predictor::default(), ordering),
            is_proof_number: false,
            may_look_ahead: false,
        }
    }

    /// The same theory, with these weights of the [network of proofs](super::proofs) in place of the built-in ones.
    #[must_use]
    pub fn guided_by(self, weights: &Weights) -> Self {
        AmazonsTheory { guide: Guide::new(Predictor::new(weights), self.ordering), ..self }
    }

    /// The same theory, with these [ordering](super::ordering) weights in place of the built-in ones.
    #[must_use]
    pub fn ordered_by(self, weights: &Weights) -> Self {
        let ordering = MoveOrdering::new(weights);
        let guide = Guide::new(self.guide.predictor, ordering);
        AmazonsTheory { endgames: Endgames::new(ordering), ordering, guide, ..self }
    }

    /// Adds the slides worth trying. A territory with an exact count gives only its best one.
    fn add_slides(&mut self, field: Field<B>, candidates: &mut Vec<Candidate>) {
        let mut add = |[from, to]: [u32; 2]| {
            candidates.push(Candidate { step: slide(from, to), priority: 0 });
        };
        let mut territory_slide = None;
        for region in field.regions().filter(|region| region.own.any()) {
            if !region.other.any()
                && let Some(best) = self.regions.territories.best_slide(region)
            {
                territory_slide = Some(best);
                continue;
            }
            for from in region.mobile().members() {
                B::queen_reach(from, region.empty).members().for_each(|to| add([from, to]));
            }
        }
        territory_slide.into_iter().for_each(add);
    }
}

impl<B: Grid> Default for AmazonsTheory<B> {
    fn default() -> Self {
        AmazonsTheory::with_endgames(endgame::LARGEST)
    }
}

impl<B: Grid> Theory<Amazons<B>> for AmazonsTheory<B> {
    const PRUNING: Rule = "territory-move";

    /// Most nodes are whole endgames.
    const COST: u64 = 64;

    fn style(&self) -> Style {
        Style { method: Method::AlphaBeta, epsilon: 3.0, focus: 0.25, history: 100 }
    }

    fn prepare(&mut self, _: &Amazons<B>, settings: &Settings) -> Result<u64, InputError> {
        self.is_proof_number = settings.method == Some(Method::ProofNumber);
        // That search returns to a position too often.
        self.may_look_ahead = !self.is_proof_number && !settings.is_brief;
        if settings.is_brief {
            self.endgame_squares = self.endgame_squares.min(BRIEF_ENDGAME);
        }
        let threads = settings.threads.max(1) as u64;
        // Larger caches save few nodes, and fall out of the processor's.
        let share = settings.memory / 2 / threads;
        self.regions.territories.cache = ShapeCache::new((share / 8).min(2 << 20));
        self.regions.small = ShapeCache::new((share / 8).min(1 << 20));
        self.endgames.cache = ShapeCache::new((share / 2).min(8 << 20));
        let regions = self.regions.territories.cache.bytes() + self.regions.small.bytes();
        Ok(threads * (regions + self.endgames.cache.bytes()))
    }

    /// Between moves a position is the sum of its regions, wherever and however each lies; and
    /// those that are worth whole numbers of moves are their total.
    #[inline]
    fn key(&mut self, game: &Amazons<B>, position: &Position<B>) -> Key {
        let field = Field::of(position, game.mover(position));
        if let Some(archer) = position.archer() {
            return Key::stable(&(Shape::in_place(field), u64::from(archer)));
        }
        let (mut shapes, mut balance) = (0u128, 0);
        for region in field.regions() {
            match self.regions.whole_value(region) {
                Some(value) => balance += value,
                // A key is a sum over words, so if it were not hashed again two regions could
                // trade halves of their shapes unnoticed.
                None => {
                    shapes = shapes.wrapping_add(Key::stable(&Key::stable(&Shape::of(region)).0).0)
                }
            }
        }
        Key::stable(&(shapes, balance as u64))
    }

    #[inline]
    fn judge(&mut self, game: &Amazons<B>, position: &Position<B>, _: i32) -> Verdict {
        let field = Field::of(position, game.mover(position));
        let ordering = self.is_proof_number.then_some(&self.ordering);
        match position.archer() {
            // Before this slide was listed, each of its arrows was tried for a win by plodding.
            Some(_) if ordering.is_none() => Verdict::Open(Outlook::BLANK),
            Some(archer) => judge_arrows(ordering, field, archer),
            None => match judge_move(ordering, field.turned()) {
                Verdict::Decided(ruling) => Verdict::by(ruling.rule, !ruling.reached),
                Verdict::Open(Outlook { promise, to_reach, to_miss }) => Verdict::Open(Outlook {
                    promise: -promise,
                    to_reach: to_miss,
                    to_miss: to_reach,
                }),
            },
        }
    }

    fn candidates(
        &mut self,
        game: &Amazons<B>,
        position: &Position<B>,
        _: i32,
        candidates: &mut Vec<Candidate>,
    ) -> Option<Ruling> {
        let field = Field::of(position, game.mover(position)).live();
        if let Some(archer) = position.archer() {
            self.guide.list_arrows(field, archer, candidates);
            return None;
        }
        let ruling = self.regions.decide(field).or_else(|| {
            let is_small = field.empty.count() <= self.endgame_squares;
            let reached = is_small.then(|| self.endgames.solve(field, endgame::EFFORT)).flatten();
            reached.map(|reached| Ruling { reached, rule: "endgame" })
        });
        if ruling.is_none() {
            let first = candidates.len();
            self.add_slides(field, candidates);
            self.guide.rank_slides(field, &mut candidates[first..], self.may_look_ahead);
        }
        ruling
    }

    fn explain(&mut self, _: &Amazons<B>, position: &Position<B>) -> Reason {
        reason::explain(&mut self.regions.territories, Field::of(position, Seat::First))
    }
}

/// The verdict for the owner, who has just moved.
#[inline]
fn judge_move<B: Grid>(ordering: Option<&MoveOrdering>, field: Field<B>) -> Verdict {
    if plods_to_win(field, ToMove::Other) {
        Verdict::by(SAFE_MOVES, true)
    } else if plods_to_win(field.turned(), ToMove::Own) {
        Verdict::by(SAFE_MOVES, false)
    } else {
        Verdict::Open(ordering.map_or(Outlook::BLANK, |ordering| ordering.outlook(field)))
    }
}

/// A slide is as good as its best arrow, and fails only if all its arrows do.
#[inline]
fn judge_arrows<B: Grid>(ordering: Option<&MoveOrdering>, field: Field<B>, archer: u32) -> Verdict {
    let mut open: Option<Outlook> = None;
    for target in B::queen_reach(archer, field.empty).members() {
        match judge_move(ordering, field.after_arrow(target)) {
            Verdict::Decided(ruling) if ruling.reached => return Verdict::Decided(ruling),
            Verdict::Decided(_) => {}
            Verdict::Open(one) => {
                open = Some(open.map_or(one, |all| Outlook {
                    promise: all.promise.max(one.promise),
                    to_reach: all.to_reach.min(one.to_reach),
                    to_miss: all.to_miss.saturating_add(one.to_miss),
                }));
            }
        }
    }
    open.map_or(Verdict::by(SAFE_MOVES, false), Verdict::Open)
}
