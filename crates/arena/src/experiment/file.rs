//! Reads an experiment from TOML.

use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::{Key, Source, Value, in_order, items, scalar};
use super::sweep::split_command;
use super::{Entry, Experiment, Mention, Override, Place, Terms};
use torneio_board::wording::grouped;

use crate::sprt::{Model, Test};
use torneio_board::text::{self, composed};
use torneio_rules::{InputError, excerpt};

pub(super) const LARGEST_FILE: u64 = 1 << 20;
/// Far more than a plan accepts, but few enough to stop a file of sweeps from filling the memory.
const MOST_ENTRIES: usize = 10_000;
const GAME_KEYS: [&str; 7] = [
    "pairs",
    "position",
    "opening_plies",
    "opening_file",
    "opening_filter",
    "opening_margin",
    "agents",
];
const RUN_KEYS: [&str; 7] = ["games", "seed", "gauntlet", "anchor", "sprt", "figures", "game"];

impl Experiment {
    /// Reads an experiment from a TOML file.
    pub fn read(path: &Path) -> Result<Experiment, InputError> {
        Experiment::read_file(path, true)
    }

    /// The same for a file that need have no agents, because the caller will [enter](Experiment::enter) some.
    pub fn read_to_extend(path: &Path) -> Result<Experiment, InputError> {
        Experiment::read_file(path, false)
    }

    fn read_file(path: &Path, needs_agents: bool) -> Result<Experiment, InputError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let experiment =
            Source::new(path, &text::read(path, LARGEST_FILE)?).experiment(needs_agents)?;
        Ok(Experiment { name: Some(name), ..experiment })
    }
}

