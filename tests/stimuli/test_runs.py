import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import ndimage

from salgui.stimuli.runs import Runs


@given(st.integers(1, 25), st.integers(1, 25), st.floats(0, 1), st.integers(0, 999))
def test_parts_are_those_that_scipy_labels(height, width, density, seed):
    mask = np.random.default_rng(seed).random((height, width)) < density
    runs = Runs(mask)
    parts = runs.parts.repeat(runs.lengths).reshape(mask.shape)
    masked = runs.masked[runs.firsts]
    assert_array_equal(np.cumsum(masked)[parts] * mask, ndimage.label(mask, np.ones((3, 3)))[0])
    assert_array_equal(np.cumsum(~masked)[parts] * ~mask, ndimage.label(~mask)[0])
    border = np.concatenate([parts[0], parts[-1], parts[:, 0], parts[:, -1]])
    assert_array_equal(np.flatnonzero(runs.clipped()), np.unique(border))


def test_nested_rings_surround_one_another():
    y, x = np.mgrid[-9:10, -9:10]
    runs = Runs(np.hypot(y, x).clip(max=8.5) // 2 % 2 == 1)
    assert runs.surrounding().tolist() == [0, 0, 1, 2, 3]
