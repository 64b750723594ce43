"""The shifted inverse on a long, narrow lattice, whose matrix is cheap to factorise.

Its top eigenvalues crowd with the square of the length, beyond what iteration alone can separate.
"""

import numpy as np

from salgui.models.davidson import Preconditioner
from salgui.models.graph import Graph
from salgui.models.matrix import Matrix
from salgui.models.pencil import Pencil

_LEAST_LENGTH = 2048  # more than the side of any square lattice


def suits(graph: Graph) -> bool:
    """Whether its factors take at most about twice the room of its edges."""
    if not graph.lattice:
        return False
    across, along = sorted(graph.lattice[:2])
    bands = across * int(graph.lattice.radius)
    return along >= _LEAST_LENGTH and 0 < bands <= min(2 * graph.edge_count / graph.size, 128)


def inverted(
    matrix: Matrix, graph: Graph, start: np.ndarray, excluded: np.ndarray
) -> tuple[np.ndarray, Preconditioner]:
    """A better start for Davidson's method, and its preconditioner. The matrix is in float64."""
    assert graph.lattice
    height, width, _ = graph.lattice
    order = np.arange(graph.size).reshape(height, width).ravel("F" if width > height else "C")
    places, (i, j) = order.argsort(), graph.ends()
    steps = abs(places[i] - places[j])
    bands, mass = np.zeros((2, graph.size, steps.max() + 1))
    bands[np.minimum(places[i], places[j]), steps] = (
        matrix.entries * matrix.scale[i] * matrix.scale[j]
    )
    bands[:, 0], mass[:, 0] = matrix.diagonal[order], 1
    pencil, avoided = Pencil(bands, mass), excluded.take(order, 1)
    _, top = pencil.largest(start[order], avoided, 0, 0.1)

    def inverse(residual: np.ndarray, u: np.ndarray, value: float, length: float) -> np.ndarray:
        fixed = np.vstack([avoided, u[order]])
        return pencil.solve(residual[order], fixed, value, length / 100)[places]

    return top[places], inverse
