//! The options of the three agents.

use std::time::Duration;

use torneio_rules::spec::{OptionValue, Options, Spec};
use torneio_rules::{InputError, excerpt};
use torneio_search::{Clock, Ruleset};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Protocol {
    Ugi,
    Gtp,
    Uci,
}

impl Protocol {
    /// The game that the protocol was made for, unless it serves any.
    fn only_game(self) -> Option<&'static str> {
        match self {
            Protocol::Ugi => None,
            Protocol::Gtp => Some("hex"),
            Protocol::Uci => Some("ouri"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Budget {
    pub time: Option<Duration>,
    pub clock: Option<Clock>,
    pub depth: Option<u32>,
    /// Nodes or playouts.
    pub nodes: Option<u64>,
}

/// What a process keeps for life. Agents that agree on it can use each other's processes.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Launch {
    pub protocol: Protocol,
    /// The program, then its arguments.
    pub words: Vec<String>,
    /// `NAME=VALUE`, or in GTP whole commands.
    pub options: Vec<String>,
    /// In GTP a budget is a setting, which no command takes back.
    budget: Option<Budget>,
}

pub(super) struct Settings {
    pub launch: Launch,
    /// As the user wrote it.
    pub command: String,
    pub game: Spec,
    /// The text of the game's usual start.
    pub start: String,
    pub budget: Budget,
    /// The engine says `swap-pieces` for an exchange of sides.
    pub mohex_swap: bool,
    pub startup: Duration,
    pub timeout: Duration,
    pub instances: Option<u32>,
}

/// No `timeout` is longer, so an engine that is given this time has no limit of its own.
pub(super) const LONGEST_TIME: Duration = Duration::from_secs(7 * 24 * 3600);

const TIMES: std::ops::RangeInclusive<Duration> = Duration::from_millis(1)..=LONGEST_TIME;

impl Settings {
    pub fn read(
        protocol: Protocol,
        options: &mut Options,
        rules: &Ruleset,
    ) -> Result<Settings, InputError> {
        let refuse = |cause: &str| Err(InputError::new(cause));
        let Some(game) = rules.spec().cloned() else { return refuse("the game has no spec") };
        if let Some(only) = protocol.only_game().filter(|&only| only != game.name()) {
            return refuse(&format!("it plays only {only}; `ugi` plays every game"));
        }
        let budget = Budget::read(protocol, options)?;
        let minute = Duration::from_secs(60);
        let timeout = options.number("timeout", minute, TIMES, "A later reply loses on time")?;
        if budget.time.is_some_and(|time| time >= timeout) {
            return refuse(&format!("`time` must be less than `timeout`, {}", timeout.text()));
        }
        let startup = options.number("startup", minute, TIMES, "The time to get ready in")?;
        let instances =
            options.optional_number("instances", None, 1..=1024, "The most copies at once")?;
        let swaps = [("standard", false), ("mohex", true)];
        let mohex_swap = protocol == Protocol::Gtp
            && options.choice("swap", &swaps, "With mohex, `swap-pieces` exchanges sides")?;
        let engine_options = engine_options(protocol, options)?;
        let help = "The command line, which comes last and is run without a shell";
        let Some(command) = options.optional::<String>("cmd", help)? else {
            return refuse("it needs `cmd=PROGRAM ARGUMENTS…`, as its last option");
        };
        let Some(words) = shlex::split(&command).filter(|words| !words.is_empty()) else {
            return refuse("`cmd` has an open quote, a last backslash, or no program");
        };
        let lasting = (protocol == Protocol::Gtp).then_some(budget);
        Ok(Settings {
            launch: Launch { protocol, words, options: engine_options, budget: lasting },
            start: rules.start().position_text(),
            command,
            game,
            budget,
            mohex_swap,
            startup,
            timeout,
            instances,
        })
    }
}

impl Budget {
    /// The time for the next move, for an engine that cannot be left to divide `clock` itself.
    pub fn time_for_move(self, clock: Option<Clock>) -> Option<Duration> {
        self.time.into_iter().chain(clock.map(Clock::allowance)).min()
    }

    /// Declares only the budgets that the protocol can pass on.
    fn read(protocol: Protocol, options: &mut Options) -> Result<Budget, InputError> {
        let mut budget = Budget {
            time: options.optional_number("time", None, TIMES, "Budget: time for a move")?,
            clock: options.optional("clock", "Budget: time for a game, and an increment")?,
            ..Budget::default()
        };
        if protocol != Protocol::Gtp {
            budget.depth = options.optional_number("depth", None, 1..=1000, "Budget: depth")?;
        }
        let counts: &[_] = match protocol {
            Protocol::Ugi => &[("nodes", "Budget: nodes"), ("playouts", "Budget: sent as nodes")],
            Protocol::Gtp => &[("playouts", "Budget: MoHex's simulations")],
            Protocol::Uci => &[],
        };
        for (name, help) in counts {
            let count = options.optional_number(name, None, 1..=1_000_000_000_000, help)?;
            if count.and(budget.nodes).is_some() {
                return Err(InputError::new("give `nodes` or `playouts`, not both"));
            }
            budget.nodes = budget.nodes.or(count);
        }
        Ok(budget)
    }
}

/// They share one value, because a spec's keys are fixed and lose their case.
fn engine_options(protocol: Protocol, options: &mut Options) -> Result<Vec<String>, InputError> {
    let help = match protocol {
        Protocol::Gtp => "Commands to send before each game, as COMMAND;COMMAND",
        _ => "The engine's own options, as NAME=VALUE;NAME=VALUE",
    };
    let text = options.optional::<String>("options", help)?.unwrap_or_default();
    let items = text.split(';').map(str::trim).filter(|item| !item.is_empty());
    let check = |item: &str| match protocol == Protocol::Gtp || item.contains('=') {
        true => Ok(item.to_owned()),
        false => {
            Err(InputError::new(format!("`{}` in `options` is not NAME=VALUE", excerpt(item))))
        }
    };
    items.map(check).collect()
}
