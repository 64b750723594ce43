"""What all panels share: the current scene, and the zoom and cursor on its stimulus."""

from typing import Any

from PySide6.QtCore import QObject, QPointF, Signal

from salgui.scene.scene import Scene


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


class State(QObject):
    """Every edit, wherever it comes from, replaces the scene here."""

    changed = Signal()

    def __init__(self, scene: Scene, parent: QObject) -> None:
        super().__init__(parent)
        self.scene = scene
        self.viewport = Viewport(self)

    def set(self, scene: Scene) -> None:
        if scene == self.scene:
            return
        previous, self.scene = self.scene, scene
        if scene.stimulus.shape != previous.stimulus.shape:
            self.viewport.look()
        self.changed.emit()

    def edit(self, group: str, **changes: Any) -> None:
        self.set(self.scene.edited(group, **changes))
