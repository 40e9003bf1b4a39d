"""The built-in networks, and the ONNX file of any network."""

import io
import warnings

import torch
from torch import Tensor, nn

from torneio.train._game import GameTensors
from torneio.train._settings import Settings

# A board of so few cells has no patterns that a convolution could find again elsewhere.
_SMALLEST_BOARD = 17


class ResidualNet(nn.Module):
    """A residual network with global pooling, whose weights fit a board of any size.

    The actions are `action_planes` planes of the board, and then `other_actions` more.

    >>> from torneio.train import ResidualNet
    >>> logits, values = ResidualNet(5, 1, 1)(torch.zeros(3, 5, 7, 7))
    >>> tuple(logits.shape), tuple(values.shape)
    ((3, 50), (3, 1))
    """

    def __init__(
        self,
        planes: int,
        action_planes: int,
        other_actions: int,
        blocks: int = 3,
        channels: int = 32,
    ) -> None:
        super().__init__()
        self.stem = nn.Conv2d(planes, channels, 3, padding=1)
        self.blocks = nn.Sequential(*(Block(channels, at % 2 == 1) for at in range(blocks)))
        self.cells = nn.Conv2d(channels, action_planes, 1)
        self.summary = nn.Linear(2 * channels, 2 * channels)
        self.others = nn.Linear(2 * channels, other_actions) if other_actions else None
        self.value = nn.Linear(2 * channels, 1)
        # With a cell's channels side by side, training on a CPU is a quarter faster.
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        board = self.blocks(self.stem(planes).relu())
        logits, summary = self.cells(board).flatten(1), self.summary(pooled(board)).relu()
        if self.others is not None:
            logits = torch.cat([logits, self.others(summary)], 1)
        return logits, self.value(summary).tanh()


class Block(nn.Module):
    """Two convolutions. With `pools`, a summary of the whole board shifts each channel between them."""

    def __init__(self, channels: int, pools: bool) -> None:
        super().__init__()
        self.first = nn.Conv2d(channels, channels, 3, padding=1)
        self.shift = nn.Linear(2 * channels, channels) if pools else None
        self.second = nn.Conv2d(channels, channels, 3, padding=1)
        # A block that begins as the identity trains without normalisation, which costs time on a CPU.
        for weights in self.second.parameters():
            nn.init.zeros_(weights)

    def inner(self, board: Tensor) -> Tensor:
        inner: Tensor = self.first(board)
        if self.shift is not None:
            inner = inner + self.shift(pooled(board))[:, :, None, None]
        return inner.relu()

    def forward(self, board: Tensor) -> Tensor:
        return torch.relu(board + self.second(self.inner(board)))


def pooled(board: Tensor) -> Tensor:
    return torch.cat([board.mean((2, 3)), board.amax((2, 3))], 1)


def grown(small: dict[str, Tensor], fresh: dict[str, Tensor]) -> dict[str, Tensor]:
    """The weights of a `fresh` `ResidualNet`, changed so that it gives the answers of a `small` one.

    Its further blocks are the identity already. Its further channels keep their random weights, but
    no old channel reads them yet. Weights that cannot be grown so are given as they are.
    """
    if "stem.weight" not in small:
        return small
    (few, planes), (many, own_planes) = (it["stem.weight"].shape[:2] for it in (small, fresh))
    if few > many or planes != own_planes or not small.keys() <= fresh.keys():
        return small
    weights = {name: it.cpu().clone() for name, it in fresh.items()}
    # A pool has every channel's mean, and then every channel's maximum.
    in_pool = torch.cat([torch.arange(few), many + torch.arange(few)])
    for name, old in small.items():
        rows = weights[name][: len(old)]
        if len(rows) < len(old):
            return small
        if old.dim() == 1:
            rows.copy_(old)
        else:
            reads_pool = name.endswith(("shift.weight", "summary.weight"))
            rows.zero_()[:, in_pool if reads_pool else torch.arange(old.shape[1])] = old.cpu()
    return weights


class _DenseNet(nn.Module):
    """For a game of one size whose actions may lie anywhere. Only a large board gets convolutions."""

    def __init__(
        self, shape: tuple[int, int, int], actions: int, blocks: int, channels: int
    ) -> None:
        super().__init__()
        (planes, height, width), units = shape, 4 * channels
        self.board: nn.Module = nn.Identity()
        if height * width >= _SMALLEST_BOARD:
            stem, body = nn.Conv2d(planes, channels, 3, padding=1), Block(channels, pools=False)
            planes = channels // 4
            self.board = nn.Sequential(stem, nn.ReLU(), body, nn.Conv2d(channels, planes, 1))
        self.stem = nn.Linear(planes * height * width, units)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Linear(units, units), nn.ReLU(), nn.Linear(units, units))
            for _ in range(blocks)
        )
        self.policy, self.value = nn.Linear(units, actions), nn.Linear(units, 1)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        units = self.stem(self.board(planes).flatten(1)).relu()
        for block in self.blocks:
            units = torch.relu(units + block(units))
        return self.policy(units), self.value(units).tanh()


def default_network(game: GameTensors, settings: Settings) -> nn.Module:
    (planes, height, width), size = game.observation_shape, (settings.blocks, settings.channels)
    if game.has_actions_on_board:
        return ResidualNet(planes, *divmod(game.num_actions, height * width), *size)
    return _DenseNet(game.observation_shape, game.num_actions, *size)


def check(network: nn.Module, game: GameTensors) -> None:
    """Refuses a network that does not fit the game, before any time is spent."""
    needs = (
        f"`{game.spec}` needs a module from planes of {['batch', *game.observation_shape]} to logits "
        f"of [batch, {game.num_actions}] and values of [batch] or [batch, 1]"
    ).replace("'", "")
    try:
        with torch.no_grad():
            logits, values = network.cpu().eval()(torch.zeros(3, *game.observation_shape))
        shapes = list(logits.shape), list(values.shape)
    except (RuntimeError, TypeError, ValueError, AttributeError) as error:
        raise ValueError(f"{needs}, and this one fails: {error}") from error
    if shapes[0] != [3, game.num_actions] or shapes[1] not in ([3], [3, 1]):
        raise ValueError(f"{needs}; for a batch of 3, this one gives {shapes[0]} and {shapes[1]}")


def to_onnx(network: nn.Module, game: GameTensors) -> bytes:
    """The file for `mcts:net=`. That of a `ResidualNet` plays on a board of any size."""
    device, file = next(network.parameters()).device, io.BytesIO()
    sizes = {2: "height", 3: "width"} if isinstance(network, ResidualNet) else {}
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but the other takes seconds for each file.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            (torch.zeros(2, *game.observation_shape, device=device),),
            file,  # type: ignore[arg-type]
            dynamo=False,
            input_names=["planes"],
            output_names=["policy", "value"],
            dynamic_axes={"planes": {0: "batch", **sizes}},
        )
    return file.getvalue()
