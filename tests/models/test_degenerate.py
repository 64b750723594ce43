"""Input at the edge of what the models take: tiny, thin, blank, invalid or far too large."""

import tracemalloc

import numpy as np
import oracles
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

from salgui import asymmetry_saliency, find_popout, itti_saliency, solve_popout
from salgui.models.graph import complete_graph, radius_graph

MAPS = [asymmetry_saliency, itti_saliency]
SHAPES = [(1, 1), (1, 2), (3000, 7), (7, 3000)]
INTERACTIONS = ["hat", "attraction"]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("model", MAPS)
def test_a_tiny_or_thin_image_has_a_finite_map(rng, model, shape):
    saliency = model(rng.random((*shape, 3)), blur=5, border_fade=0.1, centre_prior=True).saliency
    assert saliency.shape == shape
    assert 0 <= saliency.min() <= saliency.max() <= 1


@given(
    st.sampled_from([*SHAPES, (131, 203)]),
    st.sampled_from([np.uint8, np.uint16, np.float32]),
    st.tuples(*[st.integers(0, 255)] * 3),
    st.sampled_from(MAPS),
)
def test_a_blank_of_any_colour_has_a_map_of_zeros(shape, dtype, colour, model):
    white = 1 if dtype is np.float32 else np.iinfo(dtype).max
    blank = np.broadcast_to((np.array(colour) / 255 * white).astype(dtype), (*shape, 3))
    assert not model(blank).saliency.any()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("interaction", INTERACTIONS)
@pytest.mark.parametrize("delta", [0, 0.25])
def test_a_blank_lattice_has_no_figure(shape, interaction, delta):
    found = solve_popout(np.full(shape, 7.0), delta=delta, interaction=interaction)
    assert np.isfinite([*found.vector.flat, found.eigenvalue, found.nassoc]).all()
    assert not found.figure.any()


@pytest.mark.parametrize("shape", SHAPES)
def test_nothing_pops_out_of_a_blank_and_noise_has_a_verdict(rng, shape):
    blank = find_popout(np.full(shape, 0.5))
    assert not blank.pops_out
    assert not blank.figure.any()
    assert not find_popout(rng.random((*shape, 3))).pops_out


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=24)), st.integers(2, 128))
def test_any_small_image_gives_the_oracles_map(grey, size):
    maps = oracles.feature_maps(np.dstack([grey / 255] * 3), size, (1,))
    found = asymmetry_saliency(grey, size, (1,)).saliency
    assert_allclose(found, np.mean(list(maps.values()), axis=0), atol=1e-5)


@given(
    arrays(float, array_shapes(min_dims=2, max_side=14, max_dims=3), elements=st.floats(-1e3, 1e3)),
    st.sampled_from([1e-9, 0.3, 10, 1e9]),
    st.sampled_from([0, 1, 2.5, np.inf]),
    st.sampled_from([0, 1e-12, 0.25, 1e6]),
    st.sampled_from(INTERACTIONS),
    st.booleans(),
)
def test_any_small_lattice_gives_one_finite_cut(features, sigma, radius, delta, kind, balanced):
    first, second = (
        solve_popout(features, sigma, None, radius, delta, kind, balanced=balanced)
        for _ in range(2)
    )
    assert np.isfinite([*first.vector.flat, first.eigenvalue, first.nassoc]).all()
    assert first.figure.mean() <= 0.5
    assert_array_equal(first.vector, second.vector)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("model", [*MAPS, solve_popout, find_popout])
def test_one_value_that_is_not_finite_is_refused(model, bad):
    values = np.zeros((40, 40, 3))
    values[17, 23, 1] = bad
    with pytest.raises(ValueError, match="NaN"):
        model(values)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: solve_popout(np.broadcast_to(0, (10**5, 10**5))), "nodes"),
        (lambda: solve_popout(np.broadcast_to(0, (1000, 1000, 50)), radius=900), "edges"),
        (lambda: solve_popout(np.broadcast_to(0, (1000, 1000)), radius=np.inf), "edges"),
        (lambda: complete_graph(10**6), "edges"),
        (lambda: radius_graph(np.random.default_rng(0).random((20_000, 2)), 0.9), "edges"),
        (lambda: asymmetry_saliency(np.broadcast_to(0.0, (10**5, 10**5))), "megapixels"),
        (lambda: itti_saliency(np.broadcast_to(0.0, (10**5, 10**5))), "megapixels"),
    ],
)
def test_too_much_is_refused_before_it_is_allocated(attempt, cause):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=cause):
            attempt()
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()
