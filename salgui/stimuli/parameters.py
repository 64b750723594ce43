"""How a stimulus becomes the nodes of a graph."""

from dataclasses import dataclass

from salgui.models.fields import Choice, Number, Parameters, Points, Switch, declare

KINDS = {
    "items": "Items",
    "lattice": "Bar lattice",
    "superpixels": "Superpixels",
    "pixels": "Pixels",
    "blocks": "D4 blocks",
}
FEATURES = {
    "colour": "Colour",
    "lightness": "Lightness",
    "orientation": "Orientation",
    "size": "Size",
    "shape": "Shape",
}
DETECTION = ("threshold", "keep_centre", "remove")


@dataclass(frozen=True)
class GraphParameters(Parameters):
    graph: str | None = declare(
        None,
        Choice(
            "Graph",
            "What the nodes are. Automatic takes the bars of a lattice, items on a plain "
            "background, the pixels of a small synthetic image, and otherwise superpixels.",
            KINDS,
        ),
    )
    feature: str | None = declare(
        None,
        Choice(
            "Feature",
            "What the nodes differ in. For items, automatic is the one nearest to popping out.",
            FEATURES,
        ),
    )
    neighbours: int = declare(
        8,
        Number("Neighbours", "Each item is joined to this many nearest ones.", 2, 40, integer=True),
    )
    threshold: float = declare(
        8,
        Number(
            "Item threshold",
            "In an image, an item differs from the background by more than this.",
            0.5,
            100,
            unit="ΔE",
            log=True,
            slider=(1, 60),
        ),
    )
    keep_centre: bool = declare(
        False,
        Switch("Centre mark is an item", "Counts what looks like a fixation mark as an item."),
    )
    remove: tuple[tuple[float, float], ...] = declare(
        (), Points("Removed items", "Leaves out the items found at these places, each x,y.")
    )
    superpixels: int = declare(
        600,
        Number(
            "Superpixels",
            "About how many superpixels the image is cut into.",
            20,
            2000,
            unit="nodes",
            integer=True,
            log=True,
        ),
    )
    resolution: int = declare(
        96,
        Number(
            "Resolution",
            "A larger image is reduced to this longer side before its pixels become nodes.",
            8,
            256,
            unit="px",
            integer=True,
        ),
    )
