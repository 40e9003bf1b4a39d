"""A `ResidualNet` as a `.resnet` file, which the searches run in 16-bit integers.

ReLU and pooling commute with scaling. So each board of activations gets a *scale*, the integer that
stands for 1, from the largest value that it takes on some samples, and the scales are folded into the
weights. `crates/search/src/network/resnet` has the file's layout.
"""

import math
import struct
import zlib

import numpy as np
import torch
from torch import Tensor, nn

from torneio.train._network import Block, ResidualNet, pooled

_INPUT_SCALE = 256.0
# The largest activation that was seen gets this, which leaves room for one four times as large.
_USUAL_MOST = 2047
# With at most these shifts, no sum overflows 32 bits while an activation fits 15, or a logit is below 512.
_MOST_SHIFT, _MOST_LAST_SHIFT = 15, 22
_GROUP = 16
# The searches add up as many as nine weights of a 3x3 convolution in 16 bits.
_MOST_WEIGHT, _MOST_CONVOLUTION_WEIGHT = 32767, 32767 // 9


def has_integer_form(network: nn.Module) -> bool:
    return type(network) is ResidualNet and network.stem.out_channels % _GROUP == 0


@torch.no_grad()
def to_resnet(network: ResidualNet, planes: Tensor) -> bytes:
    """The file. `planes` are typical positions, a few hundred or more."""
    trunks, inners = [network.stem(planes).relu()], []
    blocks = [block for block in network.blocks if isinstance(block, Block)]
    for block in blocks:
        inners.append(_scale(block.inner(trunks[-1])))
        trunks.append(block(trunks[-1]))
    trunk, summary = min(map(_scale, trunks)), _scale(network.summary(pooled(trunks[-1])).relu())

    channels, others = network.stem.out_channels, network.others
    sizes = network.stem.in_channels, channels, len(inners), network.cells.out_channels
    parts = [
        b"torneio resnet 1\n",
        struct.pack("<5I", *sizes, others.out_features if others else 0),
    ]
    parts.append(_layer(network.stem, _INPUT_SCALE, trunk))
    for block, inner in zip(blocks, inners, strict=True):
        parts.append(_layer(block.first, trunk, inner))
        parts.append(_layer(block.shift, trunk, inner) if block.shift else b"")
        parts.append(_layer(block.second, inner, trunk))
    parts += [_layer(network.cells, trunk, None), _layer(network.summary, trunk, summary)]
    parts.append(_layer(others, summary, None) if others else struct.pack("<I", 0))
    body = b"".join([*parts, _layer(network.value, summary, None)])
    return body + struct.pack("<I", zlib.crc32(body))


def _scale(activations: Tensor) -> float:
    return _USUAL_MOST / max(activations.max().item(), 0.25)


def _layer(layer: nn.Conv2d | nn.Linear, before: float, after: float | None) -> bytes:
    """`before` is the scale of its inputs, and `after` that of its outputs unless they are real."""
    assert layer.bias is not None
    weights, biases = (it.detach().cpu().double().numpy() for it in (layer.weight, layer.bias))
    weights, biases = weights * (after or 1) / before, biases * (after or 1)
    most = _MOST_CONVOLUTION_WEIGHT if weights.shape[2:] == (3, 3) else _MOST_WEIGHT
    room = math.floor(math.log2(most / max(np.abs(weights).max(), 1e-9)))
    shift = max(min(room, _MOST_SHIFT if after else _MOST_LAST_SHIFT), 0)
    # The searches shift a sum down without rounding, so the bias has the half that rounds it.
    biases = np.clip(np.rint((biases + (0.5 if after else 0)) * 2**shift), -(2**31), 2**31 - 1)
    weights = np.clip(np.rint(np.moveaxis(weights, 1, -1) * 2**shift), -most, most)
    return b"".join(
        [struct.pack("<I", shift), biases.astype("<i4").tobytes(), weights.astype("<i2").tobytes()]
    )
