"""All computing happens here, off the GUI thread."""

import gc
import logging
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from salgui.files.errors import explain
from salgui.models.compute import Stopped, checkpoint, should_stop

T = TypeVar("T")

# Superseded work may finish within this many seconds. Dropping it all would freeze a drag.
PATIENCE = 0.5
# Results are handed over together, to be painted once. A slow batch hands some over this often.
_GATHER_MS = 40
_SETTLE, _REST = 0.015, 0.1  # seconds for work to come to rest, and the longest that it rests
_modules = 0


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


def _spare_imports() -> None:
    """Keep the garbage collector off newly loaded libraries: walking them stalls the window."""
    global _modules
    if len(sys.modules) > _modules + 20:
        _modules = len(sys.modules)
        gc.freeze()


def _step_back() -> None:
    """Let the GUI thread go first when all cores are busy. Threads started from here do too."""
    if sys.platform == "linux":  # elsewhere this would apply to the whole process
        with suppress(OSError):
            os.nice(5)


class Lane(QObject):
    """One thread, which runs the latest batch of tasks that it was given."""

    finished = Signal(float)  # a batch ran to its end, in this many seconds
    _ended = Signal(object)
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        self._executor = ThreadPoolExecutor(1, "salgui-lane", _step_back)
        self._waiting: Sequence[Task] | None = None
        self._stopping = self._closed = False
        self._clear = Event()
        self._clear.set()
        self._results: deque[tuple[Task, Any]] = deque()
        self._slow = QTimer(self, interval=_GATHER_MS)
        self._slow.timeout.connect(self._deliver)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)
        self._posted.connect(self._perform, Qt.ConnectionType.QueuedConnection)

    def post(self, step: Callable[[], object]) -> None:
        """From a task, have the GUI thread take a step, even if the task has been stopped."""
        self._posted.emit(step)

    def call(self, step: Callable[[], T]) -> T:
        """From a task, have the GUI thread take a step, and wait for its result."""
        future: Future[T] = Future()

        def attempt() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(step())
                except Exception as error:
                    future.set_exception(error)

        checkpoint()
        # After a pause, or a series of steps would leave no turn for timers and painting.
        self.post(lambda: QTimer.singleShot(1, self, attempt))
        while not wait([future], 0.05).done:
            if should_stop.get()() and future.cancel():
                raise Stopped
        return future.result()

    def show(self, step: Callable[[], object]) -> None:
        """As `post`. Meanwhile the work rests at its checkpoints, so that drawing has a core."""

        def draw() -> None:
            step()
            QTimer.singleShot(5, self, self._clear.set)  # after the painting

        self._clear.clear()
        time.sleep(_SETTLE)
        self.post(draw)

    def _perform(self, step: Callable[[], object]) -> None:
        step()

    def submit(self, tasks: Sequence[Task]) -> None:
        if self._closed:
            return
        if self.busy:
            self._waiting = tasks
        else:
            self._waiting, self._stopping, self.busy = None, False, True
            self._slow.start()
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
            if not self._clear.wait(_REST):
                self._clear.set()
            superseded = self._waiting is not None and time.perf_counter() - start > PATIENCE
            return self._stopping or superseded

        should_stop.set(unwanted)
        seconds = None
        try:
            for task in tasks:
                if unwanted():
                    return
                self._results.append((task, _attempt(task.work)))
            seconds = time.perf_counter() - start
        except Stopped:
            pass
        finally:
            self._ended.emit(seconds)

    def _deliver(self) -> None:
        _spare_imports()
        while self._results:
            task, result = self._results.popleft()
            try:
                if not self._stopping:
                    task.done(result)
            except Exception:  # reported as usual, but the other results and the lane go on
                sys.excepthook(*sys.exc_info())

    def _end(self, seconds: float | None) -> None:
        self._slow.stop()
        self._deliver()
        complete, self.busy = not self._stopping, False
        if self._waiting is not None:
            self.submit(self._waiting)
        if complete and seconds is not None:
            self.finished.emit(seconds)
