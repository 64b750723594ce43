"""The parts of a figure, each with a height for any width.

Qt's layouts cannot be asked for another size without disturbing the window, so these mirror them.
"""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QFontMetricsF,
    QPainter,
    QPalette,
    QTextDocument,
)
from PySide6.QtWidgets import (
    QSizePolicy,
)

from salgui.gui import theme
from salgui.gui.widgets.sheet import Sheet

GAP = 4


class Part:
    least = 0.0  # width
    share = 0.0  # of a row's width. With none, it takes the least
    stretches = False  # to fill a column

    def height(self, width: float) -> float:
        raise NotImplementedError

    def paint(self, painter: QPainter, box: QRectF) -> None:
        raise NotImplementedError


def divide(width: float, parts: Sequence[Part]) -> list[float]:
    """Widths in proportion to the shares, but none below its least."""
    # Views that differ by a pixel or two on the screen come out alike.
    shares = [min(o.share for o in parts if o.share >= 0.97 * each.share) for each in parts]
    widths, free = [each.least for each in parts], [n for n, each in enumerate(shares) if each]
    while free:
        room = width - sum(each for n, each in enumerate(widths) if n not in free)
        unit = room / sum(shares[n] for n in free)
        if (roomy := [n for n in free if unit * shares[n] >= widths[n]]) == free:
            return [unit * shares[n] if n in free else each for n, each in enumerate(widths)]
        free = roomy
    return widths


class Row(Part):
    def __init__(self, parts: Sequence[Part], gap: float = GAP) -> None:
        self.parts, self._gap = parts, gap
        self.least = sum(each.least + gap for each in parts) - gap
        self.share = sum(each.share for each in parts)
        self.stretches = any(each.stretches for each in parts)

    def widths(self, width: float) -> list[float]:
        return divide(width - self._gap * (len(self.parts) - 1), self.parts)

    def height(self, width: float) -> float:
        return max(p.height(w) for p, w in zip(self.parts, self.widths(width), strict=True))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        left = box.left()
        for part, width in zip(self.parts, self.widths(box.width()), strict=True):
            part.paint(painter, QRectF(left, box.top(), width, box.height()))
            left += width + self._gap


class Column(Part):
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.least = max((each.least for each in parts), default=0)
        self.share = max((each.share for each in parts), default=0)
        self.stretches = any(each.stretches for each in parts)

    def height(self, width: float) -> float:
        return sum(each.height(width) + GAP for each in self.parts) - GAP

    def paint(self, painter: QPainter, box: QRectF) -> None:
        top, spare = box.top(), box.height() - self.height(box.width())
        spare /= sum(each.stretches for each in self.parts) or 1
        for part in self.parts:
            height = part.height(box.width()) + spare * part.stretches
            part.paint(painter, QRectF(box.left(), top, box.width(), height))
            top += height + GAP


class Text(Part):
    def __init__(
        self,
        text: str,
        font: QFont,
        colour: str = "text",
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
    ) -> None:
        self._text, self._font, self._colour, self._metrics = (
            text,
            font,
            colour,
            QFontMetricsF(font),
        )
        self._flags = (align & Qt.AlignmentFlag.AlignHorizontal_Mask) | Qt.TextFlag.TextWordWrap
        self.share = self._metrics.horizontalAdvance(text)
        self.least = min(self.share + 1, 10 * self._metrics.height())

    def height(self, width: float) -> float:
        return self._metrics.boundingRect(QRectF(0, 0, width, 0), self._flags, self._text).height()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        painter.setFont(self._font)
        painter.setPen(theme.colour(self._colour))
        painter.drawText(box, self._flags | Qt.TextFlag.TextDontClip, self._text)


class Document(Part):
    """Formatted text, all of it, however much is scrolled out of view."""

    def __init__(self, document: QTextDocument) -> None:
        self._document = QTextDocument()
        self._document.setDefaultFont(document.defaultFont())
        self._document.setHtml(document.toHtml())
        self.least = self.share = 18 * QFontMetricsF(document.defaultFont()).height()

    def height(self, width: float) -> float:
        self._document.setTextWidth(width)
        return self._document.size().height()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self._document.setTextWidth(box.width())
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = QPalette(theme.colour("base"))
        painter.save()
        painter.translate(box.topLeft())
        self._document.documentLayout().draw(painter, context)
        painter.restore()


class Posed(Part):
    """A sheet, which takes the figure's size for as long as it paints."""

    stretches = True

    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self.least = sheet, sheet.figure_width()
        fixed = sheet.sizePolicy().horizontalPolicy() == QSizePolicy.Policy.Fixed
        self.share = 0 if fixed else max(sheet.width(), 1)

    def height(self, width: float) -> float:
        return math.ceil(self._sheet.figure_height(int(width)))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        sheet = self._sheet
        sheet.posed = QSize(int(box.width()), round(box.height())).expandedTo(QSize(1, 1))
        painter.save()
        try:
            painter.translate(box.topLeft())
            painter.setFont(sheet.font())
            painter.setPen(theme.colour("text"))
            sheet.paint(painter)
        finally:
            painter.restore()
            sheet.posed = None
