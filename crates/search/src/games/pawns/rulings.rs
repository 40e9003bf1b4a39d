//! Positions won by a plan that needs no search: running one pawn, or waiting.
//!
//! Both plans leave the winner's other pawns where they stand. The loser's pawns are then confined
//! to a *reach* that is easy to bound: they step onto squares that those pawns do not hold, and
//! change file only by capturing one of them.

use torneio_rules::bits::Bits;

use super::board::{Board, beside, fill_down, fill_up};

/// Whether the mover wins, and by which rule, if one decides. The opponent has not yet promoted.
#[inline]
pub(super) fn ruling(board: &Board) -> Option<(bool, &'static str)> {
    if wins_race(board) {
        return Some((true, "race"));
    }
    if loses_race(board) {
        return Some((false, "race"));
    }
    if wins_by_capture(board) {
        return Some((true, "breakthrough"));
    }
    if board.en_passant == 0 && beside(board.own << 8) & board.other == 0 {
        if spare_moves(board).is_some_and(|lead| lead > 0) {
            return Some((true, "spare-moves"));
        }
        if spare_moves(&board.turned()).is_some_and(|lead| lead >= 0) {
            return Some((false, "spare-moves"));
        }
    }
    None
}

#[inline]
fn wins_race(board: &Board) -> bool {
    // A pawn that attacks a runner now is too late: the runner steps past it.
    let stoppers = board.other >> 8 | beside(board.other) >> 16;
    let runners = board.own & !fill_down(stoppers);
    runners != 0 && runner_arrives(board, runners, board.other)
}

#[inline]
fn loses_race(board: &Board) -> bool {
    let stoppers = (board.own | beside(board.own)) << 8;
    let runners = board.other & !fill_up(stoppers) & !(board.en_passant >> 8);
    if runners == 0 {
        return false;
    }
    let [single, double, west, east] = board.targets();
    let reach = board.own | single | double | west | east;
    if reach & board.own_goal() != 0 {
        return false;
    }
    // A pawn taken en passant leaves its square, which the reach may then pass through.
    let reach = reach | board.en_passant >> 8;
    let flip = |set: u64| set.swap_bytes() >> board.unused_bits;
    runner_arrives(&board.turned(), flip(runners), flip(reach))
}

/// Whether one of the mover's `runners`, moving at every turn, promotes before the opponent can
/// take it, block it or promote. The opponent's pawns are now within `reach`.
///
/// A runner always has a move, so its owner is never stalemated; and if the opponent is, the
/// owner wins all the sooner.
#[inline]
fn runner_arrives(board: &Board, mut runners: u64, mut reach: u64) -> bool {
    let own = board.own;
    loop {
        let (free, attacked) = (!(own | reach), beside(reach) >> 8);
        let single = runners << 8 & free;
        if single & board.own_goal() != 0 {
            return true;
        }
        let safe = single & !attacked;
        runners = safe | (safe & Board::OWN_PASSED) << 8 & free & !attacked;
        let stepped = reach >> 8 & !own;
        reach |= stepped | (stepped & board.other_passed()) >> 8 & !own | attacked & own;
        if runners == 0 || reach & Board::OTHER_GOAL != 0 {
            return false;
        }
    }
}

/// Whether a capture promotes, or leaves the opponent a lost race.
#[inline]
fn wins_by_capture(board: &Board) -> bool {
    let [_, _, west, east] = board.targets();
    (west | east) & board.own_goal() != 0
        || west.members().any(|target| loses_race(&board.after(2, target)))
        || east.members().any(|target| loses_race(&board.after(3, target)))
}

/// If the opponent can neither capture nor promote while the mover waits: the least number of
/// safe waiting moves that the mover has, less the most moves that the opponent has.
#[inline]
fn spare_moves(board: &Board) -> Option<i32> {
    let (own, other) = (board.own, board.other);
    if other & !fill_up(own) != 0 {
        return None;
    }
    let (mut walkers, mut reach, mut lead) = (other, other, 0);
    while walkers != 0 {
        walkers = walkers >> 8 & !own;
        reach |= walkers;
        lead -= walkers.count() as i32;
    }
    let attacked = beside(reach) >> 8;
    if attacked & own != 0 {
        return None;
    }
    // A pawn that holds up one of the opponent's has the reach just ahead, and so never waits.
    let safe = !(own | reach | attacked) & u64::MAX >> board.unused_bits;
    let mut waiters = own;
    while waiters != 0 {
        waiters = waiters << 8 & safe;
        lead += waiters.count() as i32;
    }
    Some(lead)
}
