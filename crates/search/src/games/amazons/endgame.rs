//! A search of fields so small that the solver's steps, keys and shared table would cost more
//! than they save.

use torneio_rules::bits::Grid;

use super::field::Field;
use super::ordering::MoveOrdering;
use super::safe_moves::{ToMove, plods_to_win};
use super::shape::{Shape, ShapeCache};

/// The most empty squares that a field searched here may have.
pub(super) const LARGEST: u32 = 14;

/// The fields that one search may enter. A theory cannot be interrupted, and a harder position gains
/// from the solver's better order and from its threads. The cache keeps what was found on the way.
pub(super) const EFFORT: u32 = 10_000;

/// Up to this many empty squares, a search is quicker than a look in the cache.
const UNCACHED: u32 = 3;

/// Up to this many, a player who is expected to lose tries his moves as they come.
const UNORDERED: u32 = 4;

/// Up to this many, the rough priority orders the moves.
const ROUGHLY_ORDERED: u32 = 7;

/// Above that, it chooses so many moves for the full priority to order.
const SHORTLIST: usize = 16;

/// What puts a move of the shortlist before all others.
const SHORTLISTED: i32 = 1 << 24;

/// The squares of a move: from, to and the arrow's.
type Squares = [u32; 3];

/// Searches by whole moves, and remembers winners.
#[derive(Clone, Debug)]
pub(super) struct Endgames<B> {
    pub cache: ShapeCache<B, bool>,
    ordering: MoveOrdering,
    /// The fields that this search may still enter. Once it is 0 the search unwinds, and its results
    /// mean nothing.
    effort: u32,
    /// The killer moves: for each number of empty squares, the last two moves that won at once.
    killers: [[Squares; 2]; LARGEST as usize + 1],
    /// The fields still to try at each level of the search, with their priorities.
    waiting: Vec<(i32, Field<B>)>,
}

impl<B: Grid> Endgames<B> {
    pub fn new(ordering: MoveOrdering) -> Self {
        let (cache, effort, killers, waiting) = Default::default();
        Endgames { cache, ordering, effort, killers, waiting }
    }

    /// Whether the owner wins moving first, unless that takes more than `effort` fields.
    pub fn solve(&mut self, field: Field<B>, effort: u32) -> Option<bool> {
        self.effort = effort;
        Some(self.wins(field, false)).filter(|_| self.effort > 0)
    }

    /// If the owner `is_doubted`, all the moves will most likely be needed, and their order matters less.
    fn wins(&mut self, field: Field<B>, is_doubted: bool) -> bool {
        self.killer_wins(field)
            || self.remembered(field, |this| {
                let base = this.waiting.len();
                let wins = this.list_unless_won(field) || this.try_listed(field, base, is_doubted);
                this.waiting.truncate(base);
                wins
            })
    }

    /// As [`Endgames::wins`], and quicker if the answer is no.
    fn escapes(&mut self, field: Field<B>, is_doubted: bool) -> bool {
        if field.empty.count() > UNORDERED {
            return self.wins(field, is_doubted);
        }
        self.remembered(field, |this| {
            field.any_move(|_, next| {
                !plods_to_win(next.turned(), ToMove::Own)
                    && (plods_to_win(next, ToMove::Other) || !this.wins(next.turned(), false))
            })
        })
    }

    /// Reflections of a field hardly ever turn up in one short search, so none is looked for.
    #[inline(always)]
    fn remembered(&mut self, field: Field<B>, search: impl FnOnce(&mut Self) -> bool) -> bool {
        if field.empty.count() <= UNCACHED {
            return search(self);
        }
        let shape = Shape::in_place(field.live());
        self.cache.get(shape).unwrap_or_else(|| {
            self.effort = self.effort.saturating_sub(1);
            let wins = self.effort == 0 || search(self);
            if self.effort > 0 {
                self.cache.put(shape, wins);
            }
            wins
        })
    }

    #[inline(always)]
    fn killer_wins(&mut self, field: Field<B>) -> bool {
        let killers = &mut self.killers[field.empty.count() as usize];
        let found = killers.iter().position(|&[from, to, target]| {
            field.own.has(from) && B::queen_reach(from, field.empty).has(to) && {
                let slid = field.after_slide(from, to);
                B::queen_reach(to, slid.empty).has(target)
                    && plods_to_win(slid.after_arrow(target), ToMove::Other)
            }
        });
        found.inspect(|&place| killers.swap(0, place)).is_some()
    }

