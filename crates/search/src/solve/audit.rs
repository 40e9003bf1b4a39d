//! Testing a theory against exhaustive search.

use std::collections::{BTreeMap, HashMap};

use torneio_rules::{Game, History, Key, Seat, Step};

use super::{Rule, Ruling, Settings, Theory, Verdict};

/// What an [`audit`] covered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// The distinct unfinished positions that were checked.
    pub positions: u64,
    /// How often each rule was used. A test should require its rules to appear here.
    pub rules: BTreeMap<Rule, u64>,
    /// The positions that shared a key with a different one.
    pub shared_keys: u64,
    /// The positions that were replaced by simpler ones.
    pub simplified: u64,
}

/// Solves each of `roots` by plain minimax with no cut-offs, and checks all that `theory` says
/// of every position below them: its rulings, its candidates and its keys. Roots have no history.
///
/// # Panics
/// When the theory says something false. The message gives the rule and the position.
pub fn audit<G: Game, T: Theory<G>>(
    game: &G,
    mut theory: T,
    roots: impl IntoIterator<Item = G::Position>,
) -> Audit {
    const REMEMBERED: usize = 4_000_000;
    theory.prepare(game, &Settings::with_memory(16 << 20)).expect("the theory can be prepared");
    let (values, by_theory_key, history, audit) = Default::default();
    let mut auditor = Auditor { game, theory, values, by_theory_key, history, audit };
    for root in roots.into_iter().filter(|root| game.outcome(root).is_none()) {
        if auditor.values.len() > REMEMBERED {
            auditor.values.clear();
            auditor.by_theory_key.clear();
        }
        auditor.value(&root);
    }
    auditor.audit
}

struct Auditor<'a, G: Game, T> {
    game: &'a G,
    theory: T,
    values: HashMap<Key, i32>,
    by_theory_key: HashMap<Key, i32>,
    history: History,
    audit: Audit,
}

impl<G: Game, T: Theory<G>> Auditor<'_, G, T> {
    /// The value of an unfinished position for its mover.
    fn value(&mut self, position: &G::Position) -> i32 {
        let (game, mover) = (self.game, self.game.mover(position));
        let past = game.history_key(position, &self.history);
        let key = game.key(position).with(past);
        if let Some(&value) = self.values.get(&key) {
            return value;
        }
        let mut steps = Vec::new();
        game.steps(position, |step| {
            let mut next = *position;
            game.play(&mut next, step, &mut self.history);
            steps.push((step, self.value_for(&next, mover)));
        });
        let value = steps.iter().map(|step| step.1).max().expect("an unfinished game has a step");
        self.values.insert(key, value);
        self.audit.positions += 1;
        self.check_key(position, past, value);
        self.check_simplified(position, value);
        let (most, stride) = (game.stakes().most(), game.stakes().stride());
        // The questions nearest the value are the ones that a rule can get wrong.
        for need in [value, value + stride].into_iter().filter(|&n| -most < n && n <= most) {
            self.check_question(position, need, value >= need, &steps);
        }
        value
    }

    fn value_for(&mut self, position: &G::Position, seat: Seat) -> i32 {
        match self.game.outcome(position) {
            Some(outcome) => self.game.stakes().value(outcome, self.game.score(position), seat),
            None if self.game.mover(position) == seat => self.value(position),
            None => -self.value(position),
        }
    }

    fn check_simplified(&mut self, position: &G::Position, value: i32) {
        let (mut simple, mover) = (*position, self.game.mover(position));
        self.theory.simplify(self.game, &mut simple);
        if simple != *position {
            let found = (self.game.mover(&simple), self.value_for(&simple, mover));
            assert_eq!(found, (mover, value), "wrongly simplified: {}", self.place(position));
            self.audit.simplified += 1;
        }
    }

    fn check_key(&mut self, position: &G::Position, past: Key, value: i32) {
        let unbanked = value - self.theory.banked(self.game, position);
        let key = self.theory.key(self.game, position).with(past);
        if let Some(other) = self.by_theory_key.insert(key, unbanked) {
            assert_eq!(other, unbanked, "a key has two values: {}", self.place(position));
            self.audit.shared_keys += 1;
        }
    }

    fn check_question(&mut self, at: &G::Position, need: i32, truth: bool, steps: &[(Step, i32)]) {
        let verdict = self.theory.judge_after(self.game, at, &self.history, need);
        if let Verdict::Decided(ruling) = verdict {
            return self.check_ruling(at, ruling, truth);
        }
        let mut candidates = Vec::new();
        let ruling = self.theory.candidates(self.game, at, need, &mut candidates);
        let mut reached = false;
        for candidate in &candidates {
            let found = steps.iter().find(|step| step.0 == candidate.step);
            reached |=
                found.unwrap_or_else(|| panic!("illegal step: {}", self.place(at))).1 >= need;
        }
        match ruling {
            Some(ruling) => self.check_ruling(at, ruling, truth),
            None if candidates.len() == steps.len() && reached == truth => {}
            None => self.check_ruling(at, Ruling { reached, rule: T::PRUNING }, truth),
        }
    }

    fn check_ruling(&mut self, position: &G::Position, ruling: Ruling, truth: bool) {
        assert_eq!(ruling.reached, truth, "`{}` is wrong: {}", ruling.rule, self.place(position));
        *self.audit.rules.entry(ruling.rule).or_default() += 1;
    }

    fn place(&self, position: &G::Position) -> String {
        format!("{} ({position:?})", self.game.write_position(position))
    }
}
