"""The filters that turn distances from a display's background into its contrast."""

import numpy as np

from salgui.models.compute import kernel, share, strips

_BLUR = np.exp(-0.5 * (np.arange(-2, 3) / 0.7) ** 2)
_TAPS = tuple((_BLUR / _BLUR.sum()).astype(np.float32))
_NEAR = 4  # pixels, within which an edge is compared with its peak
_MARGIN = 2 + _NEAR


@kernel
def _blurred(source: np.ndarray, step: int) -> np.ndarray:
    out = np.empty(source.size - 4 * step, np.float32)
    for i in range(out.size):
        total = np.float32(0)
        for tap in range(5):
            total += _TAPS[tap] * source[np.uint64(i + tap * step)]
        out[i] = total
    return out


@kernel
def _most_of_three(source: np.ndarray, step: int) -> np.ndarray:
    out, second, third = (
        np.empty(source.size - 2 * step, np.float32),
        source[step:],
        source[2 * step :],
    )
    for i in range(out.size):
        out[i] = max(source[i], second[i], third[i])
    return out


@kernel
def _contrast(padded: np.ndarray, out: np.ndarray) -> None:
    """The filters run over the flattened rows. What wraps around lands in the margins."""
    wide = padded.shape[1]
    peaks = blurred = _blurred(_blurred(padded.ravel(), wide), 1)
    for step in (1, 3, wide, 3 * wide):
        peaks = _most_of_three(peaks, step)
    for y in range(len(out)):
        row, peak = blurred[(y + _NEAR) * wide + _NEAR :], peaks[y * wide :]
        for x in range(out.shape[1]):
            out[y, x] = row[x] if row[x] > np.float32(0.4) * peak[x] else -row[x]


def signed_blur(distances: np.ndarray) -> np.ndarray:
    """Blur by 0.7 px, and negate what is under 0.4 of the greatest value within 9×9 px."""
    padded, out = np.pad(distances, _MARGIN, "symmetric"), np.empty_like(distances)
    share(
        lambda rows: _contrast(padded[rows.start : rows.stop + 2 * _MARGIN], out[rows]),
        strips(len(out), min(out.shape[1], 2048)),
    )
    return out
