"""The parameters of a generated display, and of an edit to one of its items."""

from dataclasses import dataclass
from typing import Any

from salgui.models.fields import Choice, Colour, Number, Parameters, Switch, declare

DISPLAYS = {
    "colour": "Colour singleton",
    "luminance": "Luminance singleton",
    "orientation": "Orientation singleton",
    "size": "Size singleton",
    "shape": "Shape singleton",
    "conjunction": "Conjunction",
    "t-among-l": "T among L",
    "absent": "Target absent",
    "random": "Random items",
    "regions": "Texture regions",
    "contour": "Contour",
    "step": "Step on a gradient",
    "coherent": "Coherent in coherent",
    "incoherent": "Incoherent in coherent",
    "coherent-in-random": "Coherent in random",
    "incoherent-in-random": "Incoherent in random",
}
LAYOUTS = {"lattice": "Lattice", "jittered": "Jittered", "ring": "Ring", "scattered": "Scattered"}
SHAPES = {
    "bar": "Bar",
    "disc": "Disc",
    "square": "Square",
    "triangle": "Triangle",
    "ring": "Ring",
    "cross": "Cross",
    "T": "T",
    "L": "L",
}
MAX_ITEMS = 10_000
MAX_DISPLAYS = 10_000
MAX_SIDE = 8000


def _share(default: float, label: str, text: str) -> Any:
    return declare(default, Number(label, text, 0, 1))


def _pixels(label: str, text: str, slider: tuple[int, int]) -> Any:
    return declare(
        None, Number(label, text, 1, MAX_SIDE, unit="px", angle=True, log=True, slider=slider)
    )


def _side(usual: int, label: str) -> Any:
    text = f"Automatic is {usual}, or more if the spacing needs it."
    return declare(
        None, Number(label, text, 64, MAX_SIDE, unit="px", integer=True, slider=(256, 2048))
    )


@dataclass(frozen=True)
class DisplayParameters(Parameters):
    kind: str = declare(
        "colour", Choice("Display", "What sets the figure apart from the ground.", DISPLAYS)
    )
    layout: str = declare("jittered", Choice("Layout", "Where the items stand.", LAYOUTS))
    shape: str | None = declare(
        None, Choice("Items", "The distractors' shape. Automatic suits the display.", SHAPES)
    )
    set_size: int = declare(
        48,
        Number(
            "Set size",
            "The number of items, the target among them.",
            1,
            MAX_ITEMS,
            unit="items",
            integer=True,
            log=True,
            slider=(4, 1000),
        ),
    )
    contrast: float = _share(
        0.7,
        "Feature contrast",
        "How much the figure differs. 1 is 90° of tilt, the opposite hue, twice the size, "
        "white or black, or a sharp triangle.",
    )
    noise: float = _share(
        0,
        "Noise",
        "Scatter in the display's feature. 1 is a standard deviation of 30° in tilt or hue, "
        "10 in lightness, or 15% in size.",
    )
    spacing: float | None = _pixels(
        "Spacing", "The distance between neighbours. Automatic fits the image, up to 120.", (8, 300)
    )
    item_size: float | None = _pixels(
        "Item size", "The distractors' length or diameter. Automatic follows the spacing.", (4, 200)
    )
    background: float = _share(0.5, "Background", "The grey behind the items, from black to white.")
    hue: float = declare(
        30, Number("Hue", "The distractors' hue, in displays with colour.", 0, 360, unit="°")
    )
    seed: int = declare(
        0,
        Number(
            "Seed",
            "The same seed always gives the same display.",
            0,
            2**32,
            integer=True,
            slider=(0, 100),
        ),
    )
    width: int | None = _side(1024, "Width")
    height: int | None = _side(768, "Height")
    fixation_cross: bool = declare(False, Switch("Fixation cross", "Draws a cross at the centre."))


def _place(axis: str) -> Any:
    text = "The selected item's centre."
    return declare(None, Number(axis, text, 0, MAX_SIDE, unit="px", slider=(0, 1024)))


@dataclass(frozen=True)
class ItemParameters(Parameters):
    """What an edit sets. Automatic fields stay as the display's parameters make them."""

    shape: str | None = declare(None, Choice("Shape", "The selected item's shape.", SHAPES))
    colour: str | None = declare(None, Colour("Colour", "The selected item's colour."))
    orientation: float | None = declare(
        None,
        Number("Orientation", "Clockwise from upright.", -360, 360, unit="°", slider=(-100, 100)),
    )
    size: float | None = _pixels("Size", "The selected item's length or diameter.", (4, 200))
    x: float | None = _place("x")
    y: float | None = _place("y")
