"""The eigensolvers' work on vectors, which releases the GIL and starts none of BLAS's threads."""

import numpy as np

from salgui.models.compute import kernel, share, strips


@kernel
def dot(first: np.ndarray, second: np.ndarray) -> float:
    """Summed in float64, and on this thread alone, unlike in BLAS."""
    total = 0.0
    for i in range(first.size):
        total += first[i] * second[i]
    return total


@kernel
def add_multiple(total: np.ndarray, factor: float, vector: np.ndarray) -> None:
    rounded = total.dtype.type(factor)
    for i in range(total.size):
        total[i] += rounded * vector[i]


@kernel
def _mix(factors: np.ndarray, vectors: np.ndarray, first: int, total: np.ndarray) -> None:
    for row in range(len(factors)):
        add_multiple(total, factors[row], vectors[row, first:])


def mixture(factors: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """The sum of the first rows of `vectors`, each times its factor, in float64."""
    total, factors = np.zeros(vectors.shape[1]), np.ascontiguousarray(factors)
    parts = strips(total.size, len(factors), 2**21)
    share(lambda part: _mix(factors, vectors, part.start, total[part]), parts)
    return total


@kernel
def orthonormalise(vector: np.ndarray, against: np.ndarray) -> float:
    """In place, remove the parts along orthonormal rows and scale to 1. Return the length left."""
    for row in range(len(against)):
        add_multiple(vector, -dot(vector, against[row]), against[row])
    length = np.sqrt(dot(vector, vector))
    factor = vector.dtype.type(1 / length if length > 0 else 0)
    for i in range(vector.size):
        vector[i] *= factor
    return length
