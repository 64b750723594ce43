"""Run an audit."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from salgui.analysis.audit.measure import Measured, measure, showing
from salgui.analysis.audit.problems import Condition, Row, judge
from salgui.analysis.pacing import paced
from salgui.files.conditions import Reading, Trial, TrialSet, propose_reading, read_trials
from salgui.files.errors import explain
from salgui.files.example import example_set
from salgui.files.images import read_picture
from salgui.files.review import Review, read_review
from salgui.models.compute import stream
from salgui.scene.audit import AuditParameters
from salgui.scene.cache import stage
from salgui.scene.image import reductions
from salgui.scene.scene import Scene
from salgui.scene.study import DataSource
from salgui.stimuli.stimulus import Picture

_CELL = 3  # pixels
_REPEATS = 0.8  # the share of the displays that a mark must be in


@dataclass(frozen=True, eq=False)
class Audit:
    """The displays done so far. `proposal` holds regions that may be worth ignoring."""

    scene: Scene
    trials: TrialSet
    rows: list[Row]
    conditions: list[Condition]
    review: Review
    proposal: tuple[tuple[int, ...], ...]
    reused: int
    done: int
    total: int

    @property
    def flagged(self) -> list[Row]:
        return [row for row in self.rows if row.problems]


@stage
def _reading(source: DataSource | None, settings: AuditParameters) -> Reading:
    return propose_reading(source or DataSource(example_set()), settings)


def reading(scene: Scene) -> Reading:
    """How the set is read, which is known even where its rows then turn out to be wrong."""
    return _reading(scene.audited, replace(scene.audit, ignore=()))


@stage
def _trials(source: DataSource | None, settings: AuditParameters) -> TrialSet:
    return read_trials(_reading(source, settings))


def trials(scene: Scene) -> TrialSet:
    """The scene's set of displays, or else an example."""
    return _trials(scene.audited, replace(scene.audit, ignore=()))


@stage
def _picture(source: DataSource, trial: Trial) -> Picture | None:
    try:
        return read_picture(trial.path) if trial.path else None
    except (ValueError, OSError):  # its row says why
        return None


def _explained(scene: Scene) -> Picture | None:
    found = trials(scene)
    trial = next((each for each in found.trials if each.name == scene.view.audit_row), None)
    return _picture(found.source, trial) if trial else None


def explained_picture(scene: Scene) -> tuple[np.ndarray, ...] | None:
    picture = _explained(scene)
    return reductions(picture) if picture else None


def opened(scene: Scene) -> Scene:
    """The scene with the explained display as its stimulus, judged as the audit judged it."""
    if (picture := _explained(scene)) is None:
        raise ValueError(f"{scene.view.audit_row}: it has no readable image")
    return showing(scene.for_pictures(), picture)


def propose_regions(seen: list[Measured]) -> tuple[tuple[int, ...], ...]:
    """A box around each odd item that stands at one place in nearly every display."""
    spots = np.array([spot for each in seen for spot in each.unusual]).reshape(-1, 3)
    around = [(right, down) for right in (-1, 0, 1) for down in (-1, 0, 1)]
    cells = (spots[:, :2] // _CELL).astype(int)
    counts = Counter(map(tuple, (cells[:, None] + around).reshape(-1, 2).tolist()))
    boxes, free = [], np.ones(len(spots), bool)
    for cell, count in counts.most_common(100):
        near = free & (abs(cells - cell).max(axis=1) <= 1)
        if min(count, near.sum()) >= max(3, _REPEATS * len(seen)):
            x, y, radius = np.median(spots[near], axis=0)
            boxes.append(tuple(round(c + side * (radius + 4)) for side in (-1, 1) for c in (x, y)))
            free &= ~near
    return tuple(sorted(boxes))


def audit(scene: Scene, report_every: float = np.inf) -> Iterator[Audit]:
    """Yield the audit every so many seconds, and when it is complete."""
    found = trials(scene)
    scene.asymmetry.require_selection()
    scene = replace(scene.for_pictures(), audit=replace(found.settings, ignore=scene.audit.ignore))
    if scene.audit.units == "degrees" and not scene.viewing.distance(1):
        raise ValueError("positions in degrees need the screen's width and the viewing distance")
    review, total = read_review(found.source.folder), len(found.trials)
    results: list[tuple[Trial, Measured | None, bool]] = []

    def attempt(trial: Trial) -> tuple[Trial, Measured | None, bool]:
        try:
            return (trial, *measure(scene, trial)) if trial.path else (trial, None, False)
        except (ValueError, OSError) as error:
            # The report is passed on, and need not tell where the set is kept.
            cause = explain(error).replace(f"{trial.path}: ", "")
            cause = cause.replace(f"{found.source.folder}{os.sep}", "")
            return trial.troubled("unreadable", f"It is unreadable: {cause}."), None, False

    def so_far(done: int) -> Audit:
        rows = [Row(trial, seen) for trial, seen, _ in results]
        proposal = propose_regions([row.measured for row in rows if row.measured])
        reused = sum(each[2] for each in results)
        conditions = judge(rows, scene.audit)
        return Audit(scene, found, rows, conditions, review, proposal, reused, done, total)

    steps = map(results.append, stream(attempt, found.trials))
    yield from map(so_far, paced(steps, total, report_every))
    yield so_far(total)
