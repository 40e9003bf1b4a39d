//! The chain analyzer, against searches that know only the rules.

use std::collections::HashMap;

use torneio_rules::bits::Bits;
use torneio_rules::dots::{Dots, Lattice, Position};
use torneio_rules::{Dice, Game, History, Size, Step};
use torneio_search::games::dots::chains::{Analysis, Control, Lines, Nimber};
use torneio_search::games::dots::endgame::Part;

const AMPLE: u64 = 1_000_000;

fn board(width: u32, height: u32) -> Dots<u128> {
    Dots::new(Lattice { size: Size::new(width, height) }).unwrap()
}

struct Oracle {
    game: Dots<u128>,
    gains: HashMap<Lines, i32>,
    wins: HashMap<(Lines, u8), bool>,
    heaps: HashMap<Lines, Nimber>,
}

impl Oracle {
    fn new(game: &Dots<u128>) -> Oracle {
        let (gains, wins, heaps) = Default::default();
        Oracle { game: game.clone(), gains, wins, heaps }
    }

    fn closed(&self, free: Lines, line: u32) -> i32 {
        let beside = self.game.boxes_beside(line);
        beside.into_iter().filter(|sides| sides & free == 1 << line).count() as i32
    }

    fn gain_by(&mut self, free: Lines, line: u32) -> i32 {
        let (closed, after) = (self.closed(free, line), self.gain(free ^ 1 << line));
        if closed > 0 { closed + after } else { -after }
    }

    fn gain(&mut self, free: Lines) -> i32 {
        if let Some(&known) = self.gains.get(&free) {
            return known;
        }
        let gain = free.members().map(|line| self.gain_by(free, line)).max().unwrap_or(0);
        *self.gains.entry(free).or_insert(gain)
    }

    fn wins_by(&mut self, free: Lines, heap: u8, line: u32) -> bool {
        self.wins(free ^ 1 << line, heap) == (self.closed(free, line) > 0)
    }

    /// Whether the mover wins Nimstring played beside a Nim heap.
    fn wins(&mut self, free: Lines, heap: u8) -> bool {
        if let Some(&known) = self.wins.get(&(free, heap)) {
            return known;
        }
        let wins = (0..heap).any(|smaller| !self.wins(free, smaller))
            || free.members().any(|line| self.wins_by(free, heap, line));
        *self.wins.entry((free, heap)).or_insert(wins)
    }

    /// The mex rule with no theory of chains. A capture wins beside every heap but that of the
    /// position it leads to; if all captures agree on that heap, another move may still win there.
    fn nimber(&mut self, free: Lines) -> Nimber {
        if let Some(&known) = self.heaps.get(&free) {
            return known;
        }
        let (mut captures, mut options) = (Vec::new(), Vec::new());
        for line in free.members() {
            let after = self.nimber(free ^ 1 << line);
            if self.closed(free, line) > 0 { captures.push(after) } else { options.push(after) }
        }
        let loses = |heap: &Nimber| !options.contains(heap) && captures.iter().all(|c| c == heap);
        let nimber = (0..32).map(Nimber::Heap).find(loses).unwrap_or(Nimber::Loony);
        *self.heaps.entry(free).or_insert(nimber)
    }

    fn most_taken(&self, free: Lines) -> u32 {
        let capture = free.members().find(|&line| self.closed(free, line) > 0);
        capture.map_or(0, |line| self.closed(free, line) as u32 + self.most_taken(free ^ 1 << line))
    }

    fn check(&mut self, position: &Position<u128>) -> Analysis {
        let (free, text) = (position.free(), self.game.write_position(position));
        let analysis = Analysis::of(self.game.lattice(), free, AMPLE);
        let Analysis { offer, moves, nimstring, .. } = &analysis;
        let nimber = self.nimber(free);
        assert_eq!(nimstring.value, Some(nimber), "{text}");
        assert_eq!(offer.handout.is_some(), nimber == Nimber::Loony, "{text}");
        assert_eq!(offer.boxes.count(), self.most_taken(free), "{text}");
        for region in &nimstring.regions {
            assert_eq!(region.value, Some(self.nimber(region.lines)), "{text}");
        }
        for run in &analysis.runs {
            // A chain has one more undrawn line than boxes, and a loop has as many.
            let sides = run.boxes.members().flat_map(|number| self.game.lattice().sides(number));
            let (lines, boxes) = (Lines::of(sides) & offer.rest, run.boxes.count());
            let part = if lines.count() == boxes { Part::Loop(boxes) } else { Part::Chain(boxes) };
            assert_eq!(run.part, part, "{text}");
        }
        if let Nimber::Heap(heap) = nimber {
            assert!(!self.wins(free, heap), "{text}");
        }
        for line in free.members() {
            let after = free ^ 1 << line;
            let kind = match self.closed(free, line) {
                1.. => 0,
                _ if self.most_taken(after) == 0 => 1,
                _ => 2 + usize::from(self.nimber(after) == Nimber::Loony),
            };
            let kinds = [moves.captures, moves.safe, moves.sacrifices, moves.loony];
            assert_eq!(kinds.map(|set| set.has(line)), [0, 1, 2, 3].map(|k| k == kind), "{text}");
            assert_eq!(nimstring.winning.unwrap().has(line), self.wins_by(free, 0, line), "{text}");
        }
        if let control @ (Control::Mover | Control::Opponent) = analysis.rule.control {
            assert_eq!(control == Control::Mover, self.wins(free, 0), "{text}");
        }
        if let Some(finish) = analysis.finish {
            assert_eq!(finish.gain, self.gain(free), "{text}");
            assert_eq!(finish.gain, self.gain_by(free, finish.best), "{text}");
        }
        analysis
    }
}

