"""A stimulus as pixels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from salgui.models.compute import share, strips
from salgui.models.pixels import as_bytes
from salgui.scene.cache import stage
from salgui.stimuli.stimulus import Display, Picture, Stimulus

if TYPE_CHECKING:
    from salgui.stimuli.generate import ItemTable


@stage
def table(display: Display) -> ItemTable:
    from salgui.stimuli.generate import item_table

    return item_table(display)


@stage
def _rendered(display: Display) -> np.ndarray:
    from salgui.stimuli.render import render

    return render(table(display))


def pixels(stimulus: Stimulus) -> np.ndarray:
    return stimulus.pixels if isinstance(stimulus, Picture) else _rendered(stimulus)


def _halved(image: np.ndarray) -> np.ndarray:
    """The mean of each 2×2 pixels. An odd side gets its last row or column twice."""
    if np.any(odd := [(0, side % 2) for side in image.shape[:2]]):
        image = np.pad(image, [*odd, (0, 0)], "edge")
    rows = image.reshape(len(image), -1)
    half = np.empty((len(image) // 2, image.shape[1] // 2, 3), np.uint8)

    def fill(strip: slice) -> None:
        # Along whole rows, since NumPy is slow over an axis as short as the colours.
        pairs = rows[2 * strip.start : 2 * strip.stop]
        sums = np.add(pairs[::2], pairs[1::2], dtype=np.uint16)
        sums = (sums[:, :-3] + sums[:, 3:] + 2) >> 2
        for colour in range(3):
            half[strip, :, colour] = sums[:, colour::6]

    share(fill, strips(len(half), rows.shape[1], 300_000))
    return half


@stage
def reductions(stimulus: Stimulus) -> tuple[np.ndarray, ...]:
    """The stimulus as uint8 at full size, half size and so on, to be drawn without aliasing."""
    levels = [as_bytes(pixels(stimulus))]
    while max(levels[-1].shape) > 128:
        levels.append(_halved(levels[-1]))
    return tuple(levels)
