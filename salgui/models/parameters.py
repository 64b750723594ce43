"""Every parameter of the models. This module loads no numerics, so flags and controls are cheap."""

from dataclasses import dataclass, replace
from typing import Any, Self

from salgui.models.fields import Choice, Number, Parameters, Subset, Switch, declare

CHANNELS = {"luminance": "Luminance", "red_green": "Red–green", "blue_yellow": "Blue–yellow"}
SCALES = {1: "1", 2: "1/2", 4: "1/4", 8: "1/8", 16: "1/16"}
ELEMENTS = {
    "rot90": "Rotate 90°",
    "rot180": "Rotate 180°",
    "rot270": "Rotate 270°",
    "flip_lr": "Flip left–right",
    "flip_ud": "Flip up–down",
    "transpose": "Transpose",
    "antitranspose": "Antitranspose",
}
ROTATIONS, REFLECTIONS = tuple(ELEMENTS)[:3], tuple(ELEMENTS)[3:]
INTERACTIONS = {"attraction": "Attraction", "hat": "Mexican hat"}
CRITERIA = {"normalized": "Normalized", "min": "Minimum", "average": "Average"}

SPECTRUM_SIZE = 8
PLANE_EXTENT = 4.0
USUAL_SIGMA_RATIO = 3.0
LEAST_SIGMA_RATIO = 1.05


def _offset(label: str, direction: str) -> Any:
    text = f"Moves the blocks {direction}, in pixels of each scale. A whole block is no move."
    return declare(0, Number(label, text, -128, 128, unit="px", integer=True, slider=(-32, 32)))


def _sigma(label: str, text: str, least: float) -> Any:
    return declare(None, Number(label, text, least, log=True, slider=(0.5, 300)))


def _weight(default: float, label: str, between: str) -> Any:
    text = f"The weight between {between}. Positive attracts, negative repels."
    return declare(default, Number(label, text, -PLANE_EXTENT, PLANE_EXTENT))


@dataclass(frozen=True)
class AsymmetryParameters(Parameters):
    block_size: int = declare(
        20,
        Number(
            "Block size",
            "The side of the square blocks, the same at every scale.",
            2,
            128,
            unit="px",
            angle=True,
            integer=True,
        ),
    )
    scales: tuple[int, ...] = declare(
        (1, 2, 4),
        Subset("Scales", "The reductions of the image that are cut into blocks.", SCALES),
    )
    elements: tuple[str, ...] = declare(
        tuple(ELEMENTS),
        Subset(
            "D4 elements",
            "The transforms that each block is compared with. Rotations are counter-clockwise.",
            ELEMENTS,
            {"Rotations": ROTATIONS, "Reflections": REFLECTIONS, "All": tuple(ELEMENTS)},
            icons=True,
        ),
    )
    channels: tuple[str, ...] = declare(
        tuple(CHANNELS), Subset("Channels", "The colour channels that are measured.", CHANNELS)
    )
    offset_x: int = _offset("Grid offset x", "right")
    offset_y: int = _offset("Grid offset y", "down")

    def require_selection(self) -> None:
        """An empty set is a step on the way to another choice, but it has no map."""
        for name in ("channels", "scales", "elements"):
            if not getattr(self, name):
                raise ValueError(f"no {name} are selected: choose at least one")


@dataclass(frozen=True)
class FinishParameters(Parameters):
    blur: float = declare(
        0.0,
        Number(
            "Blur",
            "The σ of a Gaussian blur of the map.",
            0,
            1000,
            unit="px",
            angle=True,
            slider=(0, 100),
        ),
    )
    border_fade: float = declare(
        0.0,
        Number(
            "Border fade",
            "The width of a linear ramp down to each border, as a fraction of the longer side.",
            0,
            0.5,
            unit="× side",
        ),
    )
    centre_prior: bool = declare(
        False,
        Switch(
            "Centre prior",
            "Multiplies the map by a central Gaussian with σ = 0.22 of the width and height.",
        ),
    )


