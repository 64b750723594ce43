"""How the window shows a scene: its workspace, docks, zoom and locked colour limits."""

from __future__ import annotations

from base64 import b64decode, b64encode
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QPointF

from salgui.files.scenes import Layout
from salgui.gui.widgets.colours import ColourScale, Ramp
from salgui.gui.workspaces import WORKSPACES

if TYPE_CHECKING:
    from salgui.gui.window import Window


def _scales(window: Window) -> dict[str, ColourScale]:
    return {
        f"{name} {number}": ramp.scale
        for name, panel in window.docks.panels.items()
        for number, ramp in enumerate(panel.findChildren(Ramp), 1)
    }


def layout_of(window: Window) -> Layout:
    viewport = window.state.viewport
    x, y = viewport.centre.toTuple() if viewport.centre else (None, None)
    docks = (
        None
        if window.docks.overridden or window.docks.busy
        else b64encode(window.saveState().data()).decode()
    )
    limits = tuple((name, *each.limits) for name, each in _scales(window).items() if each.locked)
    return Layout(window.docks.current, viewport.zoom, x, y, limits, docks)


def show_layout(window: Window, layout: Layout) -> None:
    if layout.workspace in WORKSPACES:
        window.docks.switch(layout.workspace)
        with suppress(ValueError):
            window.docks.restore(QByteArray(b64decode(layout.docks or "")))
    x, y = layout.centre_x, layout.centre_y
    window.state.viewport.look(layout.zoom, None if x is None or y is None else QPointF(x, y))
    for name in {name.partition(" ")[0] for name, *_ in layout.limits} & window.docks.docks.keys():
        window.docks.panels[name]  # which builds it
    scales = _scales(window)
    for scale in scales.values():
        scale.lock(False)
    for name, low, high in layout.limits:
        if name in scales:
            scales[name].lock(True, (low, high))
