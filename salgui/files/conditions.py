"""A set of search displays: its images, masks and conditions table, joined into trials."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

import numpy as np

from salgui.files.columns import (
    ABSENT,
    PAIR,
    PATTERNS,
    PRESENT,
    names_target,
    own_table,
    propose_columns,
    read_conditions,
)
from salgui.files.folders import IMAGE_SUFFIXES, Folder, list_folder
from salgui.files.tables import Table
from salgui.scene.audit import AuditParameters
from salgui.scene.study import NO_COLUMN, DataSource

MAX_TRIALS = 20_000
_MASKS = ("targ_images", "dist_images")
_NO_TRIAL = re.compile(r"\W*(total|sum|mean|average)?\W*", re.IGNORECASE)


def presence_in(condition: str) -> bool | None:
    """What a condition's name says of the target's presence."""
    name = re.sub(r"(dist[a-z]*|cue|singleton).?(absent|present)", "", condition.casefold())
    if re.search(r"absent|\bcatch|no.?target|not.?present|^none$", name):
        return False
    return "present" in name or None


@dataclass(frozen=True)
class Trial:
    """A display as the set describes it. `place` is its target, in the table's own terms.

    `present` is None unless the table says so, or leaves the position empty.
    `lines` are its rows in the table.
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
    passed_over: list[str]
    settings: AuditParameters


@dataclass(frozen=True, eq=False)
class TrialSet:
    """`settings` has every automatic choice filled in, and `notes` says how the set was read."""

    source: DataSource
    table: Table | None
    settings: AuditParameters
    trials: tuple[Trial, ...]
    notes: tuple[str, ...]


def _places(table: Table, lines: list[int], cells: dict[str, list[str]]) -> np.ndarray:
    axes = []
    for axis, field in enumerate(("x_column", "y_column"), 1):
        texts = cells[field]
        if cells["x_column"] is cells["y_column"]:
            texts = [pair[axis] if (pair := PAIR.fullmatch(each)) else each for each in texts]
        axes.append(table.numbers(f"the target's {field[0]}", lines, texts))
    places = np.column_stack(axes)
    return np.where(np.isinf(places), np.nan, places)


def _rows(table: Table, settings: AuditParameters) -> list[Trial]:
    names = {field: getattr(settings, field) for field in ("image_column", *PATTERNS)}
    used = {field: table.find(name) for field, name in names.items() if name != NO_COLUMN}
    lines, columns = table.columns(list(used.values()))
    cells = {field: [""] * len(lines) for field in names} | dict(zip(used, columns, strict=True))
    placed = settings.targets == "table"
    if used.get("x_column") == used.get("y_column"):
        cells["y_column"] = cells["x_column"]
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
        if presence and presence not in PRESENT | ABSENT:
            raise ValueError(
                f"{table.path}, line {line}: {presence!r} does not say whether the target is "
                "present: use 1 or 0"
            )
        said = presence in PRESENT if presence else None
        trial = Trial(
            name or f"line {line}" * bool(condition or known.any()),
            None,
            condition,
            said,
            tuple(places[n].tolist()) if known.all() and said is not False else None,
            set_size=sizes[n] if np.isfinite(sizes[n]) else None,
            lines=(line,),
        )
        if placed and not trial.place and said is not False:
            if known.any() or said or presence_in(condition):
                trial = trial.troubled("target", f"Line {line} lacks the target's position.")
            else:
                trial = replace(trial, present=False)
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
            path, why = None, str(error).replace(f"{images.root}{os.sep}", "")
        if not path and _NO_TRIAL.fullmatch(row.name) and not row.condition:
            continue
        text = f"Line {row.lines[0]} of the table has no file: {why}."
        suffix = PureWindowsPath(row.name).suffix.lower()
        if path and suffix in IMAGE_SUFFIXES and suffix != path.suffix.lower():
            text = f"Line {row.lines[0]} of the table names a {suffix} file, which is not there."
            row = row.troubled("no file", text)
        by_file[path or row.name].append(row if path else row.troubled("no file", text))
    trials = []
    for file, (first, *repeats) in by_file.items():
        trial = replace(first, lines=tuple(each.lines[0] for each in (first, *repeats)))
        unlike = (r for r in repeats if (r.place, r.set_size) != (first.place, first.set_size))
        if other := next(unlike, None):
            what = "targets" if other.place != first.place else "set sizes"
            text = f"Lines {first.lines[0]} and {other.lines[0]} give it different {what}."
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
    if target or trial.present is False or presence_in(trial.condition) is False:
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
            and (each.present or presence_in(each.condition) is not False)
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
    path, others = (source.table, []) if source.table else own_table(root, images)
    table = read_conditions(path, images) if path else None
    settings = propose_columns(table, images, given) if table else given
    placed = table and (settings.x_column, settings.y_column) != (NO_COLUMN, NO_COLUMN)
    usual = "masks" if masks[0] and not (placed and source.table) else "table" if placed else "none"
    return Reading(
        source, images, masks, table, others, replace(settings, targets=given.targets or usual)
    )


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

    notes = [f"{name} names no images, and is not used." for name in reading.passed_over[:3]]
    if table:
        roles = {"condition": "conditions", "set_size": "set sizes", "present": "presence"}
        columns = {role: getattr(settings, f"{field}_column") for field, role in roles.items()}
        used = ", ".join(
            f"{role} from {name}" for role, name in columns.items() if name != NO_COLUMN
        )
        notes.append(f"The table is {table.path.name}{used and ': '}{used}.")
    if table and settings.targets == "table":
        settings = _propose_frame(table, trials, settings)
        frame = "the centre, with y up" if settings.origin == "centre" else "the top left"
        pair = " and ".join(dict.fromkeys(map(str, (settings.x_column, settings.y_column))))
        notes.append(f"Targets are read from {pair}, in {settings.units} from {frame}.")
    elif settings.targets == "masks":
        trials = [_with_masks(each, masks) for each in trials]
        notes.append(f"Targets are read from the masks in {_MASKS[0]}.")
    else:
        hint = " If the table has them, choose its x and y columns." * bool(table)
        notes.append(f"No targets are known, so the scores that need one stay empty.{hint}")
    return TrialSet(source, table, settings, tuple(trials), tuple(notes))


def is_search_set(source: DataSource) -> bool:
    """Whether a folder has targets but no fixations, and so is one to audit."""
    with suppress(ValueError, OSError):
        reading = propose_reading(source, AuditParameters())
        names = reading.table.names if reading.table else ()
        gaze = any(re.search("fix.*x|gaze|pog|^x$", name, re.IGNORECASE) for name in names)
        return not gaze and (any(reading.masks) or names_target(reading.settings))
    return False
