//! The rules that fill in more than dead and captured cells, against exhaustive search.

use std::collections::HashMap;

use torneio_rules::hex::{Cells, Hex, Rhombus, Setup, Stone, Swap};
use torneio_rules::{Dice, Size};

use super::analysis::Analyzer;
use super::decomposition::settled_carrier;
use super::inferior::{Filled, giving};
use super::permanent::with_inferior_filled;

/// Exhaustive search. A line ends once the mover has joined his edges, or has no path left.
struct Truth<B> {
    board: Rhombus<B>,
    known: HashMap<([B; 2], Stone), bool>,
}

impl<B: Cells> Truth<B> {
    fn empty(&self, stones: [B; 2]) -> B {
        self.board.cells() ^ stones[0] ^ stones[1]
    }

    fn wins(&mut self, stones: [B; 2], mover: Stone) -> bool {
        let (own, empty) = (stones[mover as usize], self.empty(stones));
        let is_joined = self.board.joins(mover, own);
        if is_joined || !self.board.joins(mover, own | empty) {
            return is_joined;
        } else if let Some(&known) = self.known.get(&(stones, mover)) {
            return known;
        }
        let wins = empty.members().any(|cell| self.wins_by(stones, mover, cell));
        self.known.insert((stones, mover), wins);
        wins
    }

    fn wins_by(&mut self, stones: [B; 2], mover: Stone, cell: u32) -> bool {
        !self.wins(giving(stones, mover, B::bit(cell)), mover.other())
    }

    /// Whether `after` has the same winner as `before`, and no winning move that loses there.
    fn is_faithful(&mut self, before: [B; 2], after: [B; 2]) -> bool {
        Stone::BOTH.into_iter().all(|mover| {
            let mut moves = self.empty(after).members();
            self.wins(before, mover) == self.wins(after, mover)
                && moves
                    .all(|it| !self.wins_by(after, mover, it) || self.wins_by(before, mover, it))
        })
    }
}

/// Random positions with 6 to 13 cells left after the fill-in. In half of them, a corner is kept
/// nearly clear for a stone on b3.
fn positions<B: Cells>(sizes: &[(u32, u32)]) -> impl Iterator<Item = (Truth<B>, Filled<B>)> {
    let mut dice = Dice::new(1);
    sizes.iter().cycle().filter_map(move |&(width, height)| {
        let setup = Setup { size: Size::new(width, height), swap: Swap::None };
        let board = Hex::<B>::new(setup).unwrap().board().clone();
        let (mut stones, mut free) = ([B::EMPTY; 2], board.cells());
        if dice.below(2) == 0 {
            let corner = dice.below(2) * board.cells().members().last().unwrap();
            let at = |x: u32, y: u32| B::bit(corner.abs_diff(y * B::STRIDE + x));
            let colour = dice.below(2);
            stones[colour as usize] = at(1 + colour, 2 - colour);
            for (x, y) in (0..4).flat_map(|x| (0..4 - x).map(move |y| (x, y))) {
                free &= !if dice.below(8) > 0 { at(x, y) } else { stones[colour as usize] };
            }
            free &= !stones[colour as usize];
        }
        for cell in free.members() {
            if let Some(own) = stones.get_mut(dice.below(4) as usize) {
                *own |= B::bit(cell);
            }
        }
        let mut filled = Filled::default();
        filled.fill(&board, stones);
        let is_small = (6..=13).contains(&filled.empty.count());
        is_small.then(|| (Truth { board, known: HashMap::new() }, filled))
    })
}

const SIZES: [(u32, u32); 4] = [(5, 5), (6, 5), (5, 6), (7, 7)];

#[test]
fn a_settled_carrier_changes_no_winner_although_others_do() {
    let (mut analyzer, mut settled, mut near_misses) = (Analyzer::default(), 0, 0);
    for ((mut truth, filled), owner) in positions::<u64>(&SIZES).zip(Stone::BOTH.repeat(1000)) {
        let mut is_harmless = |&carrier: &u64| {
            truth.is_faithful(filled.stones, giving(filled.stones, owner, carrier))
        };
        analyzer.connect(&filled, owner as usize, false);
        let connections = &analyzer.connections[owner as usize];
        if let Some(carrier) = settled_carrier(&filled.graphs[owner as usize], connections) {
            assert!(is_harmless(&carrier), "{:x?}", filled.stones);
            settled += 1;
        } else if near_misses < 20 {
            let mut carriers = connections.joined_to_groups().flat_map(|joined| joined.1);
            near_misses += usize::from(!carriers.all(is_harmless));
        }
    }
    assert!(settled > 100 && near_misses == 20, "{settled} settled, {near_misses} near misses");
}

#[test]
fn a_permanently_inferior_cell_changes_no_winner() {
    let (mut in_corners, mut elsewhere) = (0, 0);
    for (mut truth, filled) in positions::<u64>(&SIZES).take(2000) {
        if let Some(stones) = with_inferior_filled(&truth.board, &filled) {
            assert!(truth.is_faithful(filled.stones, stones), "{:x?}", filled.stones);
            match (filled.empty ^ truth.empty(stones)).count_ones() {
                1 => elsewhere += 1,
                _ => in_corners += 1,
            }
        }
    }
    assert!(in_corners > 100 && elsewhere > 100, "{in_corners} and {elsewhere}");
}

#[test]
fn an_analysis_in_parts_keeps_a_winning_move() {
    let (mut analyzer, mut deeper) = (Analyzer::default(), 0);
    let positions = positions::<u128>(&[(9, 4), (5, 5), (4, 9)]);
    for ((mut truth, mut filled), mover) in positions.zip(Stone::BOTH.repeat(150)) {
        let before = filled.stones;
        let findings = analyzer.analyse_in_parts(&truth.board, &mut filled, mover);
        let wins = match findings.ruling {
            Some(ruling) => ruling.reached,
            None => findings.steps.iter().any(|step| truth.wins_by(before, mover, step.0.into())),
        };
        assert_eq!(wins, truth.wins(before, mover), "{before:x?}");
        assert!(truth.is_faithful(before, filled.stones), "{before:x?}");
        deeper += usize::from(filled.stones != before);
    }
    assert!(deeper > 60, "{deeper}");
}
