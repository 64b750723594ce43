"""The largest eigenvalue on a large lattice, in a number of steps that does not grow with it.

As a lattice grows, its top eigenvalues crowd, and Lanczos needs ever more products. But near any
one place their vectors all have the same shape, times something smooth. So a coarse grid of tents
times that shape holds them all, and a polynomial of fixed degree removes what it misses.
"""

import math

import numpy as np

from salgui.models import davidson, lanczos
from salgui.models.compute import kernel
from salgui.models.graph import Lattice
from salgui.models.matrix import Matrix, U
from salgui.models.tents import Tents
from salgui.models.vectors import add_multiple, dot, orthonormalise

# For a radius of 3: the knots' spacing, the polynomials' degrees, and the share of the range of
# eigenvalues, at its top, that is left to the coarse grid.
_SPACING, _SHAPING, _SMOOTHING, _COARSE_SHARE = 16, 13, 11, 0.045
_MOST_GROWTH = 1e7  # of an excluded vector under a polynomial, before its rounding errors take over
_LEAST_CELLS = 150  # of the coarse grid, from which it saves more products than it costs
_SIFTINGS, _STEPS = 3, 40


def _spacing(lattice: Lattice) -> int:
    return round(_SPACING * max(lattice.radius / 3, 1))


def pays(lattice: Lattice, root: np.ndarray) -> bool:
    """Whether the coarse grid is large enough. Isolated nodes add nothing to it."""
    cell = math.prod(min(side, _spacing(lattice)) for side in (lattice.height, lattice.width))
    return bool(np.count_nonzero(root) >= _LEAST_CELLS * cell)


@kernel
def _sides(offsets: np.ndarray, bands: np.ndarray) -> np.ndarray:
    """±1 for each node in turn, as its edges to the earlier ones ask: across repulsion it flips."""
    signs = np.zeros(bands.shape[1], np.float32)
    for i in range(offsets[-1], signs.size):
        pull = np.float32(0)
        for band in range(len(offsets)):
            pull += bands[band, U(i - offsets[band])] * signs[U(i - offsets[band])]
        signs[i] = -1 if pull < 0 else 1
    return signs[offsets[-1] :]


def _shapes(shaping: Matrix, root: np.ndarray) -> np.ndarray:
    """What becomes of a constant y, and of one that changes sign wherever edges repel."""
    level = (root / root.max()).astype(np.float32)
    signs = _sides(shaping.layout, shaping.entries)
    starts = [level, level * signs] if signs.min() < 0 else [level]
    return np.array([shaping.times(each) for each in starts])


def largest(
    matrix: Matrix,
    lattice: Lattice,
    root: np.ndarray,
    start: np.ndarray,
    excluded: np.ndarray,
    tolerance: float,
) -> np.ndarray:
    """The top vector of a banded matrix, from a random start. `root` is D^½.

    It may fall short of the tolerance, which the caller must check.
    """
    start, damped = lanczos.survey(matrix, start, excluded, tolerance)
    if not damped:
        return start
    (low, high), (height, width, radius) = damped, lattice
    low -= 0.08 * (high - low)  # unlike in Lanczos, any eigenvalue below would spoil the search
    # Below a radius of 3 the knots would be too many, so the polynomials reach further instead.
    stretch = min(max(3 / radius, 1), 2)
    single = excluded.astype(np.float32)
    highest = max([high + 1e-6, *(dot(each, matrix.times(each)) for each in single)])
    most = math.acosh(_MOST_GROWTH) / math.acosh((2 * highest - high - low) / (high - low))
    shaping, smoothing = (int(min(each * stretch, most)) | 1 for each in (_SHAPING, _SMOOTHING))
    shapes = _shapes(matrix.chebyshev(shaping, low, high), root)
    tents = Tents(shapes.reshape(-1, height, width), _spacing(lattice))
    pencil, rest = tents.pencil(matrix, int(radius)), start.astype(np.float32)
    *gathered, image = (tents.gather(each) for each in (*excluded, rest))
    avoided = np.reshape(gathered, (-1, image.size))

    def correction(residual: np.ndarray, kept: np.ndarray, value: float, lead: float) -> np.ndarray:
        """Roughly (shift − matrix)⁻¹, but for the gathered `kept`, which it would only magnify."""
        fixed = np.vstack([avoided, kept])
        guess = tents.spread(pencil.solve(tents.gather(residual), fixed, value, lead))
        edge = pencil.shift - _COARSE_SHARE / stretch**2 * (pencil.shift - low)
        return matrix.chebyshev(smoothing, low, edge, pencil.shift).times(guess, residual)

    value, coarse = pencil.largest(image, avoided, high, 0.05 * (high - low))
    top = tents.spread(coarse)
    gathered_top = tents.gather(top)
    # The coarse grid may overlook a better vector. Sifting leaves of the random start whatever
    # rivals `top`. Since that outweighs `top`, the search does not settle on the second best.
    for _ in range(_SIFTINGS):
        residual = matrix.times(rest)
        add_multiple(residual, -value, rest)
        rest += correction(residual, gathered_top, value, pencil.shift - value)
        orthonormalise(rest, single)
    add_multiple(rest, np.copysign(0.1, dot(rest, top)), top)

    def inverse(residual: np.ndarray, u: np.ndarray, value: float, length: float) -> np.ndarray:
        return correction(residual, tents.gather(u), value, length / 100)

    return davidson.largest(matrix, inverse, rest, excluded, _STEPS, tolerance)
