"""The grid of blocks: where it lies on the image, and the way from its values back to pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from salgui.models.compute import in_place, inlined, kernel, share, strips
from salgui.models.lanes import WIDTH, load, pick, store


@kernel
def _locate(
    places: np.ndarray, origin: float, side: int, last: int
) -> tuple[np.ndarray, np.ndarray]:
    before, fraction = np.empty(places.size, np.uint32), np.empty(places.size, np.float32)
    for k in range(places.size):
        steps = min(max((places[k] + origin) / side - 0.5, 0), last)
        before[k] = whole = np.int32(steps)
        fraction[k] = steps - whole
    return before, fraction


@dataclass(frozen=True)
class Axis:
    """The blocks along one side of one scale."""

    length: int  # of the side, in pixels of this scale
    size: int
    scale: int
    offset: int = 0

    @property
    def padding(self) -> int:
        """Pixels added before the first. Unshifted, that is the smaller half of all added."""
        return (-self.length % self.size // 2 - self.offset) % self.size

    @property
    def count(self) -> int:
        return -(-(self.padding + self.length) // self.size)

    def pixels(self) -> np.ndarray:
        """The (count, size) pixels of the blocks, the outermost repeated as padding."""
        padded = np.arange(-self.padding, self.count * self.size - self.padding)
        return padded.clip(0, self.length - 1).reshape(-1, self.size)

    def edges(self) -> np.ndarray:
        """The count + 1 block boundaries in image coordinates, where pixel 0 spans ±0.5."""
        return (np.arange(self.count + 1) * self.size - self.padding) * self.scale - 0.5

    def block_at(self, position: float) -> int:
        return int(np.searchsorted(self.edges()[1:-1], position, side="right"))

    def between(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For rising image coordinates, the block centre before each and how far on it is."""
        origin, side = 0.5 + self.padding * self.scale, self.size * self.scale
        return _locate(np.ascontiguousarray(positions, float), origin, side, self.count - 1)


@dataclass(frozen=True)
class Grid:
    y: Axis
    x: Axis

    def between(self, ys: np.ndarray, xs: np.ndarray) -> tuple[np.ndarray, ...]:
        """What `add_bilinear` needs to reach the image coordinates ys × xs."""
        return *self.y.between(ys), *self.x.between(xs)


@inlined
def _widen(values: np.ndarray, before: np.ndarray, fraction: np.ndarray, out: np.ndarray) -> None:
    # As far as they go, `WIDTH` pixels at once: the image's own lie among as many blocks.
    x = 0
    while x + WIDTH <= out.size and before[x + WIDTH - 1] < before[x] + WIDTH < values.size:
        left, right = pick(values, before[x], before, x), pick(values, before[x] + 1, before, x)
        store(out, x, left + load(fraction, x) * (right - left))
        x += WIDTH
    last = np.uint32(values.size - 1)
    for k in range(np.uint32(x), np.uint32(out.size)):
        low, high = values[before[k]], values[min(np.uint32(before[k] + 1), last)]
        out[k] = low + fraction[k] * (high - low)


@in_place
def _add_rows(
    out: np.ndarray,
    lines: np.ndarray,
    fresh: bool,
    values: np.ndarray,
    above: np.ndarray,
    down: np.ndarray,
    before: np.ndarray,
    across: np.ndarray,
) -> None:
    upper, lower, current = lines[0], lines[1], -2
    for y in range(out.shape[0]):
        if above[y] != current:
            if above[y] == current + 1:
                upper, lower = lower, upper
            else:
                _widen(values[above[y]], before, across, upper)
            current = above[y]
            _widen(values[min(current + 1, values.shape[0] - 1)], before, across, lower)
        row, fraction = out[y], down[y]
        for x in range(row.size):
            value = upper[x] + fraction * (lower[x] - upper[x])
            row[x] = value if fresh else row[x] + value


def add_bilinear(out: np.ndarray, fresh: bool, values: np.ndarray, *plan: np.ndarray) -> None:
    """Add interpolated values to `out`, or if it is `fresh`, write them over what it holds."""
    _add_rows(out, np.empty((2, out.shape[1]), np.float32), fresh, values, *plan)


def interpolate(
    layers: Sequence[tuple[Grid, np.ndarray]], ys: np.ndarray, xs: np.ndarray
) -> np.ndarray:
    """Sum block values, each interpolated bilinearly between block centres, at ys × xs."""
    out = np.empty((ys.size, xs.size), np.float32)
    plans = [(values, *grid.between(ys, xs)) for grid, values in layers]

    def fill(strip: slice) -> None:
        for n, (values, above, down, before, across) in enumerate(plans):
            add_bilinear(out[strip], n == 0, values, above[strip], down[strip], before, across)

    share(fill, strips(*out.shape, 150_000))
    return out
