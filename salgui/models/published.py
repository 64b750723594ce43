"""The feasible sets as Yu and Shi publish them, to be drawn beside the computed ones."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np

Bound = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Band:
    """For y from `start` to `stop`, the x between `low(y)` and `high(y)`."""

    start: float
    stop: float
    low: Bound
    high: Bound = lambda y: np.full_like(y, inf)


# By criterion, δ and z. Minimum and average cuts are listed under δ = 0 alone.
BANDS = {
    ("normalized", 0, 1): [
        Band(-inf, 0, lambda y: 1 - y - np.sqrt(1 - 2 * y + 9 * y**2)),
        Band(0, 1, lambda y: 2 * y**2 / (1 + y)),
        Band(1, inf, lambda y: 2 * y**2 - y),
    ],
    ("normalized", 0, -1): [
        Band(-inf, -1, lambda y: -2 * y**2 / (1 - y), lambda y: 4 * y**2 + y - 0.5),
        Band(-1, -0.5, lambda y: -y - 2 * y**2, lambda y: 4 * y**2 + y - 0.5),
    ],
    ("normalized", inf, 1): [
        Band(-inf, 0, lambda y: 2 * y - 1),
        Band(0, 1, lambda y: np.maximum(0, (8 * y - 1) / 7)),
        Band(1, inf, lambda y: 8 * y - 7),
    ],
    ("normalized", inf, -1): [
        Band(-inf, -1, lambda y: (1 + 8 * y) / 7),
        Band(-1, -7 / 8, lambda y: 7 + 8 * y),
        Band(0, inf, lambda y: 1 + 2 * y),
    ],
    ("min", 0, 1): [Band(-inf, 0.5, lambda y: 2 * y)],
    ("min", 0, -1): [Band(-inf, -0.5, lambda y: 2 * y)],
    ("average", 0, 1): [Band(-inf, 1, lambda y: y)],
    ("average", 0, -1): [Band(-inf, -1, lambda y: y)],
}


def outline(criterion: str, delta: float, z: int, extent: float) -> list[np.ndarray]:
    """The published set's boundary as closed (n, 2) lines of (x, y), cut off at ±`extent`."""
    pieces: list[list[np.ndarray]] = []
    reached = None
    for band in BANDS[criterion, delta, z]:
        y = np.linspace(max(band.start, -extent), min(band.stop, extent), 60)
        if band.start != reached:
            pieces.append([])
        pieces[-1].append(np.column_stack([band.low(y), band.high(y), y]).clip(-extent, extent))
        reached = band.stop
    joined = map(np.concatenate, pieces)
    return [np.concatenate([p[:, [0, 2]], p[::-1, [1, 2]], p[:1, [0, 2]]]) for p in joined]
