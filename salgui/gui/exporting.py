"""Export the current display, or a seeded set of its kind."""

from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QInputDialog, QWidget

from salgui.gui.state import State
from salgui.gui.worker import Failure, Lane, Task
from salgui.stimuli.recipes import MAX_DISPLAYS
from salgui.stimuli.stimulus import Display


class Exporter(QObject):
    started = Signal()
    progressed = Signal(int, int)
    reported = Signal(str, bool)  # the outcome, and whether it is a problem

    def __init__(self, state: State, window: QWidget) -> None:
        super().__init__(window)
        self._state, self._window = state, window
        self.lane = Lane(self)

    def ask(self) -> None:
        display = self._state.scene.stimulus
        if self.lane.busy:
            self.reported.emit("The last export is still being written.", True)
        elif not isinstance(display, Display):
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
        dialog = QFileDialog(self._window, "Choose where to make a folder for the displays")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(lambda name: self._export(display, number, Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _export(self, display: Display, number: int, parent: Path) -> None:
        def work() -> Path:
            from salgui.files.displays import seeded_set, write_displays

            folder = next(path for n in count(1) if not (path := parent / f"displays-{n}").exists())
            write_displays(
                folder, seeded_set(display, number), lambda n: self.progressed.emit(n, number)
            )
            return folder

        self.lane.submit([Task(work, self._done)])
        self.started.emit()

    def _done(self, result: Path | Failure) -> None:
        if isinstance(result, Failure):
            self.reported.emit(f"Could not export: {result.message}", True)
        else:
            self.reported.emit(f"Wrote the images, masks and tables to {result}", False)
