"""The audit in the window: its job, the review that is saved as it goes, and its commands."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

import salgui.analysis as analysis
from salgui.files.errors import explain
from salgui.files.tables import SUFFIXES
from salgui.gui.dialogs import ask_file, ask_folder
from salgui.gui.job import REPORT_EVERY, Job
from salgui.gui.state import State
from salgui.gui.worker import Failure, Task
from salgui.scene.audit import AuditParameters
from salgui.scene.scene import Scene
from salgui.scene.study import DataSource

if TYPE_CHECKING:
    from salgui.analysis.audit.problems import Row
    from salgui.analysis.audit.summary import Summary
    from salgui.files.review import Review
    from salgui.gui.window import Window


def _key(scene: Scene) -> object:
    judging = scene.for_pictures()
    models = judging.asymmetry, judging.finish, judging.graph, judging.popout
    return scene.audited, scene.audit, scene.viewing, *models


def _summaries(scene: Scene) -> Iterator[Summary]:
    return map(analysis.audit.summary.summarise, analysis.audit.run.audit(scene, REPORT_EVERY))


class AuditJob(Job):
    reviewed = Signal()
    failed = Signal(str)

    def __init__(self, state: State) -> None:
        super().__init__(_key, _summaries, state)
        self._state = state
        # A run that began before a remark was saved does not know of it.
        self._remarks: dict[Path, Review] = defaultdict(dict)
        self._unsaved: dict[Path, Review] = defaultdict(dict)
        self._saving = QTimer(self, singleShot=True, interval=300)
        self._saving.timeout.connect(self.save)
        self.delivered.connect(self._catch_up)

    @property
    def summary(self) -> Summary | None:
        return None if isinstance(self.result, Failure) else self.result

    @property
    def row(self) -> Row | None:
        """The display that is being explained."""
        rows, name = self.summary.figures if self.summary else (), self._state.scene.view.audit_row
        return next((row for row in rows if row.trial.name == name), None)

    def remark(self, **changes: str) -> None:
        """Change the decision on the present row, or its note."""
        from salgui.files.review import Remark

        if self.summary and (row := self.row):
            audit, name = self.summary.audit, row.trial.name
            if "decision" in changes:
                changes["digest"] = row.measured.digest if row.measured else ""
            remark = replace(audit.review.get(name, Remark()), **changes)
            for held in (self._remarks, self._unsaved):
                held[audit.trials.source.folder][name] = remark
            self._catch_up()
            if "decision" in changes:
                self.save()
            else:
                self._saving.start()
            self.reviewed.emit()

    def _catch_up(self) -> None:
        if summary := self.summary:
            audit = summary.audit
            audit.review.update(remarks := self._remarks[audit.trials.source.folder])
            for row, figures in summary.figures.items():
                if row.trial.name in remarks:
                    figures |= analysis.audit.summary.reviewed(audit, row)

    def save(self) -> None:
        self._saving.stop()
        for folder in list(self._unsaved):
            from salgui.files.review import save_remarks

            try:
                save_remarks(folder, self._unsaved[folder])
                del self._unsaved[folder]
            except (ValueError, OSError) as error:
                self.failed.emit(
                    f"The review is not saved, but Export still has it. {explain(error)}"
                )

    def stop(self) -> None:
        self.save()
        super().stop()


class Auditor(QObject):
    def __init__(self, window: Window, job: AuditJob) -> None:
        super().__init__(window)
        self._window, self._state, self._job = window, window.state, job
        self._earlier: dict[Path, tuple[Path | None, AuditParameters]] = {}
        job.failed.connect(lambda text: window.notice.say(text))

    def open(self, folder: Path, table: Path | None = None) -> None:
        """A table joins the folder that is open. One that was open before keeps its settings."""
        scene, before = self._state.scene, self._state.scene.audited
        if before:
            self._earlier[before.folder] = before.table, scene.audit
        if before and table:
            folder, settings = before.folder, AuditParameters(ignore=scene.audit.ignore)
        else:
            table, settings = self._earlier.get(folder, (table, AuditParameters()))
        self._window.keeper.show_opened(
            replace(scene, audited=DataSource(folder, table), audit=settings)
        )
        self._window.docks.switch("audit")

    def ask_folder(self) -> None:
        ask_folder(self._window, "Audit a folder of displays", self.open)

    def ask_table(self) -> None:
        kinds, source = f"Tables (*{' *'.join(SUFFIXES)})", self._state.scene.audited
        title, start = "Open a conditions table", str(source.folder if source else "")
        ask_file(self._window, title, start, kinds, lambda path: self.open(path.parent, path))

    def open_row(self) -> None:
        def done(result: Scene | Failure) -> None:
            if isinstance(result, Failure):
                self._window.notice.say(f"Could not open {result.message}")
            else:
                self._window.keeper.show_opened(result)
                self._window.docks.switch("lab")

        if self._job.row:
            work = partial(analysis.audit.run.opened, self._state.scene)
            self._window.opener.lane.submit([Task(work, done)])

    def ask_export(self) -> None:
        summary = self._job.summary
        if not summary or not self._job.complete_for(self._state.scene):
            self._window.notice.say("There is nothing to export until the audit is complete.")
            return
        report, kept = analysis.audit.report, "The table without the rejected rows"
        kinds = {"Report": "html", "Results": "csv", kept: report.kept_suffix(summary.audit)[1:]}

        def write(path: Path, kind: str) -> None:
            if kind == kept:
                report.write_kept(path, summary.audit)
            else:
                report.write_audit(path, summary)

        self._window.exporter.save(kinds, "audit", write)
