"""What all panels share: the current scene and its history, and the zoom and cursor."""

from typing import Any

from PySide6.QtCore import QObject, QPointF, Signal, SignalInstance

from salgui.scene.cache import footprint
from salgui.scene.scene import Scene

MOST_STEPS = 500
MOST_BYTES = 2**30


class Viewport(QObject):
    """The zoom, pan and cursor that every view of the stimulus follows."""

    moved = Signal()
    pointed = Signal(object)  # a QPointF in image coordinates, or None

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.zoom = 1.0
        self.centre: QPointF | None = None

    def look(self, zoom: float = 1.0, centre: QPointF | None = None) -> None:
        """Magnify around a point. At a zoom of 1 the stimulus fits, and is centred."""
        self.zoom, self.centre = (min(zoom, 1000.0), centre) if zoom > 1.001 else (1.0, None)
        self.moved.emit()


class _Group(QObject):
    changed = Signal()


class State(QObject):
    """Every edit, wherever it comes from, replaces the scene here."""

    changed = Signal()

    def __init__(self, scene: Scene, parent: QObject) -> None:
        super().__init__(parent)
        self.scene = scene
        self.viewport = Viewport(self)
        self.past: list[Scene] = []
        self.future: list[Scene] = []
        self._groups: dict[str, _Group] = {}
        self._holding = self._step_open = False

    def changed_in(self, group: str) -> SignalInstance:
        """Like `changed`, for one group of parameters. Most controls then need not be asked."""
        if group not in self._groups:
            self._groups[group] = _Group(self)
        return self._groups[group].changed

    def hold(self, held: bool) -> None:
        """All edits from hold(True) to hold(False), such as those of a drag, undo as one step."""
        self._holding, self._step_open = held, False

    def set(self, scene: Scene) -> None:
        if scene.unpointed() != self.scene.unpointed():
            if not self._step_open:
                self._remember(self.scene)
            self._step_open = self._holding
            self.future.clear()
        self._show(scene)

    def edit(self, group: str, **changes: Any) -> None:
        self.set(self.scene.edited(group, **changes))

    def point_at(self, x: float, y: float, item: int | None = None) -> None:
        self.set(self.scene.pointing_at(max(round(x), 0), max(round(y), 0), item))

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: list[Scene], target: list[Scene]) -> None:
        if source:
            self._step_open = False
            target.append(self.scene)
            self._show(source.pop())

    def _remember(self, scene: Scene) -> None:
        self.past.append(scene)
        del self.past[:-MOST_STEPS]
        while len(self.past) > 1 and self._bytes_in_past() > MOST_BYTES:
            del self.past[0]

    def _bytes_in_past(self) -> int:
        pictures = (
            getattr(each.stimulus, "pixels", None)
            for scene in self.past
            for each in (scene, scene.pinned or scene)
        )
        return footprint({id(pixels): pixels for pixels in pictures})

    def _show(self, scene: Scene) -> None:
        if scene == self.scene:
            return
        previous, self.scene = self.scene, scene
        if scene.stimulus.shape != previous.stimulus.shape:
            self.viewport.look()
        for name, group in [*self._groups.items()]:
            if scene.group(name) != previous.group(name):
                group.changed.emit()
        self.changed.emit()
