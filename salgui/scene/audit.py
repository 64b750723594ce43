"""The parameters of an audit, and of the screen that turns pixels into degrees."""

import math
from dataclasses import dataclass
from typing import Any

from salgui.models.fields import Boxes, ByName, Choice, Number, Parameters, Subset, Text, declare

EXPECTATIONS = {
    "pop": "Pops out",
    "no-pop": "Does not pop out",
    "absent": "Is absent",
    "any": "May do either",
}
DIFFERENCES = {"luminance": "Luminance", "colour": "Colour", "area": "Area"}


def _column(label: str, text: str) -> Any:
    return declare(None, Text(f"{label} column", text))


@dataclass(frozen=True)
class AuditParameters(Parameters):
    """Whatever is automatic is proposed from the folder and its table."""

    targets: str | None = declare(
        None,
        Choice(
            "Targets",
            "Where the targets come from. Masks are in the folders targ_images and dist_images.",
            {"table": "The table", "masks": "Mask folders", "none": "Not given"},
        ),
    )
    image_column: str | None = _column("Image", "The column that names each display's file.")
    x_column: str | None = _column("x", "The target's horizontal position, or a pair [x, y].")
    y_column: str | None = _column("y", "The target's vertical position, or a pair [x, y].")
    condition_column: str | None = _column("Condition", "The column that groups the displays.")
    set_size_column: str | None = _column("Set size", "How many items each display should have.")
    present_column: str | None = _column("Present", "Rows with 0, no or false have no target.")
    origin: str | None = declare(
        None,
        Choice(
            "Origin",
            "Where (0, 0) is. From the centre, as in PsychoPy, y points up.",
            {"top-left": "Top left", "centre": "Centre, y up"},
        ),
    )
    units: str | None = declare(
        None,
        Choice(
            "Units",
            "Pixels, counted from 0 or from 1; shares of the image's width and height; or "
            "PsychoPy's height, norm or degrees.",
            {
                "pixels": "Pixels",
                "pixels-from-1": "Pixels from 1",
                "fractions": "Fractions",
                "height": "Height",
                "norm": "Norm",
                "degrees": "Degrees",
            },
        ),
    )
    expect: tuple[tuple[str, str], ...] = declare(
        (),
        ByName(
            "The target",
            "What each condition's target should do, as in colour=pop,catch=absent. Automatic "
            "follows the condition's name, or else most of its displays.",
            Choice("", "", EXPECTATIONS),
        ),
    )
    intended: tuple[tuple[str, tuple[str, ...]], ...] = declare(
        (),
        ByName(
            "The target may differ in",
            "How each condition's target may differ from the distractors, as in "
            "red=colour+luminance,tilt=none. Automatic follows its name and most of its displays.",
            Subset("", "", DIFFERENCES, {"None": ()}),
        ),
    )
    ignore: tuple[tuple[float, ...], ...] = declare(
        (),
        Boxes(
            "Ignored regions", "Left out of every display, each left,top,right,bottom in pixels."
        ),
    )


@dataclass(frozen=True)
class ViewingParameters(Parameters):
    screen_cm: float | None = declare(
        None,
        Number(
            "Screen width",
            "With the viewing distance, this gives sizes in degrees of visual angle.",
            0.1,
            10_000,
            unit="cm",
            slider=(10, 110),
            unset="not set",
        ),
    )
    distance_cm: float | None = declare(
        None,
        Number(
            "Viewing distance",
            "From the eyes to the screen.",
            1,
            10_000,
            unit="cm",
            slider=(20, 220),
            unset="not set",
        ),
    )
    screen_pixels: int | None = declare(
        None,
        Number(
            "Screen width",
            "Automatic takes the image to fill the screen's width.",
            1,
            20_000,
            unit="px",
            integer=True,
            slider=(640, 3840),
        ),
    )

    def distance(self, image_width: int) -> float | None:
        """The viewing distance in pixels of an image, if it is known."""
        if not (self.screen_cm and self.distance_cm):
            return None
        return self.distance_cm * (self.screen_pixels or image_width) / self.screen_cm

    def eccentricity(self, pixels: float, image_width: int) -> float | None:
        """The angle from the line of sight, in degrees: atan(pixels / distance)."""
        distance = self.distance(image_width)
        return distance and math.degrees(math.atan(pixels / distance))

    def size(self, pixels: float, image_width: int) -> float | None:
        """The angle of a length that is looked at, in degrees: 2 atan(pixels / 2 distance)."""
        half = self.eccentricity(pixels / 2, image_width)
        return half and 2 * half
