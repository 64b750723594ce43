"""The scores' shortcuts around sorting a map, against sorting it."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from salgui.analysis.metrics import METRICS, area_under_roc, top_share


@st.composite
def maps(draw):
    shape = draw(st.tuples(st.integers(1, 150), st.sampled_from([1, 101, 150])))
    values = np.random.default_rng(shape).random(shape) ** draw(st.sampled_from([1, 40]))
    values[:, 0] *= draw(st.sampled_from([1, 0, -1e30]))  # which misleads a regular sample
    levels = draw(st.sampled_from([1, 5, 1e7]))
    return np.floor(values * levels).astype(np.float32)


@given(maps(), st.integers(1, 300))
def test_auc_matches_the_sorted_maps(values, count):
    places = np.random.default_rng(count).integers(0, values.shape[::-1], (count, 2))
    expected = area_under_roc(values[places[:, 1], places[:, 0]], values)
    assert METRICS["auc"](values, SimpleNamespace(fixations=places)) == pytest.approx(expected)


@given(maps())
def test_the_top_share_matches_the_sorted_maps(values):
    least = np.sort(values, axis=None)[int(0.8 * values.size)]
    lit = values > values.min() + 1e-5 * np.ptp(values)
    assert_array_equal(top_share(values), (values >= least) & lit)
