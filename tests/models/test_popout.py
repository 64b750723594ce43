import numpy as np
import oracles
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from salgui import solve_popout
from salgui.models import eigen
from salgui.models.compute import Stopped, should_stop
from salgui.models.graph import lattice_graph, nearest_graph, radius_graph
from salgui.models.interaction import trough
from salgui.models.parameters import PopoutParameters
from salgui.models.popout import otsu, spectrum
from salgui.stimuli.bars import BARS

COLUMNS = [("attraction", 0), ("hat", 0), ("attraction", 0.25), ("hat", 0.25)]
FAILS, PARTLY, MOSTLY, FINDS = (0, 0.3), (0.3, 0.9), (0.7, 1), (0.99, 1)


def mean_overlap(name, interaction, delta, radius=2.5):
    bars = BARS[name]
    cuts = [
        solve_popout(bars.orientations(seed), bars.sigma1, None, radius, delta, interaction, 180)
        for seed in range(8)
    ]
    return np.mean([oracles.overlap(each.figure, bars.figure) for each in cuts])


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("one-bar", [FAILS, FINDS, FINDS, FINDS]),
        ("scattered-bars", [FAILS, FINDS, FINDS, FINDS]),
        ("different-bars", [FAILS, PARTLY, FINDS, FINDS]),
        ("incoherent-figure", [FAILS, FAILS, FINDS, FINDS]),
        ("random-ground", [FAILS, FAILS, MOSTLY, MOSTLY]),
        ("incoherent-both", [FAILS, FINDS, FINDS, FINDS]),
        ("two-regions", [FINDS] * 4),
        ("coherent-figure", [FINDS] * 4),
        ("contour", [FINDS] * 4),
        ("step-on-ramp", [FINDS] * 4),
    ],
)
def test_the_table_of_successes_and_failures(name, pattern):
    for column, (low, high) in zip(COLUMNS, pattern, strict=True):
        assert low <= mean_overlap(name, *column) <= high, column


def test_a_random_ground_is_sensitive_to_delta():
    assert mean_overlap("random-ground", "attraction", 0.05) > 0.55
    assert mean_overlap("random-ground", "hat", 0.05) < 0.2


@pytest.mark.parametrize("radius", [1, 2, 4, 5, 8])
def test_repulsion_joins_patches_at_any_radius_and_attraction_only_equal_ones_in_reach(radius):
    assert mean_overlap("equal-patches", "hat", 0, radius) == 1
    assert mean_overlap("opposite-patches", "hat", 0, radius) == 1
    assert (mean_overlap("equal-patches", "attraction", 0, radius) == 1) == (radius >= 5)
    assert mean_overlap("opposite-patches", "attraction", 0, radius) <= 0.5


@given(
    st.tuples(st.integers(2, 9), st.integers(2, 9), st.integers(1, 3)),
    st.sampled_from([1, 1.5, 2.5, 4, np.inf]),
    st.sampled_from([0, 0.01, 0.25, 30]),
    st.sampled_from(["hat", "attraction"]),
    st.sampled_from([None, 40]),
    st.booleans(),
    st.booleans(),
    st.integers(1, 2),
)
def test_solutions_match_a_dense_solver(
    shape, radius, delta, interaction, period, uniform, balanced, number
):
    features = np.random.default_rng(shape).uniform(-15, 15, shape)
    w, near = oracles.weights(features, 10, 25, radius, interaction, period)
    m, d = oracles.matrices(w, delta * (np.ones(len(w)) if uniform else near.sum(1)))
    values, vectors = oracles.eigenpairs(m, d, balanced or (delta == 0 and w.min() >= 0))
    options = {"uniform_delta": uniform, "balanced": balanced, "eigenvector": number}
    result = solve_popout(features, 10, 25, radius, delta, interaction, period, **options)
    assert result.eigenvalue == pytest.approx(values[number - 1], abs=1e-9)
    gap = np.delete(abs(values - values[number - 1]), number - 1).min()
    assert result.eigengap == pytest.approx(gap, abs=1e-8)
    assume(gap > 1e-4)
    expected, found = vectors[number - 1], result.vector.ravel()
    assert_allclose(found, expected / abs(expected).max() * np.sign(found @ expected), atol=1e-4)
    high = found > result.threshold
    assert high.sum() <= high.size / 2
    assert result.nassoc == pytest.approx(oracles.nassoc(m, d, high))
    inside = [w[np.outer(side, side) & near] for side in (high, ~high)]
    coherence = max((each.mean() for each in inside if each.size), default=0)
    cut_off = w[np.outer(high, ~high) & near].mean() < coherence / 2
    assert_array_equal(result.figure.ravel(), high & cut_off)


@pytest.mark.parametrize(("interaction", "delta"), COLUMNS)
@pytest.mark.parametrize("steps", [300, 12])
def test_the_spectrum_is_right_by_plain_and_by_preconditioned_iteration(
    monkeypatch, interaction, delta, steps
):
    monkeypatch.setattr(eigen, "_STEPS", steps)
    features = np.zeros((20, 20))  # symmetric, so some eigenvalues repeat
    features[8:12, 8:12] = 35
    w, near = oracles.weights(features, 10, 30, 1.5, interaction)
    constant = (interaction, delta) == ("attraction", 0)
    values, _ = oracles.eigenpairs(*oracles.matrices(w, delta * near.sum(1)), constant)
    result = solve_popout(features, 10, 30, 1.5, delta, interaction)
    assert_allclose(spectrum(result.problem, False, 5), values[:5], atol=1e-8)


