"""The eigenproblem (A − R + D_R + D_Δ) y = λ (D_A + D_R + 2 D_Δ) y of a signed graph."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

import numpy as np

from salgui.models.compute import abandonable
from salgui.models.graph import Graph, add_product
from salgui.models.lanczos import Estimate, Operator, largest, orthonormalise

TOLERANCE = 1e-9
ACCEPTED = 1e-7  # the largest residual of a vector that is ever returned
_STEPS = 300
_ROUNDS = 12
_BASIS_BYTES = 2**29
# Nodes × bandwidth, which foretells the cost of a factorisation: a moment, and a gigabyte.
_CHEAP_FILL, _MAX_FILL = 7e6, 6e7


@dataclass(frozen=True, eq=False)
class Problem:
    """M y = λ D y, where M is the signed weights plus `diagonal`, and D is `degree`."""

    graph: Graph
    weights: np.ndarray
    diagonal: np.ndarray
    degree: np.ndarray

    def times(self, y: np.ndarray) -> np.ndarray:
        out = self.diagonal * y
        add_product(self.graph.runs, self.weights, y, out)
        return out


def pose(graph: Graph, weights: np.ndarray, delta: float, uniform_delta: bool = False) -> Problem:
    repulsion = graph.degrees(np.maximum(-weights, 0))
    attraction = np.maximum(graph.degrees(weights) + repulsion, 0)
    regularizer = delta * (1 if uniform_delta else graph.neighbour_counts())
    return Problem(
        graph, weights, repulsion + regularizer, attraction + repulsion + 2 * regularizer
    )


class _Solver:
    """Works on the symmetric form S u = λ u, with S = D^-½ M D^-½ and u = D^½ y.

    Isolated nodes have no say in the problem, and stay at 0.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.root = np.sqrt(problem.degree)
        self.inverse_root = np.divide(1, self.root, out=0 * self.root, where=self.root > 0)
        self.steps = min(_STEPS, _BASIS_BYTES // self.root.nbytes)
        self.inverse: Operator | None = None
        # Row sums of M over those of D. If they are all equal, the constant is an eigenvector.
        ratios = (problem.times(np.ones_like(self.root)) * self.inverse_root**2)[self.root > 0]
        self.constant_solves = not ratios.size or np.ptp(ratios) < TOLERANCE
        # That holds at λ = 1 only for unregularized attraction, whose eigenvalues crowd there.
        self.crowded = self.constant_solves and bool(np.allclose(ratios, 1, rtol=0, atol=TOLERANCE))

    def times(self, u: np.ndarray) -> np.ndarray:
        out = self.problem.times(self.inverse_root * u)
        out *= self.inverse_root
        return out

    def checked(self, u: np.ndarray, excluded: np.ndarray) -> Estimate:
        image = self.times(u)
        value = float((image * u).sum())
        return Estimate(value, u, orthonormalise(image - value * u, excluded))

    def factorise(self, ceiling: float, margin: float) -> Operator:
        """(shift − S)⁻¹, for the first shift tried that lies above every eigenvalue."""
        from scipy.sparse import coo_array, diags_array
        from scipy.sparse.linalg import splu

        problem, scale = self.problem, self.inverse_root
        first, second = problem.graph.ends()
        entries = problem.weights * scale[first] * scale[second]
        half = coo_array((entries, (first, second)), shape=(problem.graph.size,) * 2)
        while True:
            matrix = diags_array(ceiling + margin - problem.diagonal * scale**2) - half - half.T
            symmetric = {"diag_pivot_thresh": 0, "options": {"SymmetricMode": True}}
            factors = abandonable(partial(splu, matrix.tocsc(), "MMD_AT_PLUS_A", **symmetric))
            # Positive pivots prove the shift high enough; crowded eigenvalues never exceed 1.
            if self.crowded or (factors.U.diagonal() > 0).all():
                return factors.solve
            margin *= 8

    def inverse_within(self, excluded: np.ndarray) -> Operator:
        """The inverse of shift − S as restricted to the vectors orthogonal to `excluded`."""
        inverse = self.inverse
        assert inverse is not None
        if not len(excluded):
            return inverse
        images = np.array([inverse(row) for row in excluded])
        correction = np.linalg.solve(np.einsum("in,jn->ij", excluded, images), images)

        def restricted(u: np.ndarray) -> np.ndarray:
            free = inverse(u)
            return free - np.einsum("i,in->n", np.einsum("in,n->i", excluded, free), correction)

        return restricted

    def leading(self, start: np.ndarray, excluded: np.ndarray) -> Estimate:
        graph = self.problem.graph
        bandwidth = int(abs(graph.runs[:, 1] - graph.runs[:, 0]).max(initial=0))
        fill, sparse = (
            graph.size * bandwidth,
            graph.edge_count < min(30, graph.size / 8) * graph.size,
        )
        can_factorise = fill <= _MAX_FILL
        if self.inverse is None and self.crowded and sparse and fill <= min(_CHEAP_FILL, _MAX_FILL):
            self.inverse = self.factorise(1, TOLERANCE)
        found = Estimate(0, start, np.inf)
        # A factorisation costs about this many rounds of iteration.
        patience = min(graph.size // 12_000, _ROUNDS - 3)
        for spent in range(_ROUNDS):
            operator = self.times if self.inverse is None else self.inverse_within(excluded)
            found = largest(operator, found.vector, excluded, self.steps, TOLERANCE)
            found = self.checked(found.vector, excluded)
            if found.residual < ACCEPTED:
                return found
            if self.inverse is None and can_factorise and spent >= patience:
                ceiling, margin = (1, TOLERANCE) if self.crowded else (found.value, found.residual)
                self.inverse = self.factorise(ceiling, margin)
        raise ValueError(
            f"the eigenvector did not converge (residual {found.residual:.1e}): "
            "use fewer nodes, a larger σ1 or a δ above 0"
        )


def eigenpairs(problem: Problem, balanced: bool = False) -> Iterator[tuple[float, np.ndarray]]:
    """Yield (λ, y) from the largest λ down, each y scaled to a largest magnitude of 1.

    The search is confined to yᵀD1 = 0 if `balanced`, or if the constant is an eigenvector, since
    that cuts nothing. Every search has a fixed start, so a repeated eigenvalue always gives the
    same vectors.
    """
    solver = _Solver(problem)
    excluded = np.empty((0, problem.graph.size))
    if balanced or solver.constant_solves:
        constant = solver.root.copy()
        orthonormalise(constant, excluded)
        excluded = constant[None]
    for seed in count():
        if len(excluded) >= np.count_nonzero(solver.root):
            return
        # Starting from D^½ y keeps y accurate even at nodes of tiny degree.
        start = solver.root * np.random.default_rng(seed).standard_normal(problem.graph.size)
        orthonormalise(start, excluded)
        orthonormalise(start, excluded)
        found = solver.leading(start, excluded)
        y = found.vector * solver.inverse_root
        yield found.value, y / abs(y).max()
        excluded = np.vstack([excluded, found.vector])
