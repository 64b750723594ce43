"""A coarse basis on a lattice: around each knot, a bilinear tent times one of a few shapes.

Knots stand `spacing` apart, from the first node to beyond the last. Shapes are (k, H, W) arrays,
and a value for each shape and knot makes a (k, rows of knots, columns of knots) array.
"""

import numpy as np

from salgui.models.compute import CORES, inlined, kernel, share, strips
from salgui.models.matrix import Matrix, multiply
from salgui.models.pencil import Pencil

F = np.float32


@inlined
def _add_rows(shapes: np.ndarray, spacing: int, y: int, lines: np.ndarray, out: np.ndarray) -> None:
    """Add row y of the shapes, each times the blend of its lines above and below."""
    knot, down = y // spacing, F(y % spacing / spacing)
    for k in range(len(shapes)):
        shape, above, below = shapes[k, y], lines[k, knot], lines[k, knot + 1]
        for x in range(out.size):
            out[x] += shape[x] * (above[x] + down * (below[x] - above[x]))


@inlined
def _add_lines(
    shapes: np.ndarray, spacing: int, y: int, row: np.ndarray, lines: np.ndarray
) -> None:
    """The transpose of `_add_rows`."""
    knot, down = y // spacing, F(y % spacing / spacing)
    for k in range(len(shapes)):
        shape, above, below = shapes[k, y], lines[k, knot], lines[k, knot + 1]
        for x in range(row.size):
            product = shape[x] * row[x]
            above[x] += product - down * product
            below[x] += down * product


@kernel
def _spread(shapes: np.ndarray, spacing: int, values: np.ndarray) -> np.ndarray:
    """The sum of the basis functions, each times its value."""
    count, height, width = shapes.shape
    lines, out = np.empty((count, values.shape[1], width), F), np.zeros(height * width, F)
    for k in range(count):
        for knot in range(values.shape[1]):
            for x in range(width):
                left, right = values[k, knot, x // spacing], values[k, knot, x // spacing + 1]
                lines[k, knot, x] = left + (right - left) * (x % spacing / spacing)
    for y in range(height):
        _add_rows(shapes, spacing, y, lines, out[y * width : (y + 1) * width])
    return out


@kernel
def _gather(shapes: np.ndarray, spacing: int, vector: np.ndarray) -> np.ndarray:
    """The vector's product with each basis function."""
    count, height, width = shapes.shape
    values = np.zeros((count, (height - 1) // spacing + 2, (width - 1) // spacing + 2))
    lines = np.zeros((count, values.shape[1], width), F)
    for y in range(height):
        _add_lines(shapes, spacing, y, vector[y * width : (y + 1) * width], lines)
    for k in range(count):
        for knot in range(values.shape[1]):
            for x in range(width):
                right = lines[k, knot, x] * (x % spacing / spacing)
                values[k, knot, x // spacing] += lines[k, knot, x] - right
                values[k, knot, x // spacing + 1] += right
    return values


@kernel
def _project(
    matrix: Matrix,
    shapes: np.ndarray,
    spacing: int,
    reach: int,
    choice: np.ndarray,
    first: int,
    last: int,
    out: np.ndarray,
) -> None:
    """Add up the matrix and the identity in the basis that has shape `choice[i, j]` at each knot.

    The entries between the knots (i, j) and (i + p − 2, j + q − 2) go to out[:, i, j, p, q], for
    i from `first` to `last`. No edge may `reach` as far as half the spacing, so that one product
    serves every third knot of a row.
    """
    count, height, width = shapes.shape
    rows, columns = choice.shape
    tents, image = np.zeros(height * width, F), np.empty(min(3 * spacing, height) * width, F)
    lines, sums = np.zeros((count, rows, width), F), np.zeros((2, count, rows, width), F)
    for i in range(first, last):
        top, bottom = max((i - 1) * spacing + 1, 0), min((i + 1) * spacing, height)
        start, stop = max(top - reach, 0), min(bottom + reach, height)
        for third in range(3):
            for j in range(third, columns, 3):
                for x in range(max((j - 1) * spacing, 0), min((j + 1) * spacing, width)):
                    lines[choice[i, j], i, x] = 1 - abs(x / spacing - j)
            for y in range(top, bottom):
                _add_rows(shapes, spacing, y, lines, tents[y * width : (y + 1) * width])
            multiply(matrix, tents, tents, image[: (stop - start) * width], start * width)
            for y in range(start, stop):
                at, row = (y - start) * width, tents[y * width : (y + 1) * width]
                _add_lines(shapes, spacing, y, image[at : at + width], sums[0])
                _add_lines(shapes, spacing, y, row, sums[1])
            for p in range(max(i - 2, 0), min(i + 3, rows)):
                for j in range(third, columns, 3):
                    for q in range(max(j - 2, 0), min(j + 3, columns)):
                        left = max((q - 1) * spacing, (j - 1) * spacing - reach, 0)
                        right = min((q + 1) * spacing, (j + 1) * spacing + reach, width)
                        for which in range(2):
                            total, line = 0.0, sums[which, choice[p, q], p]
                            for x in range(left, right):
                                total += line[x] * (spacing - abs(x - q * spacing))
                            out[which, i, j, p - i + 2, q - j + 2] = total / spacing
                sums[:, :, p] = 0
            lines[:, i], tents[top * width : bottom * width] = 0, 0


class Tents:
    """Each knot takes the shape that is largest around it."""

    def __init__(self, shapes: np.ndarray, spacing: int) -> None:
        self._shapes, self._spacing = shapes, spacing
        masses = np.array([_gather(each[None], spacing, each.ravel())[0] for each in shapes])
        self._choice, self._layout = masses.argmax(axis=0), masses.shape
        places = np.ravel_multi_index((self._choice, *np.indices(masses.shape[1:])), masses.shape)
        # Knots are numbered along the shorter side first, which keeps the pencil's bands few.
        self._wide = shapes.shape[2] > shapes.shape[1]
        self._places = (places.T if self._wide else places).ravel()

    def gather(self, vector: np.ndarray) -> np.ndarray:
        return _gather(self._shapes, self._spacing, np.asarray(vector, F)).take(self._places)

    def spread(self, values: np.ndarray) -> np.ndarray:
        placed = np.zeros(self._layout)
        placed.put(self._places, values)
        return _spread(self._shapes, self._spacing, placed)

    def pencil(self, matrix: Matrix, reach: int) -> Pencil:
        """The eigenproblem of a banded matrix, whose edges `reach` so many rows and columns."""
        entries, rows = np.zeros((2, *self._choice.shape, 5, 5)), len(self._choice)
        basis = self._shapes, self._spacing, reach, self._choice
        parts = strips(rows, 1, -(-rows // CORES))  # few, since each has buffers of its own
        share(lambda part: _project(matrix, *basis, part.start, part.stop, entries), parts)
        entries = entries.transpose(0, 2, 1, 4, 3) if self._wide else entries
        side = entries.shape[2]
        bands = np.zeros((2, self._places.size, 2 * side + 3))
        for p, q in np.ndindex(5, 5):
            if (p, q) >= (2, 2):
                bands[..., (p - 2) * side + q - 2] += entries[..., p, q].reshape(2, -1)
        return Pencil(*bands)
