//! How much less deeply a late step is searched.

use std::array::from_fn;
use std::sync::Arc;

/// Larger depths and counts of steps are cut as the last below this is.
const SIDE: usize = 64;

/// The whole moves to cut, by depth and by the steps tried before.
#[derive(Clone, Debug)]
pub(crate) struct Reductions(Arc<[[u8; SIDE]; SIDE]>);

impl Reductions {
    /// Cuts `factor` × ln(depth) × ln(steps tried, with this one).
    pub fn new(factor: f32) -> Reductions {
        let logs: [f32; SIDE] = from_fn(|number| libm::logf(number.max(1) as f32));
        Reductions(Arc::new(logs.map(|depth| logs.map(|tried| (factor * depth * tried) as u8))))
    }

    #[inline]
    pub fn cut(&self, depth: i32, tried_before: u32) -> i32 {
        self.0[(depth as usize).min(SIDE - 1)][(tried_before as usize + 1).min(SIDE - 1)].into()
    }
}
