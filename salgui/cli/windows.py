"""salgui: put a scene into the window."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from salgui.cli.flags import (
    Command,
    Parser,
    add_parameter_flags,
    add_table_flag,
    read_parameters,
    saved_of,
    scene_of,
)
from salgui.files.places import SCENE_SUFFIX
from salgui.scene.lesson import LESSONS
from salgui.scene.parameters import GROUPS, flag_groups
from salgui.scene.study import DataSource

if TYPE_CHECKING:
    from salgui.scene.scene import Scene
    from salgui.stimuli.stimulus import Stimulus

WORKSPACES = ("asymmetry", "popout", "feasibility", "lab", "itti", "evaluate", "sweep", "audit")


def add_scene_flags(parser: Parser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="An image, a scene, a lesson or a folder.",
    )
    add_table_flag(parser)
    parser.add_argument("--sample", metavar="NAME", help="A built-in stimulus in place of FILE.")
    parser.add_argument("--workspace", type=str.lower, choices=WORKSPACES)


def read_scene(options: Namespace) -> Scene:
    """The scene that the flags describe. `options.workspace` is filled in if it implies one."""
    if options.file and options.sample:
        raise ValueError("give FILE or --sample, not both")
    if options.file and options.file.suffix.lower() == SCENE_SUFFIX:
        if options.scene:
            raise ValueError("give a scene as FILE or with --scene, not both")
        options.scene, options.file = options.file, None
    if (saved := saved_of(options)) and saved.layout.workspace in WORKSPACES:
        options.workspace = options.workspace or saved.layout.workspace
    groups = read_parameters(options, flag_groups(options.workspace))

    from salgui.files.images import read_picture
    from salgui.files.samples import FIRST_SAMPLE, load_sample
    from salgui.scene.scene import Scene

    folder = options.file if options.file and options.file.is_dir() else None
    if options.file and not folder:
        stimulus: Stimulus = read_picture(options.file)
    else:
        given = saved and not options.sample and saved.scene.stimulus
        stimulus = given or load_sample(options.sample or FIRST_SAMPLE)
    scene = replace(saved.scene if saved else Scene(stimulus), stimulus=stimulus, **groups)
    if folder and not options.workspace:
        from salgui.files.conditions import is_search_set

        searched = is_search_set(DataSource(folder, options.table))
        options.workspace = "audit" if searched else "evaluate"
    if folder and options.workspace == "audit":
        return replace(scene, audited=DataSource(folder, options.table))
    if folder:
        from salgui.analysis.gaze import with_data

        return with_data(scene, DataSource(folder, options.table))
    return scene


def _add_open_flags(parser: Parser) -> None:
    parser.usage = "salgui [FILE] [options]"
    add_scene_flags(parser)
    parser.add_argument("--lesson", choices=LESSONS, help="Opens a built-in lesson.")
    add_parameter_flags(parser, GROUPS)


def _open(options: Namespace) -> int:
    asked = any(each is not None for each in vars(options).values())
    scene = read_scene(options)

    from salgui.files.scenes import Saved, read_shipped
    from salgui.gui.app import run

    saved = read_shipped(options.lesson) if options.lesson else saved_of(options) or Saved(scene)
    if not saved.lesson:
        saved = Saved(scene, saved.layout.within(options.workspace))
    # With flags or another stimulus, saving must not take the place of the file.
    own = options.scene and (saved.lesson or scene == scene_of(options))
    return run(saved, options.file or (options.scene if own else None), asked)


OPEN = Command("Opens the explorer, on an image or on a sample.", _add_open_flags, _open)
