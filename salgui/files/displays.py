"""Write displays as a folder of images, masks and tables."""

import csv
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from salgui.files.output import drafting
from salgui.models.compute import stream, threads_for
from salgui.stimuli.generate import ItemTable, item_table
from salgui.stimuli.recipes import MAX_DISPLAYS
from salgui.stimuli.render import coverage, render
from salgui.stimuli.stimulus import Display


def seeded_set(first: Display, count: int) -> list[Display]:
    """A display, edits and all, followed by those of the next seeds."""
    recipe = first.source
    if not 1 <= count <= MAX_DISPLAYS:
        raise ValueError(f"a set holds from 1 to {MAX_DISPLAYS:,} displays, not {count:,}")
    if isinstance(recipe, str):
        return [first]
    return [first, *(Display(replace(recipe, seed=recipe.seed + n)) for n in range(1, count))]


def _describe(display: Display, table: ItemTable) -> dict[str, Any]:
    items = table.items[~table.items["mark"]]
    targets, source = items[items["figure"]], display.source
    recipe = {"kind": source} if isinstance(source, str) else asdict(source)
    name = "_".join(str(recipe[key]) for key in ("kind", "layout", "seed") if key in recipe)
    return {
        "image": f"{name}.png",
        **{
            f"target_{axis}": round(targets[axis].mean(), 2) if len(targets) else ""
            for axis in "xy"
        },
        "condition": recipe.pop("kind"),
        **recipe,
        "shape": table.item_shape,
        "set_size": len(items),
        "spacing": round(table.spacing, 2),
        "item_size": round(table.item_size, 2),
        "width": table.shape[1],
        "height": table.shape[0],
        "edited": bool(display.edits or display.deleted),
    }


def _list_items(name: str, items: np.ndarray) -> Iterator[dict[str, Any]]:
    for item in items:
        yield {
            "image": name,
            **{key: round(item[key], 2) for key in ("x", "y", "size", "orientation")},
            "shape": item["shape"],
            "colour": f"#{item['colour'].tobytes().hex()}",
            "role": "target" if item["figure"] else "fixation" if item["mark"] else "distractor",
        }


@contextmanager
def _table(path: Path) -> Iterator[Callable[[Iterable[dict[str, Any]]], None]]:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer, started = csv.writer(file), False

        def add(rows: Iterable[dict[str, Any]]) -> None:
            nonlocal started
            for row in rows:
                writer.writerows([row.values()] if started else [row.keys(), row.values()])
                started = True

        yield add


def _pictures(table: ItemTable) -> dict[str, np.ndarray]:
    items = table.items
    groups = {"targ_images": items["figure"], "dist_images": ~items["figure"] & ~items["mark"]}
    masks = {
        name: (coverage(table.shape, items[which]) > 127) * np.uint8(255)
        for name, which in groups.items()
    }
    return {"images": render(table), **masks}


def _draw(folder: Path, display: Display) -> tuple[dict[str, Any], ItemTable]:
    """Write a display's pictures, and return its row and its items."""
    row = _describe(display, table := item_table(display))
    for name, pixels in _pictures(table).items():
        (folder / name).mkdir(exist_ok=True)
        Image.fromarray(pixels).save(folder / name / row["image"], compress_level=2)
    return row, table


def write_displays(
    folder: Path, displays: list[Display], progress: Callable[[int], None] = lambda done: None
) -> None:
    """Fill a new or empty folder, completely or not at all."""
    target = folder.resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise ValueError(f"{folder} already exists and is not empty: choose a new folder")
    threads = min((threads_for(each.shape) for each in displays), default=1)
    with drafting(folder) as draft:
        draft.mkdir(parents=True)
        with (
            _table(draft / "displays.csv") as add_display,
            _table(draft / "items.csv") as add_items,
            # Its threads must end before the draft is cleared away.
            closing(stream(partial(_draw, draft), displays, threads)) as drawn,
        ):
            for done, (row, table) in enumerate(drawn, 1):
                add_display([row])
                add_items(_list_items(row["image"], table.items))
                progress(done)
        target.mkdir(exist_ok=True)
        for part in list(draft.iterdir()):
            part.rename(target / part.name)
