//! Agents that play from the tables, in real games with real history.

use torneio_rules::{Dice, Game, Seat, State};
use torneio_search::games::ouri::tables::Endgames;
use torneio_search::{Agent, Random, Registry, Turn};

use crate::support::{Setting, after, audit_scale};
use crate::{GAMES, leading_by, random_houses};

/// Searches too shallow to find anything by themselves.
const AGENTS: [&str; 2] = ["alphabeta:depth=1,memory=1kB", "mcts:playouts=1"];

struct Trial {
    agent: Box<dyn Agent>,
    seat: Seat,
    /// The sign of the outcome that was promised.
    promised: i32,
    dice: Dice,
}

impl Trial {
    /// Tries every reply of the opponent while the budget lasts, and then a random one.
    fn holds(&mut self, state: &dyn State, budget: &mut u32) -> bool {
        *budget = budget.saturating_sub(1);
        let moves = match state.to_move() {
            None => return state.outcome().unwrap().sign(self.seat) >= self.promised,
            Some(seat) if seat == self.seat => {
                vec![self.agent.choose(state, Turn::new(&mut Random::seeded(0))).best]
            }
            Some(_) if *budget == 0 => vec![state.random_move(&mut self.dice)],
            Some(_) => state.legal_moves(),
        };
        moves.into_iter().all(|played| self.holds(&*after(state, played), budget))
    }
}

fn agent(spec: &str, setting: &Setting) -> Box<dyn Agent> {
    Registry::standard().agent(spec, &setting.game).unwrap().item.make()
}

#[test]
fn an_agent_collects_the_floor_against_any_replies() {
    let mut dice = Dice::new(2);
    for (game, spec) in GAMES {
        let tables = Endgames::in_memory(game, 8);
        for round in 0..100 * audit_scale() as usize {
            // The stores are such that the floor only just draws, or only just wins.
            let houses = random_houses(2 + dice.below(7), &mut dice);
            let floor = tables.value(houses).unwrap().floor;
            let position = leading_by(game, houses, dice.below(2) as i32 - floor, &mut dice);
            let setting = Setting::new(spec, Some(&game.write_position(&position)), "");
            let Some(seat) = setting.state.to_move() else { continue };
            let lead = position.store(seat) as i32 - position.store(seat.other()) as i32;
            let (agent, promised) = (agent(AGENTS[round % 2], &setting), (lead + floor).signum());
            let mut trial = Trial { agent, seat, promised, dice: Dice::new(dice.word()) };
            for mut budget in [500, 0, 0] {
                assert!(trial.holds(&*setting.state, &mut budget), "{spec} {position:?}");
            }
        }
    }
}

#[test]
fn what_is_called_proven_after_random_moves_is_collected() {
    let mut dice = Dice::new(3);
    for (game, spec) in GAMES {
        let mut proofs = 0;
        for _ in 0..400 * audit_scale() {
            let houses = random_houses(3 + dice.below(4), &mut dice);
            let position = leading_by(game, houses, dice.below(5) as i32 - 2, &mut dice);
            let mut setting = Setting::new(spec, Some(&game.write_position(&position)), "");
            for _ in 0..dice.below(40) {
                if setting.state.outcome().is_none() {
                    setting.state.play(setting.state.random_move(&mut dice));
                }
            }
            let Some(seat) = setting.state.to_move() else { continue };
            let decision = setting.decide(AGENTS[0], 0);
            let Some(proven) = decision.proven.filter(|_| decision.nodes == 0) else { continue };
            let (agent, promised) = (agent(AGENTS[0], &setting), proven.sign(seat));
            let mut trial = Trial { agent, seat, promised, dice: Dice::new(dice.word()) };
            assert!(trial.holds(&*setting.state, &mut 500), "{spec} {position:?}");
            proofs += 1;
        }
        assert!(proofs > 10, "{spec}: {proofs}");
    }
}

#[test]
fn the_switch_turns_the_tables_off() {
    let setting = Setting::new("ouri", Some("1-0-0-1-1-0-0-1-0-2-0-0-24-18-S"), "");
    for (agent, searches) in [
        ("alphabeta:depth=2", false),
        ("alphabeta:depth=2,endgames=false", true),
        ("alphabeta:depth=2,seeds=5", true),
        ("mcts:playouts=9,plain=true", true),
        ("mcts:playouts=9,plain=true,endgames=true", false),
        ("uct:playouts=9", true),
    ] {
        assert_eq!(setting.decide(agent, 0).nodes > 0, searches, "{agent}");
    }
}
