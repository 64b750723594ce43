"""A step's words and controls, and the stimulus alone."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer

import salgui.scene as stages
from salgui.gui.course import Course
from salgui.gui.state import State
from salgui.gui.widgets.basics import button, column, label, row
from salgui.gui.widgets.controls import control
from salgui.gui.widgets.entry import Entry
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.image_view import ImageView
from salgui.gui.widgets.layers import Dots, Strokes, box_segments
from salgui.gui.widgets.panel import Panel
from salgui.scene.scene import Scene

if TYPE_CHECKING:
    from salgui.scene.popout import Setting

FIXATION_MS = 800


class LessonPanel(Form):
    def __init__(self, state: State, course: Course) -> None:
        self._course, self._names = course, list[str]()
        self._known: Setting | None = None
        self.place, self.title = label(role="muted", wrap=True), label(role="title", wrap=True)
        self.words, self.task = label(wrap=True), label(role="task", wrap=True)
        self._holder = column(spacing=4)
        self.buttons = {
            "previous_step": button("‹", "toggle", "The step before (Page Up)"),
            "reset_step": button("Reset", "toggle", "Back to how this step began (R)"),
            "flash": button("Flash", "toggle", "Shows the stimulus for a moment (F)"),
            "hide_results": button("Hide", "toggle", "Hides or reveals the results (H)"),
            "next_step": button("›", "toggle", "The next step (Page Down)"),
        }
        steering = row(*self.buttons.values())
        super().__init__(
            state, self.place, self.title, self.words, self.task, self._holder, top=steering
        )
        for name, each in self.buttons.items():
            each.setCheckable(False)
            each.clicked.connect(lambda _=False, name=name: self.commanded.emit(name))
        self.need(self._setting, self._adapt)

    def build(self) -> Iterator[None]:
        yield from super().build()
        self._course.changed.connect(self._follow)
        self._follow()

    def _setting(self, scene: Scene) -> Setting | None:
        about_graph = any(name.startswith("popout.") for name in self._names)
        return stages.popout.setting(scene) if about_graph else None

    def _adapt(self, setting: Setting | None) -> None:
        self._known = setting
        for name, each in self.controls.items():
            if setting and name.startswith("popout."):
                each.set_automatic(getattr(setting.parameters, name.partition(".")[2]))

    def _follow(self) -> None:
        course, lesson, step = self._course, self._course.lesson, self._course.step
        if not (lesson and step):
            return
        words, hidden = step.words, course.hidden
        self.place.setText(f"{lesson.title} · {course.index + 1} of {len(lesson.steps)}")
        self.title.setText(words.question or "What do you expect?" if hidden else words.title)
        self.words.setText(words.caption * (not hidden))
        self.task.setText(f"Try: {words.try_this}")
        self.task.setVisible(bool(words.try_this) and not hidden)
        self.buttons["hide_results"].setText("Reveal" if hidden else "Hide")
        self.buttons["previous_step"].setEnabled(course.index > 0)
        self.buttons["next_step"].setEnabled(hidden or course.index + 1 < len(lesson.steps))
        if list(step.controls) != self._names:
            self._names = list(step.controls)
            self._show_controls()

    def _show_controls(self) -> None:
        for each in self.controls.values():
            each.hide()
            each.deleteLater()
        self.controls = {}
        for name in self._names:
            group, _, field = name.partition(".")
            self.controls[name] = control(self.state, group, field)
            self._holder.addWidget(self.controls[name])
        for entry in self.findChildren(Entry):  # which would take the lesson's keys for text
            entry.editingFinished.connect(entry.clearFocus)
        self._adapt(self._known)


class StimulusPanel(Panel):
    """A flash shows a fixation cross, then the stimulus for a moment, and then a blank field."""

    def __init__(self, state: State, course: Course) -> None:
        super().__init__(state)
        self.view, self._course = ImageView(state.viewport), course
        self._levels: tuple[np.ndarray, ...] = ()
        self.border = self.view.add(Strokes("border"))
        self.cross = self.view.add(Dots(24, "k", "w", "+"))
        self.phase = "shown"
        self._timer = QTimer(self, singleShot=True)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)
        self.arrange(self.view)
        self.need(lambda scene: stages.image.reductions(scene.stimulus), self._draw)
        course.flashed.connect(partial(self._enter, "fixation"))
        course.changed.connect(partial(self._enter, "shown"))

    def _draw(self, levels: tuple[np.ndarray, ...]) -> None:
        self._levels = levels
        self._paint()

    def _enter(self, phase: str) -> None:
        self.phase = phase
        self._paint()
        self._timer.stop()
        if lasting := {"fixation": FIXATION_MS, "flash": self.state.scene.view.flash}.get(phase):
            self._timer.start(lasting)

    def _advance(self) -> None:
        self._enter("flash" if self.phase == "fixation" else "blank")

    def _paint(self) -> None:
        if not self._levels:
            return
        height, width = shape = self._levels[0].shape[:2]
        self.border.set_segments(box_segments(-0.5, -0.5, width - 0.5, height - 0.5))
        self.cross.set_points([(width / 2 - 0.5, height / 2 - 0.5)] * (self.phase == "fixation"))
        if self.phase in ("shown", "flash"):
            self.view.draw_picture(self._levels)
        else:
            field = np.median(self._levels[-1], axis=(0, 1), keepdims=True).astype(np.uint8)
            self.view.fill(self.view.picture, field, shape=shape)
