"""The classic popout stimuli: 12×12 lattices of bars."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

SIDE = 12
SPACING = 48
NOISE = 1.5

_ROW, _COLUMN = np.mgrid[:SIDE, :SIDE]


def _box(row: int, column: int, side: int) -> np.ndarray:
    return (row <= _ROW) & (row + side > _ROW) & (column <= _COLUMN) & (column + side > _COLUMN)


_SCATTERED = _box(2, 3, 1) | _box(3, 8, 1) | _box(8, 2, 1) | _box(9, 8, 1)
_SQUARE = _box(4, 4, 4)
_PATCHES = _box(4, 1, 3) | _box(4, 8, 3)

Angles = Callable[["np.random.Generator"], "float | list[float] | np.ndarray"]


def _spread(low: float, high: float, where: np.ndarray) -> Angles:
    return lambda rng: rng.uniform(low, high, int(where.sum()))


@dataclass(frozen=True, eq=False)
class Bars:
    """Where the figure is, and the orientations of its bars and the ground's, row by row."""

    title: str
    figure: np.ndarray
    inside: Angles = lambda rng: 45.0
    outside: Angles = lambda rng: 0.0
    sigma1: float = 10.0

    def orientations(self, seed: int = 0) -> np.ndarray:
        rng = np.random.default_rng(seed)
        angles = rng.normal(0, NOISE, (SIDE, SIDE))
        angles[self.figure] += self.inside(rng)
        angles[~self.figure] += self.outside(rng)
        return angles % 180


_RIGHT = _COLUMN >= 7
_RAMP = 5.0 * _COLUMN

BARS = {
    "one-bar": Bars("One 45° bar", _box(4, 7, 1)),
    "scattered-bars": Bars("Four scattered 45° bars", _SCATTERED),
    "different-bars": Bars(
        "Four scattered bars, all different", _SCATTERED, lambda rng: [30, 50, 70, 135]
    ),
    "incoherent-figure": Bars(
        "An incoherent 2×2 figure", _box(5, 5, 2), lambda rng: [35, 70, 105, 140]
    ),
    "coherent-figure": Bars("A coherent 4×4 figure", _SQUARE),
    "random-ground": Bars(
        "A coherent figure in a random ground", _SQUARE, outside=_spread(0, 180, ~_SQUARE)
    ),
    "incoherent-both": Bars(
        "An incoherent figure in an incoherent ground",
        _SQUARE,
        _spread(90, 140, _SQUARE),
        _spread(0, 50, ~_SQUARE),
        sigma1=30,
    ),
    "two-regions": Bars("Two regions", _RIGHT),
    "contour": Bars("A diagonal contour", (_ROW + _COLUMN == SIDE - 1) & _box(2, 2, 8)),
    "step-on-ramp": Bars(
        "A step on a smooth ramp",
        _RIGHT,
        lambda rng: _RAMP[_RIGHT] + 40,
        lambda rng: _RAMP[~_RIGHT],
    ),
    "equal-patches": Bars("Two equal patches", _PATCHES),
    "opposite-patches": Bars(
        "Patches at +45° and −45°", _PATCHES, lambda rng: np.where(_RIGHT[_PATCHES], -45, 45)
    ),
    "uniform": Bars("Upright bars, no figure", np.zeros((SIDE, SIDE), bool)),
}
