"""The stages of the asymmetry model."""

from dataclasses import dataclass

import numpy as np

from salgui.models.asymmetry import BlockValues, combine, grid_on, measure
from salgui.models.blocks import Grid
from salgui.models.channels import Level
from salgui.models.compute import checkpoint
from salgui.models.d4 import TRANSFORMS
from salgui.models.finish import finish
from salgui.models.parameters import CHANNELS, AsymmetryParameters, FinishParameters
from salgui.scene.cache import make_room, stage
from salgui.scene.image import pixels
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Stimulus

THUMBNAIL_SIDE = 112
BYTES_PER_BLOCK = 6 * 3 * 4
_NO_LINES = np.empty((0, 2, 2))


@stage
def _reduced_level(stimulus: Stimulus, scale: int) -> Level:
    return level(stimulus, scale // 2).halved()


def level(stimulus: Stimulus, scale: int) -> Level:
    return Level(1, pixels(stimulus)) if scale == 1 else _reduced_level(stimulus, scale)


def _grid(stimulus: Stimulus, parameters: AsymmetryParameters, scale: int) -> Grid:
    return grid_on(level(stimulus, scale), parameters)


@stage
def _measured(stimulus: Stimulus, grid: Grid) -> BlockValues:
    checkpoint()
    make_room(BYTES_PER_BLOCK * grid.y.count * grid.x.count)
    return measure(level(stimulus, grid.x.scale), grid)


def block_values(stimulus: Stimulus, parameters: AsymmetryParameters, scale: int) -> BlockValues:
    return _measured(stimulus, _grid(stimulus, parameters, scale))


@stage
def _combined(stimulus: Stimulus, parameters: AsymmetryParameters) -> np.ndarray:
    return combine(
        stimulus.shape, parameters, lambda scale: block_values(stimulus, parameters, scale)
    )


@dataclass(frozen=True, eq=False)
class Map:
    values: np.ndarray
    peak: float

    @classmethod
    def of(cls, values: np.ndarray) -> "Map":
        return cls(values, float(values.max()))


@stage
def _saliency(
    stimulus: Stimulus, parameters: AsymmetryParameters, afterwards: FinishParameters
) -> Map:
    values = finish(_combined(stimulus, parameters), afterwards)
    return Map.of(values)


def saliency(scene: Scene) -> Map:
    return _saliency(scene.stimulus, scene.asymmetry, scene.finish)


@stage
def _feature_map(stimulus: Stimulus, grid: Grid, channel: str, element: str) -> Map:
    values = _measured(stimulus, grid).sampled(channel, element, *map(np.arange, stimulus.shape))
    return Map.of(values)


def _inspected_grid(scene: Scene) -> Grid:
    return _grid(scene.stimulus, scene.asymmetry, scene.view.inspect_scale)


def enlarged_map(scene: Scene) -> tuple[tuple[str, int, str], Map] | None:
    """The channel, scale and element of the enlarged feature map, and the map."""
    channel, scale, element = (
        scene.view.inspect_channel,
        scene.view.inspect_scale,
        scene.view.enlarge,
    )
    if element is None:
        return None
    return (channel, scale, element), _feature_map(
        scene.stimulus, _inspected_grid(scene), channel, element
    )


def grid_lines(scene: Scene) -> np.ndarray:
    """The block boundaries as (n, 2, 2) segments, or none if the grid is not asked for."""
    if not scene.view.grid:
        return _NO_LINES
    grid = _inspected_grid(scene)
    xs, ys = grid.x.edges(), grid.y.edges()
    return np.array(
        [[(x, ys[0]), (x, ys[-1])] for x in xs] + [[(xs[0], y), (xs[-1], y)] for y in ys]
    )


def inspected_box(scene: Scene) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of the inspected block."""
    grid, (x, y) = _inspected_grid(scene), scene.inspected
    left, right = grid.x.edges()[grid.x.block_at(x) :][:2]
    top, bottom = grid.y.edges()[grid.y.block_at(y) :][:2]
    return left, top, right, bottom


@dataclass(frozen=True, eq=False)
class Wall:
    """Thumbnails of the selected feature maps, as tiles[channel, scale, element, y, x]."""

    parameters: AsymmetryParameters
    tiles: np.ndarray
    peak: float


@stage
def _wall(stimulus: Stimulus, parameters: AsymmetryParameters) -> Wall:
    parameters.require_selection()
    factor = THUMBNAIL_SIDE / max(stimulus.shape)
    counts = [max(1, round(length * factor)) for length in stimulus.shape]
    ys, xs = (
        (np.arange(count) + 0.5) * (length / count) - 0.5
        for count, length in zip(counts, stimulus.shape, strict=True)
    )
    layers = []
    for scale in parameters.scales:
        measured = block_values(stimulus, parameters, scale)
        layers.append(
            [
                [measured.sampled(channel, element, ys, xs) for element in parameters.elements]
                for channel in parameters.channels
            ]
        )
    tiles = np.array(layers).swapaxes(0, 1)
    return Wall(parameters, tiles, float(tiles.max()))


def wall(scene: Scene) -> Wall:
    return _wall(scene.stimulus, scene.asymmetry)


@dataclass(frozen=True, eq=False)
class Inspection:
    """One block M: σM and |M − σM| for the eight elements, in the order of TRANSFORMS."""

    row: int
    column: int
    transformed: np.ndarray
    differences: np.ndarray

    @property
    def values(self) -> np.ndarray:
        return self.differences.mean(axis=(1, 2))

    @property
    def average(self) -> np.ndarray:
        """The average asymmetry matrix, ⅛ Σ |M − σM|."""
        return self.differences.mean(axis=0)


@stage
def _inspection(stimulus: Stimulus, grid: Grid, channel: str, row: int, column: int) -> Inspection:
    rows, columns = grid.y.pixels()[row], grid.x.pixels()[column]
    planes = level(stimulus, grid.x.scale).rows(rows[0], rows[-1] + 1)
    block = planes[:, list(CHANNELS).index(channel)][np.ix_(rows - rows[0], columns)]
    transformed = np.array([transform(block) for transform in TRANSFORMS.values()])
    return Inspection(row, column, transformed, abs(transformed - block))


def inspection(scene: Scene) -> Inspection:
    grid, (x, y) = _inspected_grid(scene), scene.inspected
    channel = scene.view.inspect_channel
    return _inspection(scene.stimulus, grid, channel, grid.y.block_at(y), grid.x.block_at(x))
