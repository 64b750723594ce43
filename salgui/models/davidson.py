"""The largest eigenvalue of a symmetric matrix, by the preconditioned Davidson method.

Each step adds the preconditioned residual to a small basis, and takes the best vector in that.
The number of steps depends on the ratios of the eigenvalues' distances from the preconditioner's
shift, so it stays small however closely they crowd below it.
"""

from collections.abc import Callable

import numpy as np

from salgui.models.compute import checkpoint
from salgui.models.matrix import Matrix, dot, mixture, orthonormalise

_LARGEST_BASIS, _KEPT = 14, 4
# The closer the eigenvalues, the smaller the residual that it takes to settle a vector.
_STEPS_BEYOND = 5


def largest(
    matrix: Matrix,
    precondition: Callable[[np.ndarray], np.ndarray],
    start: np.ndarray,
    excluded: np.ndarray,
    steps: int,
    tolerance: float,
) -> np.ndarray:
    """As in `lanczos`. `precondition` stands in for (shift − matrix)⁻¹, from above the spectrum."""
    basis, images = np.empty((2, _LARGEST_BASIS, start.size))
    projected, size = np.zeros((_LARGEST_BASIS, _LARGEST_BASIS)), 0
    new, vector, mix, spare = start.copy(), start, np.empty(0), _STEPS_BEYOND
    for _ in range(steps):
        checkpoint()
        # Twice, because the preconditioner magnifies just what is removed here.
        for _ in range(2):
            orthonormalise(new, excluded)
            left = orthonormalise(new, basis[:size])
        if left < 0.5:  # the basis spans all that can be reached
            break
        basis[size], images[size] = new, matrix.times(new)
        size += 1
        projected[size - 1, :size] = projected[:size, size - 1] = [
            dot(each, images[size - 1]) for each in basis[:size]
        ]
        values, mixes = np.linalg.eigh(projected[:size, :size])
        before, mix = np.append(mix, 0), mixes[:, -1]
        vector = mixture(mix, basis)
        residual = mixture(mix, images) - values[-1] * vector
        length = orthonormalise(residual, excluded)
        spare -= length < tolerance
        if spare < 0 or length < tolerance / 1000:
            break
        if size == _LARGEST_BASIS:
            # Keeping the previous best as well preserves the pace of conjugate gradients.
            kept = np.linalg.qr(np.column_stack([mixes[:, -_KEPT:], before])).Q.T
            size, mix = len(kept), kept @ mix
            projected[:size, :size] = kept @ projected @ kept.T
            for vectors in (basis, images):
                vectors[:size] = [mixture(each, vectors) for each in kept]
        new = precondition(residual)
    return vector
