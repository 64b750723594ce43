"""Images with the fixations made on them, in the published layouts or with a table."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

import numpy as np

from salgui.files import tables
from salgui.files.errors import explain
from salgui.files.fixations import Rows, on_image, propose, read_rows
from salgui.files.folders import IMAGE_SUFFIXES, Folder, list_folder
from salgui.files.images import image_shape, read_pixels
from salgui.models.compute import checkpoint
from salgui.models.pixels import white
from salgui.scene.cache import stage
from salgui.scene.study import NO_COLUMN, DataSource, ImportParameters


@dataclass(frozen=True, eq=False)
class Entry:
    """An image, and its fixations as whole (n, 2) pixels of x and y."""

    name: str
    path: Path
    shape: tuple[int, int]
    fixations: np.ndarray


@dataclass(frozen=True, eq=False)
class Dataset:
    """`dropped` counts fixations by the reason, and `missing` names images that have no file."""

    layout: str
    entries: tuple[Entry, ...]
    dropped: Mapping[str, int]
    missing: tuple[str, ...] = ()
    unreadable: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def fixated(self) -> list[Entry]:
        return [each for each in self.entries if len(each.fixations)]

    def describe(self) -> str:
        """What was read, and what was not."""
        counts = [len(each.fixations) for each in self.fixated]
        parts = [f"Images: {len(counts):,}. Fixations: {sum(counts):,} ({self.layout})."]
        if self.dropped:
            parts.append(
                f"Dropped: {', '.join(f'{n:,} {why}' for why, n in self.dropped.items())}."
            )
        if self.missing:
            parts.append(f"Missing images: {len(self.missing):,}, such as {self.missing[0]}.")
        return " ".join([*parts, *self.notes])


def _child(folder: Path | None, *names: str) -> Path | None:
    for name in names:
        inside = folder.iterdir() if folder and folder.is_dir() else ()
        folder = next((each for each in inside if each.name.lower() == name), None)
    return folder


def _scanpaths(folder: Path) -> Iterator[tuple[str, np.ndarray]]:
    for image in sorted(each for each in folder.iterdir() if each.is_dir()):
        # Each observer's first fixation was enforced at the centre.
        files = [each for each in sorted(image.iterdir()) if each.is_file() and each.name[0] != "."]
        rows = [
            line.split()[:2]
            for each in files
            for line in each.read_text("latin-1").strip().splitlines()[1:]
        ]
        yield (
            image.name,
            np.array([[_number(each) for each in [*row, ""][:2]] for row in rows if row]).reshape(
                -1, 2
            )
            - 1,
        )


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan


def _osie(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    from scipy.io import loadmat

    try:
        for image in np.atleast_1d(
            loadmat(path, squeeze_me=True, struct_as_record=False)["fixations"]
        ):
            trials = [
                np.column_stack([np.ravel(s.fix_x), np.ravel(s.fix_y)])
                for s in np.atleast_1d(image.subjects)
            ]
            yield image.img, np.concatenate(trials).astype(float) - 1
    except Exception as error:  # SciPy raises many kinds for a damaged file
        raise ValueError(f"{path}: this is not OSIE's file of fixations ({error})") from None


def _point_images(folder: Path, unreadable: list[str]) -> Iterator[tuple[str, np.ndarray]]:
    for path in list_folder(folder, IMAGE_SUFFIXES).paths:
        checkpoint()
        if path.stem.lower().endswith("_fixpts"):
            try:
                pixels = read_pixels(path)
            except (ValueError, OSError) as error:
                unreadable.append(explain(error))
                continue
            yield (
                path.stem[: -len("_fixpts")],
                np.argwhere(pixels[..., 0] > white(pixels) / 2)[:, ::-1],
            )


def _gather(
    layout: str,
    images: Folder,
    groups: Iterator[tuple[str, np.ndarray]],
    unreadable: list[str],
    chosen: ImportParameters | None = None,
) -> Dataset:
    """Find each named image, and keep the fixations that fall on it."""
    dropped: Counter[str] = Counter()
    missing, entries, by_path = [], [], defaultdict(list)
    named = list(groups)
    same_folder = images.shares_folders(name for name, _ in named)
    for name, places in named:
        try:
            path = images.find(name, same_folder)
        except ValueError as error:
            unreadable.append(str(error))
            dropped["of ambiguous names"] += len(places)
            continue
        if path:
            by_path[path].append(places)
        else:
            missing += [name] * bool(name)
            dropped["of missing images" if name else "without an image"] += len(places)
    for path, parts in sorted(by_path.items()):
        checkpoint()
        places = np.concatenate(parts)
        try:
            shape = image_shape(path)
        except (ValueError, OSError) as error:
            unreadable.append(explain(error))
            dropped["of unreadable images"] += len(places)
            continue
        places = on_image(places, shape, chosen) if chosen else places
        inside = ((places >= 0) & (places < shape[::-1])).all(axis=1)
        dropped["without a position"] += (unknown := int(np.isnan(places).any(axis=1).sum()))
        dropped["outside the image"] += int((~inside).sum()) - unknown
        name = path.relative_to(images.root).as_posix()
        entries.append(Entry(name, path, shape, places[inside].astype(np.int32)))
    return Dataset(layout, tuple(entries), +dropped, tuple(missing), tuple(unreadable))


@stage
def _published(source: DataSource) -> Dataset | None:
    root = source.folder
    unreadable: list[str] = []
    data = _child(root, "data") or root
    if (images := _child(root, "stimuli")) and (paths := _child(root, "scanpaths")):
        layout, groups = "scanpaths", _scanpaths(paths)
    elif (images := _child(data, "stimuli")) and (file := _child(data, "eye", "fixations.mat")):
        layout, groups = "OSIE", _osie(file)
    elif (images := _child(root, "allstimuli")) and (points := _child(root, "allfixationmaps")):
        layout, groups = "MIT1003", _point_images(points, unreadable)
    else:
        return None
    return _gather(layout, list_folder(images, IMAGE_SUFFIXES), groups, unreadable)


@stage
def _table_and_images(source: DataSource) -> tuple[tables.Table, Folder]:
    images, path = list_folder(source.folder, IMAGE_SUFFIXES), source.table
    if not images.paths:
        raise ValueError(f"{source.folder}: it holds no images")
    if path is None:
        found = list_folder(source.folder, set(tables.SUFFIXES)).paths
        found = tuple(each for each in found if each.suffix.lower() != ".txt") or found
        if len(found) != 1:
            problem = f"holds {len(found)} tables" if found else "has no known layout and no table"
            raise ValueError(
                f"{source.folder}: it {problem}: name the table with Table… or --table"
            )
        path = found[0]
    return tables.read_table(path), images


def table_of(source: DataSource) -> Path | None:
    """The table that the fixations come from, unless the folder has a published layout."""
    return (
        None if source.table is None and _published(source) else _table_and_images(source)[0].path
    )


@dataclass(frozen=True)
class Proposal:
    """A table's columns, and the import settings with the automatic ones filled in."""

    names: tuple[str, ...]
    settings: ImportParameters
    tracker: str


