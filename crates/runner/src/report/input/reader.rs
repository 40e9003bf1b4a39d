//! The files of a run's folder, of which a report uses whatever rows make sense.

use std::path::Path;

use crate::board::wording::counted;

use crate::board::text;
use crate::files;
use crate::folder::sheet::Sheet;
use crate::rules::InputError;

/// A missing file is empty.
pub(super) struct Reader<'a> {
    folder: &'a Path,
    /// A sentence for each file that had rows left out.
    pub faults: Vec<String>,
}

impl<'a> Reader<'a> {
    pub fn new(folder: &'a Path) -> Reader<'a> {
        Reader { folder, faults: Vec::new() }
    }

    /// The lines of a text file that are not blank.
    pub fn lines(&self, name: &str) -> Result<Vec<String>, InputError> {
        const MOST: usize = 1 << 20;
        let path = self.folder.join(name);
        let Ok(Some(_)) = files::open(&path) else { return Ok(Vec::new()) };
        let text = text::read(&path, 1 << 26)?;
        Ok(text.lines().filter(|line| !line.trim().is_empty()).take(MOST).map(Into::into).collect())
    }

    /// Gives `take` the named cells of each whole row, which it answers with `None` if they make
    /// no sense. A column whose name ends in `?` may be missing, and its cells are then empty.
    pub fn rows<const N: usize>(
        &mut self,
        name: &str,
        columns: [&str; N],
        mut take: impl FnMut([&str; N]) -> Option<()>,
    ) -> Result<(), InputError> {
        let path = self.folder.join(name);
        let here = |error: InputError| error.at(path.display());
        let mut sheet = Sheet::open(&path).map_err(here)?;
        let mut places = [None; N];
        for (place, column) in places.iter_mut().zip(columns) {
            *place = match column.strip_suffix('?') {
                Some(optional) => sheet.place(optional).ok(),
                None => Some(sheet.place(column).map_err(here)?),
            };
        }
        let (mut bad, mut first_bad) = (0, None);
        while sheet.advance().map_err(here)? {
            let row = sheet.row();
            if row.and_then(|row| take(places.map(|at| at.map_or("", |at| row.get(at))))).is_none()
            {
                bad += 1;
                first_bad.get_or_insert(sheet.line);
            }
        }
        self.faults.extend(first_bad.map(|line| {
            let rows = counted(bad, "row");
            format!("the report leaves out {rows} of {name} that it cannot read, from line {line}")
        }));
        Ok(())
    }
}
