"""Keep an output from replacing what it was made from."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from salgui.scene.scene import Scene

Inputs = Mapping[Path | None, str]  # what each is called


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def spare(inputs: Inputs, outputs: Iterable[Path]) -> None:
    kinds = {_identity(path): kind for path, kind in inputs.items() if path and path.exists()}
    for path in outputs:
        if path.exists() and (kind := kinds.get(_identity(path))):
            raise ValueError(
                f"{path} is the {kind}: refusing to replace it, so choose another name"
            )


def spare_scene(scene: Scene, output: Path) -> None:
    if not output.exists():  # finding a data set's table takes reading its folder
        return
    inputs = {
        getattr(each.stimulus, "path", None): "image" for each in (scene, scene.pinned or scene)
    }
    if scene.data:
        from salgui.files.datasets import table_of

        with suppress(ValueError, OSError):
            inputs[table_of(scene.data)] = "fixation table"
    spare(inputs, [output])
