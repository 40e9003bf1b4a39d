//! Running generic code on the typed game inside a [`Ruleset`].

use torneio_rules::amazons::Amazons;
use torneio_rules::bits::Wide;
use torneio_rules::dots::Dots;
use torneio_rules::geometric::Geometric;
use torneio_rules::hex::Hex;
use torneio_rules::ouri::Ouri;
use torneio_rules::pawns::Pawns;
use torneio_rules::{Game, InputError};

use crate::Ruleset;

/// Code that is generic over the game. [`Ruleset::visit`] compiles it for each built-in game and
/// storage width, so that it runs as fast as the built-in searches do.
///
/// Here one [`Player`](crate::Player) becomes an agent in every game:
///
/// ```
/// use torneio_rules::{Game, GameState, moves};
/// use torneio_search::{Decision, GameVisitor, Player, Random, Recipe, Registry, Turn};
///
/// /// Plays the move that does best in one random game.
/// struct Gambler;
///
/// impl<G: Game> Player<G> for Gambler {
///     fn choose(&mut self, state: &GameState<G>, turn: Turn) -> Decision {
///         let (game, root, mut dice) = (state.game(), state.position(), turn.random.dice());
///         let mut history = state.history().clone();
///         let best = moves::legal(game, root).into_iter().max_by_key(|&first| {
///             let next = moves::after(game, root, first, &mut history);
///             game.rollout(next, &mut history, &mut dice, None).sign(game.mover(root))
///         });
///         Decision::new(best.expect("an unfinished game has a move"))
///     }
/// }
///
/// impl GameVisitor for Gambler {
///     type Output = Recipe;
///
///     fn visit<G: Game>(self, _: &G) -> Recipe {
///         Recipe::typed::<G, _>(|| Gambler)
///     }
/// }
///
/// let registry = Registry::standard().with_agent("gambler", "", |_, game| game.visit(Gambler));
/// for spec in ["hex:size=5", "ouri"] {
///     let game = registry.game(spec, None)?.item;
///     let (mut agent, state) = (registry.agent("gambler", &game)?.item.make(), game.start());
///     assert!(state.is_legal(agent.choose(&*state, Turn::new(&mut Random::seeded(1))).best));
/// }
/// # Ok::<(), torneio_rules::InputError>(())
/// ```
///
/// Rust compiles generic code only for types that it is told of, so a program with a game of its
/// own names that type first:
///
/// ```
/// # use torneio_rules::{InputError, pawns::Pawns as MyGame};
/// # use torneio_search::{GameVisitor, Ruleset};
/// fn visit_any<V: GameVisitor>(ruleset: &Ruleset, visitor: V) -> Result<V::Output, InputError> {
///     match ruleset.game::<MyGame>() {
///         Some(game) => Ok(visitor.visit(game)),
///         None => ruleset.visit(visitor),
///     }
/// }
/// ```
pub trait GameVisitor {
    /// What a visit makes, such as a [`Recipe`](crate::Recipe).
    type Output;

    /// Does the work for one game.
    fn visit<G: Game>(self, game: &G) -> Self::Output;
}

impl Ruleset {
    /// Calls `visitor` with the typed game. This fails unless the rules are those of a built-in
    /// game, with any knowledge; [`GameVisitor`] shows how to include another game.
    pub fn visit<V: GameVisitor>(&self, visitor: V) -> Result<V::Output, InputError> {
        macro_rules! visit_if_one_of {
            ($($game:ty),*) => {$(
                if let Some(game) = self.game::<$game>() {
                    return Ok(visitor.visit(game));
                }
            )*};
        }
        visit_if_one_of!(Amazons<u64>, Amazons<u128>, Dots<u64>, Dots<u128>);
        visit_if_one_of!(Hex<u64>, Hex<u128>, Hex<Wide>, Ouri, Pawns, Geometric);
        let game = self.spec().map_or("this game".to_owned(), |spec| format!("`{}`", spec.name()));
        Err(InputError::new(format!(
            "it is compiled only for the built-in games, and {game} is not one of them; \
             its program can add a game by `Ruleset::game`"
        )))
    }
}