@stage
def proposal(source: DataSource, given: ImportParameters) -> Proposal | None:
    if table_of(source) is None:
        return None
    table, images = _table_and_images(source)
    chosen, dialect = propose(table, given, lambda cell: bool(images.matches(cell)))
    if chosen.units is None and chosen.x_column and chosen.y_column:
        places = abs(_rows(source, _columns_of(chosen)).places)
        places = places[places.any(axis=1)]  # trackers write (0, 0) when they lose the eye
        fractions = places.size > 0 and (places <= 1).mean() > 0.5 and (places % 1).any()
        chosen = replace(chosen, units="fractions" if fractions else "pixels")
    return Proposal(table.names, chosen, dialect.title)


def _columns_of(chosen: ImportParameters) -> ImportParameters:
    return ImportParameters(**{k: v for k, v in vars(chosen).items() if k.endswith("_column")})


@stage
def _rows(source: DataSource, columns: ImportParameters) -> Rows:
    return read_rows(_table_and_images(source)[0], columns)


def _by_image(rows: Rows, images: Folder, table: Path) -> Iterator[tuple[str, np.ndarray]]:
    groups = defaultdict(list)
    for row, name in enumerate(rows.images):
        groups[name].append(row)
    if len(groups) == 1 and not images.matches(name := next(iter(groups))):
        if len(images.paths) == 1 and PureWindowsPath(name).suffix.lower() not in IMAGE_SUFFIXES:
            groups = {images.paths[0].name: groups[name]}  # type: ignore[assignment]
        elif not name:
            raise ValueError(
                f"{table}: no one column names the images: choose it, or keep a single image"
            )
    return ((name, rows.places[members]) for name, members in groups.items())


@stage
def read_dataset(source: DataSource, given: ImportParameters) -> Dataset:
    proposed = proposal(source, given)
    if proposed is None:
        published = _published(source)
        assert published
        unused = ("Its layout is known, so the import settings do not apply.",)
        return published if given == ImportParameters() else replace(published, notes=unused)
    (table, images), chosen = _table_and_images(source), proposed.settings
    rows = _rows(source, _columns_of(chosen))
    found = _gather(
        f"{proposed.tracker} table", images, _by_image(rows, images, table.path), [], chosen
    )
    by = "" if chosen.image_column == NO_COLUMN else f", by {chosen.image_column}"
    notes = [
        f"Positions: {chosen.x_column} and {chosen.y_column} of {table.path.name}, in "
        f"{chosen.units}.",
        f"Files: from {source.folder.resolve().name}{by}.",
    ]
    unknown = [side for side in ("width", "height") if not getattr(chosen, f"screen_{side}")]
    if unknown and chosen.placement not in ("image", "corner"):
        notes.append(f"The screen is taken to have had each image's {' and '.join(unknown)}.")
    return replace(
        found, dropped=Counter(rows.dropped) + Counter(found.dropped), notes=tuple(notes)
    )
