"""The order in which a saliency map draws attention: winner takes all, then is inhibited."""

from collections.abc import Iterator
from itertools import islice

import numpy as np


def attention_shifts(saliency: np.ndarray, radius: float) -> Iterator[tuple[int, int]]:
    """The (x, y) of successive peaks, each then inhibited within `radius`, until none is left."""
    left = saliency.copy()
    while True:
        y, x = divmod(int(left.argmax()), left.shape[1])
        if left[y, x] <= 0:
            return
        yield x, y
        box = tuple(
            slice(max(int(c - radius), 0), min(int(c + radius) + 1, n))
            for c, n in zip((y, x), left.shape, strict=True)
        )
        rows, columns = np.ogrid[box]
        left[box][(rows - y) ** 2 + (columns - x) ** 2 <= radius**2] = 0


def attention_order(saliency: np.ndarray, count: int) -> np.ndarray:
    """The first `count` peaks as (n, 2), each inhibited within a sixth of the shorter side."""
    places = islice(attention_shifts(saliency, min(saliency.shape) / 6), count)
    return np.array(list(places), int).reshape(-1, 2)
