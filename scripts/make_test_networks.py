#!/usr/bin/env python3
"""Writes the tiny ONNX networks that the tests load, and PyTorch's outputs for them.

It needs torch, onnx and onnxscript, which the checks do not install. The weights are random.
"""

# mypy: disable-error-code="import-not-found, misc"

from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

FOLDER = Path(__file__).parent.parent / "crates/search/tests/data/onnx"
HEX_PLANES = 5
OURI_SHAPE, OURI_ACTIONS = (17, 2, 6), 6

Outputs = tuple[Tensor, Tensor]


class Residual(nn.Module):
    """For Hex of any size, with batch norm, squeeze-excitation and global pooling."""

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Conv2d(HEX_PLANES, 4, 3, padding=1)
        self.block = nn.Sequential(nn.BatchNorm2d(4), nn.ReLU(), nn.Conv2d(4, 4, 3, padding=1))
        self.gate = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(4, 4, 1), nn.Sigmoid())
        self.cells, self.pooled = nn.Conv2d(4, 1, 1), nn.Linear(4, 2)

    def forward(self, planes: Tensor) -> Outputs:
        x = self.stem(planes)
        x = x + self.block(x) * self.gate(x)
        swap, value = self.pooled(x.mean((2, 3))).split(1, 1)
        return torch.cat([self.cells(x).flatten(1), swap], 1), value.tanh()


class Attention(nn.Module):
    """For Ouri, with attention, layer norm and Mish."""

    def __init__(self) -> None:
        super().__init__()
        planes, height, width = OURI_SHAPE
        self.embed, self.norm = nn.Linear(planes, 4), nn.LayerNorm(4)
        self.heads = nn.Linear(4 * height * width, OURI_ACTIONS + 1)

    def forward(self, planes: Tensor) -> Outputs:
        x = self.embed(planes.flatten(2).transpose(1, 2))[:, None]
        x = self.norm(x + nn.functional.scaled_dot_product_attention(x, x, x))
        x = self.heads(nn.functional.mish(x).flatten(1))
        return x[:, 1:], x[:, 0].tanh()


class Formula(nn.Module):
    """For Hex of any size, with no weights. The value is a function of the planes."""

    def __init__(self, value: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.value = value

    def forward(self, planes: Tensor) -> Outputs:
        return nn.functional.pad(planes[:, 0].flatten(1), (0, 1)), self.value(planes).tanh()


def observations(count: int, shape: tuple[int, ...]) -> Tensor:
    return (torch.arange(count * torch.Size(shape).numel()) * 7 % 11 / 10).view(count, *shape)


def export(
    name: str, net: nn.Module, shape: tuple[int, ...], axes: str, batch: int = 2, new: bool = False
) -> None:
    """`axes` names the dynamic axes among `bchw`, and `new` chooses the dynamo exporter."""
    path = FOLDER / f"{name}.onnx"
    dynamic = {"bchw".index(axis): axis for axis in axes}
    how = {"dynamic_shapes": [dynamic]} if new else {"dynamic_axes": {"planes": dynamic}}
    names = {"input_names": ["planes"], "output_names": ["policy", "value"]}
    torch.onnx.export(net.eval(), (observations(batch, shape),), path, dynamo=new, **names, **how)
    # The new exporter notes the paths and lines of the source.
    model = onnx.load(path, load_external_data=False)
    for part in [model.graph, *model.graph.node, *model.graph.value_info, *model.graph.initializer]:
        part.ClearField("metadata_props")
    path.write_bytes(model.SerializeToString())


def expected(net: nn.Module, shape: tuple[int, ...]) -> str:
    """The shape, then the logits and then the values of five observations, each run alone."""
    rows = [net(row[None]) for row in observations(5, shape)]
    logits, values = (torch.cat([it.flatten() for it in side]).tolist() for side in zip(*rows))
    return " ".join(str(round(number, 6)) for number in [*shape, *logits, *values])


def main() -> None:
    torch.manual_seed(1)
    FOLDER.mkdir(exist_ok=True)
    small, oblong = (HEX_PLANES, 3, 3), (HEX_PLANES, 4, 6)
    residual, attention = Residual(), Attention()
    # One step in training mode gives the batch norm some statistics.
    residual(torch.randn(8, *small))
    export("hex", residual, small, "bhw")
    export("hex-3x3-batch-4", residual, small, "", batch=4)
    export("ouri", attention, OURI_SHAPE, "b", new=True)
    export("nan", Formula(lambda x: (-1 - x.sum((1, 2, 3))).sqrt()), small, "bhw")
    export("nan-late", Formula(lambda x: (3.5 - x[:, :2].sum((1, 2, 3))).sqrt()), small, "bhw")
    export("unknown-operator", Formula(lambda x: x[:, 0].det()), small, "b")
    results = {"hex": expected(residual, oblong), "hex-3x3-batch-4": expected(residual, small)}
    results["ouri"] = expected(attention, OURI_SHAPE)
    slips = {
        "reshape-to-1": (Formula(lambda x: x.view(1, -1).mean(1)), 1),
        "reshape-to-2": (Formula(lambda x: x.view(len(x), 9 * HEX_PLANES).mean(1)), 2),
        "mixed-rows": (Formula(lambda x: x.mean((1, 2, 3)) + x.mean()), 1),
        "squeezed": (Formula(lambda x: x.mean((1, 2, 3), keepdim=True).squeeze()), 2),
    }
    for name, (net, batch) in slips.items():
        export(name, net, small, "b", batch)
        results[name] = expected(net, small)
    lines = [f"{name} {result}\n" for name, result in results.items()]
    (FOLDER / "expected.txt").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
