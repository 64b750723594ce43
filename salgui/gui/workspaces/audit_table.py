"""The audited displays as a table, where they are kept or rejected."""

from __future__ import annotations

from base64 import b64decode
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QIcon, QKeySequence, QPixmap, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton, QTableView

import salgui.analysis as analysis
from salgui.gui import theme
from salgui.gui.auditing import AuditJob
from salgui.gui.state import State
from salgui.gui.widgets.basics import column, holding, push, row, smaller
from salgui.gui.widgets.panel import Panel

if TYPE_CHECKING:
    from salgui.analysis.audit.problems import Row
    from salgui.analysis.audit.summary import Summary

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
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
    pixmap.loadFromData(b64decode(thumbnail))
    pixmap = pixmap.scaled(
        96, 96, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
    )
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or a selection would tint it
        icon.addPixmap(pixmap, mode)
    return icon


class Displays(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.summary: Summary | None = None
        self.rows: list[Row] = []
        self.columns: dict[str, str] = {}
        self.words, self.only = "", "All"
        self._sorting = -1, Qt.SortOrder.AscendingOrder

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        wanted = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return list(self.columns.values())[section] if wanted else None

    def data(self, index: Index, role: int = 0) -> Any:
        if not self.summary:
            return None
        shown, key = self.rows[index.row()], list(self.columns)[index.column()]
        if role == Role.DisplayRole:
            return analysis.audit.summary.shown(self.summary.figures[shown], key)
        if role == Role.DecorationRole and key == "image" and shown.measured:
            return _icon(shown.measured.thumbnail)
        if role == Role.ForegroundRole and key == "problem_kinds":
            return theme.colour("warning")
        return None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self.show(self.summary)

    def show(self, summary: Summary | None) -> None:
        if not summary:
            return
        self.beginResetModel()
        self.summary, figures = summary, summary.figures
        self.columns = {"image": "Image", **analysis.audit.summary.COLUMNS}
        rows = [
            each
            for each, values in figures.items()
            if FILTERS[self.only](values)
            and (
                not self.words or any(self.words in (values[k] or "").casefold() for k in _SEARCHED)
            )
        ]
        place, order = self._sorting
        key = "problem_kinds" if place < 0 else list(self.columns)[place]
        # Empty cells come last either way, so that at first the problems are at the top.
        self.rows = [each for each in rows if figures[each][key] not in (None, "")]
        if place >= 0:
            backwards = order == Qt.SortOrder.DescendingOrder
            self.rows.sort(key=lambda each: figures[each][key], reverse=backwards)
        self.rows += [each for each in rows if figures[each][key] in (None, "")]
        self.endResetModel()


class AuditTablePanel(Panel):
    def __init__(self, state: State, job: AuditJob) -> None:
        super().__init__(state)
        self._job, self.model, self._fitted = job, Displays(), object()
        self._decided = ""
        self.table = table = QTableView(showGrid=False, wordWrap=False)
        line = self.fontMetrics().height()
        table.setModel(self.model)
        table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setResizeContentsPrecision(0)
        table.setSortingEnabled(True)
        table.setFont(smaller(self.font()))
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.setTabKeyNavigation(False)
        table.setIconSize(QSize(3 * line, 2 * line + 2))
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(2 * line + 6)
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

        table.selectionModel().currentRowChanged.connect(self._choose)
        table.doubleClicked.connect(self._open)
        self.words.textChanged.connect(self._filter)
        self.only.activated.connect(self._filter)
        self.note.textEdited.connect(lambda text: job.remark(note=text))
        self.note.returnPressed.connect(table.setFocus)
        self.model.modelReset.connect(self._mark_current)
        job.reviewed.connect(table.viewport().update)
        self.watch(job, self._draw)

    def _draw(self, summary: Summary) -> None:
        self.model.show(summary)
        self.caption.setText(summary.headline)
        if (fitted := (summary.audit.trials, summary.done == summary.total)) != self._fitted:
            self._fitted = fitted
            self._fit_columns(summary)
        names = (each.name for each in summary.audit.trials.trials)
        ready = self.model.rows and (self.model.rows[0].problems or summary.done == summary.total)
        if ready and (self.state.scene.view.audit_row or "") not in names:
            self.table.selectRow(0)
            self.table.setFocus()

    def _fit_columns(self, summary: Summary) -> None:
        metrics, shown = self.table.fontMetrics(), analysis.audit.summary.shown
        for place, (key, title) in enumerate(self.model.columns.items()):
            texts = [title, _WIDE.get(key, "")]
            texts += [shown(summary.figures[each], key) for each in self.model.rows[:30]]
            width = min(metrics.horizontalAdvance(max(texts, key=len)), 12 * metrics.height())
            self.table.setColumnWidth(
                place, width + 20 + self.table.iconSize().width() * (not place)
            )

    def _filter(self) -> None:
        self.model.words, self.model.only = self.words.text().casefold(), self.only.currentText()
        self.model.show(self.model.summary)

    def _mark_current(self) -> None:
        self.note.setEnabled(self._job.row is not None)
        if (current := self._job.row) in self.model.rows and current:
            self.table.setAutoScroll(False)
            self.table.selectRow(self.model.rows.index(current))
            self.table.setAutoScroll(True)

    def _choose(self, current: QModelIndex) -> None:
        if current.isValid() and self.model.summary:
            chosen = self.model.rows[current.row()]
            if chosen.trial.name != self.state.scene.view.audit_row:
                self._decided = ""
            self.state.edit("view", audit_row=chosen.trial.name)
            self.note.setEnabled(True)
            if (note := self.model.summary.figures[chosen]["note"]) != self.note.text():
                self.note.setText(note)

    def _decide(self, decision: str) -> None:
        if (place := self.table.currentIndex().row()) >= 0:
            self._job.remark(decision=decision)
            self.table.selectRow(min(place + 1, len(self.model.rows) - 1))
            self._decided = self.model.rows[place].trial.name
            self.table.setFocus()

    def _take_back(self) -> None:
        """The decision just made, from whose row the selection has moved on; or this row's."""
        names = [each.trial.name for each in self.model.rows]
        if self._decided in names:
            self.table.selectRow(names.index(self._decided))
        self._job.remark(decision="")

    def showEvent(self, event: QShowEvent) -> None:
        self.table.setFocus()

    def _open(self) -> None:
        self.commanded.emit("open_audited")
