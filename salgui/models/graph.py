"""Who is whose neighbour, and how much they differ."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from salgui.models.compute import in_place, share, strips

MAX_NODES = 1_100_000
MAX_EDGES = 30_000_000


class Lattice(NamedTuple):
    height: int
    width: int
    radius: float


@dataclass(frozen=True, eq=False)
class Graph:
    """Undirected edges, stored as runs.

    A run (i, j, n) is the edges (i, j), (i + 1, j + 1), … of which there are n. Per-edge arrays
    list the runs end to end. A lattice or a complete graph has long runs, so loops over its
    edges vectorise and need no index array; any other graph simply has short ones.
    """

    size: int
    runs: np.ndarray
    lattice: Lattice | None = None

    @property
    def edge_count(self) -> int:
        return int(self.runs[:, 2].sum())

    def ends(self) -> tuple[np.ndarray, np.ndarray]:
        """The two nodes of every edge."""
        first, second, lengths = self.runs.T
        along = np.arange(self.edge_count) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        return np.repeat(first, lengths) + along, np.repeat(second, lengths) + along

    def edges_at(self, node: int) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of a node's edges, and the nodes at their other ends."""
        lengths = self.runs[:, 2:]
        along = node - self.runs[:, :2]
        run, end = np.nonzero((along >= 0) & (along < lengths))
        starts = np.cumsum(lengths) - lengths[:, 0]
        return starts[run] + along[run, end], self.runs[run, 1 - end] + along[run, end]

    def signed_degrees(self, weights: np.ndarray) -> np.ndarray:
        """Each node's sum of positive weights, and of the magnitudes of negative ones."""
        out = np.zeros((2, self.size))
        _signed_degrees(self.runs, weights, out)
        return out

    def totals(self, weights: np.ndarray, side: np.ndarray) -> np.ndarray:
        """The summed weight, and the number, of the edges inside a side, across and outside it."""
        return np.reshape(_totals(self.runs, weights, side.astype(float)), (2, 3))

    def neighbour_counts(self) -> np.ndarray:
        starts = self.runs[:, :2]
        steps = np.bincount(starts.ravel(), minlength=self.size + 1)
        steps -= np.bincount((starts + self.runs[:, 2:]).ravel(), minlength=self.size + 1)
        return np.cumsum(steps[:-1]).astype(float)

    def differences(self, features: np.ndarray, period: float | None = None) -> np.ndarray:
        """The Euclidean distance across every edge for (size, k) features, circular if asked."""
        out = np.zeros(self.edge_count)
        columns = np.ascontiguousarray((features % period if period else features).T, float)
        starts = np.append(0, np.cumsum(self.runs[:, 2]))

        def fill(part: slice) -> None:
            _distances(self.runs[part], columns, float(period or 0), out[starts[part.start] :])

        share(fill, strips(len(self.runs), 1 + out.size // max(len(self.runs), 1)))
        return out


@in_place
def _signed_degrees(runs: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    start = 0
    for run in range(len(runs)):
        w = weights[start : start + runs[run, 2]]
        for end in range(2):
            positive, negative = out[0, runs[run, end] :], out[1, runs[run, end] :]
            for k in range(w.size):
                positive[k] += max(w[k], 0.0)
                negative[k] -= min(w[k], 0.0)
        start += w.size


@in_place
def _totals(runs: np.ndarray, weights: np.ndarray, side: np.ndarray) -> tuple[float, ...]:
    start = 0
    inside = across = outside = edges_inside = edges_across = 0.0
    for run in range(len(runs)):
        w = weights[start : start + runs[run, 2]]
        here, there = side[runs[run, 0] :], side[runs[run, 1] :]
        for k in range(w.size):
            both, one = here[k] * there[k], abs(here[k] - there[k])
            inside, across = inside + both * w[k], across + one * w[k]
            outside += (1 - max(here[k], there[k])) * w[k]
            edges_inside, edges_across = edges_inside + both, edges_across + one
        start += w.size
    return inside, across, outside, edges_inside, edges_across, start - edges_inside - edges_across


@in_place
def _distances(runs: np.ndarray, columns: np.ndarray, period: float, out: np.ndarray) -> None:
    start = 0
    for run in range(runs.shape[0]):
        i, j, length = runs[run, 0], runs[run, 1], runs[run, 2]
        total = out[start:]
        for column in range(columns.shape[0]):
            here, there = columns[column, i:], columns[column, j:]
            for k in range(length):
                gap = abs(here[k] - there[k])
                gap = min(gap, period - gap) if period else gap
                total[k] += gap * gap
        for k in range(length):
            total[k] = np.sqrt(total[k])
        start += length


def _check_edges(count: int, bound: str = "") -> None:
    if count > MAX_EDGES:
        raise ValueError(
            f"the graph would have {bound}{count:,} edges, and the limit is {MAX_EDGES:,}: "
            "use a smaller radius or fewer nodes"
        )


def check_nodes(count: int) -> None:
    if count > MAX_NODES:
        raise ValueError(f"the graph would have {count:,} nodes, and the limit is {MAX_NODES:,}")


def complete_graph(size: int) -> Graph:
    _check_edges(size * (size - 1) // 2)
    steps = np.arange(1, size)
    return Graph(size, np.stack([0 * steps, steps, size - steps], axis=1))


def _pairs(length: int, reach: int) -> int:
    """The ordered pairs of places in a line that are at most `reach` apart."""
    return length * (2 * reach + 1) - reach * (reach + 1)


def lattice_graph(height: int, width: int, radius: float) -> Graph:
    """Join the cells of a lattice, numbered row by row, whose centres lie within `radius`."""
    if radius >= np.hypot(height - 1, width - 1):
        return complete_graph(height * width)
    if width == 1:  # the same graph in longer runs
        height, width = 1, height
    reach_y, reach_x = min(int(radius), height - 1), min(int(radius), width - 1)
    # A square within the circle shows most excesses before the offsets are even listed.
    down, across = (min(int(radius / 1.5), length - 1) for length in (height, width))
    _check_edges((_pairs(height, down) * _pairs(width, across) - height * width) // 2, "at least ")
    dy, dx = np.mgrid[: reach_y + 1, -reach_x : reach_x + 1].reshape(2, -1)
    near = ((dy > 0) | (dx > 0)) & (np.sqrt(dy**2 + dx**2) <= radius)
    dy, dx = dy[near], dx[near]
    _check_edges(int(((height - dy) * (width - abs(dx))).sum()))
    # Row by row, so that a product passes over the vector once.
    row, offset = np.nonzero(np.arange(height)[:, None] + dy < height)
    dy, dx = dy[offset], dx[offset]
    first = row * width + np.maximum(-dx, 0)
    runs = np.stack([first, first + dy * width + dx, width - abs(dx)], axis=1)
    return Graph(height * width, runs, Lattice(height, width, radius))


def pair_graph(size: int, pairs: np.ndarray) -> Graph:
    """Join the given (n, 2) pairs of nodes, each listed once."""
    return Graph(size, np.column_stack([pairs, np.ones(len(pairs))]).astype(np.int64))


def nearest_graph(positions: np.ndarray, count: int) -> Graph:
    """Join each position to its `count` nearest."""
    from scipy.spatial import KDTree

    size = len(positions)
    if size <= count + 1:
        return complete_graph(size)
    _, near = KDTree(positions).query(positions, count + 1)
    own = np.arange(size)[:, None]
    codes = np.unique((np.minimum(own, near) * size + np.maximum(own, near))[near != own])
    return pair_graph(size, np.column_stack(np.divmod(codes, size)))


def radius_graph(positions: np.ndarray, radius: float) -> Graph:
    """Join scattered (n, 2) positions that lie within `radius`."""
    from scipy.spatial import KDTree

    if radius >= np.hypot(*np.ptp(positions, axis=0)):
        return complete_graph(len(positions))
    tree, size = KDTree(positions), len(positions)
    if size**2 > 2 * MAX_EDGES:
        _check_edges((tree.count_neighbors(tree, radius) - size) // 2)
    return pair_graph(size, tree.query_pairs(radius, output_type="ndarray"))
