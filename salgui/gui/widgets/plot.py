"""A plot with labelled axes in the theme's colours."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QMouseEvent, QPainter

from salgui.gui import theme
from salgui.gui.widgets.basics import smaller
from salgui.gui.widgets.canvas import Canvas, Frame
from salgui.gui.widgets.sheet import RIGHT, write, write_upwards
from salgui.models.ticks import round_ticks

Ticks = Mapping[float, str]
_TICK = 3


@lru_cache(32)
def _round_ticks(low: float, high: float, most: float) -> Ticks:
    ticks = round_ticks(low, high, int(min(max(most, 5), 8)))
    step = ticks[1] - ticks[0] if len(ticks) > 1 else (high - low) / 2
    decimals = max(0, -math.floor(math.log10(step) + 1e-6))
    return {tick: f"{tick:.{decimals}f}".replace("-", "−") for tick in ticks}


@lru_cache(512)
def _width(font: QFont, text: str) -> int:
    return QFontMetrics(font).horizontalAdvance(text)


class Plot(Canvas):
    """`widest_tick` reserves room on the left, so that the axes stay put as the range changes."""

    pressed = Signal(float, float)  # also while the button stays down and the mouse moves
    held = Signal(bool)

    def __init__(self, x_label: str, y_label: str, widest_tick: str = "−0.0") -> None:
        super().__init__()
        self.x_label, self.y_label, self._widest_tick = x_label, y_label, widest_tick
        self.title = ""
        self.square = False
        self.x_ticks: Ticks | None = None
        self.y_ticks: Ticks | None = None
        self.seen = QRectF(0, 0, 1, 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(150, 7 * self.line)

    def figure_width(self) -> float:
        return 13 * self.line

    def figure_height(self, width: float) -> float:
        left, top, right, bottom = self._margins({})
        if self.square:
            return width - left - right + top + bottom
        return max(0.48 * width, 10 * self.line) + top + bottom

    def label_x(self, text: str) -> None:
        self.x_label = text
        self.update()

    def show_range(
        self, x: tuple[float, float], y: tuple[float, float], padding: float = 0.05
    ) -> None:
        across, up = (x[1] - x[0]) or 1, (y[1] - y[0]) or 1
        self.seen = QRectF(x[0], y[0], across, up).adjusted(
            -padding * across, -padding * up, padding * across, padding * up
        )
        self.update()

    def _widest(self, ticks: Iterable[str]) -> int:
        return max(map(partial(_width, smaller(self.font())), ticks), default=0)

    def _left_ticks(self) -> Ticks:
        room = self.height() / self.line / 2.5
        return self.y_ticks or _round_ticks(self.seen.top(), self.seen.bottom(), room)

    def _margins(self, left_ticks: Ticks) -> tuple[int, int, int, int]:
        line, texts = self.line, (self._widest_tick, *left_ticks.values())
        left = line + self._widest(texts) + 2 * _TICK + 6
        return left, line // 2 + (line + 2) * bool(self.title), line, 2 * line + _TICK + 5

    def frame(self) -> Frame:
        left, top, right, bottom = self._margins(self._left_ticks())
        width, height = max(self.width() - left - right, 1), max(self.height() - top - bottom, 1)
        if self.square:
            side = min(width, height)
            left, top = left + (width - side) // 2, top + (height - side) // 2
            width = height = side
        return Frame(QRectF(left, top, width, height), self.seen, y_up=True)

    def paint(self, painter: QPainter) -> None:
        frame, line = self.frame(), self.line
        self.paint_layers(painter, frame)
        area, left_ticks = frame.area, self._left_ticks()
        self._paint_axes(painter, frame, left_ticks)
        painter.setFont(self.font())
        write(painter, QRectF(area.left(), area.top() - line - 4, area.width(), line), self.title)
        below = QRectF(0, area.bottom() + _TICK + line + 2, 0, line)
        half = _width(self.font(), self.x_label) / 2
        below.moveLeft(min(area.center().x(), max(self.width() - half - 2, half)))
        write(painter, below, self.x_label, muted=True)
        beside = QRectF(area.left() - self._margins(left_ticks)[0] + 2, 0, line, 0)
        half = _width(self.font(), self.y_label) / 2
        beside.moveTop(max(area.center().y(), min(half + 2, self.height() - half)))
        write_upwards(painter, beside, self.y_label, muted=True)

    def _paint_axes(self, painter: QPainter, frame: Frame, left_ticks: Ticks) -> None:
        area, seen, line, to = frame.area, frame.seen, self.line, frame.transform
        ticks = self.x_ticks or _round_ticks(seen.left(), seen.right(), area.width() / line / 3)
        widest = self._widest(ticks.values())
        stride = max(math.ceil((widest + line / 3) * (len(ticks) - 1) / area.width()), 1)
        corner = area.bottomLeft()
        lines = [QLineF(area.topLeft(), corner), QLineF(corner, area.bottomRight())]
        painter.setFont(smaller(self.font()))
        for tick, text in list(ticks.items())[::stride]:
            x = to.map(QPointF(tick, 0)).x()
            lines.append(QLineF(x, corner.y(), x, corner.y() + _TICK))
            write(painter, QRectF(x, corner.y() + _TICK + 1, 0, line), text, muted=True)
        for tick, text in left_ticks.items():
            y = to.map(QPointF(0, tick)).y()
            lines.append(QLineF(corner.x() - _TICK, y, corner.x(), y))
            write(painter, QRectF(corner.x() - 2 * _TICK, y, 0, 0), text, RIGHT, muted=True)
        painter.setPen(theme.pen("muted" if theme.in_figure() else "border"))
        painter.drawLines(lines)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.held.emit(True)
            self.mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.held.emit(False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            point = self.to_data(event.position())
            self.pressed.emit(point.x(), point.y())
