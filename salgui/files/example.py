"""A small set of search displays with a few faults, to show what an audit does."""

from dataclasses import replace
from pathlib import Path
from threading import Lock

from salgui.files.displays import write_displays
from salgui.files.places import cache_folder
from salgui.stimuli.generate import item_table
from salgui.stimuli.recipes import DisplayParameters, ItemParameters
from salgui.stimuli.stimulus import Display

_writing = Lock()


def _displays() -> list[Display]:
    usual = DisplayParameters(set_size=24, width=640, height=480, fixation_cross=True)
    displays = {
        (kind, seed): Display(replace(usual, kind=kind, seed=seed + 100 * place))
        for place, kind in enumerate(("colour", "orientation", "conjunction"))
        for seed in range(8)
    }

    def spoil(key: tuple[str, int], target: bool, **changes: float | str) -> None:
        items = item_table(displays[key]).items
        item = items[items["figure"] == target][0]
        displays[key] = displays[key].with_edit(int(item["id"]), ItemParameters().edited(**changes))

    spoil(("colour", 2), False, size=80)
    spoil(("colour", 5), False, x=4)
    spoil(("orientation", 1), True, orientation=6)
    spoil(("orientation", 6), True, colour="#303030")
    neighbour = item_table(displays["conjunction", 3]).items[9]
    spoil(("conjunction", 3), False, x=neighbour["x"] + 6, y=neighbour["y"] + 16)
    return list(displays.values())


def example_set() -> Path:
    folder = cache_folder() / "example"
    with _writing:
        if not (folder / "displays.csv").exists():
            write_displays(folder, _displays())
    return folder
