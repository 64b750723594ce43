"""All computing happens here, off the GUI thread."""

import logging
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from salgui.files.errors import explain
from salgui.models.compute import Stopped, should_stop

# Superseded work may finish within this many seconds. Dropping it all would freeze a drag.
PATIENCE = 0.5


@dataclass(frozen=True)
class Failure:
    message: str


@dataclass(frozen=True)
class Task:
    """`work` runs on a worker thread; `done` gets its result, or a Failure, on the GUI thread."""

    work: Callable[[], Any]
    done: Callable[[Any], None]


def _attempt(work: Callable[[], Any]) -> Any:
    try:
        return work()
    except Stopped:
        raise
    except (ValueError, OSError, MemoryError) as error:
        return Failure(explain(error))
    except Exception as error:
        logging.getLogger("salgui").exception("A computation failed")
        return Failure(f"unexpected error: {error!r}")


class Lane(QObject):
    """One thread, which runs the latest batch of tasks that it was given."""

    finished = Signal(float)  # a batch ran to its end, in this many seconds
    _delivered = Signal(object, object)
    _ended = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        self._executor = ThreadPoolExecutor(1, thread_name_prefix="salgui-lane")
        self._waiting: Sequence[Task] | None = None
        self._stopping = self._closed = False
        self._delivered.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)

    def submit(self, tasks: Sequence[Task]) -> None:
        if self._closed:
            return
        if self.busy:
            self._waiting = tasks
        else:
            self._waiting, self._stopping, self.busy = None, False, True
            self._executor.submit(self._run, tasks)

    def stop(self) -> None:
        self._waiting, self._stopping = None, True

    def shutdown(self) -> None:
        self.stop()
        self._closed = True
        self._executor.shutdown()

    def _run(self, tasks: Sequence[Task]) -> None:
        start = time.perf_counter()

        def unwanted() -> bool:
            superseded = self._waiting is not None and time.perf_counter() - start > PATIENCE
            return self._stopping or superseded

        should_stop.set(unwanted)
        seconds = None
        try:
            for task in tasks:
                if unwanted():
                    return
                self._delivered.emit(task, _attempt(task.work))
            seconds = time.perf_counter() - start
        except Stopped:
            pass
        finally:
            self._ended.emit(seconds)

    def _deliver(self, task: Task, result: Any) -> None:
        if not self._stopping:
            task.done(result)

    def _end(self, seconds: float | None) -> None:
        complete, self.busy = not self._stopping, False
        if self._waiting is not None:
            self.submit(self._waiting)
        if complete and seconds is not None:
            self.finished.emit(seconds)
