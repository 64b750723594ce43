"""The audited display that is selected, with what was found in it."""

from __future__ import annotations

import html

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

import salgui.analysis as analysis
from salgui.gui import theme
from salgui.gui.auditing import AuditJob
from salgui.gui.state import State, Viewport
from salgui.gui.widgets.basics import button, column, row
from salgui.gui.widgets.image_view import ImageView
from salgui.gui.widgets.layers import Strokes, box_segments, rings
from salgui.gui.widgets.panel import Panel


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
