"""The four-node graph at the chosen point, with its best cut and its eigenvector."""

from __future__ import annotations

from itertools import combinations
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

import salgui.scene as stages
from salgui.gui import theme
from salgui.gui.state import State
from salgui.gui.widgets.basics import number
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.sheet import LEFT, Sheet, write

if TYPE_CHECKING:
    from salgui.models.feasibility import FourNodes

NODES = ("F1", "F2", "G1", "G2")
CORNERS = ((0, 0), (1, 0), (0, 1), (1, 1))
# For each split, the line that shows it in the unit square, and its name.
CUTS = {
    (0, 1): ((-0.12, 0.5, 1.12, 0.5), "figure from ground"),
    (0,): ((-0.15, 0.45, 0.33, -0.03), "one figure node from the rest"),
    (2,): ((-0.15, 0.55, 0.33, 1.03), "one ground node from the rest"),
    (0, 2): ((0.5, -0.05, 0.5, 1.05), "both pairs apart"),
}


class Drawing(Sheet):
    def __init__(self) -> None:
        super().__init__()
        self.nodes: FourNodes | None = None

    def figure_width(self) -> float:
        return 15 * self.line

    def figure_height(self, width: float) -> float:
        if width > 26 * self.line:
            return width / 2 - 5 * self.line
        return max(2 * min(width - 4 * self.line, 12 * self.line), width)

    def paint(self, painter: QPainter) -> None:
        if self.nodes is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        line = self.fontMetrics().height()
        width, height = self.width(), self.height()
        if width > height:
            first, second = QRectF(0, 0, width / 2, height), QRectF(width / 2, 0, width / 2, height)
        else:
            first, second = (
                QRectF(0, 0, width, height / 2),
                QRectF(0, height / 2, width, height / 2),
            )
        side = max(min(first.height() - 4 * line, first.width() - 9 * line), 2 * line)
        square, bars = QRectF(0, 0, side, side), QRectF(0, 0, 0.8 * second.width(), side)
        square.moveCenter(first.center() - QPointF(line, 0))  # room for the label of y
        bars.moveCenter(second.center())
        self._graph(painter, self.nodes, square)
        self._vector(painter, self.nodes, bars)

    def _graph(self, painter: QPainter, nodes: FourNodes, box: QRectF) -> None:
        colours, point, line = theme.current(), nodes.point, self.fontMetrics().height()

        def at(x: float, y: float) -> QPointF:
            return box.topLeft() + QPointF(x, y) * box.width()

        for a, b in combinations(range(4), 2):
            weight = (point.z, point.y, point.x)[(a < 2) + (b < 2)]
            colour = (
                colours.attraction
                if weight > 0
                else colours.repulsion
                if weight
                else colours.border
            )
            painter.setPen(theme.pen(colour, 1 + 2 * abs(weight)))
            painter.drawLine(at(*CORNERS[a]), at(*CORNERS[b]))
        x1, y1, x2, y2 = CUTS[nodes.best][0]
        painter.setPen(QPen(QColor(colours.text), 2 * theme.magnification(), Qt.PenStyle.DashLine))
        painter.drawLine(QLineF(at(x1, y1), at(x2, y2)))
        for name, corner in zip(NODES, CORNERS, strict=True):
            disc = QRectF(0, 0, 1.8 * line, 1.8 * line)
            disc.moveCenter(at(*corner))
            painter.setPen(theme.pen("text", 1.5))
            painter.setBrush(QColor(colours.base))
            painter.drawEllipse(disc)
            write(painter, disc, name)
        row = QRectF(box.left(), 0, box.width(), line)
        write(painter, row.translated(0, box.top() - 1.5 * line), f"x = {number(point.x)}")
        write(painter, row.translated(0, box.bottom() + 0.5 * line), f"z = {number(point.z)}")
        beside = row.translated(box.width() + 0.6 * line, box.center().y() - 1.2 * line)
        write(painter, beside, f"y = {number(point.y)}", LEFT)

    def _vector(self, painter: QPainter, nodes: FourNodes, box: QRectF) -> None:
        colours, line = theme.current(), self.fontMetrics().height()
        title = QRectF(box.left(), box.top() - 1.5 * line, box.width(), line)
        write(painter, title, f"Eigenvector, λ = {number(nodes.eigenvalue, 4)}")
        zero, step = box.center().y(), box.width() / 4
        for index, (name, value) in enumerate(zip(NODES, nodes.vector, strict=True)):
            left = box.left() + index * step
            bar = QRectF(left + step / 4, zero, step / 2, -value * box.height() / 2).normalized()
            painter.fillRect(bar, QColor(colours.figure if nodes.high[index] else colours.ground))
            reading = QRectF(left, zero + (2 if value > 0 else -line - 2), step, line)
            write(painter, reading, number(round(value, 2)), muted=True)
            write(painter, QRectF(left, box.bottom() + 0.5 * line, step, line), name)
        painter.drawLine(QLineF(box.left(), zero, box.right(), zero))


class FourNodesPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.drawing = Drawing()
        self.arrange(self.drawing, caption_lines=5)
        self.need(lambda scene: stages.feasibility.four_nodes(scene), self._draw)

    def _draw(self, nodes: FourNodes) -> None:
        self.drawing.nodes = nodes
        self.drawing.update()
        verdict = "Feasible" if nodes.feasible else "Not feasible"
        if nodes.vector_separates == nodes.feasible:
            agreement = "The balanced eigenvector agrees."
        else:
            does = "does" if nodes.vector_separates else "does not"
            agreement = f"The balanced eigenvector disagrees: it {does} split off the figure."
        self.caption.setText(
            f"{verdict}: the best cut (dashed) splits {CUTS[nodes.best][1]}.\n{agreement}"
        )
