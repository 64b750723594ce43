"""The results of an evaluation: the score table, the ROC curves and the list of images."""

from __future__ import annotations

import re
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QHeaderView, QScrollArea, QTableView

import salgui.analysis as analysis
from salgui.gui import theme
from salgui.gui.job import Job
from salgui.gui.state import State
from salgui.gui.widgets.basics import label, row, smaller
from salgui.gui.widgets.layers import Key, Strokes, segments_of
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.plot import Plot
from salgui.gui.widgets.sheet import LEFT, Sheet, write
from salgui.scene.scene import Scene
from salgui.scene.study import GAZE_SCORES, MODELS

if TYPE_CHECKING:
    from salgui.analysis.evaluation import Evaluation

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
NOTHING_YET = "Open a data set, or click on the image where you look."


def evaluation_key(scene: Scene) -> object:
    subject = (scene.data, scene.importing) if scene.data else scene.stimulus
    return subject, scene.map_folders, scene.evaluation, scene.asymmetry, scene.finish


def progress_of(result: Evaluation) -> str:
    return f"So far {result.done} of {result.total} images. " * (result.done < result.total)


class ScoreSheet(Sheet):
    """A row for each model, and then for each difference. Each cell has a mean and its interval."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: dict[str, list[tuple[str, str]]] = {}

    def minimumSizeHint(self) -> QSize:
        return QSize(200, (2 * len(self.rows) + 1) * self.line + 6)

    def figure_width(self) -> float:
        return 44 * self.line if self.rows else super().figure_width()

    def figure_height(self, width: float) -> float:
        return self.minimumSizeHint().height() + 0.3 * self.line * len(self.rows)

    def paint(self, painter: QPainter) -> None:
        if not self.rows:
            write(painter, QRectF(self.rect()), NOTHING_YET, muted=True)
            return
        metrics, small = self.fontMetrics(), smaller(smaller(self.font()))
        line = metrics.height()
        left = min(max(map(metrics.horizontalAdvance, self.rows)) + 14, self.width() // 4)
        across, down = (
            (self.width() - left) / len(GAZE_SCORES),
            min((self.height() - line - 4) / len(self.rows), 3 * line),
        )
        for column, title in enumerate(GAZE_SCORES.values()):
            write(painter, QRectF(left + column * across, 2, across, line), title, muted=True)
        for index, (name, cells) in enumerate(self.rows.items()):
            band = QRectF(0, line + 4 + index * down, self.width(), down)
            painter.fillRect(band, theme.current().base if index % 2 else theme.current().window)
            painter.setFont(self.font())
            write(
                painter,
                band.adjusted(8, 0, 0, 0),
                metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, left - 10),
                LEFT,
            )
            for column, (mean, interval) in enumerate(cells):
                cell = QRectF(left + column * across, band.top(), across, down)
                both = bool(interval) and down > 1.7 * line
                painter.setFont(self.font())
                write(
                    painter, cell.translated(0, -0.4 * line * both), mean.replace("-", "−") or "–"
                )
                painter.setFont(small)
                if painter.fontMetrics().horizontalAdvance("[−0.000, −0.000]") > across:
                    interval = re.sub(r"\b0\.", ".", interval).strip("[]")
                write(
                    painter,
                    cell.translated(0, 0.45 * line),
                    interval.replace("-", "−") * both,
                    muted=True,
                )


class ScoresPanel(Panel):
    def __init__(self, state: State, job: Job) -> None:
        super().__init__(state)
        self.sheet = ScoreSheet()
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QScrollArea.Shape.NoFrame)
        area.setWidget(self.sheet)
        area.setBackgroundRole(self.backgroundRole())
        self.arrange(area, caption_lines=1)
        self.watch(job, self._draw)

    def _draw(self, result: Evaluation) -> None:
        reports = analysis.reports
        self.sheet.rows = {
            reports.title(result, k): [reports.figures(*each) for each in v]
            for k, v in result.summary.items()
        }
        self.sheet.updateGeometry()
        self.sheet.update()
        about = "Means with 95% bootstrap intervals. For KL, lower is better." * (
            len(result.entries) > 1
        )
        skipped = f"Skipped {len(result.problems)}: {result.problems[0]}" if result.problems else ""
        self.caption.setText(progress_of(result) + (skipped or about))


class RocPanel(Panel):
    def __init__(self, state: State, job: Job) -> None:
        super().__init__(state)
        self._result: Evaluation | None = None
        self.truth = QComboBox()
        self.truth.setAccessibleName("Predicting")
        self.truth.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.truth.setToolTip(
            "What the maps are to predict: the fixations, or another model's map."
        )
        self.plot = Plot("false positive rate", "true positive rate", "0.0")
        self.plot.add(Strokes("#80808080")).set_segments([(0, 0), (1, 1)])
        self.plot.show_range((0, 1), (0, 1), padding=0.01)
        self.curves: list[Strokes] = []
        self.key = self.plot.add(Key())
        self.arrange(self.plot, row(label("Predicting"), self.truth, None))
        self.truth.activated.connect(self._draw_curves)
        self.watch(job, self._draw)

    def _draw(self, result: Evaluation) -> None:
        self._result = result
        titles = [
            "Fixations",
            *(MODELS.get(each, each) for each in result.models if len(result.models) > 1),
        ]
        if titles != [self.truth.itemText(n) for n in range(self.truth.count())]:
            self.truth.clear()
            self.truth.addItems(titles)
        self._draw_curves()

    def _draw_curves(self) -> None:
        if (result := self._result) is None:
            return
        truth, inks = self.truth.currentIndex(), ["warning", "accent", "muted", "gained", "lost"]
        shown = [
            (model, ink, area, curve)
            for index, (model, ink, area, curve) in enumerate(
                zip(
                    result.models,
                    cycle(inks),
                    result.areas[truth],
                    result.curves[truth],
                    strict=False,
                )
            )
            if index != truth - 1 and np.isfinite(area)
        ]
        while len(self.curves) < len(shown):
            self.curves.append(self.plot.add(Strokes("k", 2)))
        for index, strokes in enumerate(self.curves):
            strokes.setVisible(index < len(shown))
        for strokes, (_, ink, _, curve) in zip(self.curves, shown, strict=False):
            points = np.column_stack([np.r_[0, np.linspace(0, 1, len(curve))], np.r_[0, curve]])
            strokes.set_colour(ink)
            strokes.set_segments(segments_of(points))
        self.key.set_entries(
            [(f"{MODELS.get(model, model)} {area:.3f}", ink) for model, ink, area, _ in shown]
        )


class ImageScores(QAbstractTableModel):
    """A row for each image, with one score of each model."""

    def __init__(self) -> None:
        super().__init__()
        self.result: Evaluation | None = None
        self.score = list(GAZE_SCORES).index("auc")
        self.order = np.empty(0, int)
        self._sorting = 1, Qt.SortOrder.DescendingOrder

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 1 + len(self.result.models) if self.result else 0

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if (
            self.result
            and role == Qt.ItemDataRole.DisplayRole
            and orientation == Qt.Orientation.Horizontal
        ):
            return ["Image", *(MODELS.get(each, each) for each in self.result.models)][section]
        return None

    def data(self, index: Index, role: int = 0) -> Any:
        if not self.result or role != Qt.ItemDataRole.DisplayRole:
            return None
        image = self.order[index.row()]
        if not index.column():
            return self.result.entries[image].name
        value = self.result.scores[image, index.column() - 1, self.score]
        return "" if np.isnan(value) else f"{value:.3f}"

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order
        self.show(self.result)

    def show(self, result: Evaluation | None) -> None:
        self.beginResetModel()
        self.result, (column, order) = result, self._sorting
        if result:
            by_score = 0 < column <= len(result.models)
            keys = (
                result.scores[:, column - 1, self.score]
                if by_score
                else np.arange(len(result.entries))
            )
            self.order = np.argsort(
                keys if order == Qt.SortOrder.AscendingOrder else -keys, kind="stable"
            )
        self.endResetModel()


class BrowserPanel(Panel):
    def __init__(self, state: State, job: Job) -> None:
        super().__init__(state)
        self.model = ImageScores()
        self.score = QComboBox()
        self.score.setAccessibleName("Score")
        self.score.addItems(list(GAZE_SCORES.values()))
        self.score.setCurrentIndex(self.model.score)
        self.table = table = QTableView(showGrid=False, wordWrap=False)
        table.setModel(self.model)
        table.setSortingEnabled(True)
        table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
        table.setFont(smaller(self.font()))
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setTabKeyNavigation(False)
        table.verticalHeader().hide()
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setHighlightSections(False)
        table.selectionModel().currentRowChanged.connect(self._open)
        self.arrange(table, row(label("Score"), self.score, None))
        self.score.activated.connect(self._choose_score)
        self.model.modelReset.connect(self._mark_current)
        self.restyle()
        self.watch(job, self.model.show)

    def restyle(self) -> None:
        metrics = self.table.fontMetrics()
        self.table.verticalHeader().setDefaultSectionSize(metrics.height() + 6)
        widest = metrics.horizontalAdvance("Asymmetry")
        self.table.horizontalHeader().setMinimumSectionSize(widest + 18)

    def _choose_score(self, index: int) -> None:
        self.model.score = index
        self.model.show(self.model.result)

    def _mark_current(self) -> None:
        path, result = getattr(self.state.scene.stimulus, "path", None), self.model.result
        for place, image in enumerate(self.model.order):
            if result and result.entries[image].path == path:
                self.table.setAutoScroll(False)
                self.table.selectRow(place)
                self.table.setAutoScroll(True)

    def _open(self, current: QModelIndex) -> None:
        if self.model.result and current.isValid() and self.state.scene.data:
            path = self.model.result.entries[self.model.order[current.row()]].path
            if path != getattr(self.state.scene.stimulus, "path", None):
                self.asked_to_open.emit(path)
