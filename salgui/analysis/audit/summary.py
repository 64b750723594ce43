"""An audit's figures, the same for the window, the tables and the report."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from salgui.analysis.audit.problems import Condition, Row
from salgui.analysis.audit.run import Audit
from salgui.analysis.audit.scores import MODELS, SCORES
from salgui.files.review import Remark
from salgui.scene.audit import EXPECTATIONS

SCORE_KEYS = [
    f"{model}_{score}{end}"
    for model in MODELS
    for score in SCORES
    for end in (("", "_sd") if model == "asymmetry" else ("",))
]
_DECISIONS = {"": "", "keep": "kept", "reject": "rejected"}


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _scores(row: Row) -> dict[str, float | str]:
    seen = row.measured
    if not seen:
        reason = "the image could not be read"
    elif row.expected == "absent":
        reason = "the target is absent"
    elif seen.scores:
        return seen.scores
    elif not seen.stated:
        reason = "no target is given"
    else:
        reason = "no item is at the target's position" if seen.plain else "a photograph needs masks"
    return dict.fromkeys(SCORE_KEYS, reason)


def _why_undefined(scores: dict[str, float | str]) -> str:
    keys: dict[str, list[str]] = {}
    for key, value in scores.items():
        if isinstance(value, str) and not (
            key.endswith("_sd") and isinstance(scores[key[:-3]], str)
        ):
            keys.setdefault(value, []).append(COLUMNS.get(key) or f"{COLUMNS[key[:-3]]} SD")
    return "; ".join(
        f"{'All scores' if len(each) == len(MODELS) * len(SCORES) else ', '.join(each)}: {reason}"
        for reason, each in keys.items()
    )


def reviewed(audit: Audit, row: Row) -> dict[str, str]:
    remark = audit.review.get(row.trial.name, Remark())
    changed = row.measured and remark.decision and remark.digest != row.measured.digest
    decision = _DECISIONS[remark.decision] + ", but changed since" * bool(changed)
    return {"decision": decision, "note": remark.note}


def _values(audit: Audit, row: Row) -> dict[str, Any]:
    """A display's row of the CSV file. None is an empty cell."""
    seen, scores = row.measured, _scores(row)
    target = seen and row.expected != "absent" and (seen.target or seen.stated)
    x, y, across, out, degrees, size = (None,) * 6
    if seen and target:
        x, y = target[:2]
        across = x - (seen.size[0] - 1) / 2
        out = math.hypot(across, y - (seen.size[1] - 1) / 2)
        degrees = audit.scene.viewing.eccentricity(out, seen.size[0])
    if seen and seen.item_size:
        size = audit.scene.viewing.size(seen.item_size, seen.size[0])
    judged = seen and target and seen.plain
    return {
        "image": row.trial.name,
        "pops_out": seen and seen.pops_out,
        "problems": " ".join(each.text for each in row.problems),
        "problem_kinds": ", ".join(dict.fromkeys(each.kind for each in row.problems)),
        "condition": row.trial.condition,
        "expected": row.expected,
        "feature": seen and seen.feature,
        "margin": seen and seen.margin,
        "figure_is_target": seen.figure_is_target if seen and judged else None,
        "items": seen.count if seen and seen.plain else None,
        "item_size": seen and seen.item_size,
        "item_size_degrees": size,
        "target_x": x,
        "target_y": y,
        "eccentricity": out,
        "eccentricity_degrees": degrees,
        "side": None
        if across is None
        else "left"
        if across < -1
        else "right"
        if across > 1
        else "middle",
        **{key: None if isinstance(scores[key], str) else scores[key] for key in SCORE_KEYS},
        "undefined": _why_undefined(scores),
        "verdict": seen and f"{seen.sentence} {seen.notes}".strip(),
        **reviewed(audit, row),
    }


def shown(figures: dict[str, Any], key: str) -> str:
    """One of a row's figures as people read it, with its spread or its degrees."""
    value, spread, degrees = (figures.get(key + end) for end in ("", "_sd", "_degrees"))
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if key in ("eccentricity", "item_size"):
        return f"{value:.0f} px" + (f" ({degrees:.1f}°)" if degrees is not None else "")
    digits = 0 if isinstance(value, int) else 1 if key == "margin" else 2
    text = f"{round(value, digits) + 0:.{digits}f}".replace("-", "−")
    return text + (f" ± {spread:.{digits or 1}f}" if spread is not None else "")


def _headline(audit: Audit) -> str:
    flagged, kinds = (
        audit.flagged,
        Counter(k for r in audit.rows for k in {p.kind for p in r.problems}),
    )
    done = f"So far {audit.done} of {audit.total}. " * (audit.done < audit.total)
    if not flagged:
        return f"{done}No problems in {count(audit.done, 'display')}."
    listed = ", ".join(
        f"{kind} ({n})" for kind, n in sorted(kinds.items(), key=lambda k: (-k[1], k))
    )
    return f"{done}Problems in {len(flagged):,} of {count(audit.done, 'display')}: {listed}."


