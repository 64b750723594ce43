"""The open lesson, the step that it is at, and the edits to it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import call
from typing import Any

from PySide6.QtCore import QObject, Signal

from salgui.gui.state import State
from salgui.scene.lesson import MOST_STEPS, Lesson, Step


class Course(QObject):
    loaded = Signal()  # a step's scene has replaced the one that was showing
    entered = Signal()  # a step is to be shown
    changed = Signal()
    flashed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state = state
        self.lesson: Lesson | None = None
        self.index = 0
        self.guard: Callable[[Callable[[], object]], object] = call  # lets a scene be replaced
        self.hidden = False  # the results, so that a class can guess
        self.guessing = False  # steps that ask for a guess start hidden

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.index] if self.lesson else None

    def begin(self, lesson: Lesson | None) -> None:
        self.lesson, self.index, self.hidden = lesson, 0, False
        self._load(0)
        self.changed.emit()

    def go(self, index: int) -> None:
        if self.lesson and 0 <= index < len(self.lesson.steps):
            self.guard(partial(self._load, index))
            self.changed.emit()

    def _load(self, index: int) -> None:
        if self.lesson:
            self.index, step = index, self.lesson.steps[index]
            self.hidden = self.guessing and bool(step.words.question)
            self._state.set(step.scene)
            self._state.viewport.look()
            for signal in (self.loaded, self.entered, self.changed):
                signal.emit()

    def forward(self) -> None:
        if self.hidden:
            self.hide(False)
        else:
            self.go(self.index + 1)

    def hide(self, hidden: bool) -> None:
        if hidden != self.hidden:
            self.hidden = hidden
            self.changed.emit()

    def _set_steps(self, steps: list[Step], index: int) -> None:
        self.lesson = Lesson(self.lesson.title if self.lesson else "My lesson", tuple(steps))
        self.index = index
        self.changed.emit()

    def _steps(self) -> list[Step]:
        return list(self.lesson.steps) if self.lesson else []

    def rename(self, title: str) -> None:
        if self.lesson:
            self.lesson = replace(self.lesson, title=title)
            self.changed.emit()

    def edit(self, **changes: Any) -> None:
        steps = self._steps()
        steps[self.index] = replace(steps[self.index], **changes)
        self._set_steps(steps, self.index)

    def insert(self, step: Step) -> None:
        """Add a step after the present one."""
        if len(steps := self._steps()) < MOST_STEPS:
            steps.insert(index := self.index + 1 if steps else 0, step)
            self._set_steps(steps, index)
            self.entered.emit()

    def move(self, by: int) -> None:
        if 0 <= (index := self.index + by) < len(steps := self._steps()):
            steps.insert(index, steps.pop(self.index))
            self._set_steps(steps, index)

    def remove(self) -> None:
        if len(steps := self._steps()) > 1:
            del steps[self.index]
            self._set_steps(steps, min(self.index, len(steps) - 1))
            self._load(self.index)
