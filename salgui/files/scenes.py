"""Save and open scenes and lessons. docs/files.md describes the format."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from salgui.files.documents import reading_document, write_document
from salgui.files.embedding import pack, shelve, unpack, unshelve
from salgui.files.samples import load_sample
from salgui.models.fields import Number, Parameters, Spec, Text, declare
from salgui.scene.lesson import Lesson, Step, Words
from salgui.scene.parameters import GROUPS
from salgui.scene.scene import Scene
from salgui.scene.study import DataSource
from salgui.stimuli.bars import BARS
from salgui.stimuli.recipes import DisplayParameters, ItemParameters
from salgui.stimuli.stimulus import Display, Picture, Stimulus

P = TypeVar("P", bound=Parameters)
Json = dict[str, Any]


@dataclass(frozen=True)
class _Limits(Spec):
    def check(self, value: Any) -> tuple[tuple[str, float, float], ...]:
        limits = tuple((str(name), float(low), float(high)) for name, low, high in value)
        if not all(-1e9 < low < high - 1e-9 < 1e9 for _, low, high in limits):
            raise ValueError("must each rise from a bottom to a top")
        return limits


@dataclass(frozen=True)
class Layout(Parameters):
    """How a scene was shown. It is saved beside the scene, and no result depends on it."""

    workspace: str | None = declare(None, Text("", ""))
    zoom: float = declare(1.0, Number("", "", 1, 1000))
    centre_x: float | None = declare(None, Number("", "", -1e9, 1e9))
    centre_y: float | None = declare(None, Number("", "", -1e9, 1e9))
    limits: tuple[tuple[str, float, float], ...] = declare((), _Limits("", "Of colour bars."))
    docks: str | None = declare(None, Text("", "Qt's record of the docks, in base 64."))

    def within(self, workspace: str | None) -> "Layout":
        """This layout, unless it is another workspace's."""
        return self if self.workspace == workspace else Layout(workspace)


@dataclass(frozen=True)
class Saved:
    """What a file holds: a scene, a lesson with its first scene, or after a crash both."""

    scene: Scene
    layout: Layout = Layout()
    lesson: Lesson | None = None


def _values(group: Parameters) -> Json:
    return {name: "inf" if each == math.inf else each for name, each in asdict(group).items()}


def group_of(kind: type[P], values: Json) -> P:
    specs = kind.specs()
    if unknown := values.keys() - specs.keys():
        raise ValueError(f"this salgui has no parameter {min(unknown)!r}; a newer one may")
    numbers = {
        k: math.inf for k, v in values.items() if v == "inf" and isinstance(specs[k], Number)
    }
    return kind(**(values | numbers))


class _Writer:
    def __init__(self, folder: Path, keep: Callable[[Picture], Json]) -> None:
        self._folder, self._keep = folder.resolve(), keep
        self.images: Json = {}

    def _path(self, path: Path | None) -> str | None:
        """Relative, where the file and the data can move together."""
        if path is None:
            return None
        path = path.resolve()
        return (
            path.relative_to(self._folder) if path.is_relative_to(self._folder) else path
        ).as_posix()

    def _source(self, source: DataSource | None) -> Json | None:
        if source is None:
            return None
        return {"folder": self._path(source.folder), "table": self._path(source.table)}

    def _stimulus(self, scene: Scene) -> Json:
        stimulus = scene.stimulus
        if isinstance(stimulus, Picture):
            if (key := stimulus.digest[:16]) not in self.images:
                self.images[key] = self._keep(stimulus)
            # Only a data set needs to know where an image came from.
            origin = {"path": self._path(stimulus.path)} if scene.data else {}
            return {"name": stimulus.name, "image": key, **origin}
        source = stimulus.source
        return {
            **({"bars": source} if isinstance(source, str) else {"display": _values(source)}),
            "edits": {str(number): _values(edit) for number, edit in stimulus.edits},
            "deleted": sorted(stimulus.deleted),
        }

    def scene(self, scene: Scene) -> Json:
        return {
            "stimulus": self._stimulus(scene),
            **{name: _values(scene.group(name)) for name in GROUPS},
            "data": self._source(scene.data),
            "map_folders": [self._source(each) for each in scene.map_folders],
            "audited": self._source(scene.audited),
            "pinned": scene.pinned and self.scene(scene.pinned),
        }

    def lesson(self, lesson: Lesson) -> Json:
        steps = [
            {
                **_values(s.words),
                "panels": s.panels,
                "controls": s.controls,
                "scene": self.scene(s.scene),
            }
            for s in lesson.steps
        ]
        return {"title": lesson.title, "steps": steps}


