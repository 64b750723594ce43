"""The largest eigenvalue of a symmetric matrix, by the preconditioned Davidson method.

Each step adds the preconditioned residual to a small basis, and takes the best vector in that.
The number of steps depends on the ratios of the eigenvalues' distances from the preconditioner's
shift, so it stays small however closely they crowd below it.
"""

from collections.abc import Callable

import numpy as np

from salgui.models.compute import checkpoint
from salgui.models.matrix import Matrix
from salgui.models.vectors import add_multiple, dot, dots, mixture, orthonormalise

# From the residual scaled to 1, the vector and eigenvalue so far, and the residual's length.
Preconditioner = Callable[[np.ndarray, np.ndarray, float, float], np.ndarray]

_LARGEST_BASIS, _KEPT = 8, 3
_VECTOR_ERROR = 1e-4
_STEPS_BEYOND = 12  # spent within the tolerance, on eigenvalues that are too close for that


def _admit(rows: np.ndarray) -> bool:
    """Make the last row orthonormal to the others, unless it lies among them."""
    # The preconditioner magnifies just what is removed here, so it may take several rounds.
    for _ in range(3):
        parts = dots(rows, rows[-1])
        whole, left = parts[-1], parts[-1] - parts[:-1] @ parts[:-1]
        if not whole > 0:
            break
        mixture(np.append(-parts[:-1], 1) / max(left, 1e-12 * whole) ** 0.5, rows, rows[-1])
        if left > whole / 2:
            return True
    return False


def largest(
    matrix: Matrix,
    precondition: Preconditioner,
    start: np.ndarray,
    excluded: np.ndarray,
    steps: int,
    tolerance: float,
) -> np.ndarray:
    """Like `lanczos`. `precondition` stands in for (shift − matrix)⁻¹, from above the spectrum."""
    skipped = len(excluded)
    rows = np.empty((skipped + 2 * _LARGEST_BASIS, start.size), matrix.entries.dtype)
    avoided, basis, images = np.split(rows, [skipped, skipped + _LARGEST_BASIS])
    avoided[:], basis[0] = excluded, start
    residual, vector = latest = np.empty_like(rows[:2])
    projected, size = np.zeros((_LARGEST_BASIS, _LARGEST_BASIS)), 0
    mix, origin = np.empty(0), 0.0
    spare = _STEPS_BEYOND if rows.dtype == float else 0  # float32 can go no further
    for _ in range(steps):
        checkpoint()
        if not _admit(rows[: skipped + size + 1]):
            break
        image = matrix.times(basis[size], out=images[size])
        # Eigenvalues are counted from the start's, so that the basis's rounding hardly shows.
        origin = origin if size else float(np.float32(dot(image, basis[0])))
        add_multiple(image, -origin, basis[size])
        size += 1
        projected[size - 1, :size] = projected[:size, size - 1] = dots(basis[:size], image)
        values, mixes = np.linalg.eigh(projected[:size, :size])
        before, mix = np.append(mix, 0), mixes[:, -1]
        factors = np.zeros((2, 2, _LARGEST_BASIS))  # of the basis and of its images
        factors[..., :size] = [-values[-1] * mix, mix], [mix, 0 * mix]
        mixture(factors.reshape(2, -1), rows[skipped:], latest)
        length = orthonormalise(residual, avoided)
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
                mixture(kept, vectors, vectors[:size])
        basis[size] = precondition(residual, vector, origin + values[-1], length)
    found = mixture(mix, basis)
    orthonormalise(found, excluded)
    return found
