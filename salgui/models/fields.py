"""Parameter declarations, from which validation, controls and command-line flags all derive."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cache
from numbers import Real
from typing import Any, ClassVar, Self


@dataclass(frozen=True)
class Spec:
    """What a parameter is called, what it does and which values it takes."""

    label: str
    help: str
    unset: str = field(default="auto", kw_only=True)  # what a value of None is shown as
    listed: ClassVar[bool] = False  # a list, which a repeated flag adds to

    def check(self, value: Any) -> Any:
        """Return the value in its canonical form, or raise ValueError with the rule it breaks."""
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        """Read and check a value as a person types it."""
        return self.check(text)

    def text(self, value: Any) -> str:
        """What `parse` reads as this value."""
        return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Switch(Spec):
    def check(self, value: Any) -> bool:
        if value not in (True, False):
            raise ValueError(f"must be true or false, not {value!r}")
        return bool(value)

    def parse(self, text: str | bool) -> bool:
        words = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}
        return self.check(words.get(str(text).lower(), text))


@dataclass(frozen=True)
class Text(Spec):
    def check(self, value: Any) -> str:
        if not isinstance(value, str):
            raise ValueError(f"must be text, not {value!r}")
        return value


@dataclass(frozen=True)
class Number(Spec):
    """A number from `low` to `high`.

    `slider` is the stretch worth dragging through, where that is less than the whole range.
    A logarithmic slider gains an end stop at 0 if `low` is 0, and at ∞ if `infinite` is set.
    """

    low: float
    high: float = math.inf
    _: KW_ONLY
    unit: str = ""
    angle: bool = False  # a size in the image, which is also shown in degrees
    integer: bool = False
    infinite: bool = False
    log: bool = False
    slider: tuple[float, float] | None = None

    @property
    def span(self) -> tuple[float, float]:
        return self.slider or (self.low, self.high)

    def check(self, value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, Real) or math.isnan(value):
            raise ValueError(f"must be a number, not {value!r}")
        number = float(value)
        if not self.low <= number <= self.high:
            bounded = math.isfinite(self.high)
            rule = f"from {self.low:g} to {self.high:g}" if bounded else f"at least {self.low:g}"
            raise ValueError(f"must be {rule}, not {number:g}")
        if math.isinf(number) and not self.infinite:
            raise ValueError("must be finite")
        if self.integer and not number.is_integer():
            raise ValueError(f"must be a whole number, not {number:g}")
        return int(number) if self.integer else number

    def parse(self, text: str) -> float:
        try:
            number = float(text.replace(",", ".").replace("−", "-").replace("∞", "inf"))
        except ValueError:
            return self.check(text)
        return self.check(number)


@dataclass(frozen=True)
class Colour(Spec):
    def check(self, value: Any) -> str:
        if not (match := re.fullmatch(r"\s*#?([0-9a-f]{6})\s*", str(value).lower())):
            raise ValueError(f"must be a colour such as #ff8000, not {value!r}")
        return f"#{match[1]}"


@dataclass(frozen=True)
class Points(Spec):
    """Places in the image, as (x, y)."""

    listed = True
    example: ClassVar[str] = "10,20"

    def check(self, value: Any) -> tuple[tuple[float, ...], ...]:
        size = self.example.count(",") + 1
        try:
            points = tuple(tuple(map(float, each)) for each in value)
        except (TypeError, ValueError):
            points = ((),)
        if any(len(each) != size for each in points):
            raise ValueError(f"must be groups of {size} numbers, such as {self.example}")
        if not all(math.isfinite(sum(each)) for each in points):
            raise ValueError("must be finite")
        return points

    def parse(self, text: str) -> tuple[tuple[float, ...], ...]:
        groups = re.sub(r",\s+", ",", text).replace(";", " ").split()
        return self.check(each.split(",") for each in groups)

    def text(self, value: Any) -> str:
        return " ".join(",".join(Spec.text(self, number) for number in each) for each in value)


@dataclass(frozen=True)
class Boxes(Points):
    """Regions of the image, as (left, top, right, bottom)."""

    example = "10,20,50,60"

    def check(self, value: Any) -> tuple[tuple[float, ...], ...]:
        boxes = super().check(value)
        if any(left >= right or top >= bottom for left, top, right, bottom in boxes):
            raise ValueError("must be left,top,right,bottom, with right and bottom the larger")
        return boxes


@dataclass(frozen=True)
class Choice(Spec):
    """One of `options`, which maps each value to its label."""

    options: Mapping[Any, str]
    icons: bool = field(default=False, kw_only=True)

    def check(self, value: Any) -> Any:
        return _option(self.options, value)

    def parse(self, text: str) -> Any:
        return _named(self.options, text)


@dataclass(frozen=True)
class Subset(Spec):
    """Any of `options`, kept in their declared order so that equal sets are equal values."""

    options: Mapping[Any, str]
    presets: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    icons: bool = field(default=False, kw_only=True)

    def check(self, value: Any) -> tuple[Any, ...]:
        several = isinstance(value, Iterable) and not isinstance(value, str)
        chosen = {_option(self.options, each) for each in (value if several else [value])}
        return tuple(option for option in self.options if option in chosen)

    def parse(self, text: str) -> tuple[Any, ...]:
        presets = {name.lower(): options for name, options in self.presets.items()}
        words = re.sub("[,+]", " ", text.lower()).split()
        return self.check(
            o for w in words for o in (presets[w] if w in presets else [_named(self.options, w)])
        )

    def text(self, value: Any) -> str:
        return ",".join(map(str, value))


@dataclass(frozen=True)
class ByName(Spec):
    """A value of `each` for any of the names that the data bring, as sorted pairs. * means all."""

    each: Choice | Subset
    listed = True

    def check(self, value: Any) -> tuple[tuple[str, Any], ...]:
        try:
            pairs = {name.strip().casefold(): each for name, each in dict(value).items()}
        except (AttributeError, TypeError, ValueError):
            raise ValueError("must be pairs of a name and a value") from None
        return tuple((name, self.each.check(pairs[name])) for name in sorted(pairs))

    def parse(self, text: str) -> tuple[tuple[str, Any], ...]:
        # A comma before the = belongs to the name.
        pairs = re.findall(r"([^=]*)=([^,;]*)[,;]?", text if "=" in text else f"*={text}")
        if not text.rstrip(",;").endswith(pairs[-1][1]):
            raise ValueError("must be NAME=VALUE, with commas between them and + within a value")
        return self.check((name, self.each.parse(value)) for name, value in pairs)


def _named(options: Mapping[Any, str], text: str) -> Any:
    names = {str(option).lower(): option for option in options}
    return _option(options, names.get(text.strip().lower(), text))


def _option(options: Mapping[Any, str], value: Any) -> Any:
    for option in options:
        if option == value:
            return option
    raise ValueError(f"must be among {', '.join(map(str, options))}, not {value!r}")


def declare(default: Any, spec: Spec) -> Any:
    """Declare a field of a `Parameters` class. A default of None stands for "automatic"."""
    return field(default=None if default is None else spec.check(default), metadata={"spec": spec})


@dataclass(frozen=True)
class Parameters:
    """A group of declared fields, checked when it is made."""

    def __post_init__(self) -> None:
        kind, values = type(self), vars(self)
        for name, spec in self.specs().items():
            if (value := values[name]) is not getattr(kind, name):  # a default needs no check
                try:
                    values[name] = spec.check(value)
                except ValueError as error:
                    raise ValueError(f"{name} {error}") from None

    @classmethod
    @cache
    def specs(cls) -> dict[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls)}

    def edited(self, **changes: Any) -> Self:
        """Apply an interactive edit. Groups with coupled fields move the others along."""
        same = all(getattr(self, name, self) is value for name, value in changes.items())
        return self if same else replace(self, **changes)
