"""The audit's controls, the display that it explains, and its plots."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QFrame, QTextBrowser

import salgui.analysis as analysis
from salgui.gui import theme
from salgui.gui.auditing import AuditJob
from salgui.gui.state import State, Viewport
from salgui.gui.widgets.basics import button, column, label, number, push, row, smaller
from salgui.gui.widgets.canvas import Frame
from salgui.gui.widgets.controls import ByNameControl, ColumnControl
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.image_view import ImageView
from salgui.gui.widgets.layers import Dots, Strokes, box_segments, rings
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.sheet import LEFT, RIGHT, Sheet, write
from salgui.models.ticks import round_ticks
from salgui.scene.audit import EXPECTATIONS, AuditParameters
from salgui.scene.study import NO_COLUMN

if TYPE_CHECKING:
    from salgui.analysis.audit.summary import Strip, Summary
    from salgui.files.conditions import Reading

_MOST_CONDITIONS = 24
_READING = [
    name for name in AuditParameters.specs() if name not in ("expect", "intended", "ignore")
]


class AuditForm(Form):
    def __init__(self, state: State, job: AuditJob) -> None:
        self.buttons = {
            "audit_folder": push("Folder…", "Audits a folder of displays, or this one again."),
            "audit_table": push("Table…", "Chooses the conditions table."),
            "export_audit": push("Export…", "Writes the report, the results or the rows kept."),
        }
        self.report = label(role="muted", wrap=True)
        self.accept = push("Ignore the repeated item", "It is outlined in the display.")
        super().__init__(
            state,
            row(*self.buttons.values()),
            self.report,
            self.accept,
            *("audit.ignore", "audit.expect", "audit.intended"),
            label("Reading the set", "heading"),
            *(f"audit.{name}" for name in _READING),
        )
        self._proposal: tuple = ()
        self._source = state.scene.audited
        state.changed.connect(self._forget)
        self.accept.hide()
        self.accept.clicked.connect(
            lambda: state.edit("audit", ignore=(*state.scene.audit.ignore, *self._proposal))
        )
        for name, each in self.buttons.items():
            each.clicked.connect(lambda _=False, name=name: self.commanded.emit(name))
        self.need(lambda scene: analysis.audit.run.reading(scene), self._adapt)
        self.watch(job, self._draw)

    def _forget(self) -> None:
        if self._source != self.state.scene.audited:
            self._source = self.state.scene.audited
            self.report.clear()
            self.accept.hide()

    def _adapt(self, reading: Reading) -> None:
        for name in _READING:
            control, placing = (
                self.controls[name],
                name in ("x_column", "y_column", "origin", "units"),
            )
            wanted = reading.settings.targets == "table" if placing else bool(reading.table)
            control.setVisible(wanted or name == "targets")
            if isinstance(control, ColumnControl) and reading.table:
                control.set_options([NO_COLUMN] * (name != "image_column") + [*reading.table.names])
            control.set_automatic(getattr(reading.settings, name))

    def _draw(self, summary: Summary) -> None:
        audit, example = summary.audit, "This is an example. Open your own folder."
        first = (
            f"The folder is “{audit.trials.source.folder.name}”."
            if self.state.scene.audited
            else example
        )
        self.report.setText(" ".join([first, *summary.remarks[: -len(audit.proposal) or None]]))
        self._proposal = audit.proposal
        self.accept.setVisible(bool(audit.proposal))
        for name in ("origin", "units"):
            self.controls[name].set_automatic(getattr(audit.trials.settings, name))
        expect, intended = self.controls["expect"], self.controls["intended"]
        assert isinstance(expect, ByNameControl)
        assert isinstance(intended, ByNameControl)
        listed = audit.conditions[:_MOST_CONDITIONS]
        expect.set_names(
            {c.name: EXPECTATIONS[c.expected].lower() * (not c.stated) for c in listed}
        )
        intended.set_names({c.name: "" for c in listed if c.expected != "absent"})


def _around(spots: list, radii: float) -> np.ndarray:
    return rings(
        np.array([tuple(each) for each in spots], [(k, float) for k in ("x", "y", "radius")]), radii
    )


def _boxes(boxes: tuple) -> list[np.ndarray]:
    return [box_segments(*each) for each in boxes]


class RegionView(ImageView):
    """While `marking` is down, a drag marks a region to ignore."""

    def __init__(self, state: State) -> None:
        super().__init__(Viewport(state))
        self._state = state
        self._from: QPointF | None = None
        self.marking = button("Ignore a region", "toggle", "Then drag a box over the display.")
        self.marks = {
            name: [
                self.add(Strokes("k", 3.5)),
                self.add(Strokes(colour, 1.6, dashed=name == "proposed")),
            ]
            for name, colour in {
                "proposed": "w",
                "ignored": "w",
                "target": "#3cf0ff",
                "problems": "#ff8a3c",
            }.items()
        }

    def mark(self, name: str, segments: list | np.ndarray) -> None:
        for strokes in self.marks[name]:
            strokes.set_segments(segments)

    def _box(self, event: QMouseEvent) -> tuple[int, ...]:
        box = QRectF(self._from or QPointF(), self.to_data(event.position())).normalized()
        return tuple(map(round, (box.left(), box.top(), box.right(), box.bottom())))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.marking.isChecked():
            self._from = self.to_data(event.position())
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._from is not None:
            self.mark("ignored", _boxes((*self._state.scene.audit.ignore, self._box(event))))
        super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._from is not None:
            (left, top, right, bottom), self._from = self._box(event), None
            if left < right and top < bottom:
                self.marking.setChecked(False)
                ignored = self._state.scene.audit.ignore
                self._state.edit("audit", ignore=(*ignored, (left, top, right, bottom)))
        super().mouseReleaseEvent(event)


class AuditDisplayPanel(Panel):
    def __init__(self, state: State, job: AuditJob) -> None:
        super().__init__(state)
        self._job, self.view = job, RegionView(state)
        self.view.setToolTip("Cyan marks the target, orange a problem, and white what is ignored.")
        self.text = QTextBrowser()
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        body = column(self.view, self.text)
        body.setStretch(0, 2)
        body.setStretch(1, 3)
        self.arrange(body, row(self.view.marking))
        self.need(lambda scene: analysis.audit.run.explained_picture(scene), self._draw_picture)
        self.need(lambda scene: scene.view.audit_row, self._explain)
        self.need(lambda s: s.audit.ignore, lambda boxes: self.view.mark("ignored", _boxes(boxes)))
        self.watch(job, self._explain)
        job.reviewed.connect(self._explain)

    def _draw_picture(self, levels: tuple[np.ndarray, ...] | None) -> None:
        self.view.picture.setVisible(levels is not None)
        if levels:
            self.view.draw_picture(levels)

    def _explain(self, _: object = None) -> None:
        summary, shown = self._job.summary, self._job.row
        seen = shown and shown.measured
        target = shown and shown.expected != "absent" and seen and seen.target
        spots = [spot for each in shown.problems for spot in each.spots] if shown else []
        self.view.mark("target", _around([target] if target else [], 1.3))
        self.view.mark("problems", _around(spots, 1.55))
        self.view.mark("proposed", _boxes(summary.audit.proposal if summary and seen else ()))
        text = "Not yet measured." if self.state.scene.view.audit_row else "Select a display."
        if summary and shown:
            text = _explanation(summary.figures[shown], [each.text for each in shown.problems])
        if text != self.text.property("source_text"):  # or it would scroll back with every result
            self.text.setProperty("source_text", text)
            self.text.setHtml(text)


def _explanation(figures: dict, problems: list[str]) -> str:
    def cell(key: str) -> str:
        return html.escape(analysis.audit.summary.shown(figures, key))

    models, scores = analysis.audit.scores.MODELS, analysis.audit.scores.SCORES
    parts = [
        " · ".join(filter(None, [f"<b>{cell('image')}</b>", cell("condition"), cell("decision")]))
    ]
    parts += [f"<b style='color: {theme.current().warning}'>{html.escape(p)}</b>" for p in problems]
    parts += [cell("verdict")] * (str(figures["verdict"])[:40] not in " ".join(problems))
    measures = {"items": "Items", "item_size": "size", "eccentricity": "target's eccentricity"}
    parts.append(", ".join(f"{title} {cell(key)}" for key, title in measures.items() if cell(key)))
    if any(cell(f"{model}_{score}") for model in models for score in scores):
        rows = [["", *models.values()]]
        rows += [
            [title, *(cell(f"{m}_{score}") for m in models)] for score, title in scores.items()
        ]
        cells = "".join(f"<tr><td>{'</td><td align=right>'.join(each)}</td></tr>" for each in rows)
        parts.append(f"<table width=100%>{cells}</table>")
    parts.append(cell("undefined") and f"Undefined. {cell('undefined')}.")
    parts.append(cell("note") and f"Note: {cell('note')}")
    return "".join(f"<p style='margin: 4px'>{each}</p>" for each in parts if each)


class Strips(Sheet):
    """Side by side, each measure with a row of dots for each condition."""

    def __init__(self) -> None:
        super().__init__()
        self.strips: list[Strip] = []
        self.setFont(smaller(self.font()))

    def minimumSizeHint(self) -> QSize:
        return QSize(300, 7 * self.line)

    def figure_width(self) -> float:
        return 40 * self.line

    def paint(self, painter: QPainter) -> None:
        if not self.strips:
            write(painter, QRectF(self.rect()), "These plots need targets.", muted=True)
            return
        metrics, line = self.fontMetrics(), self.line
        names = list(self.strips[0].rows)[: max((self.height() - 3 * line) // line, 1)]
        left = min(max(map(metrics.horizontalAdvance, names)), 6 * line) + 10
        across = (self.width() - left) / len(self.strips)
        down = min((self.height() - 2.6 * line) / len(names), 6 * line)
        for index, name in enumerate(names):
            text = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, left - 8)
            write(painter, QRectF(0, 1.4 * line + index * down, left - 4, down), text, RIGHT)
        if hidden := len(self.strips[0].rows) - len(names):
            write(
                painter, QRectF(2, self.height() - line, left, line), f"+{hidden}", LEFT, muted=True
            )
        for place, strip in enumerate(self.strips):
            area = QRectF(left + place * across + 8, 1.4 * line, across - 20, down * len(names))
            title = metrics.elidedText(strip.title, Qt.TextElideMode.ElideRight, int(across))
            write(painter, QRectF(area.left(), 2, area.width(), line), title)
            self._paint_strip(painter, strip, names, area)

    def _paint_strip(self, painter: QPainter, strip: Strip, names: list[str], area: QRectF) -> None:
        (low, high), line = strip.limits, self.line
        frame = Frame(area, QRectF(low, 0, high - low, len(names)))
        for tick in round_ticks(low, high, max(int(area.width() / line / 2.2), 3)):
            x = frame.transform.map(QPointF(tick, 0)).x()
            painter.setPen(theme.pen("border" if tick == 0 else "header"))
            painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
            write(painter, QRectF(x, area.bottom(), 0, line), number(tick), muted=True)
        dots, means = Dots(4, "#4c6ef590"), Strokes("text", 1.5)
        rows = [strip.rows[name][:500] for name in names]
        roomy = area.height() / len(names) > 2 * line
        top, tall = (0.5, 0.35) if roomy else (0.2, 0.6)
        heights = [n + top + tall * (np.arange(len(v)) * 0.618 % 1) for n, v in enumerate(rows)]
        dots.set_points(np.column_stack([np.concatenate(rows), np.concatenate(heights)]))
        means.set_segments(
            [
                [(strip.rows[name].mean(), n + y) for y in (top - 0.05, top + tall + 0.05)]
                for n, name in enumerate(names)
                if len(strip.rows[name])
            ]
        )
        dots.paint(painter, frame)
        means.paint(painter, frame)
        for n, name in enumerate(names if roomy else ()):
            corner = frame.transform.map(QPointF(high, n + 0.22))
            write(painter, QRectF(corner, corner), strip.labels[name], RIGHT, muted=True)


class AuditPlotsPanel(Panel):
    def __init__(self, state: State, job: AuditJob) -> None:
        super().__init__(state)
        self.sheet = Strips()
        self.arrange(self.sheet)
        self.setToolTip("A dot for each target, and a line at the mean. Side counts left : right.")
        self.watch(job, self._draw)

    def _draw(self, summary: Summary) -> None:
        self.sheet.strips = summary.strips
        self.sheet.update()
