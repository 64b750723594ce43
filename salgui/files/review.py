"""What the user decided about each audited display."""

import hashlib
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from salgui.files.documents import reading_document, write_document
from salgui.files.places import data_folder
from salgui.models.fields import Choice, Parameters, Text, declare

NAME = "salgui-review.json"


@dataclass(frozen=True)
class Remark(Parameters):
    decision: str = declare("", Choice("", "", dict.fromkeys(["", "keep", "reject"], "")))
    note: str = declare("", Text("", ""))
    digest: str = declare("", Text("", "Of the pixels that the decision was about."))


Review = dict[str, Remark]


def _places(folder: Path) -> tuple[Path, Path]:
    """In the folder, so that it travels with the set; or, if that is read-only, with the user."""
    name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:32]
    return folder / NAME, data_folder() / "reviews" / f"{name}.json"


def read_review(folder: Path) -> Review:
    if not (saved := [each for each in _places(folder) if each.exists()]):
        return {}
    with reading_document(
        max(saved, key=lambda each: each.stat().st_mtime_ns), "review"
    ) as content:
        return {name: Remark(**each) for name, each in content["displays"].items()}


def save_remarks(folder: Path, remarks: Review) -> Review:
    """Add to the saved review, which another window may have changed, and return all of it."""
    review = {**read_review(folder), **remarks}
    content = {"displays": {k: asdict(v) for k, v in review.items() if v.decision or v.note}}
    beside, elsewhere = _places(folder)
    with suppress(OSError):
        write_document(beside, "review", content)
        return review
    elsewhere.parent.mkdir(parents=True, exist_ok=True)
    write_document(elsewhere, "review", content)
    return review
