"""Fixation tables, from an eye tracker or by hand: which columns, and where on the image."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from salgui.files.tables import Table
from salgui.scene.study import NO_COLUMN, ImportParameters


@dataclass(frozen=True)
class Dialect:
    """A tracker's column names, as patterns over their letters and digits. § stands for x or y."""

    title: str
    position: str
    index: str = ""
    valid: str = ""
    units: str | None = "pixels"
    origin: str = "top-left"
    on_screen: bool = False


DIALECTS = [
    Dialect("EyeLink", "currentfix§", on_screen=True),
    Dialect("Tobii Studio", "mappedfixationpoint§|fixationpoint§mcspx", "fixationindex"),
    Dialect("Tobii Pro Lab", "fixationpoint§mcsnorm", "eyemovementtypeindex", units="fractions"),
    Dialect(
        "Tobii", "fixationpoint§(dacspx)?", "fixationindex|eyemovementtypeindex", on_screen=True
    ),
    Dialect("Gazepoint", "fpog§", "fpogid", "fpogv", "fractions", on_screen=True),
    Dialect(
        "Pupil Cloud", "fixation§normalized", "fixationid", "fixationdetectedonsurface", "fractions"
    ),
    Dialect("Pupil Player", "normpos§", "fixationid", "onsurf", "fractions", "bottom-left"),
    Dialect("plain", "§(px|pixels?)?", valid="valid", units=None),
    Dialect(
        "plain",
        "(fix(ation)?|gaze|pos(ition)?|loc(ation)?|mean|avg)+§(px|pixels?)?|§(fix(ation)?|pos(ition)?|coord(inate)?)",
        valid="valid",
        units=None,
    ),
]
_IMAGE = "(presented)?(image|img|stim(ulus|uli)?|pic(ture)?|file|media)(file)?(name|path|id)?"
_OBSERVER = "(participant|subject|observer|recording|session)(name|id|nr|number)?"
_FALSE = {"0", "0.0", "0,0", "false", "no", "n", "f", "falsch", "faux", "invalid"}


def _matching(names: Sequence[str], pattern: str) -> list[str]:
    return [
        name
        for name in names
        if pattern and re.fullmatch(pattern, re.sub("[^a-z0-9]", "", name.lower()))
    ]


def _image_column(table: Table, is_image: Callable[[str], bool]) -> str:
    """The column that names the folder's images, by its title or else by its cells."""
    titled = _matching(table.names, _IMAGE)
    # A tracker's own ID counts its stimuli, and says nothing about their files.
    titled = [name for name in titled if not name.lower().endswith("id")] or titled
    _, sample = table.columns(range(len(table.names)), limit=5000)
    hits = {
        name: sum(
            count
            for cell, count in Counter(cells).items()
            # Any column of small numbers would match images called 1.jpg, 2.jpg and so on.
            if is_image(cell) and (name in titled or re.search(r"[^\d.,]", cell))
        )
        for name, cells in zip(table.names, sample, strict=True)
    }
    columns = dict(zip(table.names, sample, strict=True))
    rivals = [name for name in titled if hits[name]] or [name for name in hits if hits[name]]
    best = [name for name in rivals if hits[name] == max(hits[each] for each in rivals)]
    if any(
        [Path(c).stem for c in columns[name]] != [Path(c).stem for c in columns[best[0]]]
        for name in best
    ):
        return NO_COLUMN
    return [*best, *titled, NO_COLUMN][0]


