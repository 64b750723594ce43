"""What may be done to any saliency map afterwards: blur, border fade and centre prior."""

from functools import lru_cache

import numpy as np

from salgui.models.compute import CORES
from salgui.models.parameters import FinishParameters

CENTRE_SIGMA = 0.22
_REACH = 6  # σ at which a Gaussian drops below float32's resolution


@lru_cache(64)  # the images of a data set share a few sizes
def _transfer(length: int, sigma: float) -> np.ndarray:
    """The gain of a sampled Gaussian at each cosine frequency that it lets through."""
    passed = min(length, int(_REACH * length / (np.pi * sigma)) + 1)
    taps = np.arange(-int(_REACH * sigma), int(_REACH * sigma) + 1)
    weights = np.exp(-0.5 * (taps / sigma) ** 2)
    cosines = np.cos(np.outer(np.arange(passed) * (np.pi / length), taps))
    return ((cosines * weights).sum(axis=1) / weights.sum()).astype(np.float32)


def blur(values: np.ndarray, sigma: float) -> np.ndarray:
    """Blur a non-negative map by a Gaussian, with reflected borders.

    The cosine transform diagonalises that blur, so a wide one costs less than a narrow one.
    """
    from scipy.fft import dct, idct

    height, width = values.shape
    down, across = _transfer(height, sigma), _transfer(width, sigma)
    spectrum = dct(values, axis=1, workers=CORES)[:, : across.size]
    spectrum = dct(spectrum, axis=0, workers=CORES)[: down.size] * np.outer(down, across)
    out = idct(idct(spectrum, n=height, axis=0, workers=CORES), n=width, axis=1, workers=CORES)
    return np.maximum(out, 0, out=out)


def _profile(length: int, longer: int, parameters: FinishParameters) -> np.ndarray:
    centres = np.arange(length) + 0.5
    gain = np.ones(length)
    if ramp := parameters.border_fade * longer:
        gain *= np.minimum(np.minimum(centres, length - centres), ramp) / ramp
    if parameters.centre_prior:
        gain *= np.exp(-0.5 * ((centres / length - 0.5) / CENTRE_SIGMA) ** 2)
    return gain.astype(np.float32)


def finish(saliency: np.ndarray, parameters: FinishParameters) -> np.ndarray:
    """Blur a map, then multiply it by the border ramps and the centre prior."""
    if parameters.blur * _REACH >= 1:
        saliency = blur(saliency, parameters.blur)
    if parameters.border_fade or parameters.centre_prior:
        down, across = (_profile(n, max(saliency.shape), parameters) for n in saliency.shape)
        saliency = saliency * down[:, None]
        saliency *= across
    return saliency
