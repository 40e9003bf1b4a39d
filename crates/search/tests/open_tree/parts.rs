//! Root policies, backups and selection rules that replace the usual ones.

use torneio_search::Registry;
use torneio_search::mcts::{Backup, Child, Parent, Parts, RootPolicy, highest};

use crate::support::Setting;
use crate::{ARBITRARY, GAMES, decide, with};

/// Visits every step equally often, and plays the last.
#[derive(Clone)]
struct Even;

impl RootPolicy for Even {
    fn select(&mut self, _: &Parent, children: &[Child]) -> Option<usize> {
        Some(highest(children.iter().map(|child| -(child.visits as f32))))
    }

    fn choose(&self, _: &Parent, children: &[Child]) -> usize {
        highest(children.iter().map(|child| f32::from(child.step.0)))
    }
}

#[test]
fn a_programs_root_policy_spends_the_visits_and_chooses_unless_a_proof_knows_better() {
    let parts = Parts::default().with_root_policy(Even);
    for options in ["playouts=600", "playouts=600,plain=true,batch=4"] {
        let setting = Setting::new("ouri", None, "");
        let found = decide(&setting, &parts, &format!("{options},lookahead=false"));
        assert_eq!(setting.state.notation(found.best), "F");
        assert!(found.visits.iter().all(|visited| visited.1 == 100), "{:?}", found.visits);
    }
    let setting = Setting::new("hex:size=3,swap=none", None, "a1 b1 a3 b2");
    assert_eq!(setting.state.notation(decide(&setting, &parts, "playouts=900").best), "a2");
}

/// A node is worth its best child.
struct Maximum;

impl Backup for Maximum {
    fn value(&self, _: &Parent, children: &[Child]) -> f32 {
        children.iter().map(|child| child.mean).fold(0.0, f32::max)
    }
}

#[test]
fn a_programs_backup_of_the_maximum_is_the_built_in_minimax() {
    for game in ["dots:size=4", "ouri", "hex:size=7"] {
        let (setting, options) =
            (Setting::new(game, None, ""), "playouts=300,batch=1,solver=false");
        let own = decide(&setting, &with(ARBITRARY).with_backup(Maximum), options);
        let built_in =
            decide(&setting, &with(ARBITRARY), &format!("{options},minimax=true,minimax_weight=1"));
        assert_eq!(own.visits, built_in.visits, "{game}");
        assert!((own.value.unwrap() - built_in.value.unwrap()).abs() < 1e-5);
        assert_ne!(own.visits, decide(&setting, &with(ARBITRARY), options).visits, "{game}");
    }
}

#[test]
fn every_rule_works_without_a_network_in_every_game() {
    for setting in GAMES.map(|game| Setting::new(game, None, "")) {
        for more in [
            "select=puct,noise=0.3",
            "root=gumbel",
            "batch=8",
            "plain=true,batch=8,rave=true",
            "root=gumbel,time=1ms",
        ] {
            let budget = if more.contains("time") { "playouts=1e9" } else { "playouts=200" };
            let found = setting.decide(&format!("mcts:exact=false,{budget},{more}"), 1);
            assert!(
                setting.state.is_legal(found.best) && (more.contains("time") || found.nodes == 200),
                "{more}"
            );
        }
    }
    let game = Setting::new("hex", None, "").game;
    let refusal = Registry::standard().agent("mcts:plain=true,noise=0.2", &game).err().unwrap();
    assert!(refusal.to_string().contains("`noise` changes priors"));
}
