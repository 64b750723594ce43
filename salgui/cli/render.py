"""salgui render"""

import re
from argparse import Namespace
from pathlib import Path

from salgui.cli.flags import Command, Parser, add_parameter_flags, check_outputs
from salgui.cli.windows import WORKSPACES, add_scene_flags, read_scene
from salgui.scene.parameters import GROUPS


def _add_render_flags(parser: Parser) -> None:
    parser.usage = "salgui render FILE -o OUT [options]"
    add_scene_flags(parser)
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
    scene = read_scene(options)

    from salgui.gui.rendering import render

    render(
        scene, options.workspace or WORKSPACES[0], options.output, (width, height), options.theme
    )
    return 0


RENDER = Command("Draws a workspace to a PNG file, with no display.", _add_render_flags, _render)
