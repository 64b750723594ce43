"""The models written out literally, sharing no code with the product."""

import itertools

import numpy as np
import scipy.linalg
import scipy.sparse as sp

CHANNELS = ("luminance", "red_green", "blue_yellow")

# Each acts on the last two axes.
ELEMENTS = {
    "rot90": lambda m: np.rot90(m, 1, axes=(-2, -1)),
    "rot180": lambda m: np.rot90(m, 2, axes=(-2, -1)),
    "rot270": lambda m: np.rot90(m, 3, axes=(-2, -1)),
    "flip_lr": lambda m: m[..., :, ::-1],
    "flip_ud": lambda m: m[..., ::-1, :],
    "transpose": lambda m: m.swapaxes(-2, -1),
    "antitranspose": lambda m: m[..., ::-1, ::-1].swapaxes(-2, -1),
}


def channels(rgb):
    r, g, b = np.moveaxis(rgb, -1, 0)
    most = np.maximum(np.maximum(r, g), b)
    gain = (most >= 0.1) / (2 * np.maximum(most, 0.1))
    return np.stack([(r + g + b) / 3, (r - g) * gain, (b - np.minimum(r, g)) * gain])


def halve(planes):
    p = np.pad(planes, [(0, 0), (0, planes.shape[1] % 2), (0, planes.shape[2] % 2)], "edge")
    return (p[:, ::2, ::2] + p[:, 1::2, ::2] + p[:, ::2, 1::2] + p[:, 1::2, 1::2]) / 4


def padding(length, size, offset):
    before = (-length % size) // 2 - offset
    while before < 0:
        before += size
    while before >= size:
        before -= size
    return before, -(length + before) % size


def block_values(rgb, size=20, scales=(1, 2, 4), offset=(0, 0)):
    """{(scale, element): (3, rows, columns)}, and the padding of each scale. Offset is (y, x)."""
    planes, values, pads = channels(rgb), {}, {}
    for scale in (1, 2, 4, 8, 16):
        if scale in scales:
            pads[scale] = [
                padding(n, size, o) for n, o in zip(planes.shape[1:], offset, strict=True)
            ]
            padded = np.pad(planes, [(0, 0), *pads[scale]], "edge")
            blocks = padded.reshape(3, padded.shape[1] // size, size, -1, size).swapaxes(2, 3)
            blocks = np.ascontiguousarray(blocks)
            for name, transform in ELEMENTS.items():
                values[scale, name] = np.abs(blocks - transform(blocks)).mean(axis=(-2, -1))
        if scale < max(scales):
            planes = halve(planes)
    return values, pads


def upsample(grid, shape, size, scale, pads):
    for axis in (0, 1):
        first_pixels = (np.arange(grid.shape[axis]) * size - pads[axis][0]) * scale
        centres = first_pixels + (size * scale - 1) / 2
        grid = np.apply_along_axis(
            lambda line, n=shape[axis], c=centres: np.interp(np.arange(n), c, line), axis, grid
        )
    return grid


def feature_maps(rgb, size=20, scales=(1, 2, 4), offset=(0, 0)):
    values, pads = block_values(rgb, size, scales, offset)
    return {
        (channel, scale, element): upsample(grids[index], rgb.shape, size, scale, pads[scale])
        for (scale, element), grids in values.items()
        for index, channel in enumerate(CHANNELS)
    }


def weights(features, sigma1, sigma2, radius, interaction="hat", period=None):
    """The dense signed weight matrix of a lattice, and which pairs are neighbours."""
    height, width = features.shape[:2]
    flat = features.reshape(height * width, -1)
    places = np.argwhere(np.ones((height, width)))
    near = np.linalg.norm(places[:, None] - places, axis=-1) <= radius
    np.fill_diagonal(near, False)
    difference = np.abs(flat[:, None] - flat)
    if period:
        difference = np.minimum(difference % period, period - difference % period)
    d = np.linalg.norm(difference, axis=-1)
    w = np.exp(-(d**2) / (2 * sigma1**2))
    if interaction == "hat":
        w -= sigma1 / sigma2 * np.exp(-(d**2) / (2 * sigma2**2))
    return w * near, near


def matrices(w, regularizer):
    attraction, repulsion = np.maximum(w, 0), np.maximum(-w, 0)
    d_a, d_r, d_delta = (np.diag(d) for d in (attraction.sum(1), repulsion.sum(1), regularizer))
    return attraction - repulsion + d_r + d_delta, d_a + d_r + 2 * d_delta


def eigenpairs(m, d, balanced=False):
    """All generalised eigenpairs, largest first; if balanced, within yᵀD1 = 0."""
    basis = scipy.linalg.null_space(d.sum(0)[None]) if balanced else np.eye(len(m))
    values, vectors = scipy.linalg.eigh(basis.T @ m @ basis, basis.T @ d @ basis)
    return values[::-1], (basis @ vectors)[:, ::-1].T


def nassoc(m, d, side):
    return sum((x @ m @ x) / (x @ d @ x) for x in (side * 1.0, ~side * 1.0))


def split_scores(x, y, z, delta, criterion):
    """Each of the seven splits of four nodes, named by node 0's side; higher is better."""
    w = np.array([[0, x, y, y], [x, 0, y, y], [y, y, 0, z], [y, y, z, 0]], float)
    scores = {}
    for rest in itertools.product([True, False], repeat=3):
        side = np.array([True, *rest])
        if side.all():
            continue
        cut = w[side][:, ~side].sum()
        scores[tuple(np.flatnonzero(side))] = {
            "min": -cut,
            "average": -cut * (1 / side.sum() + 1 / (~side).sum()),
            "normalized": nassoc(*matrices(w, np.full(4, 3 * delta)), side),
        }[criterion]
    return scores


def feasible(x, y, z, delta, criterion):
    scores = split_scores(x, y, z, delta, criterion)
    return scores.pop((0, 1)) > max(scores.values())


def overlap(a, b):
    return (a & b).sum() / (a | b).sum()


def sparse(graph, weights, diagonal):
    half = sp.coo_array((weights, graph.ends()), shape=(graph.size,) * 2)
    return (half + half.T + sp.diags_array(diagonal)).tocsc()
