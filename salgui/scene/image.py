"""A stimulus as pixels."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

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


@stage
def reductions(stimulus: Stimulus) -> tuple[np.ndarray, ...]:
    """The stimulus as uint8 at full size, half size and so on, to be drawn without aliasing."""
    from PIL import Image

    levels = [as_bytes(pixels(stimulus))]
    image = Image.fromarray(levels[0])
    while max(image.size) > 128:
        image = image.reduce(2)
        levels.append(np.asarray(image))
    return tuple(levels)
