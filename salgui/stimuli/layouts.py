"""Where a display's items stand. Places are around the origin, in units of the spacing."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from salgui.stimuli.recipes import MAX_SIDE, DisplayParameters

JITTER = 0.15
_ONE_RING = 20
_USUAL_SIZE = 1024, 768
_WIDEST_SPACING = 120


def _lattice(count: int, aspect: float, free_centre: bool) -> np.ndarray:
    ideal = math.sqrt(count * aspect)
    near = [c for c in range(1, count + 1) if 0.75 < c / ideal < 1.3] or [
        min(math.ceil(ideal), count)
    ]
    # Best are full rows, and around a free centre an even number of rows and columns.
    columns = min(
        near,
        key=lambda c: (count % c > 0, free_centre * (c % 2 + -(count // -c) % 2), abs(c - ideal)),
    )
    row, column = np.divmod(np.arange(count), columns)
    column[row == row[-1]] += (columns - 1 - column[-1]) // 2  # centre a short last row
    middle = np.array([columns - 1, row[-1]]) / 2
    return np.column_stack([column, row]) - (np.floor(middle) + 0.5 if free_centre else middle)


def _ring(count: int) -> np.ndarray:
    """One ring, or as many as it takes, each as full as the others."""
    if count <= _ONE_RING:
        radii, counts = (
            np.array([max(1, 0.5 / math.sin(math.pi / max(count, 2)))]),
            np.array([count]),
        )
    else:
        room = np.cumsum(6 * np.arange(2, 100))
        radii = np.arange(2, 3 + np.searchsorted(room, count))
        counts = np.diff(np.rint(count * np.cumsum(radii) / radii.sum()), prepend=0).astype(int)
    angles = np.concatenate([np.arange(n) * (2 * np.pi / n) for n in counts])
    return np.repeat(radii, counts)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])


@dataclass(frozen=True, eq=False)
class Plan:
    """A display's measures in pixels, and how far any seed could take its places in x and y."""

    size: tuple[int, int]
    spacing: float
    item_size: float
    reach: np.ndarray
    regular: np.ndarray | None

    @property
    def fits(self) -> bool:
        return bool((2 * self.reach * self.spacing + self.item_size <= self.size).all())


@lru_cache(16)
def plan(recipe: DisplayParameters) -> Plan:
    """An automatic spacing fits the image, and an automatic image grows to fit a given spacing."""
    count, given = recipe.set_size, (recipe.width, recipe.height)
    size = np.array([side or usual for side, usual in zip(given, _USUAL_SIZE, strict=True)])
    aspect, regular = size[0] / size[1], None
    if recipe.layout == "scattered":
        reach = np.sqrt(1.25 * (count + recipe.fixation_cross) * np.array([aspect, 1 / aspect])) / 2
    else:
        regular = (
            _ring(count)
            if recipe.layout == "ring"
            else _lattice(count, aspect, recipe.fixation_cross)
        )
        reach = abs(regular).max(axis=0) + JITTER * (recipe.layout == "jittered")
    spacing = recipe.spacing or min(_WIDEST_SPACING, float((size / (2 * reach + 1.3)).min()))
    item_size = recipe.item_size or spacing * (0.4 if recipe.kind in ("size", "shape") else 0.58)
    needed = np.ceil(2 * reach * spacing + 2 * item_size).clip(size, MAX_SIDE)
    width, height = (side or int(least) for side, least in zip(given, needed, strict=True))
    return Plan((width, height), spacing, item_size, reach, regular)


def places_of(recipe: DisplayParameters) -> np.ndarray:
    """(count, 2) places, no two closer than 0.7."""
    from salgui.stimuli.scatter import scattered

    planned, rng = plan(recipe), np.random.default_rng([recipe.seed, 0])
    if planned.regular is None:
        return scattered(recipe.set_size, planned.reach, recipe.fixation_cross, rng)
    jitter = JITTER * (recipe.layout == "jittered")
    return planned.regular + rng.uniform(-jitter, jitter, planned.regular.shape)
