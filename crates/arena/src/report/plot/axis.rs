//! Scales and their ticks.

use crate::report::wording::decimal;

pub(crate) struct Axis {
    pub title: String,
    /// Values and their labels.
    pub ticks: Vec<(f64, String)>,
    /// Where it begins and ends; on a logarithmic axis, as logarithms.
    ends: [f64; 2],
    is_log: bool,
}

impl Axis {
    /// A linear axis that holds `values`, with round ticks that are at least `finest` apart.
    pub fn linear(title: &str, values: impl IntoIterator<Item = f64>, finest: f64) -> Axis {
        let [least, most] = extent(values);
        let margin = (0.05 * (most - least)).max(finest / 2.0);
        Axis::between(title, [least - margin, most + margin], finest)
    }

    /// A linear axis with exactly these ends, the lesser first.
    pub fn between(title: &str, ends: [f64; 2], finest: f64) -> Axis {
        let rough = ((ends[1] - ends[0]) / 8.0).max(finest);
        let power = 10f64.powf(rough.log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
        let step = steps.find(|&step| step >= rough).unwrap_or(10.0 * power);
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let ticks = (0..10).map(|index| ((ends[0] / step).ceil() + f64::from(index)) * step);
        let ticks = ticks.filter(|&tick| tick <= ends[1]).map(|at| (at, decimal(at, decimals)));
        Axis { title: title.to_owned(), ticks: ticks.collect(), ends, is_log: false }
    }

    /// A logarithmic axis that holds the positive `values`, with ticks that `write` labels.
    pub fn log(
        title: &str,
        values: impl IntoIterator<Item = f64>,
        write: fn(f64) -> String,
    ) -> Axis {
        let [least, most] = extent(values.into_iter().map(f64::log10));
        let margin = (0.08 * (most - least)).max((1.0 - most + least) / 2.0);
        let ends = [least - margin, most + margin];
        let digits: &[f64] = if ends[1] - ends[0] > 2.7 { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let ticks = (ends[0].floor() as i32..=ends[1].floor() as i32)
            .flat_map(|power| digits.iter().map(move |digit| digit * 10f64.powi(power)))
            .filter(|tick| (ends[0]..=ends[1]).contains(&tick.log10()))
            .map(|tick| (tick, write(tick)));
        Axis { title: format!("{title} (log scale)"), ticks: ticks.collect(), ends, is_log: true }
    }

    /// An axis with the given ticks, in rising order. It is logarithmic if they grow by factors
    /// rather than by steps.
    pub fn at(title: &str, ticks: Vec<(f64, String)>) -> Axis {
        let is_log = grows_by_factors(&ticks.iter().map(|tick| tick.0).collect::<Vec<_>>());
        let [least, most] =
            extent(ticks.iter().map(|&(at, _)| if is_log { at.log10() } else { at }));
        let share = (0.4 / ticks.len() as f64).max(0.06);
        let margin = if most > least { share * (most - least) } else { 1.0 };
        let title = format!("{title}{}", if is_log { " (log scale)" } else { "" });
        Axis { title, ticks, ends: [least - margin, most + margin], is_log }
    }

    /// How far along a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let value = if self.is_log { value.log10() } else { value };
        let share = (value - self.ends[0]) / (self.ends[1] - self.ends[0]);
        if share.is_finite() { share } else { 0.5 }
    }
}

fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let widened =
        |[least, most]: [f64; 2], [value, _]: [f64; 2]| [least.min(value), most.max(value)];
    values.into_iter().map(|value| [value; 2]).reduce(widened).unwrap_or_default()
}

/// Whether rising values lie more evenly on a logarithmic axis, by their widest gap.
fn grows_by_factors(values: &[f64]) -> bool {
    let &[least, .., most] = values else { return false };
    let widest_gap = |scale: fn(f64) -> f64| {
        let gaps = values.windows(2).map(|two| scale(two[1]) - scale(two[0]));
        gaps.fold(0.0, f64::max) / (scale(most) - scale(least))
    };
    least > 0.0 && most >= 8.0 * least && widest_gap(f64::ln) <= widest_gap(|value| value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round() {
        let labels = |axis: Axis| axis.ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>();
        assert_eq!(labels(Axis::linear("", [-130.0, 270.0], 1.0)), ["−100", "0", "100", "200"]);
        assert_eq!(labels(Axis::linear("", [7.0], 1.0)), ["7"]);
        assert_eq!(labels(Axis::log("", [3.0], |at| at.to_string())), ["1", "2", "5"]);
    }

    #[test]
    fn factors_get_a_logarithmic_axis() {
        assert!(grows_by_factors(&[100.0, 1000.0, 10000.0]));
        assert!(!grows_by_factors(&[1.0, 3.0, 5.0, 7.0, 9.0]));
        assert!(!grows_by_factors(&[0.0, 1.0, 10.0, 100.0]));
    }
}
