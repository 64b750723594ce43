"""Saliency as asymmetry under D4 (Alsam, Sharma and Wrålsen)."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from salgui.models.blocks import Axis, Grid, interpolate
from salgui.models.channels import NO_HALF, Level, Source, read_band
from salgui.models.compute import kernel, share, strips
from salgui.models.d4 import SLOTS, measure_blocks
from salgui.models.finish import finish
from salgui.models.lanes import WIDTH
from salgui.models.parameters import CHANNELS, AsymmetryParameters, FinishParameters
from salgui.models.pixels import as_rgb

_BAND_ROWS = 16  # few enough to stay in the processor's cache, where a block allows


@kernel
def _mix(values: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    across = out.shape[1]
    for row in range(len(out)):
        for column in range(across):
            total = np.float32(0)
            for slot in range(6):
                for channel in range(3):
                    at = np.uint64(channel * across + column)
                    total += weights[slot, channel] * values[row, slot, at]
            out[row, column] = total


@kernel
def _measure(
    source: Source,
    size: int,
    top: int,
    left: int,
    half: np.ndarray,
    values: np.ndarray,
    weights: np.ndarray,
    mixed: np.ndarray,
) -> None:
    """For rows of blocks that begin at the pixel (−left, top), which may be outside the level."""
    step, line = max(_BAND_ROWS // size, 1), 3 * mixed.shape[1] * size
    room = np.empty((step * size + 1) * line + WIDTH * size, np.float32)
    height, rows = len(source.rgb) + len(source.planes), np.empty((step, size), np.int64)
    for first in range(0, len(values), step):
        part, y = values[first : first + step], top + first * size
        start, stop = max(y, 0), min(y + len(part) * size, height)
        for k in range(len(part) * size):
            rows[k // size, k % size] = (min(max(y + k, 0), height - 1) - start) * line
        count = min(stop + stop % 2, height) - start
        read_band(source, start, left, room[: count * line].reshape(count, 3, line // 3), half)
        room[count * line : count * line + WIDTH * size] = 0  # which the last lanes run into
        measure_blocks(room, rows[: len(part)], part)
        if weights.size:
            _mix(part, weights, mixed[first : first + step])


@dataclass(frozen=True, eq=False)
class BlockValues:
    """The asymmetry of every block of one scale: values[row, slot, channel·columns + column]."""

    grid: Grid
    values: np.ndarray

    def of(self, channel: str, element: str) -> np.ndarray:
        if channel not in CHANNELS:
            raise ValueError(f"channel must be among {', '.join(CHANNELS)}, not {channel!r}")
        if element not in SLOTS:
            raise ValueError(f"element must be among {', '.join(SLOTS)}, not {element!r}")
        first = list(CHANNELS).index(channel) * self.grid.x.count
        return self.values[:, SLOTS[element], first : first + self.grid.x.count].copy()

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


def _measured(
    level: Level, grid: Grid, half: np.ndarray, weights: np.ndarray
) -> tuple[BlockValues, np.ndarray]:
    """The block values. On the way, unless those are empty, write `half` and mix by `weights`."""
    (down, across), size = (grid.y.count, grid.x.count), grid.x.size
    source, top, left = level.source, -grid.y.padding, grid.x.padding
    values = np.empty((down, 6, 3 * across + -3 * across % WIDTH), np.float32)
    mixed = np.empty((down * bool(weights.size), across), np.float32)

    def fill(part: slice) -> None:
        _measure(
            source, size, top + part.start * size, left, half, values[part], weights, mixed[part]
        )

    share(fill, strips(down, across * size**2, 150_000))
    return BlockValues(grid, values), mixed


def measure(level: Level, grid: Grid) -> BlockValues:
    """Measure every block under every element, in every channel."""
    return _measured(level, grid, NO_HALF, np.empty((0, 3), np.float32))[0]


def _weights(parameters: AsymmetryParameters) -> np.ndarray:
    """What each slot and channel of one scale counts in the mean of the selected feature maps."""
    parameters.require_selection()
    slots, channels = [SLOTS[each] for each in parameters.elements], parameters.channels
    maps = len(slots) * len(channels) * len(parameters.scales)
    shares = [[slots.count(slot) * (c in channels) / maps for c in CHANNELS] for slot in range(6)]
    return np.array(shares, np.float32)


def combine(
    shape: tuple[int, int], parameters: AsymmetryParameters, values_at: Callable[[int], BlockValues]
) -> np.ndarray:
    """Average the selected feature maps. Interpolation is linear, so each scale needs only one."""
    weights, scales = _weights(parameters), map(values_at, parameters.scales)
    return interpolate(
        [(each.grid, each.mixed(weights)) for each in scales], *map(np.arange, shape)
    )


def asymmetry_of(rgb: np.ndarray, parameters: AsymmetryParameters) -> Asymmetry:
    """The whole model at once, which passes over each level a single time."""
    level, weights, top = Level(1, rgb), _weights(parameters), max(parameters.scales)
    scales, layers = {}, []
    while level.scale <= top:
        if level.scale in parameters.scales:
            grid, half = grid_on(level, parameters), level.blank_half()
            wanted = half.data if level.scale < top else NO_HALF
            scales[level.scale], mixed = _measured(level, grid, wanted, weights)
            layers.append((grid, mixed))
            level = half
        else:
            level = level.halved()
    return Asymmetry(interpolate(layers, *map(np.arange, rgb.shape[:2])), scales)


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
    raw = asymmetry_of(as_rgb(image), chosen)
    return Asymmetry(finish(raw.saliency, afterwards), raw.scales)
