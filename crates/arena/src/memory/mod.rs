//! Whether work fits in the memory that is free. It is settled before the work begins, because a
//! failed allocation ends the process. Only the number of threads gives way: a smaller agent
//! would play other games.

mod slurm;
mod system;

use std::fmt::Display;
use std::ops::{Add, Mul};

use indicatif::HumanBytes;
use torneio_board::wording::counted;
use torneio_rules::{InputError, excerpt};
use torneio_search::{Footprint, Growth, Loaded, Recipe, threads};

use self::system::Free;
use crate::Control;

/// What any job may need besides its main work: the bench signature, buffers, a report.
const OVERHEAD: Need = Need { used: 32 << 20, mapped: 96 << 20 };
/// The stack of a thread that does not ask for another.
pub(crate) const STACK: u64 = threads::DEFAULT_STACK as u64;
/// The address space that glibc sets aside for a thread's allocations.
const ARENA: u64 = 64 << 20;

/// An amount of memory, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Need {
    pub used: u64,
    /// Address space, which `ulimit -v` counts whether it is used or not. It includes `used`.
    pub mapped: u64,
}

impl Need {
    pub fn used(bytes: u64) -> Need {
        Need { used: bytes, mapped: bytes }
    }

    /// Files that are mapped, or room that is reserved and left untouched.
    pub fn mapped(bytes: u64) -> Need {
        Need { used: 0, mapped: bytes }
    }

    pub fn thread(stack: u64) -> Need {
        Need { used: 1 << 20, mapped: stack + ARENA }
    }

    pub fn max(self, other: Need) -> Need {
        Need { used: self.used.max(other.used), mapped: self.mapped.max(other.mapped) }
    }
}

impl From<Footprint> for Need {
    fn from(Footprint { used, mapped }: Footprint) -> Need {
        Need { used, mapped }
    }
}

impl Add for Need {
    type Output = Need;

    fn add(self, more: Need) -> Need {
        let Need { used, mapped } = self;
        Need { used: used.saturating_add(more.used), mapped: mapped.saturating_add(more.mapped) }
    }
}

impl Mul<u64> for Need {
    type Output = Need;

    fn mul(self, count: u64) -> Need {
        Need { used: self.used.saturating_mul(count), mapped: self.mapped.saturating_mul(count) }
    }
}

/// The most bytes that fit beside `others`.
pub(crate) fn left_beside(others: Need) -> u64 {
    Room::new(Free::now(), others, Need::used(1)).most
}

/// Refuses `what` if it does not fit. `advice` is empty, or a clause on how to need less.
pub(crate) fn require(what: impl Display, need: Need, advice: &str) -> Result<(), InputError> {
    Room::find(what, Need::default(), need, advice).map(drop)
}

/// Refuses an agent that cannot fit even alone, and warns of one that may not.
pub(crate) fn check_agent(agent: &Loaded<Recipe>, control: &Control) -> Result<(), InputError> {
    /// Asking the system takes longer than a search that needs no more than this.
    const SMALL: u64 = 4 << 20;
    if agent.item.threads() == 1 && agent.item.footprint(Growth::Fastest).mapped <= SMALL {
        return Ok(());
    }
    let what = format!("the agent `{}`", excerpt(&agent.spec.short));
    let threads = search_threads(agent.item.threads().into());
    let need = |growth| Need::from(agent.item.footprint(growth)) + threads;
    let advice = "give it a smaller `memory`, or fewer `threads`";
    Room::find_growing(&what, Need::default(), need, advice)?.warn_if_tight(what, control);
    Ok(())
}

/// The threads that a search starts besides its caller's.
pub(crate) fn search_threads(threads: u64) -> Need {
    Need::thread(threads::SEARCH_STACK as u64) * (threads - 1)
}

/// Fitting the ratings of so many games and agents. These figures are measured: a game takes some
/// while the fit sorts it, and the fit's matrices have a row and a column for each agent.
pub(crate) fn to_fit(games: u64, agents: usize) -> Need {
    Need { used: 60, mapped: 84 } * games + Need::used(58) * (agents as u64).pow(2)
}

