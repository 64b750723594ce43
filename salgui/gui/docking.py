"""Docks, and the named arrangements of them that persist between sessions."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QByteArray, QObject, QSettings, QSize, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow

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


class _Built(dict[str, Panel]):
    """The panels that exist so far. Asking for another builds it."""

    def __init__(self, build: Callable[[str], Panel]) -> None:
        self._build = build

    def __missing__(self, name: str) -> Panel:
        return self._build(name)


class Docks(QObject):
    """Without `settings`, layouts are neither restored nor saved."""

    visibility_changed = Signal()
    switched = Signal(str)
    arranged = Signal()
    built = Signal(object)  # a panel, when it is first needed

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
        self._makers = {name: make for name, (_, make) in panels.items()}
        self.panels = _Built(self._build)
        self.docks: dict[str, QDockWidget] = {}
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

    def _build(self, name: str) -> Panel:
        self.panels[name] = panel = self._makers[name]()
        self.docks[name].setWidget(panel)
        self.built.emit(panel)
        return panel

    def _note(self, name: str, visible: bool) -> None:
        if visible:
            self.panels[name].show()
        self._seen[name] = visible
        self.visibility_changed.emit()

    def reveal(self, name: str) -> None:
        self.docks[name].show()
        self.docks[name].raise_()
        self.arranged.emit()

    def visible_panels(self) -> list[Panel]:
        return [self.panels[name] for name, seen in self._seen.items() if seen]

    def switch(self, name: str) -> None:
        if name == self.current and not self.overridden:
            return
        self.save()
        self.current, self.overridden = name, None
        self.restore()
        self.switched.emit(name)

    def override(self, layout: Split | None) -> None:
        """Show a layout in place of the workspace's, or with None the workspace's again."""
        if layout != self.overridden:
            self.save()
            self.overridden = layout
            self.restore()

    def restore(self, saved: object = None) -> None:
        if self.current is None:
            return
        self.reset()
        if saved:
            self._layouts[self.current] = saved
        saved = self._layouts.get(self.current)
        if not saved and self._settings:
            saved = self._settings.value(f"layouts/{self.current}")
        if isinstance(saved, QByteArray) and not (self.overridden or self.temporary):
            self._window.restoreState(saved)
        self.arranged.emit()

    def save(self) -> None:
        if self._settings and self.current and not (self.overridden or self.temporary):
            self._layouts.pop(self.current, None)
            self._settings.setValue(f"layouts/{self.current}", self._window.saveState())
            self._settings.setValue("workspace", self.current)

    def reset(self) -> None:
        """Put the current workspace's docks where they belong, and hide the others."""
        assert self.current is not None
        layout = self.overridden or self._workspaces[self.current].layout
        wanted = list(leaves(layout))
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
        sizes = dict(self._sizes(layout, self._window.size()))
        docks = [self.docks[name] for name in sizes]
        for dock in docks:
            dock.raise_()
        self._window.resizeDocks(docks, [s.width() for s in sizes.values()], Row.orientation)
        self._window.resizeDocks(docks, [s.height() for s in sizes.values()], Column.orientation)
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
