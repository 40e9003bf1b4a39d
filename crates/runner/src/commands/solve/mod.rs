//! `torneio solve`.

mod work;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};

use self::work::Work;
use super::Context;
use super::position::PositionArgs;
use crate::board::Position;
use crate::board::drawing;
use crate::board::games::ouri::as_ouri;
use crate::board::solution::{Answer, Medium};
use crate::console::interrupt::{self, OutOfTime};
use crate::console::output;
use crate::files::{Kind, Target};
use crate::memory::{self, Need, Room};
use crate::rules::InputError;
use crate::rules::spec::{Bytes, OptionValue, Spec};
use crate::search::Registry;
use crate::search::solve::{Method, Scope, Settings};
use crate::solving::{Checkpoints, Summary, Watch};

const DEFAULT_MEMORY: u64 = 1 << 30;
/// The default does not shrink below this.
const LEAST_MEMORY: u64 = 16 << 20;
const SOLVER_STACK: u64 = 64 << 20;

const EXAMPLES: &str = "\
Examples:
  torneio solve dots:size=2x2
  torneio solve hex:size=4 --all --svg hex4.svg
  torneio solve pawns:size=3x6 --plain --proof pawns.proof
  torneio solve amazons:size=5 --memory 4GiB --time 8h --checkpoint amazons5";

/// Prove who wins a position, and with which moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Solve every legal move, and mark each on the board
    #[arg(long)]
    all: bool,
    /// Stop after this long, such as `90s` or `8h`, with what is proved [default: no limit]
    #[arg(long, value_name = "T", value_parser = read::<Duration>)]
    time: Option<Duration>,
    /// The memory for the table, the caches and a proof [default: 1GiB, or what is free if that is less]
    #[arg(long, value_name = "SIZE", value_parser = read_memory)]
    memory: Option<Bytes>,
    /// The threads that search together
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The search [default: the best for the game]
    #[arg(long, ignore_case = true)]
    method: Option<MethodName>,
    /// Use nothing but the rules: no theory of the game, and no symmetry
    #[arg(long)]
    plain: bool,
    /// Use the Ouri tables that `table build` put in this folder [default: small ones in memory]
    #[arg(long, value_name = "DIR", conflicts_with = "plain")]
    tables: Option<PathBuf>,
    /// Draw the map of the moves in this file; implies --all
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Save the table in this folder now and then, and go on from what is there
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,
    /// Write the strategy that proves the value, for `torneio check`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MethodName {
    /// Depth-first proof-number search
    Dfpn,
    /// Alpha-beta to the end of the game
    Alphabeta,
}

fn read<T: OptionValue>(text: &str) -> Result<T, String> {
    T::parse(text).ok_or_else(|| format!("it must be {}", T::FORM))
}

