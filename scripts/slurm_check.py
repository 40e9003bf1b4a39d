#!/usr/bin/env python3
"""Check slurm_submit.py against a real one-node Slurm, with one task killed and requeued.

Run it as root on Debian, after `apt-get install slurmctld slurmd slurm-client munge iproute2`.
Slurm and munge get namespaces and a temporary folder of their own, so the system's configuration
and services are left alone, and no process or file outlives the check. Installing Debian's packages
does enable their services. The check covers neither several nodes nor a network file system.
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from slurm_submit import Refusal, find_binary, output_of

SUBMIT = Path(__file__).resolve().with_name("slurm_submit.py")
PACKAGES = {
    "slurmctld": "slurmctld",
    "slurmd": "slurmd",
    "sbatch": "slurm-client",
    "munged": "munge",
    "ip": "iproute2",
    "unshare": "util-linux",
}
SHARDS = 3
PATIENCE_SECONDS = 180
# Every path holds this, which a shell or an sbatch file pattern would take apart.
AWKWARD = """it's "100%" %j %%a $HOME `id`"""
OPENINGS = "".join(f"{column}{row}\n" for column in "abcdefg" for row in "1267")
EXPERIMENT = """\
games = ["hex:size=7"]
pairs = {pairs}
opening_file = "../openings.txt"
seed = {seed}

[agents]
strong = "uct:playouts=20000"
middle = "uct:playouts=10000"
weak = "uct:playouts=5000"
"""
SLURM_CONF = """\
ClusterName=check
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
# A requeued job waits for its old credential to expire, which by default takes two minutes.
AuthInfo=socket={home}/munge.socket,cred_expire=5
StateSaveLocation={home}/state
SlurmdSpoolDir={home}/spool
SlurmctldPidFile={home}/slurmctld.pid
SlurmdPidFile={home}/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=localhost Default=YES State=UP
"""


class Failure(Exception):
    """What did not hold."""


def expect(holds: bool, claim: str) -> None:
    """Reports a claim, and ends the check if it is false."""
    if not holds:
        raise Failure(f"it is not true that {claim}")
    print(f"ok: {claim}", flush=True)


def wait_for(event: str, has_happened: Callable[[], object], pause: float = 0.2) -> None:
    """Polls until something has happened, but not for ever."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not has_happened():
        if time.monotonic() > deadline:
            raise Failure(f"waited {PATIENCE_SECONDS} s for {event}")
        time.sleep(pause)


def start_slurm(home: Path) -> None:
    """Starts the three daemons, which end with the process namespace."""
    output_of("ip", "link", "set", "lo", "up")
    # Slurm resolves with AI_ADDRCONFIG, which finds nothing if 127.0.0.1 is the only address.
    output_of("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
    (home / "state").mkdir()
    (home / "spool").mkdir()
    (home / "slurm.conf").write_text(SLURM_CONF.format(home=home))
    (home / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    (home / "munge.key").touch(mode=0o600)
    (home / "munge.key").write_bytes(os.urandom(128))
    os.environ["SLURM_CONF"] = str(home / "slurm.conf")

    def start(*command: str) -> None:
        with (home / f"{command[0]}.log").open("w") as log:
            subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=home)

    files = [f"--{name}-file={home}/munge.{name}" for name in ["key", "pid", "seed"]]
    start("munged", "--foreground", f"--socket={home}/munge.socket", *files)
    wait_for("munge", (home / "munge.socket").exists)
    start("slurmctld", "-D")
    start("slurmd", "-D", "-N", "localhost")
    wait_for("the node", lambda: output_of("sinfo", "--noheader", "--format=%T").strip() == "idle")
    print(f"Started {output_of('sinfo', '--version').strip()}", flush=True)


def state(job: str) -> str:
    """The state of a job or of one task, such as PENDING."""
    return output_of("squeue", "--noheader", "--states=all", "--format=%T", "--jobs", job).strip()


def final_state(job: str) -> str:
    """The state of a job once it has ended."""
    wait_for(f"job {job}", lambda: state(job) in {"COMPLETED", "FAILED", "CANCELLED"})
    return state(job)


def whole_rows(folder: Path) -> list[bytes]:
    """The games that a run has written so far, with their timings."""
    path = folder / "games.csv"
    return path.read_bytes().split(b"\n")[1:-1] if path.exists() else []


def table(path: Path, last: str) -> list[list[str]]:
    """The sorted rows of a CSV file, up to the column `last`."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    return sorted(row[: header.index(last) + 1] for row in rows)


class Trial:
    """One experiment, which goes to Slurm several times and is also played locally."""

    def __init__(self, folder: Path, binary: Path) -> None:
        self.binary = binary
        self.experiment = folder / "experiments" / f"{AWKWARD}.toml"
        self.openings = folder / "openings.txt"
        self.out = folder / "cluster"
        self.local = folder / "local"
        self.experiment.parent.mkdir(parents=True)

    def write(self, pairs: int, seed: int = 1) -> None:
        self.experiment.write_text(EXPERIMENT.format(pairs=pairs, seed=seed))
        self.openings.write_text(OPENINGS)

    def submit(self) -> tuple[str, str]:
        """The ids of the array and of the merge."""
        options = [f"--shards={SHARDS}", f"--out={self.out}", f"--binary={self.binary}", "--json"]
        answer = output_of(sys.executable, SUBMIT, self.experiment, *options, "--", "--time=10")
        jobs = json.loads(answer)
        return jobs["array"], jobs["merge"]

    def is_refused(self, cause: str) -> bool:
        try:
            self.submit()
        except Refusal as refusal:
            return cause in str(refusal)
        return False

    def log(self, name: str) -> str:
        return (self.out / "logs" / f"{name}.log").read_text()

    def compare_with_local_run(self) -> None:
        shutil.rmtree(self.local, ignore_errors=True)
        output_of(self.binary, "run", self.experiment, "--out", self.local, "--threads=2")
        for name, last in {
            "games.csv": "moves",
            "elo.csv": "losses",
            "pairings.csv": "los",
        }.items():
            merged, local = table(self.out / "result" / name, last), table(self.local / name, last)
            claim = f"the {len(local)} rows of {name} are those of an unbroken local run"
            expect(bool(local) and merged == local, claim)


