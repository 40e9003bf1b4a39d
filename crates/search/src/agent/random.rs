//! The stream of random numbers that an agent or an opening draws from.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use torneio_rules::{Dice, Key};

/// A ChaCha8 stream that depends on a seed and an identity, and on nothing else.
///
/// ```
/// use torneio_rules::Key;
/// use torneio_search::Random;
///
/// let throw = |name: &str| Random::new(1, Key::stable(name)).dice().word();
/// assert_eq!(throw("first"), throw("first"));
/// assert_ne!(throw("first"), throw("second"));
/// ```
#[derive(Clone, Debug)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// The stream of `identity` (a hash of whatever names its user) under `seed`.
    pub fn new(seed: u64, identity: Key) -> Random {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&seed.to_le_bytes());
        bytes[8..24].copy_from_slice(&identity.0.to_le_bytes());
        Random(ChaCha8Rng::from_seed(bytes))
    }

    /// The stream of a seed alone.
    pub fn seeded(seed: u64) -> Random {
        Random::new(seed, Key(0))
    }

    /// Fresh dice, for one move or one simulation.
    #[inline]
    pub fn dice(&mut self) -> Dice {
        Dice::new(self.0.next_u64())
    }
}
