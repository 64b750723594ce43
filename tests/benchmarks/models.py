"""The Python interface beside the same work in vectorised NumPy and SciPy."""

from functools import partial

import numpy as np
import oracles
import scipy.sparse as sp
from benchmarks.timing import median_ms, photograph, table
from scipy.sparse.linalg import eigsh
from skimage.color import rgb2lab

import salgui
from salgui.files.samples import load_sample
from salgui.scene.image import pixels


def numpy_blocks(image, size):
    return oracles.block_values(image.astype(np.float32) / 255, size)


def scipy_popout(features, sigma1=10, sigma2=30, radius=3, delta=0.25):
    height, width, _ = features.shape
    index = np.arange(height * width).reshape(height, width)
    firsts, seconds, weights = [], [], []
    for dy in range(radius + 1):
        for dx in range(-radius, radius + 1):
            if (dy, dx) > (0, 0) and dy * dy + dx * dx <= radius * radius:
                here = np.s_[: height - dy, max(-dx, 0) : width - max(dx, 0)]
                there = np.s_[dy:, max(dx, 0) : width - max(-dx, 0)]
                d2 = ((features[here] - features[there]) ** 2).sum(-1).ravel()
                hat = np.exp(-d2 / (2 * sigma1**2)) - sigma1 / sigma2 * np.exp(
                    -d2 / (2 * sigma2**2)
                )
                firsts += [index[here].ravel(), index[there].ravel()]
                seconds += [index[there].ravel(), index[here].ravel()]
                weights += [hat, hat]
    i, j, w = map(np.concatenate, (firsts, seconds, weights))
    regularizer = delta * np.bincount(i)
    degree = np.bincount(i, abs(w)) + 2 * regularizer
    diagonal = (np.bincount(i, np.maximum(-w, 0)) + regularizer) / degree
    matrix = sp.csr_array((w / np.sqrt(degree[i] * degree[j]), (i, j))) + sp.diags_array(diagonal)
    return eigsh(matrix, k=1, which="LA", tol=1e-9, v0=np.sqrt(degree))[0][0]


def cases():
    for width, height, size in [
        *((1024, 768, size) for size in (20, 2, 7, 64, 128)),
        (321, 243, 20),
        (4000, 3000, 20),
    ]:
        image = photograph(width, height)
        yield (
            f"Asymmetry, {width}×{height}, block {size}, the full map",
            "NumPy, block values only",
            partial(salgui.asymmetry_saliency, image, size),
            partial(numpy_blocks, image, size),
        )
    for side in (20, 128, 256):
        lab = rgb2lab(photograph(side, side))
        assert np.isclose(salgui.solve_popout(lab, radius=3).eigenvalue, scipy_popout(lab))
        yield (
            f"Popout, {side}×{side}, radius 3, graph and solution",
            "SciPy CSR with `eigsh`",
            partial(salgui.solve_popout, lab, radius=3),
            partial(scipy_popout, lab),
        )


def rows():
    for work, peer, ours, theirs in cases():
        a, b = median_ms(ours), median_ms(theirs)
        yield work, f"{a:.1f} ms", peer, f"{b:.1f} ms", f"{b / a:.1f}×"


def alone():
    image, display = photograph(1024, 768), pixels(load_sample("search-colour"))
    x, y = np.random.default_rng(0).uniform(-4, 4, (2, 10**6))
    for work, run in {
        "Itti–Koch, 1024×768": partial(salgui.itti_saliency, image),
        "The verdict from an image of 48 items, 1024×768": partial(salgui.find_popout, display),
        "Feasibility of a million points": partial(salgui.is_feasible, x, y, 1, 0.25),
    }.items():
        yield work, f"{median_ms(run):.0f} ms"


def main():
    table(["Work", "salgui", "Beside", "Its time", "Ratio"], rows())
    table(["Work", "Time"], alone())