@dataclass(frozen=True)
class PopoutParameters(Parameters):
    interaction: str = declare(
        "hat",
        Choice(
            "Interaction",
            "Attraction joins similar nodes. The Mexican hat also makes different nodes repel.",
            INTERACTIONS,
        ),
    )
    sigma1: float | None = _sigma(
        "σ1", "The width of attraction: smaller differences attract.", 1e-9
    )
    sigma2: float | None = _sigma(
        "σ2", "The width of repulsion, above σ1. Automatic is 3 σ1.", 1.1e-9
    )
    radius: float | None = declare(
        None,
        Number(
            "Radius",
            "Nodes this close are neighbours, in node spacings. Infinity joins all pairs.",
            0,
            unit="nodes",
            infinite=True,
            log=True,
            slider=(1, 24),
        ),
    )
    delta: float = declare(
        0.25,
        Number(
            "δ",
            "Regularization: adds this much attraction and repulsion to every connection.",
            0,
            1e6,
            unit="per edge",
            log=True,
            slider=(0.001, 10),
        ),
    )
    saturate: bool | None = declare(
        None,
        Switch(
            "Saturate the hat",
            "Holds the hat at its trough, so that very different nodes still repel. "
            "Automatic is on for images and off for bar lattices.",
        ),
    )
    uniform_delta: bool = declare(
        False,
        Switch(
            "δ per node",
            "Adds δ once per node, not per connection. Border nodes then look like outliers.",
        ),
    )
    balanced: bool = declare(
        False,
        Switch("Balanced solution", "Seeks the best vector whose degree-weighted mean is zero."),
    )
    eigenvector: int = declare(
        1,
        Number(
            "Eigenvector",
            "Which eigenvector is shown and cut. The first is the model's solution.",
            1,
            SPECTRUM_SIZE,
            integer=True,
        ),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.interaction == "hat" and self.sigma1 and self.sigma2 and self.sigma2 <= self.sigma1:
            raise ValueError(f"sigma2 ({self.sigma2:g}) must be above sigma1 ({self.sigma1:g})")

    def edited(self, **changes: Any) -> Self:
        """Let either σ push the other along, so that a drag never ends in an error."""
        sigma1, sigma2 = changes.get("sigma1", self.sigma1), changes.get("sigma2", self.sigma2)
        if sigma1 and sigma2 and sigma2 <= sigma1:
            if changes.get("sigma2"):
                changes["sigma1"] = sigma2 / LEAST_SIGMA_RATIO
            else:
                changes["sigma2"] = sigma1 * LEAST_SIGMA_RATIO
        return super().edited(**changes)

    def resolved(
        self, sigma1: float = 10.0, radius: float = 2.5, saturate: bool = False
    ) -> "PopoutParameters":
        """Fill each automatic field with the value given for it here."""
        sigma1 = self.sigma1 or min(sigma1, (self.sigma2 or float("inf")) / LEAST_SIGMA_RATIO)
        return replace(
            self,
            sigma1=sigma1,
            sigma2=self.sigma2 or USUAL_SIGMA_RATIO * sigma1,
            radius=radius if self.radius is None else self.radius,
            saturate=saturate if self.saturate is None else self.saturate,
        )


@dataclass(frozen=True)
class FeasibilityParameters(Parameters):
    criterion: str = declare(
        "normalized", Choice("Cut criterion", "How a split of the four nodes is scored.", CRITERIA)
    )
    delta: float = declare(
        1.0,
        Number(
            "δ",
            "Regularization per connection. Minimum and average cuts do not depend on it.",
            0,
            unit="per edge",
            infinite=True,
            log=True,
            slider=(0.001, 100),
        ),
    )
    x: float = _weight(1.5, "x, figure–figure", "the two figure nodes")
    y: float = _weight(-1.0, "y, figure–ground", "figure nodes and ground nodes")
    z: int = declare(
        1,
        Choice(
            "z, ground–ground",
            "The weight between the two ground nodes. Only ratios matter, so it is 1 or −1.",
            {1: "+1 coherent", -1: "−1 incoherent"},
        ),
    )
