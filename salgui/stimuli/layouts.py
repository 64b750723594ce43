"""Where a display's items stand, around the origin and in units of their spacing."""

import math
from functools import lru_cache

import numpy as np

from salgui.models.compute import kernel
from salgui.models.pixels import frozen

JITTER = 0.15
_ONE_RING = 20


def _lattice(count: int, aspect: float, free_centre: bool) -> np.ndarray:
    ideal = math.sqrt(count * aspect)
    near = [c for c in range(1, count + 1) if 0.75 < c / ideal < 1.3] or [
        min(math.ceil(ideal), count)
    ]
    # Best are full rows, and around a free centre an even number of rows and columns.
    columns = min(
        near,
        key=lambda c: (count % c > 0, free_centre * (c % 2 + -(count // -c) % 2), abs(c - ideal)),
    )
    row, column = np.divmod(np.arange(count), columns)
    column[row == row[-1]] += (columns - 1 - column[-1]) // 2  # centre a short last row
    middle = np.array([columns - 1, row[-1]]) / 2
    return np.column_stack([column, row]) - (np.floor(middle) + 0.5 if free_centre else middle)


def _ring(count: int) -> np.ndarray:
    """One ring, or as many as it takes, each as full as the others."""
    if count <= _ONE_RING:
        radii, counts = (
            np.array([max(1, 0.5 / math.sin(math.pi / max(count, 2)))]),
            np.array([count]),
        )
    else:
        room = np.cumsum(6 * np.arange(2, 100))
        radii = np.arange(2, 3 + np.searchsorted(room, count))
        counts = np.diff(np.rint(count * np.cumsum(radii) / radii.sum()), prepend=0).astype(int)
    angles = np.concatenate([np.arange(n) * (2 * np.pi / n) for n in counts])
    return np.repeat(radii, counts)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])


@kernel
def _apart(darts: np.ndarray, count: int, least: float) -> np.ndarray:
    """The first `count` darts that keep their distance from those before. A cell holds only one."""
    cells = (darts * (1.5 / least)).astype(np.int64) + 2
    owner = np.full((cells[:, 0].max() + 3, cells[:, 1].max() + 3), -1)
    kept, found = np.empty((count, 2)), 0
    for dart in range(len(darts)):
        (x, y), (i, j), free = darts[dart], cells[dart], found < count
        for other in owner[i - 2 : i + 3, j - 2 : j + 3].flat:
            if other >= 0 and (kept[other, 0] - x) ** 2 + (kept[other, 1] - y) ** 2 < least**2:
                free = False
        if free:
            kept[found, 0], kept[found, 1], owner[i, j] = x, y, found
            found += 1
    return kept[:found]


def _scattered(
    count: int, field: np.ndarray, free_centre: bool, rng: np.random.Generator
) -> np.ndarray:
    for throws in (8 * count, 64 * count, 512 * count):
        darts = rng.random((throws, 2)) * 2 * field
        darts = darts[np.hypot(*(darts - field).T) > 0.55 * free_centre]
        if len(darts) and len(places := _apart(darts, count, 0.75)) == count:
            return places - field
    raise ValueError(f"{count} items cannot be scattered over an image of this shape")


@lru_cache(16)
def arrange(
    layout: str, count: int, aspect: float, free_centre: bool, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """(count, 2) places no closer than 0.7, and how far any seed could take them in x and y."""
    rng = np.random.default_rng([seed, 0])
    if layout == "scattered":
        reach = np.sqrt(1.25 * (count + free_centre) * np.array([aspect, 1 / aspect])) / 2
        return frozen(_scattered(count, reach, free_centre, rng)), reach
    places = _ring(count) if layout == "ring" else _lattice(count, aspect, free_centre)
    jitter = JITTER * (layout == "jittered")
    return frozen(places + rng.uniform(-jitter, jitter, places.shape)), abs(places).max(
        axis=0
    ) + jitter
