"""Each of the solver's routes, on graphs large enough to take it, against SciPy."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from oracles import sparse
from scipy.ndimage import gaussian_filter
from scipy.sparse.linalg import eigsh

from salgui import solve_popout
from salgui.models import eigen, matrix
from salgui.models.compute import Stopped, should_stop
from salgui.models.graph import lattice_graph
from salgui.models.interaction import weigh
from salgui.models.parameters import PopoutParameters
from salgui.models.popout import spectrum


def patches(shape):
    """Smooth regions with sharp borders, as in a photograph."""
    smooth = gaussian_filter(np.random.default_rng(0).normal(0, 150, shape), 3)
    return smooth + 35 * (smooth > 12)


def check(found, skipped=0):
    problem = found.problem
    m, d = sparse(problem.graph, problem.weights, problem.diagonal), sp.diags_array(problem.degree)
    values, vectors = eigsh(m, 3 + skipped, d.tocsc(), sigma=1 + 1e-9 if skipped else 2.01)
    values, expected = values[::-1][skipped:], vectors[:, -1 - skipped]
    assert_allclose(spectrum(problem, False, 3), values, atol=1e-9)
    assert_allclose(
        found.vector.ravel(),
        expected / expected[found.vector.argmax()] * found.vector.max(),
        atol=1e-3,
    )


@pytest.mark.parametrize(("shape", "radius"), [((70, 65), 3), ((90, 50), 1), ((3, 1500), 2.5)])
@pytest.mark.parametrize("delta", [0, 0.25])
def test_float32_iteration_matches_scipy(shape, radius, delta):
    check(solve_popout(patches(shape), radius=radius, delta=delta))


@pytest.mark.parametrize(("shape", "radius"), [((70, 65), 3), ((90, 50), 1), ((3, 1500), 2.5)])
def test_multigrid_matches_scipy_on_unregularized_attraction(shape, radius):
    found = solve_popout(patches(shape), radius=radius, delta=0, interaction="attraction")
    check(found, skipped=1)


@pytest.mark.parametrize(("shape", "radius"), [((70, 65), 3), ((9, 700), 1.5), ((300, 200), 2)])
def test_a_polynomial_of_the_bands_is_chebyshevs_in_every_part(shape, radius, monkeypatch):
    monkeypatch.setattr(matrix, "_WORTH_SHARING", 100)
    graph, rng = lattice_graph(*shape, radius), np.random.default_rng(0)
    weights, (diagonal, x) = rng.uniform(-1, 1, graph.edge_count), rng.random((2, graph.size))
    plain = matrix.Matrix(graph.runs, weights, diagonal, np.full(graph.size, 0.2))
    found = plain.banded().chebyshev(5, -1, 3).times(x.astype(np.float32))
    powers = [x]
    for _ in range(5):
        powers.append((plain.times(powers[-1]) - powers[-1]) / 2)
    assert_allclose(found, 16 * powers[5] - 20 * powers[3] + 5 * powers[1], atol=1e-5)


def test_multigrid_takes_over_on_a_graph_with_repulsion(monkeypatch):
    monkeypatch.setattr(eigen, "_STEPS", 10)
    check(solve_popout(patches((50, 50))))


def test_sharing_the_product_among_cores_keeps_the_result(monkeypatch):
    alone = solve_popout(patches((70, 65)))
    monkeypatch.setattr(matrix, "_WORTH_SHARING", 100)
    shared = solve_popout(patches((70, 65)))
    assert_allclose(shared.vector, alone.vector, atol=1e-4)
    assert_array_equal(shared.vector, solve_popout(patches((70, 65))).vector)


def test_a_huge_delta_still_gives_the_limits_vector():
    large, huge = (solve_popout(patches((70, 65)), delta=delta).vector for delta in (1e4, 1e6))
    assert_allclose(huge, large, atol=1e-2)


@pytest.mark.parametrize("looks", [1, 4, 8])
def test_multigrid_can_be_stopped_at_any_stage(looks):
    answers = iter([False] * looks)
    token = should_stop.set(lambda: next(answers, True))
    with pytest.raises(Stopped):
        solve_popout(patches((70, 65)), delta=0, interaction="attraction")
    should_stop.reset(token)


def test_the_weights_are_the_gaussians_to_thirteen_digits():
    d = np.linspace(0, 80, 5001)
    found = weigh(d, PopoutParameters("attraction").resolved())
    assert_allclose(found, np.exp(-(d**2) / 200), rtol=1e-13)


def test_a_shifted_polynomial_shrinks_the_error_of_a_solution_by_chebyshevs_factor():
    graph, rng = lattice_graph(30, 40, 2), np.random.default_rng(0)
    weights, (diagonal, exact) = rng.uniform(-1, 1, graph.edge_count), rng.random((2, graph.size))
    plain = matrix.Matrix(graph.runs, weights, diagonal, np.full(graph.size, 0.2))
    source, error = 4 * exact - plain.times(exact), rng.random(graph.size)
    polynomial = plain.banded().chebyshev(3, -1, 3, shift=4)
    found = polynomial.times(np.float32(exact + error), np.float32(source))
    powers = [error]
    for _ in range(3):
        powers.append((plain.times(powers[-1]) - powers[-1]) / 2)
    assert_allclose(found - exact, (4 * powers[3] - 3 * powers[1]) / 9, atol=1e-5)
