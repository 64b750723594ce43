"""What a scene has to be scored against: a data set, or fixations clicked on its stimulus."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from salgui.analysis.metrics import Truth
from salgui.files.datasets import Dataset, Entry, Proposal, proposal, read_dataset
from salgui.files.errors import explain
from salgui.files.folders import Folder
from salgui.files.images import read_picture
from salgui.files.maps import list_maps, read_map
from salgui.models.compute import stream
from salgui.scene.cache import forgetting, stage
from salgui.scene.saliency import model_map
from salgui.scene.scene import Scene
from salgui.scene.study import MODELS, DataSource
from salgui.stimuli.stimulus import Stimulus

T = TypeVar("T")

# More would make sAUC's time grow with the square of the data set, for no gain in accuracy.
MOST_SHUFFLED = 200_000


def settings(scene: Scene) -> Proposal | None:
    return proposal(scene.data, scene.importing) if scene.data else None


def dataset(scene: Scene) -> Dataset:
    if scene.data:
        return read_dataset(scene.data, scene.importing)
    places = np.rint(scene.evaluation.clicks).astype(np.int32).reshape(-1, 2)
    inside = ((places >= 0) & (places < scene.stimulus.shape[::-1])).all(axis=1)
    entry = Entry(scene.stimulus.name, Path(), scene.stimulus.shape, places[inside])
    return Dataset(
        "clicks", (entry,), {"outside the image": int((~inside).sum())} if not inside.all() else {}
    )


def status(scene: Scene) -> str:
    """What the data is, or what is wrong with it."""
    if not scene.data:
        return "No data set is open."
    try:
        return dataset(scene).describe()
    except (ValueError, OSError) as error:
        return explain(error)


def with_data(scene: Scene, source: DataSource) -> Scene:
    """Open a data set on its first image. A table that needs settings opens too, to get them."""
    scene = replace(scene, data=source, map_folders=()).edited("evaluation", clicks=())
    settings(scene)
    with suppress(ValueError, OSError):
        for entry in dataset(scene).entries[:1]:
            return scene.showing(read_picture(entry.path))
    return scene


def scorable(scene: Scene) -> list[Entry]:
    """The images that have fixations. It is an error if the fixations evidently miss them."""
    found = dataset(scene)
    entries, outside = found.fixated, found.dropped.get("outside the image", 0)
    kept = sum(len(each.fixations) for each in entries)
    if scene.data and outside > kept and not scene.importing.placement:
        raise ValueError(
            f"{outside:,} of {outside + kept:,} fixations fall outside their image: "
            "set the origin, the units, or the screen's size and the image's placement"
        )
    if scene.data and not entries:
        reasons = [*(f"no image is called {name!r}" for name in found.missing), *found.unreadable]
        raise ValueError(
            f"{scene.data.folder}: no image has fixations ({[*reasons, 'none are listed'][0]})"
        )
    return entries


class Truths:
    """Makes each image's Truth, which needs the fixations on all the others."""

    def __init__(self, entries: list[Entry], sigma: float) -> None:
        self._entries, self._sigma = entries, sigma
        places = np.concatenate([np.empty((0, 2), int), *(each.fixations for each in entries)])
        owners = np.repeat(np.arange(len(entries)), [len(each.fixations) for each in entries])
        kept = np.random.default_rng(0).permutation(len(owners))[:MOST_SHUFFLED]
        self._places, self._owners = places[kept], owners[kept]
        self._sizes = np.array([each.shape[::-1] for each in entries], int).reshape(-1, 2)[
            self._owners
        ]

    def of(self, index: int) -> Truth:
        entry = self._entries[index]
        others = (self._places * entry.shape[::-1] // self._sizes)[self._owners != index]
        seed = zlib.crc32(Path(entry.name).stem.encode("utf-8", "replace"))
        return Truth(entry.shape, entry.fixations, others, self._sigma, seed)


def over_images(
    scene: Scene, entries: list[Entry], work: Callable[[Scene, Entry, Truth], T]
) -> Iterator[T | str]:
    """The work's result for each image in turn, on all cores; or why the image cannot be read."""
    truths = Truths(entries, scene.evaluation.density_sigma)

    def one(index: int) -> T | str:
        entry = entries[index]
        if not scene.data:
            return work(scene, entry, truths.of(index))
        try:
            shown = replace(scene, stimulus=read_picture(entry.path))
        except (ValueError, OSError) as error:
            return explain(error)
        with forgetting():
            return work(shown, entry, truths.of(index))

    return stream(one, range(len(entries)))


@stage
def _maps_in(source: DataSource) -> Folder:
    return list_maps(source.folder)


def model_names(scene: Scene) -> dict[str, Folder | None]:
    """The models to score. A folder of maps goes by its own name."""
    models: dict[str, Folder | None] = dict.fromkeys(scene.evaluation.models)
    for source in scene.map_folders:
        name = source.folder.resolve().name
        while name in models or name in (*MODELS, "fixations"):
            name += "+"
        models[name] = _maps_in(source)
    if not models:
        raise ValueError("no models are selected: choose at least one")
    if "asymmetry" in models:
        scene.asymmetry.require_selection()
    return models


def map_of(scene: Scene, image: str, model: str, folder: Folder | None) -> np.ndarray:
    return (
        read_map(folder, image, scene.stimulus.shape) if folder else model_map(scene, model).values
    )


def shown_entry(scene: Scene) -> Entry | None:
    """The data set's entry for the current stimulus."""
    path = getattr(scene.stimulus, "path", None)
    return next(
        (each for each in dataset(scene).entries if not scene.data or each.path == path), None
    )


def shown_truth(scene: Scene) -> Truth | None:
    entry, entries = shown_entry(scene), dataset(scene).fixated
    names = [each.name for each in entries]
    if entry is None or entry.name not in names:
        return None
    return Truths(entries, scene.evaluation.density_sigma).of(names.index(entry.name))


@dataclass(frozen=True, eq=False)
class Gallery:
    """The current stimulus's density and binary map, if it has fixations, and each model's map."""

    maps: dict[str, np.ndarray]
    problems: list[str]


@stage
def _looked_at(stimulus: Stimulus, path: Path | None, *study: Any) -> dict[str, np.ndarray]:
    parts = dict(zip(("data", "importing", "evaluation"), study, strict=True))
    truth = shown_truth(Scene(stimulus, **parts))
    return {"Density": truth.density, "Top 20%": truth.binary} if truth else {}


def gallery(scene: Scene) -> Gallery:
    entry, study = shown_entry(scene), (scene.data, scene.importing, scene.evaluation)
    maps, problems = dict(_looked_at(scene.stimulus, entry.path if entry else None, *study)), []
    for model, folder in model_names(scene).items():
        try:
            maps[MODELS.get(model, model)] = map_of(
                scene, (entry or scene.stimulus).name, model, folder
            )
        except (ValueError, OSError) as error:
            problems.append(explain(error))
    return Gallery({name: thumbnail(values, 320) for name, values in maps.items()}, problems)


def thumbnail(values: np.ndarray, side: int) -> np.ndarray:
    step = -(-max(values.shape) // side)
    return values[step // 2 % len(values) :: step, step // 2 % values.shape[1] :: step].astype(
        np.float32
    )
