"""One round's games, played here or by an executor."""

from pathlib import Path

import numpy as np

from torneio._program import self_play_elsewhere
from torneio.train._plan import Plan, Playable, thread_options


def self_play(plan: Plan, player: str | Playable, games: int, number: int, out: Path) -> float:
    """Fills the folder `out` with the samples of a teacher's spec or of a network. It may write beside
    that folder. Gives the seconds that other machines took."""
    agent, ending, files = player, None, {}
    if not isinstance(player, str):
        ending, playouts = next(iter(player)), plan.settings.playouts
        # The best few moves need several visits each, or the later steps of a move would learn nothing.
        search = (
            f"root=gumbel,noise=1,playouts={playouts},considered={min(max(playouts // 4, 2), 16)}"
        )
        agent, files = f"mcts:net=latest.{ending},{search}", {f"latest.{ending}": player[ending]}
    seed = np.random.default_rng([plan.seed, number]).integers(2**63)
    arguments = [plan.game.spec, f"--agent={agent}", f"--games={games}", f"--seed={seed}"]
    arguments += ["--features"] * plan.game.features
    arguments += [f"--resign={plan.settings.resign}"]

    if plan.executor is None:
        for name, contents in files.items():
            out.with_name(name).write_bytes(contents)
        # A teacher's spec may name files from the user's own folder.
        folder, options = out.parent if files else None, thread_options(plan.cores, ending)
        plan.program.call("selfplay", *arguments, "--out", out, *options, folder=folder)
        return 0.0

    arguments += thread_options(1, ending)
    shards = [[*arguments, f"--shard={part + 1}/{plan.jobs}"] for part in range(plan.jobs)]
    futures = [plan.executor.submit(self_play_elsewhere, plan.program, it, files) for it in shards]
    try:
        results = [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()
    out.mkdir()
    for samples, _ in results:
        for name, contents in samples.items():
            (out / name).write_bytes(contents)
    return sum(seconds for _, seconds in results)