impl Source<'_> {
    fn experiment(&self, needs_agents: bool) -> Result<Experiment, InputError> {
        let table = DeTable::parse(self.text).map_err(|error| self.syntax(&error))?;
        let mut run = Experiment::default();
        for (key, value) in in_order(table.get_ref()) {
            match key.get_ref().as_ref() {
                "games" => run.games = self.games(key, value)?,
                "agents" => run.agents = self.agents(key, value)?,
                "seed" => run.seed = Some(self.whole(key, value, 0..=u64::MAX)?),
                "gauntlet" => {
                    let mention = |item| Ok(self.mention(self.string(key, item)?, item));
                    run.gauntlet = items(value).iter().map(mention).collect::<Result<_, _>>()?;
                }
                "anchor" => run.anchor = Some(self.anchor(key, value)?),
                "sprt" => run.sprt = Some(self.sprt(key, value)?),
                "figures" => {
                    let wrong = || self.wrong(key, "true or false", value);
                    run.figures = value.get_ref().as_bool().ok_or_else(wrong)?;
                }
                "copied" => {
                    let path = |item| self.string(key, item).map(str::to_owned);
                    run.copied = items(value).iter().map(path).collect::<Result<_, _>>()?;
                }
                "game" => run.overrides = self.overrides(key, value)?,
                _ => {
                    self.term(&mut run.terms, key, value, &[&GAME_KEYS[..], &RUN_KEYS].concat())?
                }
            }
        }
        let missing = match &run {
            Experiment { games, .. } if games.is_empty() => r#"a game, as in games = ["ouri"]"#,
            Experiment { agents, .. } if agents.is_empty() && needs_agents => {
                r#"an agent under [agents], such as baseline = "uct:playouts=1000""#
            }
            _ => return Ok(run),
        };
        Err(InputError::new(format!("an experiment needs {missing}")).at(self.path.display()))
    }

    fn term(
        &self,
        terms: &mut Terms,
        key: &Key,
        value: &Value,
        valid: &[&str],
    ) -> Result<(), InputError> {
        match key.get_ref().as_ref() {
            "pairs" => terms.pairs = Some(self.whole(key, value, Terms::PAIRS)?),
            "position" => terms.position = Some(self.string(key, value)?.to_owned()),
            "opening_plies" => {
                terms.opening_plies = Some(self.whole(key, value, Terms::OPENING_PLIES)?)
            }
            "opening_file" => terms.opening_file = Some(self.file(key, value)?),
            "opening_filter" => terms.opening_filter = Some(self.string(key, value)?.to_owned()),
            "opening_margin" => terms.opening_margin = Some(self.number(key, value)?),
            _ => return Err(self.unknown(key, valid)),
        }
        Ok(())
    }

    fn overrides(&self, key: &Key, value: &Value) -> Result<Vec<Override>, InputError> {
        let form = "a table for one game, such as [game.ouri]; the list of games is `games`";
        let (mut overrides, mut entries) = (Vec::new(), 0);
        for (game, table) in self.table(key, value, form)? {
            let (mut terms, mut agents) = (Terms::default(), Vec::new());
            for (key, value) in self.table(game, table, form)? {
                match key.get_ref().as_ref() {
                    "agents" => agents = self.agents(key, value)?,
                    _ => self.term(&mut terms, key, value, &GAME_KEYS)?,
                }
            }
            entries += agents.len();
            self.limit(entries, game)?;
            overrides.push(Override { game: self.mention(game.get_ref(), game), terms, agents });
        }
        Ok(overrides)
    }

    fn games(&self, key: &Key, value: &Value) -> Result<Vec<Entry>, InputError> {
        let mut games = Vec::new();
        for item in items(value) {
            let wrong = || self.wrong(key, r#"a list of specs, such as ["ouri"]"#, item);
            self.add(&mut games, None, &self.spec(item)?.ok_or_else(wrong)?, item)?;
        }
        Ok(games)
    }

    fn agents(&self, key: &Key, value: &Value) -> Result<Vec<Entry>, InputError> {
        let mut agents = Vec::new();
        for (key, value) in self.table(key, value, r#"a table of name = "spec" lines"#)? {
            let name = key.get_ref().as_ref();
            let is_setting = GAME_KEYS.contains(&name) || RUN_KEYS.contains(&name);
            let cause = match (self.spec(value)?, value.get_ref()) {
                (Some(spec), _) => {
                    self.add(&mut agents, Some(&composed(name)), &spec, key)?;
                    continue;
                }
                _ if is_setting => "is a setting, and must come before [agents]",
                (_, DeValue::Table(_)) => {
                    "is a table without `spec`; a name with a dot needs quotes"
                }
                _ => r#"must be an agent's spec in quotes, such as "uct:playouts=1000""#,
            };
            return Err(InputError::new(format!("`{}` {cause}", excerpt(name))).at(self.place(key)));
        }
        Ok(agents)
    }

    /// A spec's text, from a string or from a table such as `{ spec = "uct", c = [0.5, 1] }`.
    fn spec(&self, value: &Value) -> Result<Option<String>, InputError> {
        let DeValue::Table(table) = value.get_ref() else {
            return Ok(value.get_ref().as_str().map(str::to_owned));
        };
        let (specs, options): (Vec<_>, _) =
            in_order(table).into_iter().partition(|(key, _)| key.get_ref() == "spec");
        let Some(&(key, value)) = specs.first() else { return Ok(None) };
        // A command takes the rest of a spec, so it goes last wherever the table has it.
        let (head, command) = split_command(self.string(key, value)?);
        let (mut settings, mut command) = (Vec::new(), command.map(str::to_owned));
        for (key, value) in options {
            if key.get_ref().eq_ignore_ascii_case("cmd") {
                if command.replace(format!("cmd={}", self.string(key, value)?)).is_some() {
                    return Err(InputError::new("`cmd` is given twice").at(self.place(key)));
                }
                continue;
            }
            let plain = |item| scalar(item).filter(|text| !text.contains([',', '[', ']']));
            let values: Option<Vec<_>> = items(value).iter().map(plain).collect();
            let list =
                values.ok_or_else(|| self.wrong(key, "a value or a list of values", value))?;
            let [open, close] = if value.get_ref().is_array() { ["[", "]"] } else { [""; 2] };
            settings.push(format!("{}={open}{}{close}", key.get_ref(), list.join(",")));
        }
        let mut spec = head.trim_end().trim_end_matches([':', ',']).to_owned();
        for setting in settings.into_iter().chain(command) {
            spec.push(if spec.contains(':') { ',' } else { ':' });
            spec += &setting;
        }
        Ok(Some(spec))
    }

    fn add<T>(
        &self,
        entries: &mut Vec<Entry>,
        family: Option<&str>,
        spec: &str,
        source: &Spanned<T>,
    ) -> Result<(), InputError> {
        let place = Place(Some(self.place(source)));
        let expanded = Entry::expand(family, spec).map_err(|error| place.blame(error))?;
        entries.extend(expanded.into_iter().map(|entry| Entry { place: place.clone(), ..entry }));
        self.limit(entries.len(), source)
    }

    fn limit<T>(&self, entries: usize, source: &Spanned<T>) -> Result<(), InputError> {
        let most = grouped(MOST_ENTRIES as u64);
        let cause = || InputError::new(format!("the file has more than the limit of {most} specs"));
        if entries <= MOST_ENTRIES { Ok(()) } else { Err(cause().at(self.place(source))) }
    }

    /// `"NAME"`, which gets 0, or `"NAME=ELO"` as `rate` takes it, or `{ NAME = ELO }`.
    fn anchor(&self, key: &Key, value: &Value) -> Result<(Mention, f64), InputError> {
        let form = r#""NAME=ELO", or { NAME = ELO }"#;
        if let Some(text) = value.get_ref().as_str() {
            let split = text
                .rsplit_once('=')
                .and_then(|(name, elo)| Some((name, elo.trim().parse().ok()?)));
            let (name, elo) = split.unwrap_or((text, 0.0));
            return Ok((self.mention(name.trim(), value), elo));
        }
        match self.table(key, value, form)?[..] {
            [(name, elo)] => Ok((self.mention(name.get_ref(), name), self.number(name, elo)?)),
            _ => Err(self.wrong(key, form, value)),
        }
    }

    fn sprt(&self, key: &Key, value: &Value) -> Result<Test, InputError> {
        let form = "a table with elo0 and elo1, such as { elo0 = 0, elo1 = 10 }";
        let mut test = Test {
            elo0: f64::NAN,
            elo1: f64::NAN,
            alpha: 0.05,
            beta: 0.05,
            model: Model::Logistic,
        };
        for (key, value) in self.table(key, value, form)? {
            match key.get_ref().as_ref() {
                "elo0" => test.elo0 = self.number(key, value)?,
                "elo1" => test.elo1 = self.number(key, value)?,
                "alpha" => test.alpha = self.number(key, value)?,
                "beta" => test.beta = self.number(key, value)?,
                "model" => {
                    let model = self.string(key, value)?.parse::<Model>();
                    test.model = model.map_err(|error| error.at(self.place(value)))?;
                }
                _ => return Err(self.unknown(key, &["elo0", "elo1", "alpha", "beta", "model"])),
            }
        }
        if test.elo0.is_nan() || test.elo1.is_nan() {
            return Err(self.wrong(key, form, value));
        }
        test.checked().map_err(|error| error.at(self.place(key)))
    }

    fn mention<T>(&self, name: &str, source: &Spanned<T>) -> Mention {
        Mention { name: composed(name).into_owned(), place: Place(Some(self.place(source))) }
    }
}
