"""The largest eigenvalue of a symmetric matrix, by plain Lanczos iteration.

Orthogonality among Lanczos vectors is lost only once an eigenpair has converged. Stopping at the
first one therefore needs no reorthogonalisation, which is where `eigsh` spends its time.
"""

import math

import numpy as np
from scipy.linalg import eigh_tridiagonal

from salgui.models.compute import checkpoint
from salgui.models.matrix import Matrix, lanczos_steps, mixture, orthonormalise

_ENTRIES_PER_LOOK = 10**8  # bounds the time between checkpoints


def largest(
    matrix: Matrix, start: np.ndarray, excluded: np.ndarray, steps: int, tolerance: float
) -> np.ndarray:
    """Iterate from a unit `start`, orthogonally to the rows of `excluded`, to a unit vector.

    Stops after `steps`, or when the residual is below `tolerance`. It works at the matrix's
    precision, and takes and gives float64.
    """
    # Only the rows that are reached take up memory.
    basis = np.empty((steps + 1, start.size), matrix.diagonal.dtype)
    basis[0], avoided = start, excluded.astype(basis.dtype)
    alphas, betas = terms = np.empty((2, steps))
    longest = 1 + _ENTRIES_PER_LOOK // (1 + matrix.entries.size)
    done, stride, excess = 0, 12, math.log(1 / tolerance)
    while done < steps and excess > 0:
        checkpoint()
        stop = min(done + min(stride, longest), steps)
        made = lanczos_steps(matrix, avoided, basis, terms, done, stop) - done
        done += made
        _, mix = eigh_tridiagonal(
            alphas[:done], betas[: done - 1], False, "i", (done - 1,) * 2, check_finite=False
        )
        before, excess = excess, math.log(max(betas[done - 1] * abs(mix[-1, 0]) / tolerance, 1))
        # A look costs several steps. At the latest pace, go half of the way that is left.
        pace = max((before - excess) / made, 1e-9)
        stride = max(3, min(int(excess / pace / 2), 12 + done // 3))
    vector = mixture(mix[:, 0], basis)
    orthonormalise(vector, excluded)
    return vector
