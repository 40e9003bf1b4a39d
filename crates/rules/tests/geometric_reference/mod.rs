//! Geometric Chess straight from the rule book: letters on squares, and a search of the whole
//! board for figures after every move. It shares no code with the crate.

use std::collections::{BTreeMap, BTreeSet};

pub type Place = (i32, i32);

const COMPASS: [Place; 8] = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// What makes a figure the same figure again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Figure {
    Run(Vec<Place>),
    Polygon(BTreeSet<Place>),
    Circle { centre: Place, squared_radius: i32, points: usize },
}

/// A figure's points, and a name for its variety.
pub type Worth = (u32, &'static str);

#[derive(Clone, Debug)]
pub struct Reference {
    board: BTreeMap<Place, char>,
    scored: BTreeSet<Figure>,
    pub mover: usize,
    pub points: [u32; 2],
    /// Who took each round.
    pub rounds: Vec<usize>,
}

fn along((x, y): Place, (dx, dy): Place, steps: i32) -> Place {
    (x + dx * steps, y + dy * steps)
}

fn place(name: &[u8]) -> Place {
    (i32::from(name[0] - b'a'), i32::from(name[1] - b'1'))
}

fn name((x, y): Place) -> String {
    format!("{}{}", char::from(b'a' + x as u8), y + 1)
}

fn is_diagonal(a: Place, b: Place) -> bool {
    a.0 != b.0 && a.1 != b.1
}

impl Reference {
    pub fn new(text: &str) -> Reference {
        let (ranks, side) = text.split_once(' ').unwrap();
        let squares = (0..9).rev().flat_map(|y| (0..9).map(move |x| (x, y)));
        let letters = ranks.chars().filter(|&letter| letter != '/');
        let board = squares.zip(letters).filter(|&(_, letter)| letter != '.').collect();
        let (scored, points, rounds) = Default::default();
        Reference { board, scored, mover: usize::from(side == "b"), points, rounds }
    }

    pub fn moves(&self) -> BTreeSet<String> {
        let is_free = |&(x, y): &Place| {
            (0..9).contains(&x) && (0..9).contains(&y) && !self.board.contains_key(&(x, y))
        };
        let mut moves = BTreeSet::new();
        for &from in self.board.keys().filter(|&&from| self.is_movers(from)) {
            for direction in COMPASS {
                let slides = (1..).map(|steps| along(from, direction, steps)).take_while(is_free);
                moves.extend(slides.map(|to| format!("{}-{}", name(from), name(to))));
            }
        }
        moves
    }

    /// Returns the variety of each figure that the move made, and whether it was new.
    pub fn play(&mut self, notation: &str) -> Vec<(&'static str, bool)> {
        let (from, to) = (place(notation.as_bytes()), place(&notation.as_bytes()[3..]));
        let letter = self.board.remove(&from).unwrap();
        self.board.insert(to, letter);
        let mut figures = BTreeMap::new();
        for &origin in self.board.keys() {
            figures.extend(self.runs(origin, to));
            figures.extend(self.polygons(origin, to));
            figures.extend(self.circles(origin, to));
        }
        let mut made = Vec::new();
        for (figure, (points, variety)) in figures {
            let is_new = self.scored.insert(figure);
            self.points[self.mover] += if is_new { points } else { 0 };
            made.push((variety, is_new));
        }
        while [5, 10, 15].get(self.rounds.len()).is_some_and(|&n| self.points[self.mover] >= n) {
            self.rounds.push(self.mover);
        }
        self.mover = 1 - self.mover;
        made
    }

    fn kind(&self, place: Place) -> Option<char> {
        self.board.get(&place).map(char::to_ascii_uppercase)
    }

    fn is_movers(&self, place: Place) -> bool {
        usize::from(self.board[&place].is_lowercase()) == self.mover
    }

    fn counts(&self, pieces: &[Place], moved: Place) -> bool {
        let own = || pieces.iter().filter(|&&piece| self.is_movers(piece)).count();
        pieces.contains(&moved) && own() < pieces.len() && 2 * own() >= pieces.len()
    }

    fn nothing_between(&self, a: Place, b: Place) -> bool {
        let (dx, dy) = (b.0 - a.0, b.1 - a.1);
        let direction = (dx.signum(), dy.signum());
        (1..dx.abs().max(dy.abs())).all(|steps| self.kind(along(a, direction, steps)).is_none())
    }

    fn runs(&self, first: Place, moved: Place) -> Vec<(Figure, Worth)> {
        let mut found = Vec::new();
        for &direction in &COMPASS[..4] {
            let drawer = if is_diagonal((0, 0), direction) { 'X' } else { 'A' };
            let fits = |place| self.kind(place).is_some_and(|kind| kind == 'P' || kind == drawer);
            for spacing in (1..9).filter(|_| fits(first)) {
                let extend = |&end: &Place, steps| {
                    let next = along(end, direction, steps);
                    (fits(next) && self.nothing_between(end, next)).then_some(next)
                };
                if extend(&first, -spacing).is_some() {
                    continue;
                }
                let run: Vec<_> =
                    std::iter::successors(Some(first), |end| extend(end, spacing)).collect();
                let qualifies = |stretch: &[Place]| {
                    self.counts(stretch, moved)
                        && stretch.iter().any(|&place| self.kind(place) == Some(drawer))
                };
                let worth = match (3..=run.len()).rfind(|&size| run.windows(size).any(qualifies)) {
                    None => continue,
                    Some(3) => (1, "line of three"),
                    Some(_) => (2, "long line"),
                };
                found.push((Figure::Run(run), worth));
            }
        }
        found
    }

    /// The triangles and squares with a right angle on `origin`.
    fn polygons(&self, origin: Place, moved: Place) -> Vec<(Figure, Worth)> {
        let mut found = Vec::new();
        for (turn, size) in (0..8).flat_map(|turn| (1..9).map(move |size| (turn, size))) {
            let (out, across) = (COMPASS[turn], COMPASS[(turn + 2) % 8]);
            let (next, last) = (along(origin, out, size), along(origin, across, size));
            let triangle = (1, ["upright triangle", "diagonal triangle"][turn % 2]);
            let square = (2, ["upright square", "diagonal square"][turn % 2]);
            for (corners, worth) in [
                (&[origin, next, last][..], triangle),
                (&[origin, next, along(next, across, size), last][..], square),
            ] {
                let is_clear =
                    |i| self.nothing_between(corners[i], corners[(i + 1) % corners.len()]);
                if corners.contains(&moved)
                    && corners.iter().all(|corner| self.board.contains_key(corner))
                    && self.counts(corners, moved)
                    && (0..corners.len()).all(is_clear)
                    && self.can_finish(corners, 0, Vec::new())
                {
                    found.push((Figure::Polygon(corners.iter().copied().collect()), worth));
                }
            }
        }
        found
    }

    /// Whether the corners from `index` on can add to the sides in `drawn` so that each is there
    /// exactly once. Side `i` joins corner `i` to the next.
    fn can_finish(&self, corners: &[Place], index: usize, mut drawn: Vec<usize>) -> bool {
        let count = corners.len();
        if index == count {
            drawn.sort();
            return drawn.into_iter().eq(0..count);
        }
        let sides = [(index + count - 1) % count, index];
        let (here, a, b) = (corners[index], corners[sides[0]], corners[(index + 1) % count]);
        let is_right = (a.0 - here.0) * (b.0 - here.0) + (a.1 - here.1) * (b.1 - here.1) == 0;
        let one_side = |diagonal| {
            let fits = |&i: &usize| is_diagonal(corners[i], corners[(i + 1) % count]) == diagonal;
            sides.into_iter().filter(fits).map(|side| vec![side]).collect()
        };
        let choices: Vec<Vec<usize>> = match self.kind(here).unwrap() {
            'P' => vec![vec![]],
            'A' => one_side(false),
            'X' => one_side(true),
            'R' if is_right => vec![sides.to_vec()],
            'V' if !is_right => vec![sides.to_vec()],
            'T' if count == 3 => vec![vec![0, 1, 2]],
            'Q' if count == 4 => vec![vec![0, 1, 2, 3]],
            _ => vec![],
        };
        choices.iter().any(|more| self.can_finish(corners, index + 1, [&drawn[..], more].concat()))
    }

    fn circles(&self, centre: Place, moved: Place) -> Vec<(Figure, Worth)> {
        if self.kind(centre) != Some('O') {
            return Vec::new();
        }
        let mut by_radius = BTreeMap::<i32, Vec<Place>>::new();
        for &(x, y) in self.board.keys() {
            let squared_radius = (x - centre.0).pow(2) + (y - centre.1).pow(2);
            by_radius.entry(squared_radius).or_default().push((x, y));
        }
        let mut found = Vec::new();
        for (squared_radius, rim) in by_radius {
            let straight = |&place: &Place| !is_diagonal(centre, place);
            let slanted = |&(x, y): &Place| (x - centre.0).abs() == (y - centre.1).abs();
            let points = rim.len();
            if points >= 3
                && rim.iter().all(|&place| self.kind(place) == Some('P'))
                && (rim.iter().all(straight) || rim.iter().all(slanted))
                && self.counts(&[&rim[..], &[centre]].concat(), moved)
            {
                let variety = if points == 3 { "circle of three" } else { "circle of four" };
                found.push((Figure::Circle { centre, squared_radius, points }, (2, variety)));
            }
        }
        found
    }
}
