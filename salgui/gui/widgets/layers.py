"""What is drawn inside a view: images and line segments."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

Painter = Callable[[np.ndarray], QImage]


def rgb_image(pixels: np.ndarray) -> QImage:
    data, (height, width, _) = np.ascontiguousarray(pixels), pixels.shape
    image = QImage(data.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


class Raster(pg.GraphicsObject):
    """An array stretched over a rectangle.

    Only the visible part is coloured, at about the screen's resolution, so that drawing costs the
    same whatever the size of the array.
    """

    def __init__(self, colour: Painter) -> None:
        super().__init__()
        self._colour = colour
        self._rect = QRectF()
        self._drawn: tuple[object, QImage] | None = None
        self.levels: Sequence[np.ndarray] = ()

    def set_data(self, levels: Sequence[np.ndarray], rect: QRectF) -> None:
        """`levels` is the array, followed by any smaller versions of it."""
        self.prepareGeometryChange()
        self.levels, self._rect = levels, rect
        self.recolour()

    def recolour(self) -> None:
        self._drawn = None
        self.update()

    def at(self, x: float, y: float) -> np.ndarray | None:
        """The array's value at a point of the rectangle."""
        if not self.levels or not self._rect.contains(x, y):
            return None
        height, width = self.levels[0].shape[:2]
        row = (y - self._rect.top()) / self._rect.height() * height
        column = (x - self._rect.left()) / self._rect.width() * width
        return self.levels[0][min(int(row), height - 1), min(int(column), width - 1)]

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: object) -> None:
        rect, seen = self._rect, self.viewRect()
        if not self.levels or seen is None or (seen := seen.intersected(rect)).isEmpty():
            return
        on_screen = abs(painter.deviceTransform().m11()) * rect.width()
        level = max(0, sum(each.shape[1] >= on_screen for each in self.levels) - 1)
        data = self.levels[level]
        step = max(1, int(data.shape[1] / on_screen + 0.4))
        across, down = rect.width() / data.shape[1], rect.height() / data.shape[0]
        left, top = int((seen.left() - rect.left()) / across), int((seen.top() - rect.top()) / down)
        right = min(math.ceil((seen.right() - rect.left()) / across), data.shape[1])
        bottom = min(math.ceil((seen.bottom() - rect.top()) / down), data.shape[0])
        key = level, left, top, right, bottom, step
        if self._drawn is None or self._drawn[0] != key:
            self._drawn = key, self._colour(data[top:bottom:step, left:right:step])
        # Once the cells are large enough to be told apart, they are kept sharp.
        painter.setRenderHint(
            QPainter.RenderHint.SmoothPixmapTransform, on_screen < 2.5 * data.shape[1]
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        target = QRectF(left * across, top * down, (right - left) * across, (bottom - top) * down)
        painter.drawImage(target.translated(rect.topLeft()), self._drawn[1])


class Strokes(pg.PlotCurveItem):
    """Separate line segments. Qt draws these far faster than one wide, smooth path."""

    def __init__(self, colour: str, width: float = 1, smooth: bool = True) -> None:
        super().__init__(connect="pairs", antialias=smooth, skipFiniteCheck=True)
        self._width, self._colour = width, colour
        self.setSegmentedLineMode("on")
        self.set_colour(colour)

    def set_width(self, width: float) -> None:
        if width != self._width:
            self._width = width
            self.set_colour(self._colour)

    def set_colour(self, colour: str) -> None:
        self._colour = colour
        pen = pg.mkPen(colour, width=self._width)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        self.setPen(pen)

    def set_segments(self, segments: np.ndarray | Sequence[object]) -> None:
        """Segments are (n, 2, 2): two ends, each (x, y)."""
        ends = np.asarray(segments, float).reshape(-1, 2)
        self.setData(ends[:, 0], ends[:, 1], connect="pairs")


def segments_of(line: np.ndarray) -> np.ndarray:
    """The segments between the successive (n, 2) points of a line."""
    return np.stack([line[:-1], line[1:]], axis=1)


def rings(items: np.ndarray, radii: float, corners: int = 32) -> np.ndarray:
    """Segments around items, at `radii` times their radius. Four corners make an upright box."""
    corners = min(corners, 8) if len(items) > 200 else corners
    angles = (np.arange(corners + 1) + 0.5) * (2 * np.pi / corners)
    around = (
        np.column_stack([np.cos(angles), np.sin(angles)])
        * (radii * items["radius"] + 2)[:, None, None]
    )
    points = np.column_stack([items["x"], items["y"]])[:, None] + around
    return np.stack([points[:, :-1], points[:, 1:]], axis=2).reshape(-1, 2, 2)


def box_segments(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return segments_of(
        np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
    )
