"""Saliency as asymmetry under D4 (Alsam, Sharma and Wrålsen)."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from salgui.models.blocks import Axis, Grid, interpolate
from salgui.models.channels import Level
from salgui.models.compute import kernel, share, strips
from salgui.models.d4 import SLOTS, measure_blocks
from salgui.models.finish import finish
from salgui.models.parameters import CHANNELS, AsymmetryParameters, FinishParameters
from salgui.models.pixels import as_rgb


@kernel
def _mix(values: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    for row in range(len(out)):
        for column in range(out.shape[1]):
            total = np.float32(0)
            for slot in range(6):
                for channel in range(3):
                    total += weights[slot, channel] * values[row, slot, channel, column]
            out[row, column] = total


@dataclass(frozen=True, eq=False)
class BlockValues:
    """The asymmetry of every block of one scale: values[row, slot, channel, column]."""

    grid: Grid
    values: np.ndarray

    def of(self, channel: str, element: str) -> np.ndarray:
        if channel not in CHANNELS:
            raise ValueError(f"channel must be among {', '.join(CHANNELS)}, not {channel!r}")
        if element not in SLOTS:
            raise ValueError(f"element must be among {', '.join(SLOTS)}, not {element!r}")
        return self.values[:, SLOTS[element], list(CHANNELS).index(channel)].copy()

    def mixed(self, weights: np.ndarray) -> np.ndarray:
        """Each block's sum of values times weights[slot, channel]."""
        out = np.empty((self.grid.y.count, self.grid.x.count), np.float32)
        share(
            lambda strip: _mix(self.values[strip], weights, out[strip]), strips(*out.shape, 30_000)
        )
        return out

    def sampled(self, channel: str, element: str, ys: np.ndarray, xs: np.ndarray) -> np.ndarray:
        """One feature map at the image coordinates ys × xs."""
        return interpolate([(self.grid, self.of(channel, element))], ys, xs)


@dataclass(frozen=True, eq=False)
class Asymmetry:
    """A saliency map, float32 (H, W), with the block values that it was made from."""

    saliency: np.ndarray
    scales: Mapping[int, BlockValues]

    def blocks(self, channel: str, scale: int, element: str) -> np.ndarray:
        """One value per block, as (rows, columns)."""
        return self._at(scale).of(channel, element)

    def feature_map(self, channel: str, scale: int, element: str) -> np.ndarray:
        """The block values interpolated onto the image's pixels, as (H, W)."""
        return self._at(scale).sampled(channel, element, *map(np.arange, self.saliency.shape))

    def _at(self, scale: int) -> BlockValues:
        if scale not in self.scales:
            raise ValueError(f"scale must be among {tuple(self.scales)}, not {scale!r}")
        return self.scales[scale]


def grid_on(level: Level, parameters: AsymmetryParameters) -> Grid:
    (height, width), size = level.shape, parameters.block_size
    return Grid(
        Axis(height, size, level.scale, parameters.offset_y),
        Axis(width, size, level.scale, parameters.offset_x),
    )


def measure(level: Level, grid: Grid, half: Level | None = None) -> BlockValues:
    """Measure every block under every element, in every channel, and write `half` on the way."""
    rows, columns = grid.y.pixels(), grid.x.pixels()
    values = np.empty((grid.y.count, 6, 3, grid.x.count), np.float32)

    def fill(strip: slice) -> None:
        wanted = rows[strip]
        planes, first = level.holding(int(wanted[0, 0]), int(wanted[-1, -1]) + 1, half)
        measure_blocks(planes, wanted - first, columns, values[strip])

    share(fill, strips(grid.y.count, grid.y.size * columns.size))
    return BlockValues(grid, values)


def combine(
    shape: tuple[int, ...], parameters: AsymmetryParameters, values_at: Callable[[int], BlockValues]
) -> Asymmetry:
    """Average the selected feature maps. Interpolation is linear, so each scale needs only one."""
    parameters.require_selection()
    scales = {scale: values_at(scale) for scale in parameters.scales}
    weights = np.zeros((6, 3), np.float32)
    for element in parameters.elements:
        weights[SLOTS[element]] += [channel in parameters.channels for channel in CHANNELS]
    weights /= weights.sum() * len(scales)
    layers = [(each.grid, each.mixed(weights)) for each in scales.values()]
    return Asymmetry(interpolate(layers, np.arange(shape[0]), np.arange(shape[1])), scales)


def asymmetry_of(level: Callable[[int], Level], parameters: AsymmetryParameters) -> Asymmetry:
    """The whole model, given the level at any scale."""
    return combine(
        level(1).shape,
        parameters,
        lambda scale: measure(level(scale), grid_on(level(scale), parameters)),
    )


def asymmetry_saliency(
    image: ArrayLike,
    block_size: int = AsymmetryParameters.block_size,
    scales: Iterable[int] = AsymmetryParameters.scales,
    elements: Iterable[str] = AsymmetryParameters.elements,
    channels: Iterable[str] = AsymmetryParameters.channels,
    *,
    offset_x: int = AsymmetryParameters.offset_x,
    offset_y: int = AsymmetryParameters.offset_y,
    blur: float = FinishParameters.blur,
    border_fade: float = FinishParameters.border_fade,
    centre_prior: bool = FinishParameters.centre_prior,
) -> Asymmetry:
    """Compute the group-based asymmetry map of an image.

    Each channel at each scale is cut into blocks. The value of a block M under an element σ of
    D4 is mean |M − σM|. The map is the mean of these values, interpolated onto the pixels. It is
    not rescaled, so maps of different images can be compared.

    Parameters
    ----------
    image : (H, W) or (H, W, 3) array
        uint8, uint16, or float in [0, 1].
    block_size : int
        The side of a block at every scale, from 2 to 128.
    scales : sequence of int
        Divisors of the image's size, among 1, 2, 4, 8 and 16.
    elements : sequence of str
        Among "rot90", "rot180", "rot270", "flip_lr", "flip_ud", "transpose", "antitranspose".
    channels : sequence of str
        Among "luminance", "red_green", "blue_yellow".
    offset_x, offset_y : int
        Move the grid right and down, in pixels of each scale.
    blur, border_fade, centre_prior
        Applied afterwards, to `saliency` alone: a Gaussian's σ in pixels, a ramp's width as a
        fraction of the longer side, and whether to multiply by a central Gaussian.

    Returns
    -------
    Asymmetry
        With `saliency`, `blocks(channel, scale, element)` and `feature_map(...)`.

    Examples
    --------
    >>> edge = np.zeros((20, 20))
    >>> edge[:, 10:] = 1
    >>> result = asymmetry_saliency(edge)
    >>> [result.blocks("luminance", 1, name).item() for name in ("flip_lr", "flip_ud", "rot90")]
    [1.0, 0.0, 0.5]
    """
    chosen = AsymmetryParameters(block_size, scales, elements, channels, offset_x, offset_y)  # type: ignore[arg-type]
    afterwards = FinishParameters(blur, border_fade, centre_prior)
    level, measured = Level(1, rgb := as_rgb(image)), {}
    while level.scale <= max(chosen.scales, default=0):
        if level.scale in chosen.scales:
            half = level.blank_half()
            wanted = half if level.scale < max(chosen.scales) else None
            measured[level.scale], level = measure(level, grid_on(level, chosen), wanted), half
        else:
            level = level.halved()
    raw = combine(rgb.shape, chosen, measured.__getitem__)
    return Asymmetry(finish(raw.saliency, afterwards), raw.scales)
