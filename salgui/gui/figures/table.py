"""The cells of a table that are in view, as part of a figure."""

from PySide6.QtCore import QLineF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QBrush, QFontMetricsF, QIcon, QImage, QPainter, QPixmap
from PySide6.QtWidgets import QTableView

from salgui.gui import theme
from salgui.gui.figures.parts import Part
from salgui.gui.widgets.sheet import LEFT

Role = Qt.ItemDataRole
_PAD = 8
_WIDEST = 22  # lines


def _image(decoration: object) -> QImage | None:
    if isinstance(decoration, QIcon):
        decoration = decoration.pixmap(QSize(256, 256))
    if isinstance(decoration, QPixmap):
        decoration = decoration.toImage()
    return decoration if isinstance(decoration, QImage) and not decoration.isNull() else None


class Table(Part):
    def __init__(self, view: QTableView) -> None:
        model, self._font = view.model(), view.font()
        self._metrics = metrics = QFontMetricsF(self._font)
        last = view.rowAt(view.viewport().height() - 1) % (model.rowCount() or 1)
        rows = range(max(view.rowAt(0), 0), min(last + 1, model.rowCount()))
        columns = [
            n
            for n in range(model.columnCount())
            if not view.isColumnHidden(n)
            and 0
            < view.columnViewportPosition(n) + view.columnWidth(n) / 2
            < view.viewport().width()
        ]
        self._headings = [model.headerData(n, Qt.Orientation.Horizontal) or "" for n in columns]
        self._cells = [
            [
                (
                    "" if (text := index.data()) is None else str(text),
                    _image(index.data(Role.DecorationRole)),
                    index.data(Role.ForegroundRole),
                )
                for index in (model.index(row, column) for column in columns)
            ]
            for row in rows
            if not view.isRowHidden(row)
        ]
        pictured = any(image for row in self._cells for _, image, _ in row)
        self._step = 3 * metrics.height() if pictured else metrics.height() + 3
        self._widths = [metrics.horizontalAdvance(each) + _PAD for each in self._headings]
        for row in self._cells:
            for n, (text, image, _) in enumerate(row):
                width = min(metrics.horizontalAdvance(text), _WIDEST * metrics.height()) + _PAD
                self._widths[n] = max(self._widths[n], width + self._room_for(image))
        self.least, self.share = sum(self._widths), view.width()

    def _room_for(self, image: QImage | None) -> float:
        return 1.4 * self._step if image else 0

    def height(self, width: float) -> float:
        return self._metrics.height() + 4 + len(self._cells) * self._step

    def paint(self, painter: QPainter, box: QRectF) -> None:
        left, top = box.left(), box.top() + self._metrics.height() + 4
        painter.setFont(self._font)
        painter.setPen(theme.pen("border"))
        painter.drawLine(QLineF(left, top - 2, box.right(), top - 2))
        for n, (heading, least) in enumerate(zip(self._headings, self._widths, strict=True)):
            width = least * box.width() / self.least
            painter.setPen(theme.colour("muted"))
            painter.drawText(QRectF(left, box.top(), width, top - box.top() - 4), LEFT, heading)
            for index, row in enumerate(self._cells):
                cell = QRectF(left, top + index * self._step, width - _PAD / 2, self._step)
                self._paint_cell(painter, cell, *row[n])
            left += width

    def _paint_cell(
        self, painter: QPainter, cell: QRectF, text: str, image: QImage | None, ink: QBrush | None
    ) -> None:
        if image:
            room = QSizeF(self._room_for(image) - 4, self._step - 2)
            size = QSizeF(image.size()).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
            painter.drawImage(QRectF(cell.topLeft(), size), image)
            cell = cell.adjusted(self._room_for(image), 0, 0, 0)
        painter.setPen(QBrush(ink).color() if ink else theme.colour("text"))
        shown = self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, cell.width())
        painter.drawText(cell, LEFT, shown)
