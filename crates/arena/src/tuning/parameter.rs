//! An option that is being tuned, and the scale on which it moves.
//!
//! SPSA sees only *offsets* from the start, in units of the option's first perturbation, so one
//! rate suits options of any size.

use std::f64::consts::LN_2;

use serde::{Deserialize, Serialize};

use torneio_rules::InputError;
use torneio_rules::spec::Numbers;

/// A unit is at most this share of the range.
const SHARE: f64 = 1.0 / 8.0;
/// A value that moves by factors stays within this factor of its start, as it may have no bound.
const REACH: f64 = 1e6;
/// The unit of a real number that starts at 0, where nothing tells its size.
const UNIT_AT_ZERO: f64 = 0.1;

/// An option that is being tuned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// The option's name.
    pub name: String,
    /// The value that it starts from.
    pub start: f64,
    /// The least value that it may take.
    pub low: f64,
    /// The greatest.
    pub high: f64,
    /// Whether it takes only whole numbers.
    pub whole: bool,
    scale: Scale,
    /// On the log scale, the natural logarithm of a factor.
    unit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scale {
    Log,
    Linear,
}

impl Parameter {
    /// An option that takes the `allowed` numbers, and is to stay among the `wanted` ones.
    pub(super) fn new(
        name: &str,
        start: f64,
        allowed: Numbers,
        wanted: Option<Numbers>,
    ) -> Result<Parameter, InputError> {
        let (Numbers { low, high, .. }, whole) = (wanted.unwrap_or(allowed), allowed.whole);
        let refuse = |cause: String| Err(InputError::new(cause));
        if low < allowed.low || high > allowed.high {
            let Numbers { low: least, high: most, .. } = allowed;
            return refuse(format!("{low}..{high} goes beyond its range, {least}..{most}"));
        } else if whole && (low.fract() != 0.0 || high.fract() != 0.0) {
            return refuse(format!("it takes whole numbers, so {low}..{high} is no range for it"));
        } else if !(low..=high).contains(&start) {
            return refuse(format!(
                "it starts at {start}, outside {low}..{high}; give it another start in the spec"
            ));
        }
        let (scale, unit) = choose_scale(start, Numbers { low, high, whole }, wanted.is_some());
        if low >= high || !unit.is_normal() {
            return refuse("its range leaves it no room to move".to_owned());
        }
        Ok(Parameter { name: name.to_owned(), start, low, high, whole, scale, unit })
    }

    /// The nearest offset whose value is in range.
    pub(super) fn confine(&self, offset: f64) -> f64 {
        let [one, other] = [self.low, self.high].map(|end| match self.scale {
            Scale::Log => libm::log((end / self.start).clamp(1.0 / REACH, REACH)) / self.unit,
            Scale::Linear => (end - self.start) / self.unit,
        });
        offset.max(one.min(other)).min(one.max(other))
    }

    /// The value at an offset, to a hundredth of a unit or better. It need not be whole.
    pub(super) fn value(&self, offset: f64) -> f64 {
        if offset == 0.0 {
            return self.start;
        }
        let (exact, local_unit) = match self.scale {
            Scale::Log => {
                let exact = self.start * libm::exp(offset * self.unit);
                (exact, exact.abs() * self.unit)
            }
            Scale::Linear => (self.start + offset * self.unit, self.unit),
        };
        let decimals = (2.0 - libm::log10(local_unit)).ceil().clamp(0.0, 320.0) as usize;
        let short: f64 = format!("{exact:.decimals$}").parse().unwrap_or(exact);
        // Adding 0 turns −0, which no whole option reads, into 0.
        short.clamp(self.low, self.high) + 0.0
    }

    /// A value that the option takes. A whole one is rounded up if its fraction and `nudge` make 1,
    /// so a uniform `nudge` gives the right mean, and ½ the nearest.
    pub(super) fn setting(&self, offset: f64, nudge: f64) -> f64 {
        let value = self.value(offset);
        if self.whole { (value + nudge).floor().min(self.high) } else { value }
    }
}

/// A declared range is often far wider than what is sensible, so only one that the user gave says
/// how large the option's values are.
fn choose_scale(start: f64, range: Numbers, is_given: bool) -> (Scale, f64) {
    let Numbers { low, high, whole } = range;
    let least_change = if whole { 0.5 } else { 0.0 };
    let has_zero = (low..=high).contains(&0.0);
    if start == 0.0 || (is_given && has_zero) {
        let share = high * SHARE - low * SHARE;
        let at_zero = if whole { 1.0 } else { UNIT_AT_ZERO };
        let unit = if is_given { share } else { share.min(at_zero) };
        return (Scale::Linear, unit.max(least_change));
    }
    let share = if has_zero { LN_2 } else { libm::log(high / low).abs() * SHARE };
    (Scale::Log, share.min(LN_2).max(libm::log1p(least_change / start.abs())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(low: f64, high: f64, whole: bool) -> Numbers {
        Numbers { low, high, whole }
    }

    #[test]
    fn the_start_and_the_range_choose_the_first_perturbation() {
        let (any, count) = (range(f64::MIN, f64::MAX, false), range(0.0, 1e6, true));
        for (start, allowed, wanted, expected) in [
            (0.7, any, None, [0.35, 1.4]),
            (-3.0, any, None, [-1.5, -6.0]),
            (0.0, any, None, [-0.1, 0.1]),
            (0.0, count, None, [0.0, 1.0]),
            (1.0, any, Some(range(-4.0, 4.0, false)), [0.0, 2.0]),
            (2.0, count, Some(range(1.0, 3.0, true)), [1.6, 2.5]),
        ] {
            let parameter = Parameter::new("x", start, allowed, wanted).unwrap();
            assert_eq!([-1.0, 1.0].map(|offset| parameter.value(offset)), expected);
        }
    }

    #[test]
    fn no_offset_leaves_the_range() {
        for (start, low, high) in [(1.0, 0.0, 100.0), (-2.0, -9.0, 5.0), (1e300, 1.0, f64::MAX)] {
            let parameter = Parameter::new("x", start, range(low, high, true), None).unwrap();
            for (offset, nudge) in [(-1e9, 0.0), (1e9, 0.999)] {
                let setting = parameter.setting(parameter.confine(offset), nudge);
                assert!((low..=high).contains(&setting) && setting.fract() == 0.0, "{setting}");
            }
        }
    }
}
