"""A lesson: scenes in order, each with its words and the few panels and controls that it needs."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from salgui.models.fields import Parameters, Text, declare
from salgui.scene.parameters import EDITABLE

if TYPE_CHECKING:
    from salgui.scene.scene import Scene

MOST_STEPS = 500
MOST_PANELS = 6
# Those that ship in resources/, by the name of their file.
LESSONS = {
    "symmetries": "The symmetries of a square",
    "maps": "From 63 maps to one",
    "friends": "Common friends, common enemies",
    "feasibility": "When can a figure pop out?",
    "repulsion": "Why repulsion is cheap",
}


def in_rows(names: list[str]) -> tuple[tuple[str, ...], ...]:
    """Up to two panels side by side, and more in two rows."""
    across = len(names) if len(names) < 3 else (len(names) + 1) // 2
    return tuple(tuple(names[n : n + across]) for n in range(0, len(names), across or 1))


@dataclass(frozen=True)
class Words(Parameters):
    title: str = declare("", Text("Title", "The step's heading."))
    caption: str = declare("", Text("Caption", "What there is to see, in a few sentences."))
    try_this: str = declare("", Text("Try", "Something for the class to do."))
    question: str = declare(
        "", Text("Question", "A question that a presentation asks before it shows the results.")
    )


@dataclass(frozen=True)
class Step:
    """`panels` are rows of names. Each of the `controls` is "group.parameter"."""

    scene: Scene
    words: Words
    panels: tuple[tuple[str, ...], ...]
    controls: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        names = [name for row in self.panels for name in row]
        if not all(isinstance(name, str) for name in names) or not all(self.panels):
            raise ValueError("a step's panels must be rows of names")
        if not len(set(names)) == len(names) <= MOST_PANELS:
            raise ValueError(f"a step has up to {MOST_PANELS} different panels")
        for control in self.controls:
            group, _, name = control.partition(".")
            if group not in EDITABLE or name not in EDITABLE[group].specs():
                raise ValueError(f"there is no control called {control!r}")


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]

    def __post_init__(self) -> None:
        if not isinstance(self.title, str) or not 1 <= len(self.steps) <= MOST_STEPS:
            raise ValueError(f"a lesson has a title, and from 1 to {MOST_STEPS} steps")
