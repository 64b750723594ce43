"""The saliency model of Itti, Koch and Niebur (1998), and the order of attention on any map."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from salgui.models.blocks import Axis, Grid, add_bilinear, interpolate
from salgui.models.compute import checkpoint, in_place, kernel, share, strips
from salgui.models.finish import finish
from salgui.models.parameters import FinishParameters
from salgui.models.pixels import as_rgb, white
from salgui.models.pyramids import gabor_energies, reduce

PAIRS = [(centre, centre + step) for centre in (2, 3, 4) for step in (3, 4)]
SUM_LEVEL = 4
FLAT = 1e-6
LEAST_PEAK = 0.1

Pyramid = dict[int, np.ndarray]


@in_place
def _channels(rgb: np.ndarray, unit: np.float32, dark: np.float32, planes: np.ndarray) -> None:
    intensity, red_green, blue_yellow = planes[0], planes[1], planes[2]
    zero, half = np.float32(0), np.float32(0.5)
    for i in range(len(rgb) // 3):
        r, g, b = np.float32(rgb[3 * i]), np.float32(rgb[3 * i + 1]), np.float32(rgb[3 * i + 2])
        total = r + g + b
        gain = np.float32(3) / total if total > dark else zero
        red, green = max(r - half * (g + b), zero), max(g - half * (r + b), zero)
        blue, yellow = max(b - half * (r + g), zero), max(min(r, g) - b, zero)
        intensity[i] = total * unit
        red_green[i], blue_yellow[i] = (red - green) * gain, (blue - yellow) * gain


@kernel
def _extremes(values: np.ndarray) -> np.ndarray:
    """The least and greatest magnitude. Their bits sort alike, and as integers this vectorises."""
    bits, low, high = values.view(np.int32), np.int32(2**31 - 1), np.int32(0)
    for i in range(bits.size):
        magnitude = np.int32(bits[i] & (2**31 - 1))
        low, high = min(low, magnitude), max(high, magnitude)
    return np.array([low, high]).view(np.float32)


@kernel
def _brightest(rgb: np.ndarray) -> float:
    totals = np.empty(len(rgb) // 3, np.float32)
    for i in range(totals.size):
        totals[i] = np.float32(rgb[3 * i]) + np.float32(rgb[3 * i + 1]) + np.float32(rgb[3 * i + 2])
    return float(_extremes(totals)[1])


@kernel
def _add_normalised(values: np.ndarray, total: np.ndarray) -> None:
    """Add N(|values|). Of equal neighbours, the first counts as the local maximum."""
    (height, width), (low, high) = values.shape, _extremes(values.ravel())
    if high - low < FLAT:
        return
    scaled = np.zeros((height + 2, width + 2), np.float32)
    for y in range(height):
        for x in range(width):
            scaled[y + 1, x + 1] = (abs(values[y, x]) - low) / (high - low)
    peaks, count = 0.0, 0.0
    for y in range(height):
        above, row, below = scaled[y], scaled[y + 1], scaled[y + 2]
        row_peaks = row_count = np.float32(0)
        for x in range(width):
            before = max(above[x], above[x + 1], above[x + 2], row[x], np.float32(LEAST_PEAK))
            after = max(row[x + 2], below[x], below[x + 1], below[x + 2])
            peak = np.float32((row[x + 1] > before) & (row[x + 1] >= after))
            row_peaks, row_count = row_peaks + peak * row[x + 1], row_count + peak
        peaks, count = peaks + float(row_peaks), count + float(row_count)
    gain = np.float32((1 - (peaks - 1) / (count - 1)) ** 2 if count > 1 else 1)
    for y in range(height):
        for x in range(width):
            total[y, x] += gain * scaled[y + 1, x + 1]


def normalise(values: np.ndarray) -> np.ndarray:
    """N(·): scale to [0, 1], and multiply by (1 − the mean of the other local maxima)²."""
    out = np.zeros_like(values)
    _add_normalised(values, out)
    return out


def _grid(shape: tuple[int, ...], levels: int) -> Grid:
    return Grid(*(Axis(length, 1, 2**levels) for length in shape))


def _expand(plane: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return interpolate([(_grid(plane.shape, SUM_LEVEL), plane)], *map(np.arange, shape[:2]))


def _second_level(rgb: np.ndarray) -> np.ndarray:
    """The three channels at level 2, by strips, so that the larger levels never exist whole."""
    height, width, _ = rgb.shape
    peaks: list[float] = []
    share(lambda rows: peaks.append(_brightest(rgb[rows].ravel())), strips(height, width))
    unit, dark = np.float32(1 / (3 * white(rgb))), np.float32(0.1 * max(peaks))
    out = np.empty((3, -(-height // 4), -(-width // 4)), np.float32)

    def fill(strip: slice) -> None:
        margin = min(strip.start, 2)  # rows of level 2, which cover the reach of both filters
        rows = rgb[4 * (strip.start - margin) : 4 * (strip.stop + 2)]
        planes = np.empty((3, len(rows), width), np.float32)
        _channels(rows.ravel(), unit, dark, planes.reshape(3, -1))
        for plane, level in zip(planes, out, strict=True):
            level[strip] = reduce(reduce(plane))[margin:][: strip.stop - strip.start]

    share(fill, strips(out.shape[1], min(4 * width, 4096)))
    return out


def _pyramid(plane: np.ndarray) -> Pyramid:
    """Levels 2 to 8, ending early at a single pixel."""
    levels = {2: plane}
    while (top := max(levels)) < 8 and levels[top].size > 1:
        levels[top + 1] = reduce(levels[top])
    return levels


def _oriented(grey: Pyramid) -> list[Pyramid]:
    energies = {n: np.empty((4, *plane.shape), np.float32) for n, plane in grey.items()}
    parts = [
        (n, rows) for n, plane in grey.items() for rows in strips(len(plane), 3 * plane.shape[1])
    ]
    share(lambda p: gabor_energies(grey[p[0]], p[1].start, p[1].stop, energies[p[0]]), parts)
    return [{n: each[turn] for n, each in energies.items()} for turn in range(4)]


def _contrast_sums(pyramids: list[Pyramid], shape: tuple[int, int]) -> np.ndarray:
    """For each pyramid, Σ N(|centre − surround|) over the pairs that it has, at SUM_LEVEL."""
    sums, first = np.zeros((len(pyramids), *shape), np.float32), pyramids[0]
    plans = {
        (c, s): _grid(first[s].shape, s - c).between(*map(np.arange, first[c].shape))
        for c, s in PAIRS
        if s in first
    }

    def fill(index: int) -> None:
        levels, level = pyramids[index], 2
        total = np.zeros_like(levels[level])
        for (centre, surround), plan in plans.items():
            if centre > level:
                total, level = reduce(total), centre
            difference = -levels[centre]
            add_bilinear(difference, False, levels[surround], *plan)
            _add_normalised(difference, total)
        for _ in range(level, SUM_LEVEL):
            total = reduce(total)
        sums[index] = total

    share(fill, range(len(pyramids)))
    return sums


@dataclass(frozen=True, eq=False)
class Itti:
    """A saliency map, float32 (H, W), and the three normalised conspicuity maps at 1/16 size."""

    saliency: np.ndarray
    coarse: Mapping[str, np.ndarray]

    def conspicuity(self, name: str) -> np.ndarray:
        """The map of "intensity", "colour" or "orientation", as (H, W)."""
        if name not in self.coarse:
            raise ValueError(f"name must be among {', '.join(self.coarse)}, not {name!r}")
        return _expand(self.coarse[name], self.saliency.shape)


def itti_saliency(
    image: ArrayLike,
    *,
    blur: float = FinishParameters.blur,
    border_fade: float = FinishParameters.border_fade,
    centre_prior: bool = FinishParameters.centre_prior,
) -> Itti:
    """Compute the saliency map of Itti, Koch and Niebur (1998).

    Intensity, two colour opponencies and four Gabor orientations give 42 centre–surround maps.
    Each passes through N(·), they add up to three conspicuity maps, and the saliency is
    (N(intensity) + N(colour) + N(orientation))/3.

    Parameters
    ----------
    image : (H, W) or (H, W, 3) array
        uint8, uint16, or float in [0, 1].
    blur, border_fade, centre_prior
        As for `asymmetry_saliency`.

    Returns
    -------
    Itti
        With `saliency` and `conspicuity(name)`.

    Examples
    --------
    >>> image = np.zeros((256, 256))
    >>> image[64:80, 160:176] = 1
    >>> from salgui.models.attention import attention_order
    >>> (attention_order(itti_saliency(image).saliency, 1) // 16).tolist()
    [[10, 4]]
    """
    afterwards, rgb = FinishParameters(blur, border_fade, centre_prior), as_rgb(image)
    height, width, _ = rgb.shape
    pyramids = [_pyramid(plane) for plane in _second_level(rgb)]
    checkpoint()
    shape = -(-height // 2**SUM_LEVEL), -(-width // 2**SUM_LEVEL)
    sums = _contrast_sums(pyramids + _oriented(pyramids[0]), shape)
    coarse = {
        "intensity": normalise(sums[0]),
        "colour": normalise(sums[1] + sums[2]),
        "orientation": normalise(np.sum([normalise(each) for each in sums[3:]], axis=0)),
    }
    saliency = _expand(np.mean(list(coarse.values()), axis=0), rgb.shape)
    return Itti(finish(saliency, afterwards), coarse)
