//! Contrasts: the quantities that ratings can tell, such as the difference between two agents.

use nalgebra::{DMatrix, DVector};

/// A weighted sum of parameters, as (index, weight). The agents' weights sum to 0 in each connected
/// set, so its value does not depend on where that set's scale starts.
pub(super) type Contrast = [(usize, f64)];

pub(super) fn value(contrast: &Contrast, at: &DVector<f64>) -> f64 {
    contrast.iter().map(|&(index, weight)| weight * at[index]).sum()
}

/// Adds `scale` times the outer product of the contrast with itself.
pub(super) fn add_outer(matrix: &mut DMatrix<f64>, contrast: &Contrast, scale: f64) {
    let size = matrix.nrows();
    let entries = matrix.as_mut_slice();
    for &(column, x) in contrast {
        for &(row, y) in contrast {
            entries[column * size + row] += scale * x * y;
        }
    }
}
