"""Find the parts of a figure in a panel: its sheets, labels and tables, but not its controls."""

import re
from collections import defaultdict
from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import (
    QBoxLayout,
    QGridLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QSplitter,
    QTableView,
    QTextEdit,
    QWidget,
)

from salgui.gui.figures.parts import Column, Document, Part, Posed, Row, Text
from salgui.gui.figures.table import Table
from salgui.gui.widgets.sheet import Sheet
from salgui.gui.widgets.steady import Steady

# Sentences that tell the user what to do mean nothing on paper.
_INSTRUCTION = re.compile(r"(?:^|(?<=\. ))(?:Click|Press|Drag|Pin a) [^.]*\.\s*")


def _text(label: QLabel) -> Part | None:
    text, role = label.text(), label.property("role")
    if label.textFormat() != Qt.TextFormat.PlainText:
        text = QTextDocumentFragment.fromHtml(text).toPlainText()
    if not (text := _INSTRUCTION.sub("", text).strip()):
        return None
    colour = "muted" if role in ("muted", "caption") else "text"
    return Text(text, label.font(), colour, label.alignment())


def _joined(kind: type[Row | Column], parts: Iterable[Part | None]) -> Part | None:
    found = [each for each in parts if each]
    return kind(found) if len(found) > 1 else next(iter(found), None)


def part_of(thing: QWidget | QLayout | None, without: QWidget | None = None) -> Part | None:
    """What a widget or a layout adds to a figure, if anything."""
    if thing is None or thing is without or thing.property("screen_only"):
        return None
    if isinstance(thing, QLayout):
        items = filter(None, map(thing.itemAt, range(thing.count())))
        parts = [part_of(each.widget() or each.layout(), without) for each in items]
        if isinstance(thing, QGridLayout):
            rows = defaultdict(list)
            for index, part in enumerate(parts):
                rows[thing.getItemPosition(index)[0]].append(part)  # type: ignore[index]
            return _joined(Column, (_joined(Row, rows[each]) for each in sorted(rows)))
        across = isinstance(thing, QBoxLayout) and thing.direction() == thing.Direction.LeftToRight
        return _joined(Row if across else Column, parts)
    if thing.isHidden():
        return None
    if isinstance(thing, Sheet):
        return Posed(thing)
    if isinstance(thing, QLabel):
        return _text(thing)
    if isinstance(thing, QTextEdit):
        return Document(thing.document())
    if isinstance(thing, QTableView):
        return Table(thing)
    if isinstance(thing, QSplitter):
        parts = [part_of(thing.widget(n), without) for n in range(thing.count())]
        return _joined(Row if thing.orientation() == Qt.Orientation.Horizontal else Column, parts)
    return part_of(
        thing.widget() if isinstance(thing, QScrollArea | Steady) else thing.layout(), without
    )
