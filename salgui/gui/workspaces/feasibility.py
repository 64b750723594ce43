"""The two feasibility planes."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QResizeEvent

import salgui.scene as stages
from salgui.gui import theme
from salgui.gui.state import State
from salgui.gui.widgets.basics import column, number, row
from salgui.gui.widgets.colours import indexed_image
from salgui.gui.widgets.layers import Dots, Raster, Strokes
from salgui.gui.widgets.legend import Legend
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
MARKS = {"attraction": (24, "#ffffff80", "k", "o"), "hat": (17, "w", "k", "+")}
BOUNDS = {0: ("published, δ = 0", "line"), math.inf: ("published, δ = ∞", "dotted")}
DIFFERENCES = {
    "normalized": "The published δ = ∞ bounds differ from enumeration: they judge one graph "
    "differently when figure and ground swap.",
    "min": "At z = −1 the published bound is x > 2y, but splitting both pairs is cheaper "
    "up to x = 2y + 1.",
}


def _colour_regions(look: theme.Theme, regions: np.ndarray) -> QImage:
    colours = [getattr(look, name) for name in ("window", *REGIONS)]
    return indexed_image(regions, [QColor(colour).rgba() for colour in colours])


class PlaneView(Plot):
    def __init__(self, state: State, z: int) -> None:
        super().__init__("x, figure–figure", "y, figure–ground", "−4")
        self._state, self.z, self._look = state, z, theme.current()
        self.title = f"z = {number(z)}: {'coherent' if z > 0 else 'incoherent'} ground"
        self.square = True
        self.x_ticks = self.y_ticks = {k: number(k) for k in range(-int(E), int(E) + 1, 2)}
        self.regions = self.add(Raster(partial(_colour_regions, self._look)))
        self.cross = self.add(Strokes("#80808080", smooth=False))
        self.cross.set_segments([(-E, 0), (E, 0), (0, -E), (0, E)])
        self.published = {delta: self.add(Strokes("text", 1.5)) for delta in BOUNDS}
        self.marks = {name: self.add(Dots(*look)) for name, look in MARKS.items()}
        self.point = self.add(Dots(22, "k", "w", "d", 2))
        self.show_range((-E, E), (-E, E), padding=0)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setToolTip("Drag the point, or move it with the arrow keys.")
        self.held.connect(state.hold)
        self.pressed.connect(self._move)
        self.nudged.connect(self._nudge)

    def paint(self, painter: QPainter) -> None:
        if self._look is not theme.current():
            self._look = theme.current()
            self.regions.recolour(partial(_colour_regions, self._look))
        super().paint(painter)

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
        self.point.set_points([(point.x, point.y)] if point.z == self.z else [])

    def draw_marks(self, marks: Marks) -> None:
        for name, dots in self.marks.items():
            x, y, z = marks.points.get(name, (0, 0, 0))
            dots.set_points(np.clip([x, y], -0.97 * E, 0.97 * E) if z == self.z else [])


class PlanesPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.planes = {z: PlaneView(state, z) for z in (1, -1)}
        self.legend = Legend()
        self._about_bounds = self._about_marks = ""
        self.arrange(column(row(*self.planes.values()), self.legend), caption_lines=3)
        self.need(lambda scene: scene.feasibility, self._draw_point)
        self.need(lambda scene: stages.feasibility.planes(scene), self._draw_planes)
        self.need(lambda scene: stages.feasibility.marks(scene), self._draw_marks, follows=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Where two planes would be too small to read, show the one that the point is on."""
        roomy = self.width() >= 30 * self.fontMetrics().height()
        for z, view in self.planes.items():
            view.setVisible(roomy or z == self.state.scene.feasibility.z)

    def _draw_point(self, point: FeasibilityParameters) -> None:
        for view in self.planes.values():
            view.draw_point(point)
        self._fit()
        differs = point.delta > 0 or point.criterion != "normalized"
        self._about_bounds = DIFFERENCES.get(point.criterion, "") if differs else ""
        self._explain()

    def _draw_planes(self, planes: dict[int, Plane]) -> None:
        for z, plane in planes.items():
            self.planes[z].draw_plane(plane)
        keys = {meaning: (name, "s") for name, meaning in REGIONS.items()}
        keys |= {
            text: ("text", mark) for text, mark in map(BOUNDS.__getitem__, planes[1].published)
        }
        self.legend.show_entries(keys | {"the chosen point": ("text", "d")})

    def _draw_marks(self, marks: Marks) -> None:
        for view in self.planes.values():
            view.draw_marks(marks)
        figure = "intended figure" if marks.known_figure else "cut"
        beyond = any(max(abs(x), abs(y)) > E for x, y, _ in marks.points.values())
        self._about_marks = (
            f"The stimulus, approximated by the mean weights of its {figure}: o under attraction, "
            f"+ under the hat{'; at the edge if beyond it' * beyond}."
            if marks.points
            else ""
        )
        self._explain()

    def _explain(self) -> None:
        self.caption.setText(f"{self._about_marks}\n{self._about_bounds}".strip())
