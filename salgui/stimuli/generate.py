"""Make the items of a display: generate them, or take a bar lattice, and apply the edits."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from salgui.models.colour import from_lch, to_lab
from salgui.models.pixels import frozen
from salgui.stimuli import bars
from salgui.stimuli.layouts import places_of, plan
from salgui.stimuli.recipes import DisplayParameters, ItemParameters
from salgui.stimuli.stimulus import FIRST_ADDED, Display

# `size` is the diameter that holds the item, and `orientation` degrees clockwise from upright.
# `rounding` blends its shape towards a disc. `figure` marks the target, `mark` a fixation cross.
ITEM = np.dtype(
    [
        ("id", int),
        ("x", float),
        ("y", float),
        ("size", float),
        ("orientation", float),
        ("shape", "U8"),
        ("rounding", float),
        ("colour", np.uint8, 3),
        ("figure", bool),
        ("mark", bool),
    ]
)

_DISCS = ("colour", "luminance", "size", "shape")
_COLOURED = ("colour", "conjunction", "random")


@dataclass(frozen=True, eq=False)
class ItemTable:
    """A display's items as an array of ITEM, on a grey of `background` from 0 to 255."""

    shape: tuple[int, int]
    background: int
    items: np.ndarray
    spacing: float
    item_size: float
    item_shape: str


