//! The agent that is tuned: which of its options may move, and its spec with other values.

use super::request::is_whole;
use super::{Parameter, Request};
use torneio_rules::spec::{Declared, Numbers, OptionValue, Spec};
use torneio_rules::{InputError, excerpt};

/// More of these always wins, so tuning them would find only the top of the range.
const BUDGETS: [&str; 8] =
    ["playouts", "nodes", "depth", "time", "clock", "threads", "memory", "hash"];

pub(super) struct TunedAgent {
    /// As the user wrote it, since an agent may read an option otherwise once it is given.
    spec: Spec,
    /// The names and values in `options`, if the agent is a UGI or UCI engine.
    engine_options: Option<Vec<(String, String)>>,
}

impl TunedAgent {
    pub fn new(spec: Spec) -> TunedAgent {
        let engine_options = matches!(spec.name(), "ugi" | "uci").then(|| {
            let items = spec.get("options").unwrap_or_default().split(';');
            let settings = items.filter_map(|item| item.split_once('='));
            settings.map(|(name, value)| (name.trim().into(), value.trim().into())).collect()
        });
        TunedAgent { spec, engine_options }
    }

    /// Finds each request among the `declared` options and the engine's own.
    pub fn parameters(
        &self,
        requests: &[Request],
        declared: &[Declared],
    ) -> Result<Vec<Parameter>, InputError> {
        let mut parameters: Vec<Parameter> = Vec::new();
        for Request { name, range } in requests {
            let is_meant = |known: &str| known.eq_ignore_ascii_case(name);
            let of_engine = self.engine_options().find(|own| is_meant(&own.0));
            let found = match (of_engine, declared.iter().find(|option| is_meant(option.name))) {
                (None, None) => return Err(self.unknown(name, declared)),
                _ if is_budget(name) => Err(InputError::new(
                    "it is a budget, of which more always wins; fix it in the spec",
                )),
                _ if parameters.iter().any(|earlier| is_meant(&earlier.name)) => {
                    Err(InputError::new("it is named twice"))
                }
                (Some((name, start)), _) => engine_parameter(name, start, *range),
                (None, Some(option)) => declared_parameter(option, *range),
            };
            parameters.push(found.map_err(|e| e.at(format!("cannot tune `{}`", excerpt(name))))?);
        }
        Ok(parameters)
    }

    /// The spec with these values for the parameters.
    pub fn spec_with(&self, parameters: &[Parameter], values: &[f64]) -> String {
        let mut spec = self.spec.clone();
        let mut of_engine: Vec<_> = self.engine_options().cloned().collect();
        for (parameter, value) in parameters.iter().zip(values) {
            match of_engine.iter_mut().find(|own| own.0 == parameter.name) {
                Some(own) => own.1 = value.to_string(),
                None => spec.set(&parameter.name, value),
            }
        }
        if !of_engine.is_empty() {
            let items: Vec<_> = of_engine.iter().map(|(name, to)| format!("{name}={to}")).collect();
            spec.set("options", items.join(";"));
        }
        spec.to_string()
    }

    fn engine_options(&self) -> impl Iterator<Item = &(String, String)> {
        self.engine_options.iter().flatten()
    }

    fn unknown(&self, name: &str, declared: &[Declared]) -> InputError {
        if self.engine_options.is_some() {
            let names = self.engine_options().map(|own| own.0.as_str());
            return InputError::unknown("engine option", name, names)
                .at("an engine's option needs its start in the spec, as options=NAME=VALUE");
        }
        let numeric = declared.iter().filter(|option| option.numbers.is_some());
        let names = numeric.map(|option| option.name).filter(|name| !is_budget(name));
        InputError::unknown("tunable option", name, names)
            .at(format!("agent `{}`", self.spec.name()))
    }
}

fn is_budget(name: &str) -> bool {
    BUDGETS.iter().any(|budget| budget.eq_ignore_ascii_case(name))
}

fn declared_parameter(option: &Declared, wanted: Option<Numbers>) -> Result<Parameter, InputError> {
    let Declared { name, allowed, .. } = option;
    let Some(numbers) = option.numbers else {
        let kind = if allowed == bool::FORM { "a switch" } else { "not a plain number" };
        return Err(InputError::new(format!(
            "it is {kind} ({allowed}); compare its values in a match, with {name}=[A,B]"
        )));
    };
    let Some(start) = option.value.as_deref().and_then(f64::parse) else {
        return Err(InputError::new("it has no value to start from; give it one in the spec"));
    };
    Parameter::new(name, start, numbers, wanted)
}

fn engine_parameter(
    name: &str,
    start: &str,
    wanted: Option<Numbers>,
) -> Result<Parameter, InputError> {
    let Some(value) = f64::parse(start) else {
        return Err(InputError::new(format!("its value `{}` is not a number", excerpt(start))));
    };
    let Some(range) = wanted else {
        return Err(InputError::new("an engine's own option needs a range, as NAME=LOW..HIGH"));
    };
    Parameter::new(name, value, Numbers { whole: range.whole && is_whole(start), ..range }, wanted)
}
