"""The audited displays as a table, where they are kept or rejected."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import (
    QSignalBlocker,
    QSize,
    Qt,
)
from PySide6.QtGui import QIcon, QKeySequence, QPixmap, QResizeEvent, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QTableWidget, QTableWidgetItem

import salgui.analysis as analysis
from salgui.gui import theme
from salgui.gui.auditing import AuditJob
from salgui.gui.state import State
from salgui.gui.widgets.basics import column, holding, push, row, smaller
from salgui.gui.widgets.panel import Panel

if TYPE_CHECKING:
    from salgui.analysis.audit.problems import Row
    from salgui.analysis.audit.summary import Summary

FILTERS = {
    "All": lambda figures: True,
    "With problems": lambda figures: figures["problems"],
    "To review": lambda figures: (
        figures["problems"] and figures["decision"] not in ("kept", "rejected")
    ),
    "Rejected": lambda figures: figures["decision"].startswith("rejected"),
}
_WIDE = {"decision": "rejected", "feature": "orientation", "problem_kinds": "expectation, count"}
_SEARCHED = "image", "condition", "problems", "problem_kinds", "feature", "note"


@lru_cache(200)
def _icon(thumbnail: str) -> QIcon:
    pixmap, icon = QPixmap(), QIcon()
    if not pixmap.loadFromData(b64decode(thumbnail)):
        return icon
    pixmap = pixmap.scaled(
        96, 96, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or a selection would tint it
        icon.addPixmap(pixmap, mode)
    return icon


class Displays(QTableWidget):
    """Only the rows in view have cells.

    A model in Python would be asked thousands of questions a frame, each waiting for the workers.
    """

    def __init__(self) -> None:
        super().__init__()
        self.summary: Summary | None = None
        self.rows: list[Row] = []
        self.columns: dict[str, str] = {}
        self.words, self.only = "", "All"
        header, line = self.horizontalHeader(), self.fontMetrics().height()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setHighlightSections(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setFont(smaller(self.font()))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTabKeyNavigation(False)
        self.setIconSize(QSize(3 * line, 2 * line + 2))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(2 * line + 6)
        self.verticalScrollBar().valueChanged.connect(self.fill)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fill()

    def fill(self) -> None:
        if not self.summary:  # whose modules only the worker may load
            return
        first, shown = max(self.rowAt(0), 0), analysis.audit.summary.shown
        count = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        for place, each in enumerate(self.rows[first : first + count], first):
            for across, key in enumerate(self.columns):
                if not (cell := self.item(place, across)):
                    self.setItem(place, across, cell := QTableWidgetItem())
                cell.setText(shown(self.summary.figures[each], key))
                if key == "image":
                    cell.setIcon(_icon(each.measured.thumbnail if each.measured else ""))
                elif key == "problem_kinds":
                    cell.setForeground(theme.colour("warning"))

    def _ordered(self, figures: dict[Row, dict[str, Any]]) -> list[Row]:
        rows = [
            each
            for each, values in figures.items()
            if FILTERS[self.only](values)
            and (
                not self.words or any(self.words in (values[k] or "").casefold() for k in _SEARCHED)
            )
        ]
        header = self.horizontalHeader()
        place = header.sortIndicatorSection()
        key = "problem_kinds" if place < 0 else list(self.columns)[place]
        # Empty cells come last either way, so that at first the problems are at the top.
        filled = [each for each in rows if figures[each][key] not in (None, "")]
        if place >= 0:
            backwards = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            filled.sort(key=lambda each: figures[each][key], reverse=backwards)
        return filled + [each for each in rows if figures[each][key] in (None, "")]

    def show_rows(self, summary: Summary, current: Row | None) -> None:
        if not self.columns:
            self.columns = {"image": "Image", **analysis.audit.summary.COLUMNS}
            self.setColumnCount(len(self.columns))
            self.setHorizontalHeaderLabels(list(self.columns.values()))
        self.summary, self.rows = summary, self._ordered(summary.figures)
        place = self.rows.index(current) if current and current in self.rows else -1
        with QSignalBlocker(self):
            self.setAutoScroll(False)
            self.setRowCount(len(self.rows))
            self.setCurrentCell(place, max(self.currentColumn(), 0))
            self.setAutoScroll(True)
        self.fill()

    def fit_columns(self) -> None:
        metrics, shown = self.fontMetrics(), analysis.audit.summary.shown
        sample = [self.summary.figures[each] for each in self.rows[:30] if self.summary]
        for place, (key, title) in enumerate(self.columns.items()):
            texts = [title, _WIDE.get(key, ""), *(shown(each, key) for each in sample)]
            width = min(metrics.horizontalAdvance(max(texts, key=len)), 12 * metrics.height())
            self.setColumnWidth(place, width + 20 + self.iconSize().width() * (not place))


class AuditTablePanel(Panel):
    def __init__(self, state: State, job: AuditJob) -> None:
        super().__init__(state)
        self._job, self._fitted, self._decided = job, object(), ""
        self.table = table = Displays()
        line = self.fontMetrics().height()
        self.words = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.only = QComboBox()
        self.only.addItems(list(FILTERS))
        self.note = QLineEdit(placeholderText="Note (N)")
        buttons: list[tuple[QPushButton, str, Callable[[], None]]] = [
            (
                push("Keep", "Keeps this display (K), and goes on."),
                "K",
                partial(self._decide, "keep"),
            ),
            (
                push("Reject", "Rejects it (R), and goes on. U undoes either."),
                "R",
                partial(self._decide, "reject"),
            ),
            (push("Open", "Opens it in the other workspaces (Enter)."), "Return", self._open),
        ]
        keys: dict[str, Callable[[], None]] = {
            "U": self._take_back,
            "N": self.note.setFocus,
            "Enter": self._open,
        }
        for button, key, run in buttons:
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setFixedWidth(4 * line)
            button.clicked.connect(lambda _=False, run=run: run())
            keys[key] = run
        for key, run in keys.items():
            QShortcut(QKeySequence(key), table, run).setContext(Qt.ShortcutContext.WidgetShortcut)
        keep, reject, show = (each[0] for each in buttons)
        review = holding(row(keep, reject, self.note, show))
        review.setContentsMargins(6, 2, 6, 0)
        review.setProperty("screen_only", True)
        self.caption.setProperty("role", "verdict")
        self.arrange(column(table, review), row(self.words, self.only), caption_lines=2)

        table.currentCellChanged.connect(self._choose)
        table.horizontalHeader().sortIndicatorChanged.connect(self._arrange_rows)
        table.doubleClicked.connect(self._open)
        self.words.textChanged.connect(self._arrange_rows)
        self.only.activated.connect(self._arrange_rows)
        self.note.textEdited.connect(lambda text: job.remark(note=text))
        self.note.returnPressed.connect(table.setFocus)
        job.reviewed.connect(table.fill)
        self.watch(job, self._draw)

    def _draw(self, summary: Summary) -> None:
        self._arrange_rows()
        self.caption.setText(summary.headline)
        if (fitted := (summary.audit.trials, summary.done == summary.total)) != self._fitted:
            self._fitted = fitted
            self.table.fit_columns()
        rows, names = self.table.rows, (each.name for each in summary.audit.trials.trials)
        ready = rows and (rows[0].problems or summary.done == summary.total)
        if ready and (self.state.scene.view.audit_row or "") not in names:
            self.table.selectRow(0)
            self.table.setFocus()

    def _arrange_rows(self) -> None:
        self.table.words, self.table.only = self.words.text().casefold(), self.only.currentText()
        if self._job.summary:
            self.table.show_rows(self._job.summary, self._job.row)
            self._show_note()

    def _show_note(self) -> None:
        summary, shown = self._job.summary, self._job.row
        self.note.setEnabled(shown is not None)
        if (
            note := summary.figures[shown]["note"] if summary and shown else ""
        ) != self.note.text():
            self.note.setText(note)

    def _choose(self, place: int) -> None:
        if 0 <= place < len(self.table.rows):
            if (name := self.table.rows[place].trial.name) != self.state.scene.view.audit_row:
                self._decided = ""
                self.state.edit("view", audit_row=name)
            self._show_note()

    def _decide(self, decision: str) -> None:
        if (place := self.table.currentIndex().row()) >= 0:
            self._job.remark(decision=decision)
            self.table.selectRow(min(place + 1, len(self.table.rows) - 1))
            self._decided = self.table.rows[place].trial.name
            self.table.setFocus()

    def _take_back(self) -> None:
        """The decision just made, from whose row the selection has moved on; or this row's."""
        names = [each.trial.name for each in self.table.rows]
        if self._decided in names:
            self.table.selectRow(names.index(self._decided))
        self._job.remark(decision="")

    def showEvent(self, event: QShowEvent) -> None:
        self.table.setFocus()

    def _open(self) -> None:
        self.commanded.emit("open_audited")
