"""Keep what is painted as a list of marks, which any thread can then write to a file."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QFont,
    QFontInfo,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTextItem,
    QTransform,
)

_NO_TEXT = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")  # which XML forbids


@dataclass(frozen=True)
class Style:
    pen: QPen
    brush: QBrush
    transform: QTransform
    clip: QPainterPath | None  # on the page
    opacity: float


@dataclass(frozen=True)
class Shape:
    style: Style
    path: QPainterPath
    filled: bool = True


@dataclass
class Words:
    style: Style
    start: QPointF
    end: QPointF
    font: QFont
    text: str


@dataclass(frozen=True)
class Picture:
    """Values, and how to colour any part of them."""

    style: Style
    target: QRectF
    values: np.ndarray
    colouring: Callable[[np.ndarray], QImage] | None  # None if the values are RGB or RGBA


Mark = Shape | Words | Picture


def array_of(image: QImage) -> np.ndarray:
    """The pixels as uint8 RGB, or RGBA if the image has alpha."""
    depth = 3 + image.hasAlphaChannel()
    plain = image.convertToFormat(QImage.Format.Format_RGBA8888)
    rgba = np.frombuffer(plain.constBits(), np.uint8).reshape(plain.height(), plain.width(), 4)
    return rgba.copy()[..., :depth]


class _Engine(QPaintEngine):
    def __init__(self, marks: list[Mark]) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.marks = marks

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: Any) -> None:
        """Nothing to do: each mark takes its style from the painter."""

    def style(self) -> Style:
        painter = self.painter()
        pen, transform = QPen(painter.pen()), painter.combinedTransform()
        if pen.isCosmetic():  # other programs disagree about what that means
            pen.setWidthF((pen.widthF() or 1) / abs(transform.determinant()) ** 0.5)
            pen.setCosmetic(False)
        clip = transform.map(painter.clipPath()) if painter.hasClipping() else None
        return Style(pen, QBrush(painter.brush()), transform, clip, painter.opacity())

    def drawPath(self, path: QPainterPath) -> None:
        self.marks.append(Shape(self.style(), QPainterPath(path)))

    def drawPolygon(self, points: Any, mode: Any) -> None:
        path, closed = QPainterPath(), mode != QPaintEngine.PolygonDrawMode.PolylineMode
        path.addPolygon(QPolygonF(points))
        if closed:
            path.closeSubpath()
        self.marks.append(Shape(self.style(), path, closed))

    def drawImage(self, target: Any, image: QImage, source: Any, flags: Any = None) -> None:
        if not (part := image.copy(source.toAlignedRect())).isNull():
            self.marks.append(Picture(self.style(), QRectF(target), array_of(part), None))

    def drawPixmap(self, target: Any, pixmap: Any, source: Any) -> None:
        self.drawImage(target, QPixmap.toImage(pixmap), source)

    def drawTextItem(self, at: Any, item: QTextItem) -> None:
        shown = QFontInfo(font := QFont(item.font()))
        font.setFamilies([shown.family()])
        font.setPixelSize(shown.pixelSize())
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        font.setFeature(QFont.Tag("liga"), 0)  # or a search for "figure" would miss it
        font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
        text = _NO_TEXT.sub("\ufffd", item.text())
        words = Words(self.style(), QPointF(at), at + QPointF(item.width(), 0), font, text)
        # Qt breaks a line where its script changes, as in "δ = 0". A reader should get it whole.
        last = self.marks[-1] if self.marks else None
        if (
            isinstance(last, Words)
            and (last.end - at).manhattanLength() < 0.1
            and (last.font, last.style) == (font, words.style)
            and not item.renderFlags() & QTextItem.RenderFlag.RightToLeft
        ):
            last.text, last.end = last.text + words.text, words.end
        else:
            self.marks.append(words)


class _Device(QPaintDevice):
    def __init__(self, marks: list[Mark]) -> None:
        super().__init__()
        self._engine, self._screen = _Engine(marks), QPixmap(1, 1)

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        kind = QPaintDevice.PaintDeviceMetric
        return {
            kind.PdmWidth: 2**15,
            kind.PdmHeight: 2**15,
            kind.PdmDepth: 32,
            kind.PdmDevicePixelRatio: 1,
            kind.PdmDevicePixelRatioScaled: int(self.devicePixelRatioFScale()),
        }.get(metric, self._screen.logicalDpiY())


@contextmanager
def recording(marks: list[Mark]) -> Iterator[QPainter]:
    """A painter that adds to `marks`."""
    device = _Device(marks)
    with QPainter(device) as painter:
        yield painter


def record_array(
    painter: QPainter, target: QRectF, values: np.ndarray, colouring: Callable[[np.ndarray], QImage]
) -> None:
    """Like drawImage on a recording painter, but it leaves the colouring to the writer's thread."""
    engine = painter.paintEngine()
    assert isinstance(engine, _Engine)
    engine.marks.append(
        Picture(engine.style(), target, values, None if values.ndim == 3 else colouring)
    )


def apply(painter: QPainter, mark: Mark, page: QTransform) -> None:
    """Set a painter up for a mark. `page` maps the page to the painter's device."""
    style = mark.style
    painter.setTransform(page)
    if style.clip is None:
        painter.setClipping(False)
    else:
        painter.setClipPath(style.clip)
    painter.setTransform(style.transform * page)
    painter.setOpacity(style.opacity)
    painter.setPen(style.pen)
    filled = isinstance(mark, Shape) and mark.filled
    painter.setBrush(style.brush if filled else Qt.BrushStyle.NoBrush)