def _figure(kind: str, places: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    count, (x, y) = len(places), places.T
    if kind in ("absent", "random"):
        return np.zeros(count, bool)
    if kind in ("regions", "step"):
        return x > 0.15 * x.max()
    if kind == "contour":
        x0, y0 = places[np.hypot(x, y).argmin()]
        return abs(x - x0 + y - y0) < 0.5
    if "coherent" in kind:
        side = max(2, round(np.sqrt(count) / 3))
        near = np.hypot(*(places - rng.uniform(-1, 1, 2)).T).argmin()
        distance = abs(places - places[near] - (side + 1) % 2 / 2).max(axis=1)
        return np.isin(np.arange(count), distance.argsort(kind="stable")[: side**2])
    return np.arange(count) == rng.integers(count)


def _tilts(
    recipe: DisplayParameters, x: np.ndarray, figure: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The orientations of a display that is defined by them, without noise."""
    step, chance = 90 * recipe.contrast, rng.random(len(x))
    match recipe.kind:
        case "step":
            return 5 * x + step * figure
        case "incoherent":
            # Evenly over the directions that differ from upright by at least half the step.
            turn = (
                rng.permutation(figure.sum()) / max(figure.sum() - 1, 1) * (180 - step) + step / 2
            )
            tilts = np.zeros(len(x))
            tilts[figure] = turn * min(1, 4 * recipe.contrast)
            return tilts
        case "coherent-in-random":
            return np.where(figure, step, 180 * chance)
        case "incoherent-in-random":
            return 50 * chance + step * figure
        case "contour":
            return 45 * recipe.contrast / DisplayParameters.contrast * figure
        case "random":
            return 180 * chance
        case "t-among-l":
            return 90 * np.floor(4 * chance)
    return step * figure


def _style(
    recipe: DisplayParameters, items: np.ndarray, x: np.ndarray, rng: np.random.Generator
) -> None:
    """Give the figure and the ground their features."""
    kind, contrast, figure, count = recipe.kind, recipe.contrast, items["figure"], len(items)
    scatter = recipe.noise * rng.standard_normal((2, count))
    grey = to_lab(np.full(3, recipe.background))[0]
    room = 100 - grey if grey < 50 else -grey
    lightness, hue = np.full(count, grey + room), np.full(count, float(recipe.hue))

    if kind == "colour":
        hue += 180 * contrast * figure
    elif kind == "luminance":
        lightness = grey + room * (0.35 + 0.65 * contrast * figure) + 10 * scatter[0]
    elif kind == "size":
        items["size"] *= 2 ** (contrast * figure) * np.exp(0.15 * scatter[0])
    elif kind == "shape" and recipe.shape not in (None, "disc"):
        # Only a disc has a gradual way to another shape.
        items["shape"][figure & (contrast > 0)] = "disc"
    elif kind == "shape":
        items["rounding"] = np.clip((1 - contrast) * figure + 0.3 * scatter[0], 0, 1)
        # A triangle this much wider has a disc's radius of gyration.
        items["size"][figure] *= np.sqrt(2)
        items["shape"][figure] = "triangle"
    elif kind == "conjunction":
        # Half of the distractors share the target's colour, and the others its orientation.
        shares_colour = np.zeros(count, bool)
        shares_colour[~figure] = rng.permutation(count - 1) % 2
        hue += 180 * contrast * (figure | shares_colour)
        items["orientation"] = 90 * contrast * ~shares_colour
    else:
        items["orientation"] = _tilts(recipe, x, figure, rng)
    if kind == "t-among-l":
        items["shape"][figure] = "T"
    if kind == "random":
        hue += 360 * rng.random(count)
    if kind not in _DISCS:
        items["orientation"] += 30 * scatter[0]
    # At this lightness every hue of this chroma is inside sRGB.
    chroma = np.full(count, 38.0 * (kind in _COLOURED))
    items["colour"] = from_lch(np.where(chroma, 69, lightness), chroma, hue + 30 * scatter[1])


def _generate(recipe: DisplayParameters) -> ItemTable:
    planned, count = plan(recipe), recipe.set_size
    size, spacing, item_size = np.array(planned.size), planned.spacing, planned.item_size
    if not planned.fits:
        raise ValueError(
            f"{count} items of {item_size:.0f} px at a spacing of {spacing:.0f} px do not fit into "
            f"{size[0]}×{size[1]} pixels: lower the spacing, the item size or the set size"
        )
    places = places_of(recipe)
    rng = np.random.default_rng([recipe.seed, 1])
    items = np.zeros(count, ITEM)
    items["id"], items["size"], items["figure"] = (
        np.arange(count),
        item_size,
        _figure(recipe.kind, places, rng),
    )
    items["x"], items["y"] = (places * spacing + (size - 1) / 2).T
    usual = "disc" if recipe.kind in _DISCS else "L" if recipe.kind == "t-among-l" else "bar"
    items["shape"] = shape = recipe.shape or usual
    _style(recipe, items, places[:, 0], rng)
    background = round(255 * recipe.background)
    if recipe.fixation_cross:
        ink = 255 * (background < 119)
        cross = (count, *(size - 1) / 2, 0.5 * item_size, 0, "cross", 0, ink, False, True)
        items = np.append(items, np.array(cross, ITEM))
    return ItemTable(planned.size[::-1], background, items, spacing, item_size, shape)


def _bar_lattice(name: str) -> ItemTable:
    items = np.zeros(bars.SIDE**2, ITEM)
    items["id"] = np.arange(len(items))
    items["y"], items["x"] = (np.add(np.divmod(items["id"], bars.SIDE), 0.5)) * bars.SPACING - 0.5
    items["size"], items["shape"], items["colour"] = 0.7 * bars.SPACING, "bar", 30
    items["orientation"] = (bars.BARS[name].orientations().ravel() + 90) % 180 - 90
    items["figure"] = bars.BARS[name].figure.ravel()
    return ItemTable(
        (bars.SIDE * bars.SPACING,) * 2, 235, items, bars.SPACING, items["size"][0], "bar"
    )


def values_of(item: np.void) -> ItemParameters:
    """An item of a table, as the edit that would make it."""
    place = {axis: max(float(item[axis]), 0) for axis in "xy"}
    angle, size = (float(item["orientation"]) + 180) % 360 - 180, max(float(item["size"]), 1)
    return ItemParameters(str(item["shape"]), item["colour"].tobytes().hex(), angle, size, **place)


def item_table(display: Display) -> ItemTable:
    source = display.source
    table = _bar_lattice(source) if isinstance(source, str) else _generate(source)
    # An added item starts as a copy of a distractor, in the middle of the image.
    added = np.repeat(table.items[table.items["figure"].argmin()], len(display.edits))
    added["id"], added["figure"] = [number for number, _ in display.edits], False
    added["y"], added["x"] = np.divide(display.shape, 2)
    items = np.append(table.items, added[added["id"] >= FIRST_ADDED])
    for number, edit in display.edits:
        for name, value in asdict(edit).items():
            if value is not None:
                items[name][items["id"] == number] = (
                    [*bytes.fromhex(value[1:])] if name == "colour" else value
                )
        if edit.shape:
            items["rounding"][items["id"] == number] = 0
    items = frozen(items[~np.isin(items["id"], list(display.deleted))])
    return replace(table, items=items)