/// `--memory 512` surely does not mean bytes, and a solve in so few would never end.
fn read_memory(text: &str) -> Result<Bytes, String> {
    match text.trim().parse::<f64>() {
        Ok(bare) if bare < 1e6 => Err("it needs a unit, as in 512MB or 2GiB".to_owned()),
        _ => read(text),
    }
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let root = self.position.load(&context.registry)?;
        let mut work = self.work()?;
        if self.tables.is_some() {
            as_ouri(&*root.state).map_err(|error| error.at("--tables"))?;
        }
        let twin = without_swap(&root, work.scope, &context.registry)?;
        let folder = self.checkpoint.as_ref().map(|path| Checkpoints::claim(path, self.plain));
        let folder = folder.transpose()?;
        let [proof, svg] = self.targets(context, folder.as_ref())?;
        work.settings.proof_folder = proof.as_ref().and_then(|it| it.path.parent()).map(Into::into);
        let table_of = |position: &Position, is_twin| {
            folder.as_ref().map(|folder| folder.table(&position.game.spec.short, is_twin))
        };
        let twin = twin.map(|twin| (table_of(&twin, true), twin));
        // A bad second table is refused now, before the first is solved and written over.
        if let Some((Some(table), twin)) = &twin
            && table.exists()
        {
            work.solver(twin, Some(table))?;
        }

        let mut summary = work.solve(&root, table_of(&root, false).as_ref(), proof.as_ref())?;
        if let Some((table, twin)) = &twin {
            summary.without_swap = Some(if work.watch.is_over() {
                Answer::new(&twin.game.spec.full, &*twin.state, work.scope, None)
            } else {
                let second = work.solve(twin, table.as_ref(), None)?;
                summary.nodes += second.nodes;
                summary.seconds += second.seconds;
                summary.collision_chance += second.collision_chance;
                second.answer
            });
        }
        if let Some(target) = &svg {
            let maps = summary.maps(Medium::Paper);
            let written = target.write(|out| out.write_all(drawing::svg(&maps).as_bytes()));
            summary.svg = work.record(target, written);
        }
        self.conclude(context, summary, work)
    }

    /// The bytes for the table, and the threads that fit beside it.
    fn size(&self) -> Result<(u64, usize), InputError> {
        // One thread waits for the search, and another may save the checkpoint. The last thread to
        // start does without an arena if there is no room.
        let further = u64::from(self.checkpoint.is_some());
        let watchers = Need::mapped(memory::STACK) + Need::thread(memory::STACK) * further;
        let each = Need::thread(SOLVER_STACK);
        let bytes = self.memory.map_or_else(
            || (memory::left_beside(watchers + each) / 10 * 9).clamp(LEAST_MEMORY, DEFAULT_MEMORY),
            |bytes| bytes.0,
        );
        let room =
            Room::find("the solver", watchers + Need::used(bytes), each, "give less --memory")?;
        if self.memory.is_none() && bytes < DEFAULT_MEMORY {
            output::warn([format!("memory is short, so the table has {} MiB", bytes >> 20)]);
        }
        Ok((bytes, room.limit(self.threads.into(), "thread")))
    }

    fn work(&self) -> Result<Work, InputError> {
        let (bytes, threads) = self.size()?;
        let mut settings = Settings::with_memory(bytes);
        (settings.plain, settings.threads) = (self.plain, threads);
        settings.tables.clone_from(&self.tables);
        settings.method = self.method.map(|name| match name {
            MethodName::Dfpn => Method::ProofNumber,
            MethodName::Alphabeta => Method::AlphaBeta,
        });
        let scope = if self.all || self.svg.is_some() { Scope::AllMoves } else { Scope::Best };
        Ok(Work { settings, scope, watch: Watch::new(self.time), failures: Vec::new() })
    }

    /// The files for the proof and the map.
    fn targets(
        &self,
        context: &Context,
        folder: Option<&Checkpoints>,
    ) -> Result<[Option<Target>; 2], InputError> {
        let guard = context.guard(self.position.inputs());
        let [proof, svg] = [(&self.proof, Kind::Proof), (&self.svg, Kind::Picture)]
            .map(|(path, kind)| path.as_deref().map(|path| guard.target(path, kind)));
        let targets = [proof.transpose()?, svg.transpose()?];
        let refuse = |target: &Target, cause| Err(InputError::new(cause).at(target.name.display()));
        let is_taken = |target: &&Target| folder.is_some_and(|folder| folder.owns(&target.path));
        match (&targets, targets.iter().flatten().find(is_taken)) {
            (_, Some(target)) => refuse(target, "the checkpoint needs that name"),
            ([Some(proof), Some(svg)], _) if proof.path == svg.path => {
                refuse(svg, "--proof and --svg need different files")
            }
            _ => Ok(targets),
        }
    }

    /// Prints the summary, and chooses the exit status.
    fn conclude(&self, context: &Context, mut summary: Summary, mut work: Work) -> Result<()> {
        let lacks_proof = self.proof.is_some() && summary.proof.is_none();
        let is_solved = summary.answer.is_complete()
            && summary.without_swap.as_ref().is_none_or(Answer::is_complete);
        if (!is_solved || lacks_proof) && work.watch.is_over() {
            summary.stopped = Some(if interrupt::check().is_ok() { "time" } else { "interrupt" });
        } else if !is_solved {
            work.failures.push(anyhow!("the solver gave up without the full answer"));
        }
        context.print(&summary)?;
        if let Some(last) = work.failures.pop() {
            work.failures.iter().for_each(|error| output::note(format_args!("error: {error:#}")));
            return Err(last);
        }
        if lacks_proof {
            output::note("No proof was written");
        }
        if summary.stopped.is_some() {
            output::note(match &self.checkpoint {
                Some(path) => format!("The same command goes on from {}", path.display()),
                None => "With --checkpoint DIR, a stopped solve can go on".to_owned(),
            });
        }
        interrupt::check()?;
        summary.stopped.map_or(Ok(()), |_| Err(OutOfTime.into()))
    }
}

/// With the swap rule every first move of Hex loses, which makes a dull map. For the empty board
/// this gives the same game without the rule.
fn without_swap(root: &Position, scope: Scope, registry: &Registry) -> Result<Option<Position>> {
    let mut spec: Spec = root.game.spec.full.parse()?;
    let has_swap = spec.name() == "hex" && spec.get("swap").is_some_and(|swap| swap != "none");
    if scope != Scope::AllMoves || !has_swap || root.state.key() != root.game.item.start().key() {
        return Ok(None);
    }
    spec.set("swap", "none");
    Ok(Some(Position::new(registry, &spec.to_string(), None, "")?))
}
