"""A legend that runs on as many lines as it needs."""

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from salgui.gui import theme
from salgui.gui.widgets.layers import paint_symbols
from salgui.gui.widgets.sheet import LEFT, Sheet, write

LINES = {"line": Qt.PenStyle.SolidLine, "dotted": Qt.PenStyle.DotLine}


class Legend(Sheet):
    """Entries map a text to its colour and its mark: a symbol's name, "line" or "dotted"."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: dict[str, tuple[str, str]] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_entries(self, entries: dict[str, tuple[str, str]]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.updateGeometry()
            self.update()

    def _rows(self, width: float) -> list[dict[str, float]]:
        rows: list[dict[str, float]] = [{}]
        for text in self.entries:
            needed = self.fontMetrics().horizontalAdvance(text) + 2.2 * self.line
            if rows[-1] and sum(rows[-1].values()) + needed > width:
                rows.append({})
            rows[-1][text] = needed
        return rows

    def heightForWidth(self, width: int) -> int:
        return len(self._rows(width)) * (self.line + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.line + 2)

    def figure_width(self) -> float:
        return 15 * self.line

    def figure_height(self, width: float) -> float:
        return self.heightForWidth(int(width))

    def paint(self, painter: QPainter) -> None:
        line = self.line
        for index, row in enumerate(self._rows(self.width())):
            x, y = (self.width() - sum(row.values()) + line) / 2, (index + 0.5) * (line + 2)
            for text, width in row.items():
                colour, mark = self.entries[text]
                if mark in LINES:
                    pen = theme.pen(colour, 1.5)
                    pen.setStyle(LINES[mark])
                    painter.setPen(pen)
                    painter.drawLine(QLineF(x, y, x + line, y))
                else:
                    paint_symbols(painter, [(x + 0.6 * line, y)], mark, 10, colour, "")
                write(painter, QRectF(x + 1.3 * line, y, 0, 0), text, LEFT)
                x += width
