"""A sweep's controls, thumbnails and scores, and the pinned scene beside the live one."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter
from PySide6.QtWidgets import QStackedWidget

import salgui.analysis as analysis
from salgui.gui import theme
from salgui.gui.job import Job
from salgui.gui.state import State
from salgui.gui.widgets.basics import holding, push, row, smaller
from salgui.gui.widgets.colours import MAGNITUDE, SIGNED, ColourBar, ColourScale
from salgui.gui.widgets.controls import NumberControl
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.layers import Dots, Strokes, segments_of
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.plot import Plot
from salgui.gui.widgets.sheet import CENTRE, RIGHT, Sheet, write, write_upwards
from salgui.gui.widgets.tiles import fit
from salgui.models.fields import Number
from salgui.scene.parameters import ViewParameters
from salgui.scene.scene import Scene
from salgui.scene.study import CUT_SCORES, SCORES, SWEPT

if TYPE_CHECKING:
    from salgui.analysis.sweep import Cell, Sweep

_AT_ONCE = 25  # thumbnails that are coloured for one frame


def sweep_key(scene: Scene) -> object:
    """The scene without what a sweep sets or ignores, so that choosing a cell restarts nothing."""
    for name in scene.sweep.names:
        group = SWEPT[name][0]
        scene = scene.edited(group, **{name: getattr(type(scene.group(group)), name)})
    return replace(scene, view=ViewParameters(), pinned=None)


class SweepForm(Form):
    def __init__(self, state: State) -> None:
        self.export = push("Export…", "Writes the sweep's scores as CSV.")
        super().__init__(state, "sweep", self.export)
        self.export.clicked.connect(lambda: self.commanded.emit("export_sweep"))
        self.need(
            lambda scene: analysis.sweep.usual_score(scene, scene.sweep.names),
            lambda score: self.controls["score"].set_automatic(score),
        )
        self.need(lambda scene: scene.sweep, self._adapt)

    def _adapt(self, _: object) -> None:
        for axis in ("first", "second"):
            spec = SWEPT.get(getattr(self.state.scene.sweep, axis), (None, None))[1]
            for end in ("from", "to", "steps"):
                self.controls[f"{axis}_{end}"].setVisible(isinstance(spec, Number))
            for index, end in enumerate(("from", "to")):
                control = self.controls[f"{axis}_{end}"]
                if isinstance(spec, Number) and isinstance(control, NumberControl):
                    control.take_range(spec)
                    control.set_automatic(spec.span[index])


def choose(state: State, sweep: Sweep | None, cell: Cell) -> None:
    if sweep:
        state.set(analysis.sweep.scene_at(state.scene, sweep.axes, cell))


class Cells(Sheet):
    """The sweep as a grid, with the first parameter across. A click makes a cell the scene."""

    def __init__(self, state: State, scale: ColourScale) -> None:
        super().__init__()
        self._state, self.scale = state, scale
        self.sweep: Sweep | None = None
        self.setFont(smaller(self.font()))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        scale.changed.connect(self.update)
        state.changed.connect(self.update)

    def draw_cell(self, painter: QPainter, sweep: Sweep, cell: Cell, box: QRectF) -> QRectF:
        """Return the part of the box that was used."""
        raise NotImplementedError

    def tallest(self) -> float:
        """The most height that a cell can use, as a share of its width."""
        return np.inf

    def figure_width(self) -> float:
        return 22 * self.line

    def figure_height(self, width: float) -> float:
        columns, rows, *_ = (*self.sweep.scores.shape, 1) if self.sweep else (1, 1)
        if rows == 1:
            return 0.6 * width
        down = (width - 3 * self.line) / columns * (self.tallest() if self.tallest() < 2 else 0.9)
        return 2 * self.line + 4 + rows * max(down, self.line)

    def boxes(self) -> dict[Cell, QRectF]:
        if self.sweep is None:
            return {}
        shape, line = self.sweep.scores.shape, self.fontMetrics().height()
        if len(shape) == 1:  # in rows, each under its own labels
            rows = max(1, round(np.sqrt(shape[0] * self.height() / self.width() * 1.1)))
            columns = -(shape[0] // -rows)
            across, down = self.width() / columns, (self.height() - line) / rows
            return {
                (n,): QRectF(
                    n % columns * across, 2 * line + n // columns * down, across, down - line
                )
                for n in range(shape[0])
            }
        left = line + max(map(self.fontMetrics().horizontalAdvance, self.sweep.axes[1].labels)) + 10
        across, down = (self.width() - left) / shape[0], (self.height() - 2 * line - 2) / shape[1]
        down = min(down, across * self.tallest())
        return {
            (i, j): QRectF(left + i * across, 2 * line + j * down, across, down)
            for i, j in np.ndindex(shape)
        }

    def paint(self, painter: QPainter) -> None:
        if (sweep := self.sweep) is None:
            return
        line, scene = self.fontMetrics().height(), self._state.scene
        titles = [axis.title for axis in sweep.axes]
        write(painter, QRectF(0, 0, self.width(), line), titles[0])
        now = tuple(getattr(scene.group(axis.group), axis.name) for axis in sweep.axes)
        labels, chosen = [axis.labels for axis in sweep.axes], None
        for cell, box in self.boxes().items():
            used = self.draw_cell(painter, sweep, cell, box)
            if not any(cell[1:]) and self.fontMetrics().horizontalAdvance(
                labels[0][cell[0]]
            ) < box.width() * (2 - cell[0] % 2):
                write(
                    painter,
                    QRectF(box.left(), box.top() - line, box.width(), line),
                    labels[0][cell[0]],
                    muted=True,
                )
            if len(cell) == 2 and not cell[0]:
                write(
                    painter,
                    QRectF(0, used.top(), box.left() - 4, used.height()),
                    labels[1][cell[1]],
                    RIGHT,
                    True,
                )
            if now == tuple(axis.values[n] for axis, n in zip(sweep.axes, cell, strict=True)):
                chosen = used
        if chosen:
            painter.setPen(theme.pen("#3cf0ff", 3))
            painter.drawRect(chosen)
        write_upwards(
            painter, QRectF(2, 2 * line, line, box.bottom() - 2 * line), "".join(titles[1:])
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for cell, box in self.boxes().items():
            if event.button() == Qt.MouseButton.LeftButton and box.contains(event.position()):
                choose(self._state, self.sweep, cell)


class Thumbnails(Cells):
    def __init__(self, state: State, scale: ColourScale) -> None:
        super().__init__(state, scale)
        self._coloured: dict[Cell, tuple[np.ndarray, QImage]] = {}
        scale.changed.connect(lambda: self._coloured.clear())

    def paint(self, painter: QPainter) -> None:
        pictures, done = self.sweep.thumbnails if self.sweep else {}, self._coloured
        new = [c for c, values in pictures.items() if c not in done or done[c][0] is not values]
        if len(new) > _AT_ONCE and not theme.in_figure():
            del new[_AT_ONCE:]
            self.update()
        for cell in new:
            values = pictures[cell]
            done[cell] = values, self.scale.image(values / (abs(values).max() or 1))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        super().paint(painter)

    def tallest(self) -> float:
        pictures = self.sweep.thumbnails.values() if self.sweep else ()
        return max((len(each) / each.shape[1] for each in pictures), default=np.inf)

    def draw_cell(self, painter: QPainter, sweep: Sweep, cell: Cell, box: QRectF) -> QRectF:
        if cell not in self._coloured or cell not in sweep.thumbnails:
            return box
        image = self._coloured[cell][1]
        painter.drawImage(used := fit(image, box.adjusted(1, 1, -1, -1)), image)
        return used


class HeatMap(Cells):
    def paint(self, painter: QPainter) -> None:
        self._best, self._line = self.sweep and self.sweep.best, self.line
        super().paint(painter)

    def draw_cell(self, painter: QPainter, sweep: Sweep, cell: Cell, box: QRectF) -> QRectF:
        if math.isfinite(value := float(sweep.scores[cell])):
            colour = self.scale.colour(value)
            painter.fillRect(box.adjusted(0, 0, 0.5, 0.5), colour)
            text, best = f"{value:.3f}", cell == self._best
            wide = painter.fontMetrics().horizontalAdvance
            if best:
                text = f"{text} ★" if wide(f"{text} ★") < box.width() else "★"
            if wide(text) < box.width() and box.height() > self._line:
                painter.setPen(QColor("black" if colour.greenF() > 0.4 else "white"))
                painter.drawText(box, CENTRE, text)
        return box


class ThumbnailsPanel(Panel):
    def __init__(self, state: State, job: Job) -> None:
        super().__init__(state)
        self.sheets = [Thumbnails(state, ColourScale(name, self)) for name in (MAGNITUDE, SIGNED)]
        self.sheets[1].scale.suggest(-1, 1)
        self.pages = QStackedWidget()
        for sheet, title in zip(self.sheets, ("of peak", "y"), strict=True):
            self.pages.addWidget(holding(row(sheet, ColourBar(sheet.scale, title))))
        self.arrange(self.pages, caption_lines=1)
        self.caption.setText("Click a cell to make it the current scene.")
        self.watch(job, self._draw)

    def _draw(self, sweep: Sweep) -> None:
        self.pages.setCurrentIndex(index := int(sweep.score in CUT_SCORES))
        self.sheets[index].sweep = sweep
        self.sheets[index].update()


class SweepScoresPanel(Panel):
    """A curve for one parameter, and a heat map for two."""

    def __init__(self, state: State, job: Job) -> None:
        super().__init__(state)
        self.heat = HeatMap(state, ColourScale("viridis", self))
        self.plot = plot = Plot("", "", "0.000")
        self.lines = [plot.add(Strokes("muted")), plot.add(Strokes("accent", 2))]
        self.dots = plot.add(Dots(8, "accent"))
        self.bar = ColourBar(self.heat.scale, "score")
        self.pages = QStackedWidget()
        self.pages.addWidget(plot)
        self.pages.addWidget(holding(row(self.heat, self.bar)))
        self.arrange(self.pages, caption_lines=3)
        plot.held.connect(state.hold)
        plot.pressed.connect(lambda x, _: self._choose(x))
        self.watch(job, self._draw)

    def _choose(self, x: float) -> None:
        if sweep := self.heat.sweep:
            choose(self.state, sweep, (int(np.clip(round(x), 0, len(sweep.scores) - 1)),))

    def _draw(self, sweep: Sweep) -> None:
        self.heat.sweep, known = sweep, sweep.scores[np.isfinite(sweep.scores)]
        self.pages.setCurrentIndex(len(sweep.axes) - 1)
        if known.size:
            self.heat.scale.suggest(known.min() - 1e-6, known.max() + 1e-6)
        self.heat.update()
        if len(sweep.axes) == 1:
            self._draw_curve(sweep)
        progress = f"So far {sweep.done / sweep.total:.0%}. " * (sweep.done < sweep.total)
        skipped = f" Skipped: {sweep.problems[0]}." if sweep.problems else ""
        thin = " The thin line is the other half." * (
            sweep.held_out is not None and len(sweep.axes) == 1
        )
        self.caption.setText(progress + sweep.describe() + thin + skipped)

    def _draw_curve(self, sweep: Sweep) -> None:
        (axis,), steps = sweep.axes, np.arange(len(sweep.scores))
        other = sweep.scores * np.nan if sweep.held_out is None else sweep.held_out[:, 0]
        for strokes, values in zip(self.lines, (other, sweep.scores), strict=True):
            points = np.column_stack([steps, values])[np.isfinite(values)]
            strokes.set_segments(segments_of(points))
        self.dots.set_points(points)
        known = np.concatenate([other[np.isfinite(other)], points[:, 1]])
        if known.size:
            self.plot.show_range((0, max(steps[-1], 1)), (known.min() - 1e-3, known.max() + 1e-3))
        self.plot.x_ticks, self.plot.y_label = dict(enumerate(axis.labels)), SCORES[sweep.score]
        self.plot.label_x(axis.title)
