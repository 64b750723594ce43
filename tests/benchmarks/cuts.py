"""Popout on pixels, graph and solution, beside SciPy and scikit-learn."""

from functools import partial

import numpy as np
from benchmarks.peers import cuts as peers
from benchmarks.timing import BESIDE, beside, median_ms, table, timed, unseen
from skimage.color import rgb2lab

from salgui import solve_popout

hat = partial(solve_popout, radius=peers.RADIUS)
attraction = partial(hat, delta=0, interaction="attraction")


def compared(ours, peer, inputs, runs=3, likeness=0.9999):
    """Both mean times, taken in turns. The two vectors must correlate by `likeness`."""
    times = []
    for features in inputs:
        for _ in range(runs):
            ms, vector = timed(peer, features)
            times.append((median_ms(partial(ours, features), 0.1), ms))
        assert abs(np.corrcoef(vector, ours(features).vector.flat)[0, 1]) > likeness, peer
    return np.median(np.reshape(times, (len(inputs), runs, 2)), axis=1).mean(axis=0)


def rows():
    for side in 20, 128, 256:
        inputs = [rgb2lab(each) for each in unseen(side, side)]
        ours, theirs = compared(hat, peers.plain_eigsh, inputs)
        yield beside(f"Popout, {side}×{side}, radius 3", ours, "SciPy CSR with `eigsh`", theirs)
    rough = partial(peers.embedding, tolerance="auto")
    for name, peer, likeness in [
        ("Shift-invert `eigsh`", peers.shift_invert, 0.9999),
        ("scikit-learn's `spectral_embedding` with AMG", peers.embedding, 0.9999),
        ("That at its default tolerance, which stops short", rough, 0.9),
    ]:
        ours, theirs = compared(attraction, peer, inputs, 1, likeness)
        yield beside("The same, attraction with δ = 0", ours, name, theirs)


def main():
    table(BESIDE, rows())
