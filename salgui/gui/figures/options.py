"""How a figure is made. This module loads no Qt, so that its flags are cheap."""

from dataclasses import dataclass

from salgui.models.fields import Choice, Number, Parameters, Switch, declare

COLUMN, PAGE = 85, 180  # the usual widths of a journal's figures, in mm
FIGURES = {"PDF": "pdf", "SVG": "svg", "PNG": "png"}
ANIMATIONS = {"GIF": "gif", "Animated PNG": "png"}
STEPS = Number("Frames", "How many values, evenly along the slider.", 2, 200, integer=True)
USUAL_STEPS = 24


@dataclass(frozen=True)
class FigureOptions(Parameters):
    width: float | None = declare(
        None,
        Number(
            "Width",
            f"The figure's width. Automatic is {COLUMN} for one panel and {PAGE} for several.",
            20,
            1200,
            unit="mm",
        ),
    )
    dpi: int | None = declare(
        None,
        Number(
            "Resolution",
            "Of a PNG or an animation. Automatic is 300, and 150 for an animation.",
            30,
            2400,
            unit="dpi",
            integer=True,
        ),
    )
    titles: bool = declare(True, Switch("Titles", "Puts each panel's title above it."))
    captions: bool = declare(True, Switch("Captions", "Puts each panel's caption below it."))
    theme: str = declare(
        "light",
        Choice("Background", "Light is white, for paper.", {"light": "White", "dark": "Dark"}),
    )
    fps: float = declare(8, Number("Speed", "Of an animation.", 0.2, 50, unit="frames/s"))

    def resolved(self, panels: int, animated: bool = False) -> tuple[float, int]:
        """The width and the resolution."""
        return (
            self.width or (COLUMN if panels == 1 else PAGE),
            self.dpi or (150 if animated else 300),
        )
