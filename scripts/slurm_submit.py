#!/usr/bin/env python3
"""Submit an experiment to Slurm: a job array with one shard a task, and a job that merges them.

The same command again resumes whatever is unfinished. Options after `--` go to sbatch, for both
jobs. See docs/reference/clusters.md.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = "example: %(prog)s question.toml --shards 20 --out runs/question -- --time=8:00:00"
# The sbatch options that would break the two jobs, and why.
RESERVED = {
    ("--array", "-a"): "use --shards and --at-once",
    ("--cpus-per-task", "-c"): "use --threads",
    ("--output", "-o", "--error", "-e", "--open-mode"): "the logs go to OUT/logs",
    ("--ntasks", "-n", "--nodes", "-N"): "each shard is one process",
    ("--wrap",): "this script writes the jobs",
    ("--wait", "-W", "--test-only", "--quiet", "-Q"): "the merge needs the array's id at once",
}


class Refusal(Exception):
    """Why nothing was submitted."""


def output_of(*command: str | Path, copy: dict[str, str] | None = None) -> str:
    """What a command prints. If it fails, its own message is the refusal.

    With `copy`, it runs among the copies of an experiment's files, as a task does.
    """
    done = subprocess.run(
        command,
        cwd=copy["directory"] if copy else None,
        env={**os.environ, "PATH": f"{copy['programs']}:{os.environ['PATH']}"} if copy else None,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    if done.returncode != 0:
        cause = done.stderr.decode(errors="replace").strip().removeprefix("error: ")
        raise Refusal(cause or f"{command[0]} ended with status {done.returncode}")
    return done.stdout.decode()


def dry_run(
    binary: Path, experiment: Path, shards: int, copy: dict[str, str] | None = None
) -> dict[str, Any]:
    """The resolved experiment, and the size of its last shard, which is the smallest."""
    shard = f"--shard={shards}/{shards}"
    plan: dict[str, Any] = json.loads(
        output_of(binary, "run", experiment, shard, "--dry-run", "--json", copy=copy)
    )
    return plan


def find_binary(name: str | None) -> Path:
    """The program that was named, or else this checkout's release build, or the one on PATH."""
    for candidate in [name] if name else [str(ROOT / "target/release/torneio"), "torneio"]:
        if found := shutil.which(candidate):
            return Path(found).absolute()
    if name:
        raise Refusal(f"--binary {name} is not a program")
    raise Refusal("cannot find torneio; run `cargo build --release`, or give --binary")


def check_sbatch_options(options: list[str]) -> None:
    """Refuses the options that this script must set itself."""
    for option in options:
        name = option.split("=")[0] if option.startswith("--") else option[:2]
        for names, reason in RESERVED.items():
            if name in names:
                raise Refusal(f"sbatch's {name} cannot be given: {reason}")


