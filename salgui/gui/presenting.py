"""What the window shows of a lesson, and the full-screen presentation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDockWidget

from salgui.gui import theme
from salgui.gui.docking import Column, Row, Split
from salgui.gui.widgets.controls import Control
from salgui.gui.workspaces import VIEWS
from salgui.scene.lesson import Step, Words, in_rows

if TYPE_CHECKING:
    from salgui.gui.window import Window

# The panels that need more of a row than the others.
_WIDTHS = {"planes": 3, "inspector": 3, "transform": 4, "scores": 4}
_FLAT = {"hat", "sorted", "spectrum", "margins"}


class Presenter(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._course = window, window.course
        self.teaching = self.editing = self.presenting = False
        self._before = Qt.WindowState.WindowNoState
        self._course.changed.connect(self.arrange)
        self._course.entered.connect(self._enter)
        window.docks.switched.connect(self._leave)

    def _enter(self) -> None:
        self.teaching = True
        self.arrange()
        self._window.docks.reveal(self._side)

    @property
    def _side(self) -> str:
        return "lesson_editing_controls" if self.editing else "lesson_controls"

    def _leave(self) -> None:
        self.teaching = self._course.hidden = False
        self.arrange()

    def return_to_lesson(self, editing: bool | None = None) -> None:
        self.editing = self.editing if editing is None else editing
        if self._course.lesson:
            self._enter()
        elif editing:
            self.add_step()

    def add_step(self) -> None:
        """Make a step of the scene, its two main views, and the controls that were changed."""
        window, step = self._window, self._course.step
        if not (step and self.teaching):
            seen = window.docks.visible_panels()
            views = [name for name in VIEWS if window.docks.panels.get(name) in seen]
            controls = [each for panel in seen for each in panel.findChildren(Control)]
            changed = [each.objectName() for each in controls if each.isVisible() and each.changed]
            step = Step(window.state.scene, Words(), in_rows(views[:2]), tuple(changed[:4]))
        self.editing = True
        self._course.insert(Step(window.state.scene, Words("New step"), step.panels, step.controls))

    def _views(self) -> Split | str:
        step = self._course.step
        rows = [[name for name in row if name in VIEWS] for row in step.panels] if step else []
        if self._course.hidden or not any(rows):
            return "stimulus"
        heights = [2 if _FLAT.issuperset(row) else 3 for row in rows if row]
        parts = [Row(*((_WIDTHS.get(name, 2), name) for name in row)) for row in rows if row]
        return Column(*zip(heights, parts, strict=True))

    def arrange(self) -> None:
        window, course = self._window, self._course
        self.teaching = self.teaching and course.lesson is not None
        parts: list[tuple[int, Split | str]] = [(0, self._side)] * self.teaching + [
            (1, self._views())
        ]
        # Type for the back of a room, as large as the screen's height leaves room for.
        size = min(max(window.screen().size().height() / 720, 1), 2) * (1.5 if self.teaching else 1)
        if self.presenting:
            theme.magnify(size)
        window.docks.override(Row(*parts) if self.teaching or course.hidden else None)
        if self.teaching and self._side == "lesson_controls":
            window.setFocus()  # so that the keys reach the lesson, and no entry box
        commands = window.commands
        for name in ("next_step", "previous_step", "reset_step"):
            commands[name].setEnabled(self.teaching)
        for name in ("hide_results", "flash"):
            commands[name].setEnabled(self.teaching or self.presenting)
        for name in ("lesson", "save_lesson", "close_lesson"):
            commands[name].setEnabled(course.lesson is not None)
        commands["hide_results"].setChecked(course.hidden)
        commands["present"].setChecked(self.presenting)
        if shown := "lesson" if self.teaching else window.docks.current:
            commands[shown].setChecked(True)

    def flash(self) -> None:
        self._course.hide(True)
        self._course.flashed.emit()

    def present(self, presenting: bool) -> None:
        window, features = self._window, QDockWidget.DockWidgetFeature
        if presenting == self.presenting:
            return
        window.docks.save()
        self.presenting = self._course.guessing = window.docks.temporary = presenting
        step = self._course.step
        self._course.hidden = bool(presenting and self.teaching and step and step.words.question)
        self.editing &= not presenting
        for bar in (window.menuBar(), window.toolbar, window.statusBar()):
            bar.setVisible(not presenting)
        usual = (
            features.DockWidgetClosable | features.DockWidgetMovable | features.DockWidgetFloatable
        )
        for dock in window.docks.docks.values():
            dock.setFeatures(features.NoDockWidgetFeatures if presenting else usual)
        if presenting:
            self._before = window.windowState()
            window.notice.say(
                "Esc ends the presentation. H hides the results, F flashes.", False, 3
            )
        else:
            theme.magnify(1)
        window.settle()
        window.setWindowState(Qt.WindowState.WindowFullScreen if presenting else self._before)
        self._course.changed.emit()
        window.docks.restore()
