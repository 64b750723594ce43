"""Find a folder's files by the names that tables and other folders give them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from salgui.models.compute import checkpoint

IMAGE_SUFFIXES = {".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
MAX_FILES = 500_000


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _as_number(stem: str) -> str:
    """A spreadsheet writes 007 as 7 or 7.0."""
    match = re.fullmatch(r"0*(\d+)([.,]0+)?", stem)
    return f"/{match[1]}" if match else ""


def _parsed(name: str) -> PureWindowsPath:
    return PureWindowsPath(_plain(name))  # which takes either kind of slash


@dataclass(frozen=True, eq=False)
class Folder:
    """The files below a folder, found by name with or without suffix, in any letter case."""

    root: Path
    paths: tuple[Path, ...]
    by_name: Mapping[str, list[Path]]

    def matches(self, name: str) -> list[Path]:
        wanted = _parsed(name)
        stem = wanted.stem if wanted.suffix in IMAGE_SUFFIXES else wanted.name
        found = next(filter(None, map(self.by_name.get, (wanted.name, stem, _as_number(stem)))), [])
        # Among equal names, the folders that are given decide, and then the least depth.
        for depth, folder in enumerate(reversed(wanted.parts[:-1])):
            found = [p for p in found if self._folder(p, depth) == folder] or found
        return [p for p in found if len(p.parts) == min(len(each.parts) for each in found)]

    def _folder(self, path: Path, depth: int = 0) -> str:
        folders = path.relative_to(self.root).parts[-2::-1]
        return _plain(folders[depth]) if depth < len(folders) else ""

    def shares_folders(self, names: Iterable[str]) -> bool:
        """Whether the folders in these names are this one's, and not another computer's."""
        own = set(map(self._folder, self.paths)) - {""}
        return any(_parsed(name).parent.name in own for name in names)

    def find(self, name: str, same_folder: bool) -> Path | None:
        """With `same_folder`, a file in a subfolder other than the named one is another file."""
        found, folder = self.matches(name), _parsed(name).parent.name
        if same_folder and folder:
            found = [path for path in found if self._folder(path) in ("", folder)]
        if len(found) > 1:
            raise ValueError(f"{name!r} could be {found[0]} or {found[1]}")
        return next(iter(found), None)


def list_folder(root: Path, suffixes: set[str]) -> Folder:
    if not root.is_dir():
        raise ValueError(f"{root}: there is no such folder")
    paths, by_name = [], defaultdict(list)
    for count, path in enumerate(root.rglob("*")):
        checkpoint()
        if count > MAX_FILES:
            raise ValueError(f"{root}: it holds over {MAX_FILES:,} files: choose a smaller folder")
        hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
        if path.suffix.lower() in suffixes and not hidden:
            paths.append(path)
    for path in sorted(paths):
        for key in filter(None, (_plain(path.name), _plain(path.stem), _as_number(path.stem))):
            by_name[key].append(path)
    return Folder(root, tuple(sorted(paths)), dict(by_name))