def _remarks(audit: Audit) -> list[str]:
    """How the set was read, and what concerns it as a whole."""
    seen, notes = [row.measured for row in audit.rows if row.measured], list(audit.trials.notes)
    stated = [r.measured for r in audit.rows if r.measured and r.expected != "absent"]
    missed = [not each.target for each in stated if each.plain and each.stated]
    if sum(missed) > len(missed) / 2:
        notes.append("Most targets miss every item: check the origin and the units.")
    if photographs := sum(not each.plain for each in seen):
        notes.append(f"No verdict for {count(photographs, 'image')} without a plain background.")
    if few := sum(each.plain and not each.feature for each in seen):
        notes.append(f"No verdict for {count(few, 'display')} with fewer than four items.")
    if names := ", ".join(each.name or "the set" for each in audit.conditions if each.distracting):
        notes.append(
            f"In {names}, most displays have a distractor that pops out. That is taken as design, "
            "until you state an expectation."
        )
    for box in audit.proposal:
        corners = ",".join(map(str, box))
        notes.append(
            f"An item repeats in the region {corners}, as a fixation mark does. It can be ignored."
        )
    return notes


def _describe(condition: Condition) -> dict[str, str]:
    """A condition's row of the overview, by heading."""
    seen = [row.measured for row in condition.rows if row.measured]
    return {
        "Condition": condition.name or "(none)",
        "Displays": str(len(condition.rows)),
        "With problems": str(sum(bool(row.problems) for row in condition.rows)),
        "The target": EXPECTATIONS[condition.expected].lower() + " (auto)" * (not condition.stated),
        "Popouts": str(sum(each.pops_out for each in seen)),
        "Most targets differ in": ", ".join(condition.shared),
    }


@dataclass(frozen=True, eq=False)
class Strip:
    """One measure of the targets, with a row of values for each condition."""

    title: str
    rows: dict[str, np.ndarray]
    limits: tuple[float, float]
    labels: dict[str, str]


def _strip(title: str, rows: dict[str, list[float]], signed: bool = True) -> Strip:
    arrays = {name: np.array([v for v in each if v is not None]) for name, each in rows.items()}
    reach = 1.05 * max((abs(each).max(initial=0) for each in arrays.values()), default=0) or 1
    digits = 2 if reach < 2 else 1 if reach < 50 else 0
    means = {
        name: f"{round(each.mean(), digits) + 0:.{digits}f}".replace("-", "−") if len(each) else ""
        for name, each in arrays.items()
    }
    return Strip(title, arrays, (-reach * signed, reach), means)


def _strips(audit: Audit, figures: dict[Row, dict[str, Any]]) -> list[Strip]:
    """Eccentricity, side and salience. Each row is labelled with its mean, or its left : right."""
    groups = {
        each.name or "(none)": [(figures[row], row.measured) for row in each.rows]
        for each in audit.conditions
        if each.expected != "absent"
    }
    groups = {k: v for k, v in groups.items() if any(row["side"] for row, _ in v)}

    def column(key: str) -> dict[str, list[float]]:
        return {name: [row[key] for row, _ in rows] for name, rows in groups.items()}

    degrees = audit.scene.viewing.distance(1) is not None
    across = {
        name: [
            row["target_x"] - (seen.size[0] - 1) / 2 for row, seen in rows if seen and row["side"]
        ]
        for name, rows in groups.items()
    }
    side = _strip("Side (px)", across)
    for name, sides in column("side").items():
        side.labels[name] = " : ".join(
            str(list(map(str, sides)).count(s)) for s in ("left", "right")
        )
    return [
        _strip(
            f"Eccentricity ({'°' if degrees else 'px'})",
            column("eccentricity" + "_degrees" * degrees),
            signed=False,
        ),
        side,
        *(_strip(f"{title} GSI", column(f"{model}_gsi")) for model, title in MODELS.items()),
    ] * bool(groups)


@dataclass(frozen=True, eq=False)
class Summary:
    audit: Audit
    figures: dict[Row, dict[str, Any]]
    headline: str
    remarks: list[str]
    overview: list[dict[str, str]]
    strips: list[Strip]
    done: int
    total: int


def summarise(audit: Audit) -> Summary:
    figures = {row: _values(audit, row) for row in audit.rows}
    about = _headline(audit), _remarks(audit), [_describe(each) for each in audit.conditions]
    return Summary(audit, figures, *about, _strips(audit, figures), audit.done, audit.total)


# The columns that the window and the report show, with their headings.
COLUMNS = {
    "condition": "Condition",
    "problem_kinds": "Problems",
    "decision": "Review",
    "pops_out": "Pops out",
    "feature": "Feature",
    "margin": "Margin",
    "figure_is_target": "Is target",
    "items": "Items",
    "item_size": "Item size",
    "eccentricity": "Eccentricity",
    **{
        f"{model}_{score}": f"{name} {title if score == 'gsi' else title.lower()}"
        for model, name in MODELS.items()
        for score, title in SCORES.items()
    },
    "note": "Note",
}
