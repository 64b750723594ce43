"""Save and open scenes and lessons, and ask before unsaved work is given up."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from salgui.files.places import SCENE_SUFFIX
from salgui.files.scenes import Saved, read_saved, read_shipped, write_lesson, write_scene
from salgui.gui.dialogs import ask_file, ask_to_save
from salgui.gui.layouts import layout_of, show_layout
from salgui.gui.questions import Answer, Then, ask
from salgui.gui.worker import Failure, Lane, Task
from salgui.gui.workspaces import VIEWS, WORKSPACES
from salgui.scene.lesson import Lesson
from salgui.scene.scene import Scene

if TYPE_CHECKING:
    from salgui.gui.window import Window


class Keeper(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._state, self._course = window, window.state, window.course
        self.lane = Lane(self)
        self.paths: dict[str, Path | None] = {"scene": None, "lesson": None}
        # As they were opened or last saved.
        self._scene: Scene | None = self._state.scene
        self._lesson: Lesson | None = None
        self._before = self._state.scene
        self._state.changed.connect(self._note_edit)
        self._course.loaded.connect(self._note_step)
        self._course.guard = self.leave_step

    def _note_step(self) -> None:
        self._scene, self.paths["scene"] = self._state.scene, None

    def _note_edit(self) -> None:
        """What is merely tried in a step is not worth saving, unless earlier edits were."""
        presenter = self._window.presenter
        trying = presenter.teaching and not presenter.editing and not self.paths["scene"]
        if trying and not self._differs(self._before):
            self._scene = self._state.scene
        self._before = self._state.scene

    def _differs(self, scene: Scene) -> bool:
        return scene.unpointed() != (self._scene and self._scene.unpointed())

    def _held_in(self, lesson: Lesson | None) -> bool:
        steps = lesson.steps if lesson and not self.paths["scene"] else ()
        return any(step.scene == self._state.scene for step in steps)

    def show_opened(self, scene: Scene) -> None:
        """Show another stimulus, which alone is no reason to ask about saving."""
        if not self.unsaved("scene"):
            self._scene = scene
        self.paths["scene"] = None
        self._state.set(scene)

    def unsaved(self, kind: str) -> bool:
        if kind == "lesson":
            return self._course.lesson not in (None, self._lesson)
        return self._differs(self._state.scene) and not self._held_in(self._lesson)

    def settle_step(self, then: Then) -> None:
        """In the editor, first ask whether a changed scene is to become the step's."""
        course, scene = self._course, self._state.scene

        def take() -> None:
            course.edit(scene=scene)
            then()

        if (
            self._window.presenter.editing
            and self.unsaved("scene")
            and not self._held_in(course.lesson)
        ):
            text = "The scene has changed. Use it for this step?"
            ask(self._window, text, {Answer.Yes: take, Answer.No: then}, Answer.Yes)
        else:
            then()

    def leave_step(self, then: Then) -> None:
        """Go on to replace the scene, once nothing in it can be lost unasked."""
        if self._window.presenter.editing and not self.paths["scene"]:
            self.settle_step(then)
        else:
            self.confirm(then, scene=not self._held_in(self._course.lesson), lesson=False)

    def show(self, saved: Saved, path: Path | None = None, recovered: bool = False) -> None:
        if saved.lesson:
            self._lesson, self.paths["lesson"] = None if recovered else saved.lesson, path
            self._window.presenter.editing = False
            self._course.begin(saved.lesson)
        if recovered or not saved.lesson:
            self._scene, self.paths["scene"] = None if recovered else saved.scene, path
            self._state.set(saved.scene)
            # Or an undo would bring back another file's scene, to be saved under this one's name.
            self._state.past.clear()
            show_layout(self._window, saved.layout)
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
        start = str(self._window.opener.last_folder())
        kinds = f"Scenes and lessons (*{SCENE_SUFFIX})"
        ask_file(self._window, "Open a scene or a lesson", start, kinds, self.open)

    def close_lesson(self, then: Then = int) -> None:
        def close() -> None:
            self._lesson = self.paths["lesson"] = None
            self._course.begin(None)
            then()

        self.confirm(close, scene=False)

    def confirm(self, then: Then, scene: bool = True, lesson: bool = True) -> None:
        """Go on once the user has saved or discarded what is unsaved."""
        if lesson and self.unsaved("lesson"):
            self._ask("lesson", partial(self.confirm, then, scene, lesson=False))
        elif scene and self.unsaved("scene"):
            self._ask("scene", then)
        else:
            then()

    def _ask(self, kind: str, then: Then) -> None:
        steps: dict[Answer, Then] = {
            Answer.Save: partial(self.save, kind, then=then),
            Answer.Discard: then,
        }
        ask(self._window, f"Save the changes to this {kind}?", steps, Answer.Save)

    def save(self, kind: str, anew: bool = False, then: Then = int) -> None:
        scene, lesson, layout = self._state.scene, self._course.lesson, layout_of(self._window)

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

        if (path := self.paths[kind]) and not anew:
            write(path)
        else:
            kinds = {kind.capitalize(): SCENE_SUFFIX[1:]}
            ask_to_save(
                self._window,
                f"Save the {kind}",
                kinds,
                write,
                str(path or self._window.opener.last_folder() / kind),
            )

    def _run(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        if self.lane.busy:  # where a later task would push out one that waits
            self._window.notice.say("The last file is still being saved. Try again in a moment.")
        else:
            self.lane.submit([Task(work, done)])
            self._window.status.work_started()

    def save_lesson(self, anew: bool = False) -> None:
        self.settle_step(partial(self.save, "lesson", anew))

    def save_shown(self) -> None:
        presenter = self._window.presenter
        if presenter.teaching and (presenter.editing or self.unsaved("lesson")):
            self.save_lesson()
        else:
            self.save("scene")

    def copy(self, language: str) -> None:
        window, scene, layout = self._window, self._state.scene, layout_of(self._window)
        seen = {
            name for name, dock in window.docks.docks.items() if dock.isVisible()
        } & VIEWS.keys()
        if window.docks.overridden:
            likest = max(WORKSPACES, key=lambda each: len(seen & WORKSPACES[each].panels))
            layout = replace(layout, workspace=likest)
        elif seen == WORKSPACES[layout.workspace or ""].panels & VIEWS.keys():
            layout = replace(layout, docks=None)

        def write() -> str:
            from salgui.files.recipes import as_command, as_python

            python = language == "python"
            return as_python(scene, layout.workspace or "") if python else as_command(scene, layout)

        def done(text: str | Failure) -> None:
            if isinstance(text, Failure):
                self._window.notice.say(f"Could not copy: {text.message}")
                return
            QApplication.clipboard().setText(text)
            kept = " It names a scene file that was saved for it." * (SCENE_SUFFIX in text)
            self._window.notice.say(f"Copied.{kept}", False, 4)

        self._run(write, done)
