"""The saliency maps beside NumPy and OpenCV."""

import ctypes
import sys
from functools import partial

import numpy as np
import oracles
from benchmarks.peers import maps as peers
from benchmarks.timing import BESIDE, beside, mean_ms, table, unseen
from numpy.testing import assert_allclose

from salgui import asymmetry_saliency, itti_saliency

M_TRIM_THRESHOLD = -1
NUMPY, FINE = "NumPy, block values only", "OpenCV's fine-grained saliency"


def check(image):
    ours = asymmetry_saliency(image)
    for scale, values in peers.numpy_blocks(image, 20).items():
        found = [[ours.blocks(c, scale, e) for c in oracles.CHANNELS] for e in peers.DISTINCT]
        assert_allclose(found, values, atol=1e-5)
    # The peer counts every pixel of a plateau as a peak.
    assert (
        np.corrcoef(itti_saliency(image).saliency.flat, peers.opencv_itti(image).flat)[0, 1] > 0.999
    )


def asymmetry(images, size, seconds=1.0):
    """salgui's time and NumPy's, taken in turns so that a slow spell of the machine hits both."""
    both = partial(asymmetry_saliency, block_size=size), partial(peers.numpy_blocks, size=size)
    turns = 5 if seconds > 0.1 else 1
    times = [[mean_ms(each, images, seconds / turns) for each in both] for _ in range(turns)]
    return np.median(times, axis=0)


def rows():
    images = unseen(1024, 768)
    for image in images:
        check(image)
    (ours, theirs), fine = asymmetry(images, 20), mean_ms(peers.fine_grained, images)
    yield beside("Asymmetry, 1024×768", ours, NUMPY, theirs)
    yield beside("The same", ours, FINE, fine)
    residual = mean_ms(peers.spectral_residual, images)
    yield beside("The same", ours, "OpenCV's spectral residual", residual)
    # A quick pass names suspects. It is noisy, so they are timed again, with the extremes.
    quick = {size: asymmetry([images[size % 3]], size, 0.05) for size in range(2, 129)}
    for peer, badness in {NUMPY: lambda t: t[0] / t[1], FINE: lambda t: t[0]}.items():
        suspects = {2, 3, 127, *sorted(quick, key=lambda size: badness(quick[size]))[-3:]}
        again = {size: asymmetry(images, size) for size in suspects}
        size = max(again, key=lambda size: badness(again[size]))
        ours, theirs = again[size]
        title = f"The worst block size of all 127: {size}"
        yield beside(title, ours, peer, theirs if peer == NUMPY else fine)
    for width, height in (321, 243), (4000, 3000):
        ours, theirs = asymmetry(unseen(width, height)[:1], 20)
        yield beside(f"Asymmetry, {width}×{height}", ours, NUMPY, theirs)
    for width, height in (1024, 768), (321, 243), (4000, 3000):
        images = unseen(width, height)[: 3 if width < 2000 else 1]
        ours, theirs = mean_ms(itti_saliency, images), mean_ms(peers.opencv_itti, images)
        yield beside(f"Itti–Koch, {width}×{height}", ours, "The same in OpenCV calls", theirs)


def main():
    if sys.platform == "linux":  # or NumPy's time would double whenever glibc returned its pages
        ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 2**30)
    table(BESIDE, rows())
