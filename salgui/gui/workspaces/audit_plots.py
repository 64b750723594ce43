"""The conditions of an audit, compared by their targets."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from salgui.gui import theme
from salgui.gui.auditing import AuditJob
from salgui.gui.state import State
from salgui.gui.widgets.basics import number, smaller
from salgui.gui.widgets.canvas import Frame
from salgui.gui.widgets.layers import Dots, Strokes
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.sheet import LEFT, RIGHT, Sheet, write
from salgui.models.ticks import round_ticks

if TYPE_CHECKING:
    from salgui.analysis.audit.summary import Strip, Summary


class Strips(Sheet):
    """Side by side, each measure with a row of dots for each condition."""

    def __init__(self) -> None:
        super().__init__()
        self.strips: list[Strip] = []
        self.setFont(smaller(self.font()))

    def minimumSizeHint(self) -> QSize:
        return QSize(300, 7 * self.line)

    def figure_width(self) -> float:
        return 40 * self.line

    def paint(self, painter: QPainter) -> None:
        if not self.strips:
            write(painter, QRectF(self.rect()), "These plots need targets.", muted=True)
            return
        metrics, line = self.fontMetrics(), self.line
        names = list(self.strips[0].rows)[: max((self.height() - 3 * line) // line, 1)]
        left = min(max(map(metrics.horizontalAdvance, names)), 6 * line) + 10
        across = (self.width() - left) / len(self.strips)
        down = min((self.height() - 2.6 * line) / len(names), 6 * line)
        for index, name in enumerate(names):
            text = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, left - 8)
            write(painter, QRectF(0, 1.4 * line + index * down, left - 4, down), text, RIGHT)
        if hidden := len(self.strips[0].rows) - len(names):
            write(
                painter, QRectF(2, self.height() - line, left, line), f"+{hidden}", LEFT, muted=True
            )
        for place, strip in enumerate(self.strips):
            area = QRectF(left + place * across + 8, 1.4 * line, across - 20, down * len(names))
            title = metrics.elidedText(strip.title, Qt.TextElideMode.ElideRight, int(across))
            write(painter, QRectF(area.left(), 2, area.width(), line), title)
            self._paint_strip(painter, strip, names, area)

    def _paint_strip(self, painter: QPainter, strip: Strip, names: list[str], area: QRectF) -> None:
        (low, high), line = strip.limits, self.line
        frame = Frame(area, QRectF(low, 0, high - low, len(names)))
        for tick in round_ticks(low, high, max(int(area.width() / line / 2.2), 3)):
            x = frame.transform.map(QPointF(tick, 0)).x()
            painter.setPen(theme.pen("border" if tick == 0 else "header"))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            write(painter, QRectF(x, area.bottom(), 0, line), number(tick), muted=True)
        dots, means = Dots(4, "#4c6ef590"), Strokes("text", 1.5)
        rows = [strip.rows[name][:500] for name in names]
        roomy = area.height() / len(names) > 2 * line
        top, tall = (0.5, 0.35) if roomy else (0.2, 0.6)
        heights = [n + top + tall * (np.arange(len(v)) * 0.618 % 1) for n, v in enumerate(rows)]
        dots.set_points(np.column_stack([np.concatenate(rows), np.concatenate(heights)]))
        means.set_segments(
            [
                [(strip.rows[name].mean(), n + y) for y in (top - 0.05, top + tall + 0.05)]
                for n, name in enumerate(names)
                if len(strip.rows[name])
            ]
        )
        dots.paint(painter, frame)
        means.paint(painter, frame)
        for n, name in enumerate(names if roomy else ()):
            corner = frame.transform.map(QPointF(high, n + 0.22))
            write(painter, QRectF(corner, corner), strip.labels[name], RIGHT, muted=True)


class AuditPlotsPanel(Panel):
    def __init__(self, state: State, job: AuditJob) -> None:
        super().__init__(state)
        self.sheet = Strips()
        self.arrange(self.sheet)
        self.setToolTip("A dot for each target, and a line at the mean. Side counts left : right.")
        self.watch(job, self._draw)

    def _draw(self, summary: Summary) -> None:
        self.sheet.strips = summary.strips
        self.sheet.update()
