"""Random places that keep their distance."""

import numpy as np

from salgui.models.compute import kernel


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


def scattered(
    count: int, field: np.ndarray, free_centre: bool, rng: np.random.Generator
) -> np.ndarray:
    for throws in (8 * count, 64 * count, 512 * count):
        darts = rng.random((throws, 2)) * 2 * field
        darts = darts[np.hypot(*(darts - field).T) > 0.55 * free_centre]
        if len(darts) and len(places := _apart(darts, count, 0.75)) == count:
            return places - field
    raise ValueError(f"{count} items cannot be scattered over an image of this shape")
