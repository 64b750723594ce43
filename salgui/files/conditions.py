"""A set of search displays: its images, masks and conditions table, joined into trials."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

import numpy as np

from salgui.files.folders import IMAGE_SUFFIXES, Folder, list_folder
from salgui.files.tables import SUFFIXES, Table, read_table
from salgui.scene.audit import AuditParameters
from salgui.scene.study import NO_COLUMN, DataSource

MAX_TRIALS = 20_000
_MASKS = ("targ_images", "dist_images")
_TARGET, _PLACE = "(?:target|targ|tar|tgt|t)", "(?:pos|position|loc|location|coords?|xy)"
# Names in small letters without punctuation; an earlier pattern is preferred.
_NAMES = {
    "x_column": [
        f"{_TARGET}{_PLACE}?x(pos|px|pix)?",
        f"x{_TARGET}",
        _TARGET + _PLACE,
        "(pos)?x(pos)?",
    ],
    "y_column": [
        f"{_TARGET}{_PLACE}?y(pos|px|pix)?",
        f"y{_TARGET}",
        _TARGET + _PLACE,
        "(pos)?y(pos)?",
    ],
    "condition_column": ["cond(itions?)?(name)?", "(search|trial|target)type", "feature"],
    "set_size_column": ["setsize", "(n|num|number)(of)?(items|stim|stimuli)", "displaysize"],
    "present_column": [f"{_TARGET}?presen(t|ce)", "hastarget"],
}
_PRESENT = {"1", "1.0", "true", "yes", "y", "present", "p", ""}
_ABSENT = {"0", "0.0", "false", "no", "n", "absent", "a"}
_PAIR = re.compile(r"[\[(]\s*([^\s,;]+)[\s,;]+([^\s,;]+)\s*[\])]")
_NO_TRIAL = re.compile(r"\W*(total|sum|mean|average)?\W*", re.IGNORECASE)
ABSENT_NAME = re.compile(r"absent|\bcatch|no.?target|^none$", re.IGNORECASE)


@dataclass(frozen=True)
class Trial:
    """A display as the set describes it. `place` is its target, in the table's own terms.

    `present` is None if no targets are given. `lines` are its rows in the table.
    """

    name: str
    path: Path | None
    condition: str = ""
    present: bool | None = None
    place: tuple[float, float] | None = None
    masks: tuple[Path | None, Path | None] = (None, None)
    set_size: float | None = None
    lines: tuple[int, ...] = ()
    problems: tuple[tuple[str, str], ...] = ()

    def troubled(self, kind: str, text: str) -> "Trial":
        return replace(self, problems=(*self.problems, (kind, text)))


@dataclass(frozen=True, eq=False)
class Reading:
    """A set's files, and `settings` with the proposed columns and source of targets."""

    source: DataSource
    images: Folder
    masks: list[Folder | None]
    table: Table | None
    settings: AuditParameters


@dataclass(frozen=True, eq=False)
class TrialSet:
    """`settings` has every automatic choice filled in, and `notes` says how the set was read."""

    source: DataSource
    table: Table | None
    settings: AuditParameters
    trials: tuple[Trial, ...]
    notes: tuple[str, ...]


def _read(path: Path, images: Folder) -> Table:
    def names_image(cell: str) -> bool:
        suffixed = PureWindowsPath(cell).suffix.lower() in IMAGE_SUFFIXES
        return (suffixed and not re.search(r"[,;|\t]", cell)) or bool(images.matches(cell))

    return read_table(path, names_image)


def _propose_columns(table: Table, images: Folder, given: AuditParameters) -> AuditParameters:
    plain = {name: re.sub(r"[\W_]", "", name.casefold()) for name in table.names}
    _, samples = table.columns(range(len(table.names)), limit=300)
    columns = dict(zip(table.names, samples, strict=True))
    proposed = {}
    for field, patterns in _NAMES.items():
        found = (
            name
            for pattern in patterns
            for name, word in plain.items()
            if re.fullmatch(pattern, word)
            and (pattern != _TARGET + _PLACE or any(map(_PAIR.fullmatch, columns[name])))
        )
        proposed[field] = next(found, NO_COLUMN)

    def likeness(name: str) -> tuple[bool, int]:
        titled = bool(re.search("im(a?g|$)|stim|file|display|pic", plain[name]))
        cells = [each for each in columns[name] if titled or not each.isdecimal()]
        return plain[name] == "image", len({each for each in cells if images.matches(each)})

    if any(likeness(best := max(table.names, key=likeness))):
        proposed["image_column"] = best
    return given.edited(**{k: v for k, v in proposed.items() if getattr(given, k) is None})


