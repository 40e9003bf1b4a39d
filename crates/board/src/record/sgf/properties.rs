//! The properties that mean the same in every game.

use std::ops::RangeInclusive;

use super::syntax::{MainLine, Property};
use crate::record::Record;
use crate::text::at_line;
use torneio_rules::{InputError, Outcome, Seat, Size, Square, excerpt};

impl MainLine {
    pub fn properties(&self) -> impl Iterator<Item = &Property> {
        self.nodes.iter().flatten()
    }

    pub fn find(&self, name: &str) -> Option<&Property> {
        self.properties().find(|property| property.name == name)
    }

    /// The first value of this name, unless it is empty.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.find(name).map(|found| found.value.as_str()).filter(|value| !value.is_empty())
    }

    /// What `SZ` says, if each side is among `sides`.
    pub fn size(&self, sides: RangeInclusive<u32>) -> Result<Option<Size>, InputError> {
        let Some(Property { value, line, .. }) = self.find("SZ") else { return Ok(None) };
        let (width, height) = value.split_once([':', 'x']).unwrap_or((value, value));
        let side = |text: &str| text.trim().parse().ok().filter(|side| sides.contains(side));
        let (least, most) = (sides.start(), sides.end());
        let cause =
            || at_line(line, format!("SZ[{}] needs sides of {least} to {most}", excerpt(value)));
        Ok(Some(Size::new(side(width).ok_or_else(cause)?, side(height).ok_or_else(cause)?)))
    }

    /// The names in `PB` and `PW`.
    pub fn players(&self) -> Option<[String; 2]> {
        let names = ["PB", "PW"].map(|name| self.value(name));
        names.iter().any(Option::is_some).then(|| names.map(|name| name.unwrap_or("?").to_owned()))
    }

    /// Gives `record` the result in `RE`, unless it has one. `black` is the seat that `B` stands for.
    pub fn add_result(&self, record: &mut Record, black: Seat) {
        let result = self.value("RE").unwrap_or_default().to_lowercase();
        let (colour, how) = result.split_once('+').unwrap_or((&result, ""));
        if record.result.is_none() && ["b", "w"].contains(&colour) {
            record.result = Some(Outcome::Win(if colour == "b" { black } else { black.other() }));
            let endings = [('r', "resign"), ('t', "time"), ('f', "forfeit")];
            let ending = endings.into_iter().find(|&(letter, _)| how.starts_with(letter));
            record.ending = ending.map(|(_, name)| name.to_owned()).or(record.ending.take());
        }
    }
}

impl Property {
    pub fn is_move(&self) -> bool {
        ["B", "W"].contains(&self.name.as_str())
    }

    /// Whether `PL` gives the turn to Black.
    pub fn is_black(&self) -> Result<bool, InputError> {
        match self.value.to_lowercase().as_str() {
            "b" | "black" | "1" => Ok(true),
            "w" | "white" | "2" => Ok(false),
            _ => Err(at_line(self.line, format!("PL[{}] is not B or W", excerpt(&self.value)))),
        }
    }

    /// The points of a value that is empty, one point, or two corners of a rectangle.
    pub fn points(
        &self,
        point: impl Fn(&str) -> Result<Square, InputError>,
    ) -> Result<Vec<Square>, InputError> {
        let Property { name, value, line } = self;
        if value.is_empty() {
            return Ok(Vec::new());
        }
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let corner = |text| point(text).map_err(|error| error.at(format!("line {line}: {name}")));
        let (from, to) = (corner(from)?, corner(to)?);
        let span = |from: u32, to: u32| from.min(to)..=from.max(to);
        Ok(span(from.x, to.x)
            .flat_map(|x| span(from.y, to.y).map(move |y| Square { x, y }))
            .collect())
    }
}

/// Reads a point that is written as in Go: a letter for the column and one for the row, from `aa`.
pub(crate) fn lettered_point(text: &str) -> Option<Square> {
    let &[x, y] = text.as_bytes() else { return None };
    let place = |letter: u8| {
        letter.is_ascii_alphabetic().then(|| u32::from(letter.to_ascii_lowercase() - b'a'))
    };
    Some(Square { x: place(x)?, y: place(y)? })
}