class _Reader:
    def __init__(self, folder: Path, images: Json) -> None:
        self._folder, self._images = folder, images
        self._pixels: dict[str, np.ndarray] = {}

    def _path(self, text: str | None) -> Path | None:
        return None if text is None else self._folder / text

    def _source(self, values: Json) -> DataSource:
        return DataSource(self._folder / values["folder"], self._path(values.get("table")))

    def _stimulus(self, values: Json) -> Stimulus:
        if "sample" in values:
            return load_sample(values["sample"])
        if "image" in values:
            if (key := values["image"]) not in self._pixels:
                packed = self._images[key]
                read = partial(unshelve, self._folder) if "beside" in packed else unpack
                self._pixels[key] = read(packed)
            return Picture(str(values["name"]), self._pixels[key], self._path(values.get("path")))
        source = values.get("bars") or group_of(DisplayParameters, values["display"])
        if "bars" in values and source not in BARS:
            raise ValueError(f"there are no bars called {source!r}")
        item = Number("", "", 0, 2**31, integer=True)
        edits = {
            int(item.parse(number)): group_of(ItemParameters, edit)
            for number, edit in values.get("edits", {}).items()
        }
        deleted = frozenset(int(item.check(each)) for each in values.get("deleted", ()))
        return Display(source, tuple(sorted(edits.items())), deleted)

    def scene(self, values: Json, outer: bool = True) -> Scene:
        readers: dict[str, Callable[[Any], Any]] = {
            **{name: partial(group_of, kind) for name, kind in GROUPS.items()},
            "stimulus": self._stimulus,
            "data": self._source,
            "audited": self._source,
            "map_folders": lambda sources: tuple(map(self._source, sources)),
            "pinned": lambda inner: self.scene(inner, outer=False) if outer else None,
        }
        if unknown := values.keys() - readers.keys():
            raise ValueError(f"this salgui knows no {min(unknown)!r}; a newer one may")
        parts = {name: readers[name](each) for name, each in values.items() if each is not None}
        return Scene(parts.pop("stimulus"), **parts)

    def lesson(self, values: Json) -> Lesson:
        def step(scene: Json, panels: list, controls: list, **words: Any) -> Step:
            rows = tuple(tuple(row) if isinstance(row, list) else (row,) for row in panels)
            return Step(self.scene(scene), group_of(Words, words), rows, tuple(controls))

        return Lesson(values["title"], tuple(step(**each) for each in values["steps"]))


def _write(path: Path, kind: str, saved: Saved, keep: Callable[[Picture], Json]) -> None:
    writer, content = _Writer(path.parent, keep), {}
    if saved.lesson:
        content["lesson"] = writer.lesson(saved.lesson)
    if kind == "scene":
        content |= {"scene": writer.scene(saved.scene), "layout": _values(saved.layout)}
    write_document(path, kind, {**content, "images": writer.images})


def write_scene(path: Path, scene: Scene, layout: Layout = Saved.layout) -> None:
    _write(path, "scene", Saved(scene, layout), pack)


def write_lesson(path: Path, lesson: Lesson) -> None:
    _write(path, "lesson", Saved(lesson.steps[0].scene, lesson=lesson), pack)


def write_session(path: Path, saved: Saved) -> None:
    """Write to a folder of its own, where the pictures are kept beside the file."""
    used = set()

    def keep(picture: Picture) -> Json:
        used.add((packed := shelve(path.parent, picture))["beside"])
        return packed

    _write(path, "scene", saved, keep)
    for each in path.parent.glob("*.npy"):
        if each.name not in used:
            each.unlink()


def read_saved(path: Path) -> Saved:
    with reading_document(path, "scene", "lesson") as content:
        reader = _Reader(path.absolute().parent, content.get("images", {}))
        lesson = reader.lesson(content["lesson"]) if "lesson" in content else None
        if lesson and "scene" not in content:
            return Saved(lesson.steps[0].scene, lesson=lesson)
        layout = group_of(Layout, content.get("layout", {}))
        return Saved(reader.scene(content["scene"]), layout, lesson)


def read_shipped(name: str) -> Saved:
    with as_file(files("salgui.resources") / f"{name}.salgui") as path:
        return read_saved(path)
