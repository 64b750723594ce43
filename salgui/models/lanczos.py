"""The largest eigenvalue of a symmetric matrix, by Lanczos iteration.

Orthogonality among Lanczos vectors is lost only once an eigenpair has converged. Stopping at the
first one therefore needs no reorthogonalisation, which is where `eigsh` spends its time.
"""

import math

import numpy as np
from scipy.linalg import eigvalsh_tridiagonal, lapack

from salgui.models.compute import checkpoint, kernel
from salgui.models.matrix import Matrix, multiply
from salgui.models.vectors import add_multiple, mixture, orthonormalise

_ENTRIES_PER_LOOK = 10**8  # bounds the time between checkpoints
_BASIS_BYTES = 2**29
_TRIAL, _DEGREE = 12, 5  # the steps that size up the spectrum, and the polynomial for the rest
_STEEP_DEGREE, _STEEP_STEPS = 51, 400


@kernel
def _recur(excluded: np.ndarray, basis: np.ndarray, terms: np.ndarray, step: int) -> bool:
    """Turn the product in the next row into a Lanczos vector. Say whether much was left of it."""
    previous, current, new = basis[max(step - 1, 0)], basis[step], basis[step + 1]
    alpha, beta = 0.0, new.dtype.type(terms[1, step - 1] if step else 0)
    for i in range(new.size):
        new[i] -= beta * previous[i]
        alpha += new[i] * current[i]
    add_multiple(new, -alpha, current)
    terms[0, step], terms[1, step] = alpha, orthonormalise(new, excluded)
    return terms[1, step] > 1e-4


@kernel
def _alone(
    matrix: Matrix,
    excluded: np.ndarray,
    basis: np.ndarray,
    terms: np.ndarray,
    first: int,
    last: int,
) -> int:
    for step in range(first, last):
        multiply(matrix, basis[step], basis[step], basis[step + 1], 0)
        if not _recur(excluded, basis, terms, step):
            return step + 1
    return last


def _extend(
    matrix: Matrix,
    excluded: np.ndarray,
    basis: np.ndarray,
    terms: np.ndarray,
    first: int,
    last: int,
) -> int:
    """Extend a basis from row `first` to row `last`, and return the row reached.

    Each step's α and β go to terms[:, step]. It ends early at a nearly invariant subspace.
    """
    if len(matrix.parts()) == 1:
        return _alone(matrix, excluded, basis, terms, first, last)
    for step in range(first, last):
        matrix.times(basis[step], out=basis[step + 1])
        if not _recur(excluded, basis, terms, step):
            return step + 1
    return last


def _top_vector(alphas: np.ndarray, betas: np.ndarray) -> np.ndarray:
    """That of the tridiagonal matrix. `eigh_tridiagonal` takes as long again around these calls."""
    if (size := alphas.size) == 1:
        return np.ones(1)
    _, values, blocks, ends, _ = lapack.dstebz(alphas, betas[:-1], 2, 0, 0, size, size, 0, "B")
    return lapack.dstein(alphas, betas[:-1], values[:1], blocks, ends)[0][:, 0]


def _iterate(
    matrix: Matrix, start: np.ndarray, excluded: np.ndarray, steps: int, tolerance: float
) -> tuple[np.ndarray, np.ndarray]:
    """The vector, and the α and β of each step."""
    steps = min(steps, _BASIS_BYTES // (start.size * matrix.entries.itemsize))
    # Only the rows that are reached take up memory.
    basis = np.empty((steps + 1, start.size), matrix.entries.dtype)
    basis[0], avoided = start, excluded.astype(basis.dtype)
    alphas, betas = terms = np.empty((2, steps))
    longest = 1 + _ENTRIES_PER_LOOK // (1 + matrix.entries.size * len(matrix.recurrence))
    done, stride, excess = 0, 12, math.log(1 / tolerance)
    while done < steps and excess > 0:
        checkpoint()
        stop = min(done + min(stride, longest), steps)
        made = _extend(matrix, avoided, basis, terms, done, stop) - done
        done += made
        mix = _top_vector(alphas[:done], betas[:done])
        before, excess = excess, math.log(max(betas[done - 1] * abs(mix[-1]) / tolerance, 1))
        # A look costs several steps. At the latest pace, go half of the way that is left.
        pace = max((before - excess) / made, 1e-9)
        stride = max(2, min(int(excess / pace / 2), 12 + done // 3))
    vector = mixture(mix, basis)
    orthonormalise(vector, excluded)
    return vector, terms[:, :done]


def survey(
    matrix: Matrix, start: np.ndarray, excluded: np.ndarray, tolerance: float
) -> tuple[np.ndarray, tuple[float, float] | None]:
    """Take a few steps. Return their vector, and a range for a polynomial to damp, if any will do.

    The range holds all eigenvalues but the topmost.
    """
    vector, (alphas, betas) = _iterate(matrix, start, excluded, _TRIAL, tolerance)
    low, high = eigvalsh_tridiagonal(alphas, betas[:-1], check_finite=False)[[0, -1]]
    # Beyond a narrow range, a polynomial would magnify rounding errors without bound.
    if len(alphas) < _TRIAL or high - low <= 0.1:
        return vector, None
    margin = 0.02 * (high - low)
    return vector, (low - margin, high - margin)


def largest(
    matrix: Matrix,
    start: np.ndarray,
    excluded: np.ndarray,
    invariant: bool,
    products: int,
    tolerance: float,
) -> np.ndarray:
    """Iterate from a unit `start`, orthogonally to the rows of `excluded`, to a unit vector.

    Stops after about `products`, or when the residual is below `tolerance`. It works at the
    matrix's precision, and takes and gives float64.

    A banded matrix goes most of the way as a polynomial, provided that the excluded vectors are
    `invariant` under it. That takes as many products, but a fifth of the basis and memory traffic.
    """
    if invariant and matrix.entries.ndim == 2:
        start, damped = survey(matrix, start, excluded, tolerance)
        if damped:
            low, high = damped
            polynomial = matrix.chebyshev(_DEGREE, low, high)
            # The top eigenvalues lie twice this much further apart. Plain steps remove the rest.
            rough = tolerance * _DEGREE**2 / (high - low)
            start, terms = _iterate(polynomial, start, excluded, products // _DEGREE, rough)
            products = max(products - _DEGREE * terms.shape[1], _TRIAL)
    return _iterate(matrix, start, excluded, products, tolerance)[0]


def steep(
    bands: Matrix,
    start: np.ndarray,
    excluded: np.ndarray,
    low: float,
    high: float,
    tolerance: float,
) -> np.ndarray:
    """Go on with a polynomial of high degree, so that one basis spans many more products.

    No eigenvalue may lie below `low`, nor far above `high`. The excluded vectors are invariant.
    """
    polynomial = bands.chebyshev(_STEEP_DEGREE, low, high)
    rough = tolerance * _STEEP_DEGREE**2 / (high - low)
    return _iterate(polynomial, start, excluded, _STEEP_STEPS, rough)[0]
