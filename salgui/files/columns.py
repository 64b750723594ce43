"""Which table of a folder holds the conditions, and which of its columns holds what."""

import re
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from salgui.files.folders import IMAGE_SUFFIXES, Folder
from salgui.files.tables import SUFFIXES, Table, read_table
from salgui.scene.audit import AuditParameters
from salgui.scene.study import NO_COLUMN

PAIR = re.compile(r"[\[(]?\s*([^\s,;\[(]+)[\s,;]+([^\s,;\])]+)\s*[\])]?")
PRESENT = {"1", "1.0", "true", "yes", "y", "present", "p"}
ABSENT = {"0", "0.0", "false", "no", "n", "absent", "a"}

_TARGET, _PLACE = "(target|targ|tar|tgt|t)", "(pos|position|loc|location|coord(inate)?s?|xy)"
_UNIT = f"{_PLACE}?(px|pix|pixels|deg)?"


def _axis(name: str) -> list[str]:
    return [f"{_TARGET}{_PLACE}?{name}{_UNIT}", f"{name}{_PLACE}?{_TARGET}", _TARGET + _PLACE]


# Names in small letters without punctuation; an earlier pattern is preferred.
PATTERNS = {
    "x_column": [*_axis("x"), f"{_PLACE}?x{_UNIT}"],
    "y_column": [*_axis("y"), f"{_PLACE}?y{_UNIT}"],
    "condition_column": ["cond(itions?)?(name)?", "(search|trial|target)type", "feature"],
    "set_size_column": ["setsize", "(n|num|number)(of)?(items|stim|stimuli)", "displaysize"],
    "present_column": [f"{_TARGET}?presen(t|ce)|hastarget", "target|trialtype|type"],
}


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _suffixed(cell: str) -> bool:
    return PureWindowsPath(cell).suffix.lower() in IMAGE_SUFFIXES and not re.search(
        r"[,;|\t]", cell
    )


def read_conditions(path: Path, images: Folder) -> Table:
    return read_table(path, lambda cell: _suffixed(cell) or bool(images.matches(cell)))


def _holds(pattern: str, cells: list[str]) -> bool:
    """Whether a column that its name alone leaves in doubt has the right kind of cells."""
    if pattern == _TARGET + _PLACE:
        return any(map(PAIR.fullmatch, cells))
    if pattern == PATTERNS["present_column"][1]:
        seen = set(map(str.casefold, cells))
        return "absent" in seen <= {"present", "absent"} or seen == {"0", "1"}
    return True


def propose_columns(table: Table, images: Folder, given: AuditParameters) -> AuditParameters:
    _, samples = table.columns(range(len(table.names)), limit=300)
    columns, proposed = dict(zip(table.names, samples, strict=True)), {}
    for field, patterns in PATTERNS.items():
        found = (
            name
            for pattern in patterns
            for name, cells in columns.items()
            if re.fullmatch(pattern, _plain(name)) and _holds(pattern, cells)
        )
        proposed[field] = next(found, NO_COLUMN)
    # A type of 0 or 1 could mean anything.
    if "type" in _plain(name := proposed["present_column"]) and "0" in columns[name]:
        proposed["present_column"] = NO_COLUMN

    def likeness(name: str) -> tuple[bool, int, int]:
        titled = bool(re.search("im(a?g|$)|stim|file|display|pic", _plain(name)))
        cells = {each for each in columns[name] if titled or not each.isdecimal()}
        matching = sum(bool(images.matches(each)) for each in cells)
        return _plain(name) == "image", matching, sum(map(_suffixed, cells))

    if any(likeness(best := max(table.names, key=likeness))):
        proposed["image_column"] = best
    return given.edited(**{k: v for k, v in proposed.items() if getattr(given, k) is None})


def names_target(settings: AuditParameters) -> bool:
    return any(re.fullmatch(each, _plain(settings.x_column or "")) for each in _axis("x"))


def _fitness(table: Table, images: Folder) -> int:
    try:
        chosen = propose_columns(table, images, AuditParameters())
    except ValueError:  # which is reported if the table is then chosen
        return 1
    says = names_target(chosen) or chosen.condition_column != NO_COLUMN
    return bool(chosen.image_column) * (1 + says)


def own_table(root: Path, images: Folder) -> tuple[Path | None, list[str]]:
    """The table beside the images that names them, and the other tables that are there."""
    tables, others = {}, []
    for path in sorted(root.iterdir()):
        if path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~$")):
            others.append(path.name)
            with suppress(ValueError, OSError):
                if "problems" in (table := read_conditions(path, images)).names:
                    others.pop()  # an audit's own output
                elif fitness := _fitness(table, images):
                    tables[path] = fitness, set(table.text.splitlines())
    top = max((fitness for fitness, _ in tables.values()), default=0)
    rows = {path: lines for path, (fitness, lines) in tables.items() if fitness == top}
    # A table less its rejected rows gives way to the whole.
    best = [path for path in rows if not any(rows[path] < other for other in rows.values())]
    if any(rows[path] != rows[best[0]] for path in best):
        names = ", ".join(each.name for each in best)
        raise ValueError(f"{root}: choose among {names}, with Table… or --table")
    return (best[0], []) if best else (None, others)
