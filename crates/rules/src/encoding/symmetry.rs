//! Symmetries as tables of indices.

use super::Shape;
use crate::Square;

/// A symmetry of the rules, as a permutation of the flat observation and one of the actions.
///
/// Entry `i` of a table says where entry `i` of the image **comes from**. In numpy the images are
/// therefore `observation.reshape(-1)[symmetry.planes]` and `policy[symmetry.actions]`.
///
/// ```
/// use torneio_rules::encoding::Symmetry;
/// use torneio_rules::{Shape, Square};
///
/// // A row of three cells, with an action for each and one to pass.
/// let shape = Shape { planes: 1, height: 1, width: 3, actions: 4 };
/// let mirror = Symmetry::of_board(shape, |Square { x, y }| Square { x: 2 - x, y }, &[0]);
/// assert_eq!(mirror.apply_to_planes(&[1.0, 0.0, 0.0]), [0.0, 0.0, 1.0]);
/// assert_eq!(mirror.apply_to_actions(&[5, 6, 7, 8]), [7, 6, 5, 8]);
/// assert_eq!(mirror.image_of_action(0), 2);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    /// For each value of the image's observation, its index in the original's.
    pub planes: Vec<u32>,
    /// For each action of the image, the action of the original.
    pub actions: Vec<u32>,
}

impl Symmetry {
    /// The symmetry that changes nothing.
    pub fn identity(shape: Shape) -> Symmetry {
        let indices = |len: usize| (0..len as u32).collect();
        Symmetry { planes: indices(shape.observation_len()), actions: indices(shape.actions) }
    }

    /// The symmetry that takes each cell of every plane to `image(cell)`, where `x` is the column
    /// and `y` the row. It also takes plane `i` of the actions to plane `action_planes[i]`, and
    /// leaves the actions after those planes as they are.
    ///
    /// # Panics
    /// If an image lies outside `shape`.
    pub fn of_board(
        shape: Shape,
        image: impl Fn(Square) -> Square,
        action_planes: &[usize],
    ) -> Symmetry {
        let (mut symmetry, size, area) = (Symmetry::identity(shape), shape.size(), shape.area());
        for (from, cell) in size.squares().map(image).enumerate() {
            assert!(size.contains(cell), "{cell:?} is outside planes of {size}");
            let to = cell.index(size.width) as usize;
            for plane in 0..shape.planes {
                symmetry.planes[plane * area + to] = (plane * area + from) as u32;
            }
            for (plane, target) in action_planes.iter().enumerate() {
                symmetry.actions[target * area + to] = (plane * area + from) as u32;
            }
        }
        symmetry
    }

    /// The image of an observation.
    pub fn apply_to_planes<T: Copy>(&self, planes: &[T]) -> Vec<T> {
        gather(planes, &self.planes)
    }

    /// The image of anything that has a value for each action, such as a mask or a policy.
    pub fn apply_to_actions<T: Copy>(&self, values: &[T]) -> Vec<T> {
        gather(values, &self.actions)
    }

    /// The action that does in the image what `action` does in the original. It searches the table.
    ///
    /// # Panics
    /// If there is no such action.
    pub fn image_of_action(&self, action: usize) -> usize {
        self.actions.iter().position(|&from| from as usize == action).expect("an action in range")
    }
}

fn gather<T: Copy>(values: &[T], sources: &[u32]) -> Vec<T> {
    assert_eq!(values.len(), sources.len(), "the values are not of the symmetry's shape");
    sources.iter().map(|&source| values[source as usize]).collect()
}
