"""What is drawn on a canvas: images, lines, dots, bars and labels."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph import arrayToQPath
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPixmap, QTransform

from salgui.gui import theme
from salgui.gui.figures.recording import record_array
from salgui.gui.widgets.canvas import Frame, Layer
from salgui.gui.widgets.sheet import CENTRE

Colouring = Callable[[np.ndarray], QImage]
Hint = QPainter.RenderHint


def rgb_image(pixels: np.ndarray) -> QImage:
    data, (height, width, _) = np.ascontiguousarray(pixels), pixels.shape
    image = QImage(data.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def _primitives(kind: type, rows: np.ndarray) -> PrimitiveArray:
    """Rows of numbers as an array of Qt's lines, rectangles or the like, with no loop in Python."""
    array = PrimitiveArray(kind, rows.shape[1])
    array.resize(len(rows))
    array.ndarray()[:] = rows
    return array


def _shrunk(picture: QImage, size: QSize) -> QImage:
    """From under twice as large to the screen's own pixels, where drawing is mere copying."""
    image = QImage(size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.setRenderHint(Hint.SmoothPixmapTransform)
        painter.drawImage(image.rect(), picture)
    return image


def _thinned(values: np.ndarray, size: QSize) -> np.ndarray:
    """The value at each of the screen's pixels."""
    rows, columns = (
        ((np.arange(count) + 0.5) * (length / count)).astype(int)
        for count, length in zip((size.height(), size.width()), values.shape, strict=True)
    )
    if values.shape[1] > 3 * size.width():  # or copying whole rows is the quicker way
        return values[np.ix_(rows, columns)]
    return values[rows].take(columns, 1, mode="wrap")


class Raster(Layer):
    """An array stretched over a rectangle.

    Only the visible part is coloured, at about the screen's resolution, so that drawing costs the
    same whatever the size of the array. `colouring` must be a pure function.
    """

    def __init__(self, colouring: Colouring) -> None:
        self._colouring = colouring
        self._rect = QRectF()
        self._sampled: tuple[object, np.ndarray] | None = None  # for a frame
        self._drawn: QImage | None = None
        self.levels: Sequence[np.ndarray] = ()

    def set_data(self, levels: Sequence[np.ndarray], rect: QRectF) -> None:
        """`levels` is the array, followed by any smaller versions of it."""
        if not self.levels or levels[0] is not self.levels[0] or rect != self._rect:
            if rect != self._rect:
                self.update()
            self.levels, self._rect, self._sampled = levels, rect, None
            self.recolour(self._colouring)

    def recolour(self, colouring: Colouring) -> None:
        self._colouring, self._drawn = colouring, None
        if self.canvas:
            self.canvas.update_part(self._rect)

    def at(self, x: float, y: float) -> np.ndarray | None:
        """The array's value at a point of the rectangle."""
        if not self.levels or not self._rect.contains(x, y):
            return None
        height, width = self.levels[0].shape[:2]
        row = (y - self._rect.top()) / self._rect.height() * height
        column = (x - self._rect.left()) / self._rect.width() * width
        return self.levels[0][min(int(row), height - 1), min(int(column), width - 1)]

    def _part(self, data: np.ndarray, frame: Frame) -> tuple[np.ndarray, QRectF]:
        """The cells that are in view, top row first, and where they are in the widget."""
        rect, seen = self._rect, frame.seen & self._rect
        across, down = rect.width() / data.shape[1], rect.height() / data.shape[0]
        left, top = int((seen.left() - rect.left()) / across), int((seen.top() - rect.top()) / down)
        right = min(math.ceil((seen.right() - rect.left()) / across), data.shape[1])
        bottom = min(math.ceil((seen.bottom() - rect.top()) / down), data.shape[0])
        target = QRectF(left * across, top * down, (right - left) * across, (bottom - top) * down)
        part = data[top:bottom, left:right][:: -1 if frame.y_up else 1]
        return part, frame.transform.mapRect(target.translated(rect.topLeft()))

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not self.levels or not frame.seen.intersects(self._rect):
            return
        if theme.in_figure():
            part, target = self._part(self.levels[0], frame)
            record_array(painter, target, part, self._colouring)
            return
        ratio = painter.device().devicePixelRatioF()
        on_screen = ratio * frame.transform.m11() * self._rect.width()
        data = self.levels[max(0, sum(each.shape[1] >= on_screen for each in self.levels) - 1)]
        part, target = self._part(data, frame)
        pixels = QRectF(target.topLeft() * ratio, target.size() * ratio).toRect()
        shrinks = on_screen <= data.shape[1] and not pixels.isEmpty()
        if self._sampled is None or self._sampled[0] != (frame, ratio):
            thinned = _thinned(part, pixels.size()) if shrinks and part.ndim == 2 else part
            self._sampled, self._drawn = ((frame, ratio), thinned), None
        if self._drawn is None:
            image = self._colouring(self._sampled[1])
            self._drawn = _shrunk(image, pixels.size()) if shrinks and part.ndim == 3 else image
        if shrinks:
            target = QRectF(QPointF(pixels.topLeft()) / ratio, QSizeF(pixels.size()) / ratio)
        # Once the cells are large enough to be told apart, they are kept sharp.
        painter.setRenderHint(Hint.SmoothPixmapTransform, 1 < on_screen / data.shape[1] < 2.5)
        painter.setRenderHint(Hint.Antialiasing, False)
        painter.drawImage(target, self._drawn)


def _joined(segments: np.ndarray) -> QPainterPath:
    """One path, in which segments that follow each other make one line."""
    kept = np.ones((len(segments), 2), bool)
    kept[1:, 0] = (segments[1:, 0] != segments[:-1, 1]).any(axis=1)
    starts = (kept & (True, False))[kept]
    return arrayToQPath(*segments[kept].T, connect=~np.roll(starts, -1))


class Strokes(Layer):
    """Separate line segments. Qt draws these far faster than one wide, smooth path."""

    def __init__(
        self, colour: str, width: float = 1, smooth: bool = True, dashed: bool = False
    ) -> None:
        self._colour, self._width, self._smooth, self._dashed = colour, width, smooth, dashed
        self.segments = np.empty((0, 2, 2))

    def set_width(self, width: float) -> None:
        if width != self._width:
            self._width = width
            self.update()

    def set_colour(self, colour: str) -> None:
        self._colour = colour
        self.update()

    def set_segments(self, segments: ArrayLike) -> None:
        """Segments are (n, 2, 2): two ends, each (x, y)."""
        segments = np.asarray(segments, float).reshape(-1, 2, 2)
        if not np.array_equal(segments, self.segments):
            self.segments = segments
            self.update()

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not len(self.segments):
            return
        ends, pen = frame.place(self.segments), theme.pen(self._colour, self._width)
        if self._dashed:
            pen.setStyle(Qt.PenStyle.DashLine)
        if theme.in_figure():
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.strokePath(_joined(ends), pen)
            return
        painter.setPen(pen)
        painter.setRenderHint(Hint.Antialiasing, self._smooth)
        lines = _primitives(QLineF, ends.reshape(-1, 4))
        painter.drawLines(*lines.drawargs())


def paint_symbols(
    painter: QPainter,
    places: Iterable[Sequence[float]],
    symbol: str,
    size: float,
    fill: str,
    edge: str,
    width: float = 1,
) -> None:
    """At each (x, y) draw a symbol of pyqtgraph's, such as "o" or "+". A colour of "" is none."""
    size *= theme.magnification()
    painter.setRenderHint(Hint.Antialiasing)
    painter.setPen(theme.pen(edge, width) if edge else Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(fill) if fill else Qt.BrushStyle.NoBrush)
    one, path = QTransform.fromScale(size, size).map(Symbols[symbol]), QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for x, y in places:
        path.addPath(one.translated(x, y))
    painter.drawPath(path)


@lru_cache(64)
def _sprite(look: tuple, ratio: float, magnification: float, _: theme.Theme) -> QPixmap:
    side = 2 * math.ceil((look[1] / 2 + look[4] + 1) * magnification * ratio)
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.scale(ratio, ratio)
        paint_symbols(painter, [[side / (2 * ratio)] * 2], *look)
    return sprite


class Dots(Layer):
    """A symbol at each of some points, as for `paint_symbols`."""

    clipped = False

    def __init__(
        self, size: float, fill: str, edge: str = "", symbol: str = "o", width: float = 1
    ) -> None:
        self.size, self.look = size, (symbol, size, fill, edge, width)
        self.points = np.empty((0, 2))

    def set_points(self, points: ArrayLike) -> None:
        """Points are (n, 2)."""
        points = np.asarray(points, float).reshape(-1, 2)
        if not np.array_equal(points, self.points):
            self.points = points
            self.update()

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if not len(self.points):
            return
        places = frame.place(self.points)
        if not len(places := places[frame.holds(places)]):
            return
        if theme.in_figure():
            # One shape is far quicker, and looks the same if it has no edge and hides all behind.
            _, _, fill, edge, _ = self.look
            plain = fill and not edge and theme.colour(fill).alpha() == 255
            for group in [places] if plain else places[:, None]:
                paint_symbols(painter, group.tolist(), *self.look)
            return
        ratio = painter.device().devicePixelRatioF()
        sprite = _sprite(self.look, ratio, theme.magnification(), theme.current())
        rows = np.empty((len(places), 10))
        rows[:, :2] = np.rint(places * ratio) / ratio
        rows[:, 2:] = 0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1
        fragments = _primitives(QPainter.PixmapFragment, rows)
        painter.setRenderHint(Hint.Antialiasing, False)
        painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]


