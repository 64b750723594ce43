"""From a feature difference to a weight: positive attracts, negative repels."""

import math

import numpy as np

from salgui.models.compute import share, strips
from salgui.models.parameters import PopoutParameters

# Weaker edges count as absent: dividing by their degrees would only magnify rounding errors.
NEGLIGIBLE = 1e-14


def trough(sigma1: float, sigma2: float) -> float:
    """The difference that the hat repels most."""
    return sigma1 * math.sqrt(6 * math.log(sigma2 / sigma1) / (1 - (sigma1 / sigma2) ** 2))


def crossing(sigma1: float, sigma2: float) -> float:
    """The difference from which the hat repels."""
    return trough(sigma1, sigma2) / math.sqrt(3)


def weigh(differences: np.ndarray, parameters: PopoutParameters) -> np.ndarray:
    """w = exp(−d²/2σ1²) for attraction, less (σ1/σ2)·exp(−d²/2σ2²) for the hat."""
    sigma1, sigma2 = parameters.sigma1, parameters.sigma2
    assert sigma1 is not None, "the parameters must be resolved"
    assert sigma2 is not None
    hat = parameters.interaction == "hat"
    limit = trough(sigma1, sigma2) if hat and parameters.saturate else math.inf
    weights = np.empty_like(differences)

    def gaussian(d: np.ndarray, sigma: float) -> np.ndarray:
        # Past 10 σ the value is negligible, and exp is slow where it underflows.
        return np.exp(-0.5 * np.square(np.minimum(d, min(limit, 10 * sigma)) / sigma))

    def fill(strip: slice) -> None:
        w = gaussian(differences[strip], sigma1)
        if hat:
            w -= sigma1 / sigma2 * gaussian(differences[strip], sigma2)
        np.multiply(w, abs(w) >= NEGLIGIBLE, out=weights[strip])

    share(fill, strips(differences.size, 1, cells=16_000))
    return weights
