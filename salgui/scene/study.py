"""The parameters of a study: its fixation data, their import, the scores and a sweep."""

from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any, Self

from salgui.models.fields import Choice, Number, Parameters, Points, Subset, Switch, Text, declare
from salgui.models.parameters import AsymmetryParameters, FinishParameters, PopoutParameters
from salgui.stimuli.recipes import DisplayParameters

MODELS = {"asymmetry": "Asymmetry", "itti": "Itti–Koch", "centre": "Centre"}
GAZE_SCORES = {
    "roc_paper": "Paper's ROC",
    "auc": "AUC",
    "sauc": "sAUC",
    "nss": "NSS",
    "cc": "CC",
    "sim": "SIM",
    "kl": "KL",
}
CUT_SCORES = {"overlap": "Overlap", "separation": "Separation", "margin": "Popout margin"}
SCORES = {**GAZE_SCORES, "peak": "Map's peak", **CUT_SCORES}
NO_COLUMN = "none"

SWEPT_GROUPS: dict[str, type[Parameters]] = {
    "asymmetry": AsymmetryParameters,
    "finish": FinishParameters,
    "popout": PopoutParameters,
    "display": DisplayParameters,
}
# Each parameter that a sweep can vary, with its group and declaration.
SWEPT = {
    name: (key, spec) for key, group in SWEPT_GROUPS.items() for name, spec in group.specs().items()
}


@dataclass(frozen=True)
class DataSource:
    """A folder of images with its table. Each opening has its own `stamp`, and reads anew."""

    folder: Path
    table: Path | None = None
    stamp: int = field(default_factory=count().__next__)


def _column(label: str, text: str) -> Any:
    return declare(None, Text(label, text))


def _length(label: str, text: str, low: int, slider: tuple[int, int]) -> Any:
    return declare(None, Number(label, text, low, 20_000, unit="px", integer=True, slider=slider))


@dataclass(frozen=True)
class ImportParameters(Parameters):
    """How a fixation table is read. Whatever is automatic is proposed from the table."""

    x_column: str | None = _column("x column", "The column of horizontal positions.")
    y_column: str | None = _column("y column", "The column of vertical positions.")
    image_column: str | None = _column("Image column", "The column that names each row's image.")
    index_column: str | None = _column(
        "Index column", "Successive rows with one value here are samples of one fixation."
    )
    valid_column: str | None = _column("Valid column", "Rows with 0 or false here are dropped.")
    origin: str | None = declare(
        None,
        Choice(
            "Origin",
            "Where (0, 0) is. From the bottom left and the centre, y points up.",
            {"top-left": "Top left", "bottom-left": "Bottom left", "centre": "Centre"},
        ),
    )
    units: str | None = declare(
        None,
        Choice(
            "Units",
            "Pixels counted from 0 or, as in MATLAB, from 1; or fractions of the width and height.",
            {"pixels": "Pixels", "pixels-from-1": "Pixels from 1", "fractions": "Fractions"},
        ),
    )
    placement: str | None = declare(
        None,
        Choice(
            "Placement",
            "How the image stood on the screen. With image, positions refer to the image itself.",
            {
                "image": "No screen",
                "centred": "Centred",
                "fitted": "Scaled to fit",
                "stretched": "Stretched",
                "corner": "At a corner",
            },
        ),
    )
    screen_width: int | None = _length("Screen width", "Automatic is the image's.", 1, (640, 3840))
    screen_height: int | None = _length(
        "Screen height", "Automatic is the image's.", 1, (480, 2160)
    )
    image_left: int | None = _length(
        "Image left", "Its corner's place on the screen.", -20_000, (0, 1000)
    )
    image_top: int | None = _length(
        "Image top", "Its corner's place on the screen.", -20_000, (0, 1000)
    )


@dataclass(frozen=True)
class EvaluationParameters(Parameters):
    models: tuple[str, ...] = declare(
        tuple(MODELS), Subset("Models", "Centre is the baseline: the centre prior alone.", MODELS)
    )
    density_sigma: float = declare(
        24,
        Number(
            "Density σ",
            "The Gaussian that turns fixations into a density; usually about a degree.",
            1,
            500,
            unit="px",
            angle=True,
            log=True,
            slider=(4, 100),
        ),
    )
    clicks: tuple[tuple[float, float], ...] = declare(
        (), Points("Clicked fixations", "Fixations on a single stimulus, each x,y.")
    )


_NAMES = {
    name: f"Display: {spec.label.lower()}" if group == "display" else spec.label
    for name, (group, spec) in SWEPT.items()
}


def _end(label: str) -> Any:
    return declare(
        None, Number(label, "Automatic is the end of the parameter's slider.", -1e9, 1e9)
    )


def _steps() -> Any:
    return declare(
        6, Number("Steps", "How many values, evenly along its slider.", 2, 20, integer=True)
    )


@dataclass(frozen=True)
class SweepParameters(Parameters):
    first: str = declare("block_size", Choice("Vary", "The parameter along the columns.", _NAMES))
    first_from: float | None = _end("From")
    first_to: float | None = _end("To")
    first_steps: int = _steps()
    second: str = declare(
        "blur", Choice("And", "The parameter along the rows.", {"none": "Nothing else", **_NAMES})
    )
    second_from: float | None = _end("From")
    second_to: float | None = _end("To")
    second_steps: int = _steps()
    score: str | None = declare(
        None,
        Choice("Score", "What is measured. Automatic suits the parameters and the data.", SCORES),
    )
    model: str = declare(
        "asymmetry",
        Choice("Model", "Whose map is scored.", {k: MODELS[k] for k in ("asymmetry", "itti")}),
    )
    whole_set: bool = declare(
        False,
        Switch(
            "On the data set",
            "Scores every image, choosing on one half and reporting on the other.",
        ),
    )

    @property
    def names(self) -> list[str]:
        return [name for name in (self.first, self.second) if name in SWEPT]

    def edited(self, **changes: Any) -> Self:
        """Another parameter starts from its own range."""
        for axis in ("first", "second"):
            if changes.get(axis, getattr(self, axis)) != getattr(self, axis):
                changes = {f"{axis}_from": None, f"{axis}_to": None, **changes}
        # A second parameter of another model cannot share a score with the first.
        if (first := changes.get("first")) in SWEPT and self.second in SWEPT:
            models = {SWEPT[name][0] in ("asymmetry", "finish") for name in (first, self.second)}
            if len(models) > 1 or first == self.second:
                changes = {"second": "none", "score": None, **changes}
        return replace(self, **changes)
