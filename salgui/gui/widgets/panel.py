"""The base of every dock's content."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from salgui.gui import theme
from salgui.gui.job import Job
from salgui.gui.state import State
from salgui.gui.widgets.basics import column, holding, label, sentence
from salgui.gui.widgets.cover import Cover
from salgui.gui.widgets.steady import Steady
from salgui.gui.worker import Failure, Task
from salgui.scene.scene import Scene

_NOTHING = object()
_STALE_AFTER_MS = 150


@dataclass(eq=False)
class _Need:
    compute: Callable[[Scene], Any]
    draw: Callable[[Any], None]
    follows: bool
    scene: Scene | None = None
    result: Any = _NOTHING


class Panel(QWidget):
    """A view with a caption. It states what it needs of a scene, and draws what it is handed.

    It also says when it is out of date, and shows a problem in place of a result.
    """

    hinted = Signal(str)  # a reading for the status bar
    commanded = Signal(str)  # the name of one of the window's commands
    asked_to_open = Signal(object)  # the path of an image
    yields_to: type | None = None  # while such a panel is in view, all that this one needs follows

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.job: Job | None = None
        self._needs: list[_Need] = []
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.caption = label(role="caption", wrap=True)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.caption.setIndent(0)
        self.cover = Cover(self)
        self.message, self.badge = self.cover.message, self.cover.badge
        self._tools: QWidget | None = None
        self._late = QTimer(self, singleShot=True, interval=_STALE_AFTER_MS)
        self._late.timeout.connect(partial(self._mark, "Updating…"))

    def build(self) -> Iterator[None]:
        """Finish a panel that takes long to make, in short steps, once it is in its dock."""
        yield from ()

    def arrange(
        self, body: QWidget | QBoxLayout, tools: QBoxLayout | None = None, caption_lines: int = 0
    ) -> None:
        """Lay out the body, with controls above it and room for a caption below."""
        content = column(body)
        content.setStretch(0, 1)
        if caption_lines:
            # Reserved, so that the view keeps its size while the caption changes.
            theme.reserve_lines(self.caption, caption_lines)
            content.addWidget(Steady(self.caption))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        if tools:
            tools.setContentsMargins(8, 3, 4, 3)
            self._tools = bar = holding(tools)
            bar.setProperty("screen_only", True)
            grid.addWidget(bar, 0, 0)
        grid.addLayout(content, 1, 0)
        grid.setRowStretch(1, 1)
        self.cover.raise_()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._cover(self.badge.text(), self.message.text())

    def need(
        self, compute: Callable[[Scene], Any], draw: Callable[[Any], None], follows: bool = False
    ) -> None:
        """Have `draw` called with `compute(scene)` whenever that is a new object.

        `compute` runs on a worker thread and must not touch Qt. A need that `follows` waits for
        the main results.
        """
        self._needs.append(_Need(compute, draw, follows))

    def watch(self, job: Job, draw: Callable[[Any], None]) -> None:
        """Have `draw` called with each result of a job, which runs while the panel is in view."""
        self.job = job
        job.delivered.connect(lambda result: self._show(draw, result, True))
        if job.result is not None:
            self._show(draw, job.result, True)

    def read_out(self, x: int, y: int) -> dict[str, str]:
        """What the panel shows at a pixel of the stimulus."""
        return {}

    @property
    def stale(self) -> bool:
        behind = self.job is not None and not self.job.complete_for(self.state.scene)
        return behind or any(need.scene is not self.state.scene for need in self._needs)

    @property
    def problem(self) -> str | None:
        results = [self.job and self.job.result, *(need.result for need in self._needs)]
        return next((each.message for each in results if isinstance(each, Failure)), None)

    def tasks(self, follows: bool, in_view: set[type]) -> list[Task]:
        scene, yields = self.state.scene, self.yields_to in in_view
        return [
            Task(partial(need.compute, scene), partial(self._receive, need, scene))
            for need in self._needs
            if (need.follows or yields) == follows
        ]

    def expect(self) -> None:
        if self.stale and not self._late.isActive():
            self._late.start()

    def mark_stopped(self) -> None:
        self._late.stop()
        self._mark("Stopped: out of date. F5 starts again.")

    def _mark(self, text: str) -> None:
        if self.stale:
            waiting = all(need.result is _NOTHING for need in self._needs) and not (
                self.job and self.job.result
            )
            self._cover(text, "Getting ready…" if waiting else self.message.text())

    def _cover(self, badge: str, message: str) -> None:
        if badge or message or self.badge.text() or self.message.text():
            top = self._tools.sizeHint().height() if self._tools else 0
            self.cover.say(badge, message, self.rect().adjusted(0, top, 0, 0))

    def _receive(self, need: _Need, scene: Scene, result: Any) -> None:
        new = result is not need.result
        need.scene, need.result = scene, result
        self._show(need.draw, result, new)

    def _show(self, draw: Callable[[Any], None], result: Any, new: bool) -> None:
        if new and not isinstance(result, Failure):
            draw(result)
        self._cover("", sentence(self.problem) if self.problem else "")
        self._late.stop()
        self.expect()
