import os
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from salgui.models.lanes import WIDTH, load, pick, repeat, store, transpose

VALUES = np.random.default_rng(0).normal(size=199).astype(np.float32)


def run(kernel, size, *arguments):
    """What a kernel writes from place 1 on. It must leave the places around that alone."""
    out = np.full(size + 2, 7, np.float32)
    numba.njit(kernel)(VALUES, out, *arguments)
    assert out[0] == out[-1] == 7
    return out[1:-1]


def test_arithmetic_is_numpys_at_any_alignment():
    def kernel(values, out):
        store(
            out,
            1,
            abs(load(values, 3) - load(values, 21)) * repeat(np.float32(2)) + load(values, 0),
        )

    expected = abs(VALUES[3:][:WIDTH] - VALUES[21:][:WIDTH]) * 2 + VALUES[:WIDTH]
    assert_array_equal(run(kernel, WIDTH), expected)


def test_transposing_puts_the_stretches_side_by_side():
    found = run(lambda values, out: transpose(values, 2, 11, out, 1), 4 * WIDTH)
    assert_array_equal(found.reshape(4, WIDTH), VALUES[2:178].reshape(16, 11)[:WIDTH, :4].T)


def test_picking_follows_the_indices():
    indices = np.array([0, 40, 40, 41, 43, 43, 44, 46, 47, 47, 48, 50, 50, 51, 53, 54, 55], "u4")
    found = run(
        lambda values, out, indices: store(out, 1, pick(values, 41, indices, 1)), WIDTH, indices
    )
    assert_array_equal(found, VALUES[indices[1:][:WIDTH] + 1])


@pytest.mark.skipif(WIDTH == 8, reason="the tests already run on eight lanes")
def test_a_processor_with_eight_lanes_passes_too():
    files = __file__, Path(__file__).with_name("test_asymmetry.py")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-qx", "-p", "no:cacheprovider", *files],
        env=os.environ | {"NUMBA_CPU_NAME": "generic"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
