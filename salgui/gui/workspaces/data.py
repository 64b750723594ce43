"""The data that is scored: its controls, and the fixations and maps of the current image."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

import salgui.analysis as analysis
import salgui.scene as stages
from salgui.gui.state import State
from salgui.gui.widgets.basics import label, push, row
from salgui.gui.widgets.colours import ColourBar
from salgui.gui.widgets.controls import ColumnControl
from salgui.gui.widgets.form import Form
from salgui.gui.widgets.image_view import ImageView
from salgui.gui.widgets.layers import Dots
from salgui.gui.widgets.panel import Panel
from salgui.gui.widgets.presets import PresetChooser
from salgui.gui.widgets.tiles import Tiles
from salgui.scene.study import NO_COLUMN, ImportParameters

if TYPE_CHECKING:
    from salgui.analysis.gaze import Gallery
    from salgui.files.datasets import Entry, Proposal

# The placements that a setting has a meaning for.
_ON_SCREEN = ("centred", "fitted", "stretched", "corner")
ONLY_FOR = {
    "screen_width": _ON_SCREEN,
    "screen_height": _ON_SCREEN,
    "image_left": ("corner",),
    "image_top": ("corner",),
}
_MOST_DOTS = 3000


class DataForm(Form):
    def __init__(self, state: State) -> None:
        self.buttons = {
            "open_data": push("Data set…", "Opens a folder of images with their fixations."),
            "open_table": push("Table…", "Chooses the fixation table for the folder of images."),
            "add_maps": push("Maps…", "Adds a model: a folder of maps named like the images."),
            "export_scores": push("Export…", "Writes the summary or each image's scores."),
        }
        self.close_data = push("Close", "Closes the data set and the folders of maps.")
        self.report = label(role="muted", wrap=True)
        first, second, *rest = self.buttons.values()
        rows = row(first, second, self.close_data), row(*rest)
        super().__init__(
            state, *rows, self.report, "importing", "evaluation", PresetChooser(state), "finish"
        )
        for name, each in self.buttons.items():
            each.clicked.connect(lambda _=False, name=name: self.commanded.emit(name))
        self.close_data.clicked.connect(
            lambda: state.set(replace(state.scene, data=None, map_folders=()))
        )
        self.need(lambda scene: analysis.gaze.settings(scene), self._adapt)
        self.need(lambda scene: analysis.gaze.status(scene), self._report)

    def build(self) -> Iterator[None]:
        yield from super().build()
        self._adapt(None)

    def _report(self, text: str) -> None:
        scene = self.state.scene
        self.report.setText(text)
        self.close_data.setEnabled(bool(scene.data or scene.map_folders))
        self.controls["clicks"].setVisible(not scene.data)

    def _adapt(self, proposal: Proposal | None) -> None:
        for name in ImportParameters.specs():
            control, kinds = self.controls[name], ONLY_FOR.get(name)
            control.setVisible(
                bool(proposal and (not kinds or proposal.settings.placement in kinds))
            )
            if proposal and isinstance(control, ColumnControl):
                optional = [] if name in ("x_column", "y_column") else [NO_COLUMN]
                control.set_options([*optional, *proposal.names])
            control.set_automatic(proposal and getattr(proposal.settings, name))


class FixationsPanel(Panel):
    """The image with its fixations. Without a data set, a click adds one."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view = view = ImageView(state.viewport)
        self.dots = view.add(Dots(7, "#3cf0ff", "k"))
        self.arrange(view, caption_lines=1)
        view.clicked.connect(self._click)
        self.need(lambda scene: stages.image.reductions(scene.stimulus), view.draw_picture)
        self.need(lambda scene: analysis.gaze.shown_entry(scene), self._draw)

    def _click(self, x: float, y: float) -> None:
        if not self.state.scene.data:
            self.state.edit(
                "evaluation", clicks=(*self.state.scene.evaluation.clicks, (round(x), round(y)))
            )

    def _draw(self, entry: Entry | None) -> None:
        places = entry.fixations if entry else np.empty((0, 2))
        self.dots.set_points(places[:: len(places) // _MOST_DOTS + 1])
        if not self.state.scene.data:
            self.caption.setText(f"Click where you look. Fixations so far: {len(places)}.")
        else:
            self.caption.setText(
                f"Fixations: {len(places):,}." if entry else "This image is not in the data set."
            )


class GalleryPanel(Panel):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.tiles = Tiles()
        self.arrange(row(self.tiles, ColourBar(self.tiles.scale, "of peak")), caption_lines=1)
        self.need(lambda scene: analysis.gaze.gallery(scene), self._draw, follows=True)

    def _draw(self, gallery: Gallery) -> None:
        self.tiles.show_maps(gallery.maps)
        self.caption.setText(next(iter(gallery.problems), ""))
