"""The audit's controls."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import salgui.analysis as analysis
from salgui.gui.auditing import AuditJob
from salgui.gui.state import State
from salgui.gui.widgets.basics import label, push, row
from salgui.gui.widgets.controls import ByNameControl, ColumnControl
from salgui.gui.widgets.form import Form
from salgui.scene.audit import EXPECTATIONS, AuditParameters
from salgui.scene.study import NO_COLUMN

if TYPE_CHECKING:
    from salgui.analysis.audit.summary import Summary
    from salgui.files.conditions import Reading


_MOST_CONDITIONS = 24
_READING = [
    name for name in AuditParameters.specs() if name not in ("expect", "intended", "ignore")
]


class AuditForm(Form):
    def __init__(self, state: State, job: AuditJob) -> None:
        self.buttons = {
            "audit_folder": push("Folder…", "Audits a folder of displays, or this one again."),
            "audit_table": push("Table…", "Chooses the conditions table."),
            "export_audit": push("Export…", "Writes the report, the results or the rows kept."),
        }
        self.report = label(role="muted", wrap=True)
        self.accept = push("Ignore the repeated item", "It is outlined in the display.")
        super().__init__(
            state,
            row(*self.buttons.values()),
            self.report,
            self.accept,
            *("audit.ignore", "audit.expect", "audit.intended"),
            label("Reading the set", "heading"),
            *(f"audit.{name}" for name in _READING),
        )
        self._proposal: tuple = ()
        self._source = state.scene.audited
        state.changed.connect(self._forget)
        self.accept.hide()
        self.accept.clicked.connect(
            lambda: state.edit("audit", ignore=(*state.scene.audit.ignore, *self._proposal))
        )
        for name, each in self.buttons.items():
            each.clicked.connect(lambda _=False, name=name: self.commanded.emit(name))
        self.need(lambda scene: analysis.audit.run.reading(scene), self._adapt)
        self._job = job

    def build(self) -> Iterator[None]:
        yield from super().build()
        self.watch(self._job, self._draw)

    def _forget(self) -> None:
        if self._source != self.state.scene.audited:
            self._source = self.state.scene.audited
            self.report.clear()
            self.accept.hide()

    def _adapt(self, reading: Reading) -> None:
        for name in _READING:
            control, placing = (
                self.controls[name],
                name in ("x_column", "y_column", "origin", "units"),
            )
            wanted = reading.settings.targets == "table" if placing else bool(reading.table)
            control.setVisible(wanted or name == "targets")
            if isinstance(control, ColumnControl) and reading.table:
                control.set_options([NO_COLUMN] * (name != "image_column") + [*reading.table.names])
            control.set_automatic(getattr(reading.settings, name))

    def _draw(self, summary: Summary) -> None:
        audit, example = summary.audit, "This is an example. Open your own folder."
        first = (
            f"The folder is “{audit.trials.source.folder.name}”."
            if self.state.scene.audited
            else example
        )
        self.report.setText(" ".join([first, *summary.remarks[: -len(audit.proposal) or None]]))
        self._proposal = audit.proposal
        self.accept.setVisible(bool(audit.proposal))
        for name in ("origin", "units"):
            self.controls[name].set_automatic(getattr(audit.trials.settings, name))
        expect, intended = self.controls["expect"], self.controls["intended"]
        assert isinstance(expect, ByNameControl)
        assert isinstance(intended, ByNameControl)
        listed = audit.conditions[:_MOST_CONDITIONS]
        expect.set_names(
            {c.name: EXPECTATIONS[c.expected].lower() * (not c.stated) for c in listed}
        )
        intended.set_names({c.name: "" for c in listed if c.expected != "absent"})
