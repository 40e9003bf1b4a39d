//! The part of a file that holds one game.

use super::words::is_heading;

#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    pub text: &'a str,
    /// The number of its first line in the file.
    pub line: usize,
}

pub(super) type Sections<'a> = Box<dyn Iterator<Item = Section<'a>> + 'a>;

impl<'a> Section<'a> {
    /// Each line, without its margins, and its number in the file.
    pub fn lines(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        (self.line..).zip(self.text.lines().map(str::trim))
    }

    pub fn last_line(self) -> usize {
        self.line + self.text.lines().count().saturating_sub(1)
    }

    /// Takes the first `length` bytes off this section.
    pub fn take(&mut self, length: usize) -> Section<'a> {
        let (taken, text) = self.text.split_at(length);
        let line = self.line + taken.matches('\n').count();
        Section { text: taken, ..std::mem::replace(self, Section { text, line }) }
    }
}

/// What a line is to the games of a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It begins a game.
    Opens,
    /// It belongs to the next game, if nothing but such lines stands between them.
    Heads,
    Continues,
}

impl Role {
    /// The role of a line that does not open a game.
    pub fn within(line: &str) -> Role {
        let heads = line.is_empty() || line.starts_with('#') || is_heading(line);
        if heads { Role::Heads } else { Role::Continues }
    }
}

/// Cuts a text into games. `role` sees every line once, in order.
pub(super) fn by_lines<'a>(text: &'a str, role: impl FnMut(&str) -> Role + 'a) -> Sections<'a> {
    by_pieces(text, text.split_inclusive('\n'), role)
}

/// The same where a game may begin within a line. `lines` are the pieces of the whole text.
pub(super) fn by_pieces<'a>(
    text: &'a str,
    mut lines: impl Iterator<Item = &'a str> + 'a,
    mut role: impl FnMut(&str) -> Role + 'a,
) -> Sections<'a> {
    let mut rest = Section { text, line: 1 };
    // Both lengths count from the start of `rest`.
    let (mut seen, mut kept, mut is_open) = (0, 0, false);
    Box::new(std::iter::from_fn(move || {
        for line in lines.by_ref() {
            seen += line.len();
            match role(line.trim()) {
                Role::Heads => {}
                Role::Opens if std::mem::replace(&mut is_open, true) => {
                    let game = rest.take(kept);
                    seen -= kept;
                    kept = seen;
                    return Some(game);
                }
                _ => kept = seen,
            }
        }
        (!rest.text.is_empty()).then(|| rest.take(rest.text.len()))
    }))
}
