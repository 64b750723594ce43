"""Where an asymmetry value comes from: its channels, scales and elements, and the grid's place."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from salgui.models.asymmetry import asymmetry_of
from salgui.models.compute import checkpoint
from salgui.models.finish import finish
from salgui.models.parameters import AsymmetryParameters, FinishParameters
from salgui.scene.asymmetry import Map, block_values
from salgui.scene.cache import stage
from salgui.scene.image import pixels
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Stimulus

SHIFTS = 4


@dataclass(frozen=True, eq=False)
class Breakdown:
    """What each feature map adds to the saliency at (x, y), as parts[channel, scale, element]."""

    x: int
    y: int
    parameters: AsymmetryParameters
    parts: np.ndarray


@stage
def _breakdown(stimulus: Stimulus, parameters: AsymmetryParameters, x: int, y: int) -> Breakdown:
    parameters.require_selection()
    at_scales = [block_values(stimulus, parameters, scale) for scale in parameters.scales]
    ys, xs = np.array([y]), np.array([x])
    values = np.array(
        [
            [[each.sampled(c, e, ys, xs).item() for e in parameters.elements] for each in at_scales]
            for c in parameters.channels
        ]
    )
    return Breakdown(x, y, parameters, values / values.size)


def breakdown(scene: Scene) -> Breakdown:
    return _breakdown(scene.stimulus, scene.asymmetry, *map(round, scene.inspected))


@dataclass(frozen=True, eq=False)
class GridShift:
    """The mean and the standard deviation of the saliency map over `count` offsets of the grid."""

    mean: Map
    spread: Map
    count: int


@stage
def _grid_shift(
    stimulus: Stimulus, parameters: AsymmetryParameters, afterwards: FinishParameters
) -> GridShift:
    offsets = sorted({step * parameters.block_size // SHIFTS for step in range(SHIFTS)})
    mean, squares = np.zeros((2, *stimulus.shape), np.float32)
    for count, (x, y) in enumerate(product(offsets, offsets), 1):
        checkpoint()
        shifted = replace(parameters, offset_x=x, offset_y=y)
        values = finish(asymmetry_of(pixels(stimulus), shifted).saliency, afterwards)
        # Welford's update, which float32 survives.
        values -= mean
        mean += values / count
        squares += values * values * ((count - 1) / count)
    spread = np.sqrt(squares / count)
    return GridShift(Map.of(mean), Map.of(spread), count)


def grid_shift(scene: Scene) -> GridShift:
    return _grid_shift(
        scene.stimulus, replace(scene.asymmetry, offset_x=0, offset_y=0), scene.finish
    )
