"""The dihedral group D4 acting on square blocks."""

from collections.abc import Callable

import numpy as np

from salgui.models.compute import kernel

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


@kernel
def measure_blocks(
    planes: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray, first_row: int
) -> None:
    """Write mean |M − σM| for each block M to out[slot, channel, first_row + row, column].

    Pixel (i, j) of block (row, column) is planes[:, rows[row, i], columns[j, column]].

    D4 only ever compares pixels within one orbit, so each orbit is read once for all elements.
    The blocks of a row lie side by side in memory, which vectorises at every block size.
    """
    size, across = columns.shape
    last, half, lanes = size - 1, (size + 1) // 2, 3 * across
    tile = np.empty((size, size, lanes), np.float32)
    sums = np.empty((6, lanes), np.float32)
    for row in range(rows.shape[0]):
        for i in range(size):
            for channel in range(3):
                source = planes[channel, rows[row, i]]
                for j in range(size):
                    target, picks = tile[i, j, channel * across :], columns[j]
                    for column in range(across):
                        target[column] = source[picks[column]]
        sums[:] = 0
        for i in range(half):
            for j in range(i, half):
                # An orbit on a mirror axis has four pixels, each of which is read twice below.
                once = np.float32(0.5 if i == j or 2 * j == last else 1)
                twice = once + once
                y, x = last - i, last - j
                for k in range(lanes):
                    a, b, c, d = tile[i, j, k], tile[j, y, k], tile[y, x, k], tile[x, i, k]
                    e, f, g, h = tile[j, i, k], tile[i, x, k], tile[x, y, k], tile[y, j, k]
                    turn = abs(a - b) + abs(b - c) + abs(c - d) + abs(d - a)
                    sums[0, k] += once * (turn + abs(e - f) + abs(f - g) + abs(g - h) + abs(h - e))
                    sums[1, k] += twice * (abs(a - c) + abs(b - d) + abs(e - g) + abs(f - h))
                    sums[2, k] += twice * (abs(a - f) + abs(b - e) + abs(c - h) + abs(d - g))
                    sums[3, k] += twice * (abs(a - h) + abs(b - g) + abs(c - f) + abs(d - e))
                    sums[4, k] += twice * (abs(a - e) + abs(b - h) + abs(c - g) + abs(d - f))
                    sums[5, k] += twice * (abs(a - g) + abs(b - f) + abs(c - e) + abs(d - h))
        share = np.float32(1 / size**2)
        for slot in range(6):
            for channel in range(3):
                target, source = out[slot, channel, first_row + row], sums[slot, channel * across :]
                for column in range(across):
                    target[column] = source[column] * share
