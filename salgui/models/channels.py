"""Luminance and colour opponency at each scale."""

from dataclasses import dataclass

import numpy as np

from salgui.models.compute import kernel, share, strips
from salgui.models.pixels import frozen, white


@kernel
def _opponent(rows: np.ndarray, unit: np.float32, planes: np.ndarray) -> None:
    # Row by row, so that no rounding can depend on the strip that a pixel lies in.
    for y in range(len(rows)):
        rgb, luminance, red_green, blue_yellow = rows[y], planes[0, y], planes[1, y], planes[2, y]
        for i in range(luminance.size):
            r, g, b = np.float32(rgb[3 * i]), np.float32(rgb[3 * i + 1]), np.float32(rgb[3 * i + 2])
            most = max(r, g, b)
            gain = np.float32(0.5) / most if most * unit >= np.float32(0.1) else np.float32(0)
            luminance[i] = (r + g + b) * (unit * np.float32(1 / 3))
            red_green[i], blue_yellow[i] = (r - g) * gain, (b - min(r, g)) * gain


@kernel
def _halve(planes: np.ndarray, start: int, stop: int, out: np.ndarray, first_row: int) -> None:
    width = planes.shape[2]
    for channel in range(3):
        for y in range(start, stop, 2):
            upper, lower = planes[channel, y], planes[channel, min(y + 1, stop - 1)]
            row = out[channel, first_row + (y - start) // 2]
            for x in range(width // 2):
                left, right = upper[2 * x] + lower[2 * x], upper[2 * x + 1] + lower[2 * x + 1]
                row[x] = (left + right) * np.float32(0.25)
            if width % 2:
                row[-1] = (upper[-1] + lower[-1]) * np.float32(0.5)


def opponent_channels(rgb: np.ndarray) -> np.ndarray:
    """Walther and Koch's three channels of an (H, W, 3) image, as float32 (3, H, W).

    With m = max(r, g, b) they are (r + g + b)/3, (r − g)/2m and (b − min(r, g))/2m.
    The last two are 0 where m < 0.1.
    """
    planes = np.empty((3, *rgb.shape[:2]), np.float32)
    _opponent(
        frozen(np.ascontiguousarray(rgb).reshape(len(rgb), -1)), np.float32(1 / white(rgb)), planes
    )
    return planes


@dataclass(frozen=True, eq=False)
class Level:
    """The channels at one scale.

    At scale 1 `data` is the RGB image itself. Its channels are made strip by strip as they are
    read, which is faster than storing twelve bytes a pixel. At other scales it is (3, H, W).
    """

    scale: int
    data: np.ndarray

    @property
    def shape(self) -> tuple[int, int]:
        return self.data.shape[:2] if self.scale == 1 else self.data.shape[1:]

    def rows(self, start: int, stop: int) -> np.ndarray:
        if self.scale == 1:
            return opponent_channels(self.data[start:stop])
        return np.ascontiguousarray(self.data[:, start:stop])

    def holding(self, start: int, stop: int, half: "Level | None") -> tuple[np.ndarray, int]:
        """Contiguous planes that include these rows, and the row that they begin with.

        While they are in the processor's cache, their share of the next level is written to `half`.
        """
        stop = min(stop + stop % 2, self.shape[0])
        planes, first = (self.rows(start, stop), start) if self.scale == 1 else (self.data, 0)
        if half:
            _halve(planes, start + start % 2 - first, stop - first, half.data, (start + 1) // 2)
        return planes, first

    def blank_half(self) -> "Level":
        """The next level, yet to be written."""
        height, width = self.shape
        return Level(2 * self.scale, np.empty((3, (height + 1) // 2, (width + 1) // 2), np.float32))

    def halved(self) -> "Level":
        """The next level: 2×2 means, an odd side repeating its last row or column."""
        half = self.blank_half()
        share(
            lambda strip: self.holding(2 * strip.start, 2 * strip.stop, half),
            strips(half.shape[0], 2 * self.shape[1]),
        )
        return half
