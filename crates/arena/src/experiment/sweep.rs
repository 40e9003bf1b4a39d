//! Sweeps: a spec with lists of values, such as `uct:playouts=[100,1000]`, stands for every
//! combination.

use super::{Entry, Place};
use crate::design::Label;
use torneio_rules::spec::Spec;
use torneio_rules::{InputError, excerpt};

/// As many as an experiment may have games or agents.
const MOST_COMBINATIONS: usize = 400;
const MOST_LISTS: usize = 32;

impl Entry {
    /// The entries that `spec` stands for. With a `family` they are named `family:key=value`, or
    /// just `family` if nothing is swept. Without one, each is named by its own spec.
    pub fn expand(family: Option<&str>, spec: &str) -> Result<Vec<Entry>, InputError> {
        let spec = spec.trim();
        // Every combination holds a copy of both.
        if let Some(long) = family.into_iter().chain([spec]).find(|t| t.len() > Spec::MAX_LEN) {
            let (long, most) = (excerpt(long), Spec::MAX_LEN);
            return Err(InputError::new(format!(
                "`{long}` is longer than the limit of {most} bytes"
            )));
        }
        let combinations = combinations(spec)
            .map_err(|cause| InputError::new(cause).at(format!("spec `{}`", excerpt(spec))))?;
        let entry = |Combination { text, swept }| {
            let settings: Vec<_> =
                swept.iter().map(|(key, value)| format!("{key}={value}")).collect();
            let name = match family {
                None => text.clone(),
                Some(family) if settings.is_empty() => family.to_owned(),
                Some(family) => format!("{family}:{}", settings.join(",")),
            };
            let family = family.unwrap_or(spec).to_owned();
            let label = Label { name, family, swept: swept.into_iter().collect() };
            Entry { label, spec: text, place: Place::default(), guest: None }
        };
        Ok(combinations.into_iter().map(entry).collect())
    }
}

#[derive(Clone, Default)]
struct Combination {
    text: String,
    swept: Vec<(String, String)>,
}

/// What precedes a spec's `cmd=`, and the rest from there.
pub(super) fn split_command(spec: &str) -> (&str, Option<&str>) {
    let is_command = |&start: &usize| {
        let key = spec[start..].split_inclusive(['=', ',', ':']).next().unwrap_or_default();
        key.strip_suffix('=').is_some_and(|key| key.trim().eq_ignore_ascii_case("cmd"))
    };
    match spec.match_indices([':', ',']).map(|(index, _)| index + 1).find(is_command) {
        Some(start) => (&spec[..start], Some(&spec[start..])),
        None => (spec, None),
    }
}

fn combinations(spec: &str) -> Result<Vec<Combination>, String> {
    let mut found = vec![Combination::default()];
    // A command line is never a list, whatever brackets it holds.
    let (mut rest, command) = split_command(spec);
    if rest.matches('[').count() > MOST_LISTS {
        return Err(format!("it has more than the limit of {MOST_LISTS} lists"));
    }
    while let Some((before, after)) = rest.split_once('[') {
        let key =
            before.trim_end().strip_suffix('=').and_then(|keys| keys.rsplit([':', ',']).next());
        let key = key.ok_or("a list must follow `key=`")?.trim().to_lowercase();
        let (list, after) = after.split_once(']').ok_or("a `[` has no `]`")?;
        let values: Vec<&str> = list.split(',').map(str::trim).collect();
        if values.iter().any(|value| value.is_empty() || value.contains('[')) {
            return Err(format!("the list for `{}` has an empty or nested value", excerpt(&key)));
        }
        if found.len() * values.len() > MOST_COMBINATIONS {
            return Err(format!("it has more than the limit of {MOST_COMBINATIONS} combinations"));
        }
        let extended = |old: &Combination, value: &str| Combination {
            text: format!("{}{before}{value}", old.text),
            swept: [&old.swept[..], &[(key.clone(), value.to_owned())]].concat(),
        };
        found =
            found.iter().flat_map(|old| values.iter().map(|value| extended(old, value))).collect();
        rest = after;
    }
    found
        .iter_mut()
        .for_each(|combination| combination.text.extend([rest, command.unwrap_or_default()]));
    Ok(found)
}
