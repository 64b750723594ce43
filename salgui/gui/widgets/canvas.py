"""A sheet with coordinates of its own, on which layers are drawn."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QTransform

from salgui.gui import theme
from salgui.gui.widgets.sheet import Sheet

ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


@dataclass(frozen=True)
class Frame:
    """The `area` of a widget that shows the `seen` part of the data."""

    area: QRectF
    seen: QRectF
    y_up: bool = False

    @cached_property
    def transform(self) -> QTransform:
        area, seen = self.area, self.seen
        across, down = area.width() / seen.width(), area.height() / seen.height()
        left = area.left() - across * seen.left()
        if self.y_up:
            return QTransform(across, 0, 0, -down, left, area.bottom() + down * seen.top())
        return QTransform(across, 0, 0, down, left, area.top() - down * seen.top())

    def place(self, points: np.ndarray) -> np.ndarray:
        """Where (..., 2) points of the data are in the widget."""
        to = self.transform
        return points * (to.m11(), to.m22()) + (to.dx(), to.dy())

    def holds(self, places: np.ndarray) -> np.ndarray:
        """Which of (n, 2) places in the widget are in the area."""
        middle, size = self.area.center(), self.area.size()
        reach = size.width() / 2 + 1, size.height() / 2 + 1
        return (abs(places - (middle.x(), middle.y())) <= reach).all(axis=1)


class Layer:
    """Part of a canvas. Colours may be the names of the theme's, and widths grow with the type."""

    canvas: "Canvas | None" = None
    visible = True
    clipped = True  # or it may reach a little beyond the frame
    screen_only = False
    opacity = 1.0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        raise NotImplementedError

    def update(self) -> None:
        if self.canvas:
            self.canvas.update()

    def setVisible(self, visible: bool) -> None:
        if visible != self.visible:
            self.visible = visible
            self.update()

    def setOpacity(self, opacity: float) -> None:
        if opacity != self.opacity:
            self.opacity = opacity
            self.update()


L = TypeVar("L", bound=Layer)


class Canvas(Sheet):
    nudged = Signal(int, int)  # an arrow key

    def __init__(self) -> None:
        super().__init__()
        self._layers: list[Layer] = []
        self._shown: Frame | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def sizeHint(self) -> QSize:
        return QSize(200, 150)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, 60)

    def frame(self) -> Frame:
        raise NotImplementedError

    def to_widget(self, point: QPointF) -> QPointF:
        return self.frame().transform.map(point)

    def to_data(self, position: QPointF) -> QPointF:
        return self.frame().transform.inverted()[0].map(position)

    def add(self, layer: L) -> L:
        layer.canvas = self
        self._layers.append(layer)
        return layer

    def update_part(self, part: QRectF) -> None:
        """Paint a part of the data again. Whatever changes the frame repaints all anyway."""
        if self._shown:
            place = self._shown.transform.mapRect(part) & self._shown.area
            self.update(place.toAlignedRect().adjusted(-1, -1, 1, 1))
        else:
            self.update()

    def paint(self, painter: QPainter) -> None:
        self.paint_layers(painter, self.frame())

    def paint_layers(self, painter: QPainter, frame: Frame) -> None:
        if not theme.in_figure():
            self._shown = frame
        painter.save()
        painter.setClipRect(frame.area.toAlignedRect())
        for layer in self._layers:
            if layer.visible and layer.opacity and not (layer.screen_only and theme.in_figure()):
                painter.setClipping(layer.clipped)
                painter.setOpacity(layer.opacity)
                layer.paint(painter, frame)
        painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.colour("base"))
            self.paint(painter)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(Qt.Key(event.key())):
            self.nudged.emit(*step)
        else:
            event.ignore()
