"""The eigensolvers' work on vectors, which releases the GIL and starts none of BLAS's threads."""

import numpy as np

from salgui.models.compute import in_place, kernel, share, strips

CHUNK = 2048  # nodes whose sums stay in the fastest cache while everything passes over them
_WORTH_SHARING = 2**21  # products to add up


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


@in_place
def _dots(vectors: np.ndarray, other: np.ndarray, first: int, last: int, out: np.ndarray) -> None:
    for start in range(first, last, CHUNK):
        piece = other[start : min(start + CHUNK, last)]
        for row in range(len(vectors)):
            out[row] += dot(piece, vectors[row, start:])


def dots(vectors: np.ndarray, other: np.ndarray) -> np.ndarray:
    parts = strips(other.size, len(vectors), _WORTH_SHARING)
    sums = np.zeros((len(parts), len(vectors)))
    share(
        lambda n: _dots(vectors, other, parts[n].start, parts[n].stop, sums[n]), range(len(parts))
    )
    return sums.sum(axis=0)


@kernel
def _mix(factors: np.ndarray, vectors: np.ndarray, first: int, last: int, out: np.ndarray) -> None:
    for start in range(first, last, CHUNK):
        totals = np.zeros((len(out), min(CHUNK, last - start)))
        for mixed in range(len(out)):
            for row in range(factors.shape[1]):
                if factors[mixed, row]:
                    add_multiple(totals[mixed], factors[mixed, row], vectors[row, start:])
        for mixed in range(len(out)):
            total, target = totals[mixed], out[mixed, start:]
            for i in range(total.size):
                target[i] = total[i]


def mixture(factors: np.ndarray, vectors: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """`factors @ vectors`, summed in float64. Rows without a factor, or with 0, are not read.

    `out` may be rows of `vectors`.
    """
    out = np.empty((*factors.shape[:-1], vectors.shape[1])) if out is None else out
    table, rows = np.atleast_2d(np.ascontiguousarray(factors), out)
    parts = strips(vectors.shape[1], 1 + int(np.count_nonzero(table)), _WORTH_SHARING)
    share(lambda part: _mix(table, vectors, part.start, part.stop, rows), parts)
    return out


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