/// Two agents that met: their tally, and their lines in the tables and in the output.
pub(crate) const PAIRING: Need = Need { used: 1000, mapped: 1400 };

/// The processor's cores.
pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, std::num::NonZero::get)
}

/// How many threads fit at once.
pub(crate) struct Room {
    /// Zero if the room is tight: one thread is likely to fit, but not sure to.
    most: u64,
    /// What one thread needs, what it needs with all the rest, and what is free: in memory or in
    /// address space, whichever is scarcer.
    each: u64,
    least: u64,
    free: u64,
    kind: &'static str,
}

impl Room {
    /// The room for threads that need `each`, beside `shared`. Refuses `what` unless one fits.
    pub fn find(
        what: impl Display,
        shared: Need,
        each: Need,
        advice: &str,
    ) -> Result<Room, InputError> {
        let room = Room::new(Free::now(), shared, each);
        if room.most > 0 {
            return Ok(room);
        }
        let ([least, free], kind) = ([room.least, room.free].map(HumanBytes), room.kind);
        let gap = if advice.is_empty() { "" } else { "; " };
        Err(InputError::new(format!(
            "{what} needs about {least} of {kind}, and {free} is free{gap}{advice}"
        )))
    }

    /// The room for threads whose need depends on how fast their trees grow. The work is refused only
    /// if usual growth does not fit, but threads are added only while the fastest growth does.
    pub fn find_growing(
        what: impl Display,
        shared: Need,
        each: impl Fn(Growth) -> Need,
        advice: &str,
    ) -> Result<Room, InputError> {
        Room::find(what, shared, each(Growth::Usual), advice)?;
        Ok(Room::new(Free::now(), shared, each(Growth::Fastest)))
    }

    fn new(free: Free, shared: Need, each: Need) -> Room {
        let shared = shared + OVERHEAD;
        let room = |free: Option<u64>, shared: u64, each: u64, kind| {
            let (free, least) = (free.unwrap_or(u64::MAX), shared.saturating_add(each));
            let most = free.checked_sub(shared).map_or(0, |left| left / each.max(1));
            Room { most, each, least, free, kind }
        };
        let memory = room(free.memory, shared.used, each.used, "memory");
        let space = room(free.space, shared.mapped, each.mapped, "memory under the `ulimit`");
        if space.most < memory.most { space } else { memory }
    }

    /// How many are sure to fit.
    pub fn most(&self) -> u64 {
        self.most
    }

    /// `wanted`, or with a warning as many as fit. `unit` is what each thread is to the user.
    pub fn limit(&self, wanted: usize, unit: &str, control: &Control) -> usize {
        let (most, wanted) = (self.most.max(1), wanted.max(1));
        self.warn_if_tight(format_args!("even one {unit}"), control);
        if wanted as u64 <= most {
            return wanted;
        }
        let ([each, free], kind) = ([self.each, self.free].map(HumanBytes), self.kind);
        control.warn([format!(
            "running {} at once, not {wanted}: each may need {each} of {kind}, and {free} is free",
            counted(most, unit)
        )]);
        most as usize
    }

    fn warn_if_tight(&self, what: impl Display, control: &Control) {
        let ([least, free], kind) = ([self.least, self.free].map(HumanBytes), self.kind);
        control.warn((self.most == 0).then(|| {
            format!(
                "{what} could run out of {kind}: at worst it needs {least}, and {free} is free; \
                 the option `memory` sets a lower limit"
            )
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scarcer_of_memory_and_address_space_decides() {
        const GIB: u64 = 1 << 30;
        let most = |memory, space| {
            let each = Need::used(GIB) + Need::mapped(GIB);
            Room::new(Free { memory, space }, Need::used(GIB / 2), each).most
        };
        assert_eq!(most(Some(4 * GIB), None), 3);
        assert_eq!(most(Some(4 * GIB), Some(5 * GIB)), 2);
        assert_eq!(most(Some(GIB), Some(50 * GIB)), 0);
        assert_eq!(most(Some(0), None), 0);
        assert!(most(None, None) > 1024);
    }
}
