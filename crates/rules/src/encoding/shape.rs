//! The sizes of a game's tensors.

use crate::Size;

/// The size of an observation, `[planes, height, width]`, and the number of actions.
///
/// ```
/// use torneio_rules::Shape;
///
/// assert_eq!(Shape { planes: 5, height: 7, width: 7, actions: 50 }.observation_len(), 245);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The planes, or channels, of an observation.
    pub planes: usize,
    /// The rows of a plane.
    pub height: usize,
    /// The columns of a plane.
    pub width: usize,
    /// A number above every action.
    pub actions: usize,
}

impl Shape {
    /// The values in an observation.
    #[inline]
    pub fn observation_len(&self) -> usize {
        self.planes * self.area()
    }

    /// The cells of one plane.
    #[inline]
    pub fn area(&self) -> usize {
        self.height * self.width
    }

    /// The shape whose planes are boards of `size`.
    pub(crate) fn on_board(size: Size, planes: usize, actions: usize) -> Shape {
        Shape { planes, height: size.height as usize, width: size.width as usize, actions }
    }

    pub(crate) fn size(&self) -> Size {
        Size::new(self.width as u32, self.height as u32)
    }
}
