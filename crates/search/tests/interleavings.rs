//! The structures that threads share, under loom's model checker. It runs each test in every order
//! of the threads' steps, and with every stale value that the memory model lets a load see.
#![allow(dead_code, unused_imports, reason = "the tests use a part of the modules")]

#[path = "../src/alphabeta/table.rs"]
mod table;
#[path = "../src/mcts/tree/mod.rs"]
mod tree;

/// What `src/hardware/shared.rs` gives those modules, made of loom's atomics.
mod hardware {
    pub mod shared {
        pub use loom::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

        pub fn zeroed<T: Default>(len: usize) -> Box<[T]> {
            (0..len).map(|_| T::default()).collect()
        }

        pub const CACHE_LINE: usize = 64;

        pub fn prefetch<T>(_: &T) {}

        #[derive(Debug)]
        pub struct Pages<T>(Box<[T]>);

        impl<T: Default> Pages<T> {
            pub fn for_table(_: u64) -> Option<Pages<T>> {
                Some(Pages(zeroed(1)))
            }
        }

        impl<T> std::ops::Deref for Pages<T> {
            type Target = [T];

            fn deref(&self) -> &[T] {
                &self.0
            }
        }
    }
}

use std::sync::Arc;

use table::{Bound, Entry, Table};
use torneio_rules::{Key, Step};
use tree::{Column, Layout, Proof, ROOT, Room, Tree};

/// Checks `one` and `other` running at once on what `make` gives, and then `after` with their results.
fn race<S: Send + Sync + 'static, A: 'static, B: 'static>(
    make: fn() -> S,
    one: fn(&S) -> A,
    other: fn(&S) -> B,
    after: fn(&S, A, B),
) {
    let mut model = loom::model::Builder::new();
    (model.max_branches, model.preemption_bound) = (10_000, Some(3));
    model.check(move || {
        let shared = Arc::new(make());
        let own = shared.clone();
        let thread = loom::thread::spawn(move || other(&own));
        after(&shared, one(&shared), thread.join().unwrap());
    });
}

/// A shared tree whose root has children for `steps`, though not all that it could have.
fn tree(layout: Layout, steps: &[Step]) -> Tree {
    let mut tree = Tree::new(1500, Layout { is_shared: true, ..layout });
    let mut room = tree.advance(None, steps.len());
    tree.make_space(1000, 0);
    if !steps.is_empty() {
        let root = tree.node(ROOT);
        tree.publish(ROOT, &root, &tree.new_block(&mut room, &root, steps), false);
    }
    tree
}

/// Tries to give the root one more child, whose prior is its step's number.
fn widen(tree: &Tree, step: u16) -> bool {
    let (mut room, root) = (Room::default(), tree.node(ROOT));
    assert!(tree.provide(&mut room, root.children().len() + 1));
    let block = tree.new_block(&mut room, &root, &[Step(step)]);
    if tree.layout.priors {
        tree.set(Column::Prior, block.end - 1, step.into());
    }
    tree.publish(ROOT, &root, &block, false)
}

fn steps(tree: &Tree) -> Vec<u16> {
    tree.node(ROOT).children().map(|child| tree.node(child).step().0).collect()
}

#[test]
fn of_two_expansions_each_is_published_whole_or_not_at_all() {
    fn expand(tree: &Tree, step: u16) -> bool {
        let is_published = widen(tree, step);
        for child in tree.node(ROOT).children() {
            let step = tree.node(child).step().0;
            assert!(step != 0 && tree.get(Column::Prior, child) == f32::from(step));
        }
        is_published
    }
    race(
        || tree(Layout { priors: true, ..Layout::default() }, &[]),
        |tree| expand(tree, 1),
        |tree| expand(tree, 2),
        |tree, one, other| {
            let found = steps(tree);
            assert!(one || other);
            assert_eq!((found.contains(&1), found.contains(&2)), (one, other));
        },
    );
}

#[test]
fn no_visit_or_reward_is_lost() {
    race(
        || tree(Layout::default(), &[]),
        |tree| tree.record(ROOT, 1, 2),
        |tree| tree.record(ROOT, 5, 7),
        |tree, (), ()| assert_eq!((tree.node(ROOT).visits, tree.node(ROOT).reward), (6, 9)),
    );
}