class Bars(Layer):
    """A histogram that stands on y = 0."""

    def __init__(self, colour: str) -> None:
        self._colour = colour
        self._corners = np.empty((0, 2, 2))

    def set_bars(self, edges: np.ndarray, heights: np.ndarray) -> None:
        corners = np.column_stack([edges[:-1], heights, edges[1:], 0 * heights])
        self._corners = corners[heights != 0].reshape(-1, 2, 2)
        self.update()

    def paint(self, painter: QPainter, frame: Frame) -> None:
        corners = frame.place(self._corners).tolist()
        bars = [QRectF(QPointF(*first), QPointF(*last)) for first, last in corners]
        painter.setRenderHint(Hint.Antialiasing, False)
        if theme.in_figure():  # as one shape, or a viewer would show the seams
            path = QPainterPath()
            for bar in bars:
                path.addRect(bar)
            painter.fillPath(path, theme.colour(self._colour))
        else:
            for bar in bars:
                painter.fillRect(bar, theme.colour(self._colour))


class Labels(Layer):
    """Short texts, each centred on its point."""

    clipped = False

    def __init__(self, colour: str) -> None:
        self._colour = colour
        self._points, self.texts = np.empty((0, 2)), list[str]()

    def set_labels(self, points: ArrayLike, texts: Sequence[str]) -> None:
        self._points, self.texts = np.asarray(points, float).reshape(-1, 2), list(texts)
        self.update()

    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(theme.colour(self._colour))
        places = frame.place(self._points)
        for (x, y), text in compress(zip(places, self.texts, strict=True), frame.holds(places)):
            painter.drawText(QRectF(x, y, 0, 0), CENTRE | Qt.TextFlag.TextDontClip, text)


class Note(Layer):
    """A remark on a badge at the top."""

    def __init__(self, text: str) -> None:
        self.text = text

    def paint(self, painter: QPainter, frame: Frame) -> None:
        metrics = painter.fontMetrics()
        box = QRectF(0, 0, metrics.horizontalAdvance(self.text) + 12, metrics.height() + 2)
        box.moveCenter(frame.area.center())
        box.moveTop(frame.area.top() + 2)
        painter.fillRect(box, theme.colour("header"))
        painter.setPen(theme.colour("text"))
        painter.drawText(box, CENTRE, self.text)


class Key(Layer):
    """Names in the colours of their curves, at the bottom right."""

    def __init__(self) -> None:
        self.entries: list[tuple[str, str]] = []

    def set_entries(self, entries: Sequence[tuple[str, str]]) -> None:
        """Each entry is a text and its colour."""
        self.entries = list(entries)
        self.update()

    def paint(self, painter: QPainter, frame: Frame) -> None:
        corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
        for index, (text, colour) in enumerate(reversed(self.entries)):
            raised = 4 + index * painter.fontMetrics().height()
            painter.setPen(theme.colour(colour))
            painter.drawText(frame.area.adjusted(0, 0, -4, -raised), corner, text)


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
