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
from salgui.scene.parameters import ViewParameters
from salgui.stimuli.parameters import GraphParameters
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

    def group(self, name: str) -> Parameters:
        return getattr(self, name)

    def edited(self, group: str, **changes: Any) -> "Scene":
        edited: Any = self.group(group).edited(**changes)
        scene = replace(self, **{group: edited})
        return scene._in_new_units() if scene.graph.graph != self.graph.graph else scene

    def showing(self, stimulus: Stimulus) -> "Scene":
        """The same parameters on another stimulus, as far as they keep their meaning."""
        scene = replace(self, stimulus=stimulus).edited("view", inspect_x=None, inspect_y=None)
        if isinstance(stimulus, Display) != isinstance(self.stimulus, Display):
            scene = scene.edited("graph", graph=None)._in_new_units()
        return scene.edited("popout", eigenvector=1)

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
