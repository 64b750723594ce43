"""A plot with labelled axes in the theme's colours."""

from typing import Any, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from salgui.gui import theme
from salgui.gui.widgets.basics import smaller
from salgui.gui.widgets.image_view import Canvas

T = TypeVar("T")


class Plot(Canvas):
    pressed = Signal(float, float)  # also while the button stays down and the mouse moves
    held = Signal(bool)

    def __init__(self, x_label: str, y_label: str, widest_tick: str = "-0.00") -> None:
        super().__init__()
        self.item = pg.PlotItem(enableMenu=False)
        self.box = self.item.getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.item.hideButtons()
        self.item.layout.setContentsMargins(2, 8, 12, 2)
        self.setCentralItem(self.item)
        self.setMinimumSize(150, 110)
        self.axes = self.item.getAxis("bottom"), self.item.getAxis("left")
        for axis, text in zip(self.axes, (x_label, y_label), strict=True):
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickFont=smaller(self.font()), tickLength=4, maxTickLevel=0)
            axis.setTickDensity(1.6)
            axis.setLabel(text)
        # A width that followed the tick labels would lay out and paint every result twice.
        self.axes[1].setWidth(self.fontMetrics().horizontalAdvance(widest_tick) + 24)
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        for axis in self.axes:
            axis.setPen(theme.current().border)
            axis.setTextPen(theme.current().muted)

    def add(self, layer: T) -> T:
        self.box.addItem(layer, ignoreBounds=True)
        return layer

    def label_x(self, text: str) -> None:
        if self.axes[0].labelText != text:
            self.axes[0].setLabel(text)
            self.axes[0].resizeEvent()  # which centres it

    def show_range(
        self, x: tuple[float, float], y: tuple[float, float], padding: float = 0.05
    ) -> None:
        self.box.setRange(xRange=x, yRange=y, padding=padding)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.held.emit(True)
        self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: Any) -> None:
        self.held.emit(False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            point: QPointF = self.box.mapSceneToView(self.mapToScene(event.position().toPoint()))
            self.pressed.emit(point.x(), point.y())
