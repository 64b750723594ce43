"""The stimulus lab's controls, and the evidence for its verdict."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter

import salgui.scene as stages
from salgui.gui import theme
from salgui.gui.state import State
from salgui.gui.widgets.basics import label, push, row
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.sheet import LEFT, RIGHT, Sheet, write
from salgui.stimuli.parameters import DETECTION
from salgui.stimuli.recipes import ItemParameters
from salgui.stimuli.stimulus import Display

if TYPE_CHECKING:
    from salgui.scene.selection import Selection
    from salgui.scene.verdict import Verdict
    from salgui.stimuli.generate import ItemTable


class DisplayForm(Form):
    def __init__(self, state: State) -> None:
        self.generate = push(
            "Generate", "Makes a display, or the next one: the seed goes up by one."
        )
        self.export = push("Export…", "Writes this display or a seeded set, with masks and tables.")
        self.remark = label(
            "These make a new display. The one shown did not come from them.", "muted", wrap=True
        )
        super().__init__(state, row(self.generate, self.export), self.remark, "display")
        self.generate.clicked.connect(self._generate)
        self.export.clicked.connect(lambda: self.commanded.emit("export"))
        self.need(lambda scene: stages.selection.known_items(scene), self._adapt)

    def _generate(self) -> None:
        scene = self.state.scene
        self.state.edit("display", seed=(scene.display.seed + scene.generated) % 2**32)

    def _adapt(self, table: ItemTable | None) -> None:
        self.export.setEnabled(table is not None)
        self.remark.setVisible(not self.state.scene.generated)
        if table:
            self.controls["spacing"].set_automatic(round(table.spacing, 1))
            self.controls["item_size"].set_automatic(round(table.item_size, 1))
            self.controls["height"].set_automatic(table.shape[0])
            self.controls["width"].set_automatic(table.shape[1])
            self.controls["shape"].set_automatic(table.item_shape)


class ItemForm(Form):
    """Edits the selected item of a display, or tunes the detection of an image's items."""

    def __init__(self, state: State) -> None:
        self.add = push(
            "Add", "Adds an item in a gap (Insert). Ctrl+click adds one there.", Qt.Key.Key_Insert
        )
        self.delete = push("Delete", "Deletes the selected item (Delete).", Qt.Key.Key_Delete)
        self.status = label(role="muted", wrap=True)
        detection = [f"graph.{name}" for name in DETECTION]
        super().__init__(state, row(self.add, self.delete), self.status, "item", *detection)
        self._selection: Selection | None = None
        self.add.clicked.connect(self._add)
        self.delete.clicked.connect(lambda: state.set(state.scene.without_selected()))
        self.need(lambda scene: stages.selection.selection(scene), self._adapt)

    def _add(self) -> None:
        if self._selection:
            self.state.set(self.state.scene.with_item_at(*self._selection.widest_gap()))

    def _adapt(self, selection: Selection) -> None:
        self._selection, known = selection, isinstance(self.state.scene.stimulus, Display)
        for name, control in self.controls.items():
            control.setVisible((name in DETECTION) != known)
        for name in ItemParameters.specs():
            self.controls[name].setEnabled(selection.values is not None)
            self.controls[name].set_automatic(getattr(selection.values, name, None))
        self.add.setEnabled(known)
        self.delete.setEnabled(bool(len(selection.chosen)))
        if not known and not len(selection.items):
            text = "No items were found in this image."
        elif not known:
            text = (
                f"{len(selection.items):,} items found. Click one and press Delete to leave it out."
            )
        elif selection.values:
            text = "Drag it, or its knobs to turn or resize it."
        else:
            text = "Click an item to edit it."
        self.status.setText(text)


class Margins(Sheet):
    """A bar for each feature. Past the line, the difference is large enough to repel."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.findings: list = []
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Click a feature to see its graph in the other views.")

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 5 * self.line)

    def figure_width(self) -> float:
        return 20 * self.line

    def figure_height(self, width: float) -> float:
        return 2 * self.line * max(len(self.findings), 1)

    def paint(self, painter: QPainter) -> None:
        if not self.findings:
            write(painter, QRectF(self.rect()), "Nothing to compare.", muted=True)
            return
        colours, metrics, thick = theme.current(), self.fontMetrics(), 0.7 * self.line
        left, step = (
            metrics.horizontalAdvance("orientation") + 16,
            self.height() / len(self.findings),
        )
        right = self.width() - metrics.horizontalAdvance("0.0 mixed ground") - 14
        unit = (right - left) / max(2, *(each.margin for each in self.findings))
        for index, each in enumerate(self.findings):
            line = QRectF(0, index * step, self.width(), step)
            bar = QRectF(left, line.center().y() - thick / 2, max(unit * each.margin, 1), thick)
            painter.fillRect(bar, QColor(colours.figure if each.pops_out else colours.border))
            write(painter, line.adjusted(0, 0, left - 8 - self.width(), 0), each.feature, RIGHT)
            text = f"{each.margin:.1f} {each.obstacle or 'pops out'}"
            write(painter, line.adjusted(right + 6, 0, 0, 0), text, LEFT, muted=not each.pops_out)
        painter.setPen(theme.pen("text"))
        painter.drawLine(QLineF(left + unit, 3, left + unit, self.height() - 3))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.findings and event.button() == Qt.MouseButton.LeftButton:
            index = int(event.position().y() / self.height() * len(self.findings))
            self._state.edit("graph", feature=self.findings[index].feature)


class MarginsPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.sheet = Margins(state)
        self.arrange(self.sheet, caption_lines=1)
        self.caption.setText("The line is where repulsion begins.")
        self.need(lambda scene: stages.verdict.verdict(scene), self._draw)

    def _draw(self, verdict: Verdict) -> None:
        self.sheet.findings = sorted(verdict.findings, key=lambda each: each.feature)
        self.sheet.update()
