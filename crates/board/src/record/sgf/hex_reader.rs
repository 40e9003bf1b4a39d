//! What the nodes of an SGF file mean as a game of Hex.

use std::collections::HashMap;

use super::syntax::{Property, main_line};
use crate::record::Unchecked;
use crate::text::at_line;
use torneio_rules::hex::Stone;
use torneio_rules::{InputError, Outcome, Seat, Size, Square, excerpt};

/// Reads the game that begins at `start`.
pub(crate) fn read(text: &str, start: usize) -> Result<Unchecked, InputError> {
    let main = main_line(text, start)?;
    let all = || main.nodes.iter().flatten();
    let find = |name: &str| all().find(|property| property.name == name);
    let value = |name| find(name).map(|found| found.value.as_str()).filter(|v| !v.is_empty());
    if let Some(game) = find("GM").filter(|game| game.value != "11") {
        let cause = format!("GM[{}] is not Hex, which is GM[11]", excerpt(&game.value));
        return Err(at_line(game.line, cause));
    }
    let rules: Vec<&str> = value("RU").unwrap_or_default().split(',').collect();
    let mut board = Board {
        size: find("SZ").map(size).transpose()?,
        stones: HashMap::new(),
        turn: Stone::Black,
        black: if rules.contains(&"swapped") { Seat::Second } else { Seat::First },
        swap: ["sides", "pieces", "none"]
            .into_iter()
            .find(|rule| rules.contains(&format!("swap={rule}").as_str())),
        is_set_up: false,
        found: Unchecked { game_line: main.line, ..Unchecked::default() },
    };

    if board.black == Seat::Second {
        board.begin_set_up(main.line);
    }

    let is_move = |property: &&Property| ["B", "W"].contains(&property.name.as_str());
    let (mut later, program) = (all().filter(is_move).skip(1), value("AP"));
    for node in &main.nodes {
        node.iter().try_for_each(|property| board.set_up(property))?;
        for played in node.iter().filter(is_move) {
            let number = board.found.folded + board.found.record.moves.len() + 1;
            let place = format!("line {}: move {number}", played.line);
            board.play(played, later.next(), program).map_err(|error| error.at(place))?;
        }
    }
    board.settle();

    let Board { size, black, swap, mut found, .. } = board;
    let record = &mut found.record;
    let options = [size.map(|size| format!("size={size}")), swap.map(|is| format!("swap={is}"))];
    let options: Vec<String> = options.into_iter().flatten().collect();
    record.game = format!("hex:{}", options.join(","));
    if value("PB").or(value("PW")).is_some() {
        let mut names = ["PB", "PW"].map(|name| value(name).unwrap_or("?").to_owned());
        // Only our own files name the players by the colours that they end with.
        if black == Seat::Second && program.is_some_and(|name| name.starts_with("Torneio")) {
            names.reverse();
        }
        record.players = Some(names);
    }
    let result = value("RE").unwrap_or_default().to_lowercase();
    if let (None, Some((colour @ ("b" | "w"), how))) = (record.result, result.split_once('+')) {
        record.result = Some(Outcome::Win(if colour == "b" { black } else { black.other() }));
        let endings = [('r', "resign"), ('t', "time"), ('f', "forfeit")];
        let ending = endings.into_iter().find(|&(letter, _)| how.starts_with(letter));
        record.ending = ending.map(|(_, name)| name.to_owned());
    }
    if main.has_more_games {
        found.warnings.push("it holds several games, and only the first is read".to_owned());
    }
    Ok(found)
}

fn size(property: &Property) -> Result<Size, InputError> {
    let text = property.value.as_str();
    let (width, height) = text.split_once([':', 'x']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|side| (2..=19).contains(side));
    side(width).zip(side(height)).map(|(width, height)| Size::new(width, height)).ok_or_else(|| {
        at_line(property.line, format!("SZ[{}] needs sides of 2 to 19", excerpt(text)))
    })
}

/// Whether a program writes `swap-pieces` for an exchange of sides.
fn misnames_the_swap(program: &str) -> bool {
    let program = program.to_lowercase();
    let minor = program.strip_prefix("hexgui:0.").and_then(|rest| rest.split('.').next());
    minor.and_then(|minor| minor.parse::<u32>().ok()).is_some_and(|minor| minor <= 9)
        || ["benzene", "mohex", "wolve"].iter().any(|name| program.contains(name))
}

/// The board as the file builds it. What the rules cannot play, such as a stone set up or played
/// out of turn, makes the board so far the record's starting position.
struct Board {
    size: Option<Size>,
    stones: HashMap<Square, Stone>,
    turn: Stone,
    black: Seat,
    swap: Option<&'static str>,
    /// Whether the board has changed other than by a move since the position was last written.
    is_set_up: bool,
    found: Unchecked,
}

