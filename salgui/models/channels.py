"""Luminance and colour opponency at each scale."""

from dataclasses import dataclass

import numpy as np

from salgui.models.compute import kernel, share, strips
from salgui.models.pixels import frozen, white


@kernel
def _opponent(rgb: np.ndarray, unit: np.float32, planes: np.ndarray) -> None:
    luminance, red_green, blue_yellow = planes[0], planes[1], planes[2]
    for i in range(luminance.size):
        r = np.float32(rgb[3 * i]) * unit
        g = np.float32(rgb[3 * i + 1]) * unit
        b = np.float32(rgb[3 * i + 2]) * unit
        most = max(r, g, b)
        gain = np.float32(0.5) / most if most >= np.float32(0.1) else np.float32(0)
        luminance[i] = (r + g + b) * np.float32(1 / 3)
        # Subtracting before scaling keeps the opponent channels of grey pixels exactly zero.
        r, g, b = np.float32(rgb[3 * i]), np.float32(rgb[3 * i + 1]), np.float32(rgb[3 * i + 2])
        red_green[i] = (r - g) * unit * gain
        blue_yellow[i] = (b - min(r, g)) * unit * gain


@kernel
def _halve(planes: np.ndarray, out: np.ndarray, first_row: int) -> None:
    _, height, width = planes.shape
    for channel in range(3):
        for y in range((height + 1) // 2):
            upper, lower = planes[channel, 2 * y], planes[channel, min(2 * y + 1, height - 1)]
            row = out[channel, first_row + y]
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
    _opponent(frozen(rgb.ravel()), np.float32(1 / white(rgb)), planes.reshape(3, -1))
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

    def halved(self) -> "Level":
        """The next level: 2×2 means, an odd side repeating its last row or column."""
        height, width = self.shape
        out = np.empty((3, (height + 1) // 2, (width + 1) // 2), np.float32)
        share(
            lambda strip: _halve(self.rows(2 * strip.start, 2 * strip.stop), out, strip.start),
            strips(out.shape[1], 2 * width),
        )
        return Level(2 * self.scale, out)
