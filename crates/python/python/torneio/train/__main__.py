"""Learn a game from nothing by self-play, or go on with that.

examples:
  python -m torneio.train hex:size=7 --out runs/hex7 --time 30m
  python -m torneio.train hex:size=9 --out runs/hex9 --time 4h --from runs/hex7
  python -m torneio.train semaforo --out runs/semaforo --time 5m --program target/release/semaforo
"""

import argparse
import inspect
import os
import runpy
import shutil
import sys
from dataclasses import fields

from torch import nn

from torneio._program import Program
from torneio.train import Settings, train
from torneio.train._game import GameTensors


def parser() -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(
        "python -m torneio.train",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = made.add_argument
    add("game", help="The game, such as `ouri` or `hex:size=7`")
    add(
        "--out",
        metavar="DIR",
        required=True,
        help="The training's folder, in which the same command goes on",
    )
    add(
        "--time",
        metavar="T",
        default="30m",
        help="The whole training's time, such as 90s or 8h [default: 30m]",
    )
    add(
        "--features",
        action="store_true",
        help="Give the network the game's feature planes too (Hex and Amazons), so that it learns sooner",
    )
    add(
        "--from",
        metavar="DIR",
        dest="start_from",
        help="Begin with the weights of this training, perhaps of a smaller board or network",
    )
    add(
        "--teacher",
        metavar="SPEC",
        help="An agent that plays the first games, such as best:playouts=1000",
    )
    add("--teacher-games", metavar="N", type=int, default=1000, help="Their number [default: 1000]")
    add(
        "--network",
        metavar="FILE.py:NAME",
        help="Your own module, or what makes it from (observation_shape, num_actions) or from nothing",
    )
    add("--program", metavar="PATH", help="Your own binary, for a game that it alone has")
    add(
        "--seed",
        metavar="N",
        type=int,
        default=1,
        help="The seed of the weights and the games [default: 1]",
    )
    add("--threads", metavar="N", type=int, help="The cores to use [default: all]")
    for setting in fields(Settings):
        kind, meaning = int if setting.type is int else float, setting.metadata["help"]
        flag, default = "--" + setting.name.replace("_", "-"), setting.default
        add(
            flag,
            metavar="N" if kind is int else "X",
            type=kind,
            default=default,
            help=f"{meaning} [default: {default}]",
        )
    return made


def own_network(place: str, game: str, program: str | None, features: bool) -> nn.Module:
    file, _, name = place.rpartition(":")
    if not os.path.isfile(file):
        raise ValueError(
            f"--network must be a file and a name in it, such as net.py:Net, not `{place}`"
        )
    sys.path.insert(0, os.path.dirname(os.path.abspath(file)))
    found = runpy.run_path(file).get(name)
    if callable(found) and not isinstance(found, nn.Module):
        parameters = inspect.signature(found).parameters.values()
        named = [it for it in parameters if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)]
        tensors = GameTensors.of(game, Program(program and shutil.which(program)), features)
        takes_sizes = any(it.default is it.empty for it in named)
        sizes = (tensors.observation_shape, tensors.num_actions) if takes_sizes else ()
        try:
            inspect.signature(found).bind(*sizes)
        except TypeError:
            raise ValueError(
                f"{file}: `{name}` must take (observation_shape, num_actions), or nothing"
            ) from None
        found = found(*sizes)
    if not isinstance(found, nn.Module):
        raise ValueError(f"{file}: `{name}` is not a PyTorch module, and makes none")  # noqa: TRY004
    return found


def main() -> int:
    given = vars(parser().parse_args())
    try:
        settings = Settings(
            **{setting.name: given.pop(setting.name) for setting in fields(Settings)}
        )
        if given["network"]:
            given["network"] = own_network(
                given["network"], given["game"], given["program"], given["features"]
            )
        curve = train(settings=settings, **given)
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on.", file=sys.stderr)
        return 130
    except (ValueError, RuntimeError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, ValueError) else 1
    best = [row for row in curve if row.became_best][-1]
    network, table = (os.path.join(given["out"], name) for name in ("best.onnx", "curve.csv"))
    print(
        f"{network} is generation {best.generation} of {len(curve)}, and {table} has their ratings."
    )
    print(f"It plays as mcts:net={network},playouts=200")
    if os.path.exists(quick := os.path.join(given["out"], "best.resnet")):
        print(f"{quick} is the same in integers, and several times as fast.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
