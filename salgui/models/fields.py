"""Parameter declarations, from which validation, controls and command-line flags all derive."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from numbers import Real
from typing import Any, Self


@dataclass(frozen=True)
class Spec:
    """What a parameter is called, what it does and which values it takes."""

    label: str
    help: str

    def check(self, value: Any) -> Any:
        """Return the value in its canonical form, or raise ValueError with the rule it breaks."""
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        """Read and check a value as a person types it."""
        return self.check(text)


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

    def check(self, value: Any) -> tuple[tuple[float, float], ...]:
        try:
            points = tuple((float(x), float(y)) for x, y in value)
        except (TypeError, ValueError):
            raise ValueError("must be pairs of numbers, such as 10,20 30,40") from None
        if not all(math.isfinite(x + y) for x, y in points):
            raise ValueError("must be finite")
        return points

    def parse(self, text: str) -> tuple[tuple[float, float], ...]:
        return self.check(pair.split(",") for pair in re.sub(r",\s+", ",", text).split())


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
        words = text.lower().replace(",", " ").split()
        return self.check(
            o for word in words for o in presets.get(word) or [_named(self.options, word)]
        )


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
    return field(default=default, metadata={"spec": spec})


@dataclass(frozen=True)
class Parameters:
    """A group of declared fields, checked when it is made."""

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if value is None and each.default is None:
                continue
            try:
                object.__setattr__(self, each.name, each.metadata["spec"].check(value))
            except ValueError as error:
                raise ValueError(f"{each.name} {error}") from None

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls)}

    def edited(self, **changes: Any) -> Self:
        """Apply an interactive edit. Groups with coupled fields move the others along."""
        return replace(self, **changes)
