"""Named settings of the asymmetry model."""

import tomllib
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from typing import Any

from salgui.models.parameters import AsymmetryParameters, FinishParameters


@cache
def presets() -> dict[str, dict[str, Any]]:
    """By name: the `title`, and the parameter groups `asymmetry` and `finish`."""
    stored = tomllib.loads((files("salgui.resources") / "presets.toml").read_text("utf-8"))
    return {
        name: {
            "title": each["title"],
            "asymmetry": AsymmetryParameters(**each.get("asymmetry", {})),
            "finish": FinishParameters(**each.get("finish", {})),
        }
        for name, each in stored.items()
    }


def preset(name: str) -> dict[str, Any]:
    """The keyword arguments of `asymmetry_saliency` for "paper" or "best-for-gaze".

    Examples
    --------
    >>> preset("paper")["block_size"]
    20
    """
    if name not in presets():
        raise ValueError(f"the presets are {', '.join(presets())}; not {name!r}")
    return {**asdict(presets()[name]["asymmetry"]), **asdict(presets()[name]["finish"])}
