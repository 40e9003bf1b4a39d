//! `torneio solve`.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, anyhow};

use super::Context;
use super::position::{Position, PositionArgs};
use crate::files::Target;
use crate::interrupt::{self, OutOfTime};
use crate::rules::proof::Header;
use crate::rules::spec::{Bytes, OptionValue, Spec};
use crate::rules::{InputError, State};
use crate::search::Registry;
use crate::search::solve::{Method, Scope, Settings, Solver};
use crate::solving::{self, Answer, Checkpoints, Medium, Report, TableFile, Watch};
use crate::{drawing, output};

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
    /// The memory for the table and the caches
    #[arg(long, value_name = "SIZE", default_value = "1GiB", value_parser = read_memory)]
    memory: Bytes,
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

/// What the solves of one command share.
struct Work {
    settings: Settings,
    scope: Scope,
    watch: Watch,
    /// Files that could not be written. They do not keep the answer from being printed.
    failures: Vec<anyhow::Error>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let mut work = self.work();
        let root = self.position.load(&context.registry)?;
        if self.tables.is_some() {
            super::table::as_ouri(&*root.state).map_err(|error| error.at("--tables"))?;
        }
        let twin = without_swap(&root, work.scope, &context.registry)?;
        let folder = self.checkpoint.as_ref().map(|path| Checkpoints::claim(path, self.plain));
        let folder = folder.transpose()?;
        let [proof, svg] = self.targets(folder.as_ref())?;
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

        let mut report = work.solve(&root, table_of(&root, false).as_ref(), proof.as_ref())?;
        if let Some((table, twin)) = &twin {
            report.without_swap = Some(if work.watch.is_over() {
                Answer::new(&twin.game.spec.full, &*twin.state, work.scope, None)
            } else {
                let second = work.solve(twin, table.as_ref(), None)?;
                report.nodes += second.nodes;
                report.seconds += second.seconds;
                report.collision_chance += second.collision_chance;
                second.answer
            });
        }
        if let Some(target) = &svg {
            let maps = solving::maps(&report.answer, report.without_swap.as_ref(), Medium::Paper);
            let written = target.write(|out| out.write_all(drawing::svg(&maps).as_bytes()));
            report.svg = work.record(target, written);
        }
        self.conclude(context, report, work)
    }

    fn work(&self) -> Work {
        let mut settings = Settings::with_memory(self.memory.0);
        (settings.plain, settings.threads) = (self.plain, self.threads.into());
        settings.tables.clone_from(&self.tables);
        settings.method = self.method.map(|name| match name {
            MethodName::Dfpn => Method::ProofNumber,
            MethodName::Alphabeta => Method::AlphaBeta,
        });
        let scope = if self.all || self.svg.is_some() { Scope::AllMoves } else { Scope::Best };
        Work { settings, scope, watch: Watch::new(self.time), failures: Vec::new() }
    }

    /// The files for the proof and the map.
    fn targets(&self, folder: Option<&Checkpoints>) -> Result<[Option<Target>; 2], InputError> {
        let [proof, svg] = [&self.proof, &self.svg].map(|path| path.as_deref().map(Target::check));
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

    /// Prints the report, and chooses the exit status.
    fn conclude(&self, context: &Context, mut report: Report, mut work: Work) -> Result<()> {
        let lacks_proof = self.proof.is_some() && report.proof.is_none();
        let is_solved = report.answer.is_complete()
            && report.without_swap.as_ref().is_none_or(Answer::is_complete);
        if (!is_solved || lacks_proof) && work.watch.is_over() {
            report.stopped = Some(if interrupt::check().is_ok() { "time" } else { "interrupt" });
        } else if !is_solved {
            work.failures.push(anyhow!("the solver gave up without the full answer"));
        }
        context.print(&report)?;
        if let Some(last) = work.failures.pop() {
            work.failures.iter().for_each(|error| output::note(format_args!("error: {error:#}")));
            return Err(last);
        }
        if lacks_proof {
            output::note("No proof was written");
        }
        if report.stopped.is_some() {
            output::note(match &self.checkpoint {
                Some(path) => format!("The same command goes on from {}", path.display()),
                None => "With --checkpoint DIR, a stopped solve can go on".to_owned(),
            });
        }
        interrupt::check()?;
        report.stopped.map_or(Ok(()), |_| Err(OutOfTime.into()))
    }
}

impl Work {
    fn solver(&self, position: &Position, table: Option<&TableFile>) -> Result<Box<dyn Solver>> {
        let solver = position.game.item.solver(&self.settings)?;
        table.map(|table| table.load(&*solver)).transpose()?;
        Ok(solver)
    }

    /// Solves one position. Its table is freed on return, so the next has the same memory.
    fn solve(
        &mut self,
        position: &Position,
        table: Option<&TableFile>,
        proof: Option<&Target>,
    ) -> Result<Report> {
        let (game, state, scope) = (&position.game.spec.full, &*position.state, self.scope);
        let solver = &*self.solver(position, table)?;
        let solve = |stop: &_| solver.solve(state, scope, stop);
        let (solution, seconds) =
            self.watch.run(&position.game.spec.short, solver, table, solve)?;
        let (answer, progress) =
            (Answer::new(game, state, scope, Some(&solution)), solver.progress());

        let mut written = None;
        if let (Some(target), Some(value)) = (proof, answer.value()) {
            let header = header(position, value);
            let write = |stop: &_| {
                target.write(|out| {
                    write!(out, "{header}")?;
                    solver.write_proof(state, value, out, stop)
                })
            };
            let (result, _) = self.watch.run("writing the proof", solver, table, write)?;
            written = self.record(target, result);
        }
        self.failures.extend(table.and_then(|table| table.save(solver).err()));
        Ok(Report {
            answer,
            without_swap: None,
            stopped: None,
            method: if solver.method() == Method::ProofNumber { "dfpn" } else { "alphabeta" },
            plain: self.settings.plain,
            nodes: progress.nodes,
            seconds,
            collision_chance: progress.collision_chance,
            proof: written,
            svg: None,
        })
    }

    /// Gives the file's name if it was written, and notes the failure if it was not just stopped.
    fn record(&mut self, target: &Target, written: io::Result<()>) -> Option<String> {
        let name = target.name.display().to_string();
        match written {
            Ok(()) => return Some(name),
            Err(error) if error.kind() == io::ErrorKind::Interrupted && self.watch.is_over() => {}
            failed => self.failures.extend(failed.context(format!("cannot write {name}")).err()),
        }
        None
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
    let game = registry.game(&spec.to_string(), None)?;
    Ok(Some(Position { state: game.item.start(), game }))
}

/// The moves are kept apart from the position, whose text does not hold a game's history.
fn header(Position { game, state }: &Position, value: i32) -> Header {
    let origin: &dyn State = &*state.rewound();
    let moves = crate::record::notation(&**state);
    Header {
        game: game.spec.full.clone(),
        position: (origin.key() != game.item.start().key()).then(|| origin.position_text()),
        moves: (!moves.is_empty()).then(|| moves.join(" ")),
        value,
    }
}