def propose(
    table: Table, given: ImportParameters, is_image: Callable[[str], bool]
) -> tuple[ImportParameters, Dialect]:
    """Fill in what the header tells. The units of a plain table wait for its values."""
    names = table.names

    def column(dialect: Dialect, axis: str) -> str | None:
        found = _matching(names, dialect.position.replace("§", axis))
        return getattr(given, f"{axis}_column") or next(iter(found), None)

    def fit(dialect: Dialect) -> tuple[bool, bool]:
        """Whether it has the chosen columns, and whether it has any."""
        patterns = {axis: dialect.position.replace("§", axis) for axis in "xy"}
        chosen = all(
            _matching([column(dialect, axis) or ""], each) for axis, each in patterns.items()
        )
        return chosen, all(_matching(names, each) for each in patterns.values())

    dialect = max(DIALECTS, key=fit)
    dialect = dialect if any(fit(dialect)) else DIALECTS[-1]
    screen = given.screen_width or given.screen_height
    corner = given.image_left is not None or given.image_top is not None
    proposed = replace(
        given,
        x_column=column(dialect, "x"),
        y_column=column(dialect, "y"),
        image_column=given.image_column or _image_column(table, is_image),
        index_column=given.index_column or [*_matching(names, dialect.index), NO_COLUMN][0],
        valid_column=given.valid_column or [*_matching(names, dialect.valid), NO_COLUMN][0],
        origin=given.origin or dialect.origin,
        units=given.units or dialect.units,
        placement=given.placement
        or ("corner" if corner else "centred" if screen or dialect.on_screen else "image"),
    )
    return proposed, dialect


@dataclass(frozen=True, eq=False)
class Rows:
    """One (x, y) for each fixation, in the table's own units, and the image that it names."""

    images: np.ndarray
    places: np.ndarray
    dropped: dict[str, int]


def read_rows(table: Table, chosen: ImportParameters) -> Rows:
    if not (chosen.x_column and chosen.y_column):
        raise ValueError(f"{table.path}: choose the x and y columns among {', '.join(table.names)}")
    optional = {
        "image": chosen.image_column,
        "index": chosen.index_column,
        "valid": chosen.valid_column,
    }
    wanted = {"x": chosen.x_column, "y": chosen.y_column}
    wanted |= {key: name for key, name in optional.items() if name and name != NO_COLUMN}
    observers = _matching(table.names, _OBSERVER) if "index" in wanted else []
    wanted |= {f"observer {name}": name for name in observers}
    lines, columns = table.columns([table.find(name) for name in wanted.values()])
    cells = dict(zip(wanted, columns, strict=True))
    places = np.column_stack([table.numbers(wanted[axis], lines, cells[axis]) for axis in "xy"])
    images = np.array(cells.get("image", [""] * len(lines)), object)
    known = np.isfinite(places).all(axis=1)
    valid = np.array(
        [each.lower() not in _FALSE for each in cells.get("valid", ["1"] * len(lines))], bool
    )
    fixation, counted = np.arange(len(lines)), np.ones(len(lines), bool)
    if "index" in cells:
        keys = np.array(
            [cells["index"], images, *(cells[f"observer {n}"] for n in observers)], object
        )
        counted = keys[0] != ""  # the other rows are samples between fixations
        keys = keys[:, counted]
        fixation[counted] = np.cumsum(np.r_[False, (keys[:, 1:] != keys[:, :-1]).any(axis=0)])[
            : counted.sum()
        ]

    def last_rows(among: np.ndarray) -> np.ndarray:
        rows = np.flatnonzero(counted & among)
        return rows[np.diff(fixation[rows], append=len(lines)) > 0]

    kept, placed = last_rows(known & valid), len(last_rows(known))
    dropped = {
        "without a position": len(last_rows(counted)) - placed,
        "marked invalid": placed - len(kept),
    }
    return Rows(images[kept], places[kept], dropped)


def on_image(places: np.ndarray, shape: tuple[int, int], chosen: ImportParameters) -> np.ndarray:
    """Table positions in the image's own pixels, where the first spans from 0 to 1."""
    size = np.array(shape[::-1], float)
    screen = size
    if chosen.placement != "image":
        screen = np.array([chosen.screen_width or size[0], chosen.screen_height or size[1]], float)
    places = (
        places * screen
        if chosen.units == "fractions"
        else places - (chosen.units == "pixels-from-1")
    )
    if chosen.origin != "top-left":
        # Counted up from the bottom, pixel 0 is the last row.
        zero = screen / 2 if chosen.origin == "centre" else np.array([0, screen[1] - 1e-6])
        places = zero + places * (1, -1)
    stretch = screen / size
    zoom = {"fitted": stretch.min(), "stretched": stretch}.get(chosen.placement or "", 1)
    corner = (screen - zoom * size) / 2
    if chosen.placement == "corner":
        corner = np.array([chosen.image_left or 0, chosen.image_top or 0])
    return (places - corner) / zoom
