"""From a feature difference to a weight: positive attracts, negative repels."""

import math

import numpy as np

from salgui.models.compute import kernel, share, strips
from salgui.models.parameters import PopoutParameters

# Weaker edges count as absent: dividing by their degrees would only magnify rounding errors.
NEGLIGIBLE = 1e-14
_SERIES = tuple(1 / math.factorial(n) for n in range(12, -1, -1))


def trough(sigma1: float, sigma2: float) -> float:
    """The difference that the hat repels most."""
    return sigma1 * math.sqrt(6 * math.log(sigma2 / sigma1) / (1 - (sigma1 / sigma2) ** 2))


def crossing(sigma1: float, sigma2: float) -> float:
    """The difference from which the hat repels."""
    return trough(sigma1, sigma2) / math.sqrt(3)


@kernel
def _gaussian(z: float) -> float:
    """exp(−z²/2) for z up to 10, within 1e-13 of its value. Unlike `exp`, this vectorises."""
    x, power = z * z * (-0.5 / 128), 0.0
    for coefficient in _SERIES:
        power = power * x + coefficient
    for _ in range(7):
        power *= power
    return power


@kernel
def _weigh(
    differences: np.ndarray,
    rate1: float,
    most1: float,
    rate2: float,
    most2: float,
    ratio: float,
    out: np.ndarray,
) -> None:
    for k in range(out.size):
        w = _gaussian(min(differences[k] * rate1, most1))
        w -= ratio * _gaussian(min(differences[k] * rate2, most2))
        out[k] = w if abs(w) >= NEGLIGIBLE else 0.0


def weigh(differences: np.ndarray, parameters: PopoutParameters) -> np.ndarray:
    """w = exp(−d²/2σ1²) for attraction, less (σ1/σ2)·exp(−d²/2σ2²) for the hat."""
    sigma1, sigma2 = parameters.sigma1, parameters.sigma2
    assert sigma1 is not None, "the parameters must be resolved"
    assert sigma2 is not None
    hat = parameters.interaction == "hat"
    limit = trough(sigma1, sigma2) if hat and parameters.saturate else math.inf
    weights, ratio = np.empty(differences.size), sigma1 / sigma2 if hat else 0.0
    # Past 10 σ either Gaussian is negligible.
    terms = 1 / sigma1, min(limit / sigma1, 10.0), 1 / sigma2, min(limit / sigma2, 10.0), ratio
    share(lambda part: _weigh(differences[part], *terms, weights[part]), strips(weights.size, 1))
    return weights