def test_an_unconverged_vector_is_never_returned(monkeypatch, rng):
    monkeypatch.setattr(eigen, "_STEPS", 2)
    monkeypatch.setattr(eigen, "_PRECONDITIONED_STEPS", 2)
    with pytest.raises(ValueError, match="did not converge"):
        solve_popout(rng.normal(0, 3, (30, 30)))


def test_a_solution_can_be_stopped(rng):
    token = should_stop.set(lambda: True)
    with pytest.raises(Stopped):
        solve_popout(rng.normal(0, 3, (30, 30)))
    should_stop.reset(token)


@pytest.mark.parametrize(("interaction", "delta"), COLUMNS)
@pytest.mark.parametrize("spread", [0, 1.5])
def test_a_uniform_or_noisy_stimulus_has_no_figure(rng, interaction, delta, spread):
    result = solve_popout(rng.normal(0, spread, (12, 12)), delta=delta, interaction=interaction)
    assert not result.figure.any()
    assert np.ptp(result.vector) > 0


@given(
    st.tuples(st.integers(1, 6), st.integers(1, 6)),
    st.sampled_from([0, 0.5, 1, 3]),
    st.sampled_from([1e-6, 1, 1e4]),
    st.sampled_from(COLUMNS),
)
def test_isolated_nodes_and_disconnected_graphs_give_one_finite_answer(
    shape, radius, sigma, column
):
    features = np.random.default_rng(shape).integers(0, 3, shape) * 100
    first, second = (
        solve_popout(features, sigma, None, radius, column[1], column[0]) for _ in range(2)
    )
    assert np.isfinite(
        [*first.vector.ravel(), first.eigenvalue, first.nassoc, first.separation]
    ).all()
    assert_array_equal(first.vector, second.vector)


def test_three_separate_regions_are_ambiguous_and_two_are_not():
    stripes = np.repeat([[0, 500, 1000]], 4, axis=1).repeat(6, axis=0)
    assert solve_popout(stripes, delta=0, interaction="attraction").ambiguous
    assert not solve_popout(stripes[:, :7], delta=0, interaction="attraction").ambiguous


def test_orientation_wraps_around():
    bars = np.where(np.indices((8, 8)).sum(0) % 2, 179.0, 1.0)
    bars[3, 3] = 45 + 360
    assert np.argwhere(solve_popout(bars, period=180).figure).tolist() == [[3, 3]]


def test_saturation_keeps_a_far_outlier_repelling():
    assert trough(10, 30) == pytest.approx(27.2, abs=0.05)
    features = np.zeros((9, 9))
    features[4, 4] = 1000
    assert not solve_popout(features, delta=0).figure.any()
    assert np.argwhere(solve_popout(features, delta=0, saturate=True).figure).tolist() == [[4, 4]]


@given(st.lists(st.integers(0, 50), min_size=2, max_size=30).filter(lambda v: len(set(v)) > 1))
def test_otsu_leaves_the_least_variance_within_its_sides(numbers):
    values = np.array(numbers, float)

    def within(threshold):
        sides = values[values > threshold], values[values <= threshold]
        return sum(side.var() * side.size for side in sides) / (values.var() * values.size)

    threshold, separation = otsu(values)
    least = min(map(within, np.unique(values)[:-1]))
    assert (within(threshold), separation) == pytest.approx((least, 1 - least))


@pytest.mark.parametrize("radius", [0, 0.3, 9])
def test_scattered_nodes_are_joined_within_the_radius(rng, radius):
    places = rng.random((40, 2))
    near = np.linalg.norm(places[:, None] - places, axis=-1) <= radius
    assert_array_equal(radius_graph(places, radius).neighbour_counts(), near.sum(1) - 1)


def test_the_nearest_neighbours_are_symmetrised(rng):
    places = rng.random((40, 2))
    ranks = np.linalg.norm(places[:, None] - places, axis=-1).argsort().argsort()
    near = (ranks > 0) & (ranks <= 8)
    graph = nearest_graph(places, 8)
    assert sorted(zip(*graph.ends(), strict=True)) == sorted(
        map(tuple, np.argwhere(np.triu(near | near.T)))
    )


def test_the_edges_at_a_node():
    graph = lattice_graph(5, 7, 2.3)
    first, second = graph.ends()
    for node in range(graph.size):
        edges, others = graph.edges_at(node)
        assert sorted(edges) == list(np.flatnonzero((first == node) | (second == node)))
        assert_array_equal(others, first[edges] + second[edges] - node)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"features": np.zeros(4)}, "shape"),
        ({"features": np.full((3, 3), np.nan)}, "NaN"),
        ({"features": np.full((3, 3), "a")}, "real numbers"),
        ({"features": np.broadcast_to(0, (9000, 9000))}, "nodes"),
        ({"features": np.zeros((500, 500)), "radius": 100}, "edges"),
        ({"sigma1": 0}, "sigma1"),
        ({"sigma1": 10, "sigma2": 10}, "above sigma1"),
        ({"radius": -1}, "radius"),
        ({"delta": np.inf}, "delta"),
        ({"interaction": "push"}, "interaction"),
        ({"period": 0}, "period"),
        ({"features": np.zeros((1, 2)), "eigenvector": 5}, "no eigenvector 5"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        solve_popout(**{"features": np.zeros((4, 4)), **arguments})


def test_the_least_sigma2_leaves_room_for_sigma1():
    least = PopoutParameters.specs()["sigma2"].low
    for start in (PopoutParameters(), PopoutParameters(sigma1=5)):
        assert start.edited(sigma2=least).resolved().sigma1 < least
