//! Gives an engine its budgets by whichever commands it has, and says what it cannot be given.

use std::time::Duration;

use super::commands::Commands;
use super::time_control::{Period, TimeControl};
use crate::engines::settings::{Budget, LONGEST_TIME};
use crate::engines::{Exchange, crash};
use torneio_rules::excerpt;
use torneio_rules::spec::OptionValue;
use torneio_search::{Clock, Fault, Turn};

/// MoHex searches for this long whatever its `max_time`. Interrupting it sooner is no remedy: it
/// then moves at random if its search has not begun, and nothing in its reply shows that.
const MOHEX_LEAST_SEARCH: Duration = Duration::from_secs(1);

/// The arguments that an engine's `time_left` takes after the colour.
#[derive(Clone, Copy, PartialEq)]
enum TimeLeft {
    SecondsAndStones,
    /// This is Benzene's form.
    Seconds,
}

impl TimeLeft {
    fn command(self, colour: &str, control: TimeControl, clock: Option<Clock>) -> Option<String> {
        let Period { seconds, stones } = control.left();
        Some(match self {
            TimeLeft::SecondsAndStones => format!("time_left {colour} {seconds} {stones}"),
            TimeLeft::Seconds => {
                format!("time_left {colour} {}", clock?.remaining.as_secs().max(1))
            }
        })
    }
}

/// What an engine has been told of its time in this game.
#[derive(Default)]
pub(super) struct Timekeeper {
    /// Its last `time_settings`, if it takes its time from that command.
    settings: Option<TimeControl>,
    time_left: Option<TimeLeft>,
}

impl Timekeeper {
    /// Sets the budgets for a game.
    pub fn start(commands: &mut Commands, exchange: &mut Exchange) -> Result<Timekeeper, Fault> {
        let (budget, mut keeper) = (exchange.budget, Timekeeper::default());
        if let Some(playouts) = budget.nodes {
            if !commands.knows("param_mohex") {
                return Err(crash("it has no command for `playouts`; use `options` instead"));
            }
            commands.order(exchange, &format!("param_mohex max_games {playouts}"))?;
        }
        // Under `playouts` alone, MoHex's own time limit would cut a long search short.
        let time = budget.time_for_move(budget.clock).or(budget.nodes.and(Some(LONGEST_TIME)));
        let parameters = commands.benzene_parameters();
        if let Some((parameters, time)) = parameters.zip(time) {
            commands.order(exchange, &max_time(parameters, time))?;
        }
        let Some(control) = TimeControl::new(budget.time, budget.clock) else { return Ok(keeper) };
        if parameters.is_none() && commands.knows("time_settings") {
            commands.order(exchange, &time_settings(control))?;
            keeper.settings = Some(control);
        }
        let forms: &[_] = match parameters {
            _ if !commands.knows("time_left") => &[],
            Some(_) => &[TimeLeft::Seconds],
            None => &[TimeLeft::SecondsAndStones, TimeLeft::Seconds],
        };
        for &form in forms {
            if let Some(command) = form.command("b", control, budget.clock)
                && commands.ask(exchange, &command)?.is_ok()
            {
                keeper.time_left = Some(form);
                break;
            }
        }
        // A warm-up has a budget of its own, which is not the user's concern.
        if budget == exchange.settings.budget
            && let Some(shortfall) = keeper.shortfall(commands, budget, control)
        {
            exchange.warn(format!("cannot be given {}: {shortfall}", times(budget)));
        }
        Ok(keeper)
    }

    /// Tells the engine the time for its next move.
    pub fn before_move(
        &mut self,
        commands: &mut Commands,
        exchange: &mut Exchange,
        colour: &str,
        turn: &Turn,
    ) -> Result<(), Fault> {
        let (budget, clock) = (exchange.budget, turn.clock);
        let (time, control) = (budget.time_for_move(clock), TimeControl::new(budget.time, clock));
        let Some((time, control)) = time.zip(control) else { return Ok(()) };
        let parameters = commands.benzene_parameters().filter(|_| clock.is_some());
        let mut news = Vec::from_iter(parameters.map(|parameters| max_time(parameters, time)));
        // `time_left` corrects the main time, but cannot change the overtime.
        let is_stale = |told: TimeControl| match self.time_left {
            Some(TimeLeft::SecondsAndStones) => told.overtime != control.overtime,
            _ => told != control,
        };
        if self.settings.is_some_and(is_stale) {
            self.settings = Some(control);
            news.push(time_settings(control));
        }
        news.extend(self.time_left.and_then(|form| form.command(colour, control, clock)));
        for command in news {
            if let Err(why) = commands.ask(exchange, &command)? {
                let (name, why) = (command.split(' ').next().unwrap_or_default(), excerpt(&why));
                exchange
                    .warn(format!("refused `{name}` in a game, and may misjudge its time: {why}"));
            }
        }
        Ok(())
    }

    /// Why the engine does not get just the time that was asked for, if it does not.
    fn shortfall(
        &self,
        commands: &Commands,
        budget: Budget,
        control: TimeControl,
    ) -> Option<String> {
        if let Some(parameters) = commands.benzene_parameters() {
            let is_short = budget.time_for_move(budget.clock)? < MOHEX_LEAST_SEARCH;
            return (parameters == "param_mohex" && is_short)
                .then(|| "MoHex, as it is published, searches for at least a second".to_owned());
        }
        if self.settings.is_none() && self.time_left != Some(TimeLeft::SecondsAndStones) {
            let is_plain_clock = budget.time.is_none()
                && budget.clock.is_some_and(|clock| clock.increment.is_zero());
            return match self.time_left {
                Some(_) if is_plain_clock => None,
                Some(_) => Some("it can be told only the whole seconds on its clock".to_owned()),
                None => Some(
                    "it has no command for time, so it keeps its own pace; set that in `cmd` or \
                     `options`"
                        .to_owned(),
                ),
            };
        }
        let Period { seconds, stones } = control.left();
        (stones > 1).then(|| {
            format!("GTP counts whole seconds, so it is told to make {stones} moves in {seconds}s")
        })
    }
}

fn max_time(parameters: &str, time: Duration) -> String {
    format!("{parameters} max_time {}", time.as_millis().max(1) as f64 / 1000.0)
}

fn time_settings(TimeControl { main_seconds, overtime }: TimeControl) -> String {
    format!("time_settings {main_seconds} {} {}", overtime.seconds, overtime.stones)
}

/// The options `time` and `clock`, as a spec has them.
fn times(budget: Budget) -> String {
    let time = budget.time.map(|time| format!("time={}", time.text()));
    let clock = budget.clock.map(|clock| format!("clock={}", clock.text()));
    Vec::from_iter(time.into_iter().chain(clock)).join(",")
}