/// The positions of a random game. With `care`, a player seldom takes or offers a box if he need
/// not, which builds chains and loops.
fn random_game(oracle: &Oracle, dice: &mut Dice, care: bool) -> Vec<Position<u128>> {
    let mut positions = vec![oracle.game.start()];
    while let Some(mut position) = positions.last().copied().filter(|last| last.free().any()) {
        let free = position.free();
        let is_safe = |&line: &u32| {
            oracle.game.boxes_beside(line).iter().all(|&s| s == 0 || (s & free).count() > 2)
        };
        let safe = Lines::of(free.members().filter(is_safe));
        let line = if care && safe.any() && dice.below(12) > 0 { safe } else { free }.pick(dice);
        oracle.game.play(&mut position, Step(line as u16), &mut History::default());
        positions.push(position);
    }
    positions
}

#[test]
fn random_positions_agree_with_exhaustive_search() {
    let mut dice = Dice::new(1);
    let mut declined = [0; 5];
    for (width, height) in [(1, 1), (5, 1), (2, 2), (2, 3), (3, 3), (4, 3), (4, 4), (7, 8)] {
        let game = board(width, height);
        for round in 0..24 {
            let mut oracle = Oracle::new(&game);
            let positions = random_game(&oracle, &mut dice, round % 3 > 0);
            for position in positions.iter().filter(|position| position.free().count() <= 13) {
                let Analysis { offer, finish, .. } = oracle.check(position);
                if finish.is_some_and(|finish| finish.gain > finish.taking_all) {
                    declined[offer.handout.unwrap().boxes as usize] += 1;
                }
            }
        }
    }
    assert!(declined[2] > 20, "{declined:?}");
}

#[test]
fn every_position_inside_a_board_of_loops_agrees_with_exhaustive_search() {
    // With the border drawn, a ring of four stands beside six boxes that have two joints.
    let game = board(5, 2);
    let text = "11111/1.0.1.0.0.1/00000/1.0.1.0.0.1/11111 first";
    let (start, mut oracle) = (game.read_position(text).unwrap(), Oracle::new(&game));
    let mut fours = 0;
    for drawn in 0..1u32 << start.free().count() {
        let mut position = start;
        for (_, line) in start.free().members().enumerate().filter(|(n, _)| drawn >> n & 1 == 1) {
            game.play(&mut position, Step(line as u16), &mut History::default());
        }
        let Analysis { offer, finish, .. } = oracle.check(&position);
        let declines = finish.is_some_and(|finish| finish.gain > finish.taking_all);
        fours += u32::from(declines && offer.handout.unwrap().boxes == 4);
    }
    assert!(fours > 0);
}

/// Width, height and Nimstring value. `amdw/dotsandboxes` gives others for 2x2, 2x4 and 3x3, but
/// also unequal values to moves that mirror each other.
const EMPTY_BOARDS: [(u32, u32, u8); 5] = [(2, 2, 0), (2, 3, 1), (3, 2, 1), (2, 4, 0), (3, 3, 2)];

#[test]
#[ignore = "visits all 16 million positions of 3x3"]
fn the_rules_alone_give_the_same_values_for_empty_boards() {
    for (width, height, heap) in EMPTY_BOARDS {
        let oracle = Oracle::new(&board(width, height));
        // Bit h of an entry is set if the mover wins beside a Nim heap of h.
        let mut wins = vec![0u8; 1 << oracle.game.lattice().lines()];
        for free in 0..wins.len() {
            let by_a_line = (free as u64).members().fold(0, |won, line| {
                let after = wins[free ^ 1 << line];
                won | if oracle.closed(free as Lines, line) > 0 { after } else { !after }
            });
            // From any heap above the least that loses, the mover leaves that one.
            wins[free] = by_a_line | (0xfe_u32 << by_a_line.trailing_ones()) as u8;
        }
        assert_eq!(wins[wins.len() - 1], !(1 << heap), "{width}x{height}");
    }
}

#[test]
fn empty_boards_have_their_nimstring_values() {
    for (width, height, heap) in EMPTY_BOARDS {
        let game = board(width, height);
        let analysis = Analysis::of(game.lattice(), game.start().free(), AMPLE);
        assert_eq!(analysis.nimstring.value, Some(Nimber::Heap(heap)), "{width}x{height}");
        // The first player wants the dots and the long chains to add up to an even number.
        assert_eq!(analysis.rule.mover_wants_odd, (width + 1) * (height + 1) % 2 == 1);
        assert_eq!(analysis.rule.control, Control::TooEarly);
    }
}

#[test]
fn a_small_budget_withholds_answers_and_never_changes_them() {
    let (game, mut dice) = (board(4, 3), Dice::new(2));
    let mut withheld = 0;
    for _ in 0..10 {
        for position in &random_game(&Oracle::new(&game), &mut dice, true)[12..] {
            let full = Analysis::of(game.lattice(), position.free(), AMPLE).nimstring;
            for budget in [0, 5, 100] {
                let cut = Analysis::of(game.lattice(), position.free(), budget).nimstring;
                assert!(cut.value.is_none() || cut.value == full.value);
                assert!(cut.winning.is_none() || cut.winning == full.winning);
                assert!(cut.positions <= budget * (cut.regions.len() as u64 + 1));
                withheld += u32::from(cut.value.is_none());
            }
        }
    }
    assert!(withheld > 0);
}
