"""A graph's symmetric matrix, with the compiled products that the eigensolvers spend their time in.

The kernels share a file because Numba's cache notices changes to the caller's file alone.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from salgui.models.compute import kernel, share, strips

_CHUNK = 2048  # nodes whose sums stay in the fastest cache while every band passes over them
_WORTH_SHARING = 2_000_000  # entries, from which a product outlasts waking another core


class Matrix(NamedTuple):
    """diag(diagonal) + S W S, for the edge weights W and S = diag(scale).

    Either `layout` and `entries` are a graph's runs and weights, or `banded` has made them.
    """

    layout: np.ndarray
    entries: np.ndarray
    diagonal: np.ndarray
    scale: np.ndarray

    def times(self, vector: np.ndarray) -> np.ndarray:
        out = np.empty_like(vector)
        _times(*self, vector, out)
        return out

    def banded(self) -> "Matrix | None":
        """In float32 and by diagonals, which is five times faster; None unless they are full."""
        steps = self.layout[:, 1] - self.layout[:, 0]
        offsets = np.flatnonzero(np.bincount(abs(steps)))
        if not 0 < offsets.size * self.scale.size < 1.7 * self.entries.size:
            return None
        # Zeros pad the bands to an even number, and stand for the nodes before the first.
        bands = np.zeros(((offsets.size + 1) // 2 * 2, offsets[-1] + self.scale.size), np.float32)
        _fill_bands(self.layout, self.entries, self.scale, offsets.searchsorted(abs(steps)), bands)
        offsets = np.append(offsets, offsets[-1])[: len(bands)]
        return Matrix(offsets, bands, self.diagonal.astype(np.float32), self.scale)


@kernel
def _fill_bands(
    runs: np.ndarray, weights: np.ndarray, scale: np.ndarray, which: np.ndarray, bands: np.ndarray
) -> None:
    start, reach = 0, bands.shape[1] - scale.size
    for run in range(len(runs)):
        i, j, length = runs[run, 0], runs[run, 1], runs[run, 2]
        band, w = bands[which[run], reach + min(i, j) :], weights[start:]
        here, there = scale[i:], scale[j:]
        for k in range(length):
            band[k] = w[k] * here[k] * there[k]
        start += length


@kernel
def _by_bands(
    offsets: np.ndarray,
    bands: np.ndarray,
    diagonal: np.ndarray,
    x: np.ndarray,
    out: np.ndarray,
    start: int,
) -> None:
    """Write to `out` the part of the product that begins at node `start`."""
    reach = bands.shape[1] - x.size
    padded = np.empty(out.size + 2 * reach, np.float32)
    for i in range(reach):
        padded[i] = padded[-1 - i] = 0
    source, target = (
        x[max(start - reach, 0) : start + out.size + reach],
        padded[max(reach - start, 0) :],
    )
    for i in range(source.size):
        target[i] = source[i]
    for first in range(0, out.size, _CHUNK):
        total, at = out[first : first + _CHUNK], reach + first
        own, here = diagonal[start + first :], padded[at:]
        for k in range(total.size):
            total[k] = 0
        for band in range(0, len(offsets), 2):
            p, q = offsets[band], offsets[band + 1]
            a, b = bands[band, start + at :], bands[band, start + at - p :]
            c, d = bands[band + 1, start + at :], bands[band + 1, start + at - q :]
            xa, xb, xc, xd = padded[at + p :], padded[at - p :], padded[at + q :], padded[at - q :]
            for k in range(total.size):
                total[k] += (a[k] * xa[k] + b[k] * xb[k]) + (c[k] * xc[k] + d[k] * xd[k])
        # Last, so that the small terms are rounded among themselves.
        for k in range(total.size):
            total[k] += own[k] * here[k]


@kernel
def _by_runs(runs: np.ndarray, weights: np.ndarray, x: np.ndarray, out: np.ndarray) -> None:
    start = 0
    for run in range(len(runs)):
        i, j, length = runs[run, 0], runs[run, 1], runs[run, 2]
        if length == 1:  # as between scattered nodes, where setting up the loops would dominate
            out[i] += weights[start] * x[j]
            out[j] += weights[start] * x[i]
        else:
            w, x_i, x_j, out_i, out_j = weights[start:], x[i:], x[j:], out[i:], out[j:]
            # Two loops, because out_i and out_j overlap.
            for k in range(length):
                out_i[k] += w[k] * x_j[k]
            for k in range(length):
                out_j[k] += w[k] * x_i[k]
        start += length


@kernel
def _times(
    layout: np.ndarray,
    entries: np.ndarray,
    diagonal: np.ndarray,
    scale: np.ndarray,
    x: np.ndarray,
    out: np.ndarray,
) -> None:
    if entries.ndim == 2:
        _by_bands(layout, entries, diagonal, x, out, 0)
    else:
        scaled = np.empty(x.size)
        for i in range(x.size):
            scaled[i], out[i] = scale[i] * x[i], 0
        _by_runs(layout, entries, scaled, out)
        for i in range(x.size):
            out[i] = scale[i] * out[i] + diagonal[i] * x[i]


@kernel
def dot(first: np.ndarray, second: np.ndarray) -> float:
    """Summed in float64, and on this thread alone, unlike in BLAS."""
    total = 0.0
    for i in range(first.size):
        total += first[i] * second[i]
    return total


@kernel
def _add_multiple(total: np.ndarray, factor: float, vector: np.ndarray) -> None:
    rounded = total.dtype.type(factor)
    for i in range(total.size):
        total[i] += rounded * vector[i]


@kernel
def _mix(factors: np.ndarray, vectors: np.ndarray, first: int, total: np.ndarray) -> None:
    for row in range(len(factors)):
        _add_multiple(total, factors[row], vectors[row, first:])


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
        _add_multiple(vector, -dot(vector, against[row]), against[row])
    length = np.sqrt(dot(vector, vector))
    factor = vector.dtype.type(1 / length if length > 0 else 0)
    for i in range(vector.size):
        vector[i] *= factor
    return length


@kernel
def _recur(excluded: np.ndarray, basis: np.ndarray, terms: np.ndarray, step: int) -> bool:
    """Turn the product in the next row into a Lanczos vector. Say whether much was left of it."""
    previous, current, new = basis[max(step - 1, 0)], basis[step], basis[step + 1]
    alpha, beta = 0.0, new.dtype.type(terms[1, step - 1] if step else 0)
    for i in range(new.size):
        new[i] -= beta * previous[i]
        alpha += new[i] * current[i]
    _add_multiple(new, -alpha, current)
    terms[0, step], terms[1, step] = alpha, orthonormalise(new, excluded)
    return terms[1, step] > 1e-4


@kernel
def _steps(
    matrix: Matrix,
    excluded: np.ndarray,
    basis: np.ndarray,
    terms: np.ndarray,
    first: int,
    last: int,
) -> int:
    layout, entries, diagonal, scale = matrix
    for step in range(first, last):
        _times(layout, entries, diagonal, scale, basis[step], basis[step + 1])
        if not _recur(excluded, basis, terms, step):
            return step + 1
    return last


def lanczos_steps(
    matrix: Matrix,
    excluded: np.ndarray,
    basis: np.ndarray,
    terms: np.ndarray,
    first: int,
    last: int,
) -> int:
    """Extend a Lanczos basis from row `first` to row `last`, and return the row reached.

    Each step's α and β go to terms[:, step]. It ends early at a nearly invariant subspace.
    """
    if matrix.entries.ndim == 1 or matrix.entries.size < _WORTH_SHARING:
        return _steps(matrix, excluded, basis, terms, first, last)

    def multiply(step: int, part: slice) -> None:
        _by_bands(*matrix[:3], basis[step], basis[step + 1, part], part.start)

    parts = strips(basis.shape[1], len(matrix.entries), _WORTH_SHARING // 2)
    for step in range(first, last):
        share(partial(multiply, step), parts)
        if not _recur(excluded, basis, terms, step):
            return step + 1
    return last