#[test]
fn an_average_stays_between_its_results() {
    race(
        || tree(Layout { estimates: Some(0.0), ..Layout::default() }, &[]),
        |it| it.record_estimate(ROOT, 1, 0.5, 0.5),
        |it| it.record_estimate(ROOT, 1, 1.0, 1.0),
        |tree, (), ()| {
            assert_eq!(tree.node(ROOT).visits, 2);
            assert!((0.5..=1.0).contains(&tree.average(ROOT).unwrap()));
        },
    );
}

/// Proves the root's first child won, and then the root.
fn prove_win(tree: &Tree) {
    tree.prove(tree.node(ROOT).children().start, Some(Proof::Win));
    let root = tree.node(ROOT);
    if let Some(proof) = tree.proof_from_children(&root) {
        tree.prove_by_children(ROOT, &root, proof);
    }
}

fn has_its_witness(tree: &Tree) {
    let root = tree.node(ROOT);
    assert!(root.proof().is_none() || root.proof() == tree.proof_from_children(&root));
}

#[test]
fn a_node_that_is_proven_while_it_widens_has_the_child_that_proves_it() {
    race(
        || tree(Layout::default(), &[Step(1)]),
        prove_win,
        |tree| widen(tree, 2),
        |tree, (), _| has_its_witness(tree),
    );
}

#[test]
fn pruning_never_moves_a_proof_to_another_step() {
    race(
        || tree(Layout::default(), &[Step(1), Step(2)]),
        |tree| tree.child(ROOT, Step(1)).map(|child| tree.prove(child, Some(Proof::Loss))),
        |tree| tree.keep_children(&mut Room::default(), ROOT, &[Step(2)]),
        |tree, _, ()| {
            assert_eq!(steps(tree), [2]);
            assert_eq!(tree.proof_from_children(&tree.node(ROOT)), None);
        },
    );
}

#[test]
fn a_copy_of_a_node_has_no_virtual_loss() {
    race(
        || tree(Layout { ucb: true, ..Layout::default() }, &[Step(1)]),
        |tree| tree.add_virtual_loss(1, 1.0),
        |tree| widen(tree, 2),
        |tree, (), _| assert!(tree.node(ROOT).children().all(|child| tree.is_untried(child))),
    );
}

#[test]
fn one_thread_analyses_a_node_and_its_children_stay() {
    race(
        || tree(Layout::default(), &[]),
        |tree| tree.claim_analysis(ROOT),
        |tree| (widen(tree, 1), tree.claim_analysis(ROOT)),
        |tree, one, (is_published, other)| {
            assert!(one != other && is_published && steps(tree) == [1])
        },
    );
}

#[test]
fn logits_are_seen_whole_or_not_at_all() {
    fn store(tree: &Tree, logit: f32) {
        tree.store_logits(&mut Room::default(), ROOT, [logit; 2].into_iter());
        let seen = tree.logits(ROOT).unwrap().iter();
        let seen: Vec<u32> =
            seen.map(|bits| bits.load(std::sync::atomic::Ordering::Relaxed)).collect();
        assert!(seen.len() == 2 && seen[0] == seen[1] && seen[0] != 0);
    }
    race(
        || tree(Layout { logits: true, ..Layout::default() }, &[]),
        |tree| store(tree, 1.0),
        |tree| store(tree, 2.0),
        |tree, (), ()| assert!(tree.logits(ROOT).is_some()),
    );
}

#[test]
fn a_torn_entry_of_the_table_gives_no_position_the_score_of_another() {
    fn store_and_probe(table: &Table, own: u16) {
        let slot = |number: u16| table.slot(Key::stable(&number), Key(0));
        let (score, best) = (own.into(), Step(own));
        table.store(slot(own), Entry { score, depth: 3, bound: Bound::Exact, best });
        for number in [1, 2] {
            if let Some((entry, true)) = table.probe(slot(number)) {
                assert_eq!((entry.score, entry.best), (number.into(), Step(number)));
            }
        }
    }
    race(
        || Table::new(1).unwrap(),
        |table| store_and_probe(table, 1),
        |table| store_and_probe(table, 2),
        |_, (), ()| {},
    );
}
