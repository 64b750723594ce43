"""What a scene points at and how it is shown, apart from the models' own parameters."""

from dataclasses import dataclass

from salgui.models.fields import Choice, Number, Parameters, Switch, Text, declare
from salgui.models.parameters import (
    CHANNELS,
    ELEMENTS,
    SCALES,
    AsymmetryParameters,
    FeasibilityParameters,
    FinishParameters,
    PopoutParameters,
)
from salgui.scene.audit import AuditParameters, ViewingParameters
from salgui.scene.study import EvaluationParameters, ImportParameters, SweepParameters
from salgui.stimuli.parameters import GraphParameters
from salgui.stimuli.recipes import DisplayParameters, ItemParameters


@dataclass(frozen=True)
class ViewParameters(Parameters):
    opacity: float = declare(
        0.5, Number("Overlay", "The opacity of the saliency map over the stimulus.", 0, 1)
    )
    grid: bool = declare(False, Switch("Block grid", "Draws the blocks of the inspected scale."))
    attention: int = declare(
        5,
        Number(
            "Attention shifts",
            "How many peaks are visited, each then inhibited.",
            0,
            12,
            integer=True,
        ),
    )
    compare: str | None = declare(
        None,
        Choice(
            "Show",
            "What is shown of the pinned scene and the live one. Automatic follows the sweep.",
            {"asymmetry": "Asymmetry", "itti": "Itti–Koch", "cut": "Cut"},
        ),
    )
    inspect_x: float | None = declare(
        None, Number("x", "The inspected place. Automatic is the centre.", 0, unit="px")
    )
    inspect_y: float | None = declare(
        None, Number("y", "The inspected place. Automatic is the centre.", 0, unit="px")
    )
    selected: int | None = declare(
        None, Number("Selected item", "The number of the selected item.", 0, integer=True)
    )
    audit_row: str | None = declare(
        None, Text("Audited display", "The name of the display that the audit explains.")
    )
    element: str = declare(
        "rot90", Choice("Transform", "The element of D4 that is animated.", ELEMENTS, icons=True)
    )
    flash: int = declare(
        200,
        Number(
            "Flash",
            "How long a flashed stimulus shows.",
            16,
            5000,
            unit="ms",
            integer=True,
            log=True,
        ),
    )
    inspect_channel: str = declare(
        "luminance", Choice("Channel", "The inspected channel.", CHANNELS)
    )
    inspect_scale: int = declare(1, Choice("Scale", "The inspected scale.", SCALES))
    enlarge: str | None = declare(
        None,
        Choice(
            "Enlarge", "Shows this element's inspected feature map in place of the wall.", ELEMENTS
        ),
    )


# The parameter groups of a scene, by the name of their field.
GROUPS: dict[str, type[Parameters]] = {
    "asymmetry": AsymmetryParameters,
    "finish": FinishParameters,
    "graph": GraphParameters,
    "popout": PopoutParameters,
    "feasibility": FeasibilityParameters,
    "evaluation": EvaluationParameters,
    "importing": ImportParameters,
    "sweep": SweepParameters,
    "audit": AuditParameters,
    "viewing": ViewingParameters,
    "view": ViewParameters,
}
# With the groups that belong to the stimulus.
EDITABLE: dict[str, type[Parameters]] = {
    **GROUPS,
    "display": DisplayParameters,
    "item": ItemParameters,
}


def flag_groups(workspace: str | None) -> dict[str, type[Parameters]]:
    """The groups in the order in which they claim a flag that several have, such as --delta."""
    return dict(sorted(GROUPS.items(), key=lambda each: each[0] != workspace))
