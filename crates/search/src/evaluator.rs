//! Networks, as the search sees them: planes go in, and logits and values come out.

use torneio_rules::{InputError, Shape};

use crate::hardware::kernel::fastest;

/// A policy and a value for positions in the game's [encoding](torneio_rules::encoding).
///
/// Its answers are opinions: they guide the search, and never make a proof. With `threads`, several
/// threads call it at once.
///
/// ```
/// use torneio_rules::InputError;
/// use torneio_search::mcts::{Evaluator, Parts};
///
/// /// Thinks that all moves are alike, and all positions even.
/// struct Indifferent;
///
/// impl Evaluator for Indifferent {
///     fn evaluate(&self, _: &[f32], logits: &mut [f32], values: &mut [f32]) -> Result<(), InputError> {
///         logits.fill(0.0);
///         values.fill(0.0);
///         Ok(())
///     }
/// }
///
/// let parts = Parts::default().with_evaluator(Indifferent);
/// ```
pub trait Evaluator: Send + Sync + 'static {
    /// Fills a row of `logits`, one for each action, and one of `values` for each observation in
    /// `planes`. A value is from -1 to 1, for the mover. An error ends the run.
    fn evaluate(
        &self,
        planes: &[f32],
        logits: &mut [f32],
        values: &mut [f32],
    ) -> Result<(), InputError>;

    /// Whether it is worth calling with the leaves of many games at once, as a network on a GPU is.
    /// A tournament then [gathers](crate::Gathering) them, unless the search is timed or has threads.
    fn wants_many_games(&self) -> bool {
        false
    }
}

/// Positions that wait for a network, and then its answers. The leaves of many
/// [searches](crate::BatchedSearch) can share one.
#[derive(Clone, Debug)]
pub struct Batch {
    shape: Shape,
    planes: Vec<f32>,
    /// It keeps its length from batch to batch, which saves clearing it.
    logits: Vec<f32>,
    values: Vec<f32>,
}

impl Batch {
    /// An empty batch for a game of this shape.
    pub fn new(shape: Shape) -> Batch {
        Batch { shape, planes: Vec::new(), logits: Vec::new(), values: Vec::new() }
    }

    /// The shape of one position.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether it has no positions.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Drops all positions. Every search must have backed up its own first.
    pub fn clear(&mut self) {
        self.planes.clear();
        self.values.clear();
    }

    /// The planes to read, and the logits and values to fill, as for [`Evaluator::evaluate`].
    pub fn arrays(&mut self) -> (&[f32], &mut [f32], &mut [f32]) {
        let len = self.len() * self.shape.actions;
        (&self.planes, &mut self.logits[..len], &mut self.values)
    }

    /// Has `evaluator` answer for the positions, if there are any.
    pub fn evaluate(&mut self, evaluator: &dyn Evaluator) -> Result<(), InputError> {
        let (planes, logits, values) = self.arrays();
        if values.is_empty() { Ok(()) } else { evaluator.evaluate(planes, logits, values) }
    }

    /// Adds a position, and returns its planes, which are all zero.
    #[inline]
    pub(crate) fn add(&mut self) -> &mut [f32] {
        let start = self.planes.len();
        self.planes.resize(start + self.shape.observation_len(), 0.0);
        self.values.push(f32::NAN);
        self.logits.resize(self.logits.len().max(self.len() * self.shape.actions), 0.0);
        &mut self.planes[start..]
    }

    /// The logits and the value of a position, once they are known to make sense. A logit may be
    /// minus infinity, as it is from a network that masks illegal actions itself.
    pub(crate) fn answer(&self, row: usize) -> Result<(&[f32], f32), InputError> {
        /// A `tanh` in low precision can overshoot a little.
        const MOST_VALUE: f32 = 1.001;
        let Shape { actions, .. } = self.shape;
        let (logits, value) = (&self.logits[row * actions..][..actions], self.values[row]);
        let is_bad =
            |logit: f32| logit.partial_cmp(&f32::INFINITY) != Some(std::cmp::Ordering::Less);
        let count = fastest(
            #[inline(always)]
            |_| logits.iter().map(|&it| u32::from(is_bad(it))).sum::<u32>(),
        );
        let fault = if count > 0 {
            let action = logits.iter().position(|&logit| is_bad(logit)).unwrap_or(0);
            format!("`policy` is {} for action {action}", logits[action])
        } else if value.is_nan() || value.abs() > MOST_VALUE {
            format!("`value` is {value}")
        } else {
            return Ok((logits, value.clamp(-1.0, 1.0)));
        };
        Err(InputError::new(format!(
            "the network's {fault}; this game needs {actions} finite logits as `policy`, and a \
             `value` from -1 to 1, as `tanh` gives"
        )))
    }
}
