"""Popout as a graph cut with attraction, repulsion and regularization (Yu and Shi)."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from salgui.models.eigen import ACCEPTED, Problem, eigenpairs, pose
from salgui.models.graph import Graph, check_nodes, lattice_graph
from salgui.models.interaction import weigh
from salgui.models.parameters import PopoutParameters
from salgui.models.vectors import dot

WELL_SEPARATED = 0.75
LEAST_GAP = 10 * ACCEPTED


@dataclass(frozen=True, eq=False)
class Popout:
    """An eigenvector and the cut that it gives.

    Attributes
    ----------
    vector : float array
        One value per node, scaled to a largest magnitude of 1, and high on the figure.
    figure : bool array
        The nodes above `threshold`, or none if those are not cut off from the rest.
    eigenvalue : float
        The one that belongs to `vector`.
    separation : float
        The share of the vector's variance that lies between the two sides of the threshold.
    nassoc : float
        The normalized association of the split at the threshold.
    """

    vector: np.ndarray
    figure: np.ndarray
    eigenvalue: float
    threshold: float
    separation: float
    nassoc: float
    problem: Problem = field(repr=False)
    balanced: bool = False
    index: int = 0

    @cached_property
    def eigengap(self) -> float:
        """The distance to the nearest other eigenvalue. It costs a second solution."""
        return gap_at(spectrum(self.problem, self.balanced, self.index + 2), self.index)

    @property
    def well_separated(self) -> bool:
        return self.separation >= WELL_SEPARATED

    @property
    def ambiguous(self) -> bool:
        return not self.well_separated or self.eigengap < LEAST_GAP


def spectrum(problem: Problem, balanced: bool, count: int) -> np.ndarray:
    return np.array([value for value, _ in islice(eigenpairs(problem, balanced), count)])


def gap_at(eigenvalues: np.ndarray, index: int) -> float:
    return float(abs(np.diff(eigenvalues[max(index - 1, 0) : index + 2])).min(initial=np.inf))


def otsu(values: np.ndarray) -> tuple[float, float]:
    """The threshold with the most variance between its sides, and that share of the variance."""
    ordered = np.sort(values)
    if ordered[-1] - ordered[0] < 1e-12:
        return float(ordered[-1]), 0.0
    centred = ordered - ordered.mean()
    below = np.arange(1.0, ordered.size)
    between = np.cumsum(centred)[:-1] ** 2 / (below * below[::-1])
    best = int(between.argmax())
    return float(ordered[best : best + 2].mean()), min(float(between[best] / centred.var()), 1.0)


def _means(sums: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.divide(sums, edges, out=np.full(3, np.nan), where=edges > 0)


def mean_weights(graph: Graph, weights: np.ndarray, figure: np.ndarray) -> np.ndarray:
    """The mean figure–figure, figure–ground and ground–ground weight; NaN without edges."""
    return _means(*graph.totals(weights, figure))


def _nassoc(problem: Problem, side: np.ndarray, sums: np.ndarray) -> float:
    """Σ XᵀMX / XᵀDX over the indicators X of the two sides."""
    sides = 1.0 * side, 1.0 - side
    own, volumes = np.array(
        [[dot(x, d) for x in sides] for d in (problem.diagonal, problem.degree)]
    )
    return float(((own + 2 * sums[::2])[volumes > 0] / volumes[volumes > 0]).sum())


def _is_cut_off(inside: float, across: float, outside: float) -> bool:
    coherence = np.nan_to_num(np.fmax(inside, outside))
    return bool(np.nan_to_num(across) < coherence / 2)


def cut(problem: Problem, shape: tuple[int, ...], balanced: bool = False, index: int = 0) -> Popout:
    """Threshold the eigenvector numbered `index`, from 0. The figure is the smaller side."""
    pairs = list(islice(eigenpairs(problem, balanced), index + 1))
    if index and index >= len(pairs):
        raise ValueError(f"this graph has no eigenvector {index + 1}: choose an earlier one")
    eigenvalue, vector = pairs[index] if pairs else (0.0, np.zeros(problem.graph.size))
    threshold, separation = otsu(vector)
    high = vector > threshold
    # Between equal sides, the first node is ground.
    if (high.sum(), high[0]) > ((~high).sum(), not high[0]):
        vector, threshold, high = -vector, -threshold, ~high
    sums, edges = problem.graph.totals(problem.weights, high)
    figure = high & _is_cut_off(*_means(sums, edges))
    return Popout(
        vector.reshape(shape),
        figure.reshape(shape),
        eigenvalue,
        threshold,
        separation,
        _nassoc(problem, high, sums),
        problem,
        balanced,
        index,
    )


def _as_features(features: ArrayLike) -> np.ndarray:
    values = np.asarray(features)
    if values.ndim not in (2, 3) or not values.size:
        raise ValueError(f"features must have the shape (H, W) or (H, W, k), not {values.shape}")
    if values.dtype.kind not in "buif":
        raise ValueError(f"features must be real numbers, not {values.dtype}")
    check_nodes(values.shape[0] * values.shape[1])
    if not -1e100 < float(values.min()) <= float(values.max()) < 1e100:
        raise ValueError("features hold NaN, infinite or enormous values")
    return np.atleast_3d(values)


def solve_popout(
    features: ArrayLike,
    sigma1: float | None = None,
    sigma2: float | None = None,
    radius: float | None = None,
    delta: float = PopoutParameters.delta,
    interaction: str = PopoutParameters.interaction,
    period: float | None = None,
    *,
    saturate: bool = False,
    uniform_delta: bool = False,
    balanced: bool = False,
    eigenvector: int = 1,
) -> Popout:
    """Split a lattice of features into figure and ground.

    Neighbours whose features differ by d get the weight w = exp(−d²/2σ1²), less
    (σ1/σ2)·exp(−d²/2σ2²) under the Mexican hat. With A = max(w, 0), R = max(−w, 0), their degree
    matrices and the regularizer D_Δ, the solution is the leading eigenvector of

        (A − R + D_R + D_Δ) y = λ (D_A + D_R + 2 D_Δ) y

    or, where that is constant, the best vector with yᵀD1 = 0.

    Parameters
    ----------
    features : (H, W) or (H, W, k) array
        One node per cell.
    sigma1, sigma2 : float
        The widths of attraction and repulsion in the features' unit; by default 10 and 3 σ1.
    radius : float
        Cells within this distance are neighbours; by default 2.5.
    delta : float
        D_Δ is δ times each node's number of neighbours.
    interaction : "hat" or "attraction"
    period : float, optional
        Makes differences circular: 180 for orientation in degrees.
    saturate : bool
        Hold the hat at its trough for larger differences.
    uniform_delta : bool
        Use D_Δ = δI.
    balanced : bool
        Always require yᵀD1 = 0.
    eigenvector : int
        Cut this eigenvector, counted from 1.

    Returns
    -------
    Popout
        With `vector` and `figure` of shape (H, W), and `eigenvalue`.

    Examples
    --------
    >>> bars = np.zeros((12, 12))
    >>> bars[4, 7] = 45
    >>> np.argwhere(solve_popout(bars, period=180).figure).tolist()
    [[4, 7]]
    """
    chosen = PopoutParameters(
        interaction, sigma1, sigma2, radius, delta, saturate, uniform_delta, balanced, eigenvector
    ).resolved()
    if period is not None and not (isinstance(period, Real) and 0 < float(period) < np.inf):
        raise ValueError(f"period must be a positive number or None, not {period!r}")
    values = _as_features(features)
    height, width, depth = values.shape
    graph = lattice_graph(height, width, chosen.radius or 0)
    weights = weigh(graph.differences(np.asarray(values, float).reshape(-1, depth), period), chosen)
    problem = pose(graph, weights, chosen.delta, chosen.uniform_delta)
    return cut(problem, (height, width), chosen.balanced, chosen.eigenvector - 1)
