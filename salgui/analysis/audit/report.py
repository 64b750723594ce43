"""What an audit writes: its table, its report, and the conditions that were kept."""

from dataclasses import asdict
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from salgui.analysis.audit.run import Audit
from salgui.analysis.audit.summary import COLUMNS, Summary, shown
from salgui.files.inputs import spare
from salgui.files.output import replacing
from salgui.files.tables import as_csv, write_text
from salgui.models.ticks import round_ticks

SUFFIXES = ".csv", ".html", ".htm"


def table_csv(summary: Summary) -> str:
    rows = list(summary.figures.values())
    return as_csv([rows[0].keys(), *(row.values() for row in rows)])


def report_html(summary: Summary) -> str:
    from jinja2 import Environment, StrictUndefined

    source = (files("salgui.resources") / "audit.html").read_text("utf-8")
    page = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    audit, scene = summary.audit, summary.audit.scene
    groups = scene.audit, scene.viewing, scene.graph, scene.popout, scene.asymmetry, scene.finish
    return page.from_string(source).render(
        audit=audit,
        summary=summary,
        columns=COLUMNS,
        shown=shown,
        ticks=round_ticks,
        name=audit.trials.source.folder.resolve().name,
        parameters=[{k: v for k, v in asdict(g).items() if v not in (None, ())} for g in groups],
        version=version("salgui"),
    )


def as_text(summary: Summary) -> str:
    lines = [f"{row.trial.name}: {each.text}" for row in summary.figures for each in row.problems]
    rows = [{key: key for key in summary.overview[0]}, *summary.overview]
    widths = {key: max(len(row[key]) for row in rows) for key in rows[0]}
    table = ["  ".join(row[k].ljust(width) for k, width in widths.items()).rstrip() for row in rows]
    parts = summary.remarks, table, lines, [summary.headline]
    return "\n\n".join("\n".join(part) for part in parts if part)


def _spare_table(path: Path, audit: Audit) -> None:
    if table := audit.trials.table:
        spare({table.path: "conditions table"}, [path])


def write_audit(path: Path, summary: Summary) -> None:
    _spare_table(path, summary.audit)
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"{path}: the name must end in .csv or .html")
    write_text(path, table_csv(summary) if path.suffix.lower() == ".csv" else report_html(summary))


def kept_suffix(audit: Audit) -> str:
    table = audit.trials.table
    return ".csv" if not table else ".xlsx" if table.sheet else table.path.suffix.lower()


def write_kept(path: Path, audit: Audit) -> None:
    """The conditions table without the rejected rows; or, with no table, the images that stay."""
    table, rejected = (
        audit.trials.table,
        {k for k, v in audit.review.items() if v.decision == "reject"},
    )
    _spare_table(path, audit)
    if path.suffix.lower() != kept_suffix(audit):
        raise ValueError(f"{path}: the name must end in {kept_suffix(audit)}, as the table's does")
    if not table:
        kept = [(t.name, t.condition) for t in audit.trials.trials if t.name not in rejected]
        write_text(path, as_csv([("image", "condition"), *kept]))
        return
    content = table.without({n for t in audit.trials.trials if t.name in rejected for n in t.lines})
    with replacing(path) as file:
        file.write(content)
