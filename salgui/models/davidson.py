"""The largest eigenvalue of a symmetric matrix, by the preconditioned Davidson method.

Each step adds the preconditioned residual to a small basis, and takes the best vector in that.
The number of steps depends on the ratios of the eigenvalues' distances from the preconditioner's
shift, so it stays small however closely they crowd below it.
"""

from collections.abc import Callable

import numpy as np

from salgui.models.compute import checkpoint
from salgui.models.matrix import Matrix
from salgui.models.vectors import dot, mixture, orthonormalise

_LARGEST_BASIS, _KEPT = 8, 3
_VECTOR_ERROR = 1e-4
_STEPS_BEYOND = 12  # spent within the tolerance, on eigenvalues that are too close for that


def largest(
    matrix: Matrix,
    precondition: Callable[[np.ndarray], np.ndarray],
    start: np.ndarray,
    excluded: np.ndarray,
    steps: int,
    tolerance: float,
) -> np.ndarray:
    """Like `lanczos`. `precondition` stands in for (shift − matrix)⁻¹, from above the spectrum."""
    basis, images = np.empty((2, _LARGEST_BASIS, start.size))
    projected, size = np.zeros((_LARGEST_BASIS, _LARGEST_BASIS)), 0
    new, vector, mix, spare = start.copy(), start, np.empty(0), _STEPS_BEYOND
    for _ in range(steps):
        checkpoint()
        # The preconditioner magnifies just what is removed here, so it may take two rounds.
        rounds = (
            orthonormalise(new, excluded) * orthonormalise(new, basis[:size]) for _ in range(2)
        )
        if not any(left > 0.1 for left in rounds):  # the basis spans all that can be reached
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
        # The vector's error is about the residual over the gap to the next eigenvalue.
        settled = size > 1 and length < _VECTOR_ERROR * (values[-1] - values[-2])
        spare -= length < tolerance
        if spare < 0 or (settled and length < tolerance):
            break
        if size == _LARGEST_BASIS:
            # Keeping the previous best as well preserves the pace of conjugate gradients.
            kept = np.linalg.qr(np.column_stack([mixes[:, -_KEPT:], before])).Q.T
            size, mix = len(kept), kept @ mix
            projected[:size, :size] = kept @ projected @ kept.T
            for vectors in (basis, images):
                vectors[:size] = [mixture(each, vectors) for each in kept]
        new = precondition(residual)
        orthonormalise(new, basis[:0])
    return vector
