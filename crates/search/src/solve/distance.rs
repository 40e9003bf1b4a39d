//! How soon a win can be forced, by a short search with the rules alone. It chooses among moves of
//! one value, so that the winner does not dawdle and the loser does not give up early.

use torneio_rules::{Game, History, Move, Outcome, Seat, Step, moves};

/// The steps that one choice may try, which take a fraction of a millisecond.
const BUDGET: u32 = 20_000;

/// A game of forced moves could otherwise be followed deeper than the stack allows.
const MOST_PLIES: u32 = 40;

pub(super) struct DistanceSearch<'a, G> {
    game: &'a G,
    history: &'a mut History,
    winner: Seat,
    budget: u32,
    /// The steps still to try at each level.
    waiting: Vec<Step>,
}

impl<'a, G: Game> DistanceSearch<'a, G> {
    pub fn new(game: &'a G, history: &'a mut History, winner: Seat) -> Self {
        DistanceSearch { game, history, winner, budget: BUDGET, waiting: Vec::new() }
    }

    /// The winner's move that ends the game soonest, if the end is in sight.
    pub fn quickest_win(&mut self, position: &G::Position) -> Option<Move> {
        let legal = moves::legal(self.game, position);
        for (plies, &played) in (0..MOST_PLIES).flat_map(|at| legal.iter().map(move |it| (at, it)))
        {
            if self.wins_after(position, played, plies)? {
                return Some(played);
            }
        }
        None
    }

    /// Those of the loser's moves that are not seen to lose sooner than others.
    pub fn slowest_losses(&mut self, position: &G::Position) -> Vec<Move> {
        let mut slowest = moves::legal(self.game, position);
        for plies in 0..MOST_PLIES {
            let lasts = |&played: &Move| Some((!self.wins_after(position, played, plies)?, played));
            match slowest.iter().map(lasts).collect::<Option<Vec<_>>>() {
                Some(found) if found.iter().any(|it| it.0) => {
                    slowest = found.into_iter().filter(|it| it.0).map(|it| it.1).collect();
                }
                _ => break,
            }
        }
        slowest
    }

    fn wins_after(&mut self, position: &G::Position, played: Move, plies: u32) -> Option<bool> {
        self.budget = self.budget.checked_sub(1)?;
        let next = moves::after(self.game, position, played, self.history);
        self.wins_within(&next, plies)
    }

    /// Whether the winner can end the game within so many moves of both. It is `None` once the
    /// budget is spent.
    fn wins_within(&mut self, position: &G::Position, plies: u32) -> Option<bool> {
        let (game, first) = (self.game, self.waiting.len());
        if let Some(outcome) = game.outcome(position) {
            return Some(outcome == Outcome::Win(self.winner));
        } else if plies == 0 {
            return Some(false);
        }
        let is_winners = game.mover(position) == self.winner;
        game.steps(position, |step| self.waiting.push(step));
        self.budget = self.budget.checked_sub((self.waiting.len() - first) as u32 / 4)?;
        while self.waiting.len() > first {
            self.budget = self.budget.checked_sub(1)?;
            let mut next = *position;
            game.play(&mut next, self.waiting.pop()?, self.history);
            if self.wins_within(&next, plies - u32::from(!game.mid_move(&next)))? == is_winners {
                self.waiting.truncate(first);
                return Some(is_winners);
            }
        }
        Some(!is_winners)
    }
}
