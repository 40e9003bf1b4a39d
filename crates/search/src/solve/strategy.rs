//! Writing the strategies that prove a value, in the form that [`torneio_rules::proof`] checks.

use std::io::{self, BufWriter, Write};

use torneio_rules::{Game, Key, Move, Seat, moves};

use super::coordinator::{Coordinator, UNLIMITED};
use super::numbering::{Numbering, Space};
use super::question::movers_need;
use super::{Candidate, Rule, Theory, Verdict};

/// What a top tree names in place of a rule, at a leaf that the solver has searched.
const SEARCH: Rule = "search";

/// A top tree keeps the positions that took at least the whole solve's work, halved so many times.
const TOP_HALVINGS: u32 = 8;
/// However small the solve, a position that took under 64 nodes is a leaf.
const LEAST_TOP_WORK: u32 = 7;

/// How much of a proof is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All of it.
    Whole,
    /// The positions that took much of the work. The others are leaves, with the rule `search`.
    TopTree,
}

pub(super) fn write<G: Game, T: Theory<G>>(
    coordinator: &mut Coordinator<G, T>,
    root: &G::Position,
    value: i32,
    (space, extent): (&Space, Extent),
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    // The root's own count lacks the work of earlier runs, so the table's largest stands for it.
    let most_work =
        || coordinator.shared.table.entries().map(|(_, slot)| slot.read().1.work()).max();
    let least_work = match extent {
        Extent::Whole => 0,
        Extent::TopTree => {
            most_work().unwrap_or(0).saturating_sub(TOP_HALVINGS).max(LEAST_TOP_WORK)
        }
    };
    for (seat, need) in [(Seat::First, value), (Seat::Second, -value)] {
        if need > -coordinator.game.stakes().most() {
            writeln!(out, "claim {seat} {need}")?;
            Writer {
                coordinator,
                out: &mut out,
                seat,
                need,
                least_work,
                numbers: Numbering::new(space),
            }
            .prove(root, None)?;
            writeln!(out, "end")?;
        }
    }
    out.flush()
}

/// Writes how `seat` gets `need`. It follows real positions, never symmetric stand-ins, so that
/// the checker need know no symmetry.
struct Writer<'a, 'b, G: Game, T, W> {
    coordinator: &'a mut Coordinator<'b, G, T>,
    out: &'a mut W,
    seat: Seat,
    need: i32,
    /// Below the root, a position that took less [work](super::entry::Entry::work) is a leaf.
    least_work: u32,
    numbers: Numbering<'a>,
}

/// An opponent's move, and the rule that says that it need not be answered, if there is one.
type Reply = (Move, Option<Rule>);

impl<G: Game, T: Theory<G>, W: Write> Writer<'_, '_, G, T, W> {
    fn prove(&mut self, position: &G::Position, pruned_by: Option<Rule>) -> io::Result<()> {
        let game = self.coordinator.game;
        if game.outcome(position).is_some() {
            return Ok(());
        }
        let key: Key =
            game.key(position).with(game.history_key(position, &self.coordinator.history));
        if let Some(number) = self.numbers.get(key)? {
            return writeln!(self.out, "={number}");
        }
        let candidates = match pruned_by.map_or_else(|| self.consult(position), Err) {
            Ok(candidates) => candidates,
            Err(rule) => return writeln!(self.out, "!{rule}"),
        };
        if self.least_work > 0
            && !self.numbers.is_empty()
            && self.coordinator.look_up(position, self.seat, self.need).1 < self.least_work
        {
            return writeln!(self.out, "!{SEARCH}");
        }
        self.numbers.add(key)?;
        let notation = |played| {
            let mut text = String::new();
            game.write_move(position, played, &mut text);
            text
        };
        let mut next = Vec::new();
        if game.mover(position) == self.seat {
            let found = self.coordinator.good_move(position, self.need, UNLIMITED);
            let found =
                found.filter(|_| !self.coordinator.stopped()).ok_or_else(|| self.failure())?;
            writeln!(self.out, "{}", notation(found))?;
            next.push((found, None));
        } else {
            writeln!(self.out, "*")?;
            self.list_replies(position, Move::default(), Ok(candidates), &mut next);
            next.sort_by_cached_key(|reply| notation(reply.0));
        }
        next.into_iter().try_for_each(|(played, pruned_by)| {
            let next = moves::after(game, position, played, &mut self.coordinator.history);
            self.prove(&next, pruned_by)
        })
    }

    fn failure(&self) -> io::Error {
        match self.coordinator.stopped() {
            true => io::ErrorKind::Interrupted.into(),
            false => io::Error::other("the position does not have the value to be proved"),
        }
    }

    /// The rule by which the claimant succeeds here, or else the steps that the theory would try.
    fn consult(&mut self, position: &G::Position) -> Result<Vec<Candidate>, Rule> {
        let (game, mut candidates) = (self.coordinator.game, Vec::new());
        let need = movers_need(game, position, self.seat, self.need);
        let ruling = match self.coordinator.judge(position, need) {
            Verdict::Decided(ruling) => Some(ruling),
            Verdict::Open(_) => {
                self.coordinator.theory().candidates(game, position, need, &mut candidates)
            }
        };
        match ruling {
            Some(ruling) if ruling.reached == (game.mover(position) == self.seat) => {
                Err(ruling.rule)
            }
            // The claim is false. Following every step leads to a position that shows it.
            Some(_) => {
                candidates.clear();
                game.steps(position, |step| candidates.push(Candidate { step, priority: 0 }));
                Ok(candidates)
            }
            None => Ok(candidates),
        }
    }

    /// Lists the whole moves that go on from `begun`, which has led to `position`.
    fn list_replies(
        &mut self,
        position: &G::Position,
        begun: Move,
        advice: Result<Vec<Candidate>, Rule>,
        replies: &mut Vec<Reply>,
    ) {
        let game = self.coordinator.game;
        game.steps(position, |step| {
            let pruned_by = match &advice {
                Ok(candidates) => candidates.iter().all(|c| c.step != step).then_some(T::PRUNING),
                Err(rule) => Some(*rule),
            };
            let next = self.coordinator.after(position, step);
            if game.mid_move(&next) {
                let advice = pruned_by.map_or_else(|| self.consult(&next), Err);
                self.list_replies(&next, begun.then(step), advice, replies);
            } else {
                replies.push((begun.then(step), pruned_by));
            }
        });
    }
}