    /// Lists the owner's moves, but stops at one after which he plods to win.
    fn list_unless_won(&mut self, field: Field<B>) -> bool {
        field.any_move(|[from, to], next| {
            let won = plods_to_win(next, ToMove::Other);
            if won {
                let target = (field.after_slide(from, to).empty ^ next.empty).lowest();
                let killers = &mut self.killers[field.empty.count() as usize];
                *killers = [[from, to, target], killers[0]];
            } else {
                self.waiting.push((0, next));
            }
            won
        })
    }

    fn try_listed(&mut self, field: Field<B>, base: usize, is_doubted: bool) -> bool {
        let (moves, is_rough) =
            (&mut self.waiting[base..], is_doubted || field.empty.count() <= ROUGHLY_ORDERED);
        if is_rough || moves.len() > SHORTLIST {
            moves
                .iter_mut()
                .for_each(|(priority, next)| *priority = self.ordering.rough_priority(*next));
        }
        if !is_rough {
            if moves.len() > SHORTLIST {
                moves.select_nth_unstable_by_key(SHORTLIST, |it| -it.0);
            }
            for (priority, next) in moves.iter_mut().take(SHORTLIST) {
                *priority = SHORTLISTED + self.ordering.priority(*next);
            }
        }
        let mut is_favourite = !is_doubted;
        while let Some(best) = (base..self.waiting.len()).max_by_key(|&n| self.waiting[n].0) {
            let reply = self.waiting.swap_remove(best).1.turned();
            if self.effort == 0
                || !plods_to_win(reply, ToMove::Own)
                    && !self.escapes(reply, std::mem::take(&mut is_favourite))
            {
                return true;
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use torneio_rules::bits::Bits;
    use torneio_rules::{Dice, Size};

    use super::super::ordering::LAYOUT;
    use super::*;
    use crate::network::Weights;

    fn plain_wins(field: Field<u64>, known: &mut HashMap<Shape<u64>, bool>) -> bool {
        known.get(&Shape::in_place(field)).copied().unwrap_or_else(|| {
            let wins = field.any_move(|_, next| !plain_wins(next.turned(), known));
            known.insert(Shape::in_place(field), wins);
            wins
        })
    }

    /// These fields are large enough for the shortlist, which those of an audit are not.
    #[test]
    fn a_search_that_gives_up_leaves_nothing_false_in_the_cache() {
        let (mut dice, mut given_up) = (Dice::new(3), 0);
        let mut endgames = Endgames::new(MoveOrdering::new(&Weights::built_in(&LAYOUT)));
        endgames.cache = ShapeCache::new(1 << 20);
        for _ in 0..100 {
            let mut left = u64::board(Size::new(4, 4));
            let [own, other, empty] = [2, 2, 9].map(|count| {
                u64::of((0..count).map(|_| {
                    let square = left.pick(&mut dice);
                    left ^= u64::bit(square);
                    square
                }))
            });
            let field = Field { own, other, empty };
            let found =
                (1..).find_map(|effort| endgames.solve(field, effort).map(|it| (it, effort)));
            let (wins, effort) = found.unwrap();
            assert_eq!(wins, plain_wins(field, &mut HashMap::new()), "{field:?}");
            given_up += effort - 1;
        }
        assert!(given_up > 300, "{given_up}");
    }

    /// A killer comes from another field, so here it may be any three squares.
    #[test]
    fn a_killer_wins_only_if_it_is_a_legal_move() {
        let (mut dice, board, mut wins) = (Dice::new(2), u64::board(Size::new(4, 3)), 0);
        let mut endgames = Endgames::new(MoveOrdering::new(&Weights::built_in(&LAYOUT)));
        for _ in 0..20_000 {
            let [own, other] = [(); 2].map(|()| u64::bit(board.pick(&mut dice)));
            let field =
                Field { own, other: other & !own, empty: dice.word() & board & !own & !other };
            let [from, to, target] = [own | other, board, board].map(|set| set.pick(&mut dice));
            endgames.killers.fill([[from, to, target]; 2]);
            if endgames.killer_wins(field) {
                let left = field.after_slide(from, to).after_arrow(target);
                assert!(
                    field.any_move(|slide, next| slide == [from, to] && next == left),
                    "{field:?}"
                );
                wins += 1;
            }
        }
        assert!(wins > 50, "{wins}");
    }
}
