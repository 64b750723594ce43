"""Arrange panels on a page. Lengths are in the screen's pixels, so that views paint as usual."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPoint, QRectF, QSizeF
from PySide6.QtGui import QFont, QFontInfo, QPainter
from PySide6.QtWidgets import QApplication, QComboBox, QDockWidget

from salgui.gui import theme
from salgui.gui.figures.mirror import part_of
from salgui.gui.figures.options import PAGE, FigureOptions
from salgui.gui.figures.parts import Column, Part, Row, Text
from salgui.gui.figures.recording import Mark, recording
from salgui.gui.widgets.panel import Panel

TYPE_MM = 7 * 25.4 / 72  # 7 pt, for a figure no wider than a page
MARGIN, GUTTER = 10, 16

Cells = dict[QDockWidget, Part]
Widths = dict[QDockWidget, float]


@dataclass(frozen=True)
class Drawing:
    size: QSizeF
    millimetres: float  # wide
    background: str
    marks: list[Mark]


def _rows_on_screen(docks: Sequence[QDockWidget]) -> list[list[QDockWidget]]:
    corners = {dock: dock.mapToGlobal(QPoint()) for dock in docks}
    rows: list[list[QDockWidget]] = []
    for dock in sorted(docks, key=lambda each: corners[each].y()):
        if not rows or (corners[dock] - corners[rows[-1][0]]).y() > rows[-1][0].height() / 3:
            rows.append([])
        rows[-1].append(dock)
    return [sorted(row, key=lambda each: corners[each].x()) for row in rows]


def _bold() -> QFont:
    font = QApplication.font()
    font.setBold(True)
    return font


def _title(dock: QDockWidget) -> str:
    """With what the panel's own lists are set to, since the figure lacks them."""
    lists = [each for each in dock.findChildren(QComboBox) if each.isVisible()]
    chosen = ", ".join(f"{e.accessibleName().lower()} {e.currentText()}".strip() for e in lists)
    return dock.windowTitle() + f" ({chosen})" * bool(chosen)


def _cell(dock: QDockWidget, options: FigureOptions) -> Part:
    panel = dock.widget()
    assert isinstance(panel, Panel)
    title = Text(_title(dock), _bold()) if options.titles else None
    body = part_of(panel, None if options.captions else panel.caption)
    cell = Column([each for each in (title, body) if each])
    cell.share = max(dock.width(), 1)
    return cell


def _arrange(rows: list[list[QDockWidget]], cells: Cells, width: float) -> list[Widths]:
    """The rows of the screen, but broken where they do not fit, and with stragglers taken in."""

    def row_of(docks: list[QDockWidget]) -> Row:
        return Row([cells[each] for each in docks], GUTTER)

    span, fitted = max(row_of(row).share for row in rows), list[list[QDockWidget]]()
    for row in rows:
        if fitted and row_of(row).share < span / 3 and row_of(fitted[-1] + row).least <= width:
            fitted[-1] += row
            continue
        fitted.append([])
        for dock in row:
            if fitted[-1] and row_of([*fitted[-1], dock]).least > width:
                fitted.append([])
            fitted[-1].append(dock)
    arranged = []
    for row in fitted:
        parts = row_of(row)
        # Spread over the page, a small panel would dwarf the others.
        used = min(width, max(1.15 * width * parts.share / span, 1.5 * parts.least, 400))
        arranged.append(dict(zip(row, parts.widths(used), strict=True)))
    return arranged


def _heights(rows: list[Widths], cells: Cells) -> list[float]:
    return [max(cells[dock].height(width) for dock, width in row.items()) for row in rows]


class Page:
    """With `shape`, a height as a share of the width, the panels are fitted into that."""

    def __init__(
        self,
        docks: Sequence[QDockWidget],
        options: FigureOptions,
        millimetres: float,
        shape: float | None = None,
        headed: bool = False,
    ) -> None:
        self._docks, self._options = docks, options
        self._millimetres, self._shape = millimetres, shape
        type_size = QFontInfo(QApplication.font()).pixelSize()
        self._top = MARGIN + 2.4 * type_size * headed
        rows, cells = _rows_on_screen(docks), self._cells()
        usual = min(millimetres, PAGE) / TYPE_MM * type_size - 2 * MARGIN
        least = max(each.least for each in cells.values())

        def cover(width: float) -> float:
            """How much of the shape the panels fill, with a liking for larger type."""
            arranged = _arrange(rows, cells, width)
            height = sum(_heights(arranged, cells))
            area = sum(w * cells[dock].height(w) for row in arranged for dock, w in row.items())
            return area / max(width, height / (shape or 1)) ** 2.2

        widths = [max(usual * factor, least) for factor in (1, 1.2, 1.4, 1.7)]
        self._width = max(widths, key=cover) if shape else widths[0]
        self._rows = _arrange(rows, cells, self._width)
        self._heights = _heights(self._rows, cells)

    def _cells(self) -> Cells:
        return {dock: _cell(dock, self._options) for dock in self._docks}

    def make_room(self) -> None:
        """Let the rows grow to what the panels show now. They never shrink."""
        self._heights = list(map(max, self._heights, _heights(self._rows, self._cells())))

    def _content(self) -> QSizeF:
        height = self._top + sum(each + GUTTER for each in self._heights) - GUTTER + MARGIN
        return QSizeF(self._width + 2 * MARGIN, height)

    def blank(self) -> Drawing:
        size = self._content()
        if self._shape:
            width = max(size.width(), size.height() / self._shape)
            size = QSizeF(width, width * self._shape)
        return Drawing(size, self._millimetres, theme.THEMES[self._options.theme].base, [])

    def steps(self, drawing: Drawing) -> list[Callable[[], None]]:
        """What adds each panel to a drawing. The window can get on with its work in between."""
        spare = (drawing.size - self._content()) / 2
        steps, top = list[Callable[[], None]](), self._top + spare.height()
        for row, height in zip(self._rows, self._heights, strict=True):
            left = (drawing.size.width() - sum(row.values()) - GUTTER * (len(row) - 1)) / 2
            for dock, width in row.items():
                paint = partial(self._paint_panel, dock, left, top, width)
                steps.append(partial(self._record, drawing, paint))
                left += width + GUTTER
            top += height + GUTTER
        return steps

    def _record(self, drawing: Drawing, paint: Callable[[QPainter], None]) -> None:
        with theme.figure(self._options.theme), recording(drawing.marks) as painter:
            paint(painter)

    def _paint_panel(
        self, dock: QDockWidget, left: float, top: float, width: float, painter: QPainter
    ) -> None:
        cell = _cell(dock, self._options)
        cell.paint(painter, QRectF(left, top, width, cell.height(width)))

    def head(self, drawing: Drawing, text: str, share: float) -> None:
        """Write a heading, over a bar that is filled to a share of its length."""

        def paint(painter: QPainter) -> None:
            box = QRectF(MARGIN, MARGIN, drawing.size.width() - 2 * MARGIN, self._top - MARGIN)
            Text(text, _bold(), "accent").paint(painter, box)
            bar = QRectF(box.left(), box.top() + 0.6 * box.height(), box.width(), 3)
            painter.fillRect(bar, theme.colour("header"))
            painter.fillRect(
                bar.adjusted(0, 0, (share - 1) * bar.width(), 0), theme.colour("accent")
            )

        self._record(drawing, paint)
