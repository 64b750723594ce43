"""Long work whose results stream in, shared by the panels that show it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from salgui.gui.worker import Failure, Lane, Task
from salgui.scene.scene import Scene

REPORT_EVERY = 0.25


class Job(QObject):
    """Runs `results(scene)` whenever `key(scene)` changes. Each result has `done` and `total`."""

    progressed = Signal(int, int)
    delivered = Signal(object)

    def __init__(
        self,
        key: Callable[[Scene], object],
        results: Callable[[Scene], Iterator[Any]],
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._key, self._results = key, results
        self.lane = Lane(self)
        self.result: Any = None
        self._running: object = None
        self._run: object = None
        self._answered = False

    def complete_for(self, scene: Scene) -> bool:
        return self._answered and self._running == self._key(scene)

    def follow(self, scene: Scene, wanted: bool) -> None:
        """Work that is no longer in view goes on for as long as it is still of use."""
        if (key := self._key(scene)) == self._running:
            return
        self.stop()
        self._running = None
        if wanted:
            self._running, self._run, self._answered = key, (run := object()), False

            def work() -> None:
                for result in self._results(scene):
                    self.lane.show(partial(self._take, run, result))

            self.lane.submit([Task(work, partial(self._take, run))])

    def stop(self) -> None:
        self.lane.stop()
        self._run = None
        if not self._answered:
            self._running = None

    def _take(self, run: object, result: Any) -> None:
        if run is not self._run or result is None:
            return
        self.result = result
        self._answered = isinstance(result, Failure) or result.done == result.total
        if not isinstance(result, Failure):
            self.progressed.emit(result.done, result.total)
        self.delivered.emit(result)
