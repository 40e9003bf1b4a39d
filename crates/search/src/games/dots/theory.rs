//! Dots-and-Boxes for the solver.
//!
//! Declining boxes serves only to pass the move, and the cheapest way to pass it is to leave the last two
//! of a chain or, failing that, the last four of a loop. So all other boxes on offer are taken. One line
//! of each chain is enough, and the middle one of a chain of two, since the others give the opponent the
//! same choices or more. Whoever may take or decline gets at least half of what is left.

use torneio_rules::bits::Bits;
use torneio_rules::dots::{Dots, Position};
use torneio_rules::{Game, History, Key, Step};

use super::chains::{Analysis, Lines};
use super::coins::{Board, Coins, MoveKind, Offer};
use super::reason;
use super::shape::GraphHasher;
use super::short_chains::needless_gifts;
use super::values::Values;
use crate::hardware::kernel::fastest;
use crate::solve::{Candidate, Outlook, Reason, Rule, Ruling, Style, Theory, Verdict};

/// The capture rules, one move for each chain, the values of chains and loops, and keys that
/// know only the graph of the undrawn lines: not the score, the mover or the place on the board.
#[derive(Clone, Debug)]
pub struct DotsTheory<B> {
    board: Board<B>,
    hasher: GraphHasher,
    values: Values,
    /// The priority of each line, which is highest in the centre. Central lines cut the board into
    /// pieces whose graphs recur, and they recur more under a fixed order than a learned one.
    centrality: Vec<i32>,
    /// The last position and its coins, kept because several methods ask about it in turn.
    last: (B, Coins),
    /// A cache of keys, indexed by a hash of the lines. It pays because neighbouring positions in
    /// the search share most of their children.
    recent_keys: Vec<(B, Key)>,
}

/// Waiting for a larger cache, which the table pushes out of the processor's, takes longer than a key.
const RECENT_KEYS: usize = 1 << 12;

impl<B: Bits> DotsTheory<B> {
    /// The theory of one board.
    pub fn new(game: &Dots<B>) -> Self {
        let lattice = game.lattice();
        let centrality = |line| {
            let (cell, size) = (lattice.line_cell(line), lattice.size);
            let [x, y] = [cell.x.abs_diff(size.width), cell.y.abs_diff(size.height)];
            // The shortest cut runs across the middle of the longer side.
            let [along, across] = if size.width > size.height { [x, y] } else { [y, x] };
            let is_inner = x < size.width && y < size.height;
            10 * i32::from(is_inner) - (3 * along.pow(2) + across.pow(2)) as i32
        };
        DotsTheory {
            board: Board::new(lattice),
            hasher: GraphHasher::new(),
            values: Values::new(),
            centrality: (0..lattice.lines()).map(centrality).collect(),
            last: Default::default(),
            // An empty slot stands for the finished game, whose key is never asked for.
            recent_keys: vec![(B::EMPTY, Key(0)); RECENT_KEYS],
        }
    }

    #[inline]
    fn coins(&mut self, free: B) -> Coins {
        if self.last.0 != free {
            self.last = (free, self.board.coins(free));
        }
        self.last.1
    }
}

impl<B: Bits> Theory<Dots<B>> for DotsTheory<B> {
    const PRUNING: Rule = "capture-rules-or-inferior-move";
    const LOOKS_AHEAD_FROM: Option<usize> = Some(17);

    fn style(&self) -> Style {
        Style { history: 0, ..Style::PLAIN }
    }

    fn explain(&mut self, game: &Dots<B>, position: &Position<B>) -> Reason {
        let analysis = Analysis::of(game.lattice(), Lines::of(position.free().members()), 0);
        reason::explain(&analysis, game.mover(position))
    }

    #[inline]
    fn simplify(&mut self, game: &Dots<B>, position: &mut Position<B>) {
        loop {
            let coins = self.coins(position.free());
            let Offer::Take(line) = self.board.offer(&coins, position.free()) else { return };
            game.play(position, Step(line as u16), &mut History::default());
        }
    }

    #[inline]
    fn key(&mut self, _: &Dots<B>, position: &Position<B>) -> Key {
        let free = position.free();
        let slot = Key::stable(&free).low() as usize % RECENT_KEYS;
        if self.recent_keys[slot].0 != free {
            let coins = self.coins(free);
            self.recent_keys[slot] = (
                free,
                fastest(
                    #[inline(always)]
                    |_| self.hasher.key(&self.board, &coins),
                ),
            );
        }
        self.recent_keys[slot].1
    }

    #[inline]
    fn banked(&self, _: &Dots<B>, position: &Position<B>) -> i32 {
        position.lead()
    }

    #[inline]
    fn judge(&mut self, _: &Dots<B>, position: &Position<B>, need: i32) -> Verdict {
        let (coins, wanted) = (self.coins(position.free()), need - position.lead());
        if wanted > coins.count() || wanted <= -coins.count() {
            return Verdict::by("boxes-left", wanted <= 0);
        }
        if !coins.joints.any() {
            let value = self.values.without_joints(&self.board, &coins);
            return Verdict::by("chains-and-loops", value >= wanted);
        }
        // A player who may take or decline chooses between a value and its negative.
        if wanted <= 0 && matches!(self.board.offer(&coins, position.free()), Offer::Choice { .. })
        {
            return Verdict::by("loony-move", true);
        }
        Verdict::Open(Outlook::BLANK)
    }

    #[inline]
    fn candidates(
        &mut self,
        _: &Dots<B>,
        position: &Position<B>,
        need: i32,
        candidates: &mut Vec<Candidate>,
    ) -> Option<Ruling> {
        let (free, coins) = (position.free(), self.coins(position.free()));
        let needless = needless_gifts(&self.board, &coins, free);
        self.board.candidate_lines(&coins, free, |line, kind| {
            let bonus = match kind {
                MoveKind::Take | MoveKind::Wait => 0,
                MoveKind::Decline => 1000,
                // Opening three or more is loony, so it costs all but the last four at least.
                MoveKind::Give(given @ 3..)
                    if need - position.lead() > (4 - given as i32).min(0) =>
                {
                    return;
                }
                MoveKind::Give(_) if (self.board.boxes_beside(line) & needless).any() => return,
                MoveKind::Give(given) => 10 * given as i32 - 25,
            };
            let priority = self.centrality[line as usize] + bonus;
            candidates.push(Candidate { step: Step(line as u16), priority });
        });
        None
    }
}
