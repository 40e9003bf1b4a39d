"""Learning a game from nothing by self-play. It needs `pip install torch onnx`.

    python -m torneio.train hex:size=7 --out runs/hex7 --time 30m

The same from Python is `train("hex:size=7", "runs/hex7", time="30m")`. The folder's `best.onnx` is
for `mcts:net=`, and its `curve.csv` has each generation's Elo against CPU hours.
"""

from importlib.util import find_spec

if not (find_spec("torch") and find_spec("onnx")):
    raise ModuleNotFoundError("training needs PyTorch and ONNX: pip install torch onnx")

from torneio.train._ladder import Generation
from torneio.train._network import ResidualNet
from torneio.train._settings import Settings
from torneio.train._train import train

__all__ = ["Generation", "ResidualNet", "Settings", "train"]
