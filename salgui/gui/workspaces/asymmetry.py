"""The saliency map, alone and over the stimulus."""

from __future__ import annotations

import salgui.scene as stages
from salgui.gui.state import State
from salgui.gui.widgets.basics import number, row
from salgui.gui.widgets.colours import ColourBar, ColourScale
from salgui.gui.widgets.controls import control
from salgui.gui.widgets.image_view import ImageView
from salgui.gui.widgets.layers import Strokes, box_segments
from salgui.gui.widgets.panel import Panel
from salgui.gui.workspaces.editor import EditorPanel


class MapView(ImageView):
    """A map that marks the inspected block. A click or an arrow key picks another."""

    def __init__(self, state: State, scale: ColourScale) -> None:
        super().__init__(state.viewport)
        self._state, self._scale = state, scale
        self.map = self.add_map(scale)
        self.grid = self.add(Strokes("#ffffff70", smooth=False))
        self.marks = [
            self.add(Strokes(c, w, smooth=False)) for c, w in (("#000", 4), ("#3cf0ff", 2))
        ]
        self.clicked.connect(state.point_at)
        self.nudged.connect(self._step)

    def draw_map(self, result: stages.asymmetry.Map) -> None:
        self._scale.suggest(0, result.peak)
        self.fill(self.map, result.values)

    def mark_block(self, box: tuple[float, float, float, float]) -> None:
        for mark in self.marks:
            mark.set_segments(box_segments(*box))

    def _step(self, right: int, down: int) -> None:
        scene = self._state.scene
        side, (x, y) = scene.asymmetry.block_size * scene.view.inspect_scale, scene.inspected
        self._state.point_at(x + right * side, y + down * side)


class SaliencyPanel(Panel):
    yields_to = EditorPanel

    def __init__(self, state: State, scale: ColourScale) -> None:
        super().__init__(state)
        self.view = MapView(state, scale)
        self.bar = ColourBar(scale, "saliency")
        self.arrange(row(self.view, self.bar))
        self.need(lambda scene: stages.asymmetry.saliency(scene), self.view.draw_map)
        self.need(lambda scene: stages.asymmetry.inspected_box(scene), self.view.mark_block)

    def read_out(self, x: int, y: int) -> dict[str, str]:
        value = self.view.map.at(x, y)
        return {} if value is None else {"saliency": number(float(value), 4)}


class OverlayPanel(Panel):
    def __init__(self, state: State, scale: ColourScale) -> None:
        super().__init__(state)
        self.view = view = MapView(state, scale)
        tools = [control(state, "view", name, compact=True) for name in ("opacity", "grid")]
        self.arrange(row(view, ColourBar(scale, "saliency")), row(*tools, spacing=12))
        self.need(lambda scene: stages.image.reductions(scene.stimulus), view.draw_picture)
        self.need(lambda scene: stages.asymmetry.saliency(scene), view.draw_map)
        self.need(lambda scene: stages.asymmetry.grid_lines(scene), view.grid.set_segments)
        self.need(lambda scene: stages.asymmetry.inspected_box(scene), view.mark_block)
        self.need(lambda scene: scene.view.opacity, view.map.setOpacity)

    def read_out(self, x: int, y: int) -> dict[str, str]:
        colour = self.view.picture.at(x, y)
        return {} if colour is None else {"RGB": " ".join(map(str, colour))}
