"""The edges of one node, drawn over the stimulus."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from salgui.gui import theme
from salgui.gui.widgets.image_view import ImageView
from salgui.gui.widgets.layers import Strokes

if TYPE_CHECKING:
    from salgui.scene.popout import Star


class StarLayer:
    def __init__(self, view: ImageView) -> None:
        # The lighter blue, since this lies on the stimulus and not on the theme's background.
        colours = theme.THEMES["dark"]
        self.halo = view.add(Strokes("#000000a0", 4))
        self.attracting = view.add(Strokes(colours.attraction))
        self.repelling = view.add(Strokes(colours.repulsion))

    def draw(self, star: Star | None) -> None:
        segments, weights = (
            (star.segments, star.weights) if star else (np.empty((0, 2, 2)), np.empty(0))
        )
        few = len(weights) <= 60
        self.halo.set_segments(segments[(weights != 0) & few])
        for strokes, chosen in ((self.attracting, weights > 0), (self.repelling, weights < 0)):
            strokes.set_width(2.2 if few else 1)
            strokes.set_segments(segments[chosen])
