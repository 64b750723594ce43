"""Save and open scenes and lessons, and ask before unsaved work is given up."""

from __future__ import annotations

from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QObject, QPointF, Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from salgui.files.places import SCENE_SUFFIX
from salgui.files.scenes import Layout, Saved, read_saved, read_shipped, write_lesson, write_scene
from salgui.gui.dialogs import ask_file, ask_to_save
from salgui.gui.worker import Failure, Lane, Task
from salgui.gui.workspaces import WORKSPACES
from salgui.scene.lesson import Lesson
from salgui.scene.scene import Scene

if TYPE_CHECKING:
    from salgui.gui.window import Window

Then = Callable[[], object]


class Keeper(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._state, self._course = window, window.state, window.course
        self.lane = Lane(self)
        self.paths: dict[str, Path | None] = {"scene": None, "lesson": None}
        # As they were opened or last saved.
        self._scene: Scene | None = self._state.scene
        self._lesson: Lesson | None = None
        self._course.entered.connect(self._note_step)

    def _note_step(self) -> None:
        self._scene, self.paths["scene"] = self._state.scene, None

    def show_opened(self, scene: Scene) -> None:
        """Show another stimulus, which alone is no reason to ask about saving."""
        if not self.unsaved("scene"):
            self._scene = scene
        self.paths["scene"] = None
        self._state.set(scene)

    def unsaved(self, kind: str) -> bool:
        if kind == "lesson":
            return self._course.lesson not in (None, self._lesson)
        presenter = self._window.presenter
        trying = presenter.teaching and not presenter.editing  # which a step invites
        return not trying and self._state.scene.unpointed() != (
            self._scene and self._scene.unpointed()
        )

    def layout(self) -> Layout:
        window, viewport = self._window, self._state.viewport
        x, y = viewport.centre.toTuple() if viewport.centre else (None, None)
        docks = None if window.docks.overridden else b64encode(window.saveState().data()).decode()
        return Layout(window.docks.current, viewport.zoom, x, y, docks)

    def show_layout(self, layout: Layout) -> None:
        if layout.workspace in WORKSPACES:
            self._window.docks.switch(layout.workspace)
            with suppress(ValueError):
                self._window.docks.restore(QByteArray(b64decode(layout.docks or "")))
        x, y = layout.centre_x, layout.centre_y
        self._state.viewport.look(layout.zoom, None if x is None or y is None else QPointF(x, y))

    def show(self, saved: Saved, path: Path | None = None, recovered: bool = False) -> None:
        if saved.lesson:
            self._lesson, self.paths["lesson"] = None if recovered else saved.lesson, path
            self._window.presenter.editing = False
            self._course.begin(saved.lesson)
        if recovered or not saved.lesson:
            self._scene, self.paths["scene"] = None if recovered else saved.scene, path
            self._state.set(saved.scene)
            self.show_layout(saved.layout)
        self._window.describe_scene()

    def load(self, read: Callable[[], Saved], show: Callable[[Saved], object]) -> None:
        def done(result: Saved | Failure) -> None:
            if isinstance(result, Failure):
                self._window.notice.say(f"Could not open {result.message}")
            else:
                self._window.notice.hide()
                self.confirm(partial(show, result), lesson=result.lesson is not None)

        self._window.opener.lane.submit([Task(read, done)])
        self._window.status.work_started()

    def open(self, path: Path) -> None:
        def show(saved: Saved) -> None:
            self.show(saved, path)
            self._window.opener.remember(path)

        self.load(partial(read_saved, path), show)

    def open_shipped(self, name: str) -> None:
        self.load(partial(read_shipped, name), self.show)

    def ask_open(self) -> None:
        start = str((self.paths["lesson"] or self.paths["scene"] or Path()).parent)
        kinds = f"Scenes and lessons (*{SCENE_SUFFIX})"
        ask_file(self._window, "Open a scene or a lesson", start, kinds, self.open)

    def close_lesson(self) -> None:
        self.confirm(partial(self._course.begin, None), scene=False)

    def confirm(self, then: Then, scene: bool = True, lesson: bool = True) -> None:
        """Go on once the user has saved or discarded what is unsaved."""
        if lesson and self.unsaved("lesson"):
            self._ask("lesson", partial(self.confirm, then, scene, lesson=False))
        elif scene and self.unsaved("scene"):
            self._ask("scene", then)
        else:
            then()

    def _ask(self, kind: str, then: Then) -> None:
        answer = QMessageBox.StandardButton
        box = QMessageBox(self._window, text=f"Save the changes to this {kind}?")
        box.setWindowTitle("salgui")
        box.setIcon(QMessageBox.Icon.Question)
        box.setStandardButtons(answer.Save | answer.Discard | answer.Cancel)
        box.setDefaultButton(answer.Save)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        steps: dict[object, Then] = {
            answer.Save: partial(self.save, kind, then=then),
            answer.Discard: then,
        }
        box.finished.connect(lambda chosen: steps.get(answer(chosen), int)())
        box.open()

    def save(self, kind: str, ask: bool = False, then: Then = int) -> None:
        scene, lesson, layout = self._state.scene, self._course.lesson, self.layout()

        def write(path: Path, _: str = "") -> None:
            def done(result: Failure | None) -> None:
                if result:
                    self._window.notice.say(f"Could not save: {result.message}")
                    return
                if kind == "scene":
                    self._scene = scene
                else:
                    self._lesson = lesson
                self.paths[kind] = path
                self._window.opener.remember(path)
                self._window.describe_scene()
                self._window.notice.say(f"Saved {path}", False, 3)
                then()

            work: Callable[[], None] = partial(write_scene, path, scene, layout)
            if kind == "lesson" and lesson:
                work = partial(write_lesson, path, lesson)
            self._run(work, done)

        if (path := self.paths[kind]) and not ask:
            write(path)
        else:
            kinds = {kind.capitalize(): SCENE_SUFFIX[1:]}
            ask_to_save(self._window, f"Save the {kind}", kinds, write, str(path or kind))

    def _run(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        if self.lane.busy:  # where a later task would push out one that waits
            self._window.notice.say("The last file is still being saved. Try again in a moment.")
        else:
            self.lane.submit([Task(work, done)])
            self._window.status.work_started()

    def save_shown(self) -> None:
        presenter = self._window.presenter
        editing = presenter.teaching and (presenter.editing or self.unsaved("lesson"))
        self.save("lesson" if editing else "scene")

    def copy(self, language: str) -> None:
        scene, workspace = self._state.scene, self._window.docks.current or ""
        if self._window.presenter.teaching and (step := self._course.step):
            shown = {name for row in step.panels for name in row}
            workspace = max(WORKSPACES, key=lambda each: len(shown & WORKSPACES[each].panels))

        def write() -> str:
            from salgui.files import recipes

            return getattr(recipes, f"as_{language}")(scene, workspace)

        def done(text: str | Failure) -> None:
            if isinstance(text, Failure):
                self._window.notice.say(f"Could not copy: {text.message}")
                return
            QApplication.clipboard().setText(text)
            kept = " It names a scene file that was saved for it." * (SCENE_SUFFIX in text)
            self._window.notice.say(f"Copied.{kept}", False, 4)

        self._run(write, done)
