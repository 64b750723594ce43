"""The popout controls, and the views that lie over the stimulus."""

from __future__ import annotations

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
from salgui.gui.widgets.layers import Raster, Strokes
from salgui.gui.widgets.panel import Panel
from salgui.models.parameters import INTERACTIONS

if TYPE_CHECKING:
    from salgui.scene.popout import Setting, Solution

NODE_NAMES = {"lattice": "bars", "superpixels": "superpixels", "pixels": "pixels"}


class PopoutForm(Form):
    def __init__(self, state: State) -> None:
        super().__init__(state, {"graph": "", "popout": ""})
        self._show_only("superpixels")
        self.need(lambda scene: stages.popout.setting(scene), self._adapt)

    def _show_only(self, kind: str) -> None:
        self.controls["feature"].setVisible(kind != "lattice")
        self.controls["superpixels"].setVisible(kind == "superpixels")
        self.controls["resolution"].setVisible(kind == "pixels")

    def _adapt(self, setting: Setting) -> None:
        self._show_only(setting.nodes.kind)
        self.controls["graph"].set_automatic(setting.nodes.kind)
        for name in ("sigma1", "sigma2", "radius", "saturate"):
            control = self.controls[name]
            control.set_automatic(getattr(setting.parameters, name))
            if name.startswith("sigma") and isinstance(control, NumberControl):
                control.set_unit(setting.nodes.unit)


def _tint(mask: np.ndarray) -> QImage:
    colour = QColor(theme.current().figure)
    colour.setAlpha(70)
    return indexed_image(mask.view(np.uint8), [0, colour.rgba()])


class CutView(ImageView):
    """The stimulus, with the figure tinted and outlined."""

    def __init__(self, state: State, line_width: float = 2) -> None:
        super().__init__(state.viewport)
        self.picture = self.add_picture()
        self.figure = self.add(Raster(_tint))
        self.outline = self.add(Strokes(theme.current().figure, line_width))
        self.note = label("no figure", "badge")
        QGridLayout(self).addWidget(self.note, 0, 0, Qt.AlignmentFlag.AlignCenter)
        self.note.hide()

    def draw_picture(self, levels: tuple[np.ndarray, ...]) -> None:
        self.fill(self.picture, *levels)

    def draw_cut(self, solution: Solution) -> None:
        self.fill(self.figure, solution.mask, shape=solution.shape)
        self.outline.set_segments(solution.outline)
        self.note.setVisible(not solution.cut.figure.any())


class CutPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = CutView(state)
        self.arrange(self.view, caption_lines=2)
        self.need(lambda scene: stages.image.reductions(scene.stimulus), self.view.draw_picture)
        self.need(lambda scene: stages.popout.solution(scene), self._draw)

    def _draw(self, solution: Solution) -> None:
        self.view.draw_cut(solution)
        figure, kind = solution.cut.figure, solution.setting.nodes.kind
        nodes = f"{figure.size:,} {NODE_NAMES[kind]}"
        if not figure.any():
            self.caption.setText(f"No figure: none of the {nodes} is cut off from the rest.")
        elif kind == "lattice":
            self.caption.setText(f"Figure: {figure.sum():,} of {nodes}, by orientation.")
        else:
            feature = self.state.scene.graph.feature
            self.caption.setText(
                f"Figure by {feature}: {figure.sum():,} of {nodes}. It does not predict gaze."
            )

    def read_out(self, x: int, y: int) -> dict[str, str]:
        inside = self.view.figure.at(x, y)
        return {} if inside is None else {"side": "figure" if inside else "ground"}


class VectorPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._scale = ColourScale(SIGNED, self)
        self.view = ImageView(state.viewport)
        self.map = self.view.add_map(self._scale)
        self.arrange(row(self.view, ColourBar(self._scale, "y")), caption_lines=2)
        self.need(lambda scene: stages.popout.solution(scene), self._draw)

    def _draw(self, solution: Solution) -> None:
        cut = solution.cut
        reach = float(abs(cut.vector - cut.threshold).max()) or 1.0
        self._scale.suggest(cut.threshold - reach, cut.threshold + reach)
        self.view.fill(self.map, solution.picture, shape=solution.shape)
        self.caption.setText(
            f"Eigenvector {cut.index + 1}, λ = {number(cut.eigenvalue, 5)}. "
            f"The threshold is at {number(cut.threshold)}."
        )

    def read_out(self, x: int, y: int) -> dict[str, str]:
        value = self.map.at(x, y)
        return {} if value is None else {"eigenvector": number(float(value), 4)}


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
