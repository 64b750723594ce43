"""Keep the session on disk while it runs, and bring back one that ended in a crash."""

from __future__ import annotations

import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from salgui.files.places import SCENE_SUFFIX, data_folder
from salgui.files.scenes import Saved, read_saved, write_session
from salgui.gui.layouts import layout_of
from salgui.gui.worker import Failure, Lane, Task

if TYPE_CHECKING:
    from salgui.gui.window import Window

_FILE = f"session{SCENE_SUFFIX}"
# Lies in a folder from its recovery until its scene has been computed, in case that crashes too.
_TRIED = "tried"


def _lock(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # only the end of its process frees it
    return lock


def abandoned() -> list[Path]:
    """The folders of the sessions that did not close, the latest last."""
    found = []
    for file in (data_folder() / "sessions").glob(f"*/{_FILE}"):
        with suppress(OSError):
            if (lock := _lock(file.parent)).tryLock(0):
                lock.unlock()
                found.append((file.stat().st_mtime_ns, file.parent))
    return [folder for _, folder in sorted(found)]


class Recovery(QObject):
    def __init__(self, window: Window, active: bool) -> None:
        super().__init__(window)
        self._window, self.lane = window, Lane(self)
        self._folder = data_folder() / "sessions" / uuid.uuid4().hex
        self._lock, self._warned = _lock(self._folder), False
        self._recovered: list[Path] = []
        self._soon = QTimer(self, singleShot=True, interval=700)
        self._soon.timeout.connect(self._keep)
        for signal in (window.state.changed, window.course.changed) * active:
            signal.connect(self._note)

    def _note(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _keep(self) -> None:
        if self._recovered and self._window.updater.lanes[0].busy:
            self._soon.start()
        else:
            self.lane.submit([Task(self._writer(), self._kept)])

    def _writer(self) -> Callable[[], None]:
        window, keeper = self._window, self._window.keeper
        lesson = window.course.lesson if keeper.unsaved("lesson") else None
        saved, replaced = Saved(window.state.scene, layout_of(window), lesson), self._recovered
        self._recovered = []

        def write() -> None:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            write_session(self._folder / _FILE, saved)
            for folder in replaced:
                shutil.rmtree(folder, ignore_errors=True)

        return write

    def _kept(self, result: Failure | None) -> None:
        if result and not self._warned:
            self._warned = True
            self._window.notice.say(f"A crash would now lose unsaved work. {result.message}")

    def offer(self, automatic: bool) -> None:
        if not (folders := abandoned()):
            return
        if automatic and not (folders[-1] / _TRIED).exists():
            self.recover()
        else:
            text = "A session ended unexpectedly. File ▸ Recover Session brings it back."
            self._window.notice.say(text, False)

    def recover(self) -> None:
        if not (folders := [each for each in abandoned() if each not in self._recovered]):
            self._window.notice.say("There is no session to recover.", False)
            return

        def read(folder: Path) -> Saved:
            with suppress(OSError):
                (folder / _TRIED).touch()
            try:
                return read_saved(folder / _FILE)
            except ValueError:  # which must not stand in the way of older sessions
                (folder / _FILE).rename(folder / f"damaged-{_FILE}")
                raise

        def show(saved: Saved) -> None:
            self._recovered.append(folders[-1])
            self._window.keeper.show(saved, recovered=True)
            lesson = " Its unsaved lesson is in the Lessons menu." * bool(saved.lesson)
            text = f"The last session ended unexpectedly. This is its scene.{lesson}"
            self._window.notice.say(text, False)
            self._soon.start()

        self._window.keeper.load(partial(read, folders[-1]), show)

    def end(self, regular: bool) -> None:
        """A session that the user did not close, but a signal ended, stays to be recovered."""
        self._soon.stop()
        self.lane.shutdown()
        if not regular and self._window.isWindowModified():
            with suppress(OSError):
                self._writer()()
            self._lock.unlock()
            return
        self._lock.unlock()
        for folder in (self._folder, *self._recovered):
            shutil.rmtree(folder, ignore_errors=True)
