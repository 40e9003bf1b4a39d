//! `torneio tune`.

use std::fmt;
use std::time::Instant;

use anyhow::Result;
use serde::Serialize;

use super::Context;
use super::running::{self, Name, RunningArgs, folder_name};
use crate::bench;
use crate::board::wording::{counted, grouped};
use crate::console::interrupt;
use crate::console::output::{self, quoted};
use crate::experiment::Terms;
use crate::folder::{self, Folder, Manifest, Subject};
use crate::memory::{self, Need};
use crate::tuning::{Parameter, Request, Session, Steps, TuningDesign};

const DEFAULT_PAIRS: u64 = 2000;
const PAIRS_HELP: &str = "Pairs to play: one opening played twice, seats exchanged. More pairs \
                          extend a finished run [default: 2,000]";
const EXAMPLES: &str = "\
Examples:
  torneio tune hex:size=7 mcts:playouts=500 c rave_visits --pairs 2000 --out runs/tune-hex
  torneio tune ouri uct:playouts=200,c=1 c=0.1..3
  torneio tune hex \"ugi:nodes=1000,options=Cpuct=1.5,cmd=./engine\" Cpuct=0.5..4";

/// Fit an agent's numeric options by SPSA, or resume doing so
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("pairs", |pairs| pairs.help(PAIRS_HELP)))]
pub(super) struct Args {
    /// The game, such as `ouri` or `hex:size=7`
    game: String,
    /// The agent, with its budget and the values to start from
    agent: String,
    /// Options to fit, each NAME or NAME=LOW..HIGH
    #[arg(value_name = "OPTION", required = true)]
    options: Vec<Request>,
    #[command(flatten)]
    terms: Terms,
    /// The seed of the openings, the perturbations and the agents' random numbers [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    steps: Steps,
    #[command(flatten)]
    running: RunningArgs,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<()> {
        let Args { game, agent, options, terms, seed, steps, running } = &self;
        let (registry, terms) = (&context.registry, terms.or_pairs(DEFAULT_PAIRS));
        let mut session = Session::new(registry, [game, agent], options, terms, *seed, *steps)?;
        output::warn(&session.plan.warnings);
        let mut named = TuningDesign { pairs: 0, ..session.design.clone() };
        named.keep_former_openings(|_| true);
        let name = Name::OfSettings(format!("tune-{}", folder_name(&named.game, &named)));
        let mut manifest =
            Manifest::new(session.design.clone(), bench::signature(registry)?, session.digests());
        let path = running.folder(name, &session.plan, &mut manifest)?;
        session.follow_openings(&manifest.design)?;
        let design = &session.design;
        let Some(path) = path.as_deref().filter(|_| !running.dry_run) else {
            path.map(|path| folder::inspect(&path, &manifest, running.accept_signature))
                .transpose()?;
            return context.print(&DryRun(design));
        };
        let room = memory::room_for_games(&session.plan, registry, Need::default())?;
        let folder = Folder::claim_for::<TuningDesign>(path)?;
        let mut log =
            folder.open_tuning(&manifest, running.accept_signature, &session.plan.schedule)?;

        let (began, resumed) = (Instant::now(), log.spsa().pairs());
        if resumed < design.pairs {
            if resumed > 0 {
                let (resumed, planned) = (grouped(resumed), grouped(design.pairs));
                output::note(format!("Resuming with {resumed} of {planned} pairs"));
            }
            let useful = steps.batch.min(design.pairs - resumed);
            let threads = running.threads(&session.plan, &room, useful);
            output::warn(running::crowding(&session.plan, threads));
            running::noting_outputs::<TuningDesign>(&session.plan, &folder, |at_tick| {
                session.play(&mut log, threads, interrupt::watch(), at_tick)
            })?;
        }
        let (spsa, fitted) = (log.spsa(), log.spsa().fitted());
        let spec = session.spec_with(&fitted);
        let options = design.options.iter().zip(fitted);
        let options: Vec<_> = options.map(|(option, fitted)| Fit { option, fitted }).collect();
        let tuned = Tuned {
            folder: path.display().to_string(),
            planned: design.pairs,
            finished: spsa.pairs(),
            played: spsa.pairs() - resumed,
            seconds: began.elapsed().as_secs_f64(),
            warnings: warnings(&options, spsa.forfeits()),
            confirm: self.confirmation(&spec, design.seed),
            options,
            spec,
        };
        output::warn(&tuned.warnings);
        context.print(&tuned)?;
        if tuned.finished < tuned.planned {
            output::note("Interrupted. The same command resumes the run.");
            interrupt::check()?;
        }
        Ok(())
    }

    /// The match has another seed, so that its openings are not those that the values were fitted to.
    fn confirmation(&self, tuned: &str, seed: u64) -> String {
        let specs = [&self.game, tuned, &self.agent].map(quoted).join(" ");
        let flags = self.terms.opening_flags().into_iter();
        let openings: String = flags.map(|(flag, to)| format!(" {flag} {}", quoted(&to))).collect();
        format!("torneio match {specs} --sprt 0,10 --seed {}{openings}", seed.wrapping_add(1))
    }
}

fn warnings(options: &[Fit], forfeits: u64) -> Vec<String> {
    let at_an_end = options.iter().filter(|Fit { option, fitted }| {
        *fitted != option.start && [option.low, option.high].contains(fitted)
    });
    let ends = at_an_end.map(|Fit { option, fitted }| {
        format!("`{}` reached {fitted}, the end of its range", option.name)
    });
    let forfeits = (forfeits > 0)
        .then(|| format!("forfeits decided {}, and moved the values", counted(forfeits, "game")));
    ends.chain(forfeits).collect()
}

#[derive(Serialize)]
struct DryRun<'a>(&'a TuningDesign);

impl fmt::Display for DryRun<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = counted(self.0.options.len() as u64, "option");
        write!(
            f,
            "Every spec is valid. The run fits {options} in {}.",
            counted(self.0.pairs, "pair")
        )
    }
}

#[derive(Serialize)]
struct Tuned<'a> {
    folder: String,
    /// This and the next two count pairs.
    planned: u64,
    finished: u64,
    /// By this command.
    played: u64,
    seconds: f64,
    options: Vec<Fit<'a>>,
    spec: String,
    confirm: String,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Fit<'a> {
    #[serde(flatten)]
    option: &'a Parameter,
    fitted: f64,
}

impl fmt::Display for Tuned<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tuned { folder, spec, confirm, .. } = self;
        let rows = self.options.iter().map(|Fit { option, fitted }| {
            [option.name.clone(), option.start.to_string(), fitted.to_string()]
        });
        let header = ["option", "start", "fitted"].map(String::from);
        let (finished, planned) = (grouped(self.finished), counted(self.planned, "pair"));
        writeln!(f, "{}\n", crate::board::wording::table(1, [header].into_iter().chain(rows)))?;
        writeln!(f, "After {finished} of {planned}, which are logged in {folder}:\n  {spec}\n")?;
        write!(f, "Tuning does not show that this is stronger. To test it:\n  {confirm}")
    }
}
