"""The items that can be picked, and the one that is."""

from dataclasses import dataclass

import numpy as np

from salgui.scene.cache import stage
from salgui.scene.image import table
from salgui.scene.items import is_display, survey
from salgui.scene.scene import Scene
from salgui.stimuli.generate import ITEM, ItemTable, values_of
from salgui.stimuli.measure import MEASURED
from salgui.stimuli.parameters import GraphParameters
from salgui.stimuli.recipes import ItemParameters
from salgui.stimuli.stimulus import Display, Stimulus


@dataclass(frozen=True, eq=False)
class Selection:
    """`chosen` holds the selected one of `items`, if any, and `values` what an edit can change."""

    shape: tuple[int, int]
    items: np.ndarray
    chosen: np.ndarray
    values: ItemParameters | None

    def widest_gap(self) -> tuple[float, float]:
        """An (x, y) that is far from every item and from the border."""
        size, centres = np.array(self.shape[::-1]), self.items["x"] + 1j * self.items["y"]
        tries = np.random.default_rng(0).random((200, 2)) * size
        room = abs(tries.view(complex) - centres).min(axis=1, initial=size.min() / 8)
        x, y = tries[np.minimum(room, np.minimum(tries, size - tries).min(axis=1)).argmax()]
        return x, y


@stage
def _selection(stimulus: Stimulus, choice: GraphParameters, selected: int | None) -> Selection:
    if isinstance(stimulus, Display):  # where the fixation cross can be picked too
        choice = choice.edited(keep_centre=True)
    found = choice.graph == "items" or is_display(stimulus)
    items = survey(stimulus, choice).items if found else np.empty(0, MEASURED)
    known = table(stimulus).items if isinstance(stimulus, Display) else np.empty(0, ITEM)
    values = next(map(values_of, known[known["id"] == selected]), None)
    return Selection(stimulus.shape, items, items[items["id"] == selected], values)


def selection(scene: Scene) -> Selection:
    return _selection(scene.stimulus, scene.graph, scene.view.selected)


def known_items(scene: Scene) -> ItemTable | None:
    return table(scene.stimulus) if isinstance(scene.stimulus, Display) else None
