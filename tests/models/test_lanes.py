import numba
import numpy as np
from numpy.testing import assert_array_equal

from salgui.models.lanes import load, pick, repeat, store, transpose

VALUES = np.random.default_rng(0).normal(size=99).astype(np.float32)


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

    assert_array_equal(run(kernel, 8), abs(VALUES[3:11] - VALUES[21:29]) * 2 + VALUES[:8])


def test_transposing_puts_eight_stretches_side_by_side():
    found = run(lambda values, out: transpose(values, 2, 11, out, 1), 32)
    assert_array_equal(found.reshape(4, 8), VALUES[2:90].reshape(8, 11)[:, :4].T)


def test_picking_follows_the_indices():
    indices = np.array([0, 40, 40, 41, 43, 43, 44, 46, 47], np.uint32)
    found = run(
        lambda values, out, indices: store(out, 1, pick(values, 41, indices, 1)), 8, indices
    )
    assert_array_equal(found, VALUES[indices[1:] + 1])
