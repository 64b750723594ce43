"""The one path from a new scene to the screen."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from salgui.gui.job import Job
from salgui.gui.state import State
from salgui.gui.widgets.panel import Panel
from salgui.gui.worker import Lane, Task

# The slower results wait, so as not to hold up the main ones: longer if edits come thick and fast.
_LATER_MS, _HURRIED_MS = 12, 90


class Updater(QObject):
    """Computes what the visible panels need: the main results first, then the slower ones."""

    started = Signal()
    timed = Signal(float)

    def __init__(
        self, state: State, visible: Callable[[], list[Panel]], jobs: list[Job], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._state, self._visible = state, visible
        self._main, self._following, self._jobs = Lane(self), Lane(self), jobs
        self.lanes = (self._main, self._following, *(job.lane for job in jobs))
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.update)
        self._hurried = False
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._follow)
        self._main.finished.connect(self._main_finished)
        state.changed.connect(self.update)

    @property
    def busy(self) -> bool:
        return (
            self._soon.isActive() or self._later.isActive() or any(lane.busy for lane in self.lanes)
        )

    def update_soon(self) -> None:
        self._soon.start()

    def update(self) -> None:
        self._hurried |= self._main.busy or self._following.busy
        for panel in self._visible():
            panel.expect()
        self.started.emit()
        self._main.submit(self._tasks(follows=False))

    def _tasks(self, follows: bool) -> list[Task]:
        panels = self._visible()
        kinds = {*map(type, panels)}
        return [task for panel in panels for task in panel.tasks(follows, kinds)]

    def _main_finished(self, seconds: float) -> None:
        self.timed.emit(seconds)
        if not self._later.isActive():
            self._later.start(_HURRIED_MS if self._hurried else _LATER_MS)
            self._hurried = False

    def _follow(self) -> None:
        wanted = {panel.job for panel in self._visible()}
        for job in self._jobs:
            job.follow(self._state.scene, job in wanted)
        if tasks := self._tasks(follows=True):
            self._following.submit(tasks)

    def stop(self) -> None:
        self._soon.stop()
        self._later.stop()
        self._main.stop()
        self._following.stop()
        for job in self._jobs:
            job.stop()
        for panel in self._visible():
            panel.mark_stopped()
