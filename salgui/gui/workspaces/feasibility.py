"""The two feasibility planes."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QResizeEvent
from PySide6.QtWidgets import QLabel

import salgui.scene as stages
from salgui.gui import theme
from salgui.gui.state import State
from salgui.gui.widgets.basics import column, number, row
from salgui.gui.widgets.colours import indexed_image
from salgui.gui.widgets.layers import Raster, Strokes
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.plot import Plot
from salgui.models.parameters import PLANE_EXTENT, FeasibilityParameters

if TYPE_CHECKING:
    from salgui.scene.feasibility import Marks, Plane

E = PLANE_EXTENT
# The theme's colour and the meaning of each Region after NONE.
REGIONS = {
    "attraction": "attraction alone",
    "repulsion": "repulsion adds",
    "gained": "δ adds",
    "lost": "δ takes away",
}
# A ring around a cross, so that both show where they coincide.
MARKS = {
    "attraction": {"symbol": "o", "size": 24, "brush": "#ffffff80"},
    "hat": {"symbol": "+", "size": 17},
}
DIFFERENCES = {
    "normalized": "The published δ = ∞ bounds differ from enumeration: they judge one graph "
    "differently when figure and ground swap.",
    "min": "At z = −1 the published bound is x > 2y, but splitting both pairs is cheaper "
    "up to x = 2y + 1.",
}


def _colour_regions(regions: np.ndarray) -> QImage:
    colours = [getattr(theme.current(), name) for name in ("window", *REGIONS)]
    return indexed_image(regions, [QColor(colour).rgba() for colour in colours])


class PlaneView(Plot):
    def __init__(self, state: State, z: int) -> None:
        super().__init__("x, figure–figure", "y, figure–ground", "−4")
        self._state, self.z = state, z
        self.regions = self.add(Raster(_colour_regions))
        self.cross = self.add(Strokes("#80808080", smooth=False))
        self.cross.set_segments([(-E, 0), (E, 0), (0, -E), (0, E)])
        self.published = {0: self.add(Strokes("k", 1.5)), math.inf: self.add(Strokes("k", 2))}
        self.marks = self.add(pg.ScatterPlotItem(pen=pg.mkPen("k"), brush="w"))
        self.point = self.add(
            pg.ScatterPlotItem(symbol="d", size=22, pen=pg.mkPen("w", width=2), brush="k")
        )
        self.show_range((-E, E), (-E, E), padding=0)
        for axis in self.axes:
            axis.setStyle(hideOverlappingLabels=False)
            axis.setTicks([[(k, number(k)) for k in range(-int(E), int(E) + 1, 2)]])
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.held.connect(state.hold)
        self.pressed.connect(self._move)
        self.nudged.connect(self._nudge)
        self._restyle_layers()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if hasattr(self, "point"):
            # Margins take up what would make the plane other than square.
            line = self.fontMetrics().height()
            spare = (self.width() - self.axes[1].maximumWidth() - 14) - (
                self.height() - 4.2 * line - 10
            )
            across, down = max(spare, 0) / 2, max(-spare, 0) / 2
            self.item.layout.setContentsMargins(2 + across, 8 + down, 12 + across, 2 + down)

    def restyle(self) -> None:
        super().restyle()
        if hasattr(self, "point"):
            self._restyle_layers()

    def _restyle_layers(self) -> None:
        text = theme.current().text
        ground = "coherent" if self.z > 0 else "incoherent"
        self.item.setTitle(
            f"z = {number(self.z)}: {ground} ground",
            color=text,
            size=f"{self.font().pointSize()}pt",
        )
        self.regions.recolour()
        for strokes in self.published.values():
            strokes.set_colour(text)

    def _move(self, x: float, y: float) -> None:
        x, y = np.clip([x, y], -E, E).round(2)
        self._state.edit("feasibility", x=x, y=y, z=self.z)

    def _nudge(self, right: int, down: int) -> None:
        point = self._state.scene.feasibility
        self._move(point.x + 0.1 * right, point.y - 0.1 * down)

    def draw_plane(self, plane: Plane) -> None:
        self.regions.set_data([plane.regions], QRectF(-E, -E, 2 * E, 2 * E))
        for delta, strokes in self.published.items():
            strokes.set_segments(plane.published.get(delta, []))

    def draw_point(self, point: FeasibilityParameters) -> None:
        self.point.setData([point.x], [point.y])
        self.point.setVisible(point.z == self.z)

    def draw_marks(self, marks: Marks) -> None:
        self.marks.setData(
            [
                {"pos": np.clip([x, y], -0.97 * E, 0.97 * E), **MARKS[name]}
                for name, (x, y, z) in marks.points.items()
                if z == self.z
            ]
        )


class PlanesPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.planes = {z: PlaneView(state, z) for z in (1, -1)}
        self.legend = QLabel(wordWrap=True, alignment=Qt.AlignmentFlag.AlignHCenter)
        self._published: list[float] = []
        self._about_bounds = self._about_marks = ""
        self.arrange(column(row(*self.planes.values()), self.legend), caption_lines=4)
        self.need(lambda scene: scene.feasibility, self._draw_point)
        self.need(lambda scene: stages.feasibility.planes(scene), self._draw_planes)
        self.need(lambda scene: stages.feasibility.marks(scene), self._draw_marks, follows=True)

    def restyle(self) -> None:
        keys = [
            f'<font color="{getattr(theme.current(), name)}">■</font> {meaning}'
            for name, meaning in REGIONS.items()
        ]
        names = {0: "— published, δ = 0", math.inf: "··· published, δ = ∞"}
        keys += [*(names[delta] for delta in self._published), "◆ drag this point"]
        self.legend.setText(" &nbsp; ".join(f"<nobr>{key}</nobr>" for key in keys))

    def _draw_point(self, point: FeasibilityParameters) -> None:
        for view in self.planes.values():
            view.draw_point(point)
        differs = point.delta > 0 or point.criterion != "normalized"
        self._about_bounds = DIFFERENCES.get(point.criterion, "") if differs else ""
        self._explain()

    def _draw_planes(self, planes: dict[int, Plane]) -> None:
        for z, plane in planes.items():
            self.planes[z].draw_plane(plane)
        self._published = list(planes[1].published)
        self.restyle()

    def _draw_marks(self, marks: Marks) -> None:
        for view in self.planes.values():
            view.draw_marks(marks)
        figure = "intended figure" if marks.known_figure else "cut"
        beyond = any(max(abs(x), abs(y)) > E for x, y, _ in marks.points.values())
        self._about_marks = (
            f"The stimulus, approximated by the mean weights of its {figure}: o under attraction, "
            f"+ under the hat{'; at the edge if beyond it' * beyond}."
            if marks.points
            else "The stimulus has no figure, so it has no place on the planes."
        )
        self._explain()

    def _explain(self) -> None:
        self.caption.setText(f"{self._about_marks}\n{self._about_bounds}".strip())
