"""The two saliency models side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

import salgui.scene as stages
from salgui.gui.state import State
from salgui.gui.widgets.basics import number, row
from salgui.gui.widgets.colours import MAGNITUDE, SIGNED, ColourBar, ColourScale
from salgui.gui.widgets.image_view import ImageView
from salgui.gui.widgets.layers import Dots, Labels, Strokes, segments_of
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.tiles import Tiles
from salgui.scene.study import MODELS

if TYPE_CHECKING:
    from salgui.scene.asymmetry import Map
    from salgui.scene.saliency import Difference


class ModelPanel(Panel):
    """A model's map over the stimulus, with the order in which it draws attention."""

    def __init__(self, state: State, model: str) -> None:
        super().__init__(state)
        self._model, self._scale = model, ColourScale(MAGNITUDE, self)
        self.view = view = ImageView(state.viewport)
        self.map = view.add_map(self._scale)
        self.path = [view.add(Strokes(colour, width)) for colour, width in (("k", 3.5), ("w", 1.5))]
        self.stops, self.numbers = view.add(Dots(20, "w", "k")), view.add(Labels("k"))
        self.arrange(row(view, ColourBar(self._scale, "saliency")))
        self.need(lambda scene: stages.image.reductions(scene.stimulus), view.draw_picture)
        self.need(lambda scene: stages.saliency.model_map(scene, model), self._draw)
        self.need(lambda scene: stages.saliency.attention(scene, model), self._draw_order)
        self.need(lambda scene: scene.view.opacity, self.map.setOpacity)

    def _draw(self, result: Map) -> None:
        self._scale.suggest(0, result.peak)
        self.view.fill(self.map, result.values)

    def _draw_order(self, places: np.ndarray) -> None:
        self.stops.set_points(places)
        for strokes in self.path:
            strokes.set_segments(segments_of(places))
        self.numbers.set_labels(places, [str(n + 1) for n in range(len(places))])

    def read_out(self, x: int, y: int) -> dict[str, str]:
        value = self.map.at(x, y)
        return {} if value is None else {MODELS[self._model]: number(float(value), 4)}


class DifferencePanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._scale, self.view = ColourScale(SIGNED, self), ImageView(state.viewport)
        self.map = self.view.add_map(self._scale)
        self.arrange(row(self.view, ColourBar(self._scale, "Δ")), caption_lines=1)
        self.caption.setText("Each as a share of its peak. Violet: asymmetry is higher.")
        self.need(lambda scene: stages.saliency.difference(scene), self._draw, follows=True)

    def _draw(self, result: Difference) -> None:
        self._scale.suggest(-(result.reach or 1), result.reach or 1)
        self.view.fill(self.map, result.values)

    def read_out(self, x: int, y: int) -> dict[str, str]:
        value = self.map.at(x, y)
        return {} if value is None else {"difference": number(float(value), 2)}


class ConspicuityPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.tiles = Tiles()
        self.arrange(row(self.tiles, ColourBar(self.tiles.scale, "of peak")), caption_lines=1)
        self.caption.setText("The Itti–Koch map is their mean.")
        self.need(lambda scene: stages.saliency.conspicuity(scene), self._draw)

    def _draw(self, maps: dict[str, np.ndarray]) -> None:
        self.tiles.show_maps({name.capitalize(): values for name, values in maps.items()})
