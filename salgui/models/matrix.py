"""A graph's symmetric matrix, and its products with a vector."""

from typing import NamedTuple

import numpy as np

from salgui.models.compute import in_place, inlined, kernel, share, strips
from salgui.models.vectors import CHUNK

U = np.uint64  # an index that needs no check for being negative
_WORTH_SHARING = 2_500_000  # entries to multiply, which outlast waking another core


class Matrix(NamedTuple):
    """diag(diagonal) + S W S, for the edge weights W and S = diag(scale).

    Either `layout` and `entries` are a graph's runs and weights, or `banded` has made them. By
    bands it may stand for a polynomial of that matrix M: each row (a, b, c, d) of `recurrence`
    makes a new vector a·My + b·y + c·x + d·s from the last two, x and y, and a fixed source s.
    """

    layout: np.ndarray
    entries: np.ndarray
    diagonal: np.ndarray
    scale: np.ndarray
    recurrence: np.ndarray = np.array([[1, 0, 0, 0]], np.float32)

    def times(
        self, x: np.ndarray, source: np.ndarray | None = None, out: np.ndarray | None = None
    ) -> np.ndarray:
        source, out = x if source is None else source, np.empty_like(x) if out is None else out
        share(lambda part: multiply(self, x, source, out[part], part.start), self.parts())
        return out

    def parts(self) -> list[slice]:
        """Stretches of a product that are worth a core each."""
        work = len(self.entries) * len(self.recurrence)
        if self.entries.ndim == 1:
            return [slice(0, self.scale.size)]
        overlap = self.layout[-1] * (len(self.recurrence) - 1)  # which both neighbours compute
        nodes = min(20 * overlap, self.scale.size // 2 + 1)
        return strips(self.scale.size, work, max(_WORTH_SHARING, nodes * work))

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

    def chebyshev(
        self, degree: int, low: float, high: float, shift: float | None = None
    ) -> "Matrix":
        """The polynomial that stays within ±1 from `low` to `high`, and rises fastest above.

        It has the same eigenvectors. An odd degree keeps those below `low` at the bottom.

        With a `shift` above `high`, it improves x as a solution of (shift − M) x = source: the
        error is multiplied by the polynomial, scaled to 1 at the shift.
        """
        first = np.array([2, -(high + low), 0, 0]) / (high - low)
        terms = np.array([first, *[2 * first - (0, 0, 1, 0)] * (degree - 1)])
        if shift is not None:
            heights = np.cosh(np.arccosh(first[0] * shift + first[1]) * np.arange(degree + 1))
            terms[:, 3] = terms[:, 0] * heights[:-1]
            terms[-1] /= heights[-1]
        return self._replace(recurrence=terms.astype(np.float32))


@in_place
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


@inlined
def _band_sums(
    offsets: np.ndarray, bands: np.ndarray, entry: int, x: np.ndarray, at: int, total: np.ndarray
) -> None:
    """The product without its diagonal, from the node that has bands[:, entry] and x[at]."""
    for k in range(total.size):
        total[k] = 0
    for band in range(0, len(offsets), 2):
        p, q = offsets[band], offsets[band + 1]
        for k in range(total.size):
            e, i = entry + k, at + k
            first = bands[band, U(e)] * x[U(i + p)] + bands[band, U(e - p)] * x[U(i - p)]
            second = bands[band + 1, U(e)] * x[U(i + q)] + bands[band + 1, U(e - q)] * x[U(i - q)]
            total[k] += first + second


@inlined
def _by_bands(
    matrix: Matrix, x: np.ndarray, source: np.ndarray, out: np.ndarray, start: int
) -> None:
    """Each power trails the one before by the matrix's reach, so the bands are fetched once."""
    offsets, bands, diagonal, _, recurrence = matrix
    reach, degree, stop = offsets[-1], len(recurrence), start + out.size
    origin = start - degree * reach
    last_two = np.zeros((2, out.size + 2 * degree * reach), np.float32)
    given, target = x[max(origin, 0) : stop + degree * reach], last_two[0, max(-origin, 0) :]
    for i in range(given.size):
        target[i] = given[i]
    room = np.empty(CHUNK, np.float32)
    for front in range(origin + reach, stop + (degree - 1) * reach, CHUNK):
        for power in range(degree):
            margin, trailing = (degree - 1 - power) * reach, front - power * reach
            first = max(trailing, start - margin, 0)
            total = room[: max(min(trailing + CHUNK, stop + margin, x.size) - first, 0)]
            old, at, (a, b, c, d) = last_two[power % 2], first - origin, recurrence[power]
            _band_sums(offsets, bands, reach + first, old, at, total)
            own, here, new = diagonal[first:], old[at:], last_two[1 - power % 2, at:]
            fixed = source[first:]
            # The diagonal comes last, so that the small terms are rounded among themselves.
            for k in range(total.size):
                new[k] = a * (total[k] + own[k] * here[k]) + b * here[k] + c * new[k] + d * fixed[k]
    result = last_two[degree % 2, degree * reach :]
    for i in range(out.size):
        out[i] = result[i]


@in_place
def _by_runs(runs: np.ndarray, weights: np.ndarray, x: np.ndarray, out: np.ndarray) -> None:
    start = 0
    for run in range(len(runs)):
        i, j, length = runs[run, 0], runs[run, 1], runs[run, 2]
        if length == 1:  # as between scattered nodes, where setting up the loops would dominate
            out[U(i)] += weights[U(start)] * x[U(j)]
            out[U(j)] += weights[U(start)] * x[U(i)]
        else:
            w, x_i, x_j, out_i, out_j = weights[start:], x[i:], x[j:], out[i:], out[j:]
            # Two loops, because out_i and out_j overlap.
            for k in range(length):
                out_i[k] += w[k] * x_j[k]
            for k in range(length):
                out_j[k] += w[k] * x_i[k]
        start += length


@kernel
def _product(
    matrix: Matrix,
    entries: np.ndarray,
    x: np.ndarray,
    source: np.ndarray,
    out: np.ndarray,
    start: int,
) -> None:
    if entries.ndim == 2:
        _by_bands(matrix, x, source, out, start)
    else:
        scaled, scale = np.empty(x.size), matrix.scale
        for i in range(x.size):
            scaled[i], out[i] = scale[i] * x[i], 0
        _by_runs(matrix.layout, entries, scaled, out)
        for i in range(x.size):
            out[i] = scale[i] * out[i] + matrix.diagonal[i] * x[i]


@kernel
def multiply(
    matrix: Matrix, x: np.ndarray, source: np.ndarray, out: np.ndarray, start: int
) -> None:
    """Write to `out` the product, or the one of its `parts` that begins at node `start`."""
    # Only an argument's type can rule out a branch.
    _product(matrix, matrix.entries, x, source, out, start)
