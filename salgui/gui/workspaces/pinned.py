"""A pinned scene beside the live one."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

import salgui.analysis as analysis
from salgui.gui.state import State
from salgui.gui.widgets.basics import column, label, push, row
from salgui.gui.widgets.colours import MAGNITUDE, ColourBar, ColourScale
from salgui.gui.widgets.controls import control
from salgui.gui.widgets.panel import Panel
from salgui.gui.workspaces.popout import CutView

if TYPE_CHECKING:
    from salgui.analysis.pinning import Pair


class PinnedPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._scale = ColourScale(MAGNITUDE, self)
        self.views = [CutView(state), CutView(state)]
        self.maps = [view.add_map(self._scale) for view in self.views]
        self.titles = [label(), label("Live")]
        for title in self.titles:
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.pin = push("Pin", "Keeps the current scene here, to compare it with what you do next.")
        self.swap = push("Swap", "Goes back to the pinned scene, and pins the live one.")
        self.shown = control(state, "view", "compare", compact=True)
        self.bar = ColourBar(self._scale, "saliency")
        pair = [column(title, view) for title, view in zip(self.titles, self.views, strict=True)]
        self.arrange(
            row(*pair, self.bar), row(self.pin, self.swap, None, self.shown), caption_lines=2
        )
        self.pin.clicked.connect(lambda: state.set(state.scene.pinning(state.scene)))
        self.swap.clicked.connect(self._swap)
        self.need(lambda scene: analysis.pinning.pair(scene), self._draw)

    def _swap(self) -> None:
        live = self.state.scene
        if pinned := live.pinned:
            self.state.set(replace(pinned, sweep=live.sweep, view=live.view).pinning(live))

    def _draw(self, pair: Pair) -> None:
        # One scale for both, so that they can be compared.
        self._scale.suggest(0, max(side.map.peak if side.map else 0 for side in pair.sides))
        for view, layer, side in zip(self.views, self.maps, pair.sides, strict=True):
            view.draw_picture(side.picture)
            view.draw_cut(side.solution)
            layer.setOpacity(0.75 if side.map else 0)
            if side.map:
                view.fill(layer, side.map.values)
        pinned = self.state.scene.pinned is not None
        self.bar.setVisible(pair.sides[0].map is not None)
        self.shown.set_automatic(pair.shown)
        self.setProperty("screen_only", not pinned)  # a figure needs no picture twice
        self.swap.setEnabled(pinned)
        self.titles[0].setText("Pinned" if pinned else "Nothing is pinned")
        self.caption.setText(
            pair.differences if pinned else "Pin a scene to compare it with the live one."
        )