impl Board {
    fn cell(&self, text: &str) -> Result<Square, InputError> {
        let size = self.size.unwrap_or(Size::new(19, 19));
        Square::parse(text, size).ok_or_else(|| {
            InputError::new(format!("`{}` is not a cell of a board of size {size}", excerpt(text)))
        })
    }

    fn set_up(&mut self, Property { name, value, line }: &Property) -> Result<(), InputError> {
        let stone = match name.as_str() {
            "AB" => Some(Stone::Black),
            "AW" => Some(Stone::White),
            "AE" => None,
            "PL" => {
                match value.to_lowercase().as_str() {
                    "b" | "black" | "1" => self.give_turn(Stone::Black, *line),
                    "w" | "white" | "2" => self.give_turn(Stone::White, *line),
                    _ => {
                        return Err(at_line(
                            *line,
                            format!("PL[{}] is not B or W", excerpt(value)),
                        ));
                    }
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        if value.is_empty() {
            return Ok(());
        }
        self.begin_set_up(*line);
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let corner =
            |text| self.cell(text).map_err(|error| error.at(format!("line {line}: {name}")));
        let (from, to) = (corner(from)?, corner(to)?);
        let span = |from: u32, to: u32| from.min(to)..=from.max(to);
        for cell in
            span(from.x, to.x).flat_map(|x| span(from.y, to.y).map(move |y| Square { x, y }))
        {
            match stone {
                Some(stone) => self.stones.insert(cell, stone),
                None => self.stones.remove(&cell),
            };
        }
        Ok(())
    }

    fn begin_set_up(&mut self, line: usize) {
        // A position has a size, and this is SGF's for Hex.
        self.size.get_or_insert(Size::new(11, 11));
        (self.is_set_up, self.found.position_line) = (true, line);
    }

    fn give_turn(&mut self, stone: Stone, line: usize) {
        if self.turn != stone {
            self.turn = stone;
            self.begin_set_up(line);
        }
    }

    /// Makes a board that was set up the starting position.
    fn settle(&mut self) {
        let (true, Some(size)) = (std::mem::take(&mut self.is_set_up), self.size) else { return };
        let rows = size.write_board(|cell| {
            self.stones.get(&cell).map_or('.', |&stone| ['B', 'W'][stone as usize])
        });
        let (found, turn) = (&mut self.found, ["b", "w"][self.turn as usize]);
        found.record.position = Some(format!("{rows} {turn} {}", self.black));
        found.folded += found.record.moves.len();
        found.record.moves.clear();
        found.move_lines.clear();
    }

    fn play(
        &mut self,
        played: &Property,
        next: Option<&Property>,
        program: Option<&str>,
    ) -> Result<(), InputError> {
        let (word, line) = (played.value.to_lowercase(), played.line);
        let stone = if played.name == "B" { Stone::Black } else { Stone::White };
        match word.as_str() {
            "resign" | "forfeit" => {
                let winner = if stone == Stone::White { self.black } else { self.black.other() };
                self.found.record.result = Some(Outcome::Win(winner));
                self.found.record.ending = Some(word);
            }
            "swap" | "swap-sides" | "swap-pieces" => {
                // The colour of the next stone tells the two swaps apart better than their names.
                let next = next.filter(|next| next.value.contains(|c: char| c.is_ascii_digit()));
                let sides = match (word.as_str(), next, self.swap) {
                    ("swap-sides", ..) => true,
                    (_, Some(next), _) => next.name == "W",
                    (_, _, Some(rule)) => rule == "sides",
                    ("swap", ..) => true,
                    _ => program.is_some_and(misnames_the_swap),
                };
                self.swap(sides, line)?;
            }
            "" | "pass" => self.give_turn(stone.other(), line),
            _ => {
                let cell = self.cell(&word)?;
                if self.stones.contains_key(&cell) {
                    return Err(InputError::new(format!("`{cell}` already holds a stone")));
                }
                self.give_turn(stone, line);
                self.settle();
                self.stones.insert(cell, stone);
                self.turn = stone.other();
                self.found.push(line, word);
            }
        }
        Ok(())
    }

    fn swap(&mut self, sides: bool, line: usize) -> Result<(), InputError> {
        let is_allowed = self.black == Seat::First && self.swap != Some("none");
        let only = self.stones.iter().next().filter(|_| is_allowed && self.stones.len() == 1);
        let Some((&Square { x, y }, Stone::Black)) = only else {
            return Err(InputError::new(
                "`swap` is allowed only as the reply to Black's first stone",
            ));
        };
        self.give_turn(Stone::White, line);
        self.settle();
        self.found.push(line, "swap");
        if sides {
            (self.swap, self.black) = (Some("sides"), Seat::Second);
        } else {
            self.stones = HashMap::from([(Square { x: y, y: x }, Stone::White)]);
            (self.swap, self.turn) = (Some("pieces"), Stone::Black);
        }
        Ok(())
    }
}
