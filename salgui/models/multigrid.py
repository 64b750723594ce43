"""An approximate inverse of a signed graph's Laplacian, by aggregation multigrid.

Gauss–Seidel sweeps remove the error that varies between strongly joined nodes. Such nodes then
merge, and the smaller graph removes the rest in the same way. Merging never crosses a weak edge,
so the pieces that are all but cut off, which stall plain iteration, survive to the last level.
"""

import numpy as np
from scipy.sparse import csr_array

from salgui.models.compute import checkpoint, kernel
from salgui.models.graph import Graph
from salgui.models.vectors import dot

_STRONG = 0.5  # of a node's heaviest edge
_DENSE = 80  # nodes, few enough to invert


@kernel
def _assemble(
    runs: np.ndarray, weights: np.ndarray, free: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> None:
    """Write −w at each row's next free place."""
    edge = 0
    for run in range(len(runs)):
        for k in range(runs[run, 2]):
            i, j = runs[run, 0] + k, runs[run, 1] + k
            columns[free[i]], values[free[i]] = j, -weights[edge]
            columns[free[j]], values[free[j]] = i, -weights[edge]
            free[i], free[j], edge = free[i] + 1, free[j] + 1, edge + 1


def laplacian(graph: Graph, weights: np.ndarray, diagonal: np.ndarray) -> csr_array:
    """diag(diagonal) − W."""
    starts = np.append(0, np.cumsum(graph.neighbour_counts() + 1)).astype(np.int32)
    columns, values = np.empty(starts[-1], np.int32), np.empty(starts[-1])
    columns[starts[:-1]], values[starts[:-1]] = np.arange(graph.size), diagonal
    _assemble(graph.runs, weights, starts[:-1] + 1, columns, values)
    return csr_array((values, columns, starts), shape=(graph.size, graph.size))


@kernel
def _aggregate(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    diagonal: np.ndarray,
    group: np.ndarray,
    sign: np.ndarray,
) -> int:
    """Put each node in a group, with the sign that its edge to the group asks for; count them.

    A node that its diagonal rules needs no coarser level, and keeps the sign 0.
    """
    size, count = diagonal.size, 0
    heaviest, along = np.zeros(size), np.zeros(size, np.int32)
    free = np.empty(size, np.bool_)
    for i in range(size):
        total = 0.0
        for entry in range(starts[i], starts[i + 1]):
            weight = abs(values[entry]) if columns[entry] != i else 0.0
            total += weight
            if weight > heaviest[i]:
                heaviest[i], along[i] = weight, entry
        free[i] = total > 0.2 * diagonal[i]
    # A node with mostly free neighbours gathers those that hold on to it strongly. In a second
    # round, the others follow their heaviest edge.
    for late in (False, True):
        for i in range(size):
            if not free[i]:
                continue
            offered = taken = 0.0
            for entry in range(starts[i], starts[i + 1]):
                j, weight = columns[entry], abs(values[entry])
                if j != i and free[j] and weight >= _STRONG * heaviest[j]:
                    offered += weight
                elif sign[j] and weight >= _STRONG * heaviest[i]:
                    taken += weight
            leader = columns[along[i]]
            if late and sign[leader]:
                group[i], sign[i] = group[leader], -np.sign(values[along[i]]) * sign[leader]
                free[i] = False
            elif late or offered > 2 * taken:
                group[i], sign[i], free[i] = count, 1, False
                for entry in range(starts[i], starts[i + 1]):
                    j = columns[entry]
                    if free[j] and (abs(values[entry]) >= _STRONG * heaviest[j] or j == leader):
                        group[j], sign[j], free[j] = count, -np.sign(values[entry]), False
                count += 1
    return count


@kernel
def _merge(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    group: np.ndarray,
    sign: np.ndarray,
    members: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The groups' matrix, from their `members` in order. SciPy's products take twice as long."""
    count = group[members[-1]] + 1
    ends, place = np.zeros(count + 1, np.int32), np.full(count, -1, np.int32)
    partners, sums, used = np.empty_like(columns), np.empty_like(values), 0
    for i in members:
        first = ends[group[i]]
        for entry in range(np.uint32(starts[i]), np.uint32(starts[i + 1])):
            j = np.uint32(columns[entry])
            if sign[j] and values[entry]:
                other = np.uint32(group[j])
                if place[other] < first:
                    place[other], partners[used], sums[used], used = used, other, 0, used + 1
                sums[np.uint32(place[other])] += sign[i] * values[entry] * sign[j]
        ends[group[i] + 1] = used
    return sums[:used].copy(), partners[:used].copy(), ends


@kernel
def _sweep_down(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    diagonal: np.ndarray,
    residual: np.ndarray,
    x: np.ndarray,
) -> None:
    """A Gauss–Seidel sweep from x = 0, which turns the right-hand side into the residual."""
    for i in range(x.size):
        x[i] = change = residual[i] / diagonal[i]
        for entry in range(np.uint32(starts[i]), np.uint32(starts[i + 1])):
            residual[np.uint32(columns[entry])] -= values[entry] * change


@kernel
def _sweep_up(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    diagonal: np.ndarray,
    wanted: np.ndarray,
    x: np.ndarray,
) -> None:
    for i in range(x.size - 1, -1, -1):
        total = wanted[i]
        for entry in range(np.uint32(starts[i]), np.uint32(starts[i + 1])):
            total -= values[entry] * x[np.uint32(columns[entry])]
        x[i] += total / diagonal[i]


class Multigrid:
    """One level, holding those below it. The matrix must be diagonally dominant."""

    def __init__(self, matrix: csr_array) -> None:
        checkpoint()
        self.matrix, diagonal = matrix, matrix.diagonal()
        self._arrays = matrix.indptr, matrix.indices, matrix.data, diagonal
        self._inverse: np.ndarray | None = None
        self._coarser: Multigrid | None = None
        if (size := diagonal.size) <= _DENSE:
            scale = np.outer(diagonal, diagonal) ** -0.5
            self._inverse = np.linalg.inv(matrix.toarray() * scale) * scale
            return
        self._group, self._sign = np.zeros(size, np.int32), np.zeros(size)
        if count := _aggregate(*self._arrays, self._group, self._sign):
            members = np.argsort(self._group, kind="stable")
            members = members[self._sign[members] != 0]
            merged = _merge(*self._arrays[:3], self._group, self._sign, members)
            self._coarser = Multigrid(csr_array(merged, shape=(count, count)))

    def cycle(self, wanted: np.ndarray) -> np.ndarray:
        """Roughly, the x for which matrix · x = wanted."""
        if self._inverse is not None:
            return self._inverse @ wanted
        x, residual = np.empty_like(wanted), wanted.copy()
        _sweep_down(*self._arrays, residual, x)
        x += self.merged(residual)
        _sweep_up(*self._arrays, wanted, x)
        return x

    def merged(self, wanted: np.ndarray) -> np.ndarray:
        """The part of a cycle that the coarser levels do."""
        if not (coarser := self._coarser):
            return 0 * wanted
        twice = 3 * coarser.matrix.nnz < self.matrix.nnz
        totals = np.bincount(self._group, self._sign * wanted)
        return self._sign * (coarser._solve if twice else coarser.cycle)(totals)[self._group]

    def _solve(self, wanted: np.ndarray) -> np.ndarray:
        """Two steps of conjugate gradients, which make up for the stiffness of merged nodes."""
        first = self.cycle(wanted)
        image = self.matrix @ first
        if self._inverse is not None or (energy := dot(first, image)) <= 0:
            return first
        length = dot(first, wanted) / energy
        residual = wanted - length * image
        second = self.cycle(residual)
        second -= dot(second, image) / energy * first
        if (energy := dot(second, self.matrix @ second)) <= 0:
            return length * first
        return length * first + dot(second, residual) / energy * second
