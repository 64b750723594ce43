"""salgui popout and salgui generate: judge a search display, and make some."""

import json
import sys
from argparse import Namespace
from pathlib import Path

import salgui.scene as stages
from salgui.cli.flags import Command, Parser, add_parameter_flags, read_parameters, scene_of
from salgui.models.fields import Parameters
from salgui.models.parameters import PopoutParameters
from salgui.stimuli.parameters import GraphParameters
from salgui.stimuli.recipes import DisplayParameters

JUDGING: dict[str, type[Parameters]] = {"graph": GraphParameters, "popout": PopoutParameters}
# The verdict always compares every feature, by the hat's leading vector.
UNUSED = ("feature", "resolution", "interaction", "eigenvector", "radius")
MAKING: dict[str, type[Parameters]] = {"display": DisplayParameters}


def _add_popout_flags(parser: Parser) -> None:
    parser.usage = "salgui popout IMAGE [--json] [options]"
    parser.add_argument("image", nargs="?", type=Path, metavar="IMAGE")
    parser.add_argument("--json", action="store_true", help="Prints the verdict and items as JSON.")
    add_parameter_flags(parser, JUDGING, UNUSED)


def _popout(options: Namespace) -> int:
    groups = read_parameters(options, JUDGING)

    from salgui.files.images import read_picture
    from salgui.scene.scene import Scene

    saved = scene_of(options, "" if options.image else "IMAGE")
    scene = Scene(
        saved.stimulus if saved and not options.image else read_picture(options.image), **groups
    )
    # A scene's own graph may be one that only the Popout workspace shows.
    shown = saved and "graph" not in options and scene.graph.graph not in (None, "superpixels")
    verdict = (stages.verdict.verdict if shown else stages.verdict.full_verdict)(scene)
    if options.json:
        print(json.dumps(verdict.as_dict()))
        return 0
    print(verdict.sentence)
    if verdict.findings:
        print(f"\n{len(verdict.items)} items. A margin above 1 is needed.")
    for each in verdict.findings:
        print(f"  {each.feature:12} {each.margin:5.2f}  {each.obstacle or 'pops out'}")
    return 0


def _add_generate_flags(parser: Parser) -> None:
    parser.usage = "salgui generate -o FOLDER [--count N] [options]"
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FOLDER", help="A new folder."
    )
    parser.add_argument(
        "--count", type=int, default=1, metavar="N", help="How many seeds, from --seed up."
    )
    add_parameter_flags(parser, MAKING)


def _generate(options: Namespace) -> int:
    recipe = read_parameters(options, MAKING)["display"]

    from salgui.files.displays import seeded_set, write_displays
    from salgui.stimuli.stimulus import Display

    def progress(done: int) -> None:
        if done % 20 == 0:
            print(f"{done}/{options.count}", file=sys.stderr)

    first = saved.stimulus if (saved := scene_of(options)) else Display(recipe)
    if not isinstance(first, Display):
        raise ValueError(f"{options.scene}: its stimulus is an image, and no generated display")
    if saved and recipe != saved.display:
        first = Display(recipe)
    write_displays(options.output, seeded_set(first, options.count), progress)
    return 0


POPOUT = Command("Says whether anything in a search display pops out.", _add_popout_flags, _popout)
GENERATE = Command(
    "Writes search displays with their masks and tables.", _add_generate_flags, _generate
)