def _own_table(root: Path, images: Folder) -> Path | None:
    """The one table beside the images that gives their targets or conditions."""
    found = []
    for path in sorted(root.iterdir()):
        if path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$")):
            with suppress(ValueError, OSError):
                table = _read(path, images)
                chosen = _propose_columns(table, images, AuditParameters())
                says = (
                    chosen.condition_column != NO_COLUMN or "target" in str(chosen.x_column).lower()
                )
                if (
                    says and chosen.image_column and "problems" not in table.names
                ):  # which an audit's own output has
                    found.append(path)
    if len(found) > 1:
        names = ", ".join(each.name for each in found)
        raise ValueError(f"{root}: choose the conditions table among {names}")
    return next(iter(found), None)


def _places(table: Table, lines: list[int], cells: dict[str, list[str]]) -> np.ndarray:
    axes = []
    for axis, field in enumerate(("x_column", "y_column"), 1):
        texts = [pair[axis] if (pair := _PAIR.fullmatch(c)) else c for c in cells[field]]
        axes.append(table.numbers(f"the target's {field[0]}", lines, texts))
    places = np.column_stack(axes)
    return np.where(np.isinf(places), np.nan, places)


def _rows(table: Table, settings: AuditParameters) -> list[Trial]:
    names = {field: getattr(settings, field) for field in ("image_column", *_NAMES)}
    used = {field: table.find(name) for field, name in names.items() if name != NO_COLUMN}
    lines, columns = table.columns(list(used.values()))
    cells = {field: [""] * len(lines) for field in names} | dict(zip(used, columns, strict=True))
    placed = settings.targets == "table"
    if placed and not {"x_column", "y_column"} <= used.keys():
        raise ValueError(
            f"{table.path}: name both of the target's x and y columns; "
            f"it has {', '.join(table.names)}"
        )
    places = _places(table, lines, cells) if placed else np.full((len(lines), 2), np.nan)
    sizes = table.numbers("the set size", lines, cells["set_size_column"])
    trials = []
    for n, line in enumerate(lines):
        name, condition = cells["image_column"][n], normalize("NFKC", cells["condition_column"][n])
        known, presence = np.isfinite(places[n]), cells["present_column"][n].casefold()
        if presence not in _PRESENT | _ABSENT:
            raise ValueError(
                f"{table.path}, line {line}: {presence!r} does not say whether the target is "
                "present: use 1 or 0"
            )
        trial = Trial(
            name or f"line {line}" * bool(condition or known.any()),
            None,
            condition,
            False if presence in _ABSENT else bool(known.all()) if placed else None,
            tuple(places[n].tolist()) if known.all() and presence not in _ABSENT else None,
            set_size=sizes[n] if np.isfinite(sizes[n]) else None,
            lines=(line,),
        )
        if known.any() != known.all() or (
            placed and presence in _PRESENT - {""} and not all(known)
        ):
            trial = trial.troubled("target", f"Line {line} lacks the target's position.")
            trial = replace(trial, present=None)
        trials.append(trial)
    return trials


def _join(rows: list[Trial], images: Folder) -> list[Trial]:
    """One trial for each file, and one for each row that has none."""
    same_folder = images.shares_folders(row.name for row in rows)
    by_file: dict[Path | str, list[Trial]] = defaultdict(list)
    for row in rows:
        try:
            path, why = images.find(row.name, same_folder), "there is no such image"
        except ValueError as error:
            path, why = None, str(error)
        if not path and _NO_TRIAL.fullmatch(row.name) and not row.condition:
            continue
        text = f"Line {row.lines[0]} of the table has no file: {why}."
        by_file[path or row.name].append(row if path else row.troubled("no file", text))
    trials = []
    for file, (first, *repeats) in by_file.items():
        trial = replace(first, lines=tuple(each.lines[0] for each in (first, *repeats)))
        if other := next((each for each in repeats if each.place != first.place), None):
            text = f"Lines {first.lines[0]} and {other.lines[0]} give it different targets."
            trial = trial.troubled("duplicate", text)
        if isinstance(file, Path):
            trial = replace(trial, name=file.relative_to(images.root).as_posix(), path=file)
        trials.append(trial)
    unlisted = [_from_file(path, images) for path in images.paths if path not in by_file]
    return trials + [
        replace(each, condition="").troubled("no row", "The table has no row for this file.")
        for each in unlisted
    ]


