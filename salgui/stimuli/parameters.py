"""How a stimulus becomes the nodes of a graph."""

from dataclasses import dataclass

from salgui.models.fields import Choice, Number, Parameters, declare

KINDS = {"lattice": "Bar lattice", "superpixels": "Superpixels", "pixels": "Pixels"}
FEATURES = {"colour": "Colour", "lightness": "Lightness"}


@dataclass(frozen=True)
class GraphParameters(Parameters):
    graph: str | None = declare(
        None,
        Choice(
            "Graph",
            "What the nodes are. Automatic takes the bars of a lattice, the pixels of a small "
            "synthetic image, and otherwise superpixels.",
            KINDS,
        ),
    )
    feature: str = declare(
        "colour",
        Choice("Feature", "What an image's nodes differ in: CIE Lab, or its L alone.", FEATURES),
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
