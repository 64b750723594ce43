"""The dihedral group D4 acting on square blocks."""

from collections.abc import Callable

import numpy as np

from salgui.models.compute import inlined, kernel
from salgui.models.lanes import WIDTH, Lanes, load, repeat, store, transpose

F = np.float32

TRANSFORMS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "identity": lambda block: block,
    "rot90": lambda block: np.rot90(block, 1),
    "rot180": lambda block: np.rot90(block, 2),
    "rot270": lambda block: np.rot90(block, 3),
    "flip_lr": np.fliplr,
    "flip_ud": np.flipud,
    "transpose": np.transpose,
    "antitranspose": lambda block: np.rot90(block, 2).T,
}

# Where `measure_blocks` puts each element. A rotation and its inverse always give one value.
SLOTS = {
    "rot90": 0,
    "rot270": 0,
    "rot180": 1,
    "flip_lr": 2,
    "flip_ud": 3,
    "transpose": 4,
    "antitranspose": 5,
}


Sums = tuple[Lanes, Lanes, Lanes, Lanes, Lanes, Lanes]


@inlined
def _plus(a: Sums, b: Sums) -> Sums:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5]


@inlined
def _differences(turn: tuple[Lanes, ...], mirrored: tuple[Lanes, ...]) -> Sums:
    """For each slot, the differences among four pixels in turn and their mirror images."""
    (a, b, c, d), (e, f, g, h) = turn, mirrored
    around = abs(a - b) + abs(b - c) + (abs(c - d) + abs(d - a))
    return (
        around + (abs(e - f) + abs(f - g) + (abs(g - h) + abs(h - e))),
        abs(a - c) + abs(b - d) + (abs(e - g) + abs(f - h)),
        abs(a - f) + abs(b - e) + (abs(c - h) + abs(d - g)),
        abs(a - h) + abs(b - g) + (abs(c - f) + abs(d - e)),
        abs(a - e) + abs(b - h) + (abs(c - g) + abs(d - f)),
        abs(a - g) + abs(b - f) + (abs(c - e) + abs(d - h)),
    )


@inlined
def _turn(tile: np.ndarray, size: int, i: int, j: int) -> tuple[Lanes, ...]:
    """Pixel (i, j), and the three that the rotations take it to."""
    y, x = size - 1 - i, size - 1 - j
    return (
        load(tile, WIDTH * (i * size + j)),
        load(tile, WIDTH * (j * size + y)),
        load(tile, WIDTH * (y * size + x)),
        load(tile, WIDTH * (x * size + i)),
    )


@inlined
def _means(tile: np.ndarray, size: int) -> Sums:
    """D4 only ever compares pixels within one orbit, so each is read once for all elements."""
    zero, half = repeat(F(0)), size // 2
    s = none = zero, zero, zero, zero, zero, zero
    for i in range(half):
        ring = none  # summed apart, to keep rounding errors small
        for j in range(i + 1, half):
            ring = _plus(ring, _differences(_turn(tile, size, i, j), _turn(tile, size, j, i)))
        # Orbits on a mirror axis have four pixels, each listed twice, so the others count double.
        ring, diagonal = _plus(ring, ring), _turn(tile, size, i, i)
        ring = _plus(ring, _differences(diagonal, diagonal))
        if size % 2:
            a, b, c, d = _turn(tile, size, i, half)
            ring = _plus(ring, _differences((a, b, c, d), (d, a, b, c)))
        s = _plus(s, ring)
    share = repeat(F(1 / size**2))
    first = s[0] * repeat(F(0.5 / size**2))
    return first, s[1] * share, s[2] * share, s[3] * share, s[4] * share, s[5] * share


@inlined
def _measure(band: np.ndarray, rows: np.ndarray, size: int, out: np.ndarray) -> None:
    tile, count = np.empty(WIDTH * (size * size + 3), F), out.shape[2]
    for row in range(len(rows)):
        for first in range(0, count, WIDTH):
            for i in range(size):
                for j in range(0, size, 4):
                    at = rows[row, i] + first * size + j
                    transpose(band, at, size, tile, WIDTH * (i * size + j))
            for slot, means in enumerate(_means(tile, size)):
                store(out, (6 * row + slot) * count + first, means)


@kernel
def measure_blocks(band: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
    """Write mean |M − σM| for each block M to out[row, slot, block], `WIDTH` blocks at a time.

    Pixel (i, j) of a block is band.flat[rows[row, i] + block·size + j]. Up to three values
    beyond it are read too.
    """
    # The smallest blocks would spend their time entering loops, unless those have known lengths.
    size = rows.shape[1]
    if size == 2:
        _measure(band, rows, 2, out)
    elif size == 3:
        _measure(band, rows, 3, out)
    elif size == 4:
        _measure(band, rows, 4, out)
    elif size == 5:
        _measure(band, rows, 5, out)
    elif size == 6:
        _measure(band, rows, 6, out)
    elif size == 7:
        _measure(band, rows, 7, out)
    else:
        _measure(band, rows, size, out)
