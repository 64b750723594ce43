"""Measure one display. What that means for the set is judged elsewhere."""

import hashlib
import io
from base64 import b64encode
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

from salgui.analysis.audit.items import differences, merged, unusual
from salgui.analysis.audit.scores import Footprints, score_models
from salgui.files.conditions import Trial
from salgui.files.images import read_picture, read_pixels
from salgui.files.store import stored
from salgui.models.colour import to_lab
from salgui.models.pixels import as_bytes
from salgui.scene import items as found_items
from salgui.scene.cache import forgetting
from salgui.scene.scene import Scene
from salgui.scene.verdict import Verdict, verdict
from salgui.stimuli.measure import centres_of, nearest_others
from salgui.stimuli.stimulus import Picture

THUMBNAIL_SIDE = 256
MOST_SPOTS = 20
Spot = list[float]  # x, y and radius


@dataclass
class Measured:
    """All that an audit keeps of a display, in types that JSON has.

    `stated` is where the target should be, and `target` the item there. `intruders` are the
    distractors that pop out, by feature. A score that is undefined holds its reason.
    """

    digest: str
    size: list[int]
    background: list[float]
    plain: bool
    thumbnail: str
    count: int = 0
    item_size: float | None = None
    sentence: str = ""
    pops_out: bool = False
    notes: str = ""
    feature: str | None = None
    margin: float | None = None
    stated: list[float] | None = None
    empty_mask: bool = False
    target: Spot | None = None
    target_pops: bool = False
    figure_is_target: bool = False
    target_merged: bool = False
    intruders: dict[str, list[Spot]] = field(default_factory=dict)
    clipped: list[Spot] = field(default_factory=list)
    merged: list[Spot] = field(default_factory=list)
    unusual: list[Spot] = field(default_factory=list)
    differences: dict[str, float] = field(default_factory=dict)
    scores: dict[str, float | str] = field(default_factory=dict)


def _spots(items: np.ndarray) -> list[Spot]:
    return np.column_stack([centres_of(items), items["radius"]])[:MOST_SPOTS].round(1).tolist()


def _thumbnail(picture: Picture) -> str:
    image, file = Image.fromarray(as_bytes(picture.pixels)), io.BytesIO()
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.BOX, reducing_gap=1)
    image.save(file, "JPEG", quality=80, subsampling=0)
    return b64encode(file.getvalue()).decode()


def in_pixels(place: tuple[float, float], scene: Scene) -> list[float]:
    """A position of the table, in 0-based pixels of the scene's stimulus."""
    size, units = np.array(scene.stimulus.shape[::-1]), scene.audit.units
    point, from_centre = np.array(place), scene.audit.origin == "centre"
    if units == "degrees":
        distance = scene.viewing.distance(size[0])
        assert distance  # an audit does not begin without it
        point = np.radians(point) * distance  # PsychoPy's deg, which ignores the screen's flatness
    point = point * {"fractions": size, "height": size[1], "norm": size / 2}.get(str(units), 1)
    if from_centre:
        return ((size - 1) / 2 + point * (1, -1)).tolist()
    return (point - {"pixels": 0, "pixels-from-1": 1}.get(str(units), 0.5)).tolist()


def _mask(path: Path | None, shape: tuple[int, int]) -> np.ndarray | None:
    if path is None:
        return None
    grey = read_pixels(path, background=0)
    grey = np.maximum(np.maximum(grey[..., 0], grey[..., 1]), grey[..., 2])
    if grey.shape != shape:
        raise ValueError(f"{path}: this mask is not of its image's size")
    mask = grey > grey.max() / 2
    if np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]]).mean() > 0.9:
        return ~mask  # it is black on white
    return mask


def _inside(items: np.ndarray, boxes: tuple[tuple[float, ...], ...]) -> np.ndarray:
    corners, centres = np.reshape(boxes, (-1, 2, 2)), centres_of(items)[:, None]
    return np.any(np.all((centres >= corners[:, 0]) & (centres <= corners[:, 1]), axis=2), axis=1)


def _leaving_out(scene: Scene, items: np.ndarray) -> Scene:
    return scene.edited("graph", remove=(*scene.graph.remove, *centres_of(items).tolist()))


def showing(scene: Scene, picture: Picture) -> Scene:
    """The scene on an audited display, with the items in ignored regions left out."""
    scene = scene.showing(picture)
    if scene.audit.ignore and found_items.is_display(picture):
        items = found_items.survey(picture, scene.graph).items
        scene = _leaving_out(scene, items[_inside(items, scene.audit.ignore)])
    return scene


def _pixels_of(items: np.ndarray, picture: Picture, threshold: float) -> list[np.ndarray]:
    contrast, (height, width), found = found_items.contrast(picture), picture.shape, []
    for x, y, radius in zip(items["x"], items["y"], items["radius"], strict=True):
        top, left = max(int(y - radius), 0), max(int(x - radius), 0)
        box = (
            slice(top, min(int(y + radius) + 2, height)),
            slice(left, min(int(x + radius) + 2, width)),
        )
        rows, columns = np.ogrid[box]
        within = (rows - y) ** 2 + (columns - x) ** 2 <= radius**2
        rows, columns = np.nonzero(within & (abs(contrast[box]) > threshold) & (contrast[box] > 0))
        places = (rows + top) * width + columns + left
        found.append(places if len(places) else np.array([round(y) * width + round(x)]))
    return found


def _regions_of(mask: np.ndarray) -> list[np.ndarray]:
    places = np.flatnonzero(mask)
    owners = ndimage.label(mask, np.ones((3, 3)))[0].take(places)
    regions = np.split(places[owners.argsort(kind="stable")], np.bincount(owners).cumsum()[1:-1])
    return [each for each in regions if len(each) >= 8]  # less the specks of a JPEG


