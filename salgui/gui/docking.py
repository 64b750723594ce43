"""Docks, and the named arrangements of them that persist between sessions."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QByteArray, QObject, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow

from salgui.gui.building import Panels
from salgui.gui.widgets.panel import Panel


class Split:
    orientation: Qt.Orientation

    def __init__(self, *parts: "tuple[int, Split | str]") -> None:
        self.parts = parts

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)


class Row(Split):
    orientation = Qt.Orientation.Horizontal


class Column(Split):
    orientation = Qt.Orientation.Vertical


class Tabs(Split):
    """Docks in one place, the first in front."""


def leaves(part: Split | str) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    else:
        for _, inner in part.parts:
            yield from leaves(inner)


@dataclass(frozen=True)
class Workspace:
    title: str
    layout: Split

    @property
    def panels(self) -> set[str]:
        return set(leaves(self.layout))


class Docks(QObject):
    """Without `settings`, layouts are neither restored nor saved."""

    visibility_changed = Signal()
    switched = Signal(str)
    arranged = Signal()

    def __init__(
        self,
        window: QMainWindow,
        panels: Mapping[str, tuple[str, Callable[[], Panel]]],
        workspaces: Mapping[str, Workspace],
        settings: QSettings | None,
    ) -> None:
        super().__init__(window)
        self._window, self._workspaces, self._settings = window, workspaces, settings
        self.current: str | None = None
        self.overridden: Split | None = None
        self._layouts: dict[str, object] = {}  # that came with a scene
        self.temporary = False  # changes to the layout are not to be saved
        self.docks: dict[str, QDockWidget] = {}
        self.panels = Panels({name: make for name, (_, make) in panels.items()}, self.docks)
        self._turn = QTimer(self, singleShot=True, interval=1)
        self._turn.timeout.connect(self.restore)
        self._revealed: list[str] = []  # while the layout waits for its panels
        self._seen = dict.fromkeys(panels, False)
        window.setDockNestingEnabled(True)
        for name, (title, _) in panels.items():
            self.docks[name] = dock = QDockWidget(title, window)
            dock.setObjectName(name)
            dock.hide()
            # Unlike isVisible(), this signal knows when a dock is behind another's tab.
            dock.visibilityChanged.connect(partial(self._note, name))
            dock.toggleViewAction().triggered.connect(dock.raise_)
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)

    def _note(self, name: str, visible: bool) -> None:
        if visible:
            self.panels[name].show()
        self._seen[name] = visible
        self.visibility_changed.emit()

    @property
    def busy(self) -> bool:
        """Whether the layout is still waiting for its panels."""
        return self._turn.isActive()

    def reveal(self, name: str) -> None:
        if self.busy:
            self._revealed.append(name)
            return
        self.docks[name].show()
        self.docks[name].raise_()
        self.arranged.emit()

    def visible_panels(self) -> list[Panel]:
        return [self.panels[name] for name, seen in self._seen.items() if seen]

    def switch(self, name: str) -> None:
        if name == self.current and not self.overridden:
            return
        self.save()
        self.current, self.overridden, self._revealed = name, None, []
        self.restore()
        self.switched.emit(name)

    def override(self, layout: Split | None) -> None:
        """Show a layout in place of the workspace's, or with None the workspace's again."""
        if layout != self.overridden:
            self.save()
            self.overridden = layout
            self.restore()

    def restore(self, saved: object = None) -> None:
        """Arrange the docks: at once, or when their panels have been built between frames."""
        if self.current is None:
            return
        if saved:
            self._layouts[self.current] = saved
        missing = [name for name in leaves(self._layout()) if name not in self.panels]
        if missing and any(self._seen.values()):  # an empty window has nothing to keep responsive
            self.panels.prepare(missing)
            self._turn.start()
            return
        self.reset()
        saved = self._layouts.get(self.current)
        if not saved and self._settings:
            saved = self._settings.value(f"layouts/{self.current}")
        if isinstance(saved, QByteArray) and not (self.overridden or self.temporary):
            self._window.restoreState(saved)
        while self._revealed:
            self.reveal(self._revealed.pop(0))
        self.arranged.emit()

    def save(self) -> None:
        if self._settings and self.current and not (self.overridden or self.temporary or self.busy):
            self._layouts.pop(self.current, None)
            self._settings.setValue(f"layouts/{self.current}", self._window.saveState())
            self._settings.setValue("workspace", self.current)

    def _layout(self) -> Split:
        assert self.current is not None
        return self.overridden or self._workspaces[self.current].layout

    def reset(self) -> None:
        """Put the current workspace's docks where they belong, and hide the others."""
        self._turn.stop()
        wanted, whole = list(leaves(layout := self._layout())), self._window.layout()
        assert whole
        whole.setEnabled(False)  # or each dock that appears would have all the others laid out
        for dock in self.docks.values():
            dock.hide()
            dock.setFloating(False)
            # The far side is where a dock appears when it is opened from the View menu.
            self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
        self._window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, self.docks[wanted[0]])
        self._split(layout)
        for name in wanted:
            self.panels[name].show()
            self.docks[name].show()
        whole.setEnabled(True)
        sizes = dict(self._sizes(layout, self._window.size()))
        docks = [self.docks[name] for name in sizes]
        for dock in docks:
            dock.raise_()
        self._window.resizeDocks(docks, [s.width() for s in sizes.values()], Row.orientation)
        self._window.resizeDocks(docks, [s.height() for s in sizes.values()], Column.orientation)
        whole.activate()
        self.arranged.emit()

    def _split(self, split: Split) -> None:
        firsts = [self.docks[next(leaves(part))] for _, part in split.parts]
        for before, after in pairwise(firsts):
            if isinstance(split, Tabs):
                self._window.tabifyDockWidget(before, after)
            else:
                self._window.splitDockWidget(before, after, split.orientation)
        for _, part in split.parts:
            if isinstance(part, Split):
                self._split(part)

    def _sizes(self, part: Split | str, size: QSize) -> Iterator[tuple[str, QSize]]:
        if isinstance(part, str | Tabs):
            yield next(leaves(part)), size
            return
        across = isinstance(part, Row)
        fixed = [
            0 if share else self.panels[next(leaves(p))].minimumWidth() for share, p in part.parts
        ]
        room = (size.width() if across else size.height()) - sum(fixed)
        for (share, inner), least in zip(part.parts, fixed, strict=True):
            length = least + room * share // sum(share for share, _ in part.parts)
            yield from self._sizes(
                inner, QSize(length, size.height()) if across else QSize(size.width(), length)
            )
