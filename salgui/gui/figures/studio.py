"""Make figures and animations of a window's panels.

This runs on a worker's thread, and has the GUI thread take each short step that touches a widget.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from salgui.gui.figures.formats import as_image, pixel_size
from salgui.gui.figures.options import FigureOptions
from salgui.gui.figures.page import Drawing, Page
from salgui.gui.figures.recording import array_of
from salgui.gui.widgets.basics import number
from salgui.gui.widgets.colours import ColourScale, Ramp
from salgui.gui.widgets.entry import slider_stops
from salgui.models.fields import Number

if TYPE_CHECKING:
    from salgui.gui.window import Window

MOST_ANIMATED_PIXELS = 250_000_000


@dataclass(frozen=True)
class Slide:
    """A parameter's way from one value to another."""

    group: str
    name: str
    spec: Number
    start: float
    end: float
    steps: int

    def values(self) -> list[float]:
        """Evenly along the slider, which may end at 0 or ∞."""
        low, high = sorted((self.start, self.end))
        if low == high:
            raise ValueError("an animation needs two different ends")
        left, right = self.spec.span
        left = low if low > 0 or not self.spec.log else min(left, high / 10)
        right = high if math.isfinite(high) else max(right, 10 * low)
        between = slider_stops(replace(self.spec, slider=(left, right)))
        stops = [low, *(each for each in between if low < each < high), high]
        chosen = np.unique(np.linspace(0, len(stops) - 1, self.steps).round().astype(int))
        return [stops[n] for n in chosen][:: 1 if self.start < self.end else -1]

    def describe(self, value: float) -> str:
        return f"{self.spec.label} = {number(value, 4)} {self.spec.unit}".strip()


class Studio:
    """Make it on the GUI thread, with the names of docks that are in view."""

    def __init__(self, window: Window, names: Sequence[str], options: FigureOptions) -> None:
        self._window, self._options, self._lane = window, options, window.exporter.lane
        self._docks = [window.docks.docks[name] for name in names]
        self._panels = [window.docks.panels[name] for name in names]

    def _settled(self) -> bool:
        stale = any(each.stale for each in self._panels)
        if stale and self._window.updater.busy:
            return False
        if problem := next(filter(None, (each.problem for each in self._panels)), None):
            raise ValueError(problem)
        if stale:
            raise ValueError("the panels are out of date: press F5 to compute them")
        return True

    def _settle(self) -> None:
        while not self._lane.call(self._settled):
            time.sleep(0.005)

    def _draw(self, page: Page) -> Drawing:
        drawing = page.blank()
        for step in page.steps(drawing):
            self._lane.call(step)
        return drawing

    def figure(self, size: tuple[int, int] | None = None) -> tuple[Drawing, float]:
        """The drawing and its resolution, which gives it `size` pixels if that is asked for."""
        self._settle()
        width, dpi = self._options.resolved(len(self._docks))
        shape = size[1] / size[0] if size else None
        page = self._lane.call(lambda: Page(self._docks, self._options, width, shape))
        return self._draw(page), size[0] / width * 25.4 if size else dpi

    def _unlocked(self) -> list[ColourScale]:
        ramps = (ramp for panel in self._panels for ramp in panel.findChildren(Ramp))
        return list({ramp.scale for ramp in ramps if not ramp.scale.locked})

    @contextmanager
    def _borrowing(self, slide: Slide, scales: list[ColourScale]) -> Iterator[Callable]:
        """Yield what shows a value. Afterwards the window is as it was, with its history."""
        state = self._window.state
        scene, past, future = self._lane.call(lambda: (state.scene, state.past[:], state.future[:]))

        def show(value: float) -> None:
            self._lane.call(partial(state.set, scene.edited(slide.group, **{slide.name: value})))
            try:
                self._settle()
            except ValueError as error:
                raise ValueError(f"at {slide.describe(value)}, {error}") from None

        def restore() -> None:
            state.set(scene)
            state.past[:], state.future[:] = past, future
            state.changed.emit()
            for scale in scales:
                scale.lock(False)

        try:
            yield show
        finally:
            self._lane.post(restore)

    def frames(self, slide: Slide, progress: Callable[[int, int], None]) -> list[Image.Image]:
        """Go through the values twice: to find the colour limits and the room, and to draw."""
        values, call = slide.values(), self._lane.call
        width, dpi = self._options.resolved(len(self._docks), animated=True)
        scales, page, limits, frames = call(self._unlocked), None, [], []
        with self._borrowing(slide, scales) as show:
            for done, value in enumerate(values):
                show(value)
                page = page or call(lambda: Page(self._docks, self._options, width, headed=True))
                call(page.make_room)
                limits.append([scale.limits for scale in scales])
                progress(done, 2 * len(values))
                size = pixel_size(page.blank(), dpi)
                if size.width() * size.height() * len(values) > MOST_ANIMATED_PIXELS:
                    raise ValueError("it is too large: lower the frames, width or resolution")
            assert page is not None
            for scale, seen in zip(scales, zip(*limits, strict=True), strict=True):
                call(partial(scale.lock, True, (float(np.min(seen)), float(np.max(seen)))))
            for done, value in enumerate(values):
                show(value)
                drawing = self._draw(page)
                call(partial(page.head, drawing, slide.describe(value), done / (len(values) - 1)))
                frames.append(Image.fromarray(array_of(as_image(drawing, dpi))))
                progress(len(values) + done, 2 * len(values))
        return frames
