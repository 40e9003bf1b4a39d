//! Leaves that are evaluated together.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use torneio_rules::InputError;
use torneio_search::mcts::{Batch, Evaluator, Parts};
use torneio_search::{BatchedSearch, Random};

use crate::support::Setting;
use crate::{ARBITRARY, GAMES, agent, choose, decide, with};

#[test]
fn searches_that_share_batches_play_the_games_of_separate_agents() {
    for (game, options) in
        GAMES.into_iter().zip(["batch=4,noise=0.25", "root=gumbel,noise=1,batch=3"].repeat(3))
    {
        let (game, options) = (Setting::new(game, None, "").game, format!("playouts=24,{options}"));
        let search =
            || BatchedSearch::new(&game, &format!("mcts:{options}"), &Parts::default()).unwrap();
        let mut tables: Vec<_> = (0..3)
            .map(|seed| {
                (
                    game.start(),
                    search(),
                    agent(&game, &with(ARBITRARY), &options),
                    Random::seeded(seed),
                )
            })
            .collect();
        let (mut batch, mut largest) = (Batch::new(tables[0].1.shape()), 0);
        while !tables.is_empty() {
            tables
                .iter_mut()
                .for_each(|(state, search, _, random)| search.begin(&**state, &mut random.clone()));
            loop {
                batch.clear();
                tables.iter_mut().for_each(|table| table.1.select(&mut batch));
                if batch.is_empty() {
                    break;
                }
                largest = largest.max(batch.len());
                batch.evaluate(&ARBITRARY).unwrap();
                tables.iter_mut().for_each(|table| table.1.back_up(&batch).unwrap());
            }
            for (state, search, agent, random) in &mut tables {
                let found = search.decision(3).unwrap();
                assert_eq!(found, choose(&mut **agent, &**state, random), "{options}");
                state.play(found.best);
            }
            tables.retain(|table| table.0.outcome().is_none());
        }
        assert!(largest >= 9, "{largest}");
    }
}

#[test]
fn a_batch_is_filled_with_different_leaves() {
    struct Counting(Arc<[AtomicUsize; 2]>);
    impl Evaluator for Counting {
        fn evaluate(
            &self,
            planes: &[f32],
            logits: &mut [f32],
            values: &mut [f32],
        ) -> Result<(), InputError> {
            self.0[0].fetch_add(1, Relaxed);
            self.0[1].fetch_add(values.len(), Relaxed);
            ARBITRARY.evaluate(planes, logits, values)
        }
    }
    let counts = Arc::new([0, 0].map(AtomicUsize::new));
    let parts = Parts::default().with_evaluator(Counting(counts.clone()));
    let found = decide(&Setting::new("hex:size=9", None, ""), &parts, "playouts=641,batch=16");
    assert_eq!((found.nodes, counts[1].load(Relaxed)), (641, 641));
    assert_eq!(found.visits.iter().map(|visited| visited.1).sum::<u32>(), 640);
    assert!(counts[0].load(Relaxed) < 50, "{counts:?}");
}
