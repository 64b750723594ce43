"""The saliency maps as one would write them for speed with NumPy or OpenCV, in float32."""

import cv2
import numpy as np
import oracles

DISTINCT = [name for name in oracles.ELEMENTS if name != "rot270"]
_REFLECT = cv2.BORDER_REFLECT


def numpy_blocks(image, size):
    """{scale: (element, channel, row, column)}, for the six elements that differ."""
    r, g, b = np.ascontiguousarray(np.moveaxis(image, -1, 0))
    levels = np.arange(256, dtype=np.float32)
    gain = ((levels >= 25.5) / (2 * np.maximum(levels, 1))).take(np.maximum(np.maximum(r, g), b))
    planes = np.empty((3, *r.shape), np.float32)
    np.multiply(np.add(r, g, dtype=np.int16) + b, np.float32(1 / 765), out=planes[0])
    np.multiply(np.subtract(r, g, dtype=np.int16), gain, out=planes[1])
    np.multiply(np.subtract(b, np.minimum(r, g), dtype=np.int16), gain, out=planes[2])
    values = {}
    for scale in (1, 2, 4):
        pads = [oracles.padding(length, size, 0) for length in planes.shape[1:]]
        padded = np.pad(planes, [(0, 0), *pads], "edge")
        cut = padded.reshape(3, -1, size, padded.shape[2] // size, size)
        # With the blocks along the last axis, every loop is long and contiguous.
        m = np.ascontiguousarray(cut.transpose(2, 4, 0, 1, 3))
        turned, spare = m.swapaxes(0, 1), np.empty_like(m)
        moved = turned[::-1], m[::-1, ::-1], m[:, ::-1], m[::-1], turned, turned[::-1, ::-1]
        values[scale] = np.array(
            [np.abs(np.subtract(m, each, spare), spare).sum(axis=(0, 1)) for each in moved]
        ) / np.float32(size**2)
        if scale < 4:
            even = planes
            if planes.shape[1] % 2 or planes.shape[2] % 2:
                even = np.pad(planes, [(0, 0), *((0, n % 2) for n in planes.shape[1:])], "edge")
            rows = even[:, ::2] + even[:, 1::2]
            planes = (rows[..., ::2] + rows[..., 1::2]) * np.float32(0.25)
    return values


def fine_grained(image):
    return cv2.saliency.StaticSaliencyFineGrained_create().computeSaliency(image)[1]


def spectral_residual(image):
    return cv2.saliency.StaticSaliencySpectralResidual_create().computeSaliency(image)[1]


def _reduce(plane, times=1):
    """[1 4 6 4 1] and then a mean of two is the filter [1 5 10 10 5 1]."""
    for _ in range(times):
        smooth = cv2.GaussianBlur(plane, (5, 5), 0, borderType=_REFLECT)
        if plane.shape[0] % 2 or plane.shape[1] % 2:
            smooth = np.pad(smooth, [(0, n % 2) for n in plane.shape], "edge")
        plane = cv2.resize(smooth, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return plane


def _expand(plane, factor, shape):
    return cv2.resize(plane, None, fx=factor, fy=factor)[: shape[0], : shape[1]]


def _normalise(values):
    low, high, _, _ = cv2.minMaxLoc(values)
    if high - low < 1e-6:
        return np.zeros_like(values)
    values = cv2.normalize(values, None, 0, 1, cv2.NORM_MINMAX)
    peaks = values[(values == cv2.dilate(values, None)) & (values > 0.1)]
    return values * (1 - (peaks.sum() - 1) / (peaks.size - 1)) ** 2 if peaks.size > 1 else values


def _contrast(levels):
    total = 0
    for centre in (2, 3, 4):
        wide = (_expand(levels[centre + n], 2**n, levels[centre].shape) for n in (3, 4))
        first, second = (_normalise(cv2.absdiff(levels[centre], each)) for each in wide)
        total += _reduce(first + second, 4 - centre)
    return total


def _pyramid(plane):
    levels = {2: _reduce(plane, 2)}
    for level in range(3, 9):
        levels[level] = _reduce(levels[level - 1])
    return levels


def _gabor_kernels(degrees):
    y, x = np.mgrid[-5:6, -5:6]
    envelope = np.exp(-(x**2 + y**2) / 8)
    envelope /= envelope.sum()
    phase = np.pi / 3 * (x * np.cos(np.radians(degrees)) + y * np.sin(np.radians(degrees)))
    even = envelope * (np.cos(phase) - (envelope * np.cos(phase)).sum())
    return even.astype(np.float32), (envelope * np.sin(phase)).astype(np.float32)


_GABORS = [_gabor_kernels(degrees) for degrees in (0, 45, 90, 135)]


def opencv_itti(image):
    """salgui's Itti–Koch, step for step."""
    r, g, b = (each.astype(np.float32) for each in cv2.split(image))
    total = cv2.add(cv2.add(r, g), b)
    lit = cv2.threshold(total, 0.1 * cv2.minMaxLoc(total)[1], 3, cv2.THRESH_BINARY)[1]
    gain, half = cv2.divide(lit, cv2.max(total, 1)), total * np.float32(0.5)
    red, green, blue = (cv2.max(cv2.addWeighted(c, 1.5, half, -1, 0), 0) for c in (r, g, b))
    yellow = cv2.max(cv2.subtract(cv2.min(r, g), b), 0)
    grey = {level: each / 765 for level, each in _pyramid(total).items()}
    colours = [
        _pyramid(cv2.multiply(cv2.subtract(*pair), gain)) for pair in ((red, green), (blue, yellow))
    ]

    def energy(plane, kernels):
        return cv2.magnitude(*(cv2.filter2D(plane, -1, k, borderType=_REFLECT) for k in kernels))

    oriented = sum(
        _normalise(_contrast({level: energy(each, kernels) for level, each in grey.items()}))
        for kernels in _GABORS
    )
    maps = _contrast(grey), sum(map(_contrast, colours)), oriented
    return _expand(sum(map(_normalise, maps)) / 3, 16, image.shape)
