"""The largest eigenvalue of a symmetric operator, by plain Lanczos iteration.

Orthogonality among Lanczos vectors is lost only once an eigenpair has converged. Stopping at the
first one therefore needs no reorthogonalisation, which is where `eigsh` spends its time.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh_tridiagonal

from salgui.models.compute import checkpoint, kernel

Operator = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Estimate:
    value: float
    vector: np.ndarray
    residual: float


@kernel
def orthonormalise(vector: np.ndarray, against: np.ndarray) -> float:
    """In place, remove the parts along orthonormal rows and scale to 1. Return the length left."""
    for row in range(against.shape[0]):
        other, overlap = against[row], 0.0
        for i in range(vector.size):
            overlap += vector[i] * other[i]
        for i in range(vector.size):
            vector[i] -= overlap * other[i]
    square = 0.0
    for i in range(vector.size):
        square += vector[i] * vector[i]
    length = np.sqrt(square)
    if length > 0:
        vector *= 1 / length
    return length


@kernel
def _recur(new: np.ndarray, current: np.ndarray, previous: np.ndarray, beta: float) -> float:
    alpha = 0.0
    for i in range(new.size):
        new[i] -= beta * previous[i]
        alpha += new[i] * current[i]
    for i in range(new.size):
        new[i] -= alpha * current[i]
    return alpha


@kernel
def _add_multiple(total: np.ndarray, factor: float, vector: np.ndarray) -> None:
    for i in range(total.size):
        total[i] += factor * vector[i]


def largest(
    operator: Operator, start: np.ndarray, excluded: np.ndarray, steps: int, tolerance: float
) -> Estimate:
    """Iterate from a unit `start`, orthogonally to the rows of `excluded`.

    Stops after `steps`, or when the residual is below `tolerance` (times the value, if above 1).
    """
    basis, alphas, betas = [start], [], [0.0]
    next_look = 12
    for step in range(1, steps + 1):
        checkpoint()
        new = operator(basis[-1])
        alphas.append(_recur(new, basis[-1], basis[max(step - 2, 0)], betas[-1]))
        betas.append(orthonormalise(new, excluded))
        if step in (next_look, steps) or betas[-1] <= 1e-4 * max(1, abs(alphas[-1])):
            (value,), mix = eigh_tridiagonal(
                alphas, betas[1:-1], select="i", select_range=(step - 1,) * 2, check_finite=False
            )
            residual = betas[-1] * abs(mix[-1, 0])
            if (excess := residual / (tolerance * max(1, value))) <= 1:
                break
            # A look costs several steps. At the pace so far, go half of the way that is left.
            pace = max(math.log(1 / tolerance) - math.log(excess), 1) / step
            next_look = step + int(np.clip(math.log(excess) / pace / 2, 3, step))
        basis.append(new)
    vector = np.zeros_like(start)
    for factor, member in zip(mix[:, 0], basis, strict=False):
        _add_multiple(vector, factor, member)
    orthonormalise(vector, excluded)
    return Estimate(float(value), vector, float(residual))
