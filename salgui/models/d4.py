"""The dihedral group D4 acting on square blocks."""

from collections.abc import Callable
from functools import cache

import numpy as np

from salgui.models.compute import kernel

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


_LARGE = 52  # the side from which one block has enough orbits to fill the processor's vectors


@kernel
def _differences(a: F, b: F, c: F, d: F, e: F, f: F, g: F, h: F) -> tuple[F, ...]:
    """Σ |M − σM| over an orbit for each slot, given four pixels in turn and their mirror images."""
    turn = abs(a - b) + abs(b - c) + abs(c - d) + abs(d - a)
    return (
        F(0.5) * (turn + abs(e - f) + abs(f - g) + abs(g - h) + abs(h - e)),
        abs(a - c) + abs(b - d) + abs(e - g) + abs(f - h),
        abs(a - f) + abs(b - e) + abs(c - h) + abs(d - g),
        abs(a - h) + abs(b - g) + abs(c - f) + abs(d - e),
        abs(a - e) + abs(b - h) + abs(c - g) + abs(d - f),
        abs(a - g) + abs(b - f) + abs(c - e) + abs(d - h),
    )


@cache
def _orbits(size: int) -> tuple[np.ndarray, np.ndarray]:
    """The (8, n) flat places of each orbit's pixels in a block, and each orbit's weight."""
    # The centre of an odd block never moves.
    (i, j), last = np.triu_indices(size // 2, m=(size + 1) // 2), size - 1
    y, x = last - i, last - j
    places = np.array([i, j, y, x, j, i, x, y]) * size + np.array([j, y, x, i, i, x, y, j])
    # An orbit on a mirror axis has four pixels, each of which is listed twice.
    weights = np.where((i == j) | (j == x), 1, 2)
    return places.astype(np.uint16), weights.astype(np.float32)


@kernel
def _side_by_side(
    planes: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    places: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    """For small blocks: one orbit at a time, in all the blocks of a row."""
    across, size = columns.shape
    tile, picks = np.empty((size * size, 3 * across), np.float32), columns.T.copy()
    for row in range(len(rows)):
        for i in range(size):
            y = rows[row, i]
            first, second, third = planes[0, y], planes[1, y], planes[2, y]
            for j in range(size):
                target, pick = tile[i * size + j], picks[j]
                middle, end = target[across:], target[2 * across :]
                for k in range(across):
                    x = pick[k]
                    target[k], middle[k], end[k] = first[x], second[x], third[x]
        # The corners come first, and are their own mirror images.
        sums, (a, b, c, d) = out[row].reshape(6, 3 * across), places[:4, 0]
        for k in range(3 * across):
            corners = tile[a, k], tile[b, k], tile[c, k], tile[d, k]
            found = _differences(*(corners + corners))
            for slot in range(6):
                sums[slot, k] = found[slot]
        for orbit in range(1, len(weights)):
            a, b, c, d, e, f, g, h = places[:, orbit]
            weight = weights[orbit]
            for k in range(3 * across):
                found = _differences(
                    tile[a, k], tile[b, k], tile[c, k], tile[d, k],
                    tile[e, k], tile[f, k], tile[g, k], tile[h, k],
                )  # fmt: skip
                for slot in range(6):
                    sums[slot, k] += weight * found[slot]
        means = sums.ravel()
        for k in range(means.size):
            means[k] *= F(1 / size**2)


@kernel
def _one_by_one(
    planes: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    places: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    """For large blocks: one block at a time, with all its orbits side by side."""
    across, size = columns.shape
    block, tile = np.empty(size * size, np.float32), np.empty(places.shape, np.float32)
    order, flat = places.ravel(), tile.ravel()
    for row in range(len(rows)):
        for channel in range(3):
            for column in range(across):
                pick = columns[column]
                left = pick[0]
                for i in range(size):
                    y, start = rows[row, i], np.uint32(i * size)
                    if pick[-1] - left == size - 1:  # no padding, so a plain copy
                        for j in range(np.uint32(size)):
                            block[start + j] = planes[channel, y, left + j]
                    else:
                        for j in range(np.uint32(size)):
                            block[start + j] = planes[channel, y, pick[j]]
                for k in range(flat.size):
                    flat[k] = block[order[k]]
                s0 = s1 = s2 = s3 = s4 = s5 = np.float32(0)
                for k in range(len(weights)):
                    found, w = _differences(
                        tile[0, k], tile[1, k], tile[2, k], tile[3, k],
                        tile[4, k], tile[5, k], tile[6, k], tile[7, k],
                    ), weights[k]  # fmt: skip
                    s0, s1, s2 = s0 + w * found[0], s1 + w * found[1], s2 + w * found[2]
                    s3, s4, s5 = s3 + w * found[3], s4 + w * found[4], s5 + w * found[5]
                for slot, total in enumerate((s0, s1, s2, s3, s4, s5)):
                    out[row, slot, channel, column] = total * F(1 / size**2)


def measure_blocks(
    planes: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray
) -> None:
    """Write mean |M − σM| for each block M to out[row, slot, channel, column].

    Pixel (i, j) of block (row, column) is planes[:, rows[row, i], columns[column, j]].
    D4 only ever compares pixels within one orbit, so each orbit is read once for all elements.
    """
    size = rows.shape[1]
    (_side_by_side if size < _LARGE else _one_by_one)(planes, rows, columns, *_orbits(size), out)
