"""The filters of the Itti–Koch model, on float32 planes with reflected borders."""

import numpy as np

from salgui.models.compute import kernel

F = np.float32

# Gabor filters with σ = 2 and a wavelength of 6, in pixels of their level. Each is a sum of
# separable ones: the envelope times a wave along an axis, or along a diagonal.
_REACH = 5
_OFFSETS = np.arange(-_REACH, _REACH + 1)
_ENVELOPE = np.exp(-(_OFFSETS**2) / 8) / np.exp(-(_OFFSETS**2) / 8).sum()
_STRAIGHT, _SLANT = (_ENVELOPE * np.exp(2j * np.pi / 6 * k * _OFFSETS) for k in (1, 0.5**0.5))
_TAPS = np.array([_ENVELOPE, _STRAIGHT.real, _STRAIGHT.imag, _SLANT.real, _SLANT.imag], np.float32)
# The taps down and across of the nine separable filters, in the order that `gabor_energies` uses.
_FILTERS = np.array([(0, 0), (0, 1), (0, 2), (1, 0), (2, 0), (3, 3), (3, 4), (4, 3), (4, 4)])
# The even filters lose their means, so that a uniform field gives no response.
_STRAIGHT_MEAN, _SLANT_MEAN = np.float32(_STRAIGHT.sum().real), np.float32(_SLANT.sum().real ** 2)


@kernel
def _reflected(index: int, length: int) -> int:
    if 0 <= index < length:
        return index
    index %= 2 * length
    return min(index, 2 * length - 1 - index)


@kernel
def _fill_margins(line: np.ndarray, lead: int, width: int) -> None:
    for x in range(lead):
        line[x] = line[lead + _reflected(x - lead, width)]
    for x in range(lead + width, len(line)):
        line[x] = line[lead + _reflected(x - lead, width)]


@kernel
def _binomial(a: F, b: F, c: F, d: F, e: F, f: F) -> F:
    """Six taps keep each level centred on the one before."""
    return (a + f) * F(1 / 32) + (b + e) * F(5 / 32) + (c + d) * F(10 / 32)


@kernel
def reduce(plane: np.ndarray) -> np.ndarray:
    """The next level of a pyramid."""
    height, width = plane.shape
    out = np.empty(((height + 1) // 2, (width + 1) // 2), np.float32)
    line = np.empty(width + 5, np.float32)
    middle = line[2:]
    for y in range(len(out)):
        a, b = plane[_reflected(2 * y - 2, height)], plane[_reflected(2 * y - 1, height)]
        c, d = plane[2 * y], plane[_reflected(2 * y + 1, height)]
        e, f = plane[_reflected(2 * y + 2, height)], plane[_reflected(2 * y + 3, height)]
        for x in range(width):
            middle[x] = _binomial(a[x], b[x], c[x], d[x], e[x], f[x])
        _fill_margins(line, 2, width)
        for x in range(out.shape[1]):
            k = 2 * x
            out[y, x] = _binomial(
                line[k], line[k + 1], line[k + 2], line[k + 3], line[k + 4], line[k + 5]
            )
    return out


@kernel
def _weighted(source: np.ndarray, step: int, taps: np.ndarray, out: np.ndarray) -> None:
    for x in range(out.size):
        total = np.float32(0)
        for tap in range(2 * _REACH + 1):
            total += taps[tap] * source[np.uint64(x + tap * step)]
        out[x] = total


@kernel
def gabor_energies(plane: np.ndarray, first: int, last: int, out: np.ndarray) -> None:
    """Write these rows of the energies at 0°, 45°, 90° and 135° to out[orientation]."""
    height, width = plane.shape
    wide = width + 2 * _REACH
    padded = np.empty((last - first + 2 * _REACH, wide), np.float32)
    for y in range(len(padded)):
        source, middle = plane[_reflected(first + y - _REACH, height)], padded[y, _REACH:]
        for x in range(width):
            middle[x] = source[x]
        _fill_margins(padded[y], _REACH, width)
    lines, parts = np.empty((len(_TAPS), wide), np.float32), np.empty((9, width), np.float32)
    for y in range(first, last):
        for down in range(len(_TAPS)):
            _weighted(padded[y - first :].ravel(), wide, _TAPS[down], lines[down])
        for part in range(9):
            _weighted(lines[_FILTERS[part, 0]], 1, _TAPS[_FILTERS[part, 1]], parts[part])
        for turn in range(2):
            row, sign = out[2 * turn, y], np.float32(1 - 2 * turn)
            cosine, sine = parts[1 + 2 * turn], parts[2 + 2 * turn]
            for x in range(width):
                even = cosine[x] - _STRAIGHT_MEAN * parts[0, x]
                row[x] = np.sqrt(even * even + sine[x] * sine[x])
            row = out[2 * turn + 1, y]
            for x in range(width):
                even = parts[5, x] - sign * parts[8, x] - _SLANT_MEAN * parts[0, x]
                odd = parts[7, x] + sign * parts[6, x]
                row[x] = np.sqrt(even * even + odd * odd)
