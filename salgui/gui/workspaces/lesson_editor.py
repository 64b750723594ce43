"""Build a lesson: its steps in order, and each one's words, panels and controls."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QTabWidget,
)

from salgui.gui.course import Course
from salgui.gui.questions import Answer, ask
from salgui.gui.state import State
from salgui.gui.widgets.basics import button, column, holding, push, row
from salgui.gui.widgets.form import Form
from salgui.scene.lesson import MOST_PANELS, Words, in_rows
from salgui.scene.parameters import EDITABLE

# The others need the context of their own workspace.
_GROUPS = "asymmetry", "finish", "popout", "graph", "feasibility", "display", "view"
_POINTING = "inspect_x", "inspect_y", "selected", "audit_row", "enlarge", "remove"
CONTROLS = {
    f"{group}.{name}": f"{group.capitalize()}: {spec.label}"
    for group in _GROUPS
    for name, spec in EDITABLE[group].specs().items()
    if name not in _POINTING
}
_CHECKED = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked}


class Checklist(QListWidget):
    def __init__(self, titles: Mapping[str, str]) -> None:
        super().__init__()
        self.entries = {name: QListWidgetItem(title, self) for name, title in titles.items()}

    def check(self, names: list[str]) -> None:
        with QSignalBlocker(self):
            for name, entry in self.entries.items():
                entry.setCheckState(_CHECKED[name in names])

    def chosen(self, before: list[str]) -> list[str]:
        """The checked names, with those that were there before in their order."""
        checked = [name for name, e in self.entries.items() if e.checkState() == _CHECKED[True]]
        return [name for name in dict.fromkeys([*before, *checked]) if name in checked]


class LessonEditor(Form):
    def __init__(self, state: State, course: Course, views: Mapping[str, str]) -> None:
        self._course, specs = course, Words.specs()
        self.name, self.steps = QLineEdit(placeholderText="The lesson's title"), QListWidget()
        self.steps.setMaximumHeight(7 * self.steps.fontMetrics().height())
        self.title = QLineEdit(placeholderText=specs["title"].help)
        self.texts = {
            n: QPlainTextEdit(placeholderText=specs[n].help)
            for n in ("caption", "try_this", "question")
        }
        self.panels, self.sliders, tabs = Checklist(views), Checklist(CONTROLS), QTabWidget()
        tabs.addTab(holding(column(self.title, *self.texts.values())), "Words")
        tabs.addTab(self.panels, "Panels")
        tabs.addTab(self.sliders, "Controls")
        self.buttons = {
            "add_step": button("Add", "toggle", "Adds the scene on show as the next step"),
            "remove": button("Remove", "toggle", "Removes this step"),
            "up": button("Up", "toggle", "Moves this step forward"),
            "down": button("Down", "toggle", "Moves this step back"),
        }
        self.take = push(
            "Use the scene on show", "Change it in any workspace, then come back here."
        )
        save, done = push("Save…", "Saves the lesson."), push("Done", "Shows the lesson.")
        ordering = row(*self.buttons.values())
        super().__init__(
            state, self.name, self.steps, ordering, tabs, self.take, top=row(save, done)
        )
        for each in self.buttons.values():
            each.setCheckable(False)
        for text in self.texts.values():
            text.setTabChangesFocus(True)
            text.textChanged.connect(self._write)
        self.title.textEdited.connect(self._write)
        self.name.textEdited.connect(course.rename)
        self.steps.currentRowChanged.connect(course.go)
        self.panels.itemChanged.connect(self._choose)
        self.sliders.itemChanged.connect(self._choose)
        self.buttons["add_step"].clicked.connect(lambda: self.commanded.emit("add_step"))
        self.buttons["remove"].clicked.connect(self._remove)
        self.buttons["up"].clicked.connect(lambda: course.move(-1))
        self.buttons["down"].clicked.connect(lambda: course.move(1))
        self.take.clicked.connect(lambda: course.edit(scene=state.scene))
        save.clicked.connect(lambda: self.commanded.emit("save_lesson"))
        done.clicked.connect(lambda: self.commanded.emit("show_lesson"))
        course.changed.connect(self._follow)
        state.changed.connect(self._compare)
        self._follow()

    def _remove(self) -> None:
        text = f"Remove step {self._course.index + 1}? That cannot be undone."
        ask(self.window(), text, {Answer.Yes: self._course.remove}, Answer.Cancel)

    def _words(self) -> Words:
        texts = {name: each.toPlainText() for name, each in self.texts.items()}
        return Words(self.title.text()).edited(**texts)

    def _write(self) -> None:
        if self._course.step:
            self._course.edit(words=self._words())

    def _choose(self) -> None:
        if step := self._course.step:
            before = [name for each in step.panels for name in each]
            panels = self.panels.chosen(before)[:MOST_PANELS]
            self._course.edit(
                panels=step.panels if panels == before else in_rows(panels),
                controls=tuple(self.sliders.chosen(list(step.controls))),
            )

    def _compare(self) -> None:
        step = self._course.step
        self.take.setEnabled(step is not None and step.scene != self.state.scene)

    def _follow(self) -> None:
        lesson, step = self._course.lesson, self._course.step
        if not (lesson and step):
            return
        if self.name.text() != lesson.title:
            self.name.setText(lesson.title)
        titles = [f"{n}. {each.words.title}" for n, each in enumerate(lesson.steps, 1)]
        with QSignalBlocker(self.steps):
            if titles != [self.steps.item(n).text() for n in range(self.steps.count())]:
                self.steps.clear()
                self.steps.addItems(titles)
            self.steps.setCurrentRow(self._course.index)
        if step.words != self._words():
            self.title.setText(step.words.title)
            for name, text in self.texts.items():
                with QSignalBlocker(text):
                    text.setPlainText(getattr(step.words, name))
        self.panels.check([name for each in step.panels for name in each])
        self.sliders.check(list(step.controls))
        self.buttons["remove"].setEnabled(len(titles) > 1)
        self._compare()
