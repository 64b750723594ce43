"""salgui evaluate and salgui sweep."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from salgui.cli.flags import (
    Command,
    Parser,
    add_parameter_flags,
    add_table_flag,
    check_outputs,
    follow,
    read_parameters,
    scene_of,
)
from salgui.files.inputs import spare_scene
from salgui.scene.parameters import GROUPS
from salgui.scene.study import MODELS, SCORES, SWEPT, SWEPT_GROUPS, DataSource, SweepParameters

if TYPE_CHECKING:
    from salgui.analysis.axes import Axis
    from salgui.scene.scene import Scene

EVALUATING = {name: GROUPS[name] for name in ("evaluation", "importing", "asymmetry", "finish")}
SWEEPING = {**EVALUATING, "graph": GROUPS["graph"], **SWEPT_GROUPS}


def data_source(path: Path, table: Path | None = None) -> DataSource:
    path.stat()
    if path.is_dir():
        return DataSource(path, table)
    if table:
        raise ValueError(f"{path}: with --table, give the folder of images")
    return DataSource(path.parent, path)


def _last(results: Iterator[Any]) -> Any:
    result = follow(results)
    for problem in result.problems:
        print("salgui: skipped", problem, file=sys.stderr)
    return result


def _check(output: Path | None, suffixes: tuple[str, ...], scene: Scene) -> None:
    """Refuse an output that cannot be written, before the long run and not after it."""
    if output:
        output.parent.stat()
        check_outputs([output], suffixes, {})
        spare_scene(scene, output)


def _add_evaluate_flags(parser: Parser) -> None:
    parser.usage = "salgui evaluate DATASET [--models NAMES] [--json] [options]"
    parser.add_argument(
        "dataset",
        nargs="?",
        type=Path,
        metavar="DATASET",
        help="A folder, or a table beside its images.",
    )
    parser.add_argument(
        "--models",
        dest="named",
        metavar="NAMES",
        help=f"With commas between them, any of {', '.join(MODELS)} and folders of maps. "
        "Default: those three.",
    )
    add_table_flag(parser)
    parser.add_argument("--json", action="store_true", help="Prints the result as JSON.")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="OUT", help="Writes the summary: .csv or .tex."
    )
    parser.add_argument("--per-image", type=Path, metavar="CSV", help="Writes each image's scores.")
    add_parameter_flags(parser, EVALUATING, ("models", "clicks"))


def _evaluate(options: Namespace) -> int:
    groups, saved = (
        read_parameters(options, EVALUATING),
        scene_of(options, "" if options.dataset else "DATASET"),
    )
    named = ",".join(groups["evaluation"].models) if options.named is None else options.named
    names = [each.strip() for each in named.split(",")]
    folders = [Path(name) for name in names if name and name.lower() not in MODELS]
    if unknown := [each for each in folders if not each.is_dir()]:
        raise ValueError(
            f"--models: {unknown[0]} is not among {', '.join(MODELS)}, and is no folder"
        )
    groups["evaluation"] = groups["evaluation"].edited(models=MODELS.keys() & map(str.lower, names))

    from salgui.analysis import reports
    from salgui.analysis.evaluation import evaluate
    from salgui.files.tables import write_text
    from salgui.scene.scene import Scene
    from salgui.stimuli.stimulus import blank

    scene = replace(saved or Scene(blank()), **groups)
    if options.dataset:
        scene = replace(scene, data=data_source(options.dataset, options.table))
    if options.named is not None:
        scene = replace(scene, map_folders=tuple(map(DataSource, folders)))
    _check(options.output, (".csv", ".tex"), scene)
    _check(options.per_image, (".csv",), scene)
    if (
        options.output
        and options.per_image
        and options.output.resolve() == options.per_image.resolve()
    ):
        raise ValueError("-o and --per-image name the same file")
    result = _last(evaluate(scene, report_every=2))
    if not result.entries:
        raise ValueError(f"{options.dataset or options.scene}: no image could be scored")
    if unmatched := [model for model in result.models if not result.images_for((model,))]:
        raise ValueError(f"--models: {unmatched[0]} has no usable map for any of the images")
    print(json.dumps(reports.as_dict(result)) if options.json else reports.as_text(result))
    if options.output:
        latex = options.output.suffix.lower() == ".tex"
        write_text(
            options.output, reports.summary_latex(result) if latex else reports.summary_csv(result)
        )
    if options.per_image:
        write_text(options.per_image, reports.per_image_csv(result))
    return 0


def _add_sweep_flags(parser: Parser) -> None:
    parser.usage = (
        "salgui sweep [SOURCE] --vary NAME=VALUES [--vary NAME=VALUES] [-o CSV] [options]"
    )
    parser.add_argument(
        "source",
        nargs="?",
        type=Path,
        metavar="SOURCE",
        help="An image or a data set. Without one, a generated display.",
    )
    parser.add_argument("--sample", metavar="NAME", help="A built-in stimulus in place of SOURCE.")
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="A list as in blur=0,8,24 or scales=1+2,2+4; a range as in delta=0.01:1:5; or a "
        "NAME alone.",
    )
    parser.add_argument(
        "--score", type=str.lower, choices=SCORES, help="By default one that suits."
    )
    parser.add_argument("--model", type=str.lower, choices=["asymmetry", "itti"])
    add_table_flag(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="CSV", help="By default it is printed."
    )
    add_parameter_flags(parser, SWEEPING, ("models",))


def _axis(text: str) -> Axis:
    from salgui.analysis.axes import Axis, spread

    name, _, values = text.partition("=")
    name = name.strip().lower().replace("-", "_")
    try:
        if name not in SWEPT:
            raise ValueError(f"must name one of {', '.join(SWEPT)}")
        spec = SWEPT[name][1]
        if values.count(":") == 2:
            low, high, steps = values.split(":")
            if not steps.strip().isdecimal():
                raise ValueError("a range ends in its number of steps")
            return spread(name, spec.parse(low), spec.parse(high), int(steps))
        if values:
            return Axis(
                name, tuple(spec.parse(each.replace("+", " ")) for each in values.split(","))
            )
        return spread(name, None, None, SweepParameters.first_steps)
    except ValueError as error:
        raise ValueError(f"--vary {text}: {error}") from None


def _sweep(options: Namespace) -> int:
    groups, axes = read_parameters(options, SWEEPING), tuple(map(_axis, options.vary))
    if options.source and options.sample:
        raise ValueError("give SOURCE or --sample, not both")

    from salgui.analysis.axes import axes_of, check_axes

    if axes:
        check_axes(axes)

    from salgui.analysis.sweep import sweep
    from salgui.files.folders import IMAGE_SUFFIXES
    from salgui.files.images import read_picture
    from salgui.files.samples import load_sample
    from salgui.files.tables import write_text
    from salgui.scene.scene import Scene
    from salgui.stimuli.stimulus import Display, Stimulus

    saved, recipe = scene_of(options, "" if axes else "--vary"), groups.pop("display")
    data, source = None, options.source
    stimulus: Stimulus = Display(recipe)
    if source and source.suffix.lower() in IMAGE_SUFFIXES:
        stimulus = read_picture(source)
    elif source:
        data = data_source(source, options.table)
    elif options.sample:
        stimulus = load_sample(options.sample)
    scene = Scene(stimulus, data=data, sweep=SweepParameters(whole_set=bool(data)))
    if saved and (source or options.sample):
        scene = replace(scene, sweep=replace(saved.sweep, whole_set=bool(data)))
    elif saved:
        scene = saved if recipe == saved.display else replace(saved, stimulus=stimulus)
    plan = {name: value for name in ("score", "model") if (value := getattr(options, name))}
    scene = replace(scene, **groups).edited("sweep", **plan)
    axes = axes or axes_of(scene)
    if not scene.generated and (made := [axis.name for axis in axes if axis.group == "display"]):
        raise ValueError(f"--vary {made[0]} needs a generated display: leave out the image")
    _check(options.output, (".csv",), scene)
    result = _last(sweep(scene, axes, report_every=2))
    print(result.describe(), file=sys.stdout if options.output else sys.stderr)
    if options.output:
        write_text(options.output, result.as_csv())
    else:
        print(result.as_csv(), end="")
    return 0


EVALUATE = Command(
    "Scores saliency models against human fixations.", _add_evaluate_flags, _evaluate
)
SWEEP = Command("Varies one or two parameters against a score.", _add_sweep_flags, _sweep)
