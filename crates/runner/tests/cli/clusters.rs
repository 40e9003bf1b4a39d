//! Copies of experiments, and `scripts/slurm_submit.py` against a mock of Slurm.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use serde_json::Value;

use crate::Desk;

const SUBMIT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/slurm_submit.py");
const OUT: &str = "it's, $a `run`";

fn install(desk: &Desk, name: &str, script: &str) {
    fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
    desk.write(name, format!("#!/bin/sh\n{script}"));
    fs::set_permissions(desk.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// A cluster whose jobs wait until the test runs their scripts.
fn cluster() -> Desk {
    let desk = Desk::new();
    install(&desk, "bin/sbatch", "echo >>\"$HOME/submitted\"; echo 7");
    install(&desk, "bin/squeue", "");
    install(&desk, "bin/scontrol", "echo 'MaxArraySize            = 4'");
    fs::create_dir(desk.path("work")).unwrap();
    desk
}

fn in_work(desk: &Desk, program: &str) -> Command {
    let mut command = Command::new(program);
    let path = format!("{}:{}", desk.path("bin").display(), std::env::var("PATH").unwrap());
    command.current_dir(desk.path("work")).env("PATH", path).env("HOME", desk.path(""));
    command
}

fn submit(desk: &Desk, more: &str) -> Command {
    let mut command = in_work(desk, "python3");
    command.args([SUBMIT, "x.toml", "--out", OUT, "--binary", env!("CARGO_BIN_EXE_torneio")]);
    command.args(more.split(' '));
    command
}

#[test]
fn jobs_read_only_the_copies_and_store_the_specs_as_they_were_written() {
    let desk = cluster();
    let (absolute, torneio) = (desk.path("far.bin"), env!("CARGO_BIN_EXE_torneio"));
    let engine = "engine ouri --agent alphabeta:depth=1";
    let experiment = format!(
        "games = ['ouri']\npairs = 2\nopening_file = 'aberturas é.txt'\ngauntlet = 'near'\n\
         # opening_file = 'gone.txt'\n[agents]\n\
         near = 'alphabeta:depth=1,weights=near.bin'\n\
         above = 'alphabeta:depth=2,weights=../above.bin'\n\
         far = 'alphabeta:depth=1,weights=[{0}]'\n\
         script = 'ugi:cmd=sh agents/mine.sh'\n\
         path = 'ugi:cmd=mine {0}'\n",
        absolute.display()
    );
    let utf16 = [0xfeff].into_iter().chain(experiment.encode_utf16()).flat_map(u16::to_le_bytes);
    desk.write("work/x.toml", utf16.collect::<Vec<_>>());
    desk.write("work/aberturas é.txt", "A\nB\n");
    for (seed, file) in ["work/near.bin", "above.bin", "far.bin"].iter().enumerate() {
        desk.text(&format!("learn ouri --generations 1 --games 2 --seed {seed} --out {file}"));
    }
    install(&desk, "work/agents/mine.sh", ". agents/import.sh");
    install(&desk, "work/agents/import.sh", "exec torneio $(cat unnamed)");
    desk.write("work/unnamed", engine);
    install(&desk, "bin/mine", &format!("exec torneio {engine},weights=$1"));
    install(&desk, "bin/torneio", &format!("exec '{torneio}' \"$@\""));
    in_work(&desk, torneio).args(["run", "x.toml", "--out", "../local"]).assert().success();

    submit(&desk, "--shards 2 --with unnamed").assert().success();
    for file in "work/x.toml,work/aberturas é.txt,work/near.bin,above.bin,far.bin,work/unnamed,\
                 work/agents/mine.sh,work/agents/import.sh,bin/mine,bin/torneio"
        .split(',')
    {
        desk.write(file, "spoilt");
    }
    for (script, task) in [("task.sh", "1"), ("task.sh", "2"), ("merge.sh", "")] {
        let mut job = in_work(&desk, "sh");
        job.arg(format!("{OUT}/submissions/1/{script}")).env("SLURM_ARRAY_TASK_ID", task);
        job.assert().success();
    }
    let [merged, local] = [format!("work/{OUT}/result"), "local".to_owned()].map(|folder| {
        let record: Value =
            serde_json::from_str(&desk.read(&format!("{folder}/run.json"))).unwrap();
        (
            desk.rows(&format!("{folder}/games.csv")),
            record["games"].clone(),
            record["files"].clone(),
        )
    });
    assert_eq!(merged.0.len(), 16);
    assert_eq!(merged, local);
}

#[test]
fn more_shards_than_an_array_holds_are_refused_before_anything_is_submitted() {
    let desk = cluster();
    desk.write("work/x.toml", "games = ['ouri']\n[agents]\na = 'random'\n");
    let refusal = submit(&desk, "--shards 4").assert().failure();
    assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains("at most 3 shards"));
    assert!(!desk.path("submitted").exists() && !desk.path("work").join(OUT).exists());
    submit(&desk, "--shards 3").assert().success();
    assert_eq!(desk.read("submitted"), "\n\n");
}

#[test]
fn a_copy_replaces_nothing() {
    let desk = Desk::new();
    desk.write("experiment.toml", "games = ['ouri']\n[agents]\na = 'random'\n");
    desk.refuses("run experiment.toml --copy-to job --with absent", &["absent", "no such file"]);
    assert!(desk.text("run experiment.toml --copy-to job").contains("job/experiment.toml"));
    desk.refuses("run experiment.toml --copy-to job", &["holds files already"]);
}

#[test]
fn a_job_plays_no_more_games_at_once_than_fit_in_the_memory_that_it_asked_for() {
    let desk = Desk::new();
    let line = "match ouri alphabeta:depth=1,memory=500MiB random --pairs 4 --threads 4 --out r";
    let job = |memory| desk.command(line).env("SLURM_MEM_PER_NODE", memory).output().unwrap();
    assert_eq!(job("100").status.code(), Some(2));
    let said = String::from_utf8(job("800").assert().success().get_output().stderr.clone());
    assert!(said.unwrap().contains("at once, not 4"));
}

#[test]
fn what_a_script_imports_is_copied_and_belongs_to_its_agent() {
    let desk = cluster();
    let launch = format!(
        "import os\nos.execv('{}', 'torneio engine ouri --agent random'.split())",
        env!("CARGO_BIN_EXE_torneio")
    );
    for (file, source) in [
        ("work/package/__init__.py", ""),
        ("work/package/bot.py", "from . import launch"),
        ("work/package/launch.py", &launch),
        ("work/bots/spaced.py", "from space.deep import launch"),
        ("work/bots/space/deep/launch.py", &launch),
        ("work/bots/run.sh", "exec python3 \"$(dirname \"$0\")/spaced.py\""),
        ("work/bots/searching.py", "import far"),
        ("library/far.py", &launch),
    ] {
        install(&desk, file, source);
    }
    std::os::unix::fs::symlink("bots/spaced.py", desk.path("work/link.py")).unwrap();
    let commands =
        ["python3 -m package.bot", "python3 link.py", "bots/run.sh", "python3 bots/searching.py"];
    let agents = commands.map(|command| format!("'{command}' = 'ugi:cmd={command}'\n")).concat();
    desk.write(
        "work/x.toml",
        format!("games = ['ouri']\npairs = 1\nopening_plies = 0\n[agents]\n{agents}"),
    );
    let library = desk.path("library");
    let task = |submission: u32| {
        let mut job = in_work(&desk, "sh");
        job.arg(format!("{OUT}/submissions/{submission}/task.sh")).env("SLURM_ARRAY_TASK_ID", "1");
        job.env("PYTHONPATH", &library).output().unwrap()
    };

    submit(&desk, "--shards 1").env("PYTHONPATH", &library).assert().success();
    desk.write("library/far.py", "spoilt");
    task(1).assert().success();
    let games = desk.rows(&format!("work/{OUT}/shards/1/games.csv"));
    assert!(games.len() == 12 && games.iter().all(|game| game["ending"] == "normal"));

    submit(&desk, "--shards 1").env("PYTHONPATH", &library).assert().success();
    let refusal = String::from_utf8(task(2).stderr).unwrap();
    assert!(refusal.contains("far.py") && refusal.contains("has changed"), "{refusal}");
}
