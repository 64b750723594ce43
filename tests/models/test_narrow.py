"""Long, narrow lattices against SciPy's shift-invert mode."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose
from oracles import sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import eigsh

from salgui import solve_popout
from salgui.models import lanczos, narrow, twogrid
from salgui.models.popout import spectrum


def below(problem, shift, count):
    """The eigenvalues nearest to a shift, falling, and their vectors."""
    m = sparse(problem.graph, problem.weights, problem.diagonal).tocsc()
    start = np.random.default_rng(0).normal(size=problem.graph.size)
    values, vectors = eigsh(m, count, sp.diags_array(problem.degree).tocsc(), shift, v0=start)
    return values[::-1], vectors.T[::-1]


def assert_largest(found):
    """shift·D − M has a Cholesky factor just if the shift lies above every eigenvalue."""
    problem = found.problem
    m = sparse(problem.graph, problem.weights, problem.diagonal)
    reach = abs(np.subtract(*m.nonzero())).max()

    def lies_above_all(shift):
        shifted = sp.diags_array(shift * problem.degree) - m
        bands = [np.pad(shifted.diagonal(k), (k, 0)) for k in range(reach, -1, -1)]
        return lapack.dpbtrf(bands)[1] == 0

    assert lies_above_all(found.eigenvalue + 1e-7)
    assert not lies_above_all(found.eigenvalue - 1e-9)


@pytest.fixture
def alone(monkeypatch):
    monkeypatch.setattr(twogrid, "pays", lambda *_: False)
    monkeypatch.setattr(lanczos, "largest", None)


@pytest.mark.parametrize(("shape", "radius"), [((1, 2100), 3), ((4, 2100), 2.5), ((2100, 3), 6)])
def test_the_vector_and_the_spectrum_match_scipy(shape, radius, alone):
    found = solve_popout(np.random.default_rng(0).normal(0, 8, shape), radius=radius)
    values, vectors = below(found.problem, 1, 3)
    assert_allclose(spectrum(found.problem, False, 3), values, atol=1e-9)
    assert abs(np.corrcoef(vectors[0], found.vector.flat)[0, 1]) > 0.99999


def test_a_balanced_solution_matches_that_of_lanczos(request, monkeypatch):
    features = np.random.default_rng(1).normal(0, 8, (2, 2100))
    with monkeypatch.context() as patch:
        patch.setattr(narrow, "suits", lambda _: False)
        expected = solve_popout(features, balanced=True)
    request.getfixturevalue("alone")
    assert_allclose(solve_popout(features, balanced=True).vector, expected.vector, atol=1e-3)


def test_a_steep_ramp_converges_though_its_top_eigenvalues_crowd():
    """Near neighbours attract and far ones repel, so the top vectors are short waves."""
    ramp = np.tile(10.45 * np.arange(9000), (2, 1)).T
    found = solve_popout(ramp, radius=3, delta=0.01, uniform_delta=True)
    assert_largest(found)


@pytest.mark.parametrize(("radius", "delta"), [(1.5, 0), (2.5, 1)])
def test_a_lattice_too_wide_to_factorise_converges_though_every_edge_repels(radius, delta):
    features = 1e4 * np.arange(60_000).reshape(3000, 20)
    found = solve_popout(features, radius=radius, delta=delta, saturate=True)
    assert not narrow.suits(found.problem.graph)
    assert_largest(found)
