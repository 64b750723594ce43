"""When can a figure pop out? The analysis of four nodes: two of figure and two of ground.

The figure's nodes are joined by x, the ground's by z, and the four edges between them weigh y.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from salgui.models.compute import inlined, kernel, share, strips
from salgui.models.eigen import pose
from salgui.models.graph import complete_graph
from salgui.models.parameters import CRITERIA, FeasibilityParameters
from salgui.models.popout import cut

# By symmetry the seven splits have four scores. One side of each; nodes 0 and 1 are the figure.
SPLITS = ((0, 1), (0,), (2,), (0, 2))
_TIE = 1e-12
_TILE = 5
_NEARLY_INFINITE = 1e3


@inlined
def _scores(
    x: float, y: float, z: float, criterion: int, keep: float, added: float
) -> tuple[float, float, float, float]:
    """The score of each of SPLITS, higher being better. δ is added/keep, so that it can be ∞.

    A side V has XᵀMX/XᵀDX = ½ + (2·inside − cut)/2(Σ|w| + 6δ|V|), where inside sums the weights
    within V, and Σ|w| those at its nodes. Nassoc is scored by the last terms alone, times 2/keep.
    """
    figure = keep * (abs(x) + 2 * abs(y)) + 6 * added
    ground = keep * (abs(z) + 2 * abs(y)) + 6 * added

    def score(
        across: float, size: int, inside: float, volume: float, rest_inside: float, rest: float
    ) -> float:
        if criterion == 0:
            first = (2 * inside - across) / max(volume, 1e-300)
            return first + (2 * rest_inside - across) / max(rest, 1e-300)
        return -across if criterion == 1 else -across * (1 / size + 1 / (4 - size))

    return (
        score(4 * y, 2, x, 2 * figure, z, 2 * ground),
        score(x + 2 * y, 1, 0.0, figure, z + 2 * y, figure + 2 * ground),
        score(z + 2 * y, 1, 0.0, ground, x + 2 * y, 2 * figure + ground),
        score(x + z + 2 * y, 2, y, figure + ground, y, figure + ground),
    )


@inlined
def _winner(x: float, y: float, z: float, criterion: int, keep: float) -> int:
    whole, a, b, c = _scores(x, y, z, criterion, keep, 1 - keep)
    rival = max(a, b, c)
    if whole - rival > _TIE * (abs(whole) + abs(a) + abs(b) + abs(c)):
        return 0
    return 1 if a == rival else 2 if b == rival else 3


@kernel
def _winners(
    x: np.ndarray, y: np.ndarray, z: np.ndarray, criterion: int, keep: np.ndarray, out: np.ndarray
) -> None:
    for i in range(out.size):
        out[i] = _winner(x[i], y[i], z[i], criterion, keep[i])


@kernel
def _plane(axis: np.ndarray, z: float, criterion: int, keep: float, out: np.ndarray) -> None:
    corners = np.append(axis[::_TILE], axis[-1])
    splits = np.zeros((corners.size + 2, corners.size + 2), np.uint8)  # as bits, within a margin
    for i in range(corners.size):
        for j in range(corners.size):
            splits[i + 1, j + 1] = 1 << _winner(corners[j], corners[i], z, criterion, keep)
    for i in range(corners.size - 1):
        for j in range(corners.size - 1):
            near = 0
            for corner in range(16):
                near |= splits[i + corner // 4, j + corner % 4]
            if near & 1:
                for y in range(_TILE * i, min(_TILE * (i + 1), axis.size)):
                    for x in range(_TILE * j, min(_TILE * (j + 1), axis.size)):
                        out[y, x] = near == 1 or not _winner(axis[x], axis[y], z, criterion, keep)


def feasible_plane(axis: np.ndarray, z: float, delta: float, criterion: str) -> np.ndarray:
    """`is_feasible` at each [y, x] of a fine grid.

    A tile is taken whole if one split is the best at all its corners and at its neighbours'.
    """
    out = np.zeros((axis.size, axis.size), bool)
    _plane(axis, float(z), list(CRITERIA).index(criterion), 1 / (1 + delta), out)
    return out


def best_splits(
    x: ArrayLike, y: ArrayLike, z: ArrayLike, delta: ArrayLike, criterion: str
) -> np.ndarray:
    """The index in SPLITS of the best split at each point. Figure–ground loses a tie."""
    index = list(CRITERIA).index(FeasibilityParameters(criterion).criterion)
    if any(np.asarray(each).dtype.kind not in "buif" for each in (x, y, z, delta)):
        raise ValueError("x, y, z and delta must be real numbers")
    x, y, z, delta = (np.asarray(each, float) for each in (x, y, z, delta))
    if not all(np.isfinite(each).all() for each in (x, y, z)):
        raise ValueError("x, y and z must be finite")
    if not (delta >= 0).all():
        raise ValueError("delta must be 0 or more")
    arrays = np.broadcast_arrays(x, y, z, 1 / (1 + delta))
    out = np.empty(arrays[0].shape, np.uint8)
    rows = [np.atleast_1d(each) for each in arrays]
    target = np.atleast_1d(out)

    def fill(strip: slice) -> None:
        x, y, z, keep = (each[strip].flatten() for each in rows)
        _winners(x, y, z, index, keep, target[strip].reshape(-1))

    if out.size:
        share(fill, strips(len(target), target[0].size, cells=16_000))
    return out


def is_feasible(
    x: ArrayLike, y: ArrayLike, z: ArrayLike, delta: ArrayLike = 0.0, criterion: str = "normalized"
) -> np.ndarray:
    """Whether the figure–ground split scores strictly better than each of the other six.

    Parameters
    ----------
    x, y, z : array_like
        The figure–figure, figure–ground and ground–ground weights. They broadcast.
    delta : array_like
        Regularization per connection, from 0 to infinity.
    criterion : "normalized", "min" or "average"
        Maximise Nassoc, minimise the cut, or minimise cut·(1/|V1| + 1/|V2|).

    Examples
    --------
    >>> is_feasible([1, -1, -3], -1, 1).tolist()
    [True, True, False]
    """
    return best_splits(x, y, z, delta, criterion) == 0


class Region(IntEnum):
    NONE = 0
    ATTRACTION = 1
    REPULSION = 2
    GAINED = 3
    LOST = 4


def regions(
    x: np.ndarray, y: np.ndarray, z: float, plain: np.ndarray, now: np.ndarray
) -> np.ndarray:
    """What makes each point feasible, given where it is so without δ (`plain`) and with it."""
    attracts = (x >= 0) & (y >= 0) & (z >= 0)
    # Indexed by the bits: attracts, plain, now.
    table = [Region.NONE, Region.GAINED, Region.LOST, Region.REPULSION]
    table += [Region.NONE, Region.GAINED, Region.LOST, Region.ATTRACTION]
    bits = 4 * attracts.view(np.uint8) + 2 * plain.view(np.uint8) + now.view(np.uint8)
    return np.array(table, np.uint8)[bits]


@dataclass(frozen=True, eq=False)
class FourNodes:
    point: FeasibilityParameters
    best: tuple[int, ...]
    eigenvalue: float
    vector: np.ndarray
    high: np.ndarray  # the side of the vector's threshold that each node is on

    @property
    def feasible(self) -> bool:
        return self.best == SPLITS[0]

    @property
    def vector_separates(self) -> bool:
        return bool(self.high[0] == self.high[1] != self.high[2] == self.high[3])


def four_nodes(point: FeasibilityParameters) -> FourNodes:
    """The best split at one point, and the balanced eigenvector that approximates it."""
    best = best_splits(point.x, point.y, point.z, point.delta, point.criterion)
    graph = complete_graph(4)
    # Solved with the figure last, where `cut` puts the high side of an even split.
    figure_ends = sum(end >= 2 for end in graph.ends())
    weights = np.array([point.z, point.y, point.x], float)[figure_ends]
    delta = min(point.delta, _NEARLY_INFINITE) if point.criterion == "normalized" else 0.0
    relaxed = cut(pose(graph, weights, delta), (4,), balanced=True)
    vector = relaxed.vector[::-1]
    return FourNodes(
        point, SPLITS[best.item()], relaxed.eigenvalue, vector, vector > relaxed.threshold
    )
