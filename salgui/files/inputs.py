"""Keep an export from replacing what a scene was read from."""

from contextlib import suppress
from pathlib import Path

from salgui.scene.scene import Scene


def refuse_input(path: Path, scene: Scene) -> None:
    if not path.exists():
        return
    inputs = {
        getattr(each.stimulus, "path", None): "image" for each in (scene, scene.pinned or scene)
    }
    if scene.data:
        from salgui.files.datasets import table_of

        with suppress(ValueError, OSError):
            inputs[table_of(scene.data)] = "fixation table"
    for source, kind in inputs.items():
        if source and source.exists() and path.samefile(source):
            raise ValueError(f"{path} is the {kind}: choose another name")
