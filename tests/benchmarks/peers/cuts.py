"""Popout on a lattice with SciPy and scikit-learn. Each solver gives the vector y."""

import warnings

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import eigsh
from sklearn.manifold import spectral_embedding

SIGMA1, SIGMA2, RADIUS, DELTA = 10, 30, 3, 0.25
RESIDUAL = 1e-7  # what salgui guarantees


def _weights(features, hat):
    height, width, _ = features.shape
    index, planes = np.arange(height * width, dtype=np.int32), np.moveaxis(features, -1, 0).copy()
    index, firsts, seconds, weights = index.reshape(height, width), [], [], []
    for dy in range(RADIUS + 1):
        for dx in range(-RADIUS, RADIUS + 1):
            if (dy, dx) > (0, 0) and dy * dy + dx * dx <= RADIUS**2:
                here = np.s_[..., : height - dy, max(-dx, 0) : width - max(dx, 0)]
                there = np.s_[..., dy:, max(dx, 0) : width - max(-dx, 0)]
                square = ((planes[here] - planes[there]) ** 2).sum(axis=0).ravel()
                w = np.exp(square / (-2 * SIGMA1**2))
                if hat:
                    w -= SIGMA1 / SIGMA2 * np.exp(square / (-2 * SIGMA2**2))
                firsts += [index[here].ravel(), index[there].ravel()]
                seconds += [index[there].ravel(), index[here].ravel()]
                weights += [w, w]
    return map(np.concatenate, (firsts, seconds, weights))


def _scaled(i, j, w, degree):
    scale = degree**-0.5
    return sp.csr_array((w * scale[i] * scale[j], (i, j))), scale


def _start(size):
    return np.random.default_rng(0).standard_normal(size)


def plain_eigsh(features):
    """The hat with δ."""
    i, j, w = _weights(features, hat=True)
    regularizer = DELTA * np.bincount(i)
    degree = np.bincount(i, abs(w)) + 2 * regularizer
    matrix, scale = _scaled(i, j, w, degree)
    matrix += sp.diags_array((np.bincount(i, np.maximum(-w, 0)) + regularizer) / degree)
    _, vectors = eigsh(matrix, k=1, which="LA", tol=RESIDUAL, v0=_start(len(degree)))
    return vectors[:, 0] * scale


def shift_invert(features):
    """Attraction without δ."""
    i, j, w = _weights(features, hat=False)
    matrix, scale = _scaled(i, j, w, np.bincount(i, w))
    _, vectors = eigsh(matrix.T, k=2, sigma=1 + 1e-9, tol=RESIDUAL, v0=_start(len(scale)))
    return vectors[:, 0] * scale


def embedding(features, tolerance=1e-6):
    """Attraction without δ. The default is ten times salgui's residual, and finds the vector."""
    i, j, w = _weights(features, hat=False)
    matrix = sp.csr_array((w, (i, j)))
    with warnings.catch_warnings(action="ignore"):
        (y,) = spectral_embedding(
            matrix, n_components=1, eigen_solver="amg", eigen_tol=tolerance, random_state=0
        ).T
    return y
