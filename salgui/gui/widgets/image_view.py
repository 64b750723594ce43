"""A view in the stimulus's coordinates, which shares its zoom and cursor with all the others."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent, QWheelEvent

from salgui.gui import theme
from salgui.gui.state import Viewport
from salgui.gui.widgets.canvas import Canvas, Frame
from salgui.gui.widgets.colours import ColourScale
from salgui.gui.widgets.layers import Dots, Raster, rgb_image

_SLIP = 4  # pixels that a click may move without becoming a drag


class ImageView(Canvas):
    clicked = Signal(float, float)

    def __init__(self, viewport: Viewport) -> None:
        super().__init__()
        self._shared = viewport
        self.extent = QRectF(-0.5, -0.5, 1, 1)
        self.picture = self.add(Raster(rgb_image))
        self._cursor = Dots(13, "w", "k", "+")
        self._on_screen = QSizeF(self.size())
        self._held_at: QPointF | None = None
        self._panned = False
        self.setMouseTracking(True)
        viewport.moved.connect(self.update)
        viewport.pointed.connect(self._point)

    def draw_picture(self, levels: tuple[np.ndarray, ...]) -> None:
        self.fill(self.picture, *levels)

    def add_map(self, scale: ColourScale) -> Raster:
        layer = self.add(Raster(scale.colouring()))
        scale.changed.connect(lambda: layer.recolour(scale.colouring()))
        return layer

    def fill(
        self, layer: Raster, *levels: np.ndarray, shape: tuple[int, ...] | None = None
    ) -> None:
        """Stretch an array over a stimulus of `shape`, by default the array's own."""
        height, width = (shape or levels[0].shape)[:2]
        if (extent := QRectF(-0.5, -0.5, width, height)) != self.extent:
            self.extent = extent
            self.update()
        layer.set_data(levels, self.extent)

    def seen(self) -> QRectF:
        """What the view spans on the screen, in the stimulus's coordinates."""
        wanted, centre = self.extent.size() / self._shared.zoom, self._shared.centre
        size = self._on_screen.scaled(wanted, Qt.AspectRatioMode.KeepAspectRatioByExpanding)
        seen = QRectF(QPointF(), size)
        seen.moveCenter(self.extent.center() if centre is None else centre)
        return seen

    def frame(self) -> Frame:
        whole = QRectF(self.rect())
        if not theme.in_figure():
            return Frame(whole, self.seen())
        seen = self.seen() & self.extent
        area = QRectF(
            QPointF(), seen.size().scaled(whole.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        area.moveCenter(whole.center())
        return Frame(area, seen)

    def figure_width(self) -> float:
        return 7 * self.line

    def figure_height(self, width: float) -> float:
        seen = self.seen() & self.extent
        return width * min(seen.height() / seen.width(), 1.6)

    def paint(self, painter: QPainter) -> None:
        self.paint_layers(painter, frame := self.frame())
        if not theme.in_figure():
            self._cursor.paint(painter, frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._on_screen = QSizeF(self.size()).expandedTo(QSizeF(1, 1))

    def _look(self, zoom: float, centre: QPointF) -> None:
        whole = self.extent
        x = np.clip(centre.x(), whole.left(), whole.right())
        y = np.clip(centre.y(), whole.top(), whole.bottom())
        self._shared.look(zoom, QPointF(x, y))

    def wheelEvent(self, event: QWheelEvent) -> None:
        fixed, before = self.to_data(event.position()), self._shared.zoom
        self._shared.look(before * 1.0025 ** event.angleDelta().y(), centre := self.seen().center())
        self._look(zoom := self._shared.zoom, fixed + (centre - fixed) * (before / zoom))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._held_at, self._panned = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position, held = event.position(), self._held_at
        if held is not None and (self._panned or (position - held).manhattanLength() > _SLIP):
            self._held_at, self._panned = position, True
            moved = self.to_data(position) - self.to_data(held)
            self._look(self._shared.zoom, self.seen().center() - moved)
        point = self.to_data(position)
        self._shared.pointed.emit(point if self.extent.contains(point) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, still = (
            self.to_data(event.position()),
            self._held_at is not None and not self._panned,
        )
        self._held_at = None
        if still and event.button() == Qt.MouseButton.LeftButton and self.extent.contains(point):
            self.clicked.emit(max(point.x(), 0), max(point.y(), 0))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._shared.look()

    def leaveEvent(self, event: QEvent) -> None:
        self._shared.pointed.emit(None)

    def _point(self, point: QPointF | None) -> None:
        before = self._cursor.points
        self._cursor.set_points([] if point is None or self.underMouse() else [point.toTuple()])
        if self.isVisible():
            reach = round(self._cursor.size * theme.magnification())
            for x, y in self.frame().place(np.concatenate([before, self._cursor.points])):
                self.update(int(x) - reach, int(y) - reach, 2 * reach, 2 * reach)
