"""The one path from a new scene to the screen."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from salgui.gui.state import State
from salgui.gui.widgets.panel import Panel
from salgui.gui.worker import Lane


class Updater(QObject):
    """Computes what the visible panels need: the main results first, then the slower ones."""

    started = Signal()
    timed = Signal(float)

    def __init__(self, state: State, visible: Callable[[], list[Panel]], parent: QObject) -> None:
        super().__init__(parent)
        self._state, self._visible = state, visible
        self._main, self._following = self.lanes = Lane(self), Lane(self)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.update)
        self._main.finished.connect(self._follow)
        state.changed.connect(self.update)

    @property
    def busy(self) -> bool:
        return self._soon.isActive() or any(lane.busy for lane in self.lanes)

    def update_soon(self) -> None:
        self._soon.start()

    def update(self) -> None:
        panels = self._visible()
        for panel in panels:
            panel.expect()
        self._main.submit([task for panel in panels for task in panel.tasks(follows=False)])
        self.started.emit()

    def _follow(self, seconds: float) -> None:
        self.timed.emit(seconds)
        if tasks := [task for panel in self._visible() for task in panel.tasks(follows=True)]:
            self._following.submit(tasks)

    def stop(self) -> None:
        self._soon.stop()
        for lane in self.lanes:
            lane.stop()
        for panel in self._visible():
            panel.mark_stopped()
