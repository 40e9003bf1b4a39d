"""Gradient descent on batches of samples."""

import copy
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from torneio.train._network import ResidualNet, grown
from torneio.train._replay import Batch

_DECAY = 0.02
_MOMENTUM = 0.9
_WARM_UP_STEPS = 20


class Fitter:
    """A network in training, and the running average of its weights, which is the one that plays.

    The average takes out the noise of single steps, as a falling learning rate would. Unlike that,
    it needs no end to be known, so a training can be extended.
    """

    def __init__(self, network: nn.Module) -> None:
        has_mps = torch.backends.mps.is_available()
        self.device = torch.device(
            "cuda" if torch.cuda.is_available() else "mps" if has_mps else "cpu"
        )
        self.network = network.to(self.device)
        self.average = copy.deepcopy(self.network).eval()
        self.steps = 0
        trained = [it for it in self.network.parameters() if it.requires_grad]
        self._matrices = [it for it in trained if _is_hidden_matrix(it)]
        self._momenta = [torch.zeros_like(it) for it in self._matrices]
        self._adam = torch.optim.AdamW(
            [{"params": [it for it in trained if not _is_hidden_matrix(it)]}],
            weight_decay=0.0,
            foreach=True,
        )

    def fit(self, batches: Iterable[Batch], rate: float) -> tuple[float, float]:
        """Takes a step on each batch. Gives the mean losses of the policy and of the value."""
        self.network.train()
        totals, first = torch.zeros(2, device=self.device), self.steps
        for batch in batches:
            losses = self._losses(batch)
            self.network.zero_grad()
            losses.sum().backward()  # type: ignore[no-untyped-call]
            totals += losses.detach()
            self.steps += 1
            self._step(rate * min(self.steps / _WARM_UP_STEPS, 1.0))
        if not totals.isfinite().all():
            raise ValueError("the loss is not a number any more; go on with a lower `rate`")
        policy, value = (totals / max(self.steps - first, 1)).tolist()
        return policy, value

    def _losses(self, batch: Batch) -> Tensor:
        planes, mask, policy, value = (torch.from_numpy(it).to(self.device) for it in batch)
        logits, guess = self.network(planes.float())
        if guess.detach().abs().max() > 1:
            raise ValueError("the network's value must be from -1 to 1, as `tanh` gives")
        chances = logits.masked_fill(~mask, -1e9).log_softmax(1)
        # The value is read as a chance of winning. The factor keeps a saturated `tanh` finite.
        wins, target = 0.5 + 0.49995 * guess.reshape(-1), 0.5 + 0.5 * value
        value_loss = -(target * wins.log() + (1 - target) * (1 - wins).log()).mean()
        return torch.stack([-(policy.float() * chances).sum(1).mean(), value_loss])

    @torch.no_grad()
    def _step(self, rate: float) -> None:
        """Muon (Jordan and others, 2024) for the hidden matrices, and Adam for the rest."""
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        for weights, momentum in zip(self._matrices, self._momenta, strict=True):
            if weights.grad is None:
                continue
            momentum.lerp_(weights.grad, 1 - _MOMENTUM)
            direction = _orthogonalized(weights.grad.lerp(momentum, _MOMENTUM).flatten(1))
            # This gives each weight a step of about the size that Adam's would have.
            size = 0.2 * rate * max(direction.shape) ** 0.5
            weights.mul_(1 - rate * _DECAY).sub_(direction.reshape(weights.shape), alpha=size)
        share = 1 / min(1 + self.steps / 30, 1000)
        pairs = zip(
            self.average.state_dict().values(), self.network.state_dict().values(), strict=True
        )
        for mean, latest in pairs:
            mean.copy_(mean.lerp(latest, share) if mean.is_floating_point() else latest)

    def state(self) -> dict[str, Any]:
        parts = {"network": self.network, "average": self.average, "adam": self._adam}
        states = {name: part.state_dict() for name, part in parts.items()}  # type: ignore[attr-defined]
        return {**states, "momenta": self._momenta, "steps": self.steps}

    def restore(self, state: dict[str, Any]) -> None:
        self.take_weights(state["network"])
        self.average.load_state_dict(state["average"])
        self._adam.load_state_dict(state["adam"])
        self._momenta = [momentum.to(self.device) for momentum in state["momenta"]]
        self.steps = state["steps"]

    def take_weights(self, weights: dict[str, Tensor]) -> None:
        shapes = [
            {name: it.shape for name, it in one.items()}
            for one in (weights, self.network.state_dict())
        ]
        if shapes[0] != shapes[1]:
            raise ValueError(
                "it was trained with another network: give the same module, or the same `blocks`, "
                "`channels` and `features`"
            )
        for network in (self.network, self.average):
            network.load_state_dict(weights)

    def grow_from(self, weights: dict[str, Tensor]) -> None:
        """As `take_weights`, but a residual network may have more blocks and more channels."""
        is_residual = isinstance(self.network, ResidualNet)
        self.take_weights(grown(weights, self.network.state_dict()) if is_residual else weights)


def _is_hidden_matrix(weights: Tensor) -> bool:
    """A layer with few inputs or outputs is at an end of the network, where Muon does not help."""
    return weights.dim() >= 2 and min(weights.shape[:2]) >= 16


def _orthogonalized(matrix: Tensor) -> Tensor:
    """The matrix with all its singular values taken to about 1, by a Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalized(matrix.T).T
    matrix = matrix / (torch.linalg.matrix_norm(matrix) + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        # The paper's polynomial, which has the steepest slope at zero that stays near 1 afterwards.
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
