"""salgui, and salgui render: the commands that put a scene into a window."""

from __future__ import annotations

import re
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from salgui.cli.flags import Command, Parser, add_parameter_flags, check_outputs, read_parameters
from salgui.scene.parameters import GROUPS
from salgui.scene.study import DataSource

if TYPE_CHECKING:
    from salgui.scene.scene import Scene

WORKSPACES = ("asymmetry", "popout", "feasibility", "lab", "itti", "evaluate", "sweep")


def _add_scene_flags(parser: Parser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="An image, or a data set's folder."
    )
    parser.add_argument("--table", type=Path, help="The fixation table for a folder of images.")
    parser.add_argument("--sample", metavar="NAME", help="A built-in stimulus in place of FILE.")
    parser.add_argument("--workspace", type=str.lower, choices=WORKSPACES)


def _scene(options: Namespace) -> Scene:
    if options.file and options.sample:
        raise ValueError("give FILE or --sample, not both")
    # Popout and feasibility both have a δ. The flag goes to the workspace that is asked for.
    groups = read_parameters(
        options, dict(sorted(GROUPS.items(), key=lambda g: g[0] != options.workspace))
    )

    from salgui.files.images import read_picture
    from salgui.files.samples import FIRST_SAMPLE, load_sample
    from salgui.scene.scene import Scene

    if options.file and options.file.is_dir():
        from salgui.analysis.gaze import with_data

        scene = Scene(load_sample(FIRST_SAMPLE), **groups)
        options.workspace = options.workspace or "evaluate"
        return with_data(scene, DataSource(options.file, options.table))
    sample = options.sample or FIRST_SAMPLE
    return Scene(read_picture(options.file) if options.file else load_sample(sample), **groups)


def _add_open_flags(parser: Parser) -> None:
    parser.usage = "salgui [FILE] [options]"
    _add_scene_flags(parser)
    add_parameter_flags(parser, GROUPS)


def _open(options: Namespace) -> int:
    scene = _scene(options)

    from salgui.gui.app import run

    return run(scene, options.workspace, options.file)


def _add_render_flags(parser: Parser) -> None:
    parser.usage = "salgui render FILE -o OUT [options]"
    _add_scene_flags(parser)
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="OUT", help="A .png file."
    )
    parser.add_argument("--size", default="1600x900", metavar="WxH", help="Default: 1600x900.")
    parser.add_argument("--theme", choices=["light", "dark"], default="light")
    add_parameter_flags(parser, GROUPS)


def _render(options: Namespace) -> int:
    if not (options.file or options.sample):
        raise ValueError("give FILE or --sample")
    match = re.fullmatch(r"(\d+)[xX×](\d+)", options.size)
    width, height = map(int, match.groups()) if match else (0, 0)
    if not (960 <= width <= 8000 and 540 <= height <= 8000):
        raise ValueError(f"--size must be from 960x540 to 8000x8000, not {options.size!r}")
    check_outputs([options.output], [".png"], [options.file] if options.file else [])
    scene = _scene(options)

    from salgui.gui.app import render

    render(
        scene, options.workspace or WORKSPACES[0], options.output, (width, height), options.theme
    )
    return 0


OPEN = Command("Opens the explorer, on an image or on a sample.", _add_open_flags, _open)
RENDER = Command("Draws a workspace to a PNG file, with no display.", _add_render_flags, _render)
