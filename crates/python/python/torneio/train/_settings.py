"""The numbers that steer the loop. Each is also an option of the command."""

import re
from dataclasses import dataclass, field, fields
from typing import Any


def _setting(default: float, least: float, most: float, meaning: str) -> Any:
    return field(default=default, metadata={"range": (least, most), "help": meaning})


@dataclass(frozen=True)
class Settings:
    """How to learn. Only `blocks` and `channels` must stay the same when a training goes on."""

    blocks: int = _setting(3, 1, 40, "The residual blocks of the built-in network")
    channels: int = _setting(32, 8, 512, "Its channels")
    playouts: int = _setting(16, 2, 100_000, "Simulations for each move of self-play")
    resign: float = _setting(1, 0.1, 1, "The value at which most games are given up; 1 is never")
    reuse: float = _setting(4, 0.1, 100, "How often each sample is trained on, on average")
    window: float = _setting(0.3, 0.01, 1, "The share of all samples so far that are kept")
    batch: int = _setting(64, 8, 65_536, "Samples in a step of training")
    rate: float = _setting(0.004, 1e-6, 1, "The learning rate")
    td_lambda: float = _setting(0.8, 0, 1, "The value's target: 0 is the search's, 1 the outcome")
    rating_share: float = _setting(0.15, 0.01, 0.9, "The share of the time for rating generations")

    def __post_init__(self) -> None:
        for setting in fields(self):
            (least, most), value = setting.metadata["range"], getattr(self, setting.name)
            if not least <= value <= most:
                raise ValueError(f"`{setting.name}` must be from {least} to {most}, not {value}")


def seconds_of(time: float | str) -> float:
    """A number of seconds, or a text such as `90s`, `30m` or `1h30m`."""
    units = {"s": 1, "m": 60, "min": 60, "h": 3600, "d": 86_400}
    seconds = time
    if isinstance(time, str):
        part = r"\s*(\d+\.?\d*)\s*(min|[smhd])\s*"
        parts = re.findall(part, time.lower()) if re.fullmatch(f"({part})+", time.lower()) else []
        seconds = sum(float(number) * units[unit] for number, unit in parts)
    if not 0 < float(seconds) < 1e9:
        raise ValueError(f"the time must be above 0 and have a unit, as in 90s or 8h, not `{time}`")
    return float(seconds)
