"""A scene as a Python program, and as a command."""

import hashlib
import shlex
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from salgui.files.places import data_folder
from salgui.files.samples import sample_name
from salgui.files.scenes import Layout, Saved, write_scene
from salgui.models.fields import Parameters, Switch
from salgui.scene.audit import AuditParameters
from salgui.scene.parameters import flag_groups
from salgui.scene.scene import Scene
from salgui.stimuli.stimulus import Display, Picture

# For each workspace, the groups that its results depend on and the program's last lines.
_MAPS = ("asymmetry", "finish")
_GRAPH = ("graph", "popout", "asymmetry")
_PROGRAMS = {
    "popout": (_GRAPH, "cut = scene.cut()\nvector, figure = cut.vector, cut.figure"),
    "lab": (_GRAPH, "verdict = scene.verdict()\nprint(verdict.sentence)"),
    "evaluate": ((*_MAPS, "evaluation", "importing"), 'scores = scene.evaluate()["scores"]'),
    "sweep": ((*_MAPS, *_GRAPH[:2], "evaluation", "importing", "sweep"), "rows = scene.sweep()"),
    "audit": ((*_MAPS, *_GRAPH[:2], "audit", "viewing"), "rows = scene.audit()"),
}
_COMMANDS = {"audit": "report.html", "evaluate": "scores.csv", "sweep": "sweep.csv"}


def _changed(group: Parameters) -> dict[str, Any]:
    return {k: v for k, v in asdict(group).items() if v != getattr(type(group), k)}


def _file_of(scene: Scene) -> Path | None:
    """The stimulus's file, if it still holds this image."""
    from salgui.files.images import read_picture

    stimulus = scene.stimulus
    try:
        path = stimulus.path if isinstance(stimulus, Picture) else None
        same = path and read_picture(path).digest == getattr(stimulus, "digest", None)
    except (ValueError, OSError):
        return None
    return path.resolve() if path and same else None


def _kept(scene: Scene, layout: Layout = Saved.layout) -> Path:
    """Save a scene that words cannot describe, under a name that stays its own."""
    folder = data_folder() / "copied"
    folder.mkdir(parents=True, exist_ok=True)
    write_scene(draft := folder / "draft.salgui", scene, layout)
    return draft.replace(folder / f"{hashlib.sha256(draft.read_bytes()).hexdigest()[:12]}.salgui")


def _literal(value: Any) -> str:
    return 'float("inf")' if value == float("inf") else repr(value)


def _call(function: str, *arguments: str, **options: Any) -> str:
    parts = [*arguments, *(f"{name}={_literal(value)}" for name, value in options.items())]
    if len(line := f"{function}({', '.join(parts)})") < 80:
        return line
    return f"{function}(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def _opening(scene: Scene, groups: tuple[str, ...]) -> str:
    changes = {name: _changed(scene.group(name)) for name in groups}
    options = [
        _call(f"{name}=dict", **values).replace("\n", "\n    ")
        for name, values in changes.items()
        if values
    ]
    uses_data = ("importing" in groups and (scene.data or scene.map_folders)) or (
        "audit" in groups and scene.audited
    )
    if uses_data:
        source, options = repr(str(_kept(scene))), []
    elif name := sample_name(scene.stimulus):
        source = f"sample={name!r}"
    elif scene.stimulus == Display(scene.display):
        source = _call("display=dict", **_changed(scene.display)).replace("\n", "\n    ")
    else:
        source = repr(str(_file_of(scene) or _kept(Scene(scene.stimulus))))
    return _call("salgui.open_scene", source, *options)


def as_python(scene: Scene, workspace: str) -> str:
    """A program that computes the workspace's main result."""
    if workspace in _PROGRAMS:
        groups, last = _PROGRAMS[workspace]
        lines = [f"scene = {_opening(scene, groups)}", last]
    elif workspace == "feasibility":
        lines = [f"feasible = {_call('salgui.is_feasible', **asdict(scene.feasibility))}"]
    else:
        path, finish = _file_of(scene), _changed(scene.finish)
        image = f"salgui.read_image({str(path)!r})" if path else f"{_opening(scene, ())}.image"
        call = _call("salgui.asymmetry_saliency", "image", **_changed(scene.asymmetry), **finish)
        lines = [f"image = {image}", f"saliency = {call}.saliency"]
        if workspace == "itti":
            lines.append(f"itti = {_call('salgui.itti_saliency', 'image', **finish)}.saliency")
    return "\n".join(["import salgui", "", *lines, ""])


def _flags(scene: Scene, workspace: str) -> list[str] | None:
    """None if a parameter is hidden behind another of its name."""
    flags, taken = [], set[str]()
    for group, kind in flag_groups(workspace).items():
        changes = _changed(scene.group(group))
        if taken & changes.keys():
            return None
        for name, value in changes.items():
            spec, flag = kind.specs()[name], name.replace("_", "-")
            if isinstance(spec, Switch):
                flags.append(f"--{'' if value else 'no-'}{flag}")
            else:
                flags.append(f"--{flag}={spec.text(value)}")
        taken |= kind.specs().keys()
    return flags


def as_command(scene: Scene, layout: Layout) -> str:
    """A command that writes the workspace's table, or else draws it."""
    workspace = layout.workspace or ""
    has_set = {"audit": scene.audited, "evaluate": scene.data, "sweep": True}.get(workspace)
    if has_set:
        words = [workspace, "--scene", str(_kept(scene)), "-o", _COMMANDS[workspace]]
    else:
        scene = replace(scene, audited=None, audit=AuditParameters())
        name, flags = sample_name(scene.stimulus), _flags(scene, workspace)
        source = ["--sample", name] if name else [str(path)] if (path := _file_of(scene)) else []
        arranged = layout.zoom > 1 or layout.limits or layout.docks
        if (
            flags is None
            or not source
            or arranged
            or (workspace == "evaluate" and scene.map_folders)
        ):
            source, flags = [str(_kept(scene, layout))], []
        words = ["render", *source, "--workspace", workspace, *flags, "-o", "figure.pdf"]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(["salgui", *words])
