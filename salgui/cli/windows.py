"""salgui: put a scene into the window."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from salgui.cli.flags import Command, Parser, add_parameter_flags, add_table_flag, read_parameters
from salgui.scene.parameters import GROUPS
from salgui.scene.study import DataSource

if TYPE_CHECKING:
    from salgui.scene.scene import Scene

WORKSPACES = ("asymmetry", "popout", "feasibility", "lab", "itti", "evaluate", "sweep", "audit")


def add_scene_flags(parser: Parser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="An image, or a data set's folder."
    )
    add_table_flag(parser)
    parser.add_argument("--sample", metavar="NAME", help="A built-in stimulus in place of FILE.")
    parser.add_argument("--workspace", type=str.lower, choices=WORKSPACES)


def read_scene(options: Namespace) -> Scene:
    if options.file and options.sample:
        raise ValueError("give FILE or --sample, not both")
    # Popout and feasibility both have a δ. The flag goes to the workspace that is asked for.
    groups = read_parameters(
        options, dict(sorted(GROUPS.items(), key=lambda g: g[0] != options.workspace))
    )

    from salgui.files.images import read_picture
    from salgui.files.samples import FIRST_SAMPLE, load_sample
    from salgui.scene.scene import Scene

    if options.file and options.file.is_dir() and options.workspace == "audit":
        source = DataSource(options.file, options.table)
        return Scene(load_sample(FIRST_SAMPLE), audited=source, **groups)
    if options.file and options.file.is_dir():
        from salgui.analysis.gaze import with_data

        scene = Scene(load_sample(FIRST_SAMPLE), **groups)
        options.workspace = options.workspace or "evaluate"
        return with_data(scene, DataSource(options.file, options.table))
    sample = options.sample or FIRST_SAMPLE
    return Scene(read_picture(options.file) if options.file else load_sample(sample), **groups)


def _add_open_flags(parser: Parser) -> None:
    parser.usage = "salgui [FILE] [options]"
    add_scene_flags(parser)
    add_parameter_flags(parser, GROUPS)


def _open(options: Namespace) -> int:
    scene = read_scene(options)

    from salgui.gui.app import run

    return run(scene, options.workspace, options.file)


OPEN = Command("Opens the explorer, on an image or on a sample.", _add_open_flags, _open)