def _at(place: list[float], found: Verdict) -> np.ndarray:
    """The item at a place, or a figure of several whose middle is there."""
    items, centres = found.items, centres_of(found.items)
    if not len(items):
        return np.zeros(0, bool)
    beyond = np.hypot(*(centres - place).T) / (1.1 * items["radius"] + 2)
    for members in (each.members for each in found.findings if each.members.sum() > 1):
        # A lone target that stands between two odd distractors is at an item's very centre.
        if np.hypot(*(centres[members].mean(axis=0) - place)) < min(2, beyond.min() * 50 + 0.3):
            return members
    return (beyond == beyond.min()) & (beyond <= 1)


def _all_that_pop(scene: Scene, first: Verdict) -> dict[str, np.ndarray]:
    """The ids of what pops out, by feature. A cut can miss a weaker figure behind a stronger."""
    popping: dict[str, np.ndarray] = {}
    second = first
    if 0 < first.figure.sum() <= MOST_SPOTS:
        second = verdict(_leaving_out(scene, first.items[first.figure]))
    for found in (first, second):
        for each in found.findings:
            if each.pops_out and (found is first or each.members.sum() <= 2):
                ids = found.items["id"][each.members]
                popping[each.feature] = np.union1d(popping.get(each.feature, ids), ids)
    return popping


def _score(
    scene: Scene, items: np.ndarray, target: np.ndarray, distractors: list[np.ndarray]
) -> dict[str, float | str]:
    shape, ignored = scene.stimulus.shape, None
    if scene.audit.ignore:
        ignored = np.zeros(shape, bool)
        for left, top, right, bottom in np.maximum(scene.audit.ignore, 0).astype(int):
            ignored[top : bottom + 1, left : right + 1] = True
        distractors = [each for each in distractors if ignored.take(each).mean() < 0.5]
    focus = min(shape) / 12
    if len(items) > 1:
        focus = max(np.median(nearest_others(items)[0]) / 2, 1.2 * np.median(items["radius"]))
    return score_models(scene, Footprints(target, distractors, float(focus), ignored))


def _measure(scene: Scene, trial: Trial) -> Measured:
    assert trial.path
    picture = read_picture(trial.path)
    scene = showing(scene, picture)
    found = verdict(scene)
    items = found.items
    result = Measured(
        picture.digest,
        [*picture.shape[::-1]],
        to_lab(found_items.background(picture)[0] / 255).round(1).tolist(),
        found.graph == "items",
        _thumbnail(picture),
        len(items),
        float(2 * np.median(items["radius"])) if len(items) else None,
        found.sentence,
        found.pops_out,
    )
    if result.plain:
        notes = " ".join(found_items.survey(picture, scene.graph).notes)
        result.sentence, result.notes = found.sentence.removesuffix(notes).strip(), notes
    if found.findings:
        result.feature, result.margin = found.findings[0].feature, found.findings[0].margin

    target_mask, others_mask = (_mask(each, picture.shape) for each in trial.masks)
    footprints = _pixels_of(items, picture, scene.graph.threshold) if result.plain else []
    chosen, target = np.zeros(len(items), bool), np.empty(0, int)
    if target_mask is not None:
        target = np.flatnonzero(target_mask)
        chosen = np.array([target_mask.take(each).mean() > 0.3 for each in footprints], bool)
        result.empty_mask = not len(target)
        if len(target):
            result.stated = np.mean(np.divmod(target, picture.shape[1]), axis=1)[::-1].tolist()
    elif trial.place:
        result.stated = in_pixels(trial.place, scene)
        chosen = _at(result.stated, found)
        target = np.concatenate([target, *(footprints[n] for n in np.flatnonzero(chosen))])

    popping = _all_that_pop(scene, found)
    named = chosen.copy()
    for feature, ids in popping.items():
        members = np.isin(items["id"], ids)
        result.target_pops |= bool((members & chosen).any())
        if (members & ~named).any():
            result.intruders[feature] = _spots(items[members & ~named])
            named |= members
    joined = merged(items)
    result.clipped, result.merged = _spots(items[items["clipped"]]), _spots(items[joined & ~chosen])
    marks = found.left_out[~_inside(found.left_out, scene.audit.ignore)]
    result.unusual = _spots(np.concatenate([marks, items[unusual(items) & ~chosen]]))
    if chosen.any():
        centre = centres_of(items[chosen]).mean(axis=0)
        reach = np.hypot(*(centres_of(items[chosen]) - centre).T) + items["radius"][chosen]
        result.target = [*centre.tolist(), float(reach.max())]
        result.figure_is_target = bool((found.figure == chosen).all())
        result.target_merged = bool((joined & chosen).any())
        result.differences = differences(items[~joined | chosen], chosen[~joined | chosen])
    if len(target):
        others = [each for each, own in zip(footprints, chosen, strict=True) if not own]
        others = others if others_mask is None else _regions_of(others_mask)
        result.scores = _score(scene, items, target, others)
    return result


def _fingerprint(path: Path | None) -> str | None:
    if path is None:
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _parameters(scene: Scene) -> tuple:
    """All of a scene that a measurement depends on."""
    frame = scene.audit.origin, scene.audit.units, scene.audit.units == "degrees" and scene.viewing
    return scene.asymmetry, scene.finish, scene.graph, scene.popout, scene.audit.ignore, frame


def measure(scene: Scene, trial: Trial) -> tuple[Measured, bool]:
    """A trial's measurement, and whether an earlier run had made it."""

    def compute() -> dict:
        with forgetting():
            return asdict(_measure(scene, trial))

    files = [_fingerprint(each) for each in (trial.path, *trial.masks)]
    values, reused = stored((files, trial.place, _parameters(scene)), compute)
    return Measured(**values), reused
