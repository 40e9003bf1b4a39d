//! The dense algebra behind the intervals, arranged so that nearly all of it is matrix products.

use nalgebra::{DMatrix, DVector};

use super::contrast::Contrast;

/// Up to this size a matrix fits the processor's cache, and needs no blocks.
const BLOCK: usize = 96;

/// The inverse of a symmetric matrix, unless it is not positive definite. It inverts the upper
/// left quarter and then its Schur complement.
pub(super) fn inverse(mut matrix: DMatrix<f64>) -> Option<DMatrix<f64>> {
    if matrix.nrows() <= BLOCK {
        return Some(matrix.cholesky()?.inverse());
    }
    let half = matrix.nrows() / 2;
    let mut corner = inverse(matrix.view_range(..half, ..half).into_owned())?;
    let solved = &corner * matrix.view_range(..half, half..);
    let mut complement = matrix.view_range(half.., half..).into_owned();
    complement.gemm(-1.0, &matrix.view_range(half.., ..half), &solved, 1.0);
    let complement = inverse(complement)?;
    let side = -(&solved * &complement);
    corner.gemm(-1.0, &side, &solved.transpose(), 1.0);
    matrix.view_range_mut(..half, ..half).copy_from(&corner);
    matrix.view_range_mut(..half, half..).copy_from(&side);
    matrix.view_range_mut(half.., ..half).tr_copy_from(&side);
    matrix.view_range_mut(half.., half..).copy_from(&complement);
    Some(matrix)
}

/// `bread × filling × bread`, for symmetric matrices.
pub(super) fn sandwich(bread: &DMatrix<f64>, mut filling: DMatrix<f64>) -> DMatrix<f64> {
    let size = bread.nrows();
    let is_sparse = filling.iter().filter(|&&entry| entry != 0.0).count() < size * size / 16;
    let half = if is_sparse { times_sparse(bread, &filling) } else { bread * &filling };
    // The result is symmetric, so only the blocks on and below the diagonal are multiplied.
    for start in (0..size).step_by(4 * BLOCK) {
        let columns = start..size.min(start + 4 * BLOCK);
        let (left, right) = (half.rows_range(start..), bread.columns_range(columns.clone()));
        filling.view_range_mut(start.., columns).gemm(1.0, &left, &right, 0.0);
    }
    filling.fill_upper_triangle_with_lower_triangle();
    filling
}

fn times_sparse(dense: &DMatrix<f64>, sparse: &DMatrix<f64>) -> DMatrix<f64> {
    let mut product = DMatrix::zeros(dense.nrows(), sparse.ncols());
    for (mut sum, factors) in product.column_iter_mut().zip(sparse.column_iter()) {
        for (index, &factor) in factors.iter().enumerate().filter(|&(_, &factor)| factor != 0.0) {
            sum.axpy(factor, &dense.column(index), 1.0);
        }
    }
    product
}

/// Changes a covariance of the parameters into that of their differences from the mean of
/// `group`, for the agents in that group. Differences between them keep their variance.
pub(super) fn centre(covariance: &mut DMatrix<f64>, group: &[usize]) {
    let mut with_mean = DVector::zeros(covariance.nrows());
    let share = 1.0 / group.len() as f64;
    group.iter().for_each(|&agent| with_mean.axpy(share, &covariance.column(agent), 1.0));
    let of_mean = share * group.iter().map(|&agent| with_mean[agent]).sum::<f64>();
    for &column in group {
        for &row in group {
            covariance[(row, column)] += of_mean - with_mean[row] - with_mean[column];
        }
    }
}

/// The variance of a contrast. Rounding can take a true zero below zero.
pub(super) fn quadratic(covariance: &DMatrix<f64>, contrast: &Contrast) -> f64 {
    let column = |&(j, y): &(usize, f64)| {
        y * contrast.iter().map(|&(i, x)| x * covariance[(i, j)]).sum::<f64>()
    };
    contrast.iter().map(column).sum::<f64>().max(0.0)
}

#[cfg(test)]
mod tests {
    use super::super::contrast::add_outer;
    use super::*;
    use torneio_rules::Dice;

    #[test]
    fn the_blocked_algebra_agrees_with_the_plain() {
        let (mut dice, size) = (Dice::new(1), 4 * BLOCK + 7);
        let mut linked = |links: usize| {
            let mut matrix = DMatrix::identity(size, size);
            for _ in 0..links {
                let ends = [1.0, -1.0].map(|sign| (dice.below(size as u32) as usize, sign));
                add_outer(&mut matrix, &ends, f64::from(dice.below(9)));
            }
            matrix
        };
        let matrix = linked(3 * size);
        let bread = inverse(matrix.clone()).unwrap();
        assert!((&bread * matrix - DMatrix::identity(size, size)).amax() < 1e-10);
        for filling in [linked(size), linked(40 * size)] {
            let plain = &bread * &filling * &bread;
            let mut blocked = sandwich(&bread, filling);
            assert!((&blocked - &plain).amax() < 1e-9);
            centre(&mut blocked, &[1, 5]);
            let from_mean = quadratic(&plain, &[(5, 0.5), (1, -0.5)]);
            assert!((quadratic(&blocked, &[(5, 1.0)]) - from_mean).abs() < 1e-9);
        }
    }
}
