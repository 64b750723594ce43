"""A scene: a stimulus and every parameter, as one immutable value."""

from dataclasses import dataclass, field, replace
from typing import Any

from salgui.models.fields import Parameters
from salgui.models.parameters import (
    AsymmetryParameters,
    FeasibilityParameters,
    FinishParameters,
    PopoutParameters,
)
from salgui.scene.audit import AuditParameters, ViewingParameters
from salgui.scene.parameters import ViewParameters
from salgui.scene.study import DataSource, EvaluationParameters, ImportParameters, SweepParameters
from salgui.stimuli.parameters import GraphParameters
from salgui.stimuli.recipes import DisplayParameters, ItemParameters
from salgui.stimuli.stimulus import Display, Stimulus


@dataclass(frozen=True)
class Scene:
    stimulus: Stimulus
    asymmetry: AsymmetryParameters = field(default_factory=AsymmetryParameters)
    finish: FinishParameters = field(default_factory=FinishParameters)
    graph: GraphParameters = field(default_factory=GraphParameters)
    popout: PopoutParameters = field(default_factory=PopoutParameters)
    feasibility: FeasibilityParameters = field(default_factory=FeasibilityParameters)
    view: ViewParameters = field(default_factory=ViewParameters)
    data: DataSource | None = None
    map_folders: tuple[DataSource, ...] = ()
    importing: ImportParameters = field(default_factory=ImportParameters)
    evaluation: EvaluationParameters = field(default_factory=EvaluationParameters)
    sweep: SweepParameters = field(default_factory=SweepParameters)
    audited: DataSource | None = None
    audit: AuditParameters = field(default_factory=AuditParameters)
    viewing: ViewingParameters = field(default_factory=ViewingParameters)
    pinned: "Scene | None" = None

    @property
    def display(self) -> DisplayParameters:
        """The parameters of the generated display, or the defaults if the stimulus is none."""
        source = getattr(self.stimulus, "source", None)
        return source if isinstance(source, DisplayParameters) else DisplayParameters()

    @property
    def generated(self) -> bool:
        return getattr(self.stimulus, "source", None) is self.display

    @property
    def item(self) -> ItemParameters:
        """The edit to the selected item."""
        return (
            self.stimulus.edit_of(self.view.selected)
            if isinstance(self.stimulus, Display)
            else ItemParameters()
        )

    def group(self, name: str) -> Parameters:
        return getattr(self, name)

    def edited(self, group: str, **changes: Any) -> "Scene":
        edited: Any = self.group(group).edited(**changes)
        stimulus, selected = self.stimulus, self.view.selected
        if edited is self.group(group) and group not in ("display", "item"):
            return self
        if group == "display":
            if isinstance(stimulus, Display) and stimulus.has_items_of(edited):
                return replace(self, stimulus=replace(stimulus, source=edited))
            return self.showing(Display(edited))
        if group == "item":
            if not isinstance(stimulus, Display) or selected is None:
                return self
            return replace(self, stimulus=stimulus.with_edit(selected, edited))
        scene = replace(self, **{group: edited})
        if scene.graph.threshold != self.graph.threshold:  # the items are numbered anew
            scene = scene.pointing_at(None, None)
        if scene.graph.graph == self.graph.graph:
            return scene
        return scene._in_new_units().edited("graph", feature=None)

    def pointing_at(self, x: float | None, y: float | None, item: int | None = None) -> "Scene":
        return self.edited("view", inspect_x=x, inspect_y=y, selected=item)

    def unpointed(self) -> "Scene":
        """The scene less what it merely points at, which is worth neither undoing nor saving."""
        return self.edited("view", inspect_x=None, inspect_y=None, selected=None, audit_row=None)

    def pinning(self, other: "Scene") -> "Scene":
        return replace(self, pinned=replace(other, pinned=None))

    def with_item_at(self, x: float, y: float) -> "Scene":
        """Add an item to a display, and select it."""
        if not isinstance(self.stimulus, Display):
            return self
        x, y = max(round(x), 0), max(round(y), 0)
        return self.pointing_at(x, y, self.stimulus.next_item()).edited("item", x=x, y=y)

    def without_selected(self) -> "Scene":
        """Delete the selected item of a display, or leave it out of a picture's."""
        if self.view.selected is None:
            return self
        if isinstance(self.stimulus, Display):
            scene = replace(self, stimulus=self.stimulus.without(self.view.selected))
        else:
            scene = self.edited("graph", remove=(*self.graph.remove, self.inspected))
        return scene.pointing_at(None, None)

    def showing(self, stimulus: Stimulus) -> "Scene":
        """The same parameters on another stimulus, as far as they keep their meaning."""
        scene = replace(self, stimulus=stimulus).pointing_at(None, None)
        if isinstance(stimulus, Display) != isinstance(self.stimulus, Display):
            scene = scene.edited("graph", graph=None, feature=None)._in_new_units()
        scene = scene.edited("evaluation", clicks=())
        return scene.edited("popout", eigenvector=1).edited("graph", remove=())

    def for_pictures(self) -> "Scene":
        """The scene less the parameters that only suit its own stimulus, as for judging others."""
        scene = self.edited("graph", feature=None, remove=()).edited("popout", eigenvector=1)
        if isinstance(self.stimulus, Display) or self.graph.graph not in (None, "items"):
            return scene.edited("graph", graph=None)._in_new_units()
        return scene

    def _in_new_units(self) -> "Scene":
        # Degrees between bars say nothing about colour differences between pixels.
        return self.edited("popout", sigma1=None, sigma2=None, radius=None, saturate=None)

    @property
    def inspected(self) -> tuple[float, float]:
        """The (x, y) that the inspectors look at."""
        height, width = self.stimulus.shape
        x, y = self.view.inspect_x, self.view.inspect_y
        return (
            width // 2 if x is None else min(x, width - 1),
            height // 2 if y is None else min(y, height - 1),
        )
