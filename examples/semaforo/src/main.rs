//! Semáforo, a seventh game with the whole `torneio` command line.
//!
//! On 4x3 squares a move puts green on an empty square, turns green to yellow, or turns yellow to
//! red. Whoever makes three of one colour in a line wins.

use torneio::rules::board::{fields, read_side};
use torneio::rules::*;
use torneio::search::{Registry, Ruleset};

const SIZE: Size = Size::new(4, 3);

/// The letter of a square after 0 to 3 moves on it.
const LETTERS: [char; 4] = ['.', 'G', 'Y', 'R'];

/// Each line of three, as its first square and the distance to the next.
#[rustfmt::skip]
const LINES: [(usize, usize); 14] = [
    (0, 1), (1, 1), (4, 1), (5, 1), (8, 1), (9, 1),
    (0, 4), (1, 4), (2, 4), (3, 4),
    (0, 5), (1, 5), (2, 3), (3, 3),
];

#[derive(Clone)]
struct Semaforo;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Position {
    lights: [u8; 12],
    mover: Seat,
}

impl Position {
    fn light(&self, square: Square) -> usize {
        self.lights[square.index(SIZE.width) as usize].into()
    }
}

impl Game for Semaforo {
    type Position = Position;

    fn start(&self) -> Position {
        Position { lights: [0; 12], mover: Seat::First }
    }

    fn mover(&self, position: &Position) -> Seat {
        position.mover
    }

    fn outcome(&self, &Position { lights, mover }: &Position) -> Option<Outcome> {
        let same = |at: usize, by: usize| lights[at] == lights[at + by];
        let line = LINES.iter().any(|&(at, by)| lights[at] > 0 && same(at, by) && same(at, 2 * by));
        line.then_some(Outcome::Win(mover.other()))
    }

    fn steps(&self, position: &Position, visit: impl FnMut(Step)) {
        (0..12).map(Step).filter(|step| position.lights[step.index()] < 3).for_each(visit);
    }

    fn play(&self, position: &mut Position, step: Step, _: &mut History) {
        position.lights[step.index()] += 1;
        position.mover = position.mover.other();
    }

    fn step_limit(&self) -> usize {
        12
    }

    fn write_move(&self, _: &Position, played: Move, text: &mut String) {
        Square::from_index(played.first().0.into(), SIZE.width).write(text);
    }

    fn write_position(&self, position: &Position) -> String {
        format!("{} {}", SIZE.write_board(|square| LETTERS[position.light(square)]), position.mover)
    }

    fn read_position(&self, text: &str) -> Result<Position, InputError> {
        let [board, mover] = fields(text, "..../.G../YR.. first")?;
        let mut lights = [0; 12];
        SIZE.read_board(board, "GYR", |square, letter| {
            let light = LETTERS.iter().position(|&known| known == letter).unwrap_or(0);
            lights[square.index(SIZE.width) as usize] = light as u8;
        })?;
        Ok(Position { lights, mover: read_side(mover, ["first", "second"])? })
    }

    fn spot(&self, _: &Position, played: Move) -> Option<Square> {
        Some(Square::from_index(played.first().0.into(), SIZE.width))
    }

    fn diagram(&self, position: &Position) -> Diagram {
        let mut diagram = Diagram::new(Layout::Squares, SIZE);
        for square in SIZE.squares().filter(|&square| position.light(square) > 0) {
            let colour = [Colour::Green, Colour::Yellow, Colour::Red][position.light(square) - 1];
            diagram.put(square, LETTERS[position.light(square)], colour);
        }
        diagram
    }
}

fn main() -> std::process::ExitCode {
    let about = "Traffic lights: make three of one colour in a line";
    torneio::main(Registry::standard().with_game("semaforo", about, |_| Ok(Ruleset::new(Semaforo))))
}

#[test]
fn keeps_the_laws_of_a_game() {
    conformance::check(&Semaforo, 100);
}