def _from_file(path: Path, images: Folder) -> Trial:
    name = path.relative_to(images.root)
    return Trial(name.as_posix(), path, "/".join(name.parts[:-1]))


def _with_masks(trial: Trial, folders: list[Folder | None]) -> Trial:
    if not trial.path:
        return trial
    target, others = (
        next(iter(each.matches(trial.name)), None) if each else None for each in folders
    )
    trial = replace(trial, masks=(target, others))
    if target or trial.present is False or ABSENT_NAME.search(trial.condition):
        return trial
    return trial.troubled("target", f"It has no mask in {_MASKS[0]}.")


def _propose_frame(table: Table, trials: list[Trial], given: AuditParameters) -> AuditParameters:
    expected = dict(given.expect)
    places = np.array(
        [
            each.place
            for each in trials
            # An absent target is often given a stand-in, such as −1.
            if each.place
            and expected.get(each.condition.casefold()) != "absent"
            and not ABSENT_NAME.search(each.condition)
            and not (each.place[0] == each.place[1] <= 0)
        ]
    ).reshape(-1, 2)
    if not given.units and len(places) and abs(places).max() <= 2:
        raise ValueError(
            f"{table.path}: the targets' positions are too small for pixels: "
            "choose the units among fractions, height, norm and degrees"
        )
    # Three of four places around the centre have a negative coordinate.
    central = len(places) and (places < 0).any(axis=1).mean() > 0.25
    central = central or given.units in ("height", "norm", "degrees")
    origin = given.origin or ("centre" if central else "top-left")
    return replace(given, origin=origin, units=given.units or "pixels")


def propose_reading(source: DataSource, given: AuditParameters) -> Reading:
    root = source.folder
    masks = [
        list_folder(root / name, IMAGE_SUFFIXES) if (root / name).is_dir() else None
        for name in _MASKS
    ]
    images = list_folder(root / "images" if any(masks) else root, IMAGE_SUFFIXES)
    if not images.paths:
        raise ValueError(f"{images.root}: it holds no images")
    if len(images.paths) > MAX_TRIALS:
        raise ValueError(f"{root}: it holds over {MAX_TRIALS:,} images: audit it in parts")
    path = source.table or _own_table(root, images)
    table = _read(path, images) if path else None
    settings = _propose_columns(table, images, given) if table else given
    placed = table and (settings.x_column, settings.y_column) != (NO_COLUMN, NO_COLUMN)
    usual = "masks" if masks[0] and not (placed and source.table) else "table" if placed else "none"
    return Reading(source, images, masks, table, replace(settings, targets=given.targets or usual))


def read_trials(reading: Reading) -> TrialSet:
    source, images, masks, table = reading.source, reading.images, reading.masks, reading.table
    root, settings = source.folder, reading.settings
    if table and not settings.image_column:
        raise ValueError(
            f"{table.path}: no column names the images in {images.root}; "
            f"it has {', '.join(table.names)}"
        )
    if not {"table": table, "masks": masks[0], "none": True}[str(settings.targets)]:
        lacking = "table" if settings.targets == "table" else f"folder {_MASKS[0]}"
        raise ValueError(f"{root}: there is no {lacking} to take the targets from")

    if table:
        if len(rows := _rows(table, settings)) > 10 * MAX_TRIALS:
            raise ValueError(f"{table.path}: it has over {10 * MAX_TRIALS:,} rows")
        trials = _join(rows, images)
    else:
        trials = [_from_file(each, images) for each in images.paths]
    spelling = {each.condition.casefold(): each.condition for each in reversed(trials)}
    trials = [replace(each, condition=spelling[each.condition.casefold()]) for each in trials]
    for name, _ in (*settings.expect, *settings.intended):
        if name not in (*spelling, "*"):
            known = ", ".join(sorted(filter(None, spelling.values()))) or "none"
            raise ValueError(f"no condition is called {name!r}; the conditions are {known}")

    notes = [f"The table is {table.path.name}."] if table else []
    if table and settings.targets == "table":
        settings = _propose_frame(table, trials, settings)
        frame = "the centre, with y up" if settings.origin == "centre" else "the top left"
        columns = " and ".join(dict.fromkeys(map(str, (settings.x_column, settings.y_column))))
        notes.append(f"Targets are read from {columns}, in {settings.units} from {frame}.")
    elif settings.targets == "masks":
        trials = [_with_masks(each, masks) for each in trials]
        notes.append(f"Targets are read from the masks in {_MASKS[0]}.")
    else:
        notes.append("No targets are given, so the scores that need one stay empty.")
    return TrialSet(source, table, settings, tuple(trials), tuple(notes))