def check_array_size(shards: int, options: list[str]) -> None:
    """Refuses more shards than the cluster allows in an array, if it says how many that is."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--clusters", "-M", default="")
    cluster = parser.parse_known_args(options)[0].clusters.split(",")[0]
    try:
        config = output_of("scontrol", *on(cluster), "show", "config")
    except (Refusal, OSError):
        return  # sbatch refuses such an array too, only less clearly.
    # The tasks are numbered from 1, and the highest number is one less than MaxArraySize.
    for setting, unused in [("MaxArraySize", 1), ("max_array_tasks", 0)]:
        found = re.search(rf"\b{setting}\s*=\s*(\d+)", config)
        if found and shards > (most := max(int(found[1]) - unused, 0)):
            limit = f"this cluster's {setting} is {found[1]}"
            raise Refusal(f"{limit}, which allows at most {most} shards; give each more --threads")


def next_submission(out: Path, shards: int) -> Path:
    """The folder for a new submission, if `out` is free for one."""
    if "\\" in str(out):
        raise Refusal(f"{out}: Slurm cannot name logs under a path with a backslash")
    if ":" in str(out):
        raise Refusal(f"{out}: copies of programs cannot go on the PATH from a path with a colon")
    submissions = out / "submissions"
    if out.exists() and not submissions.is_dir() and any(out.iterdir()):
        raise Refusal(f"{out} holds other files; give --out a new or empty folder")
    for path in submissions.glob("*/jobs.json"):
        try:
            record = json.loads(path.read_text())
            earlier, jobs, cluster = record["shards"], record["jobs"], record["cluster"]
        except (ValueError, KeyError, TypeError) as error:
            raise Refusal(f"{path} is damaged; delete it if its jobs have ended") from error
        if earlier != shards:
            raise Refusal(f"{out} has {earlier} shards; give --shards {earlier}, or another --out")
        queue = output_of("squeue", "--me", "--all", "--noheader", "--format=%F", *on(cluster))
        if active := [job for job in jobs if job in queue.split()]:
            cancel = shlex.join(["scancel", *on(cluster), *active])
            raise Refusal(f"{out} still has jobs in the queue; wait for them, or run `{cancel}`")
    numbers = [int(path.name) for path in submissions.glob("*") if path.name.isdecimal()]
    return submissions / str(max(numbers, default=0) + 1)


def on(cluster: str) -> list[str]:
    """The option that directs a Slurm command to a cluster, if sbatch named one."""
    return [f"--clusters={cluster}"] if cluster else []


def write_jobs(folder: Path, copy: dict[str, str], args: argparse.Namespace) -> None:
    """Writes the two batch scripts. Each task that succeeds leaves a mark for the merge.

    Without the marks, an extension whose tasks all failed would merge the old games and succeed.
    """
    accept = " --accept-signature" if args.accept_signature else ""
    head = f"""#!/bin/sh
set -eu
out={shlex.quote(str(args.out))}
here="$out/submissions/{folder.name}"
"""
    task = f"""shard=$SLURM_ARRAY_TASK_ID
cd {shlex.quote(copy["directory"])}
export PATH="$here/programs:$here:$PATH"
"$here/torneio" run "$here/experiment.toml" --shard "$shard/{args.shards}" \\
    --out "$out/shards/$shard" --threads {args.threads}{accept}
: >"$here/finished/$shard"
"""
    merge = f"""unfinished=
set --
for shard in $(seq {args.shards}); do
    [ -e "$here/finished/$shard" ] || unfinished="$unfinished $shard"
    set -- "$@" "$out/shards/$shard"
done
if [ -n "$unfinished" ]; then
    echo "error: unfinished shards:$unfinished; see their logs, and submit again to resume" >&2
    exit 1
fi
exec "$here/torneio" merge "$@" --out "$out/result"{accept}
"""
    (folder / "finished").mkdir()
    (folder / "task.sh").write_bytes(os.fsencode(head + task))
    (folder / "merge.sh").write_bytes(os.fsencode(head + merge))


def sbatch(script: Path, log: str, args: argparse.Namespace, *options: str) -> tuple[str, str]:
    """Submits a script, and gives its job's id and cluster. Of two like options, the later wins."""
    logs = str(args.out / "logs").replace("%", "%%")
    answer = output_of(
        "sbatch",
        f"--job-name={args.experiment.stem}-{script.stem}",
        "--requeue",
        *args.sbatch,
        "--parsable",
        "--nodes=1",
        "--ntasks=1",
        "--open-mode=append",
        f"--output={logs}/{log}",
        *options,
        script,
    )
    job = re.search(r"^(\d+)(?:;(\S+))?$", answer, re.MULTILINE)
    if not job:
        raise Refusal(f"sbatch gave no job id, but: {answer.strip()}")
    return job[1], job[2] or ""


