"""salgui render"""

from __future__ import annotations

import re
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from salgui.cli.flags import (
    Command,
    Parser,
    add_parameter_flags,
    check_outputs,
    read_parameters,
    saved_of,
)
from salgui.cli.windows import add_scene_flags, read_scene
from salgui.files.inputs import spare_scene
from salgui.gui.figures.options import STEPS, USUAL_STEPS, FigureOptions
from salgui.models.fields import Number
from salgui.scene.parameters import GROUPS, flag_groups

if TYPE_CHECKING:
    from salgui.gui.figures.studio import Slide, Studio
    from salgui.scene.scene import Scene

FIGURE = {"figure": FigureOptions}
ARRAYS = (".npz", ".mat")


def _add_render_flags(parser: Parser) -> None:
    parser.usage = "salgui render FILE -o OUT [options]"
    add_scene_flags(parser)
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        type=Path,
        metavar="OUT",
        help="A figure as .png, .pdf or .svg; an animation as .gif or .png; or arrays as .npz or "
        ".mat.",
    )
    parser.add_argument(
        "--panel",
        action="append",
        default=[],
        metavar="NAME",
        help="Draws this panel alone. It may be repeated. An unknown name lists the known ones.",
    )
    parser.add_argument(
        "--size",
        metavar="WxH",
        help="A PNG's pixels. Default: 1600x900, unless --width, --dpi or --panel is given.",
    )
    parser.add_argument(
        "--animate",
        metavar="NAME=FROM:TO:FRAMES",
        help="Moves a slider, as in block-size=4:64:16. A NAME alone takes the whole slider.",
    )
    parser.add_argument(
        "--arrays",
        choices=["maps", "graph"],
        help="What a .npz or .mat file holds. Default: the graph for popout, feasibility and the "
        "lab, and otherwise the maps.",
    )
    add_parameter_flags(parser, FIGURE | GROUPS)


def _size(options: Namespace, figure: FigureOptions) -> tuple[int, int] | None:
    still = options.output.suffix.lower() == ".png" and not options.animate
    if not options.size:
        return (1600, 900) if still and not (figure.width or figure.dpi or options.panel) else None
    if not still or figure.width or figure.dpi:
        raise ValueError("--size is for a still PNG, and takes the place of --width and --dpi")
    match = re.fullmatch(r"(\d+)[xX×](\d+)", options.size)
    width, height = map(int, match.groups()) if match else (0, 0)
    if not (200 <= width <= 8000 and 200 <= height <= 8000):
        raise ValueError(f"--size must be from 200x200 to 8000x8000, not {options.size!r}")
    return width, height


def _slide(text: str, scene: Scene, workspace: str | None) -> Slide:
    from salgui.gui.figures.studio import Slide

    name, _, extent = text.partition("=")
    name, ends = name.strip().lower().replace("-", "_"), extent.split(":") if extent else []
    # Where two groups share a name, the workspace's own comes first, as it does for the flags.
    groups = [*flag_groups(workspace), "display"]
    specs = ((each, scene.group(each).specs().get(name)) for each in groups)
    try:
        group, spec = next(((g, s) for g, s in specs if isinstance(s, Number)), ("", None))
        if spec is None:
            raise ValueError("must name a slider, such as block-size, blur, sigma1 or delta")
        if len(ends) not in (0, 2, 3):
            raise ValueError("must be NAME, NAME=FROM:TO or NAME=FROM:TO:FRAMES")
        start, end = map(spec.parse, ends[:2]) if ends else spec.span
        steps = STEPS.parse(ends[2]) if ends[2:] else USUAL_STEPS
    except ValueError as error:
        raise ValueError(f"--animate {text}: {error}") from None
    return Slide(group, name, spec, start, end, int(steps))


def _render(options: Namespace) -> int:
    if not (options.file or options.sample or options.scene):
        raise ValueError("give FILE or --sample")
    path, figure = options.output, read_parameters(options, FIGURE)["figure"]
    suffix = path.suffix.lower()
    inputs = dict.fromkeys([options.file, options.table, options.scene], "input")
    if suffix == ".gif" and not options.animate:
        raise ValueError(f"{path}: a GIF is an animation, and needs --animate")
    suffixes = (".gif", ".png", ".apng") if options.animate else (".png", ".pdf", ".svg", *ARRAYS)
    check_outputs([path], ARRAYS if options.arrays else suffixes, inputs)
    path.parent.stat()
    size, scene = _size(options, figure), read_scene(options)
    spare_scene(scene, path)
    if suffix in ARRAYS:
        from salgui.files.arrays import write_arrays

        usual = "graph" if options.workspace in ("popout", "feasibility", "lab") else "maps"
        write_arrays(path, scene, options.arrays or usual)
        return 0

    from salgui.files.scenes import Layout
    from salgui.gui.figures.formats import write_animation, write_figure
    from salgui.gui.rendering import render

    slide = options.animate and _slide(options.animate, scene, options.workspace)

    def write(studio: Studio) -> None:
        if slide:
            write_animation(path, studio.frames(slide, lambda *_: None), figure.fps)
        else:
            write_figure(path, *studio.figure(size))

    saved = None if options.file or options.sample else saved_of(options)
    layout = (saved.layout if saved else Layout()).within(options.workspace)
    render(scene, layout, list(dict.fromkeys(options.panel)), figure, write)
    return 0


RENDER = Command("Draws a figure or an animation, or writes arrays.", _add_render_flags, _render)
