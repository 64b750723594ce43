"""The values that a sweep goes through. This loads no model, so a refusal comes at once."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from salgui.models.fields import Choice, Number, Subset
from salgui.scene.scene import Scene
from salgui.scene.study import SWEPT

MAX_CELLS = 2500


@dataclass(frozen=True)
class Axis:
    name: str
    values: tuple[Any, ...]

    @property
    def group(self) -> str:
        return SWEPT[self.name][0]

    @property
    def title(self) -> str:
        spec = SWEPT[self.name][1]
        return f"{spec.label} ({unit})" if (unit := getattr(spec, "unit", "")) else spec.label

    def setting(self, index: int) -> str:
        spec = SWEPT[self.name][1]
        name = spec.label.lower() if spec.label[1:].islower() else spec.label
        return f"{name} {self.labels[index]} {getattr(spec, 'unit', '')}".strip()

    @property
    def labels(self) -> list[str]:
        return [as_label(value) for value in self.values]


def as_label(value: Any) -> str:
    if isinstance(value, tuple):
        return "+".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


def spread(name: str, low: float | None, high: float | None, steps: int) -> Axis:
    """Values evenly along a parameter's slider; or, for one that is no number, each option."""
    spec = SWEPT[name][1]
    if isinstance(spec, Choice | Subset):
        return Axis(name, tuple(spec.check(each) for each in spec.options))
    if not isinstance(spec, Number):
        return Axis(name, (False, True))
    ends = [
        usual if given is None else given
        for given, usual in zip((low, high), spec.span, strict=True)
    ]
    low, high = (spec.check(round(each) if spec.integer else each) for each in ends)
    if not 1 <= steps <= MAX_CELLS or math.isinf(low + high):
        raise ValueError(f"a range needs finite ends, and from 1 to {MAX_CELLS:,} steps")
    values = (np.geomspace if spec.log and min(low, high) > 0 else np.linspace)(low, high, steps)
    digits = 2 + math.ceil(math.log10(steps * max(abs(values)) / (abs(high - low) or 1) + 1) / 2)
    rounded = [
        round(each) if spec.integer else float(f"{each:.{digits}g}") for each in values[1:-1]
    ]
    return Axis(name, tuple(dict.fromkeys([low, *rounded, high][:steps])))


def axes_of(scene: Scene) -> tuple[Axis, ...]:
    """The axes that a scene's sweep parameters ask for."""
    axes = []
    for which in ("first", "second"):
        name, *extent = (
            getattr(scene.sweep, which + end) for end in ("", "_from", "_to", "_steps")
        )
        if name in SWEPT:
            try:
                axes.append(spread(name, *extent))
            except ValueError as error:
                raise ValueError(f"{SWEPT[name][1].label} {error}") from None
    return tuple(axes)


def check_axes(axes: tuple[Axis, ...]) -> None:
    if len({axis.name for axis in axes}) != len(axes) or not 1 <= len(axes) <= 2:
        raise ValueError("vary one parameter, or two different ones")
    if (cells := math.prod(len(axis.values) for axis in axes)) > MAX_CELLS:
        raise ValueError(f"the sweep has {cells:,} cells, and the limit is {MAX_CELLS:,}")
