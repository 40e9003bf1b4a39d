//! Chains of one or two coins that need not be opened.
//!
//! Each rule is a *man-in-the-middle* argument: a player copies his best play from a similar position.
//!
//! - Two equal short chains that touch nothing cancel. If the opponent opens one, take it and open the
//!   other. He then has the same move to make as before, and the score is level.
//! - One more coin in a chain changes the value by at most one, as long as it does not decide whether
//!   the chain is long when it is opened. So of two moves whose results differ only by such coins, the one
//!   that keeps them on the board is at least as good as the one that gives them away.

use torneio_rules::bits::Bits;

use super::coins::{Board, Coins};

/// The coins of short chains such that a best line opens none of them, if nothing is on offer.
#[inline]
pub(super) fn needless_gifts<B: Bits>(board: &Board<B>, coins: &Coins, free: B) -> u64 {
    if !coins.joints.any() {
        return 0;
    }
    // For each length, the one chain that touches nothing and is left over after pairing.
    let (mut needless, mut unpaired) = (0, [0u64; 2]);
    for run in board.runs(coins, coins.links) {
        if run.count() > 2 || !(run & coins.on_the_ground()).any() {
            continue;
        }
        let joint = board.beside(coins, run) & coins.joints;
        if !joint.any() {
            let odd = &mut unpaired[run.count() as usize - 1];
            *odd = if odd.any() { 0 } else { run };
            needless |= run;
        } else if has_cheaper_cut(board, (coins, free), run, joint) {
            needless |= run;
        }
    }
    // A chain of one and a chain of two differ by one coin, and both stay short.
    needless ^ unpaired.into_iter().find(|run| run.any()).unwrap_or(0)
}

/// Whether the joint of a short `tail` has three strings, and a shorter way to the ground. Cutting
/// either way joins the other two strings into one chain, which must be long in both cases.
#[inline]
fn has_cheaper_cut<B: Bits>(
    board: &Board<B>,
    (coins, free): (&Coins, B),
    tail: u64,
    joint: u64,
) -> bool {
    let others = board.beside(coins, joint) & coins.links & !tail;
    let shorter = if tail.count() == 2 { joint | others } else { joint };
    (shorter & coins.on_the_ground()).any()
        && (board.lines(joint) & free).count() == 3
        && board.flood(coins, others, coins.links).count() >= 2
}