def check_requeue(trial: Trial) -> None:
    """A task that is killed in mid-run and requeued resumes, and the merge waits for it."""
    trial.write(pairs=12)
    array, merge = trial.submit()
    trial.experiment.write_text("no longer an experiment")
    trial.openings.unlink()

    task, shard = f"{array}_1", trial.out / "shards" / "1"
    wait_for("the first games", lambda: len(whole_rows(shard)) >= 2, pause=0.005)
    # Slurm kills the task and requeues it. The hold gives time to see what it left.
    output_of("scontrol", "requeuehold", task)
    wait_for("the task to die", lambda: state(task) == "PENDING")
    kept = whole_rows(shard)
    others = {final_state(f"{array}_{number}") for number in range(2, SHARDS + 1)}
    expect(others == {"COMPLETED"}, "the other tasks finish, although the experiment was edited")
    time.sleep(2)
    expect(state(merge) == "PENDING", "the merge waits for the requeued task")
    trial.write(pairs=12)
    expect(trial.is_refused("still has jobs"), "a second submission is refused meanwhile")

    output_of("scontrol", "release", task)
    expect(final_state(merge) == "COMPLETED", "the merge succeeds")
    rows = whole_rows(shard)
    expect("Restarts=1" in output_of("scontrol", "show", "job", task), "Slurm restarted the task")
    resumed = f"Resuming with {len(kept)} of {len(rows)} games"
    expect(len(kept) < len(rows) and resumed in trial.log("shard-1"), f"its log says: {resumed}")
    expect(rows[: len(kept)] == kept, "those games kept their timings, so were not played again")
    trial.compare_with_local_run()


def check_failures(trial: Trial) -> None:
    """Failed and cancelled tasks end the merge, and submitting again completes the run."""
    trial.write(pairs=12, seed=2)
    _, merge = trial.submit()
    expect(final_state(merge) == "FAILED", "the merge fails when the tasks refuse another seed")

    trial.write(pairs=15)
    array, merge = trial.submit()
    output_of("scancel", f"{array}_{SHARDS}")
    expect(final_state(merge) == "FAILED", "the merge fails when a task is cancelled")
    expect(f"unfinished shards: {SHARDS};" in trial.log("merge"), "its log names the shard")
    _, merge = trial.submit()
    expect(final_state(merge) == "COMPLETED", "submitting again completes a run with more pairs")
    trial.compare_with_local_run()


def check(home: Path, binary: Path) -> None:
    """Everything that happens inside the namespaces."""
    try:
        start_slurm(home)
        trial = Trial(home / AWKWARD, binary)
        os.chdir(trial.experiment.parent)
        check_requeue(trial)
        check_failures(trial)
    except (Failure, Refusal, OSError):
        for log in sorted(home.rglob("*.log")):
            lines = log.read_text(errors="replace").splitlines()
            print(f"--- {log.name}", *lines[-15:], sep="\n", file=sys.stderr)
        raise
    print("Passed.")


def isolate(binary: Path) -> int:
    """Runs this script again in new namespaces, and gives its status."""
    if os.geteuid() != 0:
        raise Failure("run this as root, which the namespaces and slurmd need")
    os.environ["PATH"] += ":/usr/sbin:/sbin"
    if missing := [package for tool, package in PACKAGES.items() if not shutil.which(tool)]:
        raise Failure(f"first run: apt-get install {' '.join(missing)}")
    slurm_setting = re.compile("SLURM|SBATCH_|SQUEUE_|SINFO_|SCANCEL_|SCONTROL_")
    environment = {key: value for key, value in os.environ.items() if not slurm_setting.match(key)}
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.default_int_handler)
    # The path must be short and plain, for the sockets and for slurm.conf.
    with tempfile.TemporaryDirectory(prefix="torneio-check-", dir="/tmp") as home:
        os.chmod(home, 0o755)  # munged insists that everyone can reach its socket.
        unshare = ["unshare", "--net", "--ipc", "--pid", "--mount-proc", "--kill-child"]
        # The shell is process 1: it reaps Slurm's orphans, and its end kills all the rest.
        init = ["sh", "-c", '"$@"; exit $?', "sh"]
        again = [sys.executable, __file__, f"--binary={binary}", f"--inside={home}"]
        with subprocess.Popen(unshare + init + again, env=environment) as process:
            try:
                return process.wait()
            except KeyboardInterrupt:
                process.kill()
                time.sleep(1)  # The daemons must be gone before their folder can go.
                return 130


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", help="torneio (default: as slurm_submit.py finds it)")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    try:
        binary = find_binary(args.binary)
        if args.inside:
            check(args.inside, binary)
        else:
            sys.exit(isolate(binary))
    except (Failure, Refusal, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
