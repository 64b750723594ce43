"""A view in the stimulus's coordinates, which shares its zoom and cursor with all the others."""

from typing import Any, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent

from salgui.gui import theme
from salgui.gui.state import Viewport
from salgui.gui.widgets.colours import ColourScale
from salgui.gui.widgets.layers import Raster, rgb_image

T = TypeVar("T")

ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Canvas(pg.GraphicsView):
    """A pyqtgraph view on the theme's background, which reports the arrow keys."""

    nudged = Signal(int, int)

    def __init__(self) -> None:
        super().__init__(background=theme.current().base)
        self.setMinimumSize(60, 60)

    def sizeHint(self) -> QSize:
        return QSize(200, 150)  # Qt's own follows the content, so neighbours would end up unequal

    def restyle(self) -> None:
        self.setBackground(theme.current().base)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := ARROWS.get(Qt.Key(event.key())):
            self.nudged.emit(*step)
        else:
            event.ignore()


class ImageView(Canvas):
    clicked = Signal(float, float)

    def __init__(self, viewport: Viewport) -> None:
        super().__init__()
        self._shared = viewport
        self.extent = QRectF(-0.5, -0.5, 1, 1)
        self.box = pg.ViewBox(lockAspect=True, invertY=True, enableMenu=False)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        self.picture = self.add(Raster(rgb_image))
        self._cursor = pg.ScatterPlotItem([0], [0], symbol="+", size=13, pen="k", brush="w")
        self.add(self._cursor).setZValue(100)
        self._cursor.hide()
        self.box.sigRangeChangedManually.connect(self._lead)
        self.box.sigResized.connect(self._follow)
        self.scene().sigMouseMoved.connect(self._hover)
        self.scene().sigMouseClicked.connect(self._click)
        viewport.moved.connect(self._follow)
        viewport.pointed.connect(self._point)

    def add(self, layer: T) -> T:
        self.box.addItem(layer, ignoreBounds=True)
        return layer

    def draw_picture(self, levels: tuple[np.ndarray, ...]) -> None:
        self.fill(self.picture, *levels)

    def add_map(self, scale: ColourScale) -> Raster:
        layer = self.add(Raster(scale.image))
        scale.changed.connect(layer.recolour)
        return layer

    def fill(
        self, layer: Raster, *levels: np.ndarray, shape: tuple[int, ...] | None = None
    ) -> None:
        """Stretch an array over a stimulus of `shape`, by default the array's own."""
        height, width = (shape or levels[0].shape)[:2]
        if (extent := QRectF(-0.5, -0.5, width, height)) != self.extent:
            self.extent = extent
            self._follow()
        layer.set_data(levels, extent)

    def _follow(self) -> None:
        seen = QRectF(QPointF(), self.extent.size() / self._shared.zoom)
        seen.moveCenter(
            self.extent.center() if self._shared.centre is None else self._shared.centre
        )
        self.box.setRange(seen, padding=0)

    def _lead(self) -> None:
        seen, whole = self.box.viewRect(), self.extent
        zoom = max(whole.width() / seen.width(), whole.height() / seen.height())
        x = np.clip(seen.center().x(), whole.left(), whole.right())
        y = np.clip(seen.center().y(), whole.top(), whole.bottom())
        self._shared.look(zoom, QPointF(x, y))

    def _hover(self, position: QPointF) -> None:
        point = self.box.mapSceneToView(position)
        self._shared.pointed.emit(point if self.extent.contains(point) else None)

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self._shared.pointed.emit(None)

    def _point(self, point: QPointF | None) -> None:
        self._cursor.setVisible(point is not None and not self.underMouse())
        if point is not None:
            self._cursor.setPos(point)

    def _click(self, event: Any) -> None:
        point = self.box.mapSceneToView(event.scenePos())
        if event.double():
            self._shared.look()
        elif event.button() == Qt.MouseButton.LeftButton and self.extent.contains(point):
            self.clicked.emit(max(point.x(), 0), max(point.y(), 0))
