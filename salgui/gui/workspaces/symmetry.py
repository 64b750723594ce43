"""A block to paint, and its way under an element of D4."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QEasingCurve, QRectF, QVariantAnimation
from PySide6.QtGui import QMouseEvent, QPainter, QTransform

import salgui.scene as stages
from salgui.gui import theme
from salgui.gui.state import State, Viewport
from salgui.gui.widgets.basics import row
from salgui.gui.widgets.colours import GREY, MAGNITUDE, ColourBar, ColourScale
from salgui.gui.widgets.image_view import ImageView
from salgui.gui.widgets.layers import Strokes
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.sheet import Sheet, write
from salgui.models.parameters import ELEMENTS
from salgui.models.pixels import as_bytes
from salgui.stimuli.stimulus import Picture

if TYPE_CHECKING:
    from salgui.scene.asymmetry import Inspection

MOST_PAINTED = 32
# Degrees counter-clockwise: of a rotation, and of a mirror's line from the horizontal.
_TURNS = {"rot90": 90, "rot180": 180, "rot270": 270}
_MIRRORS = {"flip_ud": 0, "antitranspose": 45, "flip_lr": 90, "transpose": 135}


def motion(element: str, progress: float) -> QTransform:
    """The element, `progress` of the way from the identity, in screen coordinates."""
    if element in _TURNS:
        return QTransform().rotate(-_TURNS[element] * progress)
    angle = _MIRRORS[element]
    return QTransform().rotate(-angle).scale(1, math.cos(math.pi * progress)).rotate(angle)


class Easel(ImageView):
    """A stroke turns dark cells white, or if it starts on a light one, light cells black."""

    def __init__(self, state: State) -> None:
        super().__init__(Viewport(state))
        self._state, self.grid = state, self.add(Strokes("#80808080", smooth=False))
        self._ink: float | None = None

    def _paint_at(self, event: QMouseEvent) -> None:
        scene, point = self._state.scene, self.to_data(event.position())
        picture, x, y = scene.stimulus, round(point.x()), round(point.y())
        if not isinstance(picture, Picture) or max(picture.shape) > MOST_PAINTED:
            return
        if 0 <= x < picture.shape[1] and 0 <= y < picture.shape[0]:
            pixels = as_bytes(picture.pixels).copy()
            if self._ink is None:
                self._ink = 255 * bool(pixels[y, x].mean() < 128)
            pixels[y, x] = self._ink
            self._state.set(replace(scene, stimulus=Picture(picture.name, pixels)))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._state.hold(True)
        self._paint_at(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._ink is not None:
            self._paint_at(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._ink = None
        self._state.hold(False)


class PaintPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = Easel(state)
        self.arrange(self.view, caption_lines=1)
        self.need(lambda scene: stages.image.reductions(scene.stimulus), self._draw)

    def _draw(self, levels: tuple[np.ndarray, ...]) -> None:
        self.view.draw_picture(levels)
        height, width = levels[0].shape[:2]
        small = max(height, width) <= MOST_PAINTED
        lines = [[(x, 0), (x, height)] for x in range(small * (width + 1))]
        lines += [[(0, y), (width, y)] for y in range(small * (height + 1))]
        self.view.grid.set_segments(np.array(lines) - 0.5)
        limit = f"Only images up to {MOST_PAINTED}×{MOST_PAINTED} can be painted."
        self.caption.setText("Click or drag to paint." if small else limit)


class Motion(Sheet):
    """M, then M on its way to σM, and the difference of the two."""

    def __init__(self) -> None:
        super().__init__()
        self.block: Inspection | None = None
        self.element = "rot90"
        self._greys, self.differences = ColourScale(GREY, self), ColourScale(MAGNITUDE, self)
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=1400)
        self.animation.setKeyValueAt(0.2, 0.0)
        self.animation.setEasingCurve(QEasingCurve.Type.InOutSine)
        self.animation.valueChanged.connect(lambda: self.update())
        self.differences.changed.connect(self.update)

    def mousePressEvent(self, event: object = None) -> None:
        self.animation.stop()
        self.animation.start()

    def figure_width(self) -> float:
        return 32 * self.line

    def figure_height(self, width: float) -> float:
        return width / 3 + 2 * self.line

    def paint(self, painter: QPainter) -> None:
        if (block := self.block) is None:
            return
        moving = self.animation.state() == QVariantAnimation.State.Running and not theme.in_figure()
        progress, index = (
            self.animation.currentValue() if moving else 1,
            1 + list(ELEMENTS).index(self.element),
        )
        line, across = self.line, self.width() / 3
        side = max(min(0.72 * across, (self.height() - 2 * line) / 1.2), 8)
        square = QRectF(-side / 2, -side / 2, side, side)
        self._greys.limits = min(float(block.transformed.min()), 0), 1
        pictures = {
            "M": self._greys.image(block.transformed[0]),
            "σM": self._greys.image(block.transformed[0 if moving else index]),
            f"|M − σM|, mean {block.values[index]:.3f}": self.differences.image(
                block.differences[index]
            ),
        }
        for place, (title, image) in enumerate(pictures.items()):
            painter.save()
            painter.translate((place + 0.5) * across, (self.height() + line) / 2)
            write(painter, QRectF(0, -0.58 * side - line, 0, line), title)
            painter.setOpacity(max(5 * progress - 4, 0) if place == 2 else 1)
            if place == 1 and moving:
                painter.setTransform(motion(self.element, progress), combine=True)
            painter.drawImage(square, image)
            painter.setPen(theme.pen("border"))
            painter.drawRect(square)
            if place == 1 and self.element in _MIRRORS:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(theme.pen("attraction", 2))
                reach = side * (0.76 if _MIRRORS[self.element] % 90 else 0.56)
                painter.rotate(-_MIRRORS[self.element])
                painter.drawLine(round(-reach), 0, round(reach), 0)
            painter.restore()


class TransformPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.sheet = Motion()
        self.sheet.setToolTip("Click to play it again.")
        self.arrange(row(self.sheet, ColourBar(self.sheet.differences, "")), caption_lines=1)
        self.need(lambda scene: stages.asymmetry.inspection(scene), self._draw)
        self.need(lambda scene: scene.view.element, self._play)

    def _draw(self, block: Inspection) -> None:
        self.sheet.block = block
        self.sheet.update()

    def _play(self, element: str) -> None:
        self.sheet.element = element
        self.caption.setText(f"σ is “{ELEMENTS[element].lower()}”. Click to play it again.")
        self.sheet.mousePressEvent()