def submit_jobs(folder: Path, args: argparse.Namespace) -> tuple[str, str]:
    """Submits both jobs or neither, and gives their ids."""
    tasks = f"--array=1-{args.shards}" + (f"%{args.at_once}" if args.at_once else "")
    cpus = f"--cpus-per-task={args.threads}"
    array, cluster = sbatch(folder / "task.sh", "shard-%a.log", args, tasks, cpus)
    jobs = [array]
    try:
        # With afterok, one failed task would leave the merge pending for ever.
        after = [f"--dependency=afterany:{array}", "--cpus-per-task=1", *on(cluster)]
        jobs.append(sbatch(folder / "merge.sh", "merge.log", args, *after)[0])
        record = {"shards": args.shards, "jobs": jobs, "cluster": cluster}
        (folder / "jobs.json").write_text(json.dumps(record) + "\n")
    except BaseException:
        subprocess.run(["scancel", *on(cluster), *jobs], check=False)
        raise
    return array, jobs[1]


def submit(args: argparse.Namespace) -> tuple[str, str]:
    """Checks everything, copies what the jobs will read, and submits them."""
    check_sbatch_options(args.sbatch)
    binary = find_binary(args.binary)
    plan = dry_run(binary, args.experiment, args.shards)
    if plan["planned"] == 0:
        most = max(game["pairs"] for game in plan["games"])
        raise Refusal(f"shards divide the pairs, so this experiment can use at most {most}")
    if not shutil.which("sbatch"):
        raise Refusal("cannot find sbatch; run this on a login node of a Slurm cluster")
    check_array_size(args.shards, args.sbatch)
    folder = next_submission(args.out, args.shards)
    folder.mkdir(parents=True)
    try:
        options = [f"--copy-to={folder}", *(f"--with={path}" for path in args.extra), "--json"]
        copy = json.loads(output_of(binary, "run", args.experiment, *options))
        shutil.copy(binary, folder / "torneio")
        if dry_run(folder / "torneio", folder / "experiment.toml", args.shards, copy) != plan:
            raise Refusal(f"{args.experiment} differs from its copy; was it being edited?")
        write_jobs(folder, copy, args)
        (args.out / "logs").mkdir(exist_ok=True)
        return submit_jobs(folder, args)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def positive(text: str) -> int:
    """A count on the command line."""
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number above 0")
    return int(text)


def parse_arguments(words: list[str]) -> argparse.Namespace:
    """The command line, with absolute paths, and with what follows `--` in `sbatch`."""
    parser = argparse.ArgumentParser(description=__doc__, epilog=EXAMPLE)
    add = parser.add_argument
    add("experiment", type=Path, help="the TOML file")
    add("--shards", type=positive, required=True, metavar="N", help="the tasks of the array")
    add("--out", type=Path, required=True, help="a folder that every node can write to")
    add("--threads", type=positive, default=1, metavar="N", help="cores a task (default: 1)")
    add("--at-once", type=positive, metavar="N", help="the most tasks to run at a time")
    add("--binary", help="torneio (default: target/release/torneio, or else the one on PATH)")
    unnamed = "also copy this file or folder, which a program reads but its command does not name"
    add("--with", dest="extra", action="append", default=[], metavar="PATH", help=unnamed)
    add("--accept-signature", action="store_true", help="resume with a build that plays otherwise")
    add("--json", action="store_true", help="print the job ids and the folders as JSON")
    split = words.index("--") if "--" in words else len(words)
    args = parser.parse_args(words[:split])
    if args.threads > 1024:
        parser.error("--threads can be at most 1024")
    args.sbatch = words[split + 1 :]
    args.experiment, args.out = args.experiment.absolute(), args.out.absolute()
    return args


def main() -> None:
    args = parse_arguments(sys.argv[1:])
    try:
        array, merge = submit(args)
    except (Refusal, OSError) as error:
        sys.exit(f"error: {error}")
    logs, result = str(args.out / "logs"), str(args.out / "result")
    if args.json:
        print(json.dumps({"array": array, "merge": merge, "logs": logs, "result": result}))
    else:
        print(f"Array job: {array} (tasks 1-{args.shards})\nMerge job: {merge}")
        print(f"Logs:      {logs}\nResult:    {result}")


if __name__ == "__main__":
    main()
