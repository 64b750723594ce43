"""A small banded eigenproblem K c = μ B c, solved directly at shifts above its eigenvalues."""

import numpy as np

from salgui.models.compute import checkpoint, in_place, kernel
from salgui.models.vectors import add_multiple, dot, dots, mixture

_LEAST_LEAD = 1e-6  # of a shift over an eigenvalue, since the entries were summed in float32
_SHIFTS, _STEPS = 4, 5


@in_place
def _factorise(bands: np.ndarray, allowed: int) -> int:
    """L D Lᵀ in place. Count the negative eigenvalues, giving up beyond those `allowed`."""
    negative = 0
    for i in range(len(bands)):
        row = bands[i]
        negative += row[0] <= 0
        if negative > allowed or row[0] == 0:
            return allowed + 1
        for k in range(1, min(row.size, len(bands) - i)):
            add_multiple(bands[i + k, : row.size - k], -row[k] / row[0], row[k:])
    return negative


@in_place
def _solve(factors: np.ndarray, x: np.ndarray) -> None:
    size, width = factors.shape
    for i in range(size):
        add_multiple(x[i + 1 : i + width], -x[i] / factors[i, 0], factors[i, 1:])
    for i in range(size - 1, -1, -1):
        x[i] = (x[i] - dot(x[i + 1 : i + width], factors[i, 1:])) / factors[i, 0]


@kernel
def _times(bands: np.ndarray, x: np.ndarray) -> np.ndarray:
    out, width = np.zeros(x.size), bands.shape[1]
    for i in range(x.size):
        out[i] += dot(x[i : i + width], bands[i])
        add_multiple(out[i + 1 : i + width], x[i], bands[i, 1:])
    return out


class Pencil:
    """K and B are symmetric, with their entries (i, i + k) at [i, k]. B may have empty rows.

    Both methods keep to the vectors that are orthogonal to the rows of `excluded`. They begin with
    a shift that is `lead` above `value`, and raise it above the eigenvalues of those vectors.
    """

    def __init__(self, matrix: np.ndarray, mass: np.ndarray) -> None:
        self._matrix, self._mass = matrix, mass
        self._floor = _LEAST_LEAD * mass[:, 0] + (mass[:, 0] == 0)
        self._factors, self._negative, self.shift = np.empty_like(mass), 0, np.inf

    def _try(self, shift: float, allowed: int) -> None:
        checkpoint()
        np.subtract(shift * self._mass, self._matrix, out=self._factors)
        self._factors[:, 0] += self._floor
        self.shift, self._negative = shift, _factorise(self._factors, allowed)

    def solve(
        self, wanted: np.ndarray, excluded: np.ndarray, value: float, lead: float
    ) -> np.ndarray:
        """The c for which (shift·B − K) c = wanted."""
        lead = max(lead, _LEAST_LEAD)
        if abs(value + lead - self.shift) > _LEAST_LEAD:
            self._try(value + lead, len(excluded))
        while True:
            if self._negative <= len(excluded):
                solved = np.vstack([excluded, wanted])
                for each in solved:
                    _solve(self._factors, each)
                products = np.array([dots(excluded, each) for each in solved])
                values, mixes = np.linalg.eigh(products[:-1])
                # Each negative one is an eigenvalue above the shift that the exclusions remove.
                if np.count_nonzero(values < 0) >= self._negative:
                    parts = mixes @ (products[-1] @ mixes / np.where(values, values, np.inf))
                    return mixture(np.append(-parts, 1), solved)
            self._try(value + 3 * max(self.shift - value, lead), len(excluded))

    def largest(
        self, image: np.ndarray, excluded: np.ndarray, value: float, lead: float
    ) -> tuple[float, np.ndarray]:
        """Roughly the top μ and its c, with cᵀB c = 1. Inverse iteration from B c = `image`."""
        for _ in range(_SHIFTS):
            for _ in range(_STEPS):
                solved = self.solve(image, excluded, value, lead)
                before, image, lead = image, _times(self._mass, solved), self.shift - value
                squared = dot(image, solved)
                distance = dot(solved, before) / squared
                image /= squared**0.5
            value, lead = self.shift - distance, distance / 6
        return value, solved / squared**0.5
