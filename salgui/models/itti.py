"""The saliency model of Itti, Koch and Niebur (1998), and the order of attention on any map."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from salgui.models.blocks import Axis, Grid, interpolate
from salgui.models.compute import checkpoint, kernel, share, strips
from salgui.models.finish import finish
from salgui.models.parameters import FinishParameters
from salgui.models.pixels import as_rgb, frozen, white

PAIRS = [(centre, centre + step) for centre in (2, 3, 4) for step in (3, 4)]
SUM_LEVEL = 4
FLAT = 1e-6
LEAST_PEAK = 0.1

# Six taps keep each level centred on the one before.
_BINOMIAL = np.array([1, 5, 10, 10, 5, 1], np.float32) / 32
# Gabor filters with σ = 2 and a wavelength of 6, in pixels of their level.
_OFFSETS = np.arange(-5, 6)
_ENVELOPE = np.exp(-(_OFFSETS**2) / 8) / np.exp(-(_OFFSETS**2) / 8).sum()
_FREQUENCY = 2 * np.pi / 6


@kernel
def _reflected(index: int, length: int) -> int:
    index %= 2 * length
    return min(index, 2 * length - 1 - index)


@kernel
def _filter(plane: np.ndarray, down: np.ndarray, across: np.ndarray, step: int) -> np.ndarray:
    """Apply a separable filter with reflected borders, and keep every `step`th pixel."""
    height, width = plane.shape
    out = np.zeros((-(-height // step), -(-width // step)), np.float32)
    lead = (len(down) - 1) // 2
    line = np.empty(width + len(across) + step, np.float32)
    phase = np.empty(out.shape[1] + len(across), np.float32)
    middle = line[lead : lead + width]
    for y in range(out.shape[0]):
        middle[:] = 0
        for tap in range(len(down)):
            source, weight = plane[_reflected(step * y + tap - lead, height)], down[tap]
            for x in range(width):
                middle[x] += weight * source[x]
        for x in range(lead):
            line[x] = middle[_reflected(x - lead, width)]
        for x in range(lead + width, len(line)):
            line[x] = middle[_reflected(x - lead, width)]
        row = out[y]
        for start in range(step):
            for x in range((len(line) - start) // step):
                phase[x] = line[np.uint32(start + step * x)]
            for tap in range(start, len(across), step):
                source, weight = phase[tap // step :], across[tap]
                for x in range(len(row)):
                    row[x] += weight * source[x]
    return out


@kernel
def _channels(
    rgb: np.ndarray, unit: np.float32, dark: np.float32, planes: np.ndarray, first: int
) -> None:
    intensity, red_green, blue_yellow = planes[0, first:], planes[1, first:], planes[2, first:]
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
def _brightest(rgb: np.ndarray) -> float:
    most = np.float32(0)
    for i in range(len(rgb) // 3):
        most = max(
            most, np.float32(rgb[3 * i]) + np.float32(rgb[3 * i + 1]) + np.float32(rgb[3 * i + 2])
        )
    return float(most)


@kernel
def _peak_sum(values: np.ndarray) -> tuple[float, int]:
    """The sum and number of local maxima above LEAST_PEAK. Of equals, the first counts."""
    height, width = values.shape
    total, count = 0.0, 0
    for y in range(height):
        for x in range(width):
            value = values[y, x]
            if value <= LEAST_PEAK or (x and values[y, x - 1] >= value):
                continue
            peak = x + 1 == width or values[y, x + 1] <= value
            for near in range(max(x - 1, 0), min(x + 2, width)):
                peak = peak and (y == 0 or values[y - 1, near] < value)
                peak = peak and (y + 1 == height or values[y + 1, near] <= value)
            if peak:
                total, count = total + value, count + 1
    return total, count


def normalise(values: np.ndarray) -> np.ndarray:
    """N(·): scale to [0, 1], and multiply by (1 − the mean of the other local maxima)²."""
    low, high = values.min(), values.max()
    if high - low < FLAT:
        return np.zeros_like(values)
    scaled = (values - low) / (high - low)
    total, count = _peak_sum(scaled)
    scaled *= (1 - (total - 1) / (count - 1)) ** 2 if count > 1 else 1
    return scaled


def _reduce(plane: np.ndarray, times: int = 1) -> np.ndarray:
    for _ in range(times):
        plane = _filter(plane, _BINOMIAL, _BINOMIAL, 2)
    return plane


def _expand(plane: np.ndarray, levels: int, shape: tuple[int, ...]) -> np.ndarray:
    grid = Grid(*(Axis(length, 1, 2**levels) for length in plane.shape))
    return interpolate([(grid, plane)], np.arange(shape[0]), np.arange(shape[1]))


def _pyramid(plane: np.ndarray) -> dict[int, np.ndarray]:
    """Levels 2 to 8, ending early at a single pixel."""
    levels = {2: _reduce(plane, 2)}
    while (top := max(levels)) < 8 and levels[top].size > 1:
        levels[top + 1] = _reduce(levels[top])
    return levels


def _gabor_energy(plane: np.ndarray, smooth: np.ndarray, degrees: int) -> np.ndarray:
    angle = np.radians(degrees)
    down, across = (
        _ENVELOPE * np.exp(1j * _FREQUENCY * part * _OFFSETS)
        for part in (np.sin(angle), np.cos(angle))
    )

    def response(first: np.ndarray, second: np.ndarray) -> np.ndarray | float:
        first, second = first.astype(np.float32), second.astype(np.float32)
        return (
            _filter(plane, first, second, 1)
            if min(abs(first).max(), abs(second).max()) > 1e-9
            else 0.0
        )

    # The even filter loses its mean, so that a uniform field gives no response.
    mean = np.float32((down.sum() * across.sum()).real)
    even = response(down.real, across.real) - response(down.imag, across.imag) - mean * smooth
    odd = response(down.real, across.imag) + response(down.imag, across.real)
    return np.sqrt(even * even + odd * odd)


def _contrast_sum(
    pyramids: Iterable[Mapping[int, np.ndarray]], shape: tuple[int, ...]
) -> np.ndarray:
    """Σ N(|centre − surround|) over the pairs of levels that exist, at SUM_LEVEL."""
    total = np.zeros(shape, np.float32)
    for levels in pyramids:
        checkpoint()
        for centre, surround in PAIRS:
            if surround in levels:
                wide = _expand(levels[surround], surround - centre, levels[centre].shape)
                total += _reduce(normalise(abs(levels[centre] - wide)), SUM_LEVEL - centre)
    return total


@dataclass(frozen=True, eq=False)
class Itti:
    """A saliency map, float32 (H, W), and the three normalised conspicuity maps at 1/16 size."""

    saliency: np.ndarray
    coarse: Mapping[str, np.ndarray]

    def conspicuity(self, name: str) -> np.ndarray:
        """The map of "intensity", "colour" or "orientation", as (H, W)."""
        if name not in self.coarse:
            raise ValueError(f"name must be among {', '.join(self.coarse)}, not {name!r}")
        return _expand(self.coarse[name], SUM_LEVEL, self.saliency.shape)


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
    flat, planes = frozen(rgb.ravel()), np.empty((3, height * width), np.float32)
    unit, dark = np.float32(1 / (3 * white(rgb))), np.float32(0.1 * _brightest(flat))
    share(
        lambda part: _channels(
            flat[3 * part.start : 3 * part.stop], unit, dark, planes, part.start
        ),
        strips(height * width, 1),
    )
    pyramids: dict[int, dict[int, np.ndarray]] = {}
    share(lambda n: pyramids.update({n: _pyramid(planes[n].reshape(height, width))}), range(3))
    shape = -(-height // 2**SUM_LEVEL), -(-width // 2**SUM_LEVEL)
    envelope = _ENVELOPE.astype(np.float32)
    smooth = {level: _filter(plane, envelope, envelope, 1) for level, plane in pyramids[0].items()}
    oriented = (
        {
            level: _gabor_energy(plane, smooth[level], degrees)
            for level, plane in pyramids[0].items()
        }
        for degrees in (0, 45, 90, 135)
    )
    conspicuity = {
        "intensity": _contrast_sum([pyramids[0]], shape),
        "colour": _contrast_sum([pyramids[1], pyramids[2]], shape),
        "orientation": np.sum(
            [normalise(_contrast_sum([each], shape)) for each in oriented], axis=0
        ),
    }
    coarse = {name: normalise(values) for name, values in conspicuity.items()}
    saliency = _expand(np.mean(list(coarse.values()), axis=0), SUM_LEVEL, rgb.shape)
    return Itti(finish(saliency, afterwards), coarse)
