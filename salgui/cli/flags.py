"""What the commands share: flags made from parameter declarations, and one-line errors."""

from __future__ import annotations

import re
import sys
from argparse import (
    SUPPRESS,
    ArgumentParser,
    BooleanOptionalAction,
    Namespace,
    RawDescriptionHelpFormatter,
)
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from salgui.files.errors import explain
from salgui.files.inputs import Inputs, spare
from salgui.models.fields import ByName, Choice, Number, Parameters, Spec, Subset, Switch
from salgui.scene.presets import presets

if TYPE_CHECKING:
    from salgui.files.scenes import Saved
    from salgui.scene.scene import Scene


class Parser(ArgumentParser):
    def __init__(self, name: str, description: str) -> None:
        super().__init__(
            name,
            description=description,
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


@dataclass(frozen=True)
class Command:
    summary: str
    add_flags: Callable[[Parser], None]
    run: Callable[[Namespace], int]


def complain(error: Exception) -> None:
    print("salgui:", *explain(error).splitlines(), file=sys.stderr)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _help(spec: Spec, default: Any) -> str:
    values = ""
    if isinstance(spec, Number) and spec.unit:
        values = f" Unit: {spec.unit}."
    elif isinstance(spec, Choice | Subset):
        amount = "One of" if isinstance(spec, Choice) else "With commas between them, any of"
        values = f" {amount}: {', '.join(map(str, spec.options))}."
    elif isinstance(spec, ByName):
        values = f" Values: {', '.join(spec.each.options)}."
    return f"{spec.help}{values}".replace("%", "%%") + (
        "" if default in (None, ()) else f" Default: {spec.text(default)}."
    )


def add_parameter_flags(
    parser: Parser, groups: Mapping[str, type[Parameters]], without: Iterable[str] = ()
) -> None:
    """A flag for each field. A name that two groups use gets one flag."""
    taken = set(without)
    text = "A saved scene, which gives the parameters and, unless one is named, the input."
    parser.add_argument("--scene", type=Path, metavar="FILE", help=text)
    if "asymmetry" in groups:
        text = "The asymmetry and finish parameters to start from. Default: paper."
        parser.add_argument("--preset", type=str.lower, choices=presets(), help=text)
    for title, group in groups.items():
        section = parser.add_argument_group(f"{title} parameters")
        for name, spec in group.specs().items():
            if name not in taken:
                kind: dict[str, Any] = {"metavar": "N" if isinstance(spec, Number) else "TEXT"}
                if isinstance(spec, Switch):
                    kind = {"action": BooleanOptionalAction}
                elif spec.listed:
                    kind["action"] = "append"
                text = _help(spec, getattr(group, name))
                section.add_argument(_flag(name), default=SUPPRESS, help=text, **kind)
                taken.add(name)


def saved_of(options: Namespace) -> Saved | None:
    """What --scene names. It is read once."""
    if options.scene and "saved" not in options:
        from salgui.files.scenes import read_saved

        options.saved = read_saved(options.scene)
    return getattr(options, "saved", None)


def scene_of(options: Namespace, needed: str = "") -> Scene | None:
    """The scene of --scene. Without one, `needed` names what is missing."""
    if not (saved := saved_of(options)) and needed:
        raise ValueError(f"give {needed} or --scene")
    return saved.scene if saved else None


def read_parameters(options: Namespace, groups: Mapping[str, type[Parameters]]) -> dict[str, Any]:
    """Make each group from the flags given. The first group that knows a flag takes it."""
    given, made = dict(vars(options)), {}
    scene, preset = scene_of(options), presets().get(given.get("preset") or "", {})
    for title, group in groups.items():
        values = {}
        for name, spec in group.specs().items():
            if name in given:
                try:
                    text = given.pop(name)
                    values[name] = spec.parse(";".join(text) if spec.listed else text)
                except ValueError as error:
                    raise ValueError(f"{_flag(name)} {error}") from None
        try:
            made[title] = replace(preset.get(title) or getattr(scene, title, group()), **values)
        except ValueError as error:  # about two fields, which it names as Python does
            names = "|".join(values)
            raise ValueError(re.sub(rf"\b({names})\b", lambda m: _flag(m[0]), str(error))) from None
    return made


def add_table_flag(parser: Parser) -> None:
    text = "The table of fixations or conditions, unless the folder holds just one."
    parser.add_argument("--table", type=Path, help=text)


def follow(results: Iterable[Any]) -> Any:
    """Report progress, and return the complete result."""
    for result in results:
        if result.done < result.total:
            print(f"{result.done}/{result.total}", file=sys.stderr)
    return result


def check_outputs(outputs: Sequence[Path], suffixes: Sequence[str], inputs: Inputs) -> None:
    for output in outputs:
        if output.suffix.lower() not in suffixes:
            raise ValueError(f"{output}: the name must end in {', '.join(suffixes)}")
    spare(inputs, outputs)
