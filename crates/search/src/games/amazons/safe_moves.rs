//! Moves that the opponent cannot take away, against the most that he can ever make.
//!
//! An amazon *plods* when she steps to a neighbouring square and shoots back at the one that she
//! left. A player who only plods never opens a square, so his opponent stays within his *range*,
//! the empty squares that he can flood now, and has one fewer of them after each of his moves.
//!
//! A plod outside the range is safe, since the opponent never gets there. These are counted along actual
//! paths, so the count holds in defective territories too. A plod into the range is safe if the plodder
//! moves first, or if no move of the opponent fills all the squares beside the raiders. A second one is
//! safe if, whichever two squares each move of the opponent fills, a first is left that keeps three free
//! neighbours. The plodder wins if all these are worth the range, or one more if he is to move.

use arrayvec::ArrayVec;
use torneio_rules::bits::Grid;

use super::field::{Field, flood};

/// Who moves next, seen from the owner of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ToMove {
    Own,
    Other,
}

/// A *raid*, a plod into the opponent's range, counts twice: it is also one move less for him.
const RAID: i32 = 2;

/// Whether the owner is sure to win by plodding.
#[inline(always)]
pub(super) fn plods_to_win<B: Grid>(field: Field<B>, turn: ToMove) -> bool {
    let range = flood(field.other, field.empty);
    let squares = range.count() as i32;
    // Most calls end here. Two raids need four squares, and six if the opponent moves before both.
    let (needed, room_for_two) = if turn == ToMove::Own { (squares + 1, 4) } else { (squares, 6) };
    let raids = if squares >= room_for_two { 2 } else { 1 };
    (field.empty ^ range).count() as i32 + raids * RAID >= needed
        && has_safe_moves(field, range, turn, needed)
}

/// The owner wins even if the opponent is given this many free moves; or, if it is negative, when
/// he is given that many himself.
pub(super) fn spare_moves<B: Grid>(field: Field<B>, turn: ToMove) -> i32 {
    let range = flood(field.other, field.empty);
    let most = (field.empty ^ range).count() as i32 + 2 * RAID;
    let worth = (1..=most).rfind(|&worth| has_safe_moves(field, range, turn, worth));
    worth.unwrap_or(0) - range.count() as i32 - i32::from(turn == ToMove::Own)
}

/// Whether the owner's raids, made first, and his plods outside `range` are worth `needed`.
#[inline]
fn has_safe_moves<B: Grid>(field: Field<B>, range: B, turn: ToMove, needed: i32) -> bool {
    let raids_make_up = |raiders: B, lacking: i32| match lacking {
        ..=0 => true,
        1..=RAID => raids_once(field, raiders, range, turn),
        _ => lacking <= 2 * RAID && raids_twice(raiders, range, turn),
    };
    let front = field.own & range.dilated();
    let mut private = field.empty ^ range;
    let (behind, _) = plod(field.own ^ front, &mut private);
    let (withdrawing, idle) = plod(front, &mut private);
    // An amazon that raids leaves her private squares behind, so she is counted for one or other.
    raids_make_up(idle, needed - behind - withdrawing)
        || idle != front && raids_make_up(front, needed - behind)
}

#[inline]
fn more_than_two<B: Grid>(squares: B) -> bool {
    squares.without_lowest().without_lowest().any()
}

#[inline]
fn raids_once<B: Grid>(field: Field<B>, raiders: B, range: B, turn: ToMove) -> bool {
    let liberties = raiders.dilated() & range;
    liberties.any() && (turn == ToMove::Own || !can_smother(field, raiders, liberties))
}

/// Whether there are two raids even if each move of the opponent could fill any two squares.
fn raids_twice<B: Grid>(raiders: B, range: B, turn: ToMove) -> bool {
    // First raids that leave three liberties or more: the square, and those liberties.
    let mut raids = ArrayVec::<(B, B), 16>::new();
    for raider in raiders.members().map(B::bit) {
        for to in (raider.dilated() & range).members().map(B::bit) {
            let liberties = (raiders ^ raider ^ to).dilated() & range & !to;
            if more_than_two(liberties) && !raids.is_full() {
                if turn == ToMove::Own {
                    return true;
                }
                raids.push((to, liberties));
            }
        }
    }
    // Whichever square the opponent fills, no second one may spoil all the raids that are left.
    let has_spoiler = |filled: B| {
        let left = raids.iter().filter(|raid| raid.0 != filled);
        let spoilers =
            left.fold(range, |spoilers, &(to, liberties)| match (liberties & !filled).count() {
                ..=2 => spoilers,
                3 => spoilers & (to | liberties & !filled),
                _ => spoilers & to,
            });
        spoilers.any()
    };
    raids.len() > 2 && !range.members().map(B::bit).any(has_spoiler)
}

/// Whether one move of the opponent can fill all the `liberties` of `raiders`, and with them the
/// square that he leaves if it would be a new one.
#[inline]
fn can_smother<B: Grid>(field: Field<B>, raiders: B, liberties: B) -> bool {
    !more_than_two(liberties)
        && field.turned().mobile().members().any(|from| {
            let to_fill = liberties | B::bit(from) & raiders.dilated();
            let mut landings = B::queen_reach(from, field.empty);
            if to_fill.without_lowest().any() {
                landings &= to_fill;
            }
            !more_than_two(to_fill)
                && landings.members().any(|to| {
                    let targets = B::queen_reach(to, field.empty | B::bit(from));
                    !(to_fill & !B::bit(to) & !targets).any()
                })
        })
}

/// Lets each amazon in turn plod greedily over `open`, and removes the squares that she uses.
/// Returns the moves made, and the amazons that made none.
#[inline]
pub(super) fn plod<B: Grid>(amazons: B, open: &mut B) -> (i32, B) {
    let (mut moves, mut idle) = (0, amazons);
    for start in (amazons & open.dilated()).members() {
        let mut choices = B::bit(start).dilated() & *open;
        if choices.any() {
            idle ^= B::bit(start);
        }
        while choices.any() {
            // Warnsdorff's rule: the square with the fewest ways on, but a dead end last.
            let ways_on = |&to: &u32| (B::bit(to).dilated() & *open).count().wrapping_sub(2);
            let to = match choices.without_lowest().any() {
                true => choices.members().min_by_key(ways_on).map_or(choices, B::bit),
                false => choices,
            };
            *open ^= to;
            moves += 1;
            choices = to.dilated() & *open;
        }
    }
    (moves, idle)
}
