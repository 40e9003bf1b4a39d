//! Ouri on packed words against Ouri on an array, written straight from the rule book.

use std::collections::HashSet;

use torneio_rules::ouri::{Cycle, Houses, Ouri, Rules};
use torneio_rules::{Dice, Game, GameState, History, Seat, State};

struct Plain {
    game: Ouri,
    houses: [u32; 12],
    stores: [u32; 2],
    mover: usize,
    seen: HashSet<([u32; 12], usize)>,
    over: bool,
    repeated: bool,
}

impl Plain {
    fn row(&self, side: usize) -> u32 {
        self.houses[6 * side..][..6].iter().sum()
    }

    fn allowed(&self) -> Vec<usize> {
        let starving = self.row(1 - self.mover) == 0;
        let mut allowed: Vec<usize> = (6 * self.mover..6 * self.mover + 6)
            .filter(|&h| self.houses[h] > 0 && (!starving || h % 6 + self.houses[h] as usize >= 6))
            .collect();
        if self.game.rules == Rules::Cnjm && allowed.iter().any(|&h| self.houses[h] > 1) {
            allowed.retain(|&h| self.houses[h] > 1);
        }
        allowed
    }

    fn play(&mut self, house: usize) {
        let seeds = std::mem::take(&mut self.houses[house]) as usize;
        let mut last = house;
        for target in (house..).map(|h| h % 12).filter(|&h| h != house).take(seeds) {
            self.houses[target] += 1;
            last = target;
        }
        let opponent = 1 - self.mover;
        let taken: Vec<usize> = (0..=last)
            .rev()
            .take_while(|&h| h / 6 == opponent && matches!(self.houses[h], 2 | 3))
            .collect();
        let whole_row = taken.iter().map(|&h| self.houses[h]).sum::<u32>() == self.row(opponent);
        if !whole_row || self.game.rules == Rules::Cnjm {
            taken
                .iter()
                .for_each(|&h| self.stores[self.mover] += std::mem::take(&mut self.houses[h]));
        }
        if self.row(opponent) > 0 {
            self.mover = opponent;
        }
        self.end_if_due();
    }

    fn end_if_due(&mut self) {
        self.repeated = !self.seen.insert((self.houses, self.mover));
        let won = self.stores.iter().any(|&store| store >= 25);
        self.over = won || self.repeated || self.allowed().is_empty();
        if self.over && !won {
            let (rows, half) = ([self.row(0), self.row(1)], (self.row(0) + self.row(1)) / 2);
            let split = self.repeated && self.game.cycle == Cycle::Split;
            (0..2).for_each(|side| self.stores[side] += if split { half } else { rows[side] });
        }
    }
}

/// Plays one random game in both forms, and says whether a repetition ended it.
fn compare(game: Ouri, dice: &mut Dice) -> bool {
    let seeds = [2, 3, 4, 6, 12, 30, 48][dice.below(7) as usize];
    let mut houses = [0; 12];
    let spread = 1 + dice.below(12);
    (0..seeds).for_each(|_| houses[(dice.below(spread) * 7 % 12) as usize] += 1);
    let stores = [(48 - seeds) / 2, (49 - seeds) / 2];
    let position = game.position(
        Houses::from_counts(houses.map(|n| n as u8)),
        stores.map(|n| n as u8),
        Seat::First,
    );
    let mut state = GameState::from_text(game, &game.write_position(&position)).unwrap();
    let (seen, over, repeated) = Default::default();
    let mut plain = Plain { game, houses, stores, mover: 0, seen, over, repeated };
    plain.end_if_due();

    let mut own_dice = Dice::new(dice.word());
    let by_rollout = game.rollout(position, &mut History::default(), &mut own_dice.clone(), None);
    while !plain.over {
        let legal: Vec<_> = state.legal_moves().iter().map(|m| m.first().index()).collect();
        assert_eq!(legal, plain.allowed().iter().map(|h| h % 6).collect::<Vec<_>>());
        assert_eq!(state.to_move(), Some(Seat::BOTH[plain.mover]));
        let played = game.random_move(state.position(), &mut own_dice);
        plain.play(6 * plain.mover + played.first().index());
        state.play(played);
        assert_eq!(state.score(), Some(plain.stores), "at {}", state.position_text());
    }
    assert_eq!(state.outcome(), Some(by_rollout), "the rollout plays the same game");
    plain.repeated
}

#[test]
fn packed_words_play_as_the_rule_book_says() {
    let mut dice = Dice::new(5);
    for rules in [Rules::Cnjm, Rules::Abapa] {
        for cycle in [Cycle::Own, Cycle::Split] {
            let repetitions = (0..5000).filter(|_| compare(Ouri { rules, cycle }, &mut dice));
            assert!(repetitions.count() > 50);
        }
    }
}
