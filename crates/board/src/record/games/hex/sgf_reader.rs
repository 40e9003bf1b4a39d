//! What the nodes of an SGF file mean as a game of Hex.
//!
//! HexGui up to 0.9 and Benzene write `swap-pieces` for an exchange of sides. So the colour of the next
//! stone tells which swap was meant, and if no stone follows, the program named in `AP` does. A bare
//! `swap` with no stone after it exchanges sides.

use super::board::Board;
use crate::record::given::Given;
use crate::record::sgf::{MainLine, Property, lettered_point};
use crate::record::unchecked::Unchecked;
use crate::text::at_line;
use torneio_rules::hex::Stone;
use torneio_rules::{InputError, Seat, Square, excerpt};

pub(super) fn read(main: &MainLine, given: &Given) -> Result<Unchecked, InputError> {
    let rules: Vec<&str> = main.value("RU").unwrap_or_default().split(',').collect();
    let swap = ["sides", "pieces", "none"]
        .into_iter()
        .find(|rule| rules.contains(&format!("swap={rule}").as_str()));
    let found = Unchecked { game_line: main.line, ..Unchecked::default() };
    let mut board = Board::new(main.size(2..=19)?, swap, found);
    if rules.contains(&"swapped") {
        board.black = Seat::Second;
        board.begin_set_up(main.line);
    }

    let style = Style::of(main, given)?;
    let mut later = main.properties().filter(|property| property.is_move()).skip(1);
    for node in &main.nodes {
        node.iter().try_for_each(|property| style.set_up(&mut board, property))?;
        for played in node.iter().filter(|property| property.is_move()) {
            let place = board.place(played.line);
            style.play(&mut board, played, later.next()).map_err(|error| error.at(place))?;
        }
    }
    board.settle();

    let Board { size, black, swap, mut found, .. } = board;
    let record = &mut found.record;
    let options = [size.map(|size| format!("size={size}")), swap.map(|is| format!("swap={is}"))];
    let options: Vec<String> = options.into_iter().flatten().collect();
    (record.game, record.players) = (format!("hex:{}", options.join(",")), main.players());
    // Only our own files name the players by the colours that they end with.
    if black == Seat::Second && style.program.starts_with("torneio") {
        record.players.iter_mut().for_each(|names| names.reverse());
    }
    main.add_result(record, black);
    Ok(found)
}

/// The habits of the program that wrote a file.
struct Style {
    /// `AP`, in small letters.
    program: String,
    /// Whether a cell may be two letters. Go writes its points so too, and need not give `GM`, so
    /// something else must say that the game is Hex.
    has_lettered_cells: bool,
    /// Little Golem writes `W` for the moves of Black, who opens and whom `PB` and `RE[B]` mean.
    is_of_little_golem: bool,
}

impl Style {
    fn of(main: &MainLine, given: &Given) -> Result<Style, InputError> {
        let lower = |name| main.value(name).unwrap_or_default().to_lowercase();
        let (event, names_the_site) = (lower("EV"), lower("SO").contains("littlegolem"));
        // The site gives its other games no `GM` either, but their events bear their names.
        if names_the_site
            && main.find("GM").is_none()
            && event.contains('.')
            && !event.starts_with("hex")
        {
            let cause = format!("EV[{}] is an event of a game other than Hex", excerpt(&event));
            return Err(at_line(main.line, cause));
        }
        let is_play =
            |it: &&Property| it.is_move() || ["AB", "AW", "PL"].contains(&it.name.as_str());
        let is_of_little_golem = main.properties().find(is_play).is_some_and(|first| {
            let resigns = first.value.eq_ignore_ascii_case("resign")
                && (names_the_site || event.starts_with("hex."));
            first.name == "W" && (lettered_point(&first.value).is_some() || resigns)
        });
        let is_hex = main.find("GM").is_some() || given.spec.is_some() || event.starts_with("hex");
        Ok(Style {
            program: lower("AP"),
            has_lettered_cells: is_hex || is_of_little_golem,
            is_of_little_golem,
        })
    }

    /// Whether the program writes `swap-pieces` for an exchange of sides.
    fn misnames_the_swap(&self) -> bool {
        let minor = self.program.strip_prefix("hexgui:0.").and_then(|rest| rest.split('.').next());
        minor.and_then(|minor| minor.parse::<u32>().ok()).is_some_and(|minor| minor <= 9)
            || ["benzene", "mohex", "wolve"].iter().any(|name| self.program.contains(name))
    }

    fn cell(&self, board: &Board, text: &str) -> Result<Square, InputError> {
        board.cell(text, lettered_point(text).filter(|_| self.has_lettered_cells))
    }

    fn stone(&self, played: &Property) -> Stone {
        if (played.name == "B") != self.is_of_little_golem { Stone::Black } else { Stone::White }
    }

    fn set_up(&self, board: &mut Board, property: &Property) -> Result<(), InputError> {
        let stone = match property.name.as_str() {
            "AB" => Some(Stone::Black),
            "AW" => Some(Stone::White),
            "AE" => None,
            "PL" => {
                let stone = if property.is_black()? { Stone::Black } else { Stone::White };
                board.give_turn(stone, property.line);
                return Ok(());
            }
            _ => return Ok(()),
        };
        if !property.value.is_empty() {
            board.begin_set_up(property.line);
        }
        for cell in property.points(|text| self.cell(board, text))? {
            match stone {
                Some(stone) => board.stones.insert(cell, stone),
                None => board.stones.remove(&cell),
            };
        }
        Ok(())
    }

    fn play(
        &self,
        board: &mut Board,
        played: &Property,
        next: Option<&Property>,
    ) -> Result<(), InputError> {
        let (word, stone, line) = (played.value.to_lowercase(), self.stone(played), played.line);
        match word.as_str() {
            "resign" | "forfeit" => board.give_up(stone, &word),
            "swap" | "swap-sides" | "swap-pieces" => {
                // The colour of the next stone tells the two swaps apart better than their names.
                let next = next.filter(|next| self.cell(board, &next.value).is_ok());
                let sides = match (word.as_str(), next, board.swap) {
                    ("swap-sides", ..) => true,
                    (_, Some(next), _) => self.stone(next) == Stone::White,
                    (_, _, Some(rule)) => rule == "sides",
                    ("swap", ..) => !self.is_of_little_golem,
                    _ => self.misnames_the_swap(),
                };
                board.swap(sides, line)?;
            }
            "" | "pass" => board.give_turn(stone.other(), line),
            _ => board.put(stone, self.cell(board, &word)?, line)?,
        }
        Ok(())
    }
}
