"""The two kinds of stimulus. Both are immutable values, compared by a digest taken once."""

import hashlib
from dataclasses import dataclass, field

import numpy as np

from salgui.models.pixels import as_rgb, frozen

# Orientation is in degrees clockwise from upright; `figure` marks the intended figure.
ITEM = np.dtype(
    [
        ("x", float),
        ("y", float),
        ("size", float),
        ("orientation", float),
        ("colour", np.uint8, 3),
        ("figure", bool),
    ]
)


def _digest(array: np.ndarray, *details: object) -> str:
    digest = hashlib.sha256(repr((array.shape, array.dtype.str, details)).encode())
    digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


@dataclass(frozen=True)
class Picture:
    """An image. It takes over `pixels`, which the caller must not change afterwards."""

    name: str
    pixels: np.ndarray = field(compare=False, repr=False)
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "pixels", as_rgb(self.pixels))
        object.__setattr__(self, "digest", _digest(self.pixels))

    @property
    def shape(self) -> tuple[int, int]:
        return self.pixels.shape[:2]


@dataclass(frozen=True)
class Lattice:
    """Says that a display's bars stand `spacing` pixels apart, and which graph suits them."""

    spacing: float
    sigma1: float = 10.0
    radius: float = 2.5


@dataclass(frozen=True)
class Display:
    """Known items on a plain background."""

    name: str
    shape: tuple[int, int]
    background: tuple[int, int, int]
    items: np.ndarray = field(compare=False, repr=False)
    lattice: Lattice | None = None
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "items", frozen(np.array(self.items, ITEM)))
        details = self.shape, self.background, self.lattice
        object.__setattr__(self, "digest", _digest(self.items, *details))


Stimulus = Picture | Display
