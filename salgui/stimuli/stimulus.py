"""The two kinds of stimulus. Both are immutable values."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from salgui.models.pixels import as_rgb
from salgui.stimuli.bars import BARS, SIDE, SPACING
from salgui.stimuli.layouts import plan
from salgui.stimuli.recipes import DISPLAYS, DisplayParameters, ItemParameters


@dataclass(frozen=True)
class Picture:
    """An image, compared by a digest taken once.

    It takes over `pixels`, which the caller must not change afterwards.
    """

    name: str
    pixels: np.ndarray = field(compare=False, repr=False)
    path: Path | None = None
    digest: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "pixels", as_rgb(self.pixels))
        digest = hashlib.sha256(repr((self.pixels.shape, self.pixels.dtype.str)).encode())
        digest.update(self.pixels.data)
        object.__setattr__(self, "digest", digest.hexdigest())

    @property
    def shape(self) -> tuple[int, int]:
        return self.pixels.shape[:2]


# Items that the user adds are numbered from here, above any that are generated.
FIRST_ADDED = 1_000_000


@dataclass(frozen=True)
class Display:
    """Known items on a plain background, described by where they come from and the edits since.

    `source` is the parameters of a generated display, or the name of one of the BARS.
    """

    source: DisplayParameters | str
    edits: tuple[tuple[int, ItemParameters], ...] = ()
    deleted: frozenset[int] = frozenset()

    @property
    def name(self) -> str:
        source = self.source
        title = BARS[source].title if isinstance(source, str) else DISPLAYS[source.kind]
        return f"{title}, edited" if self.edits or self.deleted else title

    @property
    def shape(self) -> tuple[int, int]:
        source = self.source
        return (SIDE * SPACING,) * 2 if isinstance(source, str) else plan(source).size[::-1]

    def edit_of(self, item: int | None) -> ItemParameters:
        return next((edit for number, edit in self.edits if number == item), ItemParameters())

    def with_edit(self, item: int, edit: ItemParameters) -> "Display":
        edits = {**dict(self.edits), item: edit}
        kept = {
            n: each for n, each in edits.items() if n >= FIRST_ADDED or each != ItemParameters()
        }
        return replace(self, edits=tuple(sorted(kept.items())))

    def without(self, item: int) -> "Display":
        return replace(self, deleted=self.deleted | {item})

    def next_item(self) -> int:
        return max([FIRST_ADDED - 1, *self.deleted, *dict(self.edits)]) + 1

    def has_items_of(self, recipe: DisplayParameters) -> bool:
        """Whether `recipe` makes the same items in another form, so that edits still apply."""
        same = ("kind", "layout", "set_size", "seed")
        return all(getattr(self.source, name, None) == getattr(recipe, name) for name in same)


Stimulus = Picture | Display


def blank() -> Picture:
    """The stimulus of a scene that is about a set of images."""
    return Picture("Blank", np.full((1, 1), 128, np.uint8))
