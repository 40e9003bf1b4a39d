//! Reads an experiment from TOML. Every refusal names the file and the line.

use std::path::Path;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::{Entry, Experiment, OPENING_PLIES, PAIRS, SEED, Setting};
use crate::rules::{InputError, excerpt};

const MAX_BYTES: u64 = 1 << 20;
const KEYS: [&str; 5] = ["games", "pairs", "opening_plies", "seed", "agents"];

type Key<'a> = Spanned<DeString<'a>>;
type Value<'a> = Spanned<DeValue<'a>>;

impl Experiment {
    pub fn read(path: &Path) -> Result<Experiment, InputError> {
        let text = crate::text::read(path, MAX_BYTES)?;
        let breaks = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Source { path, text: &text, breaks }.experiment()
    }
}

struct Source<'a> {
    path: &'a Path,
    text: &'a str,
    /// The offsets of the line ends.
    breaks: Vec<usize>,
}

impl Source<'_> {
    fn experiment(&self) -> Result<Experiment, InputError> {
        let table = DeTable::parse(self.text).map_err(|error| self.syntax(&error))?;
        let mut experiment = Experiment {
            games: Vec::new(),
            agents: Vec::new(),
            pairs: PAIRS.default,
            opening_plies: OPENING_PLIES.default,
            seed: SEED.default,
        };
        for (key, value) in in_order(table.get_ref()) {
            match key.get_ref().as_ref() {
                "games" => experiment.games = self.games(value)?,
                "agents" => experiment.agents = self.agents(value)?,
                "pairs" => experiment.pairs = self.number(key, value, &PAIRS)?,
                "opening_plies" => {
                    experiment.opening_plies = self.number(key, value, &OPENING_PLIES)?;
                }
                "seed" => experiment.seed = self.number(key, value, &SEED)?,
                other => return Err(InputError::unknown("key", other, KEYS).at(self.place(key))),
            }
        }
        let missing = match &experiment {
            Experiment { games, .. } if games.is_empty() => r#"a game, as in games = ["ouri"]"#,
            Experiment { agents, .. } if agents.len() < 2 => {
                r#"two or more agents under [agents], such as baseline = "uct:playouts=1000""#
            }
            _ => return Ok(experiment),
        };
        Err(InputError::new(format!("an experiment needs {missing}")).at(self.path.display()))
    }

    fn games(&self, value: &Value) -> Result<Vec<Entry>, InputError> {
        let game = |item: &Value| match item.get_ref().as_str() {
            Some(spec) => Ok(self.entry(spec.trim(), spec, item)),
            None => Err(self.mismatch("`games`", r#"a list of specs, such as ["ouri"]"#, item)),
        };
        match value.get_ref() {
            DeValue::Array(items) => items.iter().map(game).collect(),
            _ => Ok(vec![game(value)?]),
        }
    }

    fn agents(&self, value: &Value) -> Result<Vec<Entry>, InputError> {
        let DeValue::Table(table) = value.get_ref() else {
            return Err(self.mismatch("`agents`", r#"a table of name = "spec" lines"#, value));
        };
        let agent = |(key, value): (&Key, &Value)| {
            let name = key.get_ref().as_ref();
            let cause = match value.get_ref() {
                DeValue::String(spec) => return Ok(self.entry(name, spec, key)),
                _ if KEYS.contains(&name) => "is a setting, and must come before [agents]",
                DeValue::Table(_) => r#"must be name = "spec"; a name with a dot needs quotes"#,
                _ => r#"must be an agent's spec in quotes, such as "uct:playouts=1000""#,
            };
            Err(InputError::new(format!("`{}` {cause}", excerpt(name))).at(self.place(key)))
        };
        in_order(table).into_iter().map(agent).collect()
    }

    fn number(&self, key: &Key, value: &Value, setting: &Setting) -> Result<u64, InputError> {
        let integer = value.get_ref().as_integer();
        let number = integer.and_then(|n| u64::from_str_radix(n.as_str(), n.radix()).ok());
        number.filter(|number| setting.range.contains(number)).ok_or_else(|| {
            let (least, most) = (setting.range.start(), setting.range.end());
            let form = format!("a whole number from {least} to {most}");
            self.mismatch(&format!("`{}`", key.get_ref()), &form, value)
        })
    }

    fn entry<T>(&self, name: &str, spec: &str, source: &Spanned<T>) -> Entry {
        Entry { place: Some(self.place(source)), ..Entry::new(name, spec) }
    }

    fn mismatch(&self, subject: &str, form: &str, value: &Value) -> InputError {
        let given = excerpt(self.text.get(value.span()).unwrap_or_default());
        InputError::new(format!("{subject} must be {form}, not `{given}`")).at(self.place(value))
    }

    fn syntax(&self, error: &toml::de::Error) -> InputError {
        let Some(span) = error.span() else {
            return InputError::new(error.message()).at(self.path.display());
        };
        let line = self.text.lines().nth(self.line(span.start) - 1).unwrap_or_default();
        // Text pasted from a page or a word processor looks right, so its fault needs naming.
        let hint = match line.contains(['\u{a0}', '“', '”', '‘', '’']) {
            true => "; retype its no-break spaces or curly quotes",
            false => "",
        };
        InputError::new(format!("{}, in `{}`{hint}", error.message(), excerpt(line.trim())))
            .at(self.place(&Spanned::new(span, ())))
    }

    fn place<T>(&self, item: &Spanned<T>) -> String {
        format!("{}, line {}", self.path.display(), self.line(item.span().start))
    }

    fn line(&self, offset: usize) -> usize {
        self.breaks.partition_point(|&end| end < offset) + 1
    }
}

/// A table's entries as they stand in the file.
fn in_order<'a, 'i>(table: &'a DeTable<'i>) -> Vec<(&'a Key<'i>, &'a Value<'i>)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| key.span().start);
    entries
}
