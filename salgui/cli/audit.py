"""salgui audit"""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from salgui.cli.displays import JUDGING, UNUSED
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
from salgui.scene.parameters import GROUPS
from salgui.scene.study import DataSource

AUDITING = {name: GROUPS[name] for name in ("audit", "viewing", *JUDGING, "asymmetry", "finish")}


def _add_flags(parser: Parser) -> None:
    parser.usage = "salgui audit FOLDER [--table CSV] [-o OUT] [options]"
    parser.epilog = "The exit status is 0 for a clean set, 1 for problems, 2 if it could not run."
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER")
    add_table_flag(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar="OUT",
        help="A .csv file with a row per display, or an .html report. May be repeated.",
    )
    parser.add_argument(
        "--kept", type=Path, metavar="TABLE", help="Writes the table without the rejected rows."
    )
    add_parameter_flags(parser, AUDITING, (*UNUSED, "graph", "remove", "superpixels"))


def _run(options: Namespace) -> int:
    groups = read_parameters(options, AUDITING)

    from salgui.analysis.audit import report, run, summary
    from salgui.files.tables import SUFFIXES
    from salgui.scene.scene import Scene
    from salgui.stimuli.stimulus import blank

    saved = scene_of(options, "" if options.folder else "FOLDER")
    source = (
        DataSource(options.folder, options.table) if options.folder else saved and saved.audited
    )
    if not isinstance(source, DataSource):
        raise ValueError(f"{options.scene}: it audits no folder: give FOLDER")
    source = replace(source, table=options.table or source.table)
    scene = Scene(saved.stimulus if saved else blank(), audited=source, **groups)
    table, kept = run.trials(scene).table, [options.kept] if options.kept else []
    for paths, suffixes in ((options.output, report.SUFFIXES), (kept, SUFFIXES)):
        check_outputs(paths, suffixes, {table.path: "conditions table"} if table else {})
    outputs = [each.parent.resolve(strict=True) / each.name for each in (*options.output, *kept)]
    if len(set(outputs)) < len(outputs):
        raise ValueError("two outputs name the same file")
    result = follow(run.audit(scene, report_every=2))
    if result.reused:
        print(f"{result.reused} of {result.total} results were reused", file=sys.stderr)
    summed = summary.summarise(result)
    for path in options.output:
        report.write_audit(path, summed)
    for path in kept:
        report.write_kept(path, result)
    print(report.as_text(summed))
    return 1 if result.flagged else 0


AUDIT = Command("Finds the search displays of a set that are wrong.", _add_flags, _run)
