"""The popout controls, and the views that lie over the stimulus."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

import salgui.scene as stages
from salgui.gui import theme
from salgui.gui.state import State
from salgui.gui.widgets.basics import column, label, number, row, smaller
from salgui.gui.widgets.colours import SIGNED, ColourBar, ColourScale, indexed_image
from salgui.gui.widgets.controls import NumberControl
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.image_view import ImageView
from salgui.gui.widgets.layers import Note, Raster, Strokes
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.star import StarLayer
from salgui.models.parameters import INTERACTIONS
from salgui.stimuli.parameters import DETECTION, FEATURES, GraphParameters

if TYPE_CHECKING:
    from salgui.scene.popout import Setting, Solution

NODE_NAMES = {"lattice": "bars"}
# The graphs that a control has a meaning for. Those not listed apply to all.
ONLY_FOR = {
    "feature": ("items", "superpixels", "pixels"),
    "neighbours": ("items",),
    "superpixels": ("superpixels",),
    "resolution": ("pixels",),
    "block_size": ("blocks",),
    "radius": ("lattice", "superpixels", "pixels", "blocks"),
}


class PopoutForm(Form):
    def __init__(self, state: State) -> None:
        names = [name for name in GraphParameters.specs() if name not in DETECTION]
        super().__init__(
            state, *(f"graph.{name}" for name in names), "asymmetry.block_size", "popout"
        )
        self.need(lambda scene: stages.popout.setting(scene), self._adapt)

    def build(self) -> Iterator[None]:
        yield from super().build()
        self._show_only("superpixels")

    def _show_only(self, kind: str) -> None:
        for name, kinds in ONLY_FOR.items():
            self.controls[name].setVisible(kind in kinds)

    def _adapt(self, setting: Setting) -> None:
        nodes = setting.nodes
        self._show_only(nodes.kind)
        self.controls["graph"].set_automatic(nodes.kind)
        self.controls["feature"].set_automatic(nodes.feature if nodes.feature in FEATURES else None)
        for name in ("sigma1", "sigma2", "radius", "saturate"):
            control = self.controls[name]
            control.set_automatic(getattr(setting.parameters, name))
            if name.startswith("sigma") and isinstance(control, NumberControl):
                control.set_unit(nodes.unit)


def pick_node(state: State, solution: Solution | None, x: float, y: float) -> None:
    """Point at the node at a place, or at nothing if it already was."""
    if solution is None:
        return
    nodes, scene = solution.setting.nodes, state.scene
    node = nodes.at(solution.shape, x, y)
    again = scene.view.inspect_x is not None and node == nodes.at(solution.shape, *scene.inspected)
    if node < 0 or again:
        state.set(scene.pointing_at(None, None))
    elif nodes.ids is None:
        state.point_at(x, y)
    else:
        x, y = nodes.centres[node]
        state.point_at(x, y, int(nodes.ids[node]))


def _tint(mask: np.ndarray) -> QImage:
    colour = QColor(theme.current().figure)
    colour.setAlpha(70)
    return indexed_image(mask.view(np.uint8), [0, colour.rgba()])


class CutView(ImageView):
    """The stimulus, with the figure tinted and outlined."""

    def __init__(self, state: State, line_width: float = 2) -> None:
        super().__init__(state.viewport)
        self.figure = self.add(Raster(_tint))
        self.outline = self.add(Strokes("figure", line_width))
        self.note = self.add(Note("no figure"))
        self.note.setVisible(False)

    def draw_cut(self, solution: Solution | None) -> None:
        self.figure.setVisible(solution is not None)
        self.outline.set_segments(solution.outline if solution else [])
        self.note.setVisible(solution is not None and not solution.cut.figure.any())
        if solution:
            self.fill(self.figure, solution.mask, shape=solution.shape)


class CutPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = CutView(state)
        self.star = StarLayer(self.view)
        self._solution: Solution | None = None
        self.view.clicked.connect(lambda x, y: pick_node(state, self._solution, x, y))
        self.view.setToolTip("Click a node to see its edges, and again to hide them.")
        self.arrange(self.view, caption_lines=2)
        self.need(lambda scene: stages.image.reductions(scene.stimulus), self.view.draw_picture)
        self.need(lambda scene: stages.popout.solution(scene), self._draw)
        self.need(lambda scene: stages.popout.star(scene), self.star.draw)

    def _draw(self, solution: Solution) -> None:
        self._solution = solution
        self.view.draw_cut(solution)
        figure, nodes = solution.cut.figure, solution.setting.nodes
        every = f"{figure.size:,} {NODE_NAMES.get(nodes.kind, nodes.kind)}"
        remark = {
            "superpixels": " It does not predict gaze.",
            "items": " The Stimulus Lab has the verdict.",
        }
        if figure.any():
            text = f"Figure by {nodes.feature}: {figure.sum():,} of {every}."
            self.caption.setText(text + remark.get(nodes.kind, ""))
        else:
            self.caption.setText(f"No figure: nothing is cut off among {every}.")

    def read_out(self, x: int, y: int) -> dict[str, str]:
        inside = self.view.figure.at(x, y)
        return {} if inside is None else {"side": "figure" if inside else "ground"}


class VectorPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._scale = ColourScale(SIGNED, self)
        self.view = ImageView(state.viewport)
        self._values = np.zeros(1)
        self.map = self.view.add(Raster(self._scale.labelling(self._values)))
        self._scale.changed.connect(self._recolour)
        self.arrange(row(self.view, ColourBar(self._scale, "y")), caption_lines=2)
        self.need(lambda scene: stages.popout.solution(scene), self._draw)

    def _recolour(self) -> None:
        self.map.recolour(self._scale.labelling(self._values))

    def _draw(self, solution: Solution) -> None:
        cut, self._values = solution.cut, solution.by_label
        reach = float(abs(cut.vector - cut.threshold).max()) or 1.0
        self._scale.suggest(cut.threshold - reach, cut.threshold + reach)
        self.view.fill(self.map, solution.setting.nodes.labels, shape=solution.shape)
        self._recolour()
        self.caption.setText(
            f"Eigenvector {cut.index + 1}, λ = {number(cut.eigenvalue, 5)}. "
            f"The threshold is at {number(cut.threshold)}."
        )

    def read_out(self, x: int, y: int) -> dict[str, str]:
        node = self.map.at(x, y)
        return {} if node is None else {"eigenvector": number(float(self._values[node]), 4)}


class ComparisonPanel(Panel):
    """Attraction and the hat, without and with δ."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.views = [CutView(state, line_width=1.5) for _ in range(4)]
        self.titles = [label() for _ in self.views]
        body = QWidget()
        grid = QGridLayout(body)
        grid.setContentsMargins(4, 2, 4, 4)
        grid.setSpacing(4)
        for index, (title, view) in enumerate(zip(self.titles, self.views, strict=True)):
            title.setFont(smaller(title.font()))
            title.setAlignment(Qt.AlignmentFlag.AlignCenter)
            title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addLayout(column(title, view, spacing=0), *divmod(index, 2))
        self.arrange(body)
        self.need(lambda scene: stages.popout.comparison(scene), self._draw, follows=True)

    def _draw(self, comparison: stages.popout.Comparison) -> None:
        for title, view, solution in zip(
            self.titles, self.views, comparison.solutions, strict=True
        ):
            chosen = solution.setting.parameters
            title.setText(f"{INTERACTIONS[chosen.interaction]}, δ = {number(chosen.delta)}")
            view.draw_picture(comparison.picture)
            view.draw_cut(solution)
