"""The display, with its verdict. Items can be selected and dragged here."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

import salgui.scene as stages
from salgui.gui.state import State
from salgui.gui.widgets.image_view import ImageView
from salgui.gui.widgets.layers import Dots, Strokes, rings
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.star import StarLayer
from salgui.stimuli.stimulus import Display

if TYPE_CHECKING:
    from salgui.scene.selection import Selection
    from salgui.scene.verdict import Verdict

KNOB_REACH = 1.7  # in radii of the item
_GRIP = 7  # screen pixels


class Editor(ImageView):
    def __init__(self, state: State) -> None:
        super().__init__(state.viewport)
        self._state = state
        self.selection: Selection | None = None
        self._pressed_at: QPointF | None = None
        self._drag: Callable[[float, float], None] | None = None
        self.found = self.add(Strokes("#00c8e6", smooth=False))
        self.left_out = [self.add(Strokes(c, w)) for c, w in (("w", 3.5), ("warning", 1.5))]
        self.nearest = self.add(Strokes("figure", 1.5))
        self.popping = self.add(Strokes("figure", 3))
        self.star = StarLayer(self)
        self.selected = [
            self.add(Strokes(colour, width)) for colour, width in (("k", 3.5), ("w", 1.5))
        ]
        self.knobs = [self.add(Dots(11, "w", "k", symbol)) for symbol in "os"]
        for knob in self.knobs:
            knob.screen_only = True
        self.clicked.connect(self._click_beside)
        self.nudged.connect(self._nudge)

    def draw_verdict(self, verdict: Verdict) -> None:
        items, none = verdict.items, verdict.items[:0]
        detected = not isinstance(self._state.scene.stimulus, Display)
        missed = [
            f.members for f in verdict.findings[:1] if f.obstacle in ("too faint", "mixed ground")
        ]
        self.found.set_segments(rings(items if detected else none, 1.42, corners=4))
        corners = rings(verdict.left_out if detected else none, 1.2, corners=4)[:, 0]
        for strokes in self.left_out:  # the diagonals of each box
            strokes.set_segments(corners.reshape(-1, 2, 2, 2).swapaxes(1, 2))
        self.nearest.set_segments(rings(items[missed[0]] if missed else none, 1.35)[::2])
        self.popping.set_segments(rings(items[verdict.figure], 1.35))

    def _knob_places(self) -> list[QPointF]:
        """Where to turn the selected item, and where to resize it."""
        if (
            not self.selection
            or not (values := self.selection.values)
            or not len(self.selection.chosen)
        ):
            return []
        item, angle = self.selection.chosen[0], math.radians(values.orientation or 0)
        centre, reach = QPointF(item["x"], item["y"]), KNOB_REACH * item["radius"]
        return [
            centre + reach * QPointF(math.sin(a), -math.cos(a))
            for a in (angle, angle + math.pi / 2)
        ]

    def draw_selection(self, selection: Selection) -> None:
        self.selection = selection
        for strokes in self.selected:
            strokes.set_segments(rings(selection.chosen, KNOB_REACH))
        places = [place.toTuple() for place in self._knob_places()]
        for index, knob in enumerate(self.knobs):
            knob.set_points(places[index : index + 1])

    def _move_to(self, x: float, y: float) -> None:
        x, y = np.clip([x, y], 0, [self.extent.width() - 1, self.extent.height() - 1]).round(1)
        self._state.edit("item", x=x, y=y)

    def _turn(self, x: float, y: float) -> None:
        self._state.edit("item", orientation=round(math.degrees(math.atan2(x, -y))))

    def _resize(self, x: float, y: float) -> None:
        self._state.edit("item", size=int(np.clip(2 * math.hypot(x, y) / KNOB_REACH, 2, 2000)))

    def _grab(self, place: QPointF) -> Callable[[float, float], None] | None:
        """Take hold of the knob or the item at a place. Return what moving the mouse then does."""
        if not self.selection:
            return None
        grip = _GRIP * self.seen().width() / self.width()
        for knob, change in zip(self._knob_places(), (self._turn, self._resize), strict=False):
            item = self.selection.chosen[0]
            if math.dist(knob.toTuple(), place.toTuple()) < min(grip, item["radius"]):
                return lambda x, y: change(x - item["x"], y - item["y"])
        items = self.selection.items
        beyond = np.hypot(items["x"] - place.x(), items["y"] - place.y()) / (
            items["radius"] + grip / 2
        )
        if not len(items) or beyond.min() > 1:
            return None
        hit = items[beyond.argmin()]
        self._state.point_at(hit["x"], hit["y"], int(hit["id"]))
        return lambda x, y: self._move_to(hit["x"] + x - place.x(), hit["y"] + y - place.y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, self._pressed_at = self.to_data(event.position()), event.position()
        if event.button() == Qt.MouseButton.LeftButton:
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier and self.extent.contains(
                place
            ):
                self._state.set(self._state.scene.with_item_at(place.x(), place.y()))
                return
            self._drag = self._grab(place)
        if self._drag:
            self._state.hold(True)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._drag:
            super().mouseMoveEvent(event)
        # A click that slips by a pixel or two still only selects.
        elif (
            self._pressed_at is None or (event.position() - self._pressed_at).manhattanLength() > 3
        ):
            self._pressed_at = None
            place = self.to_data(event.position())
            self._drag(place.x(), place.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = None
            self._state.hold(False)
        else:
            super().mouseReleaseEvent(event)

    def _click_beside(self) -> None:
        self._state.set(self._state.scene.pointing_at(None, None))

    def _nudge(self, right: int, down: int) -> None:
        if self.selection and self._knob_places():
            edit, item = self._state.scene.item, self.selection.chosen[0]
            self._move_to((edit.x or item["x"]) + right, (edit.y or item["y"]) + down)


class EditorPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = view = Editor(state)
        self.caption.setProperty("role", "verdict")
        self.caption.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.arrange(view, caption_lines=3)
        self.need(lambda scene: stages.image.reductions(scene.stimulus), view.draw_picture)
        self.need(lambda scene: stages.selection.selection(scene), view.draw_selection)
        self.need(lambda scene: stages.verdict.verdict(scene), self._draw)
        self.need(lambda scene: stages.popout.star(scene), view.star.draw)

    def _draw(self, verdict: Verdict) -> None:
        self.view.draw_verdict(verdict)
        hint = " Press Generate, or open a search display." * (verdict.graph != "items")
        self.caption.setText(verdict.sentence + hint)
