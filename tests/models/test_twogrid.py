"""The solver for large lattices: its parts against dense algebra, and the whole against SciPy."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal
from oracles import sparse
from scipy.linalg import eigh, null_space
from scipy.sparse.linalg import eigsh

from salgui import solve_popout
from salgui.models import lanczos, tents, twogrid
from salgui.models.compute import Stopped, should_stop
from salgui.models.graph import lattice_graph
from salgui.models.matrix import Matrix
from salgui.models.popout import spectrum


def top_pairs(problem, count):
    m = sparse(problem.graph, problem.weights, problem.diagonal)
    scale = sp.diags_array(problem.degree**-0.5)
    start = np.random.default_rng(0).normal(size=problem.graph.size)
    values, vectors = eigsh(
        (scale @ m @ scale).tocsr(), count, which="LA", v0=start, ncv=40, tol=1e-8
    )
    return values[::-1], (scale @ vectors).T[::-1]


def picture(kind, height, width):
    y, x = np.mgrid[:height, :width] / np.reshape([height, width], (2, 1, 1))
    noise = np.random.default_rng(0).normal(0, 1, (height, width))
    return {
        "disc": 30 * (np.hypot(x - 0.4, y - 0.45) < 0.25) + noise,
        "far disc": 200 * (np.hypot(x - 0.4, y - 0.45) < 0.25),
        "dot": 30.0 * (noise == noise.max()),
        "texture": 8 * noise,
    }[kind]


@pytest.fixture
def corrections(monkeypatch):
    """Two grids on any lattice, with no other solver to cover for them. Lists their steps."""
    steps, spread = [], tents.Tents.spread
    monkeypatch.setattr(twogrid, "_LEAST_CELLS", 0)
    monkeypatch.setattr(lanczos, "largest", None)
    monkeypatch.setattr(tents.Tents, "spread", lambda *each: steps.append(1) or spread(*each))
    return steps


def coarse_problem(shape):
    """Tents with two shapes, their pencil, and the same as dense matrices."""
    graph, rng = lattice_graph(*shape, 2.5), np.random.default_rng(0)
    weights, diagonal = rng.uniform(-0.1, 0.1, graph.edge_count), rng.random(graph.size)
    banded = Matrix(graph.runs, weights, diagonal, np.ones(graph.size)).banded()
    basis = tents.Tents(rng.uniform(0.5, 1, (2, *shape)).astype(np.float32), 6)
    p = np.array([basis.spread(each) for each in np.eye(len(basis.gather(diagonal)))], float).T
    return basis, basis.pencil(banded, 2), p, p.T @ sparse(graph, weights, diagonal) @ p


def test_tents_of_one_shape_add_up_to_it_and_interpolate_linearly():
    shape = np.random.default_rng(0).random((1, 20, 14)).astype(np.float32)
    y, x = np.mgrid[:20, :14]
    i, j = 6 * np.mgrid[:5, :4]
    found = tents.Tents(shape, 6).spread((1 + 2 * i - 3 * j).ravel())
    assert_allclose(found, (shape * (1 + 2 * y - 3 * x)).ravel(), atol=1e-4)


@pytest.mark.parametrize("shape", [(41, 27), (20, 45), (31, 19), (1, 70), (60, 4)])
@pytest.mark.parametrize("constraints", [0, 2])
def test_the_pencil_is_the_matrix_projected_on_the_tents(shape, constraints):
    basis, pencil, p, k = coarse_problem(shape)
    rng = np.random.default_rng(1)
    vector = rng.normal(size=len(p))
    assert_allclose(wanted := basis.gather(vector), p.T @ vector, atol=1e-4)
    excluded, dead = rng.normal(size=(constraints, len(p))) @ p, np.eye(len(k))[~p.any(axis=0)]
    free = null_space(np.vstack([excluded, dead, 0 * wanted]))
    k, b = free.T @ k @ free, (p @ free).T @ p @ free
    highest = eigh(k, b, eigvals_only=True)[-1]

    found = pencil.solve(wanted, excluded, 0, 1e-3)
    assert highest < pencil.shift < 3 * highest
    expected = free @ np.linalg.solve(pencil.shift * b - k, free.T @ wanted)
    assert_allclose(p @ found, p @ expected, atol=1e-3 * abs(p @ expected).max())

    value, vector = pencil.largest(wanted, excluded, 0, 1e-3)
    assert value == pytest.approx(highest, abs=1e-3)
    assert np.linalg.norm(p @ vector) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("kind", ["disc", "far disc", "dot", "texture"])
@pytest.mark.parametrize(("shape", "radius"), [((90, 75), 3), ((50, 130), 1.5), ((81, 97), 4)])
def test_the_vector_and_the_spectrum_match_scipy(kind, shape, radius, corrections):
    found = solve_popout(picture(kind, *shape), radius=radius, delta=1)
    values, vectors = top_pairs(found.problem, 3)
    assert_allclose(spectrum(found.problem, False, 3), values, atol=1e-9)
    assert abs(np.corrcoef(vectors[0], found.vector.flat)[0, 1]) > 0.99999
    assert corrections


def test_a_balanced_solution_matches_that_of_lanczos(request):
    expected = solve_popout(picture("far disc", 90, 75), balanced=True)
    request.getfixturevalue("corrections")
    found = solve_popout(picture("far disc", 90, 75), balanced=True)
    assert found.eigenvalue == pytest.approx(expected.eigenvalue, abs=1e-9)
    assert_allclose(found.vector, expected.vector, atol=1e-3)


@pytest.mark.parametrize("kind", ["disc", "far disc", "dot", "texture"])
def test_thirty_times_the_pixels_take_hardly_more_steps(kind, corrections):
    solve_popout(picture(kind, 110, 110), radius=3)
    few = len(corrections)
    solve_popout(picture(kind, 600, 600), radius=3)
    assert len(corrections) - few <= few + 5


def test_a_narrow_winner_is_found_though_the_coarse_grid_misses_it(corrections):
    """Three levels in a fine pattern repel in a way that no shape holds. A flat half rivals it."""
    y, x = np.mgrid[:220, :220]
    ground = np.random.default_rng(1).normal(0, 5, x.shape) * (x > 110)
    patch = (abs(y - 100) < 9) & (abs(x - 176) < 9)

    def solved(contrast):
        features = np.where(patch, contrast * ((x // 2 + y // 3) % 3), ground)
        return solve_popout(features, radius=3, saturate=True)

    low, high = 5.0, 40.0
    for _ in range(20):
        middle = (low + high) / 2
        patch_wins = abs(solved(middle).vector[patch]).max() > 0.999
        low, high = (low, middle) if patch_wins else (middle, high)
    found = solved(low)  # the last before the patch wins
    values, _ = top_pairs(found.problem, 2)
    assert values[0] - values[1] < 1e-3
    assert found.eigenvalue == pytest.approx(values[0], abs=2e-6)


def test_a_small_patch_among_isolated_nodes_has_its_own_spectrum():
    patch = np.random.default_rng(0).normal(0, 12, (4, 4))
    features = 1e4 * np.arange(1, 210 * 210 + 1).reshape(210, 210)
    features[:4, :4] = patch
    found, expected = (solve_popout(each, delta=0).problem for each in (features, patch))
    assert_allclose(spectrum(found, False, 8), spectrum(expected, False, 8), atol=1e-9)


@pytest.mark.parametrize("spoilt", [0, np.nan])
def test_lanczos_takes_over_if_the_two_grids_break_down(spoilt, monkeypatch):
    expected = solve_popout(picture("disc", 90, 75))
    monkeypatch.setattr(twogrid, "_LEAST_CELLS", 0)
    monkeypatch.setattr(twogrid, "largest", lambda *_: np.full(90 * 75, spoilt, float))
    assert_array_equal(solve_popout(picture("disc", 90, 75)).vector, expected.vector)


def test_the_result_does_not_depend_on_the_number_of_cores(corrections, monkeypatch):
    expected = solve_popout(picture("disc", 90, 75)).vector
    monkeypatch.setattr(tents, "CORES", 16)
    assert_array_equal(solve_popout(picture("disc", 90, 75)).vector, expected)


@pytest.mark.parametrize("looks", [10, 25, 60])
def test_it_can_be_stopped_at_any_stage(looks, corrections):
    answers = iter([False] * looks)
    token = should_stop.set(lambda: next(answers, True))
    with pytest.raises(Stopped):
        solve_popout(picture("disc", 90, 75))
    should_stop.reset(token)
