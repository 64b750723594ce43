"""The eigenproblem (A − R + D_R + D_Δ) y = λ (D_A + D_R + 2 D_Δ) y of a signed graph."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from salgui.models import davidson, lanczos, narrow, twogrid
from salgui.models.graph import Graph
from salgui.models.matrix import Matrix
from salgui.models.vectors import dot, orthonormalise

TOLERANCE = 1e-9
ACCEPTED = 1e-7  # the largest residual of a vector that is ever returned
_SINGLE_FROM = 4096  # nodes, from which a lattice is iterated in float32; the check is in float64
_SINGLE_UNTIL = 3 * ACCEPTED  # the residual at which rounding can leave float32 just short
_STEPS = 1000
_PRECONDITIONED_STEPS = 500


@dataclass(frozen=True, eq=False)
class Problem:
    """M y = λ D y, where M is the signed weights plus `diagonal`, and D is `degree`.

    `attraction` and `repulsion` are the diagonals of D_A and D_R.
    """

    graph: Graph
    weights: np.ndarray
    attraction: np.ndarray
    repulsion: np.ndarray
    diagonal: np.ndarray
    degree: np.ndarray


def pose(graph: Graph, weights: np.ndarray, delta: float, uniform_delta: bool = False) -> Problem:
    attraction, repulsion = graph.signed_degrees(weights)
    regularizer = delta * (1 if uniform_delta else graph.neighbour_counts())
    diagonal = repulsion + regularizer
    return Problem(
        graph, weights, attraction, repulsion, diagonal, attraction + diagonal + regularizer
    )


class _Solver:
    """Works on the symmetric form S u = λ u, with S = D^-½ M D^-½ and u = D^½ y.

    A large δ squeezes all eigenvalues toward ½, so `matrix` is (S − ½) / `spread`, which undoes
    that. Isolated nodes have no say in the problem, and stay at 0.
    """

    def __init__(self, problem: Problem, balanced: bool) -> None:
        self.problem, graph = problem, problem.graph
        self.root = np.sqrt(problem.degree)
        self.inverse_root = np.divide(1, self.root, out=0 * self.root, where=self.root > 0)
        attraction, repulsion = (
            each * self.inverse_root**2 for each in (problem.attraction, problem.repulsion)
        )
        self.spread = float(np.clip(2 * (attraction + repulsion).max(), 1e-6, 1))
        # Row sums of M over those of D, less ½. If all are equal, the constant is an eigenvector.
        ratios = (attraction - repulsion) / 2
        self.matrix = Matrix(
            graph.runs, problem.weights, -ratios / self.spread, self.inverse_root / self.spread**0.5
        )
        ratios = ratios[self.root > 0]
        self.constant_solves = not ratios.size or np.ptp(ratios) < TOLERANCE
        self.invariant = self.constant_solves or not balanced
        # That holds at λ = 1 only for unregularized attraction, whose eigenvalues crowd there.
        self.crowded = ratios.min(initial=0.5) > 0.5 - TOLERANCE
        self.precondition: davidson.Preconditioner | None = None
        self.bands = self.matrix.banded() if graph.size >= _SINGLE_FROM else None
        self.lattice = None if self.crowded else graph.lattice  # for as long as two grids suit it
        if self.crowded and graph.edge_count < graph.size**2 / 8:
            self.precondition = self.preconditioner(1)

    def checked(self, u: np.ndarray, excluded: np.ndarray) -> tuple[float, float]:
        """The λ of a unit vector, and its residual. That of any other vector is infinite."""
        if not math.isclose(dot(u, u), 1):
            return math.nan, math.inf
        image = self.matrix.times(u)
        value = dot(image, u)
        return 0.5 + self.spread * value, orthonormalise(image - value * u, excluded)

    def preconditioner(self, shift: float) -> davidson.Preconditioner:
        """Roughly (shift − S)⁻¹, with the diagonal raised where it would not dominate."""
        from salgui.models.multigrid import Multigrid, laplacian

        problem = self.problem
        diagonal = np.maximum(
            shift * problem.degree - problem.diagonal, problem.attraction + problem.repulsion
        )
        diagonal += TOLERANCE * self.spread * problem.degree + (problem.degree == 0)
        levels = Multigrid(laplacian(problem.graph, problem.weights, diagonal))
        root, bands = self.root, self.bands if self.crowded else None

        def inverse(u: np.ndarray, _: np.ndarray, value: float, residual: float) -> np.ndarray:
            # A polynomial that damps S from −1 to 0.9 is faster than the finest level's sweeps.
            # Being in float32, it cannot finish, as the first step may on a shattered graph.
            if bands and value > 0.45 and residual > _SINGLE_UNTIL:
                guess = (root * levels.merged(root * u)).astype(np.float32)
                return bands.chebyshev(9, -1.5, 0.4, shift=0.5).times(guess, u.astype(np.float32))
            return root * levels.cycle(root * u)

        return inverse

    def leading(self, u: np.ndarray, excluded: np.ndarray) -> tuple[float, np.ndarray]:
        """Two grids on a large lattice, else Lanczos while it gains ground, and then multigrid.

        A narrow lattice is factorised in place of those last two. A steep polynomial comes last.
        """
        residual = 1.0
        if self.bands and self.lattice and twogrid.pays(self.lattice, self.root):
            found = twogrid.largest(self.bands, self.lattice, self.root, u, excluded, ACCEPTED / 2)
            value, residual = self.checked(found, excluded)
            if residual < ACCEPTED:
                return value, found
            u = found if residual < 1 else u
            if residual > 2 * ACCEPTED:  # more than rounding, so they would stall again
                self.lattice = None
        precondition = self.precondition
        if not precondition and narrow.suits(self.problem.graph):
            u, precondition = narrow.inverted(self.matrix, self.problem.graph, u, excluded)
        while precondition is None:
            bands = self.bands if residual > _SINGLE_UNTIL else None
            matrix, before = bands or self.matrix, residual
            tolerance = 0.7 * ACCEPTED if self.bands else TOLERANCE
            u = lanczos.largest(matrix, u, excluded, self.invariant, _STEPS, tolerance)
            value, residual = self.checked(u, excluded)
            if residual < ACCEPTED:
                return value, u
            if residual > min(before, 1e-3) / 30:
                precondition = self.preconditioner(1 if self.crowded else value)
                self.precondition = precondition
        u = davidson.largest(
            self.matrix, precondition, u, excluded, _PRECONDITIONED_STEPS, ACCEPTED / 2
        )
        value, residual = self.checked(u, excluded)
        if residual < ACCEPTED:
            return value, u
        if self.bands and self.invariant and residual < 1e-3:
            # Where edges repel, the top vectors can be short waves, which no coarse level holds.
            top = (value - 0.5) / self.spread  # and by Gershgorin none lies below −1.5
            u = lanczos.steep(self.bands, u, excluded, -1.5, top, ACCEPTED / 4)
            u = lanczos.largest(self.matrix, u, excluded, True, _STEPS, ACCEPTED / 2)
            value, residual = self.checked(u, excluded)
            if residual < ACCEPTED:
                return value, u
        raise ValueError(
            f"the eigenvector did not converge (residual {residual:.1e}): "
            "use fewer nodes, a larger σ1 or a δ above 0"
        )


def eigenpairs(problem: Problem, balanced: bool = False) -> Iterator[tuple[float, np.ndarray]]:
    """Yield (λ, y) from the largest λ down, each y scaled to a largest magnitude of 1.

    The search is confined to yᵀD1 = 0 if `balanced`, or if the constant is an eigenvector, since
    that cuts nothing. Every search has a fixed start, so a repeated eigenvalue always gives the
    same vectors.
    """
    solver = _Solver(problem, balanced)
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
        value, u = solver.leading(start, excluded)
        y = u * solver.inverse_root
        yield value, y / abs(y).max()
        excluded = np.vstack([excluded, u])
