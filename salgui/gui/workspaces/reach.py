"""The radius that attraction needs to join a figure's parts, against repulsion's."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import salgui.scene as stages
from salgui.gui.state import State
from salgui.gui.widgets.layers import Dots, Key, Strokes, segments_of
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.plot import Plot
from salgui.models.parameters import INTERACTIONS

if TYPE_CHECKING:
    from salgui.scene.popout import Setting
    from salgui.scene.reach import Reach

_LOOKS = {"attraction": ("attraction", 11, "s"), "hat": ("repulsion", 7, "o")}


class ReachPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.plot = plot = Plot("radius", "overlap with figure")
        self.now = plot.add(Strokes("muted", dashed=True))
        self.curves = {
            name: (plot.add(Strokes(colour, 2)), plot.add(Dots(size, colour, symbol=symbol)))
            for name, (colour, size, symbol) in _LOOKS.items()
        }
        plot.add(Key()).set_entries([(INTERACTIONS[k], look[0]) for k, look in _LOOKS.items()])
        plot.y_ticks = {0: "0", 0.5: "0.5", 1: "1"}
        plot.pressed.connect(lambda x, _: state.edit("popout", radius=max(round(x), 1)))
        plot.held.connect(state.hold)
        self.arrange(plot, caption_lines=2)
        self.need(lambda scene: stages.popout.setting(scene), self._mark_radius)
        self.need(lambda scene: stages.reach.reach(scene), self._draw, follows=True)

    def _mark_radius(self, setting: Setting) -> None:
        radius = min(setting.parameters.radius or 0, 100)
        self.now.set_segments([(radius, -1), (radius, 2)])

    def _draw(self, reach: Reach) -> None:
        radii, sentences = stages.reach.RADII, []
        self.plot.x_ticks = {radius: str(radius) for radius in radii}
        self.plot.show_range((radii[0], radii[-1]), (0, 1))
        for name, (line, dots) in self.curves.items():
            dots.set_points(points := np.column_stack([radii, reach.overlaps[name]]))
            line.set_segments(segments_of(points))
            if radius := reach.needed(name):
                needs = f"needs radius {radius}: {reach.edges[radii.index(radius)]:,} edges"
            else:
                needs = f"fails up to radius {radii[-1]}"
            sentences.append(f"{INTERACTIONS[name]} {needs}.")
        self.caption.setText("\n".join(sentences))
