"""Export displays, scores, sweeps and figures, one at a time and off the GUI thread."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QMenu

from salgui.files.inputs import spare_scene
from salgui.files.tables import write_text
from salgui.gui.dialogs import ask_folder, ask_to_save
from salgui.gui.figures.commands import FigureCommands
from salgui.gui.job import Job
from salgui.gui.state import State
from salgui.gui.worker import Failure, Lane, Task
from salgui.stimuli.recipes import MAX_DISPLAYS
from salgui.stimuli.stimulus import Display

if TYPE_CHECKING:
    from salgui.gui.window import Window


class Exporter(QObject):
    started = Signal()
    progressed = Signal(int, int)
    reported = Signal(str, bool)  # the outcome, and whether it is a problem

    def __init__(self, state: State, window: Window) -> None:
        super().__init__(window)
        self._state, self._window = state, window
        self.lane = Lane(self)
        self._folder: Path | None = None

    def add_commands(self, file: QMenu, edit: QMenu) -> dict[str, QAction]:
        """Put figures, animations and arrays into the menus, and return the actions by name."""
        return FigureCommands(self._window, file, edit).actions

    def free(self) -> bool:
        """Whether an export can start. If not, the user is told."""
        if self.lane.busy:
            self.reported.emit("The last export is still being written.", True)
        return not self.lane.busy

    def start(
        self, work: Callable[[], Any], done: Callable[[Any], str] = "Wrote {}".format
    ) -> None:
        """`done` takes the result on the GUI thread, and returns what to tell the user."""

        def finish(result: Any) -> None:
            if isinstance(result, Failure):
                self.reported.emit(f"Could not export: {result.message}", True)
            else:
                self.reported.emit(done(result), False)

        self.lane.submit([Task(work, finish)])
        self.started.emit()

    def save(self, kinds: Mapping[str, str], stem: str, write: Callable[[Path, str], None]) -> None:
        """Ask for a file of one of the kinds, and have a worker write it."""
        scene = self._state.scene

        def work(path: Path, kind: str) -> Path:
            spare_scene(scene, path)
            write(path, kind)
            return path

        def chosen(path: Path, kind: str) -> None:
            self._folder = path.parent
            self.start(partial(work, path, kind))

        if self.free():
            folder = self._folder or self._window.opener.last_folder()
            ask_to_save(self._window, "Export", kinds, chosen, str(folder / stem))

    def ask(self) -> None:
        display = self._state.scene.stimulus
        if not self.free():
            return
        if not isinstance(display, Display):
            self.reported.emit("Only displays made here can be exported: generate one first.", True)
        elif isinstance(display.source, str):
            self._ask_where(display, 1)
        else:
            dialog = QInputDialog(self._window)
            dialog.setWindowTitle("Export displays")
            dialog.setLabelText(
                "How many? The first is this one, and the others take the next seeds."
            )
            dialog.setInputMode(QInputDialog.InputMode.IntInput)
            dialog.setIntRange(1, MAX_DISPLAYS)
            dialog.intValueSelected.connect(partial(self._ask_where, display))
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def _ask_where(self, display: Display, number: int) -> None:
        title = "Choose where to make a folder for the displays"
        ask_folder(self._window, title, partial(self._export, display, number))

    def ask_scores(self, job: Job) -> None:
        kinds = {
            "Summary as CSV": "csv",
            "Summary as LaTeX": "tex",
            "Each image's scores as CSV": "csv",
        }

        def text(result: Any, kind: str, path: Path) -> str:
            from salgui.analysis import reports

            if path.suffix.lower() == ".tex":
                return reports.summary_latex(result)
            return (
                reports.summary_csv(result) if "Summary" in kind else reports.per_image_csv(result)
            )

        self._ask_to_write(job, "Evaluate", kinds, text)

    def ask_sweep(self, job: Job) -> None:
        self._ask_to_write(
            job, "Sweep", {"Scores as CSV": "csv"}, lambda result, *_: result.as_csv()
        )

    def _ask_to_write(
        self, job: Job, workspace: str, kinds: dict[str, str], text: Callable[[Any, str, Path], str]
    ) -> None:
        result = job.result
        if (
            not job.complete_for(self._state.scene)
            or isinstance(result, Failure)
            or not result.total
        ):
            self.reported.emit(
                f"There is nothing to export until the {workspace} workspace has its results.", True
            )
        else:
            self.save(
                kinds, "scores", lambda path, kind: write_text(path, text(result, kind, path))
            )

    def _export(self, display: Display, number: int, parent: Path) -> None:
        def work() -> Path:
            from salgui.files.displays import seeded_set, write_displays

            folder = next(path for n in count(1) if not (path := parent / f"displays-{n}").exists())
            write_displays(
                folder, seeded_set(display, number), lambda n: self.progressed.emit(n, number)
            )
            return folder

        self.start(work)
