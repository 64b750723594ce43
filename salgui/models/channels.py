"""Luminance and colour opponency at each scale."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from salgui.models.compute import in_place, inlined, share, strips
from salgui.models.pixels import frozen, white


@inlined
def _opponent(rgb: np.ndarray, unit: np.float32, line: np.ndarray, left: int) -> None:
    """Walther and Koch's three channels of one row.

    With m = max(r, g, b) they are (r + g + b)/3, (r − g)/2m and (b − min(r, g))/2m.
    The last two are 0 where m < 0.1.
    """
    luminance, red_green, blue_yellow = line[0, left:], line[1, left:], line[2, left:]
    for i in range(rgb.size // 3):
        r, g, b = np.float32(rgb[3 * i]), np.float32(rgb[3 * i + 1]), np.float32(rgb[3 * i + 2])
        most = max(r, g, b)
        gain = np.float32(0.5) / most if most * unit >= np.float32(0.1) else np.float32(0)
        luminance[i] = (r + g + b) * (unit * np.float32(1 / 3))
        red_green[i], blue_yellow[i] = (r - g) * gain, (b - min(r, g)) * gain


@inlined
def _halve(upper: np.ndarray, lower: np.ndarray, out: np.ndarray) -> None:
    for x in range(upper.size // 2):
        left, right = upper[2 * x] + lower[2 * x], upper[2 * x + 1] + lower[2 * x + 1]
        out[x] = (left + right) * np.float32(0.25)
    if upper.size % 2:
        out[-1] = (upper[-1] + lower[-1]) * np.float32(0.5)


class Source(NamedTuple):
    """A level's data for kernels. One array is empty, so that the scales share their code."""

    rgb: np.ndarray
    unit: np.float32
    planes: np.ndarray


@in_place
def read_band(source: Source, start: int, left: int, band: np.ndarray, half: np.ndarray) -> None:
    """Fill band[y, channel, left + x] with a level's rows from `start`, and repeat their ends.

    While they are in the processor's cache, the pairs that begin here are averaged into `half`,
    unless that is empty.
    """
    rgb, unit, planes = source
    last, right = len(rgb) + len(planes) - 1, left + rgb.shape[1] // 3 + planes.shape[2]
    for y in range(len(band)):
        if len(rgb):
            _opponent(rgb[start + y], unit, band[y], left)
        for channel in range(3):
            line = band[y, channel]
            inner, after = line[left:right], line[right:]
            if len(planes):
                stored = planes[start + y, channel]
                for x in range(stored.size):
                    inner[x] = stored[x]
            line[:left], after[:] = inner[0], inner[-1]
            odd = (start + y) % 2
            if len(half) and y >= odd and (odd or start + y == last):
                _halve(band[y - odd, channel, left:right], inner, half[(start + y) // 2, channel])


NO_HALF, _NO_RGB = np.empty((0, 3, 0), np.float32), frozen(np.empty((0, 0), np.uint8))


@dataclass(frozen=True, eq=False)
class Level:
    """The channels at one scale.

    At scale 1 `data` is the RGB image itself. Its channels are made band by band as they are
    read, which is faster than storing twelve bytes a pixel. At other scales it is (H, 3, W).
    """

    scale: int
    data: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return self.data.shape[:2] if self.scale == 1 else self.data.shape[::2]

    @property
    def source(self) -> Source:
        if self.scale > 1:
            return Source(_NO_RGB, np.float32(1), self.data)
        rgb = frozen(np.ascontiguousarray(self.data).reshape(len(self.data), -1))
        return Source(rgb, np.float32(1 / white(rgb)), NO_HALF)

    def rows(self, start: int, stop: int, half: np.ndarray = NO_HALF) -> np.ndarray:
        """As (stop − start, 3, W)."""
        band = np.empty((min(stop, self.shape[0]) - start, 3, self.shape[1]), np.float32)
        read_band(self.source, int(start), 0, band, half)
        return band

    def blank_half(self) -> "Level":
        """The next level, yet to be written."""
        height, width = self.shape
        return Level(2 * self.scale, np.empty(((height + 1) // 2, 3, (width + 1) // 2), np.float32))

    def halved(self) -> "Level":
        """The next level: 2×2 means, an odd side repeating its last row or column."""
        half = self.blank_half()
        share(
            lambda strip: self.rows(2 * strip.start, 2 * strip.stop, half.data),
            strips(half.shape[0], 2 * self.shape[1]),
        )
        return half
